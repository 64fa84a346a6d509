// A stepper for rules in C.
//
// A position is the state that the rules give to table_at. A transition is one path of chance events from there to the
// next table_at, or to the end. Rules cannot be copied in mid-play, so they are played anew for each path:
//
//  1. The *approach* leads from the start of the game to its first table_at. It is the first path that ever got there.
//  2. There the state is overwritten with the position's.
//  3. The enumerator then chooses the events, and the rules are stopped at their next table_at.
#include "runner/solve/model/stepper.h"

#include "runner/solve/outcomes/enumerator.h"

#include <string.h>

typedef struct {
    Stepper base;
    Enumerator enumerator; // its route is the approach
    bool has_approach;

    bool at_start;
    Position from;

    // Of the path just played.
    bool ended;
    GString *reached;
} RulesStepper;

static RulesStepper *stepper_of(ChanceSource *source) {
    return (RulesStepper *)(void *)((char *)source - offsetof(RulesStepper, enumerator));
}

static bool at(ChanceSource *source, void *state, size_t size) {
    RulesStepper *stepper = stepper_of(source);
    if (stepper->enumerator.is_following) {
        stepper->enumerator.is_following = false;
        memcpy(state, stepper->from.bytes, size);
        return true;
    }
    if (!stepper->has_approach)
        enumerator_record(&stepper->enumerator, 0, stepper->enumerator.paths.depth, stepper->enumerator.route);
    stepper->has_approach = true;
    stepper->ended = false;
    memcpy(g_string_set_size(stepper->reached, size)->str, state, size);
    return false;
}

static void enter(Stepper *base, const Position *position) {
    RulesStepper *stepper = (RulesStepper *)base;
    stepper->at_start = !position;
    if (position) stepper->from = *position;
    enumerator_restart(&stepper->enumerator);
}

static bool next(Stepper *base, Transition *transition, Halt *halt) {
    RulesStepper *stepper = (RulesStepper *)base;
    Table *table = stepper->enumerator.table;
    if (!enumerator_advance(&stepper->enumerator)) return false;
    stepper->enumerator.is_following = !stepper->at_start;
    stepper->ended = true;
    table_play(table, 0, 0);
    if (table->failure) {
        *halt = (Halt){table->declined ? HALT_DECLINED : HALT_FAULT, g_strdup(table->failure)};
        return false;
    }
    enumerator_describe(&stepper->enumerator, transition);
    transition->ends_game = stepper->ended;
    transition->to = (Position){stepper->reached->str, stepper->reached->len};
    return true;
}

static void free_stepper(Stepper *base) {
    RulesStepper *stepper = (RulesStepper *)base;
    table_free(stepper->enumerator.table);
    enumerator_clear(&stepper->enumerator);
    g_string_free(stepper->reached, true);
    g_free(stepper);
}

Stepper *rules_stepper_new(const Plan *plan, const bool *wanted) {
    RulesStepper *stepper = g_new(RulesStepper, 1);
    *stepper = (RulesStepper){{.enter = enter, .next = next, .free = free_stepper}, .reached = g_string_new(NULL)};
    enumerator_init(&stepper->enumerator, table_new(plan), wanted);
    stepper->enumerator.source.at = at;
    return &stepper->base;
}
