#include "runner/solve/walk/walk.h"

#include "runner/base/text.h"
#include "runner/solve/model/jobs.h"
#include "runner/solve/outcomes/recording.h"
#include "runner/solve/outcomes/spread.h"
#include "runner/solve/walk/refusal.h"

// What `limits: states` allows for each state, beside the state itself. A low limit counts only states.
enum { EDGES_FOR_A_STATE = 8, BYTES_FOR_A_STATE = 160, LEAST_ALLOWANCE = 250000, LEAST_MEMORY = 160000000 };
enum { STEP_BYTES_FOR_A_STATE = 300, TRANSITIONS_FOR_A_STATE = 100, INSTRUCTIONS_FOR_A_STATE = 12000 };

enum { FIRST_PLAYS = 256, SETUP_PLAYS = 2, ORDINARY_PLAY = 1000 }; // the last is at most, in instructions

enum { MANY_OUTCOMES = 256, WORTH_SPREADING = 16384, WORTH_SHOWING = 100000 }; // of one position

int64_t walk_allowance(const Walk *walk) { return MAX(walk->most_states, LEAST_ALLOWANCE); }

int64_t walk_bytes_allowed(const Walk *walk) { return MAX(walk_allowance(walk) * BYTES_FOR_A_STATE, LEAST_MEMORY); }

int64_t walk_step_bytes_allowed(const Walk *walk) {
    return MAX(walk_allowance(walk) * STEP_BYTES_FOR_A_STATE, LEAST_MEMORY);
}

int64_t walk_edges_allowed(const Walk *walk) { return MIN(EDGES_FOR_A_STATE * walk_allowance(walk), INT32_MAX); }

double walk_transitions_allowed(const Walk *walk) { return (double)walk_allowance(walk) * TRANSITIONS_FOR_A_STATE; }

double walk_instructions_allowed(const Walk *walk) { return (double)walk_allowance(walk) * INSTRUCTIONS_FOR_A_STATE; }

// --- Metering. It covers a walk's first plays, and never more than the first of a position's many outcomes.

static double instructions_for(const Meter *meter, int64_t plays) {
    if (meter->plays <= SETUP_PLAYS) return (double)meter->setup;
    return (double)meter->setup + (double)(meter->instructions - meter->setup) * (double)(plays - SETUP_PLAYS) /
                                      (double)(meter->plays - SETUP_PLAYS);
}

double walk_instructions(const Walk *walk) { return instructions_for(&walk->meter, walk->outcomes); }

static void meter_play(Walk *walk, const Transition *transition) {
    bool is_setup = walk->outcomes < SETUP_PLAYS;
    walk->meter.plays = walk->outcomes + 1;
    walk->meter.instructions += transition->instructions;
    if (is_setup) walk->meter.setup += transition->instructions;
    if (walk->first_plays.plays == FIRST_PLAYS || (is_setup && !walk->position.bytes)) return;
    walk->first_plays.plays++;
    walk->first_plays.instructions += transition->instructions + INSTRUCTIONS_FOR_A_BYTE * (int64_t)transition->to.size;
}

bool walk_is_metering(const Walk *walk) { return walk->meters_all || walk->first_plays.plays < FIRST_PLAYS; }

bool walk_is_heavy(const Walk *walk) { return walk->first_plays.instructions > (int64_t)FIRST_PLAYS * ORDINARY_PLAY; }

int64_t walk_scale(const Walk *walk, int64_t transitions) {
    if (!walk_is_heavy(walk)) return transitions;
    return MAX(transitions * FIRST_PLAYS * ORDINARY_PLAY / walk->first_plays.instructions,
               MIN(transitions, FIRST_PLAYS));
}

// --- Walking

Walk walk_for_helper(const Walk *walk, Stepper *stepper, Monitor *monitor, Halt *halt) {
    return (Walk){stepper,
                  walk->most_states,
                  monitor,
                  halt,
                  walk->advice,
                  walk->by_steps,
                  .has_run_ahead = true,
                  .has_counted_states = true,
                  .first_plays = walk->first_plays};
}

static void leave_position(Walk *walk, Position next) {
    walk->position = next;
    walk->earlier_outcomes += walk->outcomes;
    walk->outcomes = 0;
    walk->way = OUTCOMES_SIMPLE;
    walk->meter = (Meter){0};
    walk->stepper->is_metered = false;
}

void walk_turn_to(Walk *walk, const Position *position) {
    leave_position(walk, position ? *position : (Position){0});
    walk->stepper->enter(walk->stepper, position ? &walk->position : NULL);
    walk->stepper->is_metered = walk_is_metering(walk);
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

// The first outcomes may be the slowest.
static void end_metering(Walk *walk, int outcomes) {
    enum { MARGIN = 2 };
    double instructions = instructions_for(&walk->meter, outcomes);
    walk->stepper->is_metered = false;
    if (instructions > MARGIN * walk_instructions_allowed(walk) && !walk->meters_all)
        refuse_slow_call(walk, outcomes, instructions / outcomes);
}

// Now and then, among the many outcomes of one position.
static void tend_outcomes(Walk *walk, int outcomes) {
    Stepper *stepper = walk->stepper;
    int left = outcomes - (int)walk->outcomes;
    if (stepper->is_metered) end_metering(walk, outcomes);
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
    Stepper *stepper = walk->stepper;
    if (!walk_going(walk) || !take_next(walk, transition)) return false;
    if (!transition->outcomes && walk->way == OUTCOMES_SIMPLE) walk->way = OUTCOMES_MIXED;
    if (stepper->is_metered)
        meter_play(walk, transition);
    else if (walk->outcomes == 0 && transition->outcomes >= WORTH_SHOWING)
        stepper->is_metered = true;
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
    return states > walk->most_states || within_step > walk_allowance(walk) ||
           edges > (size_t)walk_edges_allowed(walk) || bytes > (size_t)walk_bytes_allowed(walk);
}

bool walk_admit(Walk *walk, Holdings holdings) {
    if (!walk_going(walk)) return false;
    int states = interner_count(holdings.states),
        within = holdings.within_step ? interner_count(holdings.within_step) : 0;
    size_t bytes = interner_memory(holdings.states) + (within ? interner_memory(holdings.within_step) : 0) +
                   builder_memory(holdings.builder) + holdings.other_bytes;
    bool steps_fit = holdings.step_bytes <= (size_t)walk_step_bytes_allowed(walk);
    size_t edges = builder_edges(holdings.builder) + holdings.step_edges;
    if (!steps_fit || is_too_much(walk, states, within, edges, bytes))
        refuse_holdings(walk, within > states ? holdings.within_step : holdings.states, within > states);
    return walk_going(walk);
}
