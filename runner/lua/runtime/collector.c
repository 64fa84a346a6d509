// A long trial collects its arena between steps, by copying what is alive to a second space. The touched objects are
// the roots, since nothing else of the image can point to the arena.
#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"

typedef struct {
    Runtime *rt;
    const char *from, *from_end;
    GArray *waiting; // of RtValue: moved objects whose contents have not been looked at
    size_t long_texts;
} Collection;

static bool in_old_space(const Collection *collection, const void *address) {
    return (uintptr_t)address - (uintptr_t)collection->from <= (uintptr_t)(collection->from_end - collection->from);
}

static void *move_bytes(Runtime *rt, const void *bytes, size_t size, size_t used) {
    return memcpy(rt_allocate(rt, size), bytes, used);
}

// Lua keeps a long text once for each time that it was made, so each reference counts.
static uint64_t move_value(Collection *collection, RtValue value) {
    enum { LONGEST_SHARED_TEXT = 40 };
    Runtime *rt = collection->rt;
    if (value.tag == TAG_TEXT && value.bits >= rt->lasting_texts && rt_as_text(rt, value)->length > LONGEST_SHARED_TEXT)
        collection->long_texts += rt_as_text(rt, value)->length;
    void *object = (void *)(uintptr_t)value.bits;
    if ((value.tag != TAG_TABLE && value.tag != TAG_CLOSURE && value.tag != TAG_BOX) ||
        !in_old_space(collection, object))
        return value.bits;
    uint64_t moved;
    if (rt_access_of(value)->flags & FLAG_MOVED) {
        memcpy(&moved, object, sizeof moved);
        return moved;
    }
    size_t size = value.tag == TAG_TABLE ? sizeof(RtTable)
                  : value.tag == TAG_BOX ? sizeof(RtBox)
                                         : rt_closure_bytes(rt_as_closure(value)->upvalue_count);
    moved = (uintptr_t)move_bytes(rt, object, size, size);
    rt_access_of(value)->flags |= FLAG_MOVED;
    memcpy(object, &moved, sizeof moved);
    g_array_append_vals(collection->waiting, &(RtValue){moved, value.tag}, 1);
    return moved;
}

static void move_slots(Collection *collection, RtSlot *slots, uint32_t count) {
    for (RtSlot *slot = slots; slot < slots + count; slot++)
        if (slot->tag >= TAG_TEXT) slot->bits = move_value(collection, rt_load(slot));
}

static void move_contents(Collection *collection, RtValue object) {
    Runtime *rt = collection->rt;
    if (object.tag == TAG_BOX) {
        rt_as_box(object)->bits = move_value(collection, rt_unbox(object));
    } else if (object.tag == TAG_CLOSURE) {
        RtClosure *closure = rt_as_closure(object);
        for (uint32_t at = 0; at < closure->upvalue_count; at++)
            closure->upvalues[at].bits = move_value(collection, closure->upvalues[at]);
    } else {
        RtTable *table = rt_as_table(object);
        size_t node_bytes = rt_slot_count(table) * sizeof(RtSlot);
        if (in_old_space(collection, table->nodes)) table->nodes = move_bytes(rt, table->nodes, node_bytes, node_bytes);
        if (in_old_space(collection, table->array))
            table->array = move_bytes(rt, table->array, table->capacity * sizeof(RtSlot), table->size * sizeof(RtSlot));
        move_slots(collection, table->nodes, rt_slot_count(table));
        move_slots(collection, table->array, table->size);
        if (table->meta) table->meta = (RtTable *)(uintptr_t)move_value(collection, rt_object(TAG_TABLE, table->meta));
    }
}

void rt_collect(Runtime *rt) {
    RtHost *host = host_of(rt);
    Memory *memory = &host->memory;
    RT_ASSERT(host->frame == host->frames && rt->stack_left == host->full_stack); // no register is a root
    if (host->profile) profile_count_tables(host->profile);
    if (!memory->spaces[1]) memory->spaces[1] = arena_keep(host->owned, g_try_malloc(memory->room), g_free);
    if (!memory->spaces[1] || rt->objects > INT32_MAX) rt_run_out(rt);
    g_array_set_size(memory->waiting, 0);
    Collection collection = {rt, memory->start, rt->top, memory->waiting};
    rt_open_arena(rt, memory->spaces[memory->start == memory->spaces[0]]);
    for (guint at = 0; at < memory->touched->len; at++)
        move_contents(&collection, g_array_index(memory->touched, Touched, at).object);
    for (RtSeat *seat = rt->seats; seat < rt->seats + rt->players; seat++)
        seat->bot.bits = move_value(&collection, seat->bot);
    while (memory->waiting->len)
        move_contents(&collection, g_array_index(memory->waiting, RtValue, --memory->waiting->len));
    rt_count_memory(rt, collection.long_texts);
    // The work of a collection is paid for by as much new allocation, or the trial is near its limit anyway.
    size_t kept = (size_t)(rt->top - memory->start) + memory->touched_bytes, left = (size_t)(rt->end - rt->top);
    if (left < kept / 4) rt_run_out(rt);
    rt->crowded = rt->top + MIN(MAX(2 * kept, CROWDED_AFTER), left / 2);
}
