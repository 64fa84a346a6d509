// Fuzzes the readers of experiment files, values, ranges and --set. An input is a file, and then any number of --set
// arguments, each after a NUL.
#include "runner/experiment/point.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *input = g_string_free(g_string_new_len((const char *)data, (gssize)size), false);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_null_terminated(1, g_free, true);
    for (size_t at = strlen(input) + 1; at < size; at += strlen(input + at) + 1) g_ptr_array_add(arguments, g_strconcat("--set=", input + at, NULL));

    // The folder does not exist, so no relative path of a script leads anywhere; and inputs that could name an absolute one are left out.
    if (strstr(input, " /") || memmem(data, size, "=/", 2)) return 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(Experiment) experiment = experiment_load(&(Source){"absent/fuzz.yaml", (const char *const *)arguments->pdata, input}, &error);
    g_assert(!experiment != !error);
    if (!experiment) return 0;
    g_autoptr(Point) point = point_new(experiment, experiment->points - 1, true, NULL);
    g_autofree char *json = point_json(point), *command = point_replay_command(point, 0);
    g_assert(g_utf8_validate(json, -1, NULL) && *command);
    return 0;
}
