#include "runner/table/plan.h"

#include "runner/base/arena.h"
#include "runner/base/text.h"
#include "runner/table/endings.h"

#include <math.h>

typedef struct {
    Plan plan;
    Arena *arena;
    const Player *players;
    int player_count;
    Refusal *refusal;
} OwnedPlan;

void *plan_memory(Plan *plan, size_t size) { return arena_own(((OwnedPlan *)plan)->arena, g_malloc0(size)); }

bool plan_refuse(Plan *plan, int param, int index, const char *format, ...) {
    *((OwnedPlan *)plan)->refusal = (Refusal){param, index, format_arguments(format)};
    return false;
}

// A list longer than the table is cut short, so that one list serves a sweep over the number of players.
bool plan_seat(Plan *plan, int players) {
    const OwnedPlan *owned = (OwnedPlan *)plan;
    if (players < 1 || players > MAX_PLAYERS)
        return plan_refuse(plan, SEATS_PARAM, WHOLE_VALUE, "a table seats 1 to %d players, not %d", MAX_PLAYERS,
                           players);
    Player *seats = plan_memory(plan, players * sizeof *seats);
    for (int seat = 0; seat < players; seat++) seats[seat] = owned->players[seat % owned->player_count];
    const Value **bans = NULL;
    for (int seat = 0; seat < players; seat++) {
        if (!seats[seat].bans || !seats[seat].bans->count) continue;
        if (!bans) bans = plan_memory(plan, players * sizeof(Value *));
        bans[seat] = seats[seat].bans;
    }
    plan->bans = bans;
    plan->players = players;
    plan->seats = seats;
    return true;
}

bool plan_all_seats(const Plan *plan, const Bot *bot) {
    for (int seat = 0; seat < plan->players; seat++)
        if (plan->seats[seat].bot != bot) return false;
    return true;
}

Plan *plan_new(const Plan *given, const Player *players, int player_count, Refusal *refusal) {
    Arena *arena = arena_new();
    OwnedPlan *owned = arena_copy(arena, OwnedPlan, *given, arena, players, player_count, refusal);
    g_autoptr(Plan) plan = &owned->plan;
    plan->rehearsals = arena_copy(arena, Rehearsals, plan);
    const Metric *metrics = plan->game->metrics;
    plan->shapes = plan_memory(plan, metric_count(metrics) * sizeof *plan->shapes);
    for (int metric = 0; metrics[metric].name; metric++)
        plan->shapes[metric] = metric_is_chance(&metrics[metric]) ? (Shape){.least = 0, .most = 1}
                                                                  : (Shape){.least = -INFINITY, .most = INFINITY};
    return plan->game->prepare(plan) ? g_steal_pointer(&plan) : NULL;
}

void plan_free(Plan *plan) { arena_free(((OwnedPlan *)plan)->arena); }

int64_t plan_rows(const Plan *plan, int metric) {
    const Shape *shape = &plan->shapes[metric];
    if (shape->absent) return 0;
    return plan->game->metrics[metric].open ? 1 : MAX(shape->items.count, 1) * MAX(shape->items2.count, 1);
}

void plan_item(const Plan *plan, int metric, int64_t nth, int64_t *item, int64_t *item2) {
    const Shape *shape = &plan->shapes[metric];
    *item = shape->items.count ? shape->items.first + nth / MAX(shape->items2.count, 1) : NO_ITEM;
    *item2 = shape->items2.count ? shape->items2.first + nth % shape->items2.count : NO_ITEM;
}

static bool among(Items items, int64_t item) {
    return items.count ? item >= items.first && item < items.first + items.count : item == NO_ITEM;
}

bool plan_has_item(const Plan *plan, int metric, int64_t item, int64_t item2) {
    const Shape *shape = &plan->shapes[metric];
    return !shape->absent &&
           (plan->game->metrics[metric].open || (among(shape->items, item) && among(shape->items2, item2)));
}

void plan_stand_in(Plan *copy, Player *players, bool keeps_scripts) {
    for (int at = 0; at < copy->players; at++) {
        bool stays = keeps_scripts && copy->seats[at].bot->kind == BOT_SCRIPT;
        players[at] = stays ? copy->seats[at] : (Player){random_bot.name, &random_bot};
    }
    copy->seats = players;
    copy->open_onlooker = NULL;
}

bool plan_has_script(const Plan *plan) {
    for (int at = 0; at < plan->players; at++)
        if (plan->seats[at].bot->kind == BOT_SCRIPT) return true;
    return plan->game->kind == GAME_SCRIPT;
}
