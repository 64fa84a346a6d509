// What script_stepper.c shares with retrace.c and the sharer.
#pragma once

#include "runner/lua/session/finishing.h"
#include "runner/lua/stepper/position.h"
#include "runner/lua/stepper/script_stepper.h"
#include "runner/solve/outcomes/enumerator.h"

typedef struct ScriptSharer ScriptSharer;

typedef struct {
    Stepper base;
    Overseer overseer;
    Session *session;
    Enumerator enumerator;
    Codec codec;
    Finishing finishing;
    StepperOptions options;
    uint64_t chance_seats; // whose bots may draw random numbers
    ScriptSharer *sharer;  // if it plays for one, which then reads and writes its positions

    // The position that was entered.
    enum { AT_START, AT_CHANCE, AT_DECISION, AT_FAULT } at;
    const Position *position;
    Snapshot snapshot;
    // Where a step does much before its first chance, its transitions start just before that, with these rewards.
    Snapshot shortcut;
    GArray *early_rewards;
    int early_action;
    bool has_shortcut, was_metered;
    Decision decision;
    GString *view;
    size_t fields_size; // of the view
    GArray *actions;    // of Scalar: those of the view, once they are needed
    bool is_lightened;  // the paused t:ask lacks its list and its fields, and each transition gives it one action
    int next_action;

    // The transition that is being played.
    Transition *transition;
    bool has_moved;          // past the call at which the position was paused
    bool has_drawn_lazily;   // by t:random()
    bool has_read;           // a cell of the sharer
    int action, lone_action; // by their places; the second is the one that a lightened t:ask was given
    GString *reached, *events;
    GArray *sightings;

    int recorded_forks; // while a fault is retraced: how much of this transition the tape holds
} MachineStepper;

static inline MachineStepper *stepper_of(Overseer *overseer) {
    return (MachineStepper *)(void *)((char *)overseer - offsetof(MachineStepper, overseer));
}

static inline bool is_left_to_caller(const MachineStepper *stepper) {
    return stepper->at == AT_DECISION && stepper->decision.decider == DECIDER_CALLER;
}

// After the runtime has given up: the error that the interpreter meets on a way to such a place, to free; or NULL.
char *retrace_fault(MachineStepper *stepper);

// The seat that the paused call asks, if that is left to the caller; else 0.
int machine_callers_seat(const MachineStepper *stepper);

// --- script_sharer.c

Sharer *script_sharer_new(const Stepper *plain);

// Each may give up.
void sharer_read_position(ScriptSharer *sharer);
void sharer_begin_transition(ScriptSharer *sharer);
void sharer_write_position(ScriptSharer *sharer, bool within_step, GString *bytes);
