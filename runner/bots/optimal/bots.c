#include "runner/bots/optimal/bots.h"

#include "runner/bots/optimal/tracker.h"
#include "runner/bots/preparation.h"
#include "runner/lua/calls/messages.h"

// The game is solved when its first trial starts. NULL, with the table failed, if it cannot be.
static const Lineup *lineup_at(Table *table) {
    g_auto(Halt) halt = {0};
    Preparation *preparation = table->plan->preparation;
    if (preparation_complete(preparation, &halt)) return preparation_work(preparation, &solved_family);
    table_fail(table, "%s", halt.message ? halt.message : "the solver was stopped");
    return NULL;
}

// --- A solved seat, whose memory is a Tracker.

static void start(Seat *seat) {
    const Lineup *whole = seat->memory ? NULL : lineup_at(seat->table);
    if (!whole) return;
    Lineup own = lineup_part_of(whole);
    own.plays[seat->number] = whole->plays[seat->number];
    seat->memory = tracker_new(seat->table, &own);
}

static void see(Seat *seat, const Event *event) {
    if (seat->memory) tracker_see(seat->memory, seat->number, event);
}

static const Strategy *strategy_of(const Seat *seat) { return tracker_lineup(seat->memory)->plays[seat->number]; }

static int draw_among(Seat *seat, const Option *options) {
    int action = 0;
    while (options[action].weight == 0) action++;
    // An action that is certain takes no draw.
    if (options[action].weight == WHOLE_WEIGHT) return action;
    for (int drawn = seat_below(seat, WHOLE_WEIGHT); drawn >= options[action].weight;)
        drawn -= options[action++].weight;
    return action;
}

// A mix is the number of a situation's first option.
static int draw_from(Seat *seat, int mix) {
    return draw_among(seat, &g_array_index(strategy_of(seat)->options, Option, mix));
}

static int choose(Seat *seat, const View *view) {
    const int *legal = ((const ScriptView *)view)->legal.at;
    const Turn *turn = seat->memory ? tracker_turn(seat->memory, seat->number, view) : NULL;
    seat_hint(seat)->kind = MEMO_NONE;
    if (!turn) return legal[0];
    const Strategy *strategy = strategy_of(seat);
    int mix = turn->played->first_option, action = draw_among(seat, strategy_options(strategy, turn->played));
    tracker_act(seat->memory, action);
    bool is_certain = strategy_options(strategy, turn->played)[action].weight == WHOLE_WEIGHT;
    if (!strategy_needs_recall(strategy) && turn->played->view_says_all)
        *seat_hint(seat) = (MemoHint){is_certain ? MEMO_SAME : MEMO_MIX, mix, draw_from};
    return legal[action];
}

static void leave(Seat *seat) {
    if (seat->memory) tracker_free(seat->memory);
}

static const Param optimal_options[] = {
    {"gap", "Where information is hidden, the most that the seats could gain in all by playing otherwise", "0.0001",
     PARAM_NUMBER, .min = 1e-12, .max = 1e12},
    {0}};

const Bot optimal_bot = {"optimal",
                         "Plays its best, supposing that the other seats play theirs. The game is solved first.",
                         optimal_options,
                         start,
                         see,
                         choose,
                         .close = leave};

const Bot best_response_bot = {"best_response",
                               "Plays its best against the very bots at its table. At most one seat can have it.",
                               NULL,
                               start,
                               see,
                               choose,
                               .close = leave};

// --- The judge

typedef struct {
    Onlooker base;
    Table *table;
    Tracker *tracker;
} Judge;

static void start_judging(Onlooker *onlooker) {
    Judge *judge = (Judge *)onlooker;
    const Lineup *whole = judge->tracker ? NULL : lineup_at(judge->table);
    if (whole) judge->tracker = tracker_for_judge(judge->table, whole);
}

static void judge_sees(Onlooker *onlooker, int seat, const Event *event) {
    const Judge *judge = (Judge *)onlooker;
    if (judge->tracker) tracker_see(judge->tracker, seat, event);
}

static void price(Onlooker *onlooker, Seat *seat, const View *view, int place) {
    const Judge *judge = (Judge *)onlooker;
    Turn *turn = tracker_turn(judge->tracker, seat->number, view);
    if (!turn) return;
    Reward rewards[MOST_PRICE_REWARDS];
    int count = lineup_price(tracker_lineup(judge->tracker), turn, place, rewards);
    if (count == NO_PRICE) table_fail(judge->table, UNBOUNDED_LOSS, judge->table->plan->game->name, seat->number);
    for (int at = 0; at < count; at++) table_add_inexact(judge->table, rewards[at].key, reward_real(&rewards[at]));
    tracker_act(judge->tracker, place);
}

static void free_judge(Onlooker *onlooker) {
    g_clear_pointer(&((Judge *)onlooker)->tracker, tracker_free);
    g_free(onlooker);
}

Onlooker *judge_new(Table *table) {
    Judge *judge = g_new(Judge, 1);
    *judge = (Judge){{start_judging, judge_sees, price, free_judge}, table};
    return &judge->base;
}
