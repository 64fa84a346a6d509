// All that a point's games depend on, as text. Stored work and the work that bots prepare are both found by it.
#include "runner/experiment/point.h"

#include "runner/base/card_list.h"
#include "runner/bots/register.h"
#include "runner/experiment/courses.h"
#include "runner/experiment/file_keys.h"
#include "runner/experiment/value.h"
#include "runner/lua/calls/bans.h"

static void identify_cards(GString *out, const Param *param, const CardList *list) {
    g_string_append(out, list->digest);
    for (const CardChange *change = list->changes; change < list->changes + list->change_count; change++) {
        g_string_append_printf(out, " %d.%d=", change->card, change->column);
        value_append(out, &param->parts[change->column], change->value, STYLE_YAML);
    }
}

void identify_values(GString *out, const Param *table, const Value *values) {
    for (int at = 0; at < param_count(table); at++) {
        g_string_append_c(g_string_append(g_string_append_c(out, ' '), table[at].name), '=');
        if (table[at].kind == PARAM_CARDS)
            identify_cards(out, &table[at], values[at].cards);
        else
            value_append(out, &table[at], &values[at], STYLE_YAML);
    }
    g_string_append_c(out, '\n');
}

static void identify_bans(GString *out, const Value *bans) {
    if (!bans || !bans->count) return;
    value_append(g_string_append(out, "never "), &(Param){.kind = PARAM_BANS}, bans, STYLE_YAML);
    g_string_append_c(out, '\n');
}

// A course stands for all the options of `learned`, some of which only name what it depends on.
static void identify_bot(GString *out, const Player *player, const PracticeCourse *course) {
    const Bot *bot = player->bot;
    g_string_append_printf(out, "seat %s", bot->kind == BOT_SCRIPT ? bot->digest : bot->name);
    if (family_of(bot)) g_string_append_printf(out, " %d", family_of(bot)->revision);
    if (course)
        g_string_append_printf(out, " after %s\n", course_key(course));
    else
        identify_values(out, bot->options, player->options);
    identify_bans(out, player->bans);
}

void identify_player(GString *out, const Player *player) { identify_bot(out, player, NULL); }

void identify_seat(GString *out, const Experiment *experiment, const Plan *plan, int seat) {
    identify_bot(out, &plan->seats[seat - 1], course_at(experiment, plan, seat));
}

static void identify_plan(GString *out, const Experiment *experiment, const Plan *plan) {
    const Game *game = plan->game;
    g_string_append_printf(out, "game %s %d", game->kind == GAME_SCRIPT ? game->digest : game->name, game->revision);
    identify_values(out, game->params, plan->params);
    for (const Metric *metric = game->metrics; metric->name; metric++)
        g_string_append_c(g_string_append(out, metric->name), ' ');
    for (int seat = 1; seat <= plan->players; seat++) identify_seat(out, experiment, plan, seat);
    identify_work(out, &(Work){WORK_POINT, experiment, plan});
}

Preparation *preparation_for(const Experiment *experiment, const Plan *plan, Purpose purpose) {
    if (plan->game->kind != GAME_SCRIPT || !plan->players) return NULL;
    g_autoptr(GString) game = g_string_new(NULL), table = g_string_new(NULL);
    identify_values(game, plan->game->params, plan->params);
    for (int seat = 1; plan->bans && seat <= plan->players; seat++)
        identify_bans(g_string_append(game, "seat "), plan_bans(plan, seat));
    PracticeCourse *courses[MAX_PLAYERS];
    for (int seat = 1; seat <= plan->players; seat++) courses[seat - 1] = course_at(experiment, plan, seat);
    identify_plan(table, experiment, plan);
    bool judges = purpose == FOR_ADVICE || (purpose == FOR_TRIALS && experiment->prices_mistakes);
    bool forecasts = purpose == FOR_TRIALS && experiment->measures_suspense;
    bool plays_one = experiment->gives_hints || experiment->replays_one;
    double trials = plays_one ? 1 : (double)experiment->trials * experiment->points;
    return preparation_new(experiment->bot_caches,
                           &(Brief){plan, game->str, table->str, judges, experiment->wanted,
                                    !plays_one && experiment_solves(experiment),
                                    !plays_one && experiment->lists_strategies, experiment->prices_mistakes,
                                    experiment->gives_hints, experiment->measures_suspense, trials, experiment->shelf,
                                    courses, forecasts, forecasts ? course_to_forecast(experiment, plan) : NULL});
}

void point_identify(const Point *point, GString *out) {
    if (point->identity->len == 0) identify_plan(point->identity, point->experiment, point->plan);
    g_string_append(out, point->identity->str);
}
