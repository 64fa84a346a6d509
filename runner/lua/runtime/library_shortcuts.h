// The common cases of Lua's library, for generated code to take inline. Each leaves the rest to its builtin.
#pragma once

#include "runner/lua/program/builtins.h"
#include "runner/lua/runtime/arithmetic.h"
#include "runner/lua/runtime/entries.h"

// Telling the C compiler what a result's tag is saves it from testing that.
RT_INLINE RtValue rt_integer_result(RtValue result) { return rt_value(TAG_INTEGER, result.bits); }

RT_INLINE void rt_expect(Runtime *rt, RtValue receiver, RtTag tag) {
    if (RT_UNLIKELY(receiver.tag != tag))
        rt_give_up(rt, "it calls a method of its own that has the name of one of t's, or of text's");
}

RT_INLINE RtValue rt_quick_type(Runtime *rt __attribute__((unused)), RtValue value) {
    static const uint8_t names[] = {TEXT_NIL,   TEXT_BOOLEAN,  TEXT_BOOLEAN,  TEXT_NUMBER,   TEXT_NUMBER, TEXT_STRING,
                                    TEXT_TABLE, TEXT_FUNCTION, TEXT_FUNCTION, TEXT_USERDATA, TEXT_NUMBER};
    return rt_text(names[value.tag]);
}

// Only the first result.
RT_INLINE RtValue rt_quick_select(Runtime *rt, RtValue index, const RtValue *values, int count) {
    if (RT_LIKELY(index.tag == TAG_INTEGER && index.bits - 1 < (uint64_t)count)) return values[index.bits - 1];
    if (index.tag == TAG_TEXT && *rt->texts[index.bits].bytes == '#') return rt_integer(count);
    rt_return(rt, values, count);
    return rt_call_with_many(rt, rt_value(TAG_BUILTIN, BUILTIN_globals_select), &index, 1);
}

RT_INLINE RtValue rt_quick_abs(Runtime *rt, RtValue x) {
    if (RT_LIKELY(x.tag == TAG_INTEGER)) return rt_value(TAG_INTEGER, rt_as_integer(x) < 0 ? 0 - x.bits : x.bits);
    return rt_float(x.tag == TAG_FLOAT ? __builtin_fabs(rt_as_float(x))
                                       : rt_as_float(rt_math_abs(rt, (RtValue[]){x}, 1)));
}

RT_INLINE RtValue rt_quick_floor(Runtime *rt, RtValue x) {
    if (x.tag == TAG_INTEGER) return x;
    if (RT_LIKELY(x.tag == TAG_FLOAT && __builtin_fabs(rt_as_float(x)) < 0x1p62))
        return rt_integer((int64_t)__builtin_floor(rt_as_float(x)));
    return rt_math_floor(rt, (RtValue[]){x}, 1);
}

RT_INLINE RtValue rt_quick_max(Runtime *rt, RtValue a, RtValue b, RtMode mode) {
    if (rt_both_integers(a, b))
        return rt_integer(rt_as_integer(a) < rt_as_integer(b) ? rt_as_integer(b) : rt_as_integer(a));
    return rt_compare(rt, TEXT_LT, a, b, mode) ? b : a;
}

RT_INLINE RtValue rt_quick_min(Runtime *rt, RtValue a, RtValue b, RtMode mode) {
    if (rt_both_integers(a, b))
        return rt_integer(rt_as_integer(b) < rt_as_integer(a) ? rt_as_integer(b) : rt_as_integer(a));
    return rt_compare(rt, TEXT_LT, b, a, mode) ? b : a;
}

RT_INLINE RtValue rt_quick_random_float(Runtime *rt) {
    Stream *stream = rt->side == SIDE_BOT ? rt->seat->stream : NULL;
    return rt_float(RT_LIKELY(stream) ? (double)(stream_next(stream) >> 11) * 0x1p-53
                                      : rt_as_float(rt_math_random(rt, NULL, 0)));
}

RT_INLINE RtValue rt_quick_random(Runtime *rt, RtValue highest) {
    Stream *stream = rt->side == SIDE_BOT ? rt->seat->stream : NULL;
    if (RT_LIKELY(stream && highest.tag == TAG_INTEGER && rt_as_integer(highest) > 0))
        return rt_value(TAG_INTEGER, 1 + stream_below(stream, highest.bits));
    return rt_integer_result(rt_math_random(rt, (RtValue[]){highest}, 1));
}

void rt_append_slowly(Runtime *rt, RtValue list, RtValue value);

RT_INLINE RtValue rt_quick_append(Runtime *rt, RtValue list, RtValue value, RtMode mode) {
    RtTable *table = rt_as_table(list);
    if (RT_LIKELY(rt_is_sequence(list) && rt_can_store(list, value, mode) && value.tag != TAG_NIL &&
                  table->size < table->capacity))
        rt_put(table, &table->array[table->size++], value);
    else
        rt_append_slowly(rt, list, value);
    return rt_nil();
}

// Takes out an entry of a list with no gaps, counted from 0. Where the array has room, a short tail is moved with some
// slots that do not count, which takes no branch on its length.
RT_INLINE RtValue rt_take_out(RtTable *list, uint32_t place) {
    enum { FEW = 8 };
    RtSlot *gap = list->array + place;
    RtValue taken = rt_load(gap);
    uint32_t tail = --list->size - place;
    if (tail > FEW || place + FEW >= list->capacity) {
        __builtin_memmove(gap, gap + 1, tail * sizeof *gap);
        return taken;
    }
#pragma GCC unroll 8
    for (int at = 0; at < FEW; at++) gap[at] = gap[at + 1];
    return taken;
}

RT_INLINE RtValue rt_quick_remove(Runtime *rt, RtValue list, RtValue place, RtMode mode) {
    if (RT_UNLIKELY(!rt_is_sequence(list) || !rt_can_store(list, rt_nil(), mode) || place.tag != TAG_INTEGER ||
                    place.bits - 1 >= rt_as_table(list)->size))
        return rt_table_remove(rt, (RtValue[]){list, place}, 2);
    rt_spend(rt, rt_as_table(list)->size / 8 + 1);
    return rt_take_out(rt_as_table(list), (uint32_t)place.bits - 1);
}

RT_INLINE RtValue rt_quick_pop(Runtime *rt, RtValue list, RtMode mode) {
    if (RT_LIKELY(rt_is_sequence(list) && rt_can_store(list, rt_nil(), mode) && rt_as_table(list)->size))
        return rt_load(&rt_as_table(list)->array[--rt_as_table(list)->size]);
    return rt_table_remove(rt, (RtValue[]){list}, 1);
}

// A loop over `pairs` needs no closure for an iterator. It gets a *cursor* instead, which points into a list of the
// keys that ends with nil. Beside each name is the node where it is likely to be. Otherwise this is the same as the
// builtin.
RtValue rt_open_pairs(Runtime *rt, const RtValue *arguments, int count);

// A turn of such a loop. It gives the first of two results.
RT_INLINE RtValue rt_next_in_pairs(Runtime *rt, RtValue *iterator, RtValue state, RtValue key, RtValue *value) {
    if (RT_UNLIKELY(iterator->tag != TAG_CURSOR)) {
        key = rt_invoke(rt, *iterator, (RtValue[]){state, key}, 2);
        *value = rt_later_result(rt, 1);
        return key;
    }
    const RtTable *table = rt_as_table(state);
    const RtSlot *cursor = (const RtSlot *)(uintptr_t)iterator->bits;
    do {
        const RtSlot *node = &table->nodes[cursor->key & table->mask];
        key = rt_load(cursor++);
        if (key.tag == TAG_TEXT && RT_LIKELY(node->key == rt_text_key(key.bits)))
            *value = rt_load(node);
        else if (key.tag == TAG_NIL)
            return *value = rt_nil();
        else
            *value = key.tag == TAG_INTEGER && key.bits - 1 < table->size ? rt_load(&table->array[key.bits - 1])
                                                                          : rt_raw_get(table, key);
    } while (RT_UNLIKELY(value->tag == TAG_NIL));
    *iterator = rt_object(TAG_CURSOR, cursor);
    return key;
}
