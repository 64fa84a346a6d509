// A seat's chance to win, as a policy would reckon it in that seat.
#include "runner/bots/learned/adviser/adviser.h"
#include "runner/bots/learned/bot.h"
#include "runner/bots/learned/course.h"
#include "runner/bots/register.h"

typedef struct {
    Forecaster base;
    int players;
    Adviser *advisers[MAX_PLAYERS]; // by seat, from 0
} LearnedForecaster;

static void see(Forecaster *base, int seat, const Event *event) {
    const LearnedForecaster *forecaster = (LearnedForecaster *)base;
    for (int at = 0; at < forecaster->players; at++)
        if (seat == EVERY_SEAT || seat == at + 1) adviser_see(forecaster->advisers[at], event);
}

static void reckon(Forecaster *base, int seat, const View *view, int place, double *chances) {
    Adviser *adviser = ((LearnedForecaster *)base)->advisers[seat - 1];
    Advice advice = adviser_ask(adviser, view);
    if (advice.chances) adviser_note(adviser, place);
    chances[seat - 1] = advice.value;
}

static void free_forecaster(Forecaster *base) {
    LearnedForecaster *forecaster = (LearnedForecaster *)base;
    for (int at = 0; at < forecaster->players; at++) adviser_free(forecaster->advisers[at]);
    g_free(forecaster);
}

// The bot `learned`, with a policy that is at hand.
typedef struct {
    Bot bot;
    const Policy *policy;
} StandIn;

static void seat_stand_in(Seat *seat) {
    if (!seat->memory) seat->memory = adviser_new(((const StandIn *)seat->bot)->policy, seat->table, seat->number);
}

double *learned_shares(const Policy *policy, const Plan *plan) {
    enum { MOST_GAMES = 1000, MOST_STEPS = 300000 };
    static const uint64_t SEED = UINT64_MAX; // no experiment's, so these are not the games that are judged
    StandIn stand_in = {learned_bot, policy};
    stand_in.bot.start = seat_stand_in;
    Player players[MAX_PLAYERS];
    for (int at = 0; at < plan->players; at++)
        players[at] = (Player){learned_bot.name, &stand_in.bot, NULL, plan->seats[at].bans};
    Refusal refusal = {0};
    g_autoptr(Plan) staged =
        plan_new_with_bots(&(Plan){plan->game, plan->params, plan->limits, true}, players, plan->players, &refusal);
    g_free(refusal.message);
    if (!staged) return NULL;
    g_autoptr(Table) table = table_new(staged);
    double wins[MAX_PLAYERS] = {0};
    int games = 0;
    for (int64_t steps = 0; games < MOST_GAMES && steps < MOST_STEPS && table_play(table, SEED, (uint64_t)games);
         games++) {
        steps += staged->limits.steps - table->steps_left;
        for (int at = 0; at < staged->players; at++)
            wins[at] += (double)totals_get(&table->totals, (Key){staged->game->aim.metric, at + 1, NO_ITEM}).amount /
                        (double)FINE_PARTS;
    }
    for (int at = 0; games && at < staged->players; at++) wins[at] /= games;
    return games ? g_memdup2(wins, sizeof wins) : NULL;
}

Forecaster *learned_forecaster_new(const Policy *policy, const double *shares, Table *table) {
    LearnedForecaster *forecaster = g_new(LearnedForecaster, 1);
    *forecaster = (LearnedForecaster){{see, reckon, free_forecaster, shares}, table->plan->players};
    for (int at = 0; at < forecaster->players; at++) forecaster->advisers[at] = adviser_new(policy, table, at + 1);
    return &forecaster->base;
}
