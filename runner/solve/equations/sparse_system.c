#include "runner/solve/equations/sparse_system.h"

#include "runner/solve/equations/relaxation.h"
#include "runner/solve/equations/row_waves.h"
#include "runner/solve/model/jobs.h"

enum { BLOCK = 8192 };                              // rows
enum { LEAST_SPAN = 1024, SPANS_FOR_A_WORKER = 2 }; // the first is in rows and entries

// The sweeps do most where they follow the way of play.
static int *place_rows(const Loop *loop) {
    g_autofree int *order = loop_order(loop);
    int *rows = g_new(int, loop->size);
    for (int row = 0; row < loop->size; row++) rows[order[row]] = row;
    return rows;
}

static System system_new(int size, int *rows, const Monitor *monitor) {
    return (System){size,
                    rows,
                    {{g_new0(guint, size + 1)}, {g_new0(guint, size + 1)}},
                    g_new0(double, size),
                    monitor,
                    g_array_new(false, false, sizeof(RowSpan))};
}

// Takes `starts` as counts, and leaves each the sum of those up to it.
static void make_room(System *system) {
    for (Triangle *triangle = system->triangles; triangle < system->triangles + TRIANGLES; triangle++) {
        for (int row = 0; row < system->size; row++) triangle->starts[row + 1] += triangle->starts[row];
        triangle->columns = g_new0(int, triangle->starts[system->size] + 1);
        triangle->entries = g_new0(double, triangle->starts[system->size] + 1);
    }
}

// Goes through the terms to count the entries of each row, and again to put them there in any order.
static void gather_entries(System *system, const Loop *loop, bool transposed, bool counts) {
    for (int member = 0; member < loop->size; member++)
        for (const Term *term = loop->terms + loop->starts[member]; term < loop->terms + loop->starts[member + 1];
             term++) {
            if (term->member == member) continue;
            if (counts) system->leaving[system->rows[member]] += term->weight.real;
            if (term->member == loop->size) continue;
            int row = system->rows[transposed ? term->member : member],
                column = system->rows[transposed ? member : term->member];
            Triangle *triangle = &system->triangles[column < row ? LOWER : UPPER];
            if (counts) {
                triangle->starts[row]++;
                continue;
            }
            triangle->columns[--triangle->starts[row]] = column;
            triangle->entries[triangle->starts[row]] = term->weight.real;
        }
}

// The rows of a draft are not yet in waves, nor divided.
static System draft_of(const Loop *loop, bool transposed, const Monitor *monitor) {
    System draft = system_new(loop->size, place_rows(loop), monitor);
    gather_entries(&draft, loop, transposed, true);
    make_room(&draft);
    gather_entries(&draft, loop, transposed, false);
    return draft;
}

typedef struct {
    const System *draft;
    System *system;
    const RowWaves *waves;
} Reordering;

static RowTotals count_entries(void *context, int first, int end) {
    const Reordering *of = context;
    for (int row = first; row < end; row++)
        for (int side = 0; side < TRIANGLES; side++)
            of->system->triangles[side].starts[row + 1] = of->waves->lengths[of->waves->order[row]][side];
    for (int member = first; member < end; member++)
        of->system->rows[member] = of->waves->places[of->draft->rows[member]];
    return (RowTotals){0};
}

static RowTotals copy_rows(void *context, int first, int end) {
    const Reordering *of = context;
    const Triangle *from = of->draft->triangles, *to = of->system->triangles;
    guint next[] = {to[LOWER].starts[first], to[UPPER].starts[first]};
    for (int row = first; row < end; row++) {
        double leaving = of->system->leaving[row] = of->draft->leaving[of->waves->order[row]];
        for (int old_side = 0; old_side < TRIANGLES; old_side++)
            FOR_ROW (at, from[old_side], of->waves->order[row]) {
                int column = of->waves->places[from[old_side].columns[at]], side = column < row ? LOWER : UPPER;
                to[side].columns[next[side]] = column;
                to[side].entries[next[side]++] = from[old_side].entries[at] / leaving;
            }
    }
    return (RowTotals){0};
}

// A wide wave is cut into spans, and narrow ones that follow each other make one.
static void cut_into_spans(const System *system, const int *wave) {
    const guint *starts = system->triangles[LOWER].starts;
    for (bool follows_narrow = false; *wave < system->size; wave++) {
        int64_t rows = wave[1] - wave[0], work = rows + starts[wave[1]] - starts[wave[0]];
        int count = (int)CLAMP(work / LEAST_SPAN, 1, MIN(rows, SPANS_FOR_A_WORKER * count_workers(system->monitor))),
            first = (int)system->spans->len;
        if (count == 1 && follows_narrow) {
            g_array_index(system->spans, RowSpan, first - 1).end = wave[1];
            continue;
        }
        for (int nth = 0; nth < count; nth++) {
            RowSpan span = {*wave + (int)(rows * nth / count), *wave + (int)(rows * (nth + 1) / count), first,
                            first + count};
            g_array_append_val(system->spans, span);
        }
        follows_narrow = count == 1;
    }
}

System system_of(const Loop *loop, bool transposed, const Monitor *monitor) {
    g_auto(System) draft = draft_of(loop, transposed, monitor);
    g_auto(RowWaves) waves = row_waves_find(&draft);
    System system = system_new(loop->size, g_new0(int, loop->size), monitor);
    Reordering reordering = {&draft, &system, &waves};
    system_pass(&system, count_entries, &reordering);
    make_room(&system);
    system_pass(&system, copy_rows, &reordering);
    cut_into_spans(&system, waves.firsts);
    return system;
}

void system_clear(System *system) {
    g_free(system->rows);
    for (Triangle *triangle = system->triangles; triangle < system->triangles + TRIANGLES; triangle++) {
        g_free(triangle->starts);
        g_free(triangle->columns);
        g_free(triangle->entries);
    }
    g_free(system->leaving);
    g_array_unref(system->spans);
}

typedef struct {
    const System *system;
    const double *x, *less;
    double *out;
    _Alignas(64) atomic_int done; // spans
} Sweep;

static void sweep_span_down(void *context, int worker G_GNUC_UNUSED, int job) {
    Sweep *sweep = context;
    Triangle lower = sweep->system->triangles[LOWER];
    const double *x = sweep->x, *less = sweep->less;
    RowSpan span = g_array_index(sweep->system->spans, RowSpan, job);
    crew_await(&sweep->done, span.first_beside);
    for (int row = span.first; row < span.end; row++)
        sweep->out[row] = (less ? x[row] - less[row] : x[row]) + triangle_times(lower, row, sweep->out);
    sweep->done++;
}

static void sweep_span_up(void *context, int worker G_GNUC_UNUSED, int job) {
    Sweep *sweep = context;
    Triangle upper = sweep->system->triangles[UPPER];
    int count = (int)sweep->system->spans->len;
    RowSpan span = g_array_index(sweep->system->spans, RowSpan, count - 1 - job);
    crew_await(&sweep->done, count - span.end_beside);
    for (int row = span.end - 1; row >= span.first; row--)
        sweep->out[row] = sweep->x[row] + triangle_times(upper, row, sweep->out);
    sweep->done++;
}

void system_sweep_down(const System *system, const double *x, const double *less, double *out) {
    crew_run(system->monitor->threads, (int)system->spans->len, sweep_span_down, &(Sweep){system, x, less, out});
}

void system_sweep_up(const System *system, const double *x, double *out) {
    crew_run(system->monitor->threads, (int)system->spans->len, sweep_span_up, &(Sweep){system, x, NULL, out});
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
