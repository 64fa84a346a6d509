#include "runner/solve/walk/walk.h"

#include "runner/base/text.h"
#include "runner/solve/model/jobs.h"
#include "runner/solve/outcomes/recording.h"
#include "runner/solve/outcomes/spread.h"
#include "runner/solve/walk/refusal.h"
#include "runner/solve/walk/run_ahead.h"

// What `limits: states` allows for each state, beside the state itself. A low limit counts only states.
enum { EDGES_FOR_A_STATE = 8, BYTES_FOR_A_STATE = 160, LEAST_ALLOWANCE = 250000, LEAST_MEMORY = 160000000 };
enum { STEP_BYTES_FOR_A_STATE = 300, TRANSITIONS_FOR_A_STATE = 100 };

enum { RUN_AHEAD_AFTER = 50000, CENSUS_AFTER = 100000, CROWD = 10000 }; // positions

enum { MANY_OUTCOMES = 256, WORTH_SPREADING = 16384, WORTH_SHOWING = 100000 }; // of one position

int64_t walk_allowance(const Walk *walk) { return MAX(walk->most_states, LEAST_ALLOWANCE); }

int64_t walk_bytes_allowed(const Walk *walk) { return MAX(walk_allowance(walk) * BYTES_FOR_A_STATE, LEAST_MEMORY); }

static double work_allowed(const Walk *walk) { return (double)walk_allowance(walk) * TRANSITIONS_FOR_A_STATE; }

Walk walk_for_helper(const Walk *walk, Stepper *stepper, Monitor *monitor, Halt *halt) {
    return (Walk){stepper,
                  walk->most_states,
                  monitor,
                  halt,
                  walk->advice,
                  walk->by_steps,
                  .has_run_ahead = true,
                  .has_counted_states = true};
}

static void leave_position(Walk *walk, Position next) {
    walk->position = next;
    walk->earlier_outcomes += walk->outcomes;
    walk->outcomes = 0;
    walk->way = OUTCOMES_SIMPLE;
}

void walk_turn_to(Walk *walk, const Position *position) {
    leave_position(walk, position ? *position : (Position){0});
    walk->stepper->enter(walk->stepper, position ? &walk->position : NULL);
}

static void count_entry(Walk *walk) {
    walk->entered++;
    monitor_count_position(walk->monitor);
}

void walk_enter(Walk *walk, const Interner *positions, int number) {
    Position position = number == GAME_START ? (Position){0} : position_at(positions, number);
    walk_turn_to(walk, number == GAME_START ? NULL : &position);
    count_entry(walk);
}

void walk_enter_recorded(Walk *walk, Position position, bool is_decision, char *recording, char *end) {
    leave_position(walk, position);
    count_entry(walk);
    walk->way = OUTCOMES_RECORDED;
    walk->recorded_decision = is_decision ? recording : NULL;
    walk->unread = is_decision ? replay_decision(recording, &(Decision){0}) : recording;
    walk->recording_end = end;
}

void walk_catch_up(Walk *walk) {
    if (walk->way != OUTCOMES_RECORDED) return;
    walk->way = OUTCOMES_MIXED;
    walk->stepper->enter(walk->stepper, &walk->position);
    for (int64_t done = 0; done < walk->outcomes; done++)
        walk->stepper->next(walk->stepper, &(Transition){0}, walk->halt);
}

bool walk_decision(const Walk *walk, Decision *decision) {
    if (walk->way != OUTCOMES_RECORDED)
        return walk->stepper->decision && walk->stepper->decision(walk->stepper, decision);
    if (walk->recorded_decision) replay_decision(walk->recorded_decision, decision);
    return walk->recorded_decision;
}

// Now and then, among the many outcomes of one position.
static void tend_outcomes(Walk *walk, int outcomes) {
    Stepper *stepper = walk->stepper;
    int left = outcomes - (int)walk->outcomes;
    if (outcomes >= WORTH_SHOWING && walk->way != OUTCOMES_MIXED)
        monitor_set_share(walk->monitor, left > MANY_OUTCOMES ? (int)walk->outcomes : 0, outcomes);
    if (walk->way != OUTCOMES_SIMPLE || left < WORTH_SPREADING || count_workers(walk->monitor) == 1) return;
    if (!stepper->copy || !stepper->skip) return;
    spread_begin(stepper, walk->position.bytes ? &walk->position : NULL, (int)walk->outcomes, outcomes);
    walk->way = OUTCOMES_SPREAD;
}

static inline bool take_next(Walk *walk, Transition *transition) {
    if (walk->way == OUTCOMES_SPREAD) return spread_next(walk->stepper, walk->monitor, transition, walk->halt);
    if (walk->way != OUTCOMES_RECORDED) return walk->stepper->next(walk->stepper, transition, walk->halt);
    if (walk->unread == walk->recording_end) return false;
    walk->unread = replay_transition(walk->unread, transition);
    return true;
}

bool walk_next(Walk *walk, Transition *transition) {
    if (!walk_going(walk) || !take_next(walk, transition)) return false;
    if (!transition->outcomes && walk->way == OUTCOMES_SIMPLE) walk->way = OUTCOMES_MIXED;
    if (!monitor_going(walk->monitor))
        *walk->halt = (Halt){HALT_CANCELLED};
    else if (++walk->outcomes > walk_allowance(walk))
        *walk->halt = (Halt){HALT_DECLINED, g_strdup_printf("one call has more than %s outcomes (`limits: states`)",
                                                            digits_grouped(walk->most_states).text)};
    else if (walk->outcomes % MANY_OUTCOMES == 0)
        tend_outcomes(walk, transition->outcomes);
    return walk_going(walk);
}

static bool is_too_much(const Walk *walk, int64_t states, int64_t within_step, size_t edges, size_t bytes) {
    int64_t allowance = walk_allowance(walk);
    return states > walk->most_states || within_step > allowance ||
           edges > (size_t)MIN(EDGES_FOR_A_STATE * allowance, INT32_MAX) || bytes > (size_t)walk_bytes_allowed(walk);
}

// The first steps are often the largest, so it measures others before it refuses.
static void review_work(Walk *walk, const Interner *starts) {
    g_auto(StepSize) step = measure_steps(walk, starts);
    double count = interner_count(starts), most = work_allowed(walk) / (double)(step.transitions + 1);
    if (count > most) refuse_steps(walk, count, &step);
    walk->most_starts = (int64_t)MAX(most, 1.1 * count);
}

bool walk_admit(Walk *walk, Holdings holdings) {
    if (!walk_going(walk)) return false;
    int states = interner_count(holdings.states),
        within = holdings.within_step ? interner_count(holdings.within_step) : 0;
    size_t bytes = interner_memory(holdings.states) + (within ? interner_memory(holdings.within_step) : 0) +
                   builder_memory(holdings.builder) + holdings.other_bytes;
    bool steps_fit = holdings.step_bytes <= (size_t)MAX(walk_allowance(walk) * STEP_BYTES_FOR_A_STATE, LEAST_MEMORY);
    size_t edges = builder_edges(holdings.builder) + holdings.step_edges;
    if (!steps_fit || is_too_much(walk, states, within, edges, bytes))
        refuse_holdings(walk, within > states ? holdings.within_step : holdings.states, within > states);
    else if (walk->most_starts && states > walk->most_starts && !holdings.within_step)
        review_work(walk, holdings.states);
    return walk_going(walk);
}

// In a hopeless game, positions are mostly found much faster than they are entered.
static bool is_crowded(Queue queue) {
    return queue.current >= CENSUS_AFTER || interner_count(queue.positions) - queue.current >= CROWD;
}

// Random games keep to the likeliest positions of each step, so those of all steps may be far more than they show.
static void count_positions(Walk *walk, const Headcount *starts) {
    enum { MARGIN = 3 };
    g_auto(Headcount) all = census_take(walk, (Scope){COUNT_POSITIONS, walk->most_states});
    if (all.is_excess) refuse_whole_graph(walk, all.met, all.size, starts);
    if (!walk_going(walk) || interner_count(starts->met) == 0) return;
    g_auto(StepSize) step = measure_steps(walk, starts->met);
    double size = starts->size * interner_count(step.positions);
    if (size <= MARGIN * (double)walk->most_states) return;
    g_auto(Headcount) apart = census_take(walk, (Scope){COUNT_SHARED, walk->most_states});
    if (apart.is_excess) refuse_whole_graph(walk, all.met, size, starts);
}

static void count_states(Walk *walk) {
    if (walk->has_counted_states) return;
    walk->has_counted_states = true;
    g_auto(Headcount) starts = census_take(walk, (Scope){COUNT_STARTS, walk->most_states});
    if (starts.is_excess) refuse_positions(walk, starts.met, starts.size, false);
    if (walk_going(walk) && !walk->by_steps) count_positions(walk, &starts);
}

static void run_through_step(Walk *walk, const Interner *positions) {
    Position last = position_at(positions, interner_count(positions) - 1);
    run_ahead(walk, &last, true);
}

// In a narrow game a trail is nearly as much work as the walk, so it waits until the walk has cost about as much.
static bool is_worth_running_ahead(const Walk *walk, Queue states) {
    enum { WIDE = 64 };
    int count = interner_count(states.positions);
    return count >= CROWD &&
           (count - states.current >= WIDE || MAX(walk->earlier_outcomes, 2 * (int64_t)count) >= walk->most_states / 2);
}

void walk_scout_states(Walk *walk, Queue states) {
    if (!walk->has_run_ahead && is_worth_running_ahead(walk, states)) {
        walk->has_run_ahead = true;
        run_ahead(walk, NULL, false);
        if (!walk->by_steps && walk_going(walk)) run_through_step(walk, states.positions);
    }
    if (is_crowded(states)) count_states(walk);
}

// Only the games that stay among the positions that are kept must meet. A fault may lie in play that is left out.
void walk_scout_likeliest(Walk *walk, int positions, double neglect) {
    if (walk->has_counted_states || positions < CENSUS_AFTER || !walk->stepper->wander) return;
    walk->has_counted_states = true;
    g_auto(Halt) halt = {0};
    Walk own = walk_for_helper(walk, walk->stepper, walk->monitor, &halt);
    double most = MIN((double)walk->most_states / (1 - neglect) / (1 - neglect), 1e18);
    g_auto(Headcount) count = census_take(&own, (Scope){COUNT_LIKELY, (int64_t)most});
    if (count.is_excess) refuse_positions(walk, count.met, count.size, false);
}

// Where one deal follows another, the positions may be few enough, and still have too many outcomes to try.
static void count_outcomes(Walk *walk, Queue queue) {
    int waiting = interner_count(queue.positions) - queue.current;
    if (queue.current < 0 || (queue.current & (queue.current - 1)) || waiting < TRANSITIONS_FOR_A_STATE) return;
    double outcomes = measure_outcomes(walk, queue);
    if (waiting * outcomes > work_allowed(walk)) refuse_outcomes(walk, queue, outcomes);
}

void walk_scout_work(Walk *walk, double transitions) {
    if (transitions <= 2 * TRANSITIONS_FOR_A_STATE) return;
    walk->most_starts = (int64_t)(work_allowed(walk) / transitions) + 1;
    g_auto(Headcount) starts = census_take(walk, (Scope){COUNT_STARTS, walk->most_starts});
    if (!starts.is_excess) return;
    if (starts.size > (double)walk->most_states) count_states(walk);
    g_auto(StepSize) step = measure_steps(walk, starts.met);
    if (step.transitions <= TRANSITIONS_FOR_A_STATE) return;
    g_auto(Headcount) again =
        census_take(walk, (Scope){COUNT_STARTS, (int64_t)(work_allowed(walk) / (double)step.transitions) + 1});
    if (again.is_excess) refuse_steps(walk, again.size, &step);
}

void walk_scout(Walk *walk, Queue states, Queue within_step) {
    // Later starts may be drafted by any thread, which would see more or fewer waiting.
    if (walk->outcomes >= MANY_OUTCOMES && (within_step.positions || states.current <= 1))
        count_outcomes(walk, within_step.positions ? within_step : states);
    if (within_step.current == RUN_AHEAD_AFTER && !walk->has_run_through_a_step) {
        walk->has_run_through_a_step = true;
        run_through_step(walk, within_step.positions);
    }
    bool is_long_step = within_step.positions && is_crowded(within_step);
    if (is_long_step && !walk->has_counted_a_step) {
        walk->has_counted_a_step = true;
        Position start = states.current == GAME_START ? (Position){0} : position_at(states.positions, states.current);
        g_auto(Headcount) count =
            census_take(walk, (Scope){COUNT_ONE_STEP, walk_allowance(walk), start.bytes ? &start : NULL});
        if (count.is_excess) refuse_positions(walk, count.met, count.size, true);
    }
    if (is_long_step) count_states(walk);
    if (!walk->has_counted_states || !walk->has_run_ahead) walk_scout_states(walk, states);
}
