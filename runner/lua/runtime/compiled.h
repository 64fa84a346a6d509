// All that generated code may use, and what it gives back: steps, hooks and finishers.
#pragma once

#include "runner/lua/runtime/handle_shortcuts.h"
#include "runner/lua/runtime/recall.h"
#include "runner/lua/runtime/seat_shortcuts.h"
#include "runner/lua/runtime/unbuilt.h"

// --- Steps

// Moves what the image still leads to, and drops the rest of the arena. No script may be running.
void rt_collect(Runtime *rt);

RT_INLINE void rt_begin_step(Runtime *rt) {
    rt_take_step(rt);
    rt->fuel = rt->full_fuel;
}

// From what a step returned.
RT_INLINE bool rt_is_over(Runtime *rt, RtValue result) {
    if (RT_UNLIKELY(result.tag > TAG_TRUE)) rt_fault(rt);
    return result.tag == TAG_TRUE;
}

RT_INLINE void rt_tidy(Runtime *rt) {
    if (RT_UNLIKELY(rt->top > rt->crowded)) rt_collect(rt);
}

// --- Bots of built-in games

RT_INLINE RtValue rt_list_of_ints(Runtime *rt, const int *numbers, int count) {
    RtValue list = rt_new_table(rt, (uint32_t)count, (RtLayout){0}, SIDE_BOT);
    RtSlot *slots = (RtSlot *)(rt_as_table(list) + 1);
    for (int at = 0; at < count; at++) rt_store(&slots[at], rt_integer(numbers[at]));
    rt_as_table(list)->size = (uint32_t)count;
    return list;
}

RtValue rt_field_value(Runtime *rt, int type, const void *place); // the type is a FieldType

// Calls a hook with just the fields that it reads of a view or an event.
typedef RtValue RtHookEntry(Runtime *rt, RtClosure *hook, const void *message, const int *legal, int legal_count);

// Plays a function of the machine to its end, from a place that `begins` marks; see codegen/finishers.c.
typedef struct {
    RtValue (*run)(Runtime *rt, RtClosure *self, const RtValue *registers, int vararg_count, int place);
    const bool *begins; // by place; NULL if the function has no finisher
} RtFinisher;

// Before a finisher calls what it does not know. `is_calm` goes by function.
RT_INLINE void rt_expect_calm(Runtime *rt, RtValue callee, const bool *is_calm) {
    int function = callee.tag == TAG_CLOSURE ? rt_as_closure(callee)->function : NATIVE_FUNCTION;
    if (RT_UNLIKELY(function != NATIVE_FUNCTION
                        ? !is_calm[function]
                        : callee.tag == TAG_BUILTIN && rt_role_of(callee.bits) >= ROLE_MESSAGES))
        rt_be_surprised(rt);
}

// What generated code exports.
typedef struct {
    RtEntry *const *entries; // by function; NULL for those that are left to the machine
    // Optional: plays one step or all, where the step is a closure of `step_function`. True if the game is over.
    bool (*play)(Runtime *rt, RtClosure *step, RtValue state, bool is_once);
    int step_function;
    RtHookEntry *const (*hooks)[2]; // by function, as `choose` and as `see`; mostly NULL
    bool is_tuned;
} RtCompiled;
