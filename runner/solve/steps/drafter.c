#include "runner/solve/steps/drafter.h"

#include "runner/solve/walk/scout.h"

int step_facts_note_position(StepFacts *facts, const Walk *walk) {
    Decision decision;
    if (!walk_decision(walk, &decision) || decision.decider != DECIDER_CALLER) return 0;
    facts->deciders |= UINT64_C(1) << (decision.seat - 1);
    facts->has_bot_memory |= decision.game_size < walk->position.size;
    return decision.seat;
}

void step_facts_add(StepFacts *facts, const StepFacts *more) {
    facts->transitions += more->transitions;
    facts->deciders |= more->deciders;
    facts->has_bot_memory |= more->has_bot_memory;
}

Drafter drafter_new(Walk *walk, Tapes *tapes) {
    return (Drafter){walk, tapes, interner_new(), interner_new(), .preplay = preplay_new(walk, NULL)};
}

void drafter_clear(Drafter *drafter) {
    preplay_free(drafter->preplay);
    interner_free(drafter->within_step);
    interner_free(drafter->leaves);
}

// One step may lead to more starts than the whole game is allowed.
static bool admit(const Drafter *drafter, const Interner *starts) {
    if (interner_count(drafter->leaves) > interner_count(starts)) starts = drafter->leaves;
    return walk_admit(drafter->walk, (Holdings){starts, drafter->within_step, drafter->tapes->builder});
}

// The position that was entered, which has this number in its queue.
static void expand(Drafter *drafter, const Interner *starts, int number) {
    Walk *walk = drafter->walk;
    int seat = step_facts_note_position(&drafter->facts, walk);
    int64_t before = drafter->facts.transitions;
    for (Transition transition; walk_next(walk, &transition);) {
        Position to = transition.to;
        int state = transition.ends_game     ? CHAIN_END
                    : transition.within_step ? 1 + interner_number(drafter->within_step, to.bytes, to.size)
                                             : leaf_slot(interner_number(drafter->leaves, to.bytes, to.size));
        builder_add(drafter->tapes->builder, state, seat ? transition.action : 0, &transition);
        drafter->facts.transitions++;
        if (walk_is_long(walk)) admit(drafter, starts);
    }
    builder_end_state(drafter->tapes->builder);
    tapes_note_state(drafter->tapes, (StateNote){seat, number, drafter->facts.transitions == before + 1});
    drafter->decisions += seat > 0;
}

int drafter_draft(Drafter *drafter, Queue starts) {
    enum { ADMIT_EVERY = 64 };
    interner_empty(drafter->within_step);
    interner_empty(drafter->leaves);
    drafter->decisions = 0;
    walk_scout(drafter->walk, starts, (Queue){0});
    walk_enter(drafter->walk, starts.positions, starts.current);
    expand(drafter, starts.positions, starts.current);
    for (Queue inner = {drafter->within_step};
         walk_going(drafter->walk) && inner.current < interner_count(inner.positions); inner.current++) {
        walk_scout(drafter->walk, starts, inner);
        preplay_enter(drafter->preplay, inner);
        expand(drafter, starts.positions, inner.current);
        if ((inner.current + 1) % ADMIT_EVERY == 0) admit(drafter, starts.positions);
    }
    preplay_stop(drafter->preplay);
    if (!walk_going(drafter->walk)) {
        tapes_drop_draft(drafter->tapes);
        return 0;
    }
    int tape = tapes_finish_draft(drafter->tapes, interner_count(drafter->leaves));
    if (drafter->log)
        decision_log_add(drafter->log, starts.current + 1, drafter->tapes, drafter->within_step, drafter->decisions);
    return tape;
}
