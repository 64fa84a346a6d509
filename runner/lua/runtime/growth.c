// How large the tables of each constructor grow in a rehearsal. Made with that room, most never have to grow.
#include "runner/lua/runtime/profile.h"

#include "runner/lua/runtime/tables.h"

enum { FEWEST_TABLES = 8 };

typedef struct {
    const RtTable *table;
    TableGrowth *growth;
    uint32_t first_capacity;
} Young;

void profile_begin_measuring(Profile *profile) { profile->young = arena_array(profile->arena, sizeof(Young)); }

void profile_note_table(Profile *profile, const Function *function, const Instruction *at, const RtTable *table) {
    if (!profile->young) return;
    TableGrowth **growths = &profile->growths[function->index];
    if (!*growths) *growths = arena_zeros(profile->arena, TableGrowth, function->length);
    g_array_append_vals(profile->young, &(Young){table, &(*growths)[at - function->code], table->capacity}, 1);
}

void profile_count_tables(Profile *profile) {
    for (; profile->young && profile->young->len; profile->young->len--) {
        Young young = g_array_index(profile->young, Young, profile->young->len - 1);
        uint32_t capacity = young.table->capacity, nodes = rt_node_count(young.table);
        young.growth->made++;
        young.growth->arrays[0] += capacity > young.first_capacity;
        young.growth->arrays[1] += capacity > MAX(young.first_capacity, GROWN_CAPACITY);
        young.growth->nodes[0] += nodes >= GROWN_NODES;
        young.growth->nodes[1] += nodes > GROWN_NODES;
    }
}

void profile_end_measuring(Profile *profile, const Program *program) {
    profile->young = NULL;
    profile->last_load = NULL;
    profile->instructions = 0;
    for (guint index = 0; index < program->functions->len; index++) profile->habits[index] = NULL;
}

// An array's spare room costs next to nothing, but nodes must be cleared.
TableBlank profile_grown_blank(const Profile *profile, const Function *function, const Instruction *at,
                               TableBlank blank) {
    const TableGrowth *growths = profile->young ? NULL : profile->growths[function->index];
    TableGrowth growth = growths ? growths[at - function->code] : (TableGrowth){0};
    if (growth.made < FEWEST_TABLES) return blank;
    uint32_t some = growth.made / 8, most = growth.made / 2;
    if (growth.arrays[0] > some)
        blank.capacity = MAX(blank.capacity, growth.arrays[1] > some ? 2 * GROWN_CAPACITY : GROWN_CAPACITY);
    if (!blank.layout.node_count && growth.nodes[0] > most)
        blank.layout = (RtLayout){NULL, growth.nodes[1] > some ? 2 * GROWN_NODES : GROWN_NODES};
    return blank;
}
