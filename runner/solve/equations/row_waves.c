#include "runner/solve/equations/row_waves.h"

enum { LENGTHS = 8, SHAPES = LENGTHS * LENGTHS }; // that are told apart

// A row's *depth* is the length of its longest chain of entries left of the diagonal. Rows of one depth that have an
// entry for each other get different *colours*.
typedef struct {
    int depth, colour;
} Standing;

static int find_depths(const System *system, Standing *standings) {
    int count = 0;
    for (int row = 0; row < system->size; row++) {
        int depth = 0;
        FOR_ROW (at, system->triangles[LOWER], row)
            depth = MAX(depth, standings[system->triangles[LOWER].columns[at]].depth + 1);
        standings[row].depth = depth;
        count = MAX(count, depth + 1);
    }
    return count;
}

static int choose_colour(const System *system, const Standing *standings, int row) {
    uint64_t taken = 0;
    int highest = 0;
    FOR_ROW (at, system->triangles[UPPER], row) {
        Standing other = standings[system->triangles[UPPER].columns[at]];
        if (other.depth != standings[row].depth) continue;
        taken |= UINT64_C(1) << MIN(other.colour, 63);
        highest = MAX(highest, other.colour);
    }
    int lowest_free = ~taken ? __builtin_ctzll(~taken) : 64;
    return lowest_free < 64 ? lowest_free : highest + 1;
}

// A wave is one colour of one depth. Gives their count.
static int find_waves(const System *system, int *waves) {
    g_autofree Standing *standings = g_new0(Standing, system->size);
    int depths = find_depths(system, standings);
    g_autofree int *ends = g_new0(int, depths);
    for (int row = system->size - 1; row >= 0; row--) {
        standings[row].colour = choose_colour(system, standings, row);
        ends[standings[row].depth] = MAX(ends[standings[row].depth], standings[row].colour + 1);
    }
    int count = 0;
    for (int depth = 0; depth < depths; depth++) ends[depth] = count += ends[depth];
    for (int row = 0; row < system->size; row++) waves[row] = ends[standings[row].depth] - 1 - standings[row].colour;
    return count;
}

typedef struct {
    const System *system;
    const int *waves;
    guint (*lengths)[TRIANGLES];
    int *shapes;
} Shaping;

static RowTotals find_shapes(void *context, int first, int end) {
    const Shaping *of = context;
    for (int row = first; row < end; row++) {
        guint *lengths = of->lengths[row];
        for (const Triangle *old = of->system->triangles; old < of->system->triangles + TRIANGLES; old++)
            FOR_ROW (at, *old, row) lengths[of->waves[old->columns[at]] < of->waves[row] ? LOWER : UPPER]++;
        of->shapes[row] = (int)(MIN(lengths[LOWER], LENGTHS - 1) * LENGTHS + MIN(lengths[UPPER], LENGTHS - 1));
    }
    return (RowTotals){0};
}

// Keeps the order of those with equal keys; NULL stands for all in turn. `firsts` must be zeros, by key and one more.
static int *sort_by_key(const int *rows, int count, const int *keys, int *firsts, int key_count) {
    int *sorted = g_new0(int, count);
    for (int row = 0; row < count; row++) firsts[keys[row]]++;
    for (int key = 0; key < key_count; key++) firsts[key + 1] += firsts[key];
    for (int at = count - 1; at >= 0; at--) {
        int row = rows ? rows[at] : at;
        sorted[--firsts[keys[row]]] = row;
    }
    return sorted;
}

RowWaves row_waves_find(const System *system) {
    int size = system->size;
    g_autofree int *waves = g_new0(int, size), *shapes = g_new0(int, size);
    int count = find_waves(system, waves);
    RowWaves found = {NULL, g_new0(int, size), g_new0(int, count + 1), g_malloc0_n(size, sizeof *found.lengths)};
    system_pass(system, find_shapes, &(Shaping){system, waves, found.lengths, shapes});
    g_autofree int *by_shape = sort_by_key(NULL, size, shapes, (int[SHAPES + 1]){0}, SHAPES);
    found.order = sort_by_key(by_shape, size, waves, found.firsts, count);
    for (int place = 0; place < size; place++) found.places[found.order[place]] = place;
    return found;
}

void row_waves_clear(RowWaves *waves) {
    g_free(waves->order);
    g_free(waves->places);
    g_free(waves->firsts);
    g_free(waves->lengths);
}
