// Lua's operations. The machine and generated code both call these, so the two cannot differ.
//
// Each takes the common case inline, and leaves the rest to a function of the runtime. Whatever would be an error in
// Lua, and whatever is too unusual to be worth repeating here, *gives up*: it jumps out of the trial, which the
// interpreter then plays from its start. So nothing here needs a message, or a way back.
#pragma once

#include "runner/runtime/values.h"

// What is known of the running code: its RtSide, and perhaps this flag. Without it no operation can run a script's
// function, so the C compiler may keep values in registers across the slow paths.
typedef unsigned RtMode;
enum { MODE_SIDE = 3, MODE_METATABLES = 4 };

// In tuned code: this entry of a table is assumed to be in the first place that is looked at, and a store only to
// overwrite it.
enum { MODE_AT_ONCE = 8 };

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
RT_LEAVES void rt_be_surprised(Runtime *rt);   // an assumption of tuned code fails, so general code must play the trial

RT_COLD void *rt_allocate_slowly(Runtime *rt, size_t size);
void rt_count_memory(Runtime *rt, size_t size);     // that Lua would need, and the runtime does not
RT_COLD void rt_touch(Runtime *rt, RtValue object); // makes a table or a box writable, or gives up
// Touches a table, or else is false. It changes nothing that generated code could have read but the writer, and calling
// it again does no harm. So it passes for pure, and the C compiler keeps what it knows of other tables.
RT_COLD RT_PURE bool rt_touch_quietly(Runtime *rt, RtTable *table);
RT_COLD void rt_check_kept(Runtime *rt, RtValue value);

// Operators are named by their metamethods' texts. The pure forms give TAG_FAILED where they would have to call a
// function or give up.
RT_PURE RtValue rt_get_purely(const Runtime *rt, RtValue object, RtValue key);
RT_PURE RtValue rt_find_name(const RtTable *table, uint64_t text);       // likewise, and quicker for what it does
RT_PURE RtValue rt_find_integer(const RtTable *table, uint64_t integer); // among the nodes
RtValue rt_get_slowly(Runtime *rt, RtValue object, RtValue key);
void rt_set_slowly(Runtime *rt, RtValue object, RtValue key, RtValue value);
RT_COLD RT_PURE RtValue rt_compute_purely(const Runtime *rt, int operation, RtValue a, RtValue b);
RT_COLD RtValue rt_compute_slowly(Runtime *rt, int operation, RtValue a, RtValue b);
RT_COLD RT_PURE RtValue rt_compare_purely(const Runtime *rt, int operation, RtValue a, RtValue b);
RT_COLD bool rt_compare_slowly(Runtime *rt, int operation, RtValue a, RtValue b);
RtValue rt_length_slowly(Runtime *rt, RtValue value);
RT_PURE double rt_float_modulo(double a, double b);
RT_PURE double rt_float_power(double a, double b);

RtValue rt_concat(Runtime *rt, const RtValue *parts, int count);
void rt_set_list(Runtime *rt, RtTable *table, uint32_t offset, const RtValue *values, int count);

// The limit of a loop over integers, where it was not given as one; nil if the loop is empty.
RT_COLD RtValue rt_for_limit(Runtime *rt, RtValue limit, int64_t step);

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

// A compiled function counts its loops in a local, and spends that as it returns or once it has this much.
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

// The size is a multiple of 8.
RT_INLINE void *rt_allocate(Runtime *rt, size_t size) {
    char *memory = rt->top;
    if (RT_UNLIKELY((size_t)(rt->end - memory) < size)) return rt_allocate_slowly(rt, size);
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
    if (node_count && !layout.nodes) __builtin_memset(slots, 0, node_count * sizeof *slots);
    return rt_object(TAG_TABLE, table);
}

// A table that starts with no entries at all is most likely a list.
RT_INLINE uint32_t rt_first_capacity(uint32_t listed, uint32_t node_count) { return listed || node_count ? listed : 4; }

RT_INLINE size_t rt_closure_bytes(uint32_t upvalues) { return sizeof(RtClosure) + upvalues * sizeof(RtValue); }

// The caller fills the upvalues.
RT_INLINE RtClosure *rt_new_closure(Runtime *rt, RtEntry *entry, int function, uint32_t upvalues, RtMode mode) {
    RtClosure *closure = rt_allocate(rt, rt_closure_bytes(upvalues));
    *closure = (RtClosure){entry, function, ++rt->objects, rt_own_access(mode), upvalues};
    return closure;
}

RT_INLINE RtValue rt_unbox(RtValue box) { return rt_value((RtTag)rt_as_box(box)->tag, rt_as_box(box)->bits); }

RT_INLINE void rt_set_box(Runtime *rt, RtValue box, RtValue value, RtMode mode) {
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

// --- Reading and writing entries

RT_INLINE RtValue rt_get_missed(Runtime *rt, RtValue object, RtValue key, RtMode mode) {
    if (mode & MODE_AT_ONCE) rt_be_surprised(rt);
    if (mode & MODE_METATABLES) return rt_get_slowly(rt, object, key);
    RtValue value = rt_get_purely(rt, object, key);
    // Fails for sure, but knows why.
    if (RT_UNLIKELY(value.tag == TAG_FAILED)) {
        rt_get_slowly(rt, object, key);
        rt_fault(rt);
    }
    return value;
}

RT_INLINE RtValue rt_get_field(Runtime *rt, RtValue object, uint64_t text, RtMode mode) {
    if (RT_LIKELY(object.tag == TAG_TABLE)) {
        const RtTable *table = rt_as_table(object);
        const RtSlot *node = &table->nodes[text & table->mask];
        if (RT_LIKELY(node->key == rt_text_key(text) &&
                      (!(mode & MODE_METATABLES) || node->tag != TAG_NIL || !table->meta)))
            return rt_load(node);
        if (mode & MODE_AT_ONCE) rt_be_surprised(rt);
        if (!(table->names & rt_name_bit(text)) && !table->meta) return rt_nil();
        RtValue found = rt_find_name(table, text);
        if (RT_LIKELY(found.tag != TAG_FAILED)) return found;
    }
    return rt_get_missed(rt, object, rt_text((uint32_t)text), mode);
}

// In tuned code, where the field has always been at this node. Reading it then waits for no sum.
RT_INLINE bool rt_has_at_node(const RtTable *table, uint64_t text, uint32_t node, RtMode mode) {
    return RT_LIKELY(node <= table->mask) && RT_LIKELY(table->nodes[node].key == rt_text_key(text)) &&
           RT_LIKELY(!(mode & MODE_METATABLES) || table->nodes[node].tag != TAG_NIL || !table->meta);
}

RT_INLINE RtValue rt_get_node(Runtime *rt, RtValue object, uint64_t text, uint32_t node, RtMode mode) {
    if (object.tag != TAG_TABLE || !rt_has_at_node(rt_as_table(object), text, node, mode)) rt_be_surprised(rt);
    return rt_load(&rt_as_table(object)->nodes[node]);
}

// A method is mostly in the class, or in the class's own.
RT_INLINE RtValue rt_get_method(Runtime *rt, RtValue object, uint64_t text, RtMode mode) {
    const RtTable *table = rt_as_table(object);
    while (RT_LIKELY(object.tag == TAG_TABLE) && !(table->names & rt_name_bit(text)) && table->meta) {
        const RtSlot *handler = &table->meta->nodes[TEXT_INDEX & table->meta->mask];
        if (RT_UNLIKELY(handler->key != rt_text_key(TEXT_INDEX) || handler->tag != TAG_TABLE)) break;
        // A chain that circles has a table that is not older than the one before it.
        if (RT_UNLIKELY(rt_as_table(rt_load(handler))->number >= table->number)) break;
        table = rt_as_table(rt_load(handler));
    }
    return rt_get_field(rt, rt_object((RtTag)object.tag, table), text, mode);
}

RT_INLINE RtValue rt_get_index(Runtime *rt, RtValue object, uint64_t index, RtMode mode) {
    if (RT_LIKELY(object.tag == TAG_TABLE)) {
        const RtTable *table = rt_as_table(object);
        if (RT_LIKELY(index - 1 < table->size)) {
            const RtSlot *slot = &table->array[index - 1];
            if (RT_LIKELY(!(mode & MODE_METATABLES) || slot->tag != TAG_NIL || !table->meta)) return rt_load(slot);
        } else if (!table->meta && !(mode & MODE_AT_ONCE)) {
            return !table->mask || index - 1 < table->capacity ? rt_nil() : rt_find_integer(table, index);
        }
    }
    return rt_get_missed(rt, object, rt_value(TAG_INTEGER, index), mode);
}

RT_INLINE RtValue rt_get(Runtime *rt, RtValue object, RtValue key, RtMode mode) {
    if (RT_LIKELY(key.tag == TAG_INTEGER)) return rt_get_index(rt, object, key.bits, mode);
    if (key.tag == TAG_TEXT) return rt_get_field(rt, object, key.bits, mode);
    bool is_absent = key.tag <= TAG_TRUE && object.tag == TAG_TABLE && !rt_as_table(object)->meta &&
                     !(rt_as_table(object)->access.flags & FLAG_WIDE_KEYS);
    return is_absent ? rt_nil() : rt_get_missed(rt, object, key, mode);
}

RT_INLINE bool rt_can_store(RtValue object, RtValue value, RtMode mode) {
    return object.tag == TAG_TABLE && rt_as_table(object)->access.writer == (mode & MODE_SIDE) &&
           rt_is_storable(value, mode);
}

// Each of these two is false if it has left the store to rt_set_slowly.
RT_INLINE bool rt_store_field(RtTable *table, uint64_t text, RtValue value, RtMode mode) {
    RtSlot *node = &table->nodes[text & table->mask];
    if (RT_UNLIKELY(node->key != rt_text_key(text) || (mode & MODE_METATABLES && table->meta && node->tag == TAG_NIL)))
        return false;
    rt_store(node, value);
    return true;
}

RT_INLINE bool rt_store_index(RtTable *table, uint64_t index, RtValue value) {
    uint32_t size = table->size;
    if (index - 1 < size) {
        if (RT_UNLIKELY(table->array[index - 1].tag == TAG_NIL)) {
            if (value.tag == TAG_NIL || table->meta) return false;
            table->gaps--;
        } else if (value.tag == TAG_NIL) {
            if (index != size || table->gaps) return false;
            table->size = size - 1;
        }
    } else {
        if (RT_UNLIKELY(index - 1 != size || size == table->capacity || value.tag == TAG_NIL || table->meta))
            return false;
        table->size = size + 1;
    }
    rt_store(&table->array[index - 1], value);
    return true;
}

// With MODE_AT_ONCE.
RT_INLINE RtTable *rt_assume_writable(Runtime *rt, RtValue object, RtValue value, RtMode mode) {
    RtTable *table = rt_as_table(object);
    if (RT_UNLIKELY(object.tag != TAG_TABLE || !rt_is_storable(value, mode)) ||
        (RT_UNLIKELY(table->access.writer != (mode & MODE_SIDE)) && !rt_touch_quietly(rt, table)))
        rt_be_surprised(rt);
    return table;
}

RT_INLINE void rt_set_field(Runtime *rt, RtValue object, uint64_t text, RtValue value, RtMode mode) {
    if (mode & MODE_AT_ONCE) {
        if (!rt_store_field(rt_assume_writable(rt, object, value, mode), text, value, mode)) rt_be_surprised(rt);
        return;
    }
    if (RT_UNLIKELY(!rt_can_store(object, value, mode) || !rt_store_field(rt_as_table(object), text, value, mode)))
        rt_set_slowly(rt, object, rt_text((uint32_t)text), value);
}

RT_INLINE void rt_set_node(Runtime *rt, RtValue object, uint64_t text, uint32_t node, RtValue value, RtMode mode) {
    if (mode & MODE_AT_ONCE) rt_assume_writable(rt, object, value, mode);
    if ((mode & MODE_AT_ONCE || RT_LIKELY(rt_can_store(object, value, mode))) &&
        rt_has_at_node(rt_as_table(object), text, node, mode))
        rt_store(&rt_as_table(object)->nodes[node], value);
    else if (mode & MODE_AT_ONCE)
        rt_be_surprised(rt);
    else
        rt_set_slowly(rt, object, rt_text((uint32_t)text), value);
}

RT_INLINE void rt_overwrite(Runtime *rt, RtValue object, RtValue key, RtValue value, RtMode mode) {
    if (key.tag == TAG_TEXT) {
        rt_set_field(rt, object, key.bits, value, mode);
        return;
    }
    const RtTable *table = rt_assume_writable(rt, object, value, mode);
    if (key.tag != TAG_INTEGER || key.bits - 1 >= table->size || value.tag == TAG_NIL ||
        table->array[key.bits - 1].tag == TAG_NIL)
        rt_be_surprised(rt);
    rt_store(&table->array[key.bits - 1], value);
}

RT_INLINE void rt_set(Runtime *rt, RtValue object, RtValue key, RtValue value, RtMode mode) {
    if (mode & MODE_AT_ONCE) {
        rt_overwrite(rt, object, key, value, mode);
        return;
    }
    if (RT_LIKELY(rt_can_store(object, value, mode))) {
        if (RT_LIKELY(key.tag == TAG_INTEGER && rt_store_index(rt_as_table(object), key.bits, value))) return;
        if (key.tag == TAG_TEXT && rt_store_field(rt_as_table(object), key.bits, value, mode)) return;
    }
    rt_set_slowly(rt, object, key, value);
}

// For a table that nothing else has seen yet, whose layout has the key at this node.
RT_INLINE void rt_fill_node(Runtime *rt, RtValue table, uint32_t node, RtValue value, RtMode mode) {
    if (RT_UNLIKELY(!rt_is_storable(value, mode))) rt_check_kept(rt, value);
    rt_store((RtSlot *)(rt_as_table(table) + 1) + node, value);
}

// OP_SET_LIST, where the count is a constant.
RT_INLINE void rt_fill_list(Runtime *rt, RtValue list, uint32_t offset, const RtValue *values, int count, RtMode mode) {
    RtTable *table = rt_as_table(list);
    bool simple = table->size == offset && offset + (uint32_t)count <= table->capacity;
#pragma GCC unroll 8
    for (int at = 0; at < count; at++) simple = simple && values[at].tag != TAG_NIL && rt_is_storable(values[at], mode);
    if (RT_UNLIKELY(!simple)) {
        rt_set_list(rt, table, offset, values, count);
        return;
    }
#pragma GCC unroll 8
    for (int at = 0; at < count; at++) rt_store(&table->array[offset + (uint32_t)at], values[at]);
    table->size = offset + (uint32_t)count;
}

// Whether a value is a table that is sure to behave as a plain list.
RT_INLINE bool rt_is_sequence(RtValue value) {
    return value.tag == TAG_TABLE && !rt_as_table(value)->gaps && !rt_as_table(value)->meta;
}

RT_INLINE RtValue rt_length(Runtime *rt, RtValue value, RtMode mode) {
    if (RT_LIKELY(rt_is_sequence(value))) return rt_integer(rt_as_table(value)->size);
    if (value.tag == TAG_TEXT) return rt_integer(rt->texts[value.bits].length);
    RtValue length = rt_length_slowly(rt, value);
    if (mode & MODE_METATABLES) return length;
    if (length.tag != TAG_INTEGER) rt_fault(rt);
    return rt_integer(rt_as_integer(length));
}

// --- Arithmetic

RT_INLINE bool rt_both(RtTag tag, RtValue a, RtValue b) { return a.tag == tag && b.tag == tag; }
RT_INLINE bool rt_both_integers(RtValue a, RtValue b) {
    return RT_LIKELY(a.tag == TAG_INTEGER) && RT_LIKELY(b.tag == TAG_INTEGER);
}
RT_INLINE bool rt_both_numbers(RtValue a, RtValue b) { return rt_is_number(a) && rt_is_number(b); }

RT_INLINE RtValue rt_compute_missed(Runtime *rt, int operation, RtValue a, RtValue b, RtMode mode) {
    if (mode & MODE_METATABLES) return rt_compute_slowly(rt, operation, a, b);
    RtValue result = rt_compute_purely(rt, operation, a, b);
    if (result.tag == TAG_INTEGER && operation != TEXT_DIV && operation != TEXT_POW)
        return rt_integer(rt_as_integer(result));
    if (result.tag != TAG_FLOAT || (operation >= TEXT_BAND && operation != TEXT_UNM)) rt_fault(rt);
    return rt_float(rt_as_float(result));
}

// The divisor is not 0.
RT_INLINE int64_t rt_integer_modulo(int64_t a, int64_t b) {
    if (RT_LIKELY(((uint64_t)a | (uint64_t)b) >> 32 == 0)) return (uint32_t)a % (uint32_t)b;
    int64_t rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest ^ b) < 0 ? rest + b : rest;
}

RT_INLINE int64_t rt_integer_quotient(int64_t a, int64_t b) {
    if (RT_LIKELY(((uint64_t)a | (uint64_t)b) >> 32 == 0)) return (uint32_t)a / (uint32_t)b;
    if (b == -1) return (int64_t)(0 - (uint64_t)a);
    return a / b - ((a ^ b) < 0 && a % b != 0);
}

RT_INLINE uint64_t rt_shifted_left(uint64_t bits, uint64_t by) {
    return RT_LIKELY(by < 64) ? bits << by : 0 - by < 64 ? bits >> (0 - by) : 0;
}

RT_INLINE uint64_t rt_shifted_right(uint64_t bits, uint64_t by) {
    return RT_LIKELY(by < 64) ? bits >> by : 0 - by < 64 ? bits << (0 - by) : 0;
}

// False for an operation that makes floats of integers, and for a division by 0.
RT_INLINE bool rt_compute_integers(int operation, uint64_t a, uint64_t b, uint64_t *result) {
    switch (operation) {
    case TEXT_ADD: *result = a + b; return true;
    case TEXT_SUB: *result = a - b; return true;
    case TEXT_MUL: *result = a * b; return true;
    case TEXT_MOD: *result = b ? (uint64_t)rt_integer_modulo((int64_t)a, (int64_t)b) : 0; return b;
    case TEXT_IDIV: *result = b ? (uint64_t)rt_integer_quotient((int64_t)a, (int64_t)b) : 0; return b;
    case TEXT_BAND: *result = a & b; return true;
    case TEXT_BOR: *result = a | b; return true;
    case TEXT_BXOR: *result = a ^ b; return true;
    case TEXT_SHL: *result = rt_shifted_left(a, b); return true;
    case TEXT_SHR: *result = rt_shifted_right(a, b); return true;
    case TEXT_UNM: *result = 0 - a; return true;
    case TEXT_BNOT: *result = ~a; return true;
    default: return false;
    }
}

RT_INLINE bool rt_is_bitwise(int operation) { return operation >= TEXT_BAND && operation != TEXT_UNM; }

RT_INLINE double rt_compute_floats(int operation, double a, double b) {
    switch (operation) {
    case TEXT_ADD: return a + b;
    case TEXT_SUB: return a - b;
    case TEXT_MUL: return a * b;
    case TEXT_MOD: return rt_float_modulo(a, b);
    case TEXT_POW: return b == 2 ? a * a : rt_float_power(a, b);
    case TEXT_DIV: return a / b;
    case TEXT_IDIV: return __builtin_floor(a / b);
    default: return -a;
    }
}

// An operator with one operand is given it twice, as its metamethod is.
RT_INLINE RtValue rt_compute(Runtime *rt, int operation, RtValue a, RtValue b, RtMode mode) {
    uint64_t bits;
    if (operation != TEXT_DIV && operation != TEXT_POW && rt_both_integers(a, b)) {
        if (RT_UNLIKELY(!rt_compute_integers(operation, a.bits, b.bits, &bits))) rt_fault(rt);
        return rt_value(TAG_INTEGER, bits);
    }
    if (!rt_is_bitwise(operation) && RT_LIKELY(rt_both_numbers(a, b)))
        return rt_float(rt_compute_floats(operation, rt_real(a), rt_real(b)));
    return rt_compute_missed(rt, operation, a, b, mode);
}

RT_INLINE RtValue rt_subtract_zero(Runtime *rt, RtValue a, RtMode mode) {
    return a.tag == TAG_FLOAT ? rt_float(rt_as_float(a) + 0.0) : rt_compute(rt, TEXT_SUB, a, rt_integer(0), mode);
}

// --- Comparisons

// Whether a value is a number that a double holds exactly.
RT_INLINE bool rt_is_exact_real(RtValue value) {
    return value.tag == TAG_FLOAT ||
           (value.tag == TAG_INTEGER && value.bits + (UINT64_C(1) << 53) <= UINT64_C(1) << 54);
}

RT_INLINE bool rt_compare_missed(Runtime *rt, int operation, RtValue a, RtValue b, RtMode mode) {
    // Comparing text spends fuel.
    if (mode & MODE_METATABLES || rt_both(TAG_TEXT, a, b)) return rt_compare_slowly(rt, operation, a, b);
    return rt_is_true(rt_succeeded(rt, rt_compare_purely(rt, operation, a, b)));
}

// The operation is TEXT_LT or TEXT_LE.
RT_INLINE bool rt_compare(Runtime *rt, int operation, RtValue a, RtValue b, RtMode mode) {
    if (rt_both_integers(a, b))
        return operation == TEXT_LT ? rt_as_integer(a) < rt_as_integer(b) : rt_as_integer(a) <= rt_as_integer(b);
    if (RT_LIKELY(rt_is_exact_real(a) && rt_is_exact_real(b)))
        return operation == TEXT_LT ? rt_real(a) < rt_real(b) : rt_real(a) <= rt_real(b);
    return rt_compare_missed(rt, operation, a, b, mode);
}

RT_INLINE bool rt_raw_equal(Runtime *rt, RtValue a, RtValue b, RtMode mode) {
    if (RT_UNLIKELY(a.tag == TAG_FLOAT || b.tag == TAG_FLOAT)) {
        if (rt_both(TAG_FLOAT, a, b)) return rt_as_float(a) == rt_as_float(b);
        return rt_both_numbers(a, b) && rt_is_true(rt_compare_purely(rt, TEXT_EQ, a, b));
    }
    bool same = a.tag == b.tag && a.bits == b.bits;
    // The interpreter's bots get copies, of which no two are the same table.
    if (RT_UNLIKELY((mode & MODE_SIDE) == SIDE_BOT && rt_both(TAG_TABLE, a, b) && same &&
                    rt_as_table(a)->access.owner != SIDE_BOT))
        rt_stop_borrowing(rt);
    return same;
}

RT_INLINE bool rt_equal(Runtime *rt, RtValue a, RtValue b, RtMode mode) {
    if (RT_UNLIKELY(rt_both(TAG_TABLE, a, b) && a.bits != b.bits && (rt_as_table(a)->meta || rt_as_table(b)->meta)))
        return rt_compare_slowly(rt, TEXT_EQ, a, b);
    return rt_raw_equal(rt, a, b, mode);
}

// --- Loops over numbers. For integers the limit is replaced by the turns that are left, so that nothing overflows.

// False if the loop is empty.
RT_INLINE bool rt_for_prepare(Runtime *rt, RtValue *index, RtValue *limit, RtValue *step) {
    if (RT_LIKELY(rt_both(TAG_INTEGER, *index, *step))) {
        int64_t first = rt_as_integer(*index), by = rt_as_integer(*step);
        if (RT_UNLIKELY(by == 0)) rt_fault(rt);
        RtValue last = RT_LIKELY(limit->tag == TAG_INTEGER) ? *limit : rt_for_limit(rt, *limit, by);
        if (last.tag == TAG_NIL || (by > 0 ? first > rt_as_integer(last) : first < rt_as_integer(last))) return false;
        *limit = rt_value(TAG_INTEGER, by > 0 ? (last.bits - index->bits) / step->bits
                                              : (index->bits - last.bits) / (0 - step->bits));
        return true;
    }
    if (!rt_both_numbers(*index, *limit) || !rt_is_number(*step))
        rt_give_up(rt, "the bounds of its `for` are not all numbers; use tonumber on text");
    if (rt_real(*step) == 0) rt_fault(rt);
    double first = rt_real(*index), last = rt_real(*limit), by = rt_real(*step);
    *index = rt_float(first);
    *limit = rt_float(last);
    *step = rt_float(by);
    return !(0 < by ? last < first : first < last);
}

RT_INLINE bool rt_for_loop(RtValue *index, RtValue *limit, RtValue step) {
    if (RT_LIKELY(step.tag == TAG_INTEGER)) {
        *index = rt_value(TAG_INTEGER, index->bits + step.bits);
        return limit->bits-- > 0;
    }
    double next = rt_as_float(*index) + rt_as_float(step);
    *index = rt_float(next);
    return 0 < rt_as_float(step) ? next <= rt_as_float(*limit) : rt_as_float(*limit) <= next;
}

RT_INLINE void rt_check_unclosed(Runtime *rt, RtValue value) {
    if (RT_UNLIKELY(rt_is_true(value))) rt_give_up(rt, "it closes a variable");
}
