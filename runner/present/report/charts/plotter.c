// Scripts go through a file, which gnuplot is told to load. So a command is too short to fill the pipe, and a mistake
// ends its script. Complaints go to another file, which has no name.
#include "runner/present/report/charts/plotter.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <sys/wait.h>

// The lines that end an answer: the first only after a sound script.
#define DRAWN "drawn"
#define OVER "over"

struct Plotter {
    GPid process;    // 0 until it has started
    int commands[2]; // with the reading end kept open, writing to a process that has died raises no signal
    int answers, complaints;
};

// gnuplot ends when its input does.
static void plotter_free(gpointer data) {
    Plotter *plotter = data;
    const int files[] = {plotter->commands[0], plotter->commands[1], plotter->answers, plotter->complaints};
    for (size_t at = 0; at < G_N_ELEMENTS(files); at++)
        if (files[at] >= 0) close(files[at]);
    while (plotter->process && waitpid(plotter->process, NULL, 0) < 0 && errno == EINTR) continue;
    g_free(plotter);
}

Plotter *plotter_new(Arena *arena) {
    return arena_keep(arena, g_memdup2(&(Plotter){0, {-1, -1}, -1, -1}, sizeof(Plotter)), plotter_free);
}

// -d leaves out the user's own settings, and the locale is fixed, so that every machine draws the same.
static bool start(Plotter *plotter, GError **error) {
    g_autofree char *path = NULL, *found = g_find_program_in_path("gnuplot");
    if (!found)
        return fail(error, ERROR_FAILED,
                    "charts need gnuplot, which is not installed; on Debian: apt-get install gnuplot-nox");
    if ((plotter->complaints = g_file_open_tmp("oddsmith-XXXXXX", &path, error)) < 0) return false;
    g_unlink(path);
    g_autofree char *program = g_canonicalize_filename(found, NULL);
    g_auto(GStrv) environment = g_environ_unsetenv(g_environ_setenv(g_get_environ(), "LC_ALL", "C", true), "GNUTERM");
    return g_unix_open_pipe(plotter->commands, FD_CLOEXEC, error) &&
           g_spawn_async_with_pipes_and_fds(
               g_get_tmp_dir(), (const char *[]){program, "-d", NULL}, (const char *const *)environment,
               G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, NULL, NULL, plotter->commands[0], -1,
               plotter->complaints, NULL, NULL, 0, &plotter->process, NULL, &plotter->answers, NULL, error);
}

static bool ends_with(const GString *text, const char *end) {
    return text->len >= strlen(end) && strcmp(text->str + text->len - strlen(end), end) == 0;
}

// Reads up to the end of the answer, or of the process.
static void load(const Plotter *plotter, const char *path, GString *answer) {
    g_autofree char *name = g_path_get_basename(path),
                    *commands = g_strdup_printf("reset session\nset print '-'\nload '%s'\nprint '" OVER "'\n", name);
    if (write(plotter->commands[1], commands, strlen(commands)) < 0) return;
    while (!ends_with(answer, OVER "\n")) {
        char part[16384];
        ssize_t size = read(plotter->answers, part, sizeof part);
        if (size == 0 || (size < 0 && errno != EINTR)) return;
        g_string_append_len(answer, part, MAX(size, 0));
    }
}

char *plotter_run(Plotter *plotter, const char *script, GError **error) {
    off_t earlier = plotter->process ? lseek(plotter->complaints, 0, SEEK_CUR) : 0;
    if (!plotter->process && !start(plotter, error)) return NULL;
    g_autofree char *path = NULL, *whole = g_strconcat(script, "unset output\nprint '" DRAWN "'\n", NULL);
    int file = g_file_open_tmp("oddsmith-XXXXXX.gp", &path, error);
    if (file < 0) return NULL;
    close(file);
    g_autoptr(GString) answer = g_string_new(NULL);
    bool is_written = g_file_set_contents_full(path, whole, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
    if (is_written) load(plotter, path, answer);
    g_unlink(path);
    if (!is_written) return NULL;
    if (ends_with(answer, DRAWN "\n" OVER "\n") && strstr(answer->str, "<svg") && strstr(answer->str, "</svg>"))
        return g_string_free(g_steal_pointer(&answer), false);
    char complaint[300] = {0};
    bool complains = pread(plotter->complaints, complaint, sizeof complaint - 1, earlier) > 0;
    return fail_null(error, ERROR_FAILED, "gnuplot failed: %s", complains ? g_strstrip(complaint) : "it drew nothing");
}
