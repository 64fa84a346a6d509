// A table's entries, with no metamethods. values.h lays a table out.
//
// Unlike Lua's, the array may be mostly nil: a board or a deck that is filled in any order still lives there.
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/arguments.h"
#include "runner/lua/runtime/texts.h"

#include <math.h>

enum { SMALL_KEY_BITS = 30 };

RtTable *rt_table_with_room(Runtime *rt, uint32_t capacity, uint32_t keys) {
    return rt_as_table(rt_new_table(rt, capacity, (RtLayout){NULL, rt_nodes_for(keys)}, rt->side));
}

RtValue rt_construct_slowly(Runtime *rt, uint32_t capacity, RtLayout layout) {
    return rt_construct(rt, capacity, layout, rt->side);
}

// A float that is whole is the same key as the integer.
static inline RtValue normal_key(RtValue key) {
    int64_t whole;
    return key.tag == TAG_FLOAT && rt_float_to_integer(rt_as_float(key), &whole) ? rt_integer(whole) : key;
}

// Objects are hashed by their numbers, which the collector does not change.
static inline uint32_t code_of(RtValue key) {
    if (key.tag == TAG_TEXT) return rt_text_key(key.bits);
    if (key.tag == TAG_INTEGER && key.bits + (1U << (SMALL_KEY_BITS - 1)) < 1U << SMALL_KEY_BITS)
        return (uint32_t)key.bits << KEY_SHIFT | KEY_INTEGER;
    uint64_t bits = key.tag == TAG_TABLE     ? rt_as_table(key)->number
                    : key.tag == TAG_CLOSURE ? rt_as_closure(key)->number
                                             : key.bits + key.tag;
    return (uint32_t)((bits ^ bits >> 32) * 0x9e3779b97f4a7c15 >> 32) | KEY_OTHER;
}

static RtSlot *wide_key(const RtTable *table, const RtSlot *node) { return (RtSlot *)node + table->mask + 1; }

RtValue rt_node_key(const RtTable *table, uint32_t node) {
    uint32_t code = table->nodes[node].key;
    if ((code & 3) == KEY_TEXT) return rt_text(code >> KEY_SHIFT);
    return (code & 3) == KEY_INTEGER ? rt_integer((int32_t)code >> KEY_SHIFT)
                                     : rt_load(wide_key(table, &table->nodes[node]));
}

// The key's node, or else the free one where it would go. Some node is always free.
static inline RtSlot *find_node(const RtTable *table, RtValue key, uint32_t code) {
    for (uint32_t at = rt_first_node(code);; at += rt_node_stride(code)) {
        RtSlot *node = &table->nodes[at & table->mask];
        if (node->key == KEY_NONE) return node;
        if (node->key != code) continue;
        if ((code & 3) != KEY_OTHER ||
            (wide_key(table, node)->tag == key.tag && wide_key(table, node)->bits == key.bits))
            return node;
    }
}

RtValue rt_raw_get(const RtTable *table, RtValue key) {
    if (key.tag == TAG_TEXT) return rt_load(find_node(table, key, rt_text_key(key.bits)));
    key = normal_key(key);
    if (key.tag == TAG_INTEGER && key.bits - 1 < table->capacity)
        return key.bits <= table->size ? rt_load(&table->array[key.bits - 1]) : rt_nil();
    return rt_load(find_node(table, key, code_of(key)));
}

RtValue rt_find_integer(const RtTable *table, uint64_t integer) {
    RtValue key = rt_value(TAG_INTEGER, integer);
    return rt_load(find_node(table, key, code_of(key)));
}

static bool is_position(RtValue key) { return key.tag == TAG_INTEGER && rt_as_integer(key) > 0; }

// The index counts from 0.
static inline void set_in_array(RtTable *table, uint32_t index, RtValue value) {
    RT_ASSERT(index < table->capacity && table->size <= table->capacity);
    if (index < table->size) {
        table->gaps += (uint32_t)((value.tag == TAG_NIL) - (table->array[index].tag == TAG_NIL));
    } else {
        if (value.tag == TAG_NIL) return;
        table->gaps += index - table->size;
        for (uint32_t at = table->size; at < index; at++) rt_store(&table->array[at], rt_nil());
        table->size = index + 1;
    }
    rt_put(table, &table->array[index], value);
    for (; table->size && table->array[table->size - 1].tag == TAG_NIL; table->size--) table->gaps--;
}

RT_INLINE void grow_array(Runtime *rt, RtTable *table, uint32_t capacity) {
    size_t more = (capacity - table->capacity) * sizeof(RtSlot);
    if ((char *)(table->array + table->capacity) == rt->top && more <= (size_t)(rt->end - rt->top)) {
        rt->top += more;
    } else {
        RtSlot *array = rt_allocate(rt, capacity * sizeof(RtSlot));
        rt_copy_slots(array, table->array, table->size);
        table->array = array;
    }
    table->capacity = capacity;
}

void rt_push_entry(Runtime *rt, RtTable *table, RtValue value) {
    RT_ASSERT(!table->gaps && value.tag != TAG_NIL);
    if (table->size == table->capacity) grow_array(rt, table, MAX(2 * table->capacity, GROWN_CAPACITY));
    rt_put(table, &table->array[table->size++], value);
}

void rt_reserve(Runtime *rt, RtTable *table, uint32_t capacity) {
    if (capacity <= table->capacity) return;
    grow_array(rt, table, capacity);
    for (uint32_t at = 0; table->gaps && at < rt_node_count(table); at++) {
        RtSlot *node = &table->nodes[at];
        RtValue key = (node->key & 3) == KEY_INTEGER ? rt_node_key(table, at) : rt_nil();
        if (node->tag == TAG_NIL || !is_position(key) || key.bits > capacity) continue;
        table->gaps--;
        set_in_array(table, (uint32_t)key.bits - 1, rt_load(node));
        rt_store(node, rt_nil());
    }
}

static inline RtSlot *take_node(RtTable *table, RtSlot *node, RtValue key, uint32_t code) {
    RT_ASSERT(table->room > 0 && node->key == KEY_NONE);
    node->key = code;
    if (key.tag == TAG_TEXT) table->names |= rt_name_bit(key.bits);
    if ((code & 3) == KEY_OTHER) rt_store(wide_key(table, node), key);
    table->room--;
    return node;
}

// Drops the keys whose values are nil.
static void move_to_nodes(Runtime *rt, RtTable *table, uint32_t count, bool wide) {
    RtTable old = *table;
    if (wide) table->access.flags = (table->access.flags | FLAG_WIDE_KEYS) & (uint8_t)~FLAG_FLAT;
    size_t bytes = count * sizeof(RtSlot) * (table->access.flags & FLAG_WIDE_KEYS ? 2 : 1);
    RtSlot *nodes = memset(rt_allocate(rt, bytes), 0, bytes);
    uint32_t room = rt_room_among(count);
    for (uint32_t at = 0; at < rt_node_count(&old); at++) {
        if (old.nodes[at].tag == TAG_NIL) continue;
        uint32_t code = old.nodes[at].key, place = rt_first_node(code);
        while (nodes[place & (count - 1)].key) place += rt_node_stride(code);
        nodes[place &= count - 1] = old.nodes[at];
        if ((code & 3) == KEY_OTHER) nodes[count + place] = *wide_key(&old, &old.nodes[at]);
        room--;
    }
    table->nodes = nodes;
    table->mask = count - 1;
    table->room = room;
}

// Leaves room for half as many keys again as there are.
static void renew_nodes(Runtime *rt, RtTable *table, bool wide) {
    uint32_t kept = 0;
    for (uint32_t at = 0; at < rt_node_count(table); at++) kept += table->nodes[at].tag != TAG_NIL;
    move_to_nodes(rt, table, MAX(rt_nodes_for(kept + kept / 2 + 1), GROWN_NODES), wide);
}

static G_GNUC_NO_INLINE RtSlot *add_node(Runtime *rt, RtTable *table, RtValue key, uint32_t code) {
    bool wide = (code & 3) == KEY_OTHER;
    if (table->room == 0 || (wide && !(table->access.flags & FLAG_WIDE_KEYS))) renew_nodes(rt, table, wide);
    return take_node(table, find_node(table, key, code), key, code);
}

static inline void make_first_nodes(Runtime *rt, RtTable *table) {
    table->nodes = rt_allocate(rt, GROWN_NODES * sizeof(RtSlot));
    rt_clear_nodes(table->nodes, GROWN_NODES);
    table->mask = GROWN_NODES - 1;
    table->room = rt_room_among(GROWN_NODES);
}

void rt_set_name(Runtime *rt, RtTable *table, uint64_t text, RtValue value) {
    RtValue key = rt_text((uint32_t)text);
    uint32_t code = rt_text_key(text);
    if (!table->mask && value.tag != TAG_NIL) make_first_nodes(rt, table);
    RtSlot *node = find_node(table, key, code);
    if (!node->key && value.tag == TAG_NIL) return;
    if (!node->key) node = RT_LIKELY(table->room) ? take_node(table, node, key, code) : add_node(rt, table, key, code);
    rt_put(table, node, value);
}

uint32_t rt_node_of_name(const RtTable *table, uint64_t text) {
    return (uint32_t)(find_node(table, rt_text((uint32_t)text), rt_text_key(text)) - table->nodes);
}

uint32_t rt_prepare_field(Runtime *rt, RtTable *table, uint32_t name) {
    const RtSlot *node = find_node(table, rt_text(name), rt_text_key(name));
    return (uint32_t)((node->key ? node : add_node(rt, table, rt_text(name), rt_text_key(name))) - table->nodes);
}

static uint32_t nodes_for_names(uint32_t keys, const uint32_t *names, uint32_t count) {
    enum { MOST_NODES = 64, MOST_GROWTH = 4 };
    uint32_t least = rt_nodes_for(keys);
    for (uint32_t nodes = least; nodes && nodes <= MIN(MOST_NODES, MOST_GROWTH * least); nodes *= 2) {
        uint64_t firsts = 0;
        for (uint32_t at = 0; at < count; at++) firsts |= UINT64_C(1) << names[at] % nodes;
        if ((uint32_t)__builtin_popcountll(firsts) == count) return nodes;
    }
    return least;
}

RtTable *rt_table_for_names(Runtime *rt, uint32_t capacity, uint32_t keys, const uint32_t *names, uint32_t count) {
    return rt_as_table(rt_new_table(rt, capacity, (RtLayout){NULL, nodes_for_names(keys, names, count)}, rt->side));
}

void rt_prepare_fields(Runtime *rt, RtTable *table, const uint32_t *names, uint32_t count) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t at = 0; at < count; at++)
        if (!find_node(table, rt_text(names[at]), rt_text_key(names[at]))->key) g_array_append_val(all, names[at]);
    uint32_t keys = all->len;
    if (keys == 0) return;
    for (const RtSlot *node = table->nodes; node < table->nodes + rt_node_count(table); node++) {
        keys += node->key != KEY_NONE;
        if ((node->key & 3) == KEY_TEXT) g_array_append_vals(all, &(uint32_t){node->key >> KEY_SHIFT}, 1);
    }
    move_to_nodes(rt, table, nodes_for_names(keys, &g_array_index(all, uint32_t, 0), all->len), false);
    for (uint32_t at = 0; at < count; at++) rt_prepare_field(rt, table, names[at]);
}

// The nodes stand in for the positions among them, which are not counted apart from the array's gaps.
static bool belongs_in_array(const RtTable *table, uint64_t position) {
    uint64_t entries = table->size - MIN(table->gaps, table->size) + (table->gaps ? table->mask / 2 : 0);
    return position <= SHORT_ARRAY || position == table->size + 1 || position <= SPARSEST_ARRAY * entries;
}

static G_GNUC_NO_INLINE void set_elsewhere(Runtime *rt, RtTable *table, RtValue key, RtValue value) {
    if (is_position(key) && key.bits > table->capacity && value.tag != TAG_NIL && belongs_in_array(table, key.bits))
        rt_reserve(rt, table,
                   (uint32_t)MAX(key.bits + key.bits / 2, MAX(2 * (uint64_t)table->capacity, GROWN_CAPACITY)));
    if (key.tag == TAG_INTEGER && key.bits - 1 < table->capacity) {
        set_in_array(table, (uint32_t)key.bits - 1, value);
        return;
    }
    if (key.tag == TAG_NIL || key.tag == TAG_LAZY_RANDOM || (key.tag == TAG_FLOAT && isnan(rt_as_float(key))))
        rt_fault(rt);
    uint32_t code = code_of(key);
    RtSlot *node = find_node(table, key, code);
    if (!node->key && value.tag == TAG_NIL) return;
    if (!node->key) node = add_node(rt, table, key, code);
    if (is_position(key)) table->gaps += (uint32_t)((value.tag != TAG_NIL) - (node->tag != TAG_NIL));
    rt_put(table, node, value);
}

void rt_raw_set(Runtime *rt, RtTable *table, RtValue key, RtValue value) {
    if (key.tag == TAG_INTEGER && key.bits - 1 < table->capacity)
        set_in_array(table, (uint32_t)key.bits - 1, value);
    else if (key.tag == TAG_TEXT)
        rt_set_name(rt, table, key.bits, value);
    else
        set_elsewhere(rt, table, normal_key(key), value);
}

void rt_set_list(Runtime *rt, RtTable *table, uint32_t offset, const RtValue *values, int count) {
    rt_reserve(rt, table, offset + (uint32_t)count);
    int at = 0;
    if (table->size == offset) {
        RtSlot *slots = table->array + offset;
        for (RtMode mode = rt->side; at < count && values[at].tag != TAG_NIL && rt_is_storable(values[at], mode); at++)
            rt_put(table, &slots[at], values[at]);
        table->size += (uint32_t)at;
    }
    for (; at < count; at++) {
        if (!rt_is_storable(values[at], rt->side)) rt_check_kept(rt, values[at]);
        set_in_array(table, offset + (uint32_t)at, values[at]);
    }
}

bool rt_is_list(const RtTable *table) {
    for (uint32_t at = 0; at < rt_node_count(table); at++)
        if (table->nodes[at].tag != TAG_NIL) return false;
    return !table->gaps;
}
