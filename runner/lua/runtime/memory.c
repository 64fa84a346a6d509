// The image and the arena.
//
// The image's objects never move. One that may change starts with SIDE_UNTOUCHED as its writer, so the first write to
// it comes to rt_touch, which saves its bytes. Putting the image back then costs only what trials do write to: a bot's
// large table that is only read costs nothing. While the touched objects are few they stay writable, and are simply
// copied back before every trial.
//
// The arena is handed out from its start, and emptied before every trial.
//
// Lua needs up to about five times the runtime's bytes for the same objects. So the arena gets an eighth of what the
// limit leaves, and a trial that fits here is sure to fit there.
#include "runner/lua/runtime/memory.h"

#include "runner/lua/runtime/messages.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"

enum {
    IMAGE_BLOCK = 32 << 10,
    LEAST_ROOM = 16 << 10,
    MOST_ROOM = 256 << 20,
    SHARE_OF_LIMIT = 8,
    KEPT_TOUCHED_BYTES = 8 << 10,
    KEPT_TEXT_BYTES = 256 << 10,
};

// Tuned code makes tables with room to spare, so other code may still fit.
void rt_run_out(Runtime *rt) {
    if (host_of(rt)->code && host_of(rt)->code->is_tuned) rt_be_surprised(rt);
    rt_give_up(rt,
               "the tables and text that it has made fill an eighth of the limit on memory; raise `limits: memory`");
}

void *rt_allocate_slowly(Runtime *rt, size_t size) {
    if (!host_of(rt)->memory.importing) rt_run_out(rt);
    char *block = arena_keep(host_of(rt)->owned, g_malloc(size + IMAGE_BLOCK), g_free);
    rt->top = block + size;
    rt->end = rt->top + IMAGE_BLOCK;
    return block;
}

void rt_count_memory(Runtime *rt, size_t size) {
    if (host_of(rt)->memory.importing) return;
    if (size > (size_t)(rt->end - rt->top)) rt_run_out(rt);
    rt->end -= size;
    rt->crowded -= MIN(size, (size_t)(rt->crowded - host_of(rt)->memory.start));
}

void rt_open_arena(Runtime *rt, char *space) {
    Memory *memory = &host_of(rt)->memory;
    rt->top = memory->start = space;
    rt->end = space + memory->room - host_of(rt)->texts.passing_size;
    rt->crowded = space + MIN(CROWDED_AFTER, memory->room / 4);
}

bool rt_seal_image(Runtime *rt, size_t held) {
    RtHost *host = host_of(rt);
    Memory *memory = &host->memory;
    size_t limit = (size_t)host->table->plan->limits.memory << 20;
    memory->room = MIN((limit - MIN(held, limit)) / SHARE_OF_LIMIT, MOST_ROOM) / 8 * 8;
    memory->spaces[0] = memory->room < LEAST_ROOM ? NULL : arena_keep(host->owned, g_try_malloc(memory->room), g_free);
    memory->importing = false;
    memory->image_objects = rt->objects;
    host->base.lasting_texts = host->texts.count;
    rt_bound_messages(rt);
    return memory->spaces[0];
}

void rt_forget_touched(Memory *memory) {
    for (guint at = 0; at < memory->patches->len; at++) g_free(g_array_index(memory->patches, Patch, at).original);
    memory->touched->len = memory->patches->len = 0;
    memory->touched_bytes = 0;
}

// An object's parts mostly lie end to end, and are then one patch.
static void save_bytes(Memory *memory, Touched *touched, void *place, size_t size) {
    Patch *last = touched->patch_count ? &g_array_index(memory->patches, Patch, memory->patches->len - 1) : NULL;
    if (size == 0) return;
    memory->touched_bytes += size;
    if (last && last->place + last->size == place) {
        last->size += size;
        last->original = memcpy(g_realloc(last->original, last->size), last->place, last->size);
        return;
    }
    g_array_append_vals(memory->patches, &(Patch){place, g_memdup2(place, size), size}, 1);
    touched->patch_count++;
}

static RT_LEAVES void refuse_lent(Runtime *rt, RtValue object) {
    RtSeat *seat = rt->seat;
    if (!seat->borrows || seat->changes_actions || object.tag != TAG_TABLE ||
        !rt_is_ready_actions(rt, rt_as_table(object)))
        rt_stop_borrowing(rt);
    host_of(rt)->may_retry = seat->changes_actions = true;
    rt_give_up(rt, "the bot changes its list of actions");
}

void rt_touch(Runtime *rt, RtValue object) {
    RtAccess *access = rt_access_of(object);
    if (rt->side == SIDE_BOT && access->owner != SIDE_BOT) refuse_lent(rt, object);
    if (access->writer != SIDE_UNTOUCHED) rt_give_up(rt, "it assigns to something outside the state, or in a module");
    access->writer = access->owner;
    for (RtSeat *seat = rt->seats; seat < rt->seats + rt->players; seat++)
        if (seat->bot.bits == object.bits && seat->is_direct)
            seat->ready_hooks[0] = seat->ready_hooks[1] = HOOK_MAY_CHANGE;
    Memory *memory = &host_of(rt)->memory;
    Touched touched = {object, memory->patches->len};
    RtTable *table = object.tag == TAG_TABLE ? rt_as_table(object) : NULL;
    save_bytes(memory, &touched, (void *)(uintptr_t)object.bits, table ? sizeof *table : sizeof(RtBox));
    if (table) save_bytes(memory, &touched, table->nodes, rt_slot_count(table) * sizeof(RtSlot));
    // Nothing beyond the size counts. But a snapshot may be taken once a game's list has grown.
    if (table)
        save_bytes(memory, &touched, table->array,
                   (access->owner == SIDE_GAME ? table->capacity : table->size) * sizeof(RtSlot));
    g_array_append_val(memory->touched, touched);
}

bool rt_touch_quietly(Runtime *rt, RtTable *table) {
    if (table->access.writer == rt->side) return true;
    bool is_quiet = table->access.writer == SIDE_UNTOUCHED && table->access.owner == rt->side;
    for (int at = 0; at < rt->players; at++) is_quiet = is_quiet && rt_as_table(rt->seats[at].bot) != table;
    if (is_quiet) rt_touch(rt, rt_object(TAG_TABLE, table));
    return is_quiet;
}

bool rt_has_changed(const Runtime *rt, const Touched *touched) {
    const Patch *first = &g_array_index(((const RtHost *)rt)->memory.patches, Patch, touched->first_patch);
    for (const Patch *patch = first; patch < first + touched->patch_count; patch++)
        if (memcmp(patch->place, patch->original, patch->size) != 0) return true;
    return false;
}

// A closure holds copies of the locals that never change, and those may be lent tables.
static bool holds_lent_table(RtValue value, int *budget) {
    if (value.tag == TAG_TABLE) return rt_as_table(value)->access.owner != SIDE_BOT;
    const RtClosure *closure = value.tag == TAG_CLOSURE ? rt_as_closure(value) : NULL;
    if (!closure || closure->access.writer == SIDE_NONE) return false;
    for (uint32_t at = 0; at < closure->upvalue_count; at++)
        if (closure->upvalues[at].bits != value.bits &&
            (--*budget < 0 || holds_lent_table(closure->upvalues[at], budget)))
            return true;
    return false;
}

void rt_check_kept(Runtime *rt, RtValue value) {
    int budget = 100;
    if (rt->seat->borrows && holds_lent_table(value, &budget)) rt_stop_borrowing(rt);
}

void rt_restore(Runtime *rt) {
    RtHost *host = host_of(rt);
    Memory *memory = &host->memory;
    RT_ASSERT(!memory->importing && !host->protection);
    if (RT_UNLIKELY(host->profile)) profile_count_tables(host->profile);
    const Touched *touched = (const Touched *)(void *)memory->touched->data;
    const Patch *patches = (const Patch *)(void *)memory->patches->data;
    for (guint at = 0; at < memory->patches->len; at++)
        memcpy(patches[at].place, patches[at].original, patches[at].size);
    if (RT_UNLIKELY(memory->touched_bytes > KEPT_TOUCHED_BYTES)) {
        for (guint at = 0; at < memory->touched->len; at++) rt_access_of(touched[at].object)->writer = SIDE_UNTOUCHED;
        rt_forget_touched(memory);
    }
    // Texts outlast their trial, since the next is likely to make the same ones.
    if (RT_UNLIKELY(host->texts.passing_size > MIN(KEPT_TEXT_BYTES, memory->room / 4))) rt_forget_passing_texts(rt);
    rt->objects = memory->image_objects;
    rt_open_arena(rt, memory->spaces[0]);
}
