// A stepper for any rules. It stands behind their table, and decides every chance event.
//
// A position is the state that the rules give to table_at. A transition is one path of chance events from there to the
// next table_at, or to the end. Rules cannot be copied in mid-play, so they are played anew for each path:
//
//  1. The *approach* leads from the start of the game to its first table_at. It is the first path that ever got there.
//  2. There the state is overwritten with the position's. Rules that call table_resume skip the approach.
//  3. `Paths` then chooses the events, and the rules are stopped at their next table_at.
#include "runner/exact/stepper.h"

#include "runner/base/text.h"
#include "runner/engine/table.h"
#include "runner/exact/paths.h"
#include "runner/exact/rewards.h"

#include <string.h>

enum { MOST_FORKS_IN_A_STEP = 2000 };

typedef struct {
    Stepper base;
    ChanceSource source;
    Table *table;

    GArray *approach; // of int: the picks
    bool has_approach, approaching;
    guint approached;

    bool at_start;
    Position from;
    Paths paths;
    int64_t paths_played;

    // Of the path just played.
    bool ended;
    GString *reached;
    GArray *rewards;
    Fraction large_chance;
} RulesStepper;

static RulesStepper *stepper_of(ChanceSource *source) {
    return (RulesStepper *)(void *)((char *)source - offsetof(RulesStepper, source));
}

static void decline_outcomes(Table *table) {
    table_decline(table, "one step has more than %s outcomes (`limits: states`); %s",
                  digits_grouped(table->plan->limits.states).text,
                  table->advice ? table->advice : "throw one die a step");
}

// A step that would take minutes to reach the limit is declined at once.
static void admit_fork(RulesStepper *stepper, double outcomes) {
    if (stepper->paths.depth < stepper->paths.length) return;
    if (stepper->paths.depth == MOST_FORKS_IN_A_STEP)
        table_decline(
            stepper->table,
            "one step has more than %s chance events, and perhaps outcomes without bound; throw one die a step",
            digits_grouped(MOST_FORKS_IN_A_STEP).text);
    if (outcomes > (double)stepper->table->plan->limits.states) decline_outcomes(stepper->table);
}

static int pick(ChanceSource *source, int count, const uint64_t *weights) {
    RulesStepper *stepper = stepper_of(source);
    if (stepper->approaching) return g_array_index(stepper->approach, int, stepper->approached++);
    admit_fork(stepper, weights ? 1 : count);
    return paths_pick(&stepper->paths, count, weights);
}

static int pick_inexact(ChanceSource *source, int count, const uint64_t *rounded, const double *weights) {
    RulesStepper *stepper = stepper_of(source);
    if (stepper->approaching) return pick(source, count, rounded);
    admit_fork(stepper, 1);
    return paths_pick_inexact(&stepper->paths, count, rounded, weights);
}

static void dice(ChanceSource *source, int count, int sides, int *faces) {
    RulesStepper *stepper = stepper_of(source);
    if (stepper->approaching) {
        for (int die = 0; die < count; die++) faces[die] = pick(source, sides, NULL);
        return;
    }
    double multisets = 1;
    for (int die = 1; die <= count && stepper->paths.depth == stepper->paths.length; die++)
        multisets *= (double)(sides - 1 + (int64_t)die) / die;
    admit_fork(stepper, multisets);
    paths_dice(&stepper->paths, count, sides, faces);
}

static void add_reward(RulesStepper *stepper, Reward reward) {
    if (!stepper->approaching) rewards_append(stepper->rewards, reward);
}

static void add(ChanceSource *source, Key key, Ratio amount) { add_reward(stepper_of(source), (Reward){key, amount}); }

static void add_inexact(ChanceSource *source, Key key, double amount) {
    add_reward(stepper_of(source), (Reward){key, {0, 1}, amount});
}

static const void *resume(ChanceSource *source) {
    RulesStepper *stepper = stepper_of(source);
    stepper->approaching = false;
    return stepper->at_start ? NULL : stepper->from.bytes;
}

static void keep_approach(RulesStepper *stepper) {
    for (int depth = 0; depth < stepper->paths.depth; depth++) {
        const Fork *fork = &stepper->paths.forks[depth];
        g_array_append_vals(stepper->approach, fork->dice ? fork->faces : &fork->picked, (guint)MAX(fork->dice, 1));
    }
    stepper->has_approach = true;
}

static bool at(ChanceSource *source, void *state, size_t size) {
    RulesStepper *stepper = stepper_of(source);
    if (stepper->approaching) {
        stepper->approaching = false;
        memcpy(state, stepper->from.bytes, size);
        return true;
    }
    if (!stepper->has_approach) keep_approach(stepper);
    stepper->ended = false;
    memcpy(g_string_set_size(stepper->reached, size)->str, state, size);
    return false;
}

static void enter(Stepper *base, const Position *position) {
    RulesStepper *stepper = (RulesStepper *)base;
    stepper->at_start = !position;
    if (position) stepper->from = *position;
    stepper->paths.length = stepper->paths.depth = 0;
    stepper->paths_played = 0;
}

static bool next(Stepper *base, Transition *transition, Halt *halt) {
    RulesStepper *stepper = (RulesStepper *)base;
    Table *table = stepper->table;
    if (stepper->paths_played++ && !paths_advance(&stepper->paths)) return false;
    stepper->approaching = !stepper->at_start;
    stepper->approached = 0;
    stepper->ended = true;
    stepper->rewards->len = 0;
    table_play(table, 0, 0);
    table->stopped = table->failure; // table_at stopped it too, but that was no failure
    if (stepper->paths_played > table->plan->limits.states) decline_outcomes(table);
    if (table->failure) {
        *halt = (Halt){table->declined ? HALT_DECLINED : HALT_FAULT, g_strdup(table->failure)};
        return false;
    }
    rewards_sum(stepper->rewards);
    *transition = (Transition){stepper->ended,
                               {stepper->reached->str, stepper->reached->len},
                               .large_chance = stepper->large_chance.q,
                               .rewards = (const Reward *)(void *)stepper->rewards->data,
                               .reward_count = stepper->rewards->len};
    if (paths_quick_chance(&stepper->paths, &transition->small_chance)) return true;
    transition->chance_size = CHANCE_LARGE;
    transition->inexact = paths_is_inexact(&stepper->paths);
    paths_chance(&stepper->paths, stepper->large_chance.q);
    return true;
}

static void free_stepper(Stepper *base) {
    RulesStepper *stepper = (RulesStepper *)base;
    table_free(stepper->table);
    g_array_unref(stepper->approach);
    paths_clear(&stepper->paths);
    g_string_free(stepper->reached, true);
    g_array_unref(stepper->rewards);
    fraction_clear(&stepper->large_chance);
    g_free(stepper);
}

Stepper *rules_stepper_new(const Plan *plan, const bool *wanted) {
    RulesStepper *stepper = g_new(RulesStepper, 1);
    *stepper = (RulesStepper){{.enter = enter, .next = next, .free = free_stepper},
                              {SOURCE_ENUMERATOR, pick, add, dice, pick_inexact, add_inexact, resume, at},
                              table_new(plan),
                              g_array_new(false, false, sizeof(int)),
                              .reached = g_string_new(NULL),
                              .rewards = g_array_new(false, false, sizeof(Reward)),
                              .large_chance = fraction_of((Ratio){0, 1})};
    stepper->table->source = &stepper->source;
    stepper->table->wanted = wanted;
    return &stepper->base;
}
