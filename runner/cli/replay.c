#include "runner/cli/cli.h"

#include "runner/base/limits.h"
#include "runner/cli/advice.h"
#include "runner/cli/terminal.h"
#include "runner/experiment/point.h"
#include "runner/experiment/value.h"
#include "runner/lua/sandbox/play/condition.h"
#include "runner/run/scripts.h"
#include "runner/simulate/kernel_trials.h"
#include "runner/simulate/simulation.h"

// The place in the sweep of the one point that is left, or -1.
static int pick_point(Invocation *call, const Experiment *experiment, const char *label) {
    g_autoptr(GString) missing = g_string_new(NULL);
    const GArray *cases = experiment->cases;
    g_autofree const char **labels = g_new0(const char *, cases->len + 1);
    for (guint at = 0; at < cases->len; at++) labels[at] = g_array_index(cases, Case, at).label;
    int chosen = 0;
    if (!option_choice(call, "case", label, labels, &chosen)) return -1;
    if (cases->len > 1 && !label) text_append_shell(missing, "--case", labels[0]);
    FOR_EACH (const Axis, axis, experiment->axes) {
        const Setting *setting = experiment_setting(experiment, axis->setting);
        g_autofree char *value = value_text(setting->param, &g_array_index(axis->choices, Choice, 0).value, STYLE_YAML);
        g_autofree char *example = g_strconcat(setting->name, "=", value, NULL);
        if (axis->choices->len > 1) text_append_shell(missing, "--set", example);
    }
    if (missing->len == 0) return chosen;
    fail(&call->error, ERROR_INPUT, "%s: the experiment has several points; pick one, as with%s", experiment->file,
         missing->str);
    return -1;
}

static void print_metrics(const Table *table, const Experiment *experiment) {
    enum { MOST_WITH_ZEROS = 200 };
    g_autoptr(ResultSet) results = results_new(experiment->game);
    simulation_list_trial(table, experiment->wanted, results);
    putchar('\n');
    Listing *listing = listing_new(FORMAT_TABLE, (const char *const[]){"metric", "value", NULL}, "");
    FOR_EACH (const Row, row, results->rows) {
        if (row->value == 0 && results->rows->len > MOST_WITH_ZEROS) continue;
        g_autofree char *name = key_name(experiment->game, row->key);
        listing_add(listing, (const Datum[]){datum_text(name), {DATUM_REAL, .real = row->value}});
    }
    listing_end(listing);
    if (results->rows->len > MOST_WITH_ZEROS) puts("All others are 0.");
}

static bool is_played_by_kernel(const Point *point) {
    if (!point->plan->kernel || point->experiment->rules_only) return false;
    if (point_baseline(point) == point->index) return true;
    g_autoptr(Point) baseline = point_new(point->experiment, point_baseline(point), false, NULL);
    Simulation simulation = {point->plan, baseline ? baseline->plan : NULL, point->experiment->wanted,
                             .kernel = point->plan->kernel};
    simulation_pair(&simulation);
    return simulation.kernel;
}

static void narrate(Invocation *call, const Point *point, int64_t trial, bool with_state) {
    const Experiment *experiment = point->experiment;
    if (trial > experiment->keep && is_played_by_kernel(point))
        say("note: a run counts the kernel's trial %s in place of this one; `keep` or --engine rules makes it count "
            "this very game",
            digits_grouped(trial).text);
    if (trial > experiment->trials)
        say("note: a run ends before this trial, at %s", digits_grouped(experiment->trials).text);
    printf("Trial %s of %s, seed %" G_GINT64_FORMAT "\n", digits_grouped(trial).text, experiment->game->name,
           experiment->seed);
    for (int seat = 0; seat < point->plan->players; seat++)
        printf("Seat %d: %s\n", seat + 1, point->plan->seats[seat].name);
    putchar('\n');
    g_autoptr(Table) table = table_new(point->plan);
    table->narrator = &terminal_narrator;
    if (with_state) script_narrate_state(table);
    if (table_play(table, (uint64_t)experiment->seed, (uint64_t)trial - 1))
        print_metrics(table, experiment);
    else
        fail(&call->error, ERROR_FAILED, "%s", table->failure);
}

// The first trial from this one on that meets the condition or that fails; or 0, with the error set. Ctrl-C ends the
// process as it stands, since there is nothing to save.
static int64_t find_trial(Invocation *call, const Point *point, const char *where, int64_t first) {
    const Experiment *experiment = point->experiment;
    g_autoptr(Condition) condition = condition_new(where, "oddsmith replay: --where", point->plan->game, &call->error);
    if (!condition) return 0;
    g_auto(Scripts) scripts = {0};
    Simulation simulation = {point->plan, .seed = (uint64_t)experiment->seed,
                             .accelerator = scripts_accelerator(scripts_start(&scripts, experiment))};
    g_auto(Simulator) simulator = {&simulation};
    int64_t last = MAX(first, experiment->trials);
    for (int64_t trial = first; trial <= last && !call->error; trial++) {
        const Table *table = simulator_play_one(&simulator, (uint64_t)trial - 1);
        if (table->stopped) {
            say("note: this trial fails, and none before it meets the condition");
            return trial;
        }
        if (condition_holds(condition, table, &call->error)) return trial;
    }
    if (call->error) return 0;
    g_autofree char *never_seen = condition_never_seen(condition);
    return fail(&call->error, ERROR_FAILED,
                "oddsmith replay: no trial from %s to %s meets the condition%s%s; --trials looks further",
                digits_grouped(first).text, digits_grouped(last).text, never_seen ? ", and none had " : "",
                never_seen ? never_seen : "");
}

static int replay(Invocation *call) {
    g_autofree char *trial_text = NULL, *label = NULL, *where = NULL;
    gboolean with_state = false;
    const GOptionEntry options[] = {
        TEXT_OPTION("trial", &trial_text, "The trial, from 1 (default: 1)", "N"),
        TEXT_OPTION("where", &where, "Go on to the first trial with such metrics, as in 'turns > 12'", "CONDITION"),
        FLAG_OPTION("state", &with_state, "Print a Lua game's state after each step"),
        TEXT_OPTION("case", &label, "The case to play, by its label", "LABEL"),
        OVERRIDE_OPTIONS(call, "Pick a point of the sweep, or set a parameter or bot.option (repeatable)"),
        DB_OPTION(call),
        {0},
    };
    int64_t trial = 1;
    if (!parse_options(call, 1, 1, options) || !option_count(call, "trial", trial_text, 1, MAX_TRIALS, &trial))
        return 0;
    g_autoptr(Experiment) experiment =
        check_not_a_game(call, call->operands[0]) ? load_experiment(call, call->operands[0], NULL) : NULL;
    for (int number = 0; experiment && number < (int)experiment->versions->len; number++) {
        Experiment *version = experiment_version(experiment, number);
        if (!experiment_simulates(version)) version->method = METHOD_SIMULATE;
        version->replays_one = !where;
    }
    if (experiment) shelving_open(call, experiment, experiment->name);
    int place = experiment ? pick_point(call, experiment, label) : -1;
    // Where the cases are searched, the experiment lists only a sample of them.
    g_autoptr(Point) point = place < 0 ? NULL : point_at(experiment, place, false, &call->error);
    if (!point) return 0;
    point->index = place;
    if (with_state && experiment->game->kind != GAME_SCRIPT)
        return fail(&call->error, ERROR_INPUT, "oddsmith replay: --state is for games in Lua, and %s is built in",
                    experiment->game->name);
    g_auto(Halt) halt = {0};
    if (point->plan->preparation && !prepare_in_sight(point->plan->preparation, &halt))
        return fail(&call->error, ERROR_FAILED, "%s", halt.message);
    shelving_tell(experiment);
    if (where) trial = find_trial(call, point, where, trial);
    if (trial) narrate(call, point, trial, with_state);
    return 0;
}

const Command replay_command = {"replay", "FILE", "Narrate one trial move by move", replay};
