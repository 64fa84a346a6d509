#include "runner/cli/cli.h"

#include "runner/base/text.h"
#include "runner/cli/listing.h"
#include "runner/cli/reference.h"
#include "runner/experiment/value.h"

#include <stdio.h>

static void print_text_field(const char *key, const char *text) {
    g_autofree char *value = value_text(&(Param){.kind = PARAM_TEXT}, &(Value){.text = text}, STYLE_YAML);
    printf("%s: %s\n", key, value);
}

static void print_params(const GArray *entries) {
    puts("\n# Fixed values. These are the defaults, so any line may go.\nparams:");
    for (guint at = 0; at < entries->len; at++) {
        const Entry *entry = &g_array_index(entries, Entry, at);
        if (entry->kind != ENTRY_PARAMETER) continue;
        g_autofree char *help = g_strdup_printf("%s (%s)", entry->help, entry->type);
        print_wrapped("  # ", help);
        printf("  %s: %s\n", entry->name, entry->preset);
    }
}

static void print_sweep_example(const Game *game) {
    for (const Param *param = game->params; param->name; param++) {
        int64_t preset = g_ascii_strtoll(param->preset, NULL, 10);
        if (param->kind != PARAM_COUNT || !g_ascii_isdigit(*param->preset) || (double)preset + 2 > param->max) continue;
        printf("\n# To try several values, move a parameter from `params` to here. Every combination is run.\n"
               "# sweep:\n#   %s: %" G_GINT64_FORMAT "..%" G_GINT64_FORMAT "\n",
               param->name, preset, preset + 2);
        return;
    }
}

static void print_experiment(const Experiment *experiment) {
    const Game *game = experiment->game;
    puts("# Save this as a file, such as mine.yaml, and then: oddsmith run mine.yaml");
    print_text_field("description", game->help);
    print_text_field("game", game->name);
    print_params(game_reference(experiment->arena, game));
    print_sweep_example(game);
    g_autoptr(GString) metrics = g_string_new(NULL);
    for (const Metric *metric = game->metrics; metric->name; metric++)
        g_string_append_printf(metrics, "%s%s", metrics->len ? ", " : "", metric->name);
    printf("\n# To store and print only some metrics, list them.\n# metrics: [%s]\n", metrics->str);
    printf("\ntrials: 10000\nseed: 1\n# simulate, exact, or both, which checks the one against the other\nmethod: %s\n",
           game->solve || !game->bots ? "both" : "simulate");
}

static int print_template(Invocation *call) {
    if (!parse_options(call, 1, 1, (const GOptionEntry[]){{0}})) return 0;
    g_autoptr(Experiment) experiment = load_game(call, call->operands[0], &(Overrides){0});
    if (experiment) print_experiment(experiment);
    return 0;
}

const Command new_command = {"new", "GAME", "Print a commented experiment that runs", print_template};
