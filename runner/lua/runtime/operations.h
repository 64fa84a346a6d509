// Lua's operations: budgets, calls and new objects here, and the rest in entries.h and arithmetic.h. The machine and
// generated code both call these, so the two cannot differ.
//
// Each takes the common case inline, and leaves the rest to a function of the runtime. Whatever would be an error in
// Lua, and whatever is too unusual to be worth repeating here, *gives up*: it jumps out of the trial, which the
// interpreter then plays from its start. So nothing here needs a message, or a way back.
#pragma once

#include "runner/lua/program/values.h"

// What is known of the running code: its RtSide, and perhaps this flag. Without it no operation can run a script's
// function, so the C compiler may keep values in registers across the slow paths.
typedef unsigned RtMode;
enum { MODE_SIDE = 3, MODE_METATABLES = 4 };

// In tuned code: this entry of a table is assumed to be in the first place that is looked at, and a store only to
// overwrite it.
enum { MODE_AT_ONCE = 8 };

// In tuned code: no metatable, no coercion and no gap in a list is assumed to come into it. It then calls nothing that
// could change what the C compiler knows.
enum { MODE_PLAIN = 16 };

#define RT_PURE __attribute__((pure))
#define RT_COLD __attribute__((cold))
#define RT_LEAVES __attribute__((noreturn, cold))

// The reason finishes the sentence "the interpreter played this trial, because ...".
RT_LEAVES void rt_give_up(Runtime *rt, const char *reason);
RT_LEAVES void rt_fault(Runtime *rt); // Lua would raise an error
RT_LEAVES void rt_out_of_fuel(Runtime *rt);
RT_LEAVES void rt_too_deep(Runtime *rt);
RT_LEAVES void rt_too_many_results(Runtime *rt);
RT_LEAVES void rt_stop_borrowing(Runtime *rt); // the bot gets copies from the next trial on
RT_LEAVES void rt_be_surprised(Runtime *rt);   // an assumption of tuned code fails, so other code must play the trial

RT_LEAVES void rt_run_out(Runtime *rt); // of memory

RT_COLD void *rt_allocate_slowly(Runtime *rt, size_t size);
void rt_count_memory(Runtime *rt, size_t size);     // that Lua would need, and the runtime does not
RT_COLD void rt_touch(Runtime *rt, RtValue object); // makes a table or a box writable, or gives up
// Touches a table, or else is false. It changes nothing that generated code could have read but the writer, and calling
// it again does no harm. So it passes for pure, and the C compiler keeps what it knows of other tables.
RT_COLD RT_PURE bool rt_touch_quietly(Runtime *rt, RtTable *table);
RT_COLD void rt_check_kept(Runtime *rt, RtValue value);

RtValue rt_concat(Runtime *rt, const RtValue *parts, int count);

// Calls any value, as the library does.
RtValue rt_call(Runtime *rt, RtValue function, const RtValue *arguments, int count);
// The same with the open values after the arguments.
RtValue rt_call_with_many(Runtime *rt, RtValue function, const RtValue *arguments, int count);

// From here on the C compiler knows the tag, and drops the code for all others.
RT_INLINE RtValue rt_assume(Runtime *rt, RtValue value, RtTag tag) {
    if (RT_UNLIKELY(value.tag != tag)) rt_be_surprised(rt);
    return rt_value(tag, value.bits);
}

// --- Budgets

RT_INLINE void rt_spend(Runtime *rt, int64_t fuel) {
    if (RT_UNLIKELY((rt->fuel -= fuel) < 0)) rt_out_of_fuel(rt);
}

// A compiled function counts its loops and inlined calls in a local, and spends that as it returns or once it has this
// much.
enum { LOOP_CREDIT = 2000 };

RT_INLINE void rt_spend_credit(Runtime *rt, int64_t *credit, int64_t fuel) {
    if (RT_LIKELY((*credit -= fuel) >= 0)) return;
    rt_spend(rt, LOOP_CREDIT - *credit);
    *credit = LOOP_CREDIT;
}

// What a call takes of Lua's stack, beside the function's registers.
enum { FRAME_SLOTS = 8 };

RT_INLINE void rt_descend(Runtime *rt, int slots) {
    if (RT_UNLIKELY((rt->stack_left -= slots) < 0)) rt_too_deep(rt);
}

// Tuned code takes more than it may need, so other code may still find room.
RT_INLINE void rt_descend_tuned(Runtime *rt, int slots) {
    if (RT_UNLIKELY((rt->stack_left -= slots) < 0)) rt_be_surprised(rt);
}

RT_INLINE void *rt_allocate(Runtime *rt, size_t size) {
    RT_ASSERT(size % 8 == 0 && rt->top <= rt->end);
    char *memory = rt->top;
#ifdef RT_IS_GENERATED // so the image is sealed, and no more memory will come
    if (RT_UNLIKELY((size_t)(rt->end - memory) < size)) rt_run_out(rt);
#else
    if (RT_UNLIKELY((size_t)(rt->end - memory) < size)) return rt_allocate_slowly(rt, size);
#endif
    rt->top = memory + size;
    return memory;
}

RT_INLINE RtValue rt_succeeded(Runtime *rt, RtValue result) {
    if (RT_UNLIKELY(result.tag == TAG_FAILED)) rt_fault(rt);
    return result;
}

// --- Results

RT_INLINE RtValue rt_one(Runtime *rt, RtValue result) {
    rt->result_count = 1;
    return result;
}

RT_INLINE RtValue rt_none(Runtime *rt) {
    rt->result_count = 0;
    return rt_nil();
}

// Of the last call, counted from 0. The first is what the call returned.
RT_INLINE RtValue rt_later_result(const Runtime *rt, int nth) {
    return nth < rt->result_count ? rt->results[nth] : rt_nil();
}

RT_INLINE RtValue rt_argument(const RtValue *arguments, int count, int nth) {
    return nth < count ? arguments[nth] : rt_nil();
}

RT_INLINE bool rt_runs(RtValue value, int function) {
    return RT_LIKELY(value.tag == TAG_CLOSURE) && RT_LIKELY(rt_as_closure(value)->function == function);
}

RT_INLINE RtValue rt_invoke(Runtime *rt, RtValue function, const RtValue *arguments, int count) {
    if (function.tag != TAG_CLOSURE) return rt_call(rt, function, arguments, count);
    return rt_as_closure(function)->entry(rt, rt_as_closure(function), arguments, count);
}

RT_INLINE RtValue rt_call_with_open(Runtime *rt, RtValue function, const RtValue *arguments, int count) {
    enum { FEW = 8 };
    RtValue all[FEW];
    int open = rt->result_count;
    if (RT_UNLIKELY(count + open > FEW)) return rt_call_with_many(rt, function, arguments, count);
    for (int at = 0; at < count; at++) all[at] = arguments[at];
    for (int at = 0; at < open; at++) all[count + at] = rt->results[at];
    return rt_invoke(rt, function, all, count + open);
}

// Makes these the results, and gives the first.
RT_INLINE RtValue rt_return(Runtime *rt, const RtValue *values, int count) {
    if (RT_UNLIKELY(count > MOST_RESULTS)) rt_too_many_results(rt);
    for (int at = 0; at < count; at++) rt->results[at] = values[at];
    rt->result_count = count;
    return count ? rt->results[0] : rt_nil();
}

// Puts values before the open ones, and gives the first of them all.
RT_INLINE RtValue rt_prepend_results(Runtime *rt, const RtValue *values, int count) {
    int open = rt->result_count;
    if (RT_UNLIKELY(count + open > MOST_RESULTS)) rt_too_many_results(rt);
    for (int at = open - 1; count && at >= 0; at--) rt->results[count + at] = rt->results[at];
    for (int at = 0; at < count; at++) rt->results[at] = values[at];
    rt->result_count = count + open;
    return count + open ? rt->results[0] : rt_nil();
}

// --- Objects

RT_INLINE RtAccess rt_own_access(RtMode mode) { return (RtAccess){mode & MODE_SIDE, mode & MODE_SIDE, 0}; }

// Whether a bot could store this without keeping hold of something that it was only lent.
RT_INLINE bool rt_is_storable(RtValue value, RtMode mode) {
    return (mode & MODE_SIDE) != SIDE_BOT || rt_is_scalar(value) ||
           (value.tag == TAG_TABLE && rt_as_table(value)->access.owner == SIDE_BOT);
}

RT_INLINE size_t rt_table_bytes(uint32_t capacity, uint32_t node_count) {
    return sizeof(RtTable) + ((size_t)capacity + node_count) * sizeof(RtSlot);
}

// For more than a few bytes, C compilers take an instruction that is slow to start.
RT_INLINE void rt_clear_nodes(RtSlot *nodes, uint32_t count) {
    enum { FEW = 4 };
    if (!__builtin_constant_p(count) || count < FEW) {
        __builtin_memset(nodes, 0, count * sizeof *nodes);
        return;
    }
#pragma GCC unroll 8
    for (uint32_t at = 0; at < count; at += FEW) __builtin_memset(nodes + at, 0, FEW * sizeof *nodes);
}

// Its memory holds the table, then its nodes, then its array.
RT_INLINE RtValue rt_new_table(Runtime *rt, uint32_t capacity, RtLayout layout, RtMode mode) {
    uint32_t node_count = layout.node_count;
    RtTable *table = rt_allocate(rt, rt_table_bytes(capacity, node_count));
    RtSlot *slots = (RtSlot *)(table + 1);
    *table = (RtTable){.array = slots + node_count,
                       .nodes = node_count ? slots : &rt->no_nodes,
                       .names = layout.names,
                       .capacity = capacity,
                       .mask = node_count ? node_count - 1 : 0,
                       .room = rt_room_among(node_count) - layout.key_count,
                       .number = ++rt->objects,
                       .access = rt_own_access(mode)};
    if (node_count && layout.nodes) __builtin_memcpy(slots, layout.nodes, node_count * sizeof *slots);
    if (node_count && !layout.nodes) rt_clear_nodes(slots, node_count);
    return rt_object(TAG_TABLE, table);
}

// OP_NEW_TABLE. The second is for code that hardly runs.
RT_INLINE RtValue rt_construct(Runtime *rt, uint32_t capacity, RtLayout layout, RtMode mode) {
    RtValue table = rt_new_table(rt, capacity, layout, mode);
    if ((mode & MODE_SIDE) == SIDE_GAME) rt_as_table(table)->access.flags = FLAG_FLAT;
    return table;
}
RtValue rt_construct_slowly(Runtime *rt, uint32_t capacity, RtLayout layout);

RT_INLINE size_t rt_closure_bytes(uint32_t upvalues) { return sizeof(RtClosure) + upvalues * sizeof(RtValue); }

// The caller fills the upvalues.
RT_INLINE RtClosure *rt_new_closure(Runtime *rt, RtEntry *entry, int function, uint32_t upvalues, RtMode mode) {
    RtClosure *closure = rt_allocate(rt, rt_closure_bytes(upvalues));
    *closure = (RtClosure){entry, function, ++rt->objects, rt_own_access(mode), upvalues};
    return closure;
}

RT_INLINE RtValue rt_unbox(RtValue box) { return rt_value((RtTag)rt_as_box(box)->tag, rt_as_box(box)->bits); }

RT_INLINE void rt_set_box(Runtime *rt, RtValue box, RtValue value, RtMode mode) {
    RT_ASSERT(box.tag == TAG_BOX);
    if (RT_UNLIKELY(rt_as_box(box)->access.writer != (mode & MODE_SIDE))) rt_touch(rt, box);
    if (RT_UNLIKELY(!rt_is_storable(value, mode))) rt_check_kept(rt, value);
    rt_as_box(box)->bits = value.bits;
    rt_as_box(box)->tag = (uint32_t)value.tag;
}

RT_INLINE RtValue rt_new_box(Runtime *rt, RtValue value, RtMode mode) {
    if (RT_UNLIKELY(!rt_is_storable(value, mode))) rt_check_kept(rt, value);
    RtBox *box = rt_allocate(rt, sizeof *box);
    *box = (RtBox){value.bits, (uint32_t)value.tag, rt_own_access(mode)};
    return rt_object(TAG_BOX, box);
}
