// Makes every point once, so that a run does not fail late for a reason that its file shows.
#include "runner/experiment/reader.h"

#include "runner/bots/learned/family.h"
#include "runner/bots/register.h"
#include "runner/experiment/point.h"
#include "runner/table/plan.h"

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

static bool uses_default_seats(const Experiment *experiment) {
    g_autoptr(Point) point = point_new(experiment, 0, true, NULL);
    return !point->nodes[point->experiment->seats] && experiment->cases->len == 0;
}

// Where a bot that never plays has a swept option, or is the user's own and `seats` was forgotten, the rows would seem
// to be about it. A spare bot is harmless, and --set may narrow a sound file to points without one, as for `replay`.
static bool check_seated(Reading *reading, const Experiment *experiment, GHashTable *seated) {
    for (int at = 0; at < (int)experiment->entrants->len; at++) {
        const Entrant *entrant = experiment_entrant(experiment, at);
        bool is_own = entrant->bot->kind == BOT_SCRIPT, swept = false;
        int options = param_count(entrant->bot->options);
        for (int option = 0; option < options + (entrant->bans > 0); option++) {
            const Setting *setting =
                experiment_setting(experiment, option < options ? entrant->first_option + option : entrant->bans);
            is_own = is_own || setting->fixed.node;
            swept = swept || setting->sweep_place;
        }
        if (g_hash_table_contains(seated, entrant->name) || (at == 0 && !is_own && !swept))
            continue; // the first is the game's default
        if (!overrides_settings(experiment) && (swept || (is_own && uses_default_seats(experiment))))
            return node_fail(entrant->node, reading->error,
                             "the bot '%s' never gets a seat, so no result would be about it; name it in `seats`, or "
                             "remove it",
                             entrant->name);
        add_note(reading, entrant->node, "the bot '%s' never gets a seat", entrant->name);
    }
    return true;
}

// A teacher plays too.
static void note_seated(const Plan *plan, GHashTable *seated) {
    for (const Player *player = plan->seats; plan->players && player < plan->seats + plan->players; player++) {
        g_hash_table_add(seated, (gpointer)player->name);
        if (player->bot == &learned_bot) g_hash_table_add(seated, (gpointer)player->options[LEARNED_TEACHER].text);
    }
}

static bool has_rows_for(const Point *point, Key key) {
    int metric = series_at(point->plan->game, key.series).metric;
    int64_t item, item2;
    plan_item(point->plan, metric, 0, &item, &item2);
    bool names_item2 = key.item2 != ANY_ITEM && metric == key.series;
    return plan_has_item(point->plan, metric, key.item == ANY_ITEM ? item : key.item, names_item2 ? key.item2 : item2);
}

// Some bots need the rules to pass a test.
static bool check_rules(const Point *point, GHashTable *passed, GError **error) {
    const Plan *plan = point->plan;
    g_autofree char *fault = NULL;
    for (int at = 0; bot_families[at] && !fault; at++) {
        uint64_t seats = bot_families[at]->check_rules ? family_seats(bot_families[at], plan) : 0;
        if (!seats) continue;
        GString *key = g_string_new(NULL);
        g_string_printf(key, "version %d, family %d in %" G_GUINT64_FORMAT, point->experiment->version, at, seats);
        identify_values(key, plan->game->params, plan->params);
        if (g_hash_table_add(passed, g_string_free(key, false))) fault = bot_families[at]->check_rules(plan, seats);
    }
    g_autofree char *where = fault ? point_describe(point) : NULL;
    return !fault || fail(error, ERROR_INPUT, "%s%s%s%s", fault, *where ? "\n  (at " : "", where, *where ? ")" : "");
}

bool point_check(const Point *point, GHashTable *passed, GError **error) {
    const Experiment *experiment = point->experiment;
    if (experiment->precision.node && !has_rows_for(point, experiment->precision.key))
        return node_fail(experiment->precision.node, error,
                         "some point has no such metric or item, so it could never reach this precision");
    FOR_EACH (const Goal, goal, experiment->find.goals) {
        if (!experiment->find.node || has_rows_for(point, goal->key)) continue;
        g_autofree char *name = goal_name(experiment->game, goal), *where = point_describe(point);
        return node_fail(goal->item_node ? goal->item_node : goal->node, error,
                         "there is no %s at %s, so `find` cannot rank that point", name, where);
    }
    return check_rules(point, passed, error);
}

// Stops at the first point that is refused, since the others would mostly be refused for the same cause.
bool check_points(Reading *reading) {
    Experiment *experiment = reading->experiment;
    GHashTable *seated = arena_table(reading->arena, g_str_hash, g_str_equal);
    bool rows_are_known = reading->diagnostics->failures == 0;
    g_autoptr(GHashTable) passed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int64_t rows = 0;
    for (int index = 0; index < experiment->points; index++) {
        g_autoptr(Point) point = point_new(experiment, index, true, reading->error);
        if (!point || !point_check(point, passed, reading->error)) return false;
        if (experiment->tournament && point->plan->players < 2)
            return node_fail(experiment->game_node, reading->error,
                             "a tournament needs at least 2 players at every point");
        if (rows_are_known && (rows += count_rows(point)) > MAX_ROWS)
            return node_fail(experiment->game_node, reading->error,
                             "the run would store more than the limit of 10,000,000 rows; list fewer `metrics`, or "
                             "sweep or `keep` less");
        note_seated(point->plan, seated);
    }
    for (int version = 0; rows_are_known && version < (int)experiment->versions->len; version++)
        if (!check_seated(reading, experiment_version(experiment, version), seated)) return false;
    return true;
}
