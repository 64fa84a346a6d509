// The keys that are a name, a number, a word or a switch.
#include "runner/experiment/reader.h"

#include "runner/base/file.h"
#include "runner/table/endings.h"

const char *const method_names[] = {"simulate", "exact", "both", NULL};

// The name becomes a view and the stem of files.
bool read_name(Reading *reading, const Node *node) {
    enum { LONGEST = 200 };
    static const char *const taken[] = {
        "results",   "all_results", "trial_results", "runs",      "metrics",    "differences",
        "standings", "found",       "distributions", "summaries", "strategies", "mistakes",
        "learning",  "index",       "json_each",     "json_tree", "dbstat",     NULL};
    if (node && !node_expect_text(node, "name", reading->error)) return false;
    char *stem = arena_own(reading->arena, g_filename_display_basename(reading->source->file)),
         *dot = strrchr(stem, '.');
    if (dot && dot > stem) *dot = '\0';
    const char *name = reading->experiment->name = node ? node->text : stem;
    g_autofree char *folded = text_fold(name), *shown = text_excerpt(name);
    // Stored shards are finished under the name that they have, even if it has been reserved since.
    bool is_reserved = g_strv_contains(taken, folded) && !reading->source->scripts;
    const char *fault = is_reserved || g_str_has_prefix(folded, "pragma_") ? "is taken by the store or the reports"
                        : *name == '_' || g_str_has_prefix(folded, "sqlite_")
                            ? "starts with _ or sqlite_, which are kept for the store"
                        : strchr(name, '/')      ? "holds a /, which a file's name cannot"
                        : strlen(name) > LONGEST ? "is longer than 200 bytes"
                        : !*folded               ? "is blank"
                                                 : NULL;
    return !fault || node_fail(node ? node : reading->root, reading->error,
                               "the name '%s' %s; choose another with `name:`", shown, fault);
}

bool read_description(Reading *reading, const Node *node) {
    if (node_is_empty(node)) return true;
    if (node->kind != NODE_SCALAR) return node_expect_text(node, "description", reading->error);
    reading->experiment->description = g_strstrip(arena_text(reading->arena, node->text));
    return true;
}

bool read_neglect(Reading *reading, const Node *node) {
    double *neglect = &reading->experiment->limits.neglect;
    if (!node) return true;
    if (!read_real(node, "neglect", neglect, reading->error)) return false;
    return *neglect == 0 || (*neglect >= 1e-100 && *neglect <= 0.1) ||
           node_fail(node, reading->error, "neglect is a small chance, from 1e-100 to 0.1, such as 1e-12");
}

bool read_encoding(Reading *reading, const Node *node) {
    if (!node) return true;
    reading->lacks_encoding = true;
    if (!node_expect_text(node, "encoding", reading->error)) return false;
    const char *name = arena_own(reading->arena, text_fold(node->text));
    g_autofree char *shown = text_excerpt(node->text);
    if (!encoding_is_known(name))
        return node_fail(node, reading->error,
                         "unknown encoding '%s'; this key names that of the CSV files, such as " ENCODING_EXAMPLES
                         ", and a game's own parameter is indented under `params:`",
                         shown);
    reading->encoding = name;
    reading->lacks_encoding = false;
    return true;
}

bool read_method(Reading *reading, const Node *node) {
    int chosen = node ? node_choose(node, "method", method_names, reading->error) : METHOD_SIMULATE;
    // In place of a wrong method stands the one that rules no metric out.
    reading->experiment->method = chosen < 0 ? METHOD_BOTH : (Method)chosen;
    return chosen >= 0;
}

bool read_engine(Reading *reading, const Node *node) {
    int chosen = node ? node_choose(node, "engine", (const char *const[]){"kernel", "rules", NULL}, reading->error) : 0;
    reading->experiment->rules_only = chosen > 0;
    return chosen >= 0;
}

static bool read_switch(Reading *reading, const Node *node, const char *name, bool *is_on) {
    const Game *game = reading->experiment->game;
    for (const Param *param = game->params; node && game->kind == GAME_NATIVE && param->name; param++)
        if (strcmp(param->name, name) == 0)
            return node_fail(node, reading->error,
                             "%s is a parameter of %s, and a parameter is indented under `params:` or `sweep:`", name,
                             game->name);
    Value value = {0};
    if (node && !value_read(reading->arena, &(Param){name, .kind = PARAM_FLAG}, name, node, &value, reading->error))
        return false;
    if (value.number.num && (game->kind != GAME_SCRIPT || !game->bots))
        return node_fail(node, reading->error, "`%s` needs a Lua game with players, and %s is not one", name,
                         game->name);
    *is_on = value.number.num;
    return true;
}

bool read_strategy(Reading *reading, const Node *node) {
    reading->strategy = node;
    return read_switch(reading, node, "strategy", &reading->experiment->lists_strategies);
}

bool read_mistakes(Reading *reading, const Node *node) {
    return read_switch(reading, node, "mistakes", &reading->experiment->prices_mistakes);
}

static bool read_trial_switch(Reading *reading, const Node *node, const char *name, bool *is_on) {
    return read_switch(reading, node, name, is_on) &&
           (!*is_on || experiment_simulates(reading->experiment) ||
            node_fail(node, reading->error, "`%s` is counted in trials; use `method: simulate` or `both`", name));
}

bool read_choices(Reading *reading, const Node *node) {
    return read_trial_switch(reading, node, "choices", &reading->experiment->counts_choices);
}

bool read_suspense(Reading *reading, const Node *node) {
    bool *is_on = &reading->experiment->measures_suspense;
    if (!read_trial_switch(reading, node, "suspense", is_on)) return false;
    for (const Metric *metric = reading->experiment->game->metrics; *is_on && metric->name; metric++)
        if (text_same(metric->name, "suspense"))
            return *is_on = node_fail(node, reading->error, "the game has a metric %s of its own; rename that",
                                      metric->name);
    return true;
}

bool read_draws(Reading *reading, const Node *node) {
    return read_trial_switch(reading, node, "draws", &reading->experiment->counts_draws) &&
           (!reading->experiment->counts_draws || plays_to_win(reading->experiment->game) ||
            node_fail(node, reading->error,
                      "`draws` needs a game that is played to win, and this one has another aim"));
}
