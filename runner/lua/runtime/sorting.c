// Scripts go through tables with the same few names as keys again and again. So each such name is given a *rank*, its
// place in the order of them all. A table's keys then set the bits of their ranks, and come out sorted without one
// comparison. That order is kept too, for the next table that has the same keys in the same nodes.
#include "runner/lua/runtime/sorting.h"

#include "runner/lua/runtime/texts.h"

static uint32_t object_number(Runtime *rt, RtValue object) {
    uint32_t number = object.tag == TAG_TABLE     ? rt_as_table(object)->number
                      : object.tag == TAG_CLOSURE ? rt_as_closure(object)->number
                                                  : 0;
    if (!number)
        rt_give_up(rt, "it goes through keys whose order is lost: tables of a view or of a state that is being solved, "
                       "or functions of the library; use numbers or text as keys");
    return number;
}

// Numbers, then text, then false and true, then tables and functions in the order in which they were made.
bool rt_key_before(Runtime *rt, RtValue a, RtValue b) {
    static const int ranks[TAG_FAILED] = {
        [TAG_INTEGER] = -4, [TAG_FLOAT] = -4, [TAG_TEXT] = -3, [TAG_FALSE] = -2, [TAG_TRUE] = -1};
    if (rt_both(TAG_INTEGER, a, b)) return rt_as_integer(a) < rt_as_integer(b);
    int rank = ranks[a.tag];
    if (rank != ranks[b.tag]) return rank < ranks[b.tag];
    if (a.tag == TAG_TEXT) return rt_text_order(rt, a, b) < 0;
    if (rt_is_number(a)) return rt_compare(rt, TEXT_LT, a, b, rt->side);
    return rank == 0 && object_number(rt, a) < object_number(rt, b);
}

static bool key_before(Runtime *rt, RtValue a, RtValue b, RtValue context G_GNUC_UNUSED) {
    return rt_key_before(rt, a, b);
}

static void sort_keys(Runtime *rt, RtSlot *keys, uint32_t count) {
    enum { FEW = 12 };
    if (count > FEW) rt_sort(rt, keys, count, key_before, rt_nil());
    for (uint32_t done = 1; count <= FEW && done < count; done++) {
        RtSlot key = keys[done];
        uint32_t at = done;
        for (; at > 0 && rt_key_before(rt, rt_load(&key), rt_load(&keys[at - 1])); at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

// False if all ranks are taken.
static G_GNUC_NO_INLINE bool give_rank(Runtime *rt, RtValue name) {
    Texts *texts = &host_of(rt)->texts;
    if (texts->last_rank == MOST_RANKS - 1) return false;
    uint32_t rank = ++texts->last_rank;
    for (; rank > 1 && rt_text_order(rt, name, rt_text(texts->by_rank[rank - 1])) < 0; rank--)
        rt->texts[texts->by_rank[rank] = texts->by_rank[rank - 1]].rank = (uint16_t)rank;
    rt->texts[texts->by_rank[rank] = (uint32_t)name.bits].rank = (uint16_t)rank;
    return true;
}

// False if some key of the nodes is no text, or cannot have a rank.
static G_GNUC_NO_INLINE bool rank_names(Runtime *rt, const RtTable *table) {
    if (rt_node_count(table) > MOST_RANKS) return false;
    for (const RtSlot *node = table->nodes; node < table->nodes + rt_node_count(table); node++) {
        RtValue name = rt_text(node->key >> KEY_SHIFT);
        if (node->tag != TAG_NIL &&
            ((node->key & 3) != KEY_TEXT || !(rt_as_text(rt, name)->rank || give_rank(rt, name))))
            return false;
    }
    return true;
}

// Writes the keys of the nodes from `next` on, and gives their end; or NULL, unless all of them have ranks.
static RtSlot *list_by_rank(const Runtime *rt, const RtTable *table, RtSlot *next) {
    const Texts *texts = &((const RtHost *)rt)->texts;
    uint64_t first = 0, later[MOST_RANKS / 64];
    uint32_t last_word = texts->last_rank / 64;
    for (uint32_t word = 1; word <= last_word; word++) later[word] = 0;
    for (const RtSlot *node = table->nodes, *last = node + table->mask; node <= last; node++) {
        if (node->tag == TAG_NIL) continue;
        uint32_t rank = (node->key & 3) == KEY_TEXT ? rt->texts[node->key >> KEY_SHIFT].rank : 0;
        if (RT_LIKELY(rank < 64))
            first |= UINT64_C(1) << rank;
        else
            later[rank / 64] |= UINT64_C(1) << rank % 64;
    }
    if (first & 1) return NULL;
    for (uint32_t word = 0; word <= last_word; word++)
        for (uint64_t bits = word ? later[word] : first; bits; bits &= bits - 1) {
            uint32_t name = texts->by_rank[64 * word + (uint32_t)__builtin_ctzll(bits)];
            *next++ = (RtSlot){name, TAG_TEXT, rt_node_of_name(table, name)};
        }
    return next;
}

static KeyOrder *order_for(Runtime *rt, const RtTable *table) {
    uint64_t hash = (table->names + table->mask) * 0x9e3779b97f4a7c15;
    return &host_of(rt)->texts.orders[hash >> (64 - KEY_ORDER_BITS)];
}

// Likewise; NULL unless the table has just the keys of that order, in the same nodes.
static inline RtSlot *list_as_before(const KeyOrder *order, const RtTable *table, RtSlot *next) {
    const RtSlot *nodes = table->nodes;
    if (order->mask != table->mask || order->room != table->room) return NULL;
    for (uint32_t at = 0, count = order->count; at < count; at++) {
        const RtSlot *node = &nodes[order->nodes[at]];
        if (RT_UNLIKELY(node->key != order->keys[at])) return NULL;
        if (RT_LIKELY(node->tag != TAG_NIL)) *next++ = (RtSlot){node->key >> KEY_SHIFT, TAG_TEXT, order->nodes[at]};
    }
    return next;
}

static void keep_order(Runtime *rt, const RtTable *table, const RtSlot *names, uint32_t count) {
    if (count > LONGEST_KEY_ORDER || table->mask > UINT8_MAX || table->size + count != rt_most_keys(table)) return;
    KeyOrder *order = order_for(rt, table);
    order->mask = table->mask;
    order->room = table->room;
    order->count = count;
    for (uint32_t at = 0; at < count; at++) {
        order->keys[at] = rt_text_key(names[at].bits);
        order->nodes[at] = (uint8_t)names[at].key;
    }
}

// The keys of the array are there already, up to `next`.
static G_GNUC_NO_INLINE RtSlot *list_anew(Runtime *rt, const RtTable *table, RtSlot *keys, RtSlot *next) {
    RtSlot *end = list_by_rank(rt, table, next);
    if (!end && rank_names(rt, table)) end = list_by_rank(rt, table, next);
    if (end) {
        keep_order(rt, table, next, (uint32_t)(end - next));
        return end;
    }
    for (uint32_t at = 0; at < rt_node_count(table); at++)
        if (table->nodes[at].tag != TAG_NIL) {
            RtValue key = rt_node_key(table, at);
            *next++ = (RtSlot){key.bits, (uint32_t)key.tag, at};
        }
    sort_keys(rt, keys, (uint32_t)(next - keys));
    return next;
}

__attribute__((nonnull)) uint32_t rt_list_keys(Runtime *rt, const RtTable *table, RtSlot *keys) {
    RtSlot *next = keys;
    for (uint32_t at = 0; at < table->size; at++)
        if (table->array[at].tag != TAG_NIL) *next++ = (RtSlot){at + 1, TAG_INTEGER};
    if (table->mask) {
        RtSlot *end = list_as_before(order_for(rt, table), table, next);
        next = end ? end : list_anew(rt, table, keys, next);
    }
    uint32_t count = (uint32_t)(next - keys);
    rt_spend(rt, count + (table->size + rt_node_count(table)) / SPARSEST_ARRAY);
    return count;
}

RtTable *rt_sorted_keys(Runtime *rt, const RtTable *table) {
    RtTable *keys = rt_table_with_room(rt, rt_most_keys(table), 0);
    keys->size = rt_list_keys(rt, table, keys->array);
    return keys;
}
