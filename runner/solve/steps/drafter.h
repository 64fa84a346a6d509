// Finds the tape of a step by playing all of it, for one start alone.
#pragma once

#include "runner/solve/steps/decision_log.h"
#include "runner/solve/walk/preplay.h"

// What was met within steps.
typedef struct {
    int64_t transitions;
    uint64_t deciders;   // a bit for each seat, from the lowest, whose decisions are left to the caller
    bool has_bot_memory; // at such a decision
} StepFacts;

// The seat whose decision the stepper leaves to its caller at the position that was entered; or 0.
int step_facts_note_position(StepFacts *facts, const Walk *walk);
void step_facts_add(StepFacts *facts, const StepFacts *more);

typedef struct {
    Walk *walk;
    Tapes *tapes;
    Interner *within_step; // the positions
    Interner *leaves;      // of the last tape: the starts that they stand for
    DecisionLog *log;      // optional
    int decisions;         // in the last step
    Preplay *preplay;      // of the positions within a step
    StepFacts facts;
} Drafter;

// It borrows the walk and the tapes.
Drafter drafter_new(Walk *walk, Tapes *tapes);
void drafter_clear(Drafter *drafter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drafter, drafter_clear)

// The number of the tape from the queue's current position to the end of its step. Of no use if the walk has halted.
int drafter_draft(Drafter *drafter, Queue starts);
