// A snapshot's bytes are those of the arena, the stack, the frames, the open results and the image's patches, in that
// order. They go back to the very addresses that they came from, so no pointer needs care.
#include "runner/lua/runtime/snapshots.h"

static void keep(GString *bytes, const void *part, size_t size) {
    if (size) memcpy(packed_extend(bytes, size), part, size);
}

static const char *put_back(const char *bytes, void *part, size_t size) {
    if (size) memcpy(part, bytes, size);
    return bytes + size;
}

void rt_take_snapshot(Runtime *rt, Snapshot *snapshot) {
    const RtHost *host = host_of(rt);
    const Memory *memory = &host->memory;
    GString *bytes = snapshot->bytes ? g_string_truncate(snapshot->bytes, 0) : g_string_new(NULL);
    *snapshot = (Snapshot){bytes,
                           rt->top,
                           rt->end,
                           memory->start,
                           rt->crowded,
                           rt->objects,
                           memory->patches->len,
                           (int)(host->frame - host->frames),
                           (int)(host->stack_top - host->stack),
                           host->frame > host->frames && host->frame->at->takes_open ? rt->result_count : 0,
                           rt->stack_left,
                           rt->fuel,
                           rt->steps_left};
    keep(bytes, memory->start, (size_t)(rt->top - memory->start));
    keep(bytes, host->stack, snapshot->stack * sizeof(RtValue));
    keep(bytes, host->frames + 1, snapshot->frames * sizeof(Frame));
    keep(bytes, rt->results, snapshot->results * sizeof(RtValue));
    for (guint at = 0; at < memory->patches->len; at++) {
        const Patch *patch = &g_array_index(memory->patches, Patch, at);
        keep(bytes, patch->place, patch->size);
    }
}

void rt_rewind(Runtime *rt, const Snapshot *snapshot) {
    RtHost *host = host_of(rt);
    Memory *memory = &host->memory;
    RT_ASSERT(snapshot->patches <= memory->patches->len);
    memory->start = snapshot->start;
    rt->top = snapshot->top;
    rt->end = snapshot->end;
    rt->crowded = snapshot->crowded;
    rt->objects = snapshot->objects;
    rt->result_count = snapshot->results;
    rt->stack_left = snapshot->stack_left;
    rt->fuel = snapshot->fuel;
    rt->steps_left = snapshot->steps_left;
    host->frame = host->frames + snapshot->frames;
    host->stack_top = host->stack + snapshot->stack;
    const char *bytes = put_back(snapshot->bytes->str, memory->start, (size_t)(rt->top - memory->start));
    bytes = put_back(bytes, host->stack, snapshot->stack * sizeof(RtValue));
    for (int at = 1; at <= snapshot->frames; at++) bytes = put_back(bytes, host->frames + at, sizeof(Frame));
    bytes = put_back(bytes, rt->results, snapshot->results * sizeof(RtValue));
    for (guint at = 0; at < memory->patches->len; at++) {
        const Patch *patch = &g_array_index(memory->patches, Patch, at);
        if (at < snapshot->patches)
            bytes = put_back(bytes, patch->place, patch->size);
        else
            put_back(patch->original, patch->place, patch->size);
    }
}

void snapshot_clear(Snapshot *snapshot) {
    if (snapshot->bytes) g_string_free(snapshot->bytes, true);
}
