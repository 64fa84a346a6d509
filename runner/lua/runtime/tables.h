// The entries of tables, read and written raw.
#pragma once

#include "runner/lua/runtime/runtime.h"

// An array that is not short has an entry in at least one of so many slots.
enum { SHORT_ARRAY = 64, SPARSEST_ARRAY = 8 };

// What a table gets as soon as it outgrows what it was made with. Most then never grow again, and names seldom meet.
enum { GROWN_CAPACITY = 16, GROWN_NODES = 16 };

RtTable *rt_table_with_room(Runtime *rt, uint32_t capacity, uint32_t keys);
void rt_raw_set(Runtime *rt, RtTable *table, RtValue key, RtValue value); // the table must be writable
void rt_push_entry(Runtime *rt, RtTable *table, RtValue value); // likewise: not nil, after the last, and with no gaps
void rt_reserve(Runtime *rt, RtTable *table, uint32_t capacity);

// With enough nodes that each of these texts can have its first, unless that takes too many. They are among the keys.
RtTable *rt_table_for_names(Runtime *rt, uint32_t capacity, uint32_t keys, const uint32_t *names, uint32_t count);

// The node of a name, or else the free one where it would go.
uint32_t rt_node_of_name(const RtTable *table, uint64_t text);

// Gives a name a node, so that setting it later is quick, and returns which.
uint32_t rt_prepare_field(Runtime *rt, RtTable *table, uint32_t name);
void rt_prepare_fields(Runtime *rt, RtTable *table, const uint32_t *names, uint32_t count);

// The two may not overlap. A few are copied sooner than memcpy is called.
static inline void rt_copy_slots(RtSlot *to, const RtSlot *from, uint32_t count) {
    enum { FEW = 8 };
    if (count > FEW) {
        memcpy(to, from, count * sizeof *to);
        return;
    }
#pragma GCC unroll 8
    for (uint32_t at = 0; at < FEW; at++)
        if (at < count) to[at] = from[at];
}

static inline uint32_t rt_node_count(const RtTable *table) { return table->mask ? table->mask + 1 : 0; }

// Of its nodes, with the wide keys that follow them.
static inline uint32_t rt_slot_count(const RtTable *table) {
    return rt_node_count(table) * (table->access.flags & FLAG_WIDE_KEYS ? 2 : 1);
}

static inline RtLayout rt_layout_of(const RtTable *table) {
    return (RtLayout){table->nodes, rt_node_count(table), rt_room_among(rt_node_count(table)) - table->room,
                      table->names};
}
RtValue rt_node_key(const RtTable *table, uint32_t node);

// The array's slots and then the nodes, counted from 0. Only a slot that is not nil has a key.
static inline const RtSlot *rt_slot_at(const RtTable *table, uint32_t at) {
    return at < table->size ? &table->array[at] : &table->nodes[at - table->size];
}
static inline RtValue rt_key_at(const RtTable *table, uint32_t at) {
    return at < table->size ? rt_integer(at + 1) : rt_node_key(table, at - table->size);
}

#define FOR_EACH_ENTRY(at, table)                                                                                      \
    for (uint32_t(at) = 0; (at) < (table)->size + rt_node_count(table); (at)++)                                        \
        if (rt_slot_at(table, at)->tag != TAG_NIL)

// How many of the keys 1, 2, 3, ... it has before the first gap.
static inline uint32_t rt_listed_count(const RtTable *table) {
    uint32_t listed = table->gaps ? 0 : table->size;
    while (table->gaps && rt_raw_get(table, rt_integer(listed + 1)).tag != TAG_NIL) listed++;
    return listed;
}

// Whether it has nothing but the entries 1 to its size.
bool rt_is_list(const RtTable *table);

RtValue rt_metamethod(const RtTable *meta, uint32_t name); // `meta` may be NULL
