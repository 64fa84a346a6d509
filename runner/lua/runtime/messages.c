// Views, events, actions and states: the checks that they are plain data, and copies of them.
#include "runner/lua/runtime/messages.h"
#include "runner/lua/runtime/arguments.h"
#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/sorting.h"
#include "runner/lua/runtime/texts.h"

#include "runner/base/items.h"
#include "runner/base/limits.h"
#include "runner/lua/calls/bans.h"
#include "runner/lua/calls/game_limits.h"

typedef enum { DATA_PLAIN, DATA_HAS_CLASSES, DATA_NOT_PLAIN } DataKind;

typedef struct {
    Runtime *rt;
    size_t bytes_left; // that the interpreter's packed form may take
    uint32_t mark;     // of the tables of a state that have been met; 0 for a message
    bool shares;       // a state has one table in two places
    int deepest;
} Inspection;

static DataKind inspect_table(Inspection *inspection, RtTable *table, int depth);

static DataKind worse(DataKind one, DataKind other) { return MAX(one, other); }

static inline DataKind inspect_value(Inspection *inspection, RtValue value, int depth) {
    if (value.tag < TAG_TEXT) return DATA_PLAIN;
    if (value.tag == TAG_TABLE) return inspect_table(inspection, rt_as_table(value), depth + 1);
    if (value.tag != TAG_TEXT) return DATA_NOT_PLAIN;
    return __builtin_sub_overflow(inspection->bytes_left, rt_as_text(inspection->rt, value)->length,
                                  &inspection->bytes_left)
               ? DATA_NOT_PLAIN
               : DATA_PLAIN;
}

// In a message, a table travels without its metatable, and a cycle ends by the depth or by the size.
static DataKind inspect_table(Inspection *inspection, RtTable *table, int depth) {
    bool frozen = table->access.writer == SIDE_NONE;
    if (inspection->mark) {
        inspection->shares |= !frozen && table->mark == inspection->mark;
        if (frozen || table->mark == inspection->mark) return DATA_PLAIN;
        if (table->meta && table->meta->access.writer != SIDE_NONE) return DATA_NOT_PLAIN;
        table->mark = inspection->mark;
        inspection->deepest = MAX(inspection->deepest, depth);
    }
    uint32_t nodes = rt_node_count(table);
    if (depth >= MAX_DEPTH ||
        __builtin_sub_overflow(inspection->bytes_left, rt_table_bytes(table->size, nodes), &inspection->bytes_left))
        return DATA_NOT_PLAIN;
    DataKind kind = table->meta ? DATA_HAS_CLASSES : DATA_PLAIN;
    const RtSlot *slot = table->array, *end = slot + table->size;
    // Most entries are numbers.
    while (slot < end && slot->tag < TAG_TEXT) slot++;
    for (; slot < end && kind != DATA_NOT_PLAIN; slot++)
        kind = worse(kind, inspect_value(inspection, rt_load(slot), depth));
    for (uint32_t at = 0; at < nodes && kind != DATA_NOT_PLAIN; at++) {
        slot = &table->nodes[at];
        if (table->access.flags & FLAG_WIDE_KEYS && slot->tag != TAG_NIL && !rt_is_scalar(rt_node_key(table, at)))
            return DATA_NOT_PLAIN;
        if (slot->tag >= TAG_TEXT) kind = worse(kind, inspect_value(inspection, rt_load(slot), depth));
    }
    return kind;
}

// Most messages are small, and a *glance* at their tags shows that they are plain.
enum {
    HEADER_SLOTS = sizeof(RtTable) / sizeof(RtSlot),
    GLANCED_TABLES = 256,
    GLANCED_DEPTH = 8,
    GLANCED_SLOTS = 4096,
    GLANCED_BYTES = 256 << 10, // if every slot had the longest text
    GLANCE_FAILED = GLANCED_SLOTS + 1,
};

void rt_bound_messages(Runtime *rt) {
    enum { SMALL_BYTES = 32 << 10 };
    const RtHost *host = host_of(rt);
    size_t slots = MIN(host->memory.room / 8, SMALL_BYTES) / (sizeof(RtSlot) + host->texts.longest);
    rt->small_message = (uint32_t)(MAX(slots, HEADER_SLOTS) - HEADER_SLOTS);
}

static bool holds_only_scalars(const RtTable *table) {
    FOR_EACH_ENTRY (at, table)
        if (!rt_is_scalar(rt_load(rt_slot_at(table, at)))) return false;
    return !(table->access.flags & FLAG_WIDE_KEYS);
}

RT_INLINE uint32_t slots_of(const RtTable *table) { return HEADER_SLOTS + table->size + table->mask + 1; }

// Adds the tables among some slots to a queue, and gives its end; or NULL for what is not plain, or too much. Those
// that are small and flat are only counted.
RT_INLINE const RtTable **queue_tables(const Runtime *rt, const RtSlot *slot, uint32_t count, const RtTable **end,
                                       const RtTable **limit, uint32_t *slots) {
    for (const RtSlot *last = slot + count; slot < last; slot++) {
        if (RT_LIKELY(slot->tag < TAG_TABLE)) continue;
        if (RT_UNLIKELY(slot->tag > TAG_TABLE || end == limit)) return NULL;
        const RtTable *table = rt_as_table(rt_load(slot));
        RT_ASSERT(!(table->access.flags & FLAG_FLAT) || holds_only_scalars(table));
        if (rt_is_small_and_flat(rt, table))
            *slots += slots_of(table);
        else
            *end++ = table;
    }
    return end;
}

// Whether all are nil, booleans or integers, without a branch for each.
RT_INLINE bool has_simple_nodes(const RtTable *table) {
    G_STATIC_ASSERT(TAG_INTEGER == 3);
    const RtSlot *node = table->nodes, *last = node + table->mask;
    if (table->mask < 7) return (node[0].tag | node[1].tag | last[-1].tag | last->tag) <= TAG_INTEGER;
    for (; node < last; node += 8)
        if ((node[0].tag | node[1].tag | node[2].tag | node[3].tag | node[4].tag | node[5].tag | node[6].tag |
             node[7].tag) > TAG_INTEGER)
            return false;
    return true;
}

// Gives the message's size in slots, or GLANCE_FAILED.
RT_INLINE uint32_t glance(const Runtime *rt, const RtTable *table, DataKind *kind) {
    const RtTable *queue[GLANCED_TABLES], **next = queue, **end = queue, **deeper = queue;
    uint32_t slots = 0;
    for (int depth = 0;; table = *next++) {
        slots += slots_of(table);
        if (RT_UNLIKELY(slots > GLANCED_SLOTS || table->access.flags & FLAG_WIDE_KEYS)) return GLANCE_FAILED;
        if (table->meta) *kind = DATA_HAS_CLASSES;
        bool is_flat = table->access.flags & FLAG_FLAT;
        RT_ASSERT(!is_flat || holds_only_scalars(table));
        if (!is_flat) end = queue_tables(rt, table->array, table->size, end, queue + GLANCED_TABLES, &slots);
        if (!is_flat && end && table->mask && !has_simple_nodes(table))
            end = queue_tables(rt, table->nodes, table->mask + 1, end, queue + GLANCED_TABLES, &slots);
        if (next == end) return slots;
        if (RT_UNLIKELY(!end || (next == deeper && ++depth > GLANCED_DEPTH))) return GLANCE_FAILED;
        if (next == deeper) deeper = end;
    }
}

// A bot's copy must fit its memory many times over, beside what it holds.
static G_GNUC_NO_INLINE DataKind inspect_closely(Runtime *rt, RtValue message, int depth, size_t room) {
    Inspection inspection = {rt, room, 0};
    DataKind kind = inspect_value(&inspection, message, depth);
    rt->fuel -= (int64_t)((room - MIN(inspection.bytes_left, room)) / 1024);
    return kind;
}

RT_INLINE DataKind inspect_message(Runtime *rt, RtValue message, int depth) {
    size_t room = host_of(rt)->memory.room / 8;
    DataKind kind = DATA_PLAIN;
    size_t slots = message.tag == TAG_TABLE ? glance(rt, rt_as_table(message), &kind) : GLANCE_FAILED,
           most_bytes = slots * (sizeof(RtSlot) + host_of(rt)->texts.longest);
    if (RT_UNLIKELY(slots > GLANCED_SLOTS || most_bytes > MIN(room, GLANCED_BYTES)))
        return inspect_closely(rt, message, depth, room);
    rt->fuel -= (int64_t)(most_bytes / 1024);
    return kind;
}

bool rt_is_lendable(Runtime *rt, RtValue value) { return inspect_message(rt, value, 1) == DATA_PLAIN; }

char *rt_json(Runtime *rt, RtValue value) {
    GString *json = g_string_new(NULL);
    g_autoptr(GString) bytes = g_string_new(NULL);
    rt_pack(rt, inspect_message(rt, value, 1) == DATA_NOT_PLAIN ? rt_nil() : value, bytes);
    packed_append_json(json, &(const uint8_t *){(const uint8_t *)bytes->str});
    return g_string_free(json, false);
}

// The interpreter takes the keys in another order, so it may come to a shared table by a longer way.
void rt_check_state(Runtime *rt, RtValue state) {
    Inspection inspection = {rt, 4 * host_of(rt)->memory.room, rt_new_mark(rt)};
    if (inspect_value(&inspection, state, 0) == DATA_NOT_PLAIN ||
        (inspection.shares && inspection.deepest > MAX_DEPTH / 4))
        rt_give_up(rt, "its state is huge, or is not plain data");
}

void rt_inspect_loaded(Runtime *rt, RtTable *table) {
    enum { SMALL = 4096, SHALLOW = 4 };
    if (holds_only_scalars(table)) table->access.flags |= FLAG_FLAT;
    if (table->access.writer != SIDE_NONE) return;
    if (inspect_table(&(Inspection){rt, SMALL, 0}, table, MAX_DEPTH - SHALLOW) == DATA_PLAIN)
        table->access.flags |= FLAG_PLAIN;
    if (table->size > SMALL || !rt_is_ready_actions(rt, table)) return;
    table->access.flags |= FLAG_ACTIONS;
    table->small_actions = 0;
    for (const RtSlot *slot = table->array; slot < table->array + table->size; slot++)
        if (slot->tag == TAG_INTEGER && slot->bits < 32) table->small_actions |= UINT32_C(1) << slot->bits;
}

RT_INLINE void copy_entries(Runtime *rt, RtSlot *to, const RtSlot *from, uint32_t count, bool deeply) {
    if (!deeply) rt_copy_slots(to, from, count);
    for (const RtSlot *end = from + count; deeply && from < end; from++, to++) {
        *to = *from;
        if (RT_UNLIKELY(from->tag == TAG_TABLE)) to->bits = rt_copy_data(rt, rt_load(from), true).bits;
    }
}

// The copy has each entry just where the table has it.
RT_INLINE RtValue copy_slot_by_slot(Runtime *rt, const RtTable *table, bool deeply) {
    uint32_t nodes = rt_node_count(table);
    RtTable *copy = rt_allocate(rt, rt_table_bytes(table->size, nodes));
    RtSlot *slots = (RtSlot *)(copy + 1);
    *copy = (RtTable){
        slots + nodes, nodes ? slots : &rt->no_nodes,    NULL, table->names, table->size, table->size, table->mask,
        table->room,   .access = rt_own_access(rt->side)};
    copy_entries(rt, slots, table->nodes, nodes, deeply && nodes && !has_simple_nodes(table));
    copy_entries(rt, slots + nodes, table->array, table->size, deeply);
    return rt_object(TAG_TABLE, copy);
}

static G_GNUC_NO_INLINE RtValue copy_key_by_key(Runtime *rt, const RtTable *table, bool deeply) {
    RtTable *copy = rt_table_with_room(rt, table->size, table->mask ? rt_room_among(table->mask + 1) - table->room : 0);
    copy->number = 0;
    FOR_EACH_ENTRY (at, table) {
        RtValue key = rt_key_at(table, at), entry = rt_load(rt_slot_at(table, at));
        rt_raw_set(rt, copy, key, entry.tag == TAG_TABLE && deeply ? rt_copy_data(rt, entry, true) : entry);
    }
    return rt_object(TAG_TABLE, copy);
}

// Lua makes a copy's tables in an order of its own, so they get no numbers.
RtValue rt_copy_data(Runtime *rt, RtValue value, bool deeply) {
    const RtTable *table = rt_as_table(value);
    if (RT_UNLIKELY(table->gaps || table->access.flags & FLAG_WIDE_KEYS)) return copy_key_by_key(rt, table, deeply);
    return deeply ? copy_slot_by_slot(rt, table, true) : copy_slot_by_slot(rt, table, false);
}

static inline bool is_action_name(Runtime *rt, uint64_t number) {
    RtText *text = &rt->texts[number];
    if (!text->is_action)
        text->is_action =
            text->length > 0 && text->length <= LONGEST_NAME && g_utf8_validate_len(text->bytes, text->length, NULL);
    return text->is_action;
}

static bool are_distinct_names(Runtime *rt, const RtTable *legal) {
    enum { FEW = 32 };
    uint64_t met = 0;
    for (const RtSlot *slot = legal->array, *end = slot + legal->size; slot < end; slot++) {
        if (slot->tag != TAG_TEXT || !is_action_name(rt, slot->bits)) return false;
        bool may_be_met = RT_UNLIKELY(met & rt_name_bit(slot->bits)) && legal->size <= FEW;
        for (const RtSlot *other = legal->array; may_be_met && other < slot; other++)
            if (other->bits == slot->bits) return false;
        met |= rt_name_bit(slot->bits);
    }
    if (legal->size <= FEW) return true;
    RtTable *seen = rt_table_with_room(rt, 0, legal->size);
    uint32_t room = seen->room;
    for (uint32_t at = 0; at < legal->size; at++) rt_raw_set(rt, seen, rt_load(&legal->array[at]), rt_boolean(true));
    return room - seen->room == legal->size;
}

bool rt_is_ready_actions(Runtime *rt, const RtTable *legal) {
    if (legal->meta || legal->size - 1 >= MOST_ACTIONS || legal->gaps || (legal->mask && !rt_is_list(legal)))
        return false;
    rt->fuel -= legal->size / 16;
    if (legal->array->tag == TAG_TEXT) return are_distinct_names(rt, legal);
    int64_t last = (int64_t)INT32_MIN - 1;
    for (const RtSlot *slot = legal->array; slot < legal->array + legal->size; last = (int64_t)slot++->bits)
        if (slot->tag != TAG_INTEGER || (int64_t)slot->bits <= last) return false;
    return last <= INT32_MAX;
}

static bool number_before(Runtime *rt G_GNUC_UNUSED, RtValue a, RtValue b, RtValue context G_GNUC_UNUSED) {
    return rt_as_integer(a) < rt_as_integer(b);
}

RtValue rt_check_actions(Runtime *rt, RtValue given) {
    const RtTable *table = rt_check_table(rt, given);
    if (table->access.flags & FLAG_ACTIONS || rt_is_ready_actions(rt, table)) return given;
    if (!rt_is_list(table)) rt_fault(rt);
    RtValue legal = rt_copy_data(rt, given, false);
    RtSlot *actions = rt_as_table(legal)->array;
    int64_t whole;
    for (uint32_t at = 0; at < table->size; at++)
        if (rt_read_whole(rt_load(&actions[at]), &whole)) rt_store(&actions[at], rt_integer(whole));
    if (table->size && actions->tag == TAG_INTEGER) rt_sort(rt, actions, table->size, number_before, rt_nil());
    if (!rt_is_ready_actions(rt, rt_as_table(legal))) rt_fault(rt);
    return legal;
}

RtValue rt_offer(Runtime *rt, int seat, RtValue given, RtValue fields) {
    RtValue legal = rt_check_actions(rt, given);
    const Value *bans = plan_bans(host_of(rt)->table->plan, seat);
    if (RT_LIKELY(!bans)) return legal;
    Scalar ask =
        rt_as_scalar(rt, fields.tag == TAG_TABLE ? rt_raw_get(rt_as_table(fields), rt_text(TEXT_ASK)) : rt_nil());
    const RtTable *all = rt_as_table(legal);
    RtTable *rest = rt_table_with_room(rt, all->size, 0);
    rest->number = 0;
    for (const RtSlot *slot = all->array; slot < all->array + all->size; slot++)
        if (!bans_cover(bans, &ask, (Scalar[]){rt_as_scalar(rt, rt_load(slot))}))
            rt_store(&rest->array[rest->size++], rt_load(slot));
    return rest->size ? rt_object(TAG_TABLE, rest) : legal;
}

RtValue rt_copy_actions(Runtime *rt, RtValue legal) {
    RtValue copy = rt_copy_data(rt, legal, false);
    rt_as_table(copy)->access = rt_own_access(SIDE_BOT);
    return copy;
}

RtValue rt_find_action(const RtTable *legal, RtValue action) {
    int64_t whole;
    for (uint32_t at = 0; rt_read_whole(action, &whole) && at < legal->size; at++)
        if (legal->array[at].tag == TAG_INTEGER && legal->array[at].bits == (uint64_t)whole) return rt_integer(whole);
    return rt_value(TAG_FAILED, 0);
}

bool rt_check_message(Runtime *rt, RtValue message) {
    DataKind kind = message.tag == TAG_TABLE ? inspect_message(rt, message, 0) : DATA_NOT_PLAIN;
    if (kind == DATA_NOT_PLAIN) rt_give_up(rt, "a view or an event is huge, or is not plain data");
    return kind == DATA_PLAIN;
}
