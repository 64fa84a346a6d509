#include "runner/solve/equations/sparse_system.h"

#include "runner/solve/equations/relaxation.h"
#include "runner/solve/model/jobs.h"

enum { BLOCK = 8192 }; // rows

// The sweeps do most where they follow the way of play.
static int *place_rows(const Loop *loop) {
    g_autofree int *order = loop_order(loop);
    int *rows = g_new(int, loop->size);
    for (int row = 0; row < loop->size; row++) rows[order[row]] = row;
    return rows;
}

// Goes through the terms to count the entries of each row, and again to put them there in any order.
static void gather_entries(System *system, const Loop *loop, bool transposed, bool counts) {
    for (int member = 0; member < loop->size; member++)
        for (const Term *term = loop->terms + loop->starts[member]; term < loop->terms + loop->starts[member + 1];
             term++) {
            if (term->member == member) continue;
            if (counts) system->leaving[system->rows[member]] += term->weight.real;
            if (term->member == loop->size) continue;
            guint *start = &system->starts[system->rows[transposed ? term->member : member]];
            if (counts) {
                ++*start;
                continue;
            }
            system->columns[--*start] = system->rows[transposed ? member : term->member];
            system->entries[*start] = term->weight.real;
        }
}

// Divides the entries of each row, and brings those left of the diagonal to its front.
static RowTotals arrange_rows(void *context, int first, int end) {
    const System *system = context;
    for (int row = first; row < end; row++) {
        guint upper = system->starts[row];
        for (guint at = upper; at < system->starts[row + 1]; at++) {
            int column = system->columns[at];
            double entry = system->entries[at] / system->leaving[row];
            guint place = column < row ? upper++ : at;
            system->columns[at] = system->columns[place];
            system->entries[at] = system->entries[place];
            system->columns[place] = column;
            system->entries[place] = entry;
        }
        system->uppers[row] = upper;
    }
    return (RowTotals){0};
}

System system_of(const Loop *loop, bool transposed, const Monitor *monitor) {
    int size = loop->size;
    System system = {size,
                     place_rows(loop),
                     g_new0(guint, size + 1),
                     g_new0(guint, size),
                     g_new0(int, loop->starts[size]),
                     g_new0(double, loop->starts[size]),
                     g_new0(double, size),
                     monitor};
    gather_entries(&system, loop, transposed, true);
    for (int row = 0; row < size; row++) system.starts[row + 1] += system.starts[row];
    gather_entries(&system, loop, transposed, false);
    system_pass(&system, arrange_rows, &system);
    return system;
}

void system_clear(System *system) {
    g_free(system->rows);
    g_free(system->starts);
    g_free(system->uppers);
    g_free(system->columns);
    g_free(system->entries);
    g_free(system->leaving);
}

void system_sweep_down(const System *system, const double *x, const double *less, double *out) {
    for (int row = 0; row < system->size; row++)
        out[row] =
            (less ? x[row] - less[row] : x[row]) + system_times(system, system->starts[row], system->uppers[row], out);
}

void system_sweep_up(const System *system, const double *x, double *out) {
    for (int row = system->size - 1; row >= 0; row--)
        out[row] = x[row] + system_times(system, system->uppers[row], system->starts[row + 1], out);
}

typedef struct {
    RowPass *pass;
    void *context;
    RowTotals *totals; // by block
} Blocks;

static void pass_block(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    const Blocks *blocks = context;
    blocks->totals[first / BLOCK] = blocks->pass(blocks->context, first, end);
}

RowTotals system_pass(const System *system, RowPass *pass, void *context) {
    g_autofree RowTotals *totals = g_new0(RowTotals, system->size / BLOCK + 1);
    jobs_share(system->monitor, 0, system->size, BLOCK, pass_block, &(Blocks){pass, context, totals});
    for (int block = 1; block <= system->size / BLOCK; block++)
        *totals = (RowTotals){totals->sum + totals[block].sum, totals->other_sum + totals[block].other_sum,
                              MAX(totals->largest, totals[block].largest)};
    return *totals;
}
