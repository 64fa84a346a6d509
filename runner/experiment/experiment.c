#include "runner/experiment/reader.h"

#include "runner/base/file.h"
#include "runner/base/limits.h"
#include "runner/base/section.h"
#include "runner/base/text.h"
#include "runner/engine/plan.h"
#include "runner/experiment/point.h"

const char *const method_names[] = {"simulate", "exact", "both", NULL};

enum {
    NAME,
    DESCRIPTION,
    GAME,
    BOTS,
    PARAMS,
    SWEEP,
    CASES,
    TRIALS,
    SEED,
    METHOD,
    METRICS,
    KEEP,
    DISTRIBUTION,
    PRECISION,
    COMPARE,
    TOURNAMENT,
    EXPECT,
    REPORT,
    LIMITS,
    FIELDS
};

static const char *const keys[] = {"name",       "description", "game",         "bots",      "params",
                                   "sweep",      "cases",       "trials",       "seed",      "method",
                                   "metrics",    "keep",        "distribution", "precision", "compare",
                                   "tournament", "expect",      "report",       "limits",    NULL};

const char *argument_value(const char *argument, const char *name) {
    size_t length = strlen(name);
    return strncmp(argument + 2, name, length) == 0 && argument[2 + length] == '=' ? argument + length + 3 : NULL;
}

void add_note(Reading *reading, const Node *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments), *place = node_place(node);
    va_end(arguments);
    const char *note = arena_keep(reading->arena, g_strconcat(place, ": ", message, NULL), g_free);
    g_array_append_val(reading->experiment->notes, note);
}

// The command line's value for a key, or else the file's.
static const Node *overridden(Reading *reading, const char *name, const Node *node) {
    for (const char *const *argument = reading->experiment->arguments; *argument; argument++) {
        if (!argument_value(*argument, name)) continue;
        g_autofree char *origin = g_strconcat("--", name, NULL);
        node = document_scalar(reading->arena, origin, argument_value(*argument, name));
    }
    return node;
}

// The name becomes a view and the stem of files.
static bool read_name(Reading *reading, const Node *node, const Node *root) {
    enum { LONGEST = 200 };
    static const char *const taken[] = {"results",   "all_results", "trial_results", "runs",
                                        "metrics",   "differences", "standings",     "index",
                                        "json_each", "json_tree",   "dbstat",        NULL};
    if (node && !node_expect_text(node, "name", reading->error)) return false;
    char *stem = arena_keep(reading->arena, g_filename_display_basename(reading->source->file), g_free),
         *dot = strrchr(stem, '.');
    if (dot && dot > stem) *dot = '\0';
    const char *name = reading->experiment->name = node ? node->text : stem;
    g_autofree char *folded = text_fold(name), *shown = text_excerpt(name);
    const char *fault =
        g_strv_contains(taken, folded) || g_str_has_prefix(folded, "pragma_") ? "is taken by the store or the reports"
        : *name == '_' || g_str_has_prefix(folded, "sqlite_") ? "starts with _ or sqlite_, which are kept for the store"
        : strchr(name, '/')                                   ? "holds a /, which a file's name cannot"
        : strlen(name) > LONGEST                              ? "is longer than 200 bytes"
        : !*folded                                            ? "is blank"
                                                              : NULL;
    return !fault ||
           node_fail(node ? node : root, reading->error, "the name '%s' %s; choose another with `name:`", shown, fault);
}

static bool read_limits(Reading *reading, const Node *node) {
    static const char *const names[] = {"steps", "instructions", "memory", "states", NULL};
    static const int64_t most[] = {MAX_TRIALS, MAX_TRIALS, 1 << 20, 2000000000};
    Limits *limits = &reading->experiment->limits;
    int64_t *values[] = {&limits->steps, &limits->instructions, &limits->memory, &limits->states};
    const Node *fields[G_N_ELEMENTS(values)] = {0};
    *limits = DEFAULT_LIMITS;
    if (node && !node_fields(node, "limits", names, fields, reading->error)) return false;
    for (size_t at = 0; at < G_N_ELEMENTS(values); at++)
        if (fields[at] && !read_count(fields[at], names[at], 1, most[at], values[at], reading->error)) return false;
    return true;
}

static bool read_effort(Reading *reading, const Node *const *fields) {
    static const char *const engines[] = {"kernel", "rules", NULL};
    Experiment *experiment = reading->experiment;
    const Node *trials = overridden(reading, "trials", fields[TRIALS]),
               *seed = overridden(reading, "seed", fields[SEED]);
    const Node *method = overridden(reading, "method", fields[METHOD]), *engine = overridden(reading, "engine", NULL);
    experiment->trials = fields[PRECISION] ? 1000000000 : 100000;
    experiment->seed = 1;
    int chosen_method = METHOD_SIMULATE, chosen_engine = 0;
    if ((trials && !read_count(trials, "trials", 1, MAX_TRIALS, &experiment->trials, reading->error)) ||
        (seed && !read_count(seed, "seed", 0, INT64_MAX, &experiment->seed, reading->error)) ||
        (fields[KEEP] && !read_count(fields[KEEP], "keep", 0, MAX_TRIALS, &experiment->keep, reading->error)) ||
        (method && (chosen_method = node_choose(method, "method", method_names, reading->error)) < 0) ||
        (engine && (chosen_engine = node_choose(engine, "engine", engines, reading->error)) < 0))
        return false;
    experiment->method = (Method)chosen_method;
    experiment->rules_only = chosen_engine;
    return true;
}

static int64_t count_rows(const Point *point) {
    const Experiment *experiment = point->experiment;
    int64_t rows = 0, methods = 1 + (point_baseline(point) != point->index);
    int64_t kept = MIN(MIN(experiment->keep, experiment->trials), MAX_ROWS + 1);
    for (int metric = 0; experiment->game->metrics[metric].name; metric++) {
        bool simulated = experiment_simulates(experiment) && experiment->game->metrics[metric].kind != METRIC_FACT;
        if (experiment->wanted[metric])
            rows += plan_rows(point->plan, metric) *
                    ((simulated ? methods + kept : 0) + experiment_solves(experiment) * methods);
    }
    return rows;
}

// An option that varies for a bot that never plays would give equal rows under different labels.
static void note_unseated(Reading *reading, const bool *seated) {
    const Experiment *experiment = reading->experiment;
    for (int at = 0; at < (int)experiment->entrants->len; at++) {
        const Entrant *entrant = experiment_entrant(experiment, at);
        bool named = at > 0; // the first is the game's default
        for (int option = 0; option < param_count(entrant->bot->options); option++) {
            const Setting *setting = experiment_setting(experiment, entrant->first_option + option);
            named = named || setting->sweep_place || setting->fixed.node;
        }
        if (named && !seated[at]) add_note(reading, entrant->node, "the bot '%s' never gets a seat", entrant->name);
    }
}

static bool check_precision(Reading *reading, const Point *point) {
    const Precision *precision = &reading->experiment->precision;
    if (!precision->node) return true;
    int metric = series_at(point->plan->game, precision->key.series).metric;
    int64_t item, item2;
    plan_item(point->plan, metric, 0, &item, &item2);
    return plan_has_item(point->plan, metric, precision->key.item == ANY_ITEM ? item : precision->key.item, item2) ||
           node_fail(precision->node, reading->error,
                     "some point has no such metric or item, so it could never reach this precision");
}

static bool check_points(Reading *reading) {
    Experiment *experiment = reading->experiment;
    g_autofree bool *seated = g_new0(bool, experiment->entrants->len);
    int64_t rows = 0;
    for (int index = 0; index < experiment->points; index++) {
        g_autoptr(Point) point = point_new(experiment, index, true, reading->error);
        if (!point || !check_precision(reading, point)) return false;
        if (experiment->tournament && point->plan->players < 2)
            return node_fail(experiment->game_node, reading->error,
                             "a tournament needs at least 2 players at every point");
        if ((rows += count_rows(point)) > MAX_ROWS)
            return node_fail(experiment->game_node, reading->error,
                             "the run would store more than the limit of 10,000,000 rows; list fewer `metrics`, or "
                             "sweep or `keep` less");
        for (int seat = 0; seat < point->plan->players; seat++)
            seated[value_at(&point->values[experiment->seats], seat)->word] = true;
    }
    note_unseated(reading, seated);
    return true;
}

// A parameter at the top of the file is a common slip, which deserves more than "unknown key".
static bool read_fields(Reading *reading, const Node *root, const Node **fields) {
    for (int pair = 0; root->kind == NODE_MAP && pair < root->count; pair++) {
        const Node *key = node_key(root, pair);
        bool is_param = text_same(key->text, "seats");
        for (const Game *const *game = registered_games; *game; game++)
            for (const Param *param = (*game)->params; param->name; param++)
                is_param = is_param || g_ascii_strcasecmp(key->text, param->name) == 0;
        if (is_param)
            return node_fail(key, reading->error,
                             "unknown key '%s'; a parameter is indented under `params:` or `sweep:`", key->text);
    }
    if (!node_fields(root, "an experiment", keys, fields, reading->error)) return false;
    return fields[GAME] ||
           node_fail(root, reading->error, "the experiment needs a `game:`; `oddsmith games` lists them");
}

static bool read_experiment(Reading *reading, const Node *root) {
    const Node *fields[FIELDS] = {0};
    if (!read_fields(reading, root, fields)) return false;
    if (fields[DESCRIPTION] && !node_is_empty(fields[DESCRIPTION])) {
        if (fields[DESCRIPTION]->kind != NODE_SCALAR)
            return node_expect_text(fields[DESCRIPTION], "description", reading->error);
        reading->experiment->description = g_strstrip(arena_text(reading->arena, fields[DESCRIPTION]->text));
    }
    return read_limits(reading, fields[LIMITS]) && read_game(reading, fields[GAME]) &&
           read_name(reading, fields[NAME], root) && read_effort(reading, fields) && read_bots(reading, fields[BOTS]) &&
           read_settings(reading, fields[PARAMS], fields[SWEEP], fields[CASES], fields[TOURNAMENT]) &&
           read_comparison(reading, fields[COMPARE]) && read_metrics(reading, fields[METRICS], fields[DISTRIBUTION]) &&
           (!fields[PRECISION] || read_precision(reading, fields[PRECISION])) &&
           read_expectations(reading, fields[EXPECT]) && read_sections(reading, fields[REPORT]) &&
           check_points(reading);
}

Experiment *experiment_load(const Source *source, GError **error) {
    g_autoptr(GBytes) bytes =
        source->text ? g_bytes_new(source->text, strlen(source->text)) : file_read(source->file, MAX_FILE_BYTES, error);
    if (!bytes) return NULL;
    Arena *arena = arena_new();
    g_autoptr(Experiment) experiment = arena_zeros(arena, Experiment, 1);
    char **arguments = source->arguments ? g_strdupv((char **)source->arguments) : g_new0(char *, 1);
    *experiment = (Experiment){
        .arena = arena,
        .file = arena_text(arena, source->file),
        .arguments = arena_keep(arena, arguments, (GDestroyNotify)g_strfreev),
        .scripts = arena_array(arena, sizeof(Script)),
        .notes = arena_array(arena, sizeof(char *)),
        .settings = arena_array(arena, sizeof(Setting)),
        .entrants = arena_array(arena, sizeof(Entrant)),
        .axes = arena_array(arena, sizeof(Axis)),
        .cases = arena_array(arena, sizeof(Case)),
        .expectations = arena_array(arena, sizeof(Expectation)),
        .sections = arena_array(arena, sizeof(Section)),
    };
    const Node *root = document_read(arena, experiment->file, bytes, &experiment->source, error);
    Reading reading = {experiment, arena, source, error};
    return root && read_experiment(&reading, root) ? g_steal_pointer(&experiment) : NULL;
}

void experiment_free(Experiment *experiment) { arena_free(experiment->arena); }

bool experiment_allows_kernel(const Experiment *experiment) {
    return !experiment->rules_only && !experiment->comparison.on &&
           !series_any_marked(experiment->game, experiment->wanted, SERIES_DISTRIBUTION);
}
