#include "runner/solve/walk/scout.h"

#include "runner/solve/walk/refusal.h"
#include "runner/solve/walk/run_ahead.h"

// Where the moves are ordinary: positions, and last the transitions of one step.
enum { RUN_AHEAD_AFTER = 50000, CENSUS_AFTER = 100000, CROWD = 10000, LONG_STEP = 500000 };

enum { MANY_OUTCOMES = 256, MANY_WAITING = 100 };

// Shared steps may be little work, however heavy their moves.
static int64_t scale_states(const Walk *walk, int64_t count) {
    return walk_unit(walk) == UNIT_START ? count : walk_scale(walk, count);
}

// In a hopeless game, positions are mostly found much faster than they are entered.
static bool is_crowded(Queue queue, int64_t crowd) {
    return queue.current >= crowd * (CENSUS_AFTER / CROWD) || interner_count(queue.positions) - queue.current >= crowd;
}

// Random games keep to the likeliest positions of each step, so those of all steps may be far more than they show. They
// are too many if the starts are, for steps of the usual size, and if different steps hardly share any.
static void count_by_steps(Walk *walk, const Headcount *starts) {
    const double margin = 1.25; // for the size of a step
    if (!walk_going(walk) || interner_count(starts->met) == 0) return;
    g_auto(StepSize) step = measure_steps(walk, starts->met);
    double each = 1 + interner_count(step.positions), most = margin * (double)walk->most_states / each;
    if (starts->size <= margin * most || most >= (double)walk->most_states) return;
    g_auto(Headcount) enough = census_take(walk, (Scope){COUNT_STARTS, (int64_t)most + 1});
    if (!enough.is_excess || enough.room.load) return;
    g_auto(Headcount) apart = census_take(walk, (Scope){COUNT_SHARED, walk->most_states});
    if (apart.is_excess) refuse_whole_graph(walk, &(Headcount){true, starts->size * each, starts->met}, starts);
}

static void count_positions(Walk *walk, const Headcount *starts) {
    if (!starts->is_excess) count_by_steps(walk, starts);
    if (!walk_going(walk)) return;
    g_auto(Headcount) all = census_take(walk, (Scope){COUNT_POSITIONS, walk->most_states});
    walk->review_at = all.room.load ? all.room.most : 0;
    if (all.is_excess) refuse_whole_graph(walk, &all, starts);
    if (starts->is_excess) count_by_steps(walk, starts);
}

// For a walk that keeps every position, the starts are counted as if the game were open.
static void count_states(Walk *walk) {
    if (walk->has_counted_states) return;
    walk->has_counted_states = true;
    g_auto(Headcount) starts = census_take(walk, (Scope){COUNT_STARTS, walk->most_states});
    if (walk->by_steps && starts.room.load) walk->review_at = starts.room.most;
    if (starts.is_excess && (walk->by_steps || !starts.room.load)) refuse_headcount(walk, &starts, false);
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
    return count >= scale_states(walk, CROWD) &&
           (count - states.current >= WIDE || MAX(walk->earlier_outcomes, 2 * (int64_t)count) >= walk->most_states / 2);
}

void walk_scout_states(Walk *walk, Queue states) {
    bool wants_census = is_crowded(states, scale_states(walk, CROWD)) ||
                        (walk->census_at && interner_count(states.positions) >= walk->census_at);
    if (!walk->has_run_ahead && is_worth_running_ahead(walk, states)) {
        walk->has_run_ahead = true;
        run_ahead(walk, NULL, false);
        if (!walk->by_steps && walk_going(walk)) run_through_step(walk, states.positions);
    }
    if (wants_census) count_states(walk);
}

void walk_review(Walk *walk, const Interner *sample) {
    int64_t count = walk->review_at;
    Room room = room_measure(walk, sample, walk_unit(walk), walk->most_states);
    if (room.load && count >= room.most) refuse_load(walk, sample, (double)count, room);
    walk->review_at = MAX(MIN(room.most, 2 * count), count + count / 8) + 1;
}

static void review(Walk *walk, const Interner *states) {
    g_autoptr(Interner) sample = interner_new();
    for (int nth = 0; nth < REVIEWED_STATES; nth++) {
        Position state = position_at(states, (int)(nth * walk->review_at / REVIEWED_STATES));
        interner_number(sample, state.bytes, state.size);
    }
    walk_review(walk, sample);
}

// Only the games that stay among the positions that are kept must meet. A fault may lie in play that is left out.
void walk_scout_likeliest(Walk *walk, int positions, double neglect) {
    if (walk->has_counted_states || positions < walk_scale(walk, CENSUS_AFTER) || !walk->stepper->wander) return;
    walk->has_counted_states = true;
    g_auto(Halt) halt = {0};
    Walk own = walk_for_helper(walk, walk->stepper, walk->monitor, &halt);
    double most = MIN((double)walk->most_states / (1 - neglect) / (1 - neglect), 1e18);
    g_auto(Headcount) count = census_take(&own, (Scope){COUNT_LIKELY, (int64_t)most});
    if (count.is_excess) refuse_headcount(walk, &count, false);
}

// Where one deal follows another, the positions may be few enough, and still have too many outcomes to try.
static void count_outcomes(Walk *walk, Queue queue) {
    int waiting = interner_count(queue.positions) - queue.current;
    if (queue.current < 0 || (queue.current & (queue.current - 1)) || waiting < MANY_WAITING) return;
    double outcomes = measure_outcomes(walk, queue);
    if (waiting * outcomes > walk_transitions_allowed(walk)) refuse_outcomes(walk, queue, outcomes);
}

// Steps that are large are soon worth a census. Heavy moves are worth all looking ahead at once.
void walk_scout_work(Walk *walk, double transitions) {
    walk->plays_every_step = true;
    if (!walk_is_heavy(walk) && transitions * (double)walk_allowance(walk) <= 2 * walk_transitions_allowed(walk))
        return;
    walk->has_counted_states = false;
    walk->census_at = 1 + (int64_t)((double)walk_allowance(walk) / 3 / transitions);
    if (!walk_is_heavy(walk)) return;
    if (!walk->has_run_ahead && walk_going(walk)) run_ahead(walk, NULL, false);
    walk->has_run_ahead = true;
    count_states(walk);
}

static void scout_step(Walk *walk, Queue states, Queue within_step) {
    if (within_step.current == RUN_AHEAD_AFTER && !walk->has_run_through_a_step) {
        walk->has_run_through_a_step = true;
        run_through_step(walk, within_step.positions);
    }
    if (!is_crowded(within_step, walk_scale(walk, CROWD)) &&
        walk->earlier_outcomes - walk->outcomes_before_step < walk_scale(walk, LONG_STEP))
        return;
    if (!walk->has_counted_a_step) {
        walk->has_counted_a_step = true;
        Position start = states.current == GAME_START ? (Position){0} : position_at(states.positions, states.current);
        g_auto(Headcount) count =
            census_take(walk, (Scope){COUNT_ONE_STEP, walk_allowance(walk), start.bytes ? &start : NULL});
        if (count.is_excess) refuse_headcount(walk, &count, true);
    }
    count_states(walk);
}

void walk_scout(Walk *walk, Queue states, Queue within_step) {
    // Later starts may be drafted by any thread, which would see more or fewer waiting.
    if (walk->outcomes >= MANY_OUTCOMES && (within_step.positions || states.current <= 1))
        count_outcomes(walk, within_step.positions ? within_step : states);
    if (within_step.positions) scout_step(walk, states, within_step);
    if (!walk->has_counted_states || !walk->has_run_ahead) walk_scout_states(walk, states);
    if (within_step.positions) return;
    while (walk_is_due_for_review(walk, states.positions)) review(walk, states.positions);
    walk->outcomes_before_step = walk->earlier_outcomes + walk->outcomes;
}
