// The order of `pairs`, and sorting.
#pragma once

#include "runner/lua/runtime/tables.h"

static inline uint32_t rt_most_keys(const RtTable *table) {
    return table->size + rt_room_among(rt_node_count(table)) - table->room;
}

// Writes its keys in the order of `pairs`, each with its node as the slot's own `key`, and gives how many there are.
// The second makes a list of them.
uint32_t rt_list_keys(Runtime *rt, const RtTable *table, RtSlot *keys);
RtTable *rt_sorted_keys(Runtime *rt, const RtTable *table);
bool rt_key_before(Runtime *rt, RtValue a, RtValue b);

// A stable merge sort, which asks its questions in the same order as the interpreter's.
typedef bool RtBefore(Runtime *rt, RtValue a, RtValue b, RtValue context);
RT_INLINE void rt_sort(Runtime *rt, RtSlot *values, uint32_t count, RtBefore *before, RtValue context) {
    enum { FEW = 32 };
    RtSlot nearby[FEW], *from = values, *to = count <= FEW ? nearby : rt_allocate(rt, count * sizeof *to);
    for (uint32_t width = 1; width < count; width *= 2) {
        for (uint32_t start = 0; start < count; start += 2 * width) {
            uint32_t middle = MIN(start + width, count), end = MIN(middle + width, count), left = start, right = middle;
            for (uint32_t at = start; at < end; at++) {
                bool take_right =
                    left == middle || (right < end && before(rt, rt_load(&from[right]), rt_load(&from[left]), context));
                to[at] = from[take_right ? right++ : left++];
            }
        }
        RtSlot *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != values) rt_copy_slots(values, from, count);
}
