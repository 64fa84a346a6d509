#include "runner/lua/runtime/constants.h"

#include "runner/lua/runtime/tables.h"

enum { MOST_SLOTS_OF_ENTRY = 32 };

static bool is_constant_table(const RtTable *table) { return table->access.writer == SIDE_NONE && !table->meta; }

// Gives its share of the fingerprint. The parts are optional.
static uint64_t take_part(GArray *parts, ConstantPart part) {
    if (!rt_is_scalar(part.key) || !rt_is_scalar(part.value)) return 0;
    if (parts) g_array_append_val(parts, part);
    return rt_stir(rt_stir((uint64_t)part.place << 16 | part.key.tag << 8 | part.value.tag, part.key.bits),
                   part.value.bits);
}

static uint64_t read_list(const RtTable *list, GArray *parts) {
    if (!is_constant_table(list) || list->gaps || list->size - 1 >= LONGEST_CONSTANT_LIST) return 0;
    uint64_t sum = list->size;
    for (uint32_t place = 0; place < list->size; place++) {
        RtValue entry = rt_load(&list->array[place]);
        sum += take_part(parts, (ConstantPart){place, rt_nil(), entry});
        if (rt_is_scalar(entry)) continue;
        const RtTable *table = rt_as_table(entry);
        if (entry.tag != TAG_TABLE || !is_constant_table(table) || table->size + table->mask > MOST_SLOTS_OF_ENTRY)
            return 0;
        FOR_EACH_ENTRY (at, table)
            sum += take_part(parts, (ConstantPart){place, rt_key_at(table, at), rt_load(rt_slot_at(table, at))});
    }
    return sum;
}

uint64_t rt_fingerprint(const RtTable *list) { return read_list(list, NULL); }

const ConstantList *constant_list_new(Arena *arena, const RtTable *list) {
    GArray *parts = arena_array(arena, sizeof(ConstantPart));
    uint64_t fingerprint = read_list(list, parts);
    return fingerprint ? arena_copy(arena, ConstantList, fingerprint, list->size, parts) : NULL;
}

RtValue constant_list_find(const ConstantList *list, uint32_t place, RtValue key) {
    for (guint at = 0; at < list->parts->len; at++) {
        const ConstantPart *part = &g_array_index(list->parts, ConstantPart, at);
        if (part->place == place && rt_is_same(part->key, key)) return part->value;
    }
    return rt_nil();
}

void rt_recognise(Runtime *rt, RtTable *list, uint8_t constant, uint64_t fingerprint) {
    if (rt_fingerprint(list) != fingerprint) rt_be_surprised(rt);
    list->constant = constant;
}
