// The common cases of chance and of t:add, in the manner of library_shortcuts.h. They draw from the table's stream
// themselves, so they serve only in simulations.
#pragma once

#include "runner/lua/runtime/library_shortcuts.h"

#define RT_HANDLE rt_value(TAG_HANDLE, 0)

RT_INLINE RtValue rt_get_params(Runtime *rt, RtValue object, RtMode mode) {
    return RT_LIKELY(object.tag == TAG_HANDLE) ? rt_value(TAG_TABLE, rt->params.bits)
                                               : rt_get_missed(rt, object, rt_text(TEXT_PARAMS), mode);
}

int64_t rt_roll_notation(Runtime *rt, uint64_t text);

RT_INLINE int64_t rt_quick_notation(Runtime *rt, uint64_t text) {
    const RtText *known = &rt->texts[text];
    if (!known->dice_count) return rt_roll_notation(rt, text);
    rt->fuel -= known->dice_cost;
    int64_t total = known->dice_least;
    Stream stream = *rt->chance;
    for (uint64_t left = known->dice_count, sides = known->dice_sides; left; left--)
        total += (int64_t)stream_below(&stream, sides);
    *rt->chance = stream;
    return total;
}

RT_INLINE RtValue rt_quick_roll(Runtime *rt, RtValue sides) {
    if (RT_LIKELY(sides.tag == TAG_INTEGER && sides.bits - 1 < INT32_MAX))
        return rt_value(TAG_INTEGER, 1 + stream_below(rt->chance, sides.bits));
    if (sides.tag == TAG_TEXT) return rt_integer(rt_quick_notation(rt, sides.bits));
    return rt_integer_result(rt_handle_roll(rt, (RtValue[]){RT_HANDLE, sides}, 2));
}

RT_INLINE RtValue rt_quick_odds(Runtime *rt, RtValue ways, RtValue all) {
    if (RT_LIKELY(rt_both(TAG_INTEGER, ways, all) && rt_as_integer(all) > 0 && ways.bits <= all.bits))
        return rt_boolean(stream_below(rt->chance, all.bits) < ways.bits);
    return rt_boolean(rt_is_true(rt_handle_chance(rt, (RtValue[]){RT_HANDLE, ways, all}, 3)));
}

// Each die sinks into place without a branch that depends on its face.
RT_INLINE RtValue rt_quick_dice(Runtime *rt, RtValue count, RtValue sides) {
    enum { FEW = 8 };
    if (RT_UNLIKELY(!rt_both(TAG_INTEGER, count, sides) || count.bits > FEW || sides.bits - 1 >= INT32_MAX))
        return rt_value(TAG_TABLE, rt_handle_dice(rt, (RtValue[]){RT_HANDLE, count, sides}, 3).bits);
    rt->fuel -= (int64_t)count.bits;
    RtValue thrown = rt_new_table(rt, (uint32_t)count.bits, (RtLayout){0}, SIDE_GAME);
    RtSlot *faces = (RtSlot *)(rt_as_table(thrown) + 1);
    Stream stream = *rt->chance;
    for (uint64_t die = 0; die < count.bits; die++) {
        uint64_t face = 1 + stream_below(&stream, sides.bits);
        for (uint64_t at = 0; at < die; at++) {
            uint64_t other = faces[at].bits;
            faces[at].bits = other > face ? other : face;
            face = other > face ? face : other;
        }
        rt_store(&faces[die], rt_value(TAG_INTEGER, face));
    }
    *rt->chance = stream;
    rt_as_table(thrown)->size = (uint32_t)count.bits;
    return thrown;
}

RT_INLINE RtValue rt_quick_take(Runtime *rt, RtValue list) {
    RtTable *table = rt_as_table(list);
    if (RT_UNLIKELY(!rt_is_sequence(list) || !rt_can_store(list, rt_nil(), SIDE_GAME) || table->mask || !table->size))
        return rt_handle_take(rt, (RtValue[]){RT_HANDLE, list}, 2);
    rt_spend(rt, table->size);
    return rt_take_out(table, (uint32_t)stream_below(rt->chance, table->size));
}

// With no item. `metric` is the number of the name if it is among the first QUICK_METRICS, and else -1.
RT_INLINE RtValue rt_quick_add(Runtime *rt, int metric, RtValue name, RtValue amount) {
    int64_t whole = amount.tag == TAG_TRUE ? 1 : rt_as_integer(amount), sum;
    if (RT_UNLIKELY(metric < 0 || amount.tag - TAG_FALSE > TAG_INTEGER - TAG_FALSE || whole != (int32_t)whole)) {
        rt_handle_add(rt, (RtValue[]){RT_HANDLE, name, amount}, 3);
    } else {
        if (RT_UNLIKELY(__builtin_add_overflow(rt->sums[metric], whole, &sum))) rt_fault(rt);
        rt->sums[metric] = sum;
        rt->summed |= UINT64_C(1) << metric;
    }
    return rt_nil();
}
