#include "runner/solve/chain/sparse_system.h"

#include "runner/solve/chain/jobs.h"
#include "runner/solve/chain/relaxation.h"

enum { SWEEP_GRAIN = 512, BLOCK = 8192 }; // rows

typedef enum { COUNT_ENTRIES, PLACE_LOWER, PLACE_UPPER } Pass;

static void pass_over_terms(System *system, const Loop *loop, bool transposed, Pass pass, guint *next) {
    for (int member = 0; member < loop->size; member++)
        for (const Term *term = loop->terms + loop->starts[member]; term < loop->terms + loop->starts[member + 1];
             term++) {
            if (term->member == member) continue;
            if (pass == COUNT_ENTRIES) system->leaving[system->rows[member]] += term->weight.real;
            if (term->member == loop->size) continue;
            int row = system->rows[transposed ? term->member : member],
                column = system->rows[transposed ? member : term->member];
            if (pass == COUNT_ENTRIES) system->starts[row + 1]++;
            if (pass != (column < row ? PLACE_LOWER : PLACE_UPPER)) continue;
            system->columns[next[row]] = column;
            system->entries[next[row]++] = term->weight.real / system->leaving[row];
        }
}

// Gives each member a wave after those of its neighbours that come earlier in the order.
static int *find_waves(const Loop *loop, const int *order, int *wave_count) {
    int *waves = g_new0(int, loop->size + 1);
    g_autofree bool *is_placed = g_new0(bool, loop->size + 1);
    for (const int *member = order; member < order + loop->size; member++) {
        const Term *first = loop->terms + loop->starts[*member], *end = loop->terms + loop->starts[*member + 1];
        int wave = waves[*member];
        for (const Term *term = first; term < end; term++)
            if (is_placed[term->member]) wave = MAX(wave, waves[term->member] + 1);
        for (const Term *term = first; term < end; term++)
            if (!is_placed[term->member]) waves[term->member] = MAX(waves[term->member], wave + 1);
        waves[*member] = wave;
        is_placed[*member] = true;
        *wave_count = MAX(*wave_count, wave + 1);
    }
    return waves;
}

// The sweeps do most where they follow the way of play.
static void place_rows(System *system, const Loop *loop) {
    g_autofree int *order = loop_order(loop);
    int *rows = system->rows = find_waves(loop, order, &system->wave_count);
    int *firsts = system->waves = g_new0(int, system->wave_count + 1);
    for (int member = 0; member < loop->size; member++) firsts[rows[member]]++;
    for (int wave = 0; wave < system->wave_count; wave++) firsts[wave + 1] += firsts[wave];
    for (int member = loop->size - 1; member >= 0; member--) rows[member] = --firsts[rows[member]];
}

System system_of(const Loop *loop, bool transposed, const Monitor *monitor) {
    int size = loop->size;
    System system = {size,
                     .starts = g_new0(guint, size + 1),
                     .columns = g_new0(int, loop->starts[size]),
                     g_new0(double, loop->starts[size]),
                     g_new0(double, size),
                     .monitor = monitor};
    place_rows(&system, loop);
    pass_over_terms(&system, loop, transposed, COUNT_ENTRIES, NULL);
    for (int row = 0; row < size; row++) system.starts[row + 1] += system.starts[row];
    g_autofree guint *next = g_memdup2(system.starts, size * sizeof *next);
    pass_over_terms(&system, loop, transposed, PLACE_LOWER, next);
    system.uppers = g_memdup2(next, size * sizeof *next);
    pass_over_terms(&system, loop, transposed, PLACE_UPPER, next);
    return system;
}

void system_clear(System *system) {
    g_free(system->rows);
    g_free(system->starts);
    g_free(system->uppers);
    g_free(system->columns);
    g_free(system->entries);
    g_free(system->leaving);
    g_free(system->waves);
}

typedef struct {
    System system;
    const double *x, *less;
    double *out;
} Sweep;

static void sweep_down(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    const Sweep *sweep = context;
    const System *system = &sweep->system;
    for (int row = first; row < end; row++)
        sweep->out[row] = (sweep->less ? sweep->x[row] - sweep->less[row] : sweep->x[row]) +
                          system_times(system, system->starts[row], system->uppers[row], sweep->out);
}

static void sweep_up(void *context, int worker G_GNUC_UNUSED, int first, int end) {
    const Sweep *sweep = context;
    const System *system = &sweep->system;
    for (int row = end - 1; row >= first; row--)
        sweep->out[row] =
            sweep->x[row] + system_times(system, system->uppers[row], system->starts[row + 1], sweep->out);
}

static void sweep_wave(Sweep *sweep, int wave, WorkerSpan *span) {
    const System *system = &sweep->system;
    int first = system->waves[wave], end = system->waves[wave + 1];
    if (end - first < 2 * SWEEP_GRAIN || count_workers(system->monitor) == 1)
        span(sweep, 0, first, end);
    else
        jobs_share(system->monitor, first, end, MAX(SWEEP_GRAIN, (end - first) / 4 / count_workers(system->monitor)),
                   span, sweep);
}

void system_sweep_down(const System *system, const double *x, const double *less, double *out) {
    Sweep sweep = {*system, x, less, out};
    for (int wave = 0; wave < system->wave_count; wave++) sweep_wave(&sweep, wave, sweep_down);
}

void system_sweep_up(const System *system, const double *x, double *out) {
    Sweep sweep = {*system, x, NULL, out};
    for (int wave = system->wave_count - 1; wave >= 0; wave--) sweep_wave(&sweep, wave, sweep_up);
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
