#include "runner/solve/walk/wanderer.h"

#include "runner/base/packed.h"

Wanderer wanderer_new(Walk *walk) { return (Wanderer){walk, g_string_new(NULL), g_string_new(NULL), true}; }

void wanderer_clear(Wanderer *wanderer) {
    g_string_free(wanderer->at, true);
    g_string_free(wanderer->to, true);
}

static void copy_position(GString *to, Position position) {
    to->len = 0;
    if (position.size) memcpy(packed_extend(to, position.size), position.bytes, position.size);
}

void wanderer_place(Wanderer *wanderer, const Position *position) {
    if (position) copy_position(wanderer->at, *position);
    wanderer->is_at_start = !position;
    wanderer->is_entered = false;
}

void wanderer_go(Wanderer *wanderer) {
    GString *spare = wanderer->at;
    wanderer->at = wanderer->to;
    wanderer->to = spare;
    wanderer->is_at_start = wanderer->is_entered = false;
}

static void enter(Wanderer *wanderer) {
    walk_turn_to(wanderer->walk, wanderer->is_at_start ? NULL : &(Position){wanderer->at->str, wanderer->at->len});
}

static Move note_move(Wanderer *wanderer, const Transition *transition) {
    if (wanderer->is_entered) wanderer->effort.instructions += transition->instructions;
    if (transition->ends_game) return MOVE_ENDS_GAME;
    wanderer->effort.bytes += (int64_t)transition->to.size;
    copy_position(wanderer->to, transition->to);
    return transition->within_step ? MOVE_IS_WITHIN_STEP : MOVE_ENDS_STEP;
}

// For a stepper that cannot wander. Where no transition can be skipped either, only the first few are taken.
static Move choose_among_transitions(Wanderer *wanderer, Guide *guide) {
    enum { FEW_TRANSITIONS = 6, MOST_SKIPPED = 1024 };
    Stepper *stepper = wanderer->walk->stepper;
    Decision decision;
    bool decides = stepper->skip && stepper->decision && stepper->decision(stepper, &decision) &&
                   decision.decider == DECIDER_CALLER;
    if (decides) stepper->skip(stepper, guide_decide(guide, decision.seat, decision.action_count));
    Move move = MOVE_ENDS_GAME;
    Transition transition;
    for (int nth = 0; nth < FEW_TRANSITIONS && walk_next(wanderer->walk, &transition); nth++) {
        wanderer->effort.moves += nth % 2 == 0; // each is about half the work of one
        if (decides) return note_move(wanderer, &transition);
        if (nth == 0 && stepper->skip && transition.outcomes) {
            int outcome = guide_choose(guide, MIN(transition.outcomes, MOST_SKIPPED));
            if (outcome > 0) stepper->skip(stepper, outcome - 1);
            return outcome == 0 || walk_next(wanderer->walk, &transition) ? note_move(wanderer, &transition) : move;
        }
        if (stream_below(&guide->stream, (uint64_t)nth + 1) == 0) move = note_move(wanderer, &transition);
    }
    return move;
}

static Move find_move(Wanderer *wanderer, Guide *guide) {
    Walk *walk = wanderer->walk;
    Transition transition;
    if (!wanderer->is_entered) enter(wanderer);
    walk->stepper->is_metered = wanderer->is_metered;
    wanderer->is_entered = walk->stepper->wander && walk->stepper->wander(walk->stepper, guide, &transition);
    if (wanderer->is_entered) return note_move(wanderer, &transition);
    if (walk->stepper->wander) {
        wanderer->has_failed = true;
        enter(wanderer);
    }
    return choose_among_transitions(wanderer, guide);
}

Move wanderer_try(Wanderer *wanderer, Guide *guide) {
    Walk *walk = wanderer->walk;
    walk_halt_if_cancelled(walk);
    if (!walk_going(walk)) return MOVE_ENDS_GAME;
    int before = guide->choices;
    Move move = find_move(wanderer, guide);
    wanderer->effort.moves++;
    wanderer->effort.choices += guide->choices - before;
    if (move == MOVE_ENDS_STEP || guide->takes_whole_steps) guide->choices = 0;
    return walk_going(walk) ? move : MOVE_ENDS_GAME;
}
