// Both of a loop's questions have the form x = b + M x, where M has no negative entry and an empty diagonal.
//
// The solver is BiCGSTAB, preconditioned by a Gauss-Seidel sweep in each direction. With M = L + U, it works on
// (I - L)^-1 (I - M) (I - U)^-1, which by Eisenstat's trick costs no more to apply than M. Each round solves for the
// error that the round before left.
//
// A rare state's visits are wanted to nine digits too. So errors are measured against a *scale*, which for visits is
// the solution itself. Entries far below the largest are noise at first, so the scale has a floor that sinks each
// round.
//
// The proof: let the residual be at most e × scale in every entry, and let y - M y be at least scale / 2. Then, since
// (I - M)^-1 has no negative entry, the error is at most 2 e y.
#include "runner/solve/equations/krylov.h"

#include "runner/solve/equations/sparse_system.h"

#include <float.h>
#include <math.h>

static const double ACCURACY = 3e-10;
static const double ROUND_GAIN = 1e-9; // how much one round shrinks the residual
static const double LOWEST_SCALE = 1e-280;
enum { MOST_ROUNDS = 45 };

typedef struct {
    const System *system;
    int64_t steps_left;
} Solver;

// The vectors and numbers of BiCGSTAB, by their usual names. Products of two vectors are weighted.
typedef struct {
    double *r, *x, *shadow, *p, *v, *t, *weights, *swept;
    double alpha, beta, omega;
} Iteration;

static inline double product(const Iteration *it, const double *a, const double *b, int row) {
    return a[row] * it->weights[row] * (b[row] * it->weights[row]);
}

// Gives r r, and shadow r.
static RowTotals measure(void *context, int first, int end) {
    const Iteration *it = context;
    RowTotals totals = {0};
    for (int row = first; row < end; row++) {
        totals.sum += product(it, it->r, it->r, row);
        totals.other_sum += product(it, it->shadow, it->r, row);
    }
    return totals;
}

static RowTotals turn(void *context, int first, int end) {
    const Iteration it = *(const Iteration *)context;
    for (int row = first; row < end; row++) it.p[row] = it.r[row] + it.beta * (it.p[row] - it.omega * it.v[row]);
    return (RowTotals){0};
}

// Gives shadow v.
static RowTotals finish_v(void *context, int first, int end) {
    const Iteration *it = context;
    RowTotals totals = {0};
    for (int row = first; row < end; row++) {
        it->v[row] += it->swept[row];
        totals.sum += product(it, it->shadow, it->v, row);
    }
    return totals;
}

static RowTotals step_halfway(void *context, int first, int end) {
    const Iteration it = *(const Iteration *)context;
    for (int row = first; row < end; row++) it.r[row] -= it.alpha * it.v[row];
    return (RowTotals){0};
}

// Gives t r, and t t.
static RowTotals finish_t(void *context, int first, int end) {
    const Iteration *it = context;
    RowTotals totals = {0};
    for (int row = first; row < end; row++) {
        it->t[row] += it->swept[row];
        totals.sum += product(it, it->t, it->r, row);
        totals.other_sum += product(it, it->t, it->t, row);
    }
    return totals;
}

static RowTotals step_and_measure(void *context, int first, int end) {
    const Iteration it = *(const Iteration *)context;
    for (int row = first; row < end; row++) {
        it.x[row] += it.alpha * it.p[row] + it.omega * it.r[row];
        it.r[row] -= it.omega * it.t[row];
    }
    return measure(context, first, end);
}

// `finish` adds what was swept to `out`, which makes that the matrix times x.
static RowTotals apply(const System *system, Iteration *it, const double *x, double *out, RowPass *finish) {
    system_sweep_up(system, x, it->swept);
    system_sweep_down(system, x, it->swept, out);
    return system_pass(system, finish, it);
}

// Replaces b with roughly (I - M)^-1 b. False if the steps run out.
static bool bicgstab(Solver *solver, double *b, const double *scale, double gain) {
    const System *system = solver->system;
    size_t size = (size_t)system->size;
    g_autofree double *room = g_new0(double, 7 * size);
    Iteration it = {b,
                    room,
                    room + size,
                    room + 2 * size,
                    room + 3 * size,
                    room + 4 * size,
                    room + 5 * size,
                    room + 6 * size,
                    .alpha = 1,
                    .omega = 1};
    system_sweep_down(system, b, NULL, b);
    // A shadow with no zeros keeps the method from breaking down where only one member is entered.
    for (size_t row = 0; row < size; row++) {
        it.weights[row] = 1 / scale[row];
        it.shadow[row] = scale[row] * (double)((row + 1) * 0x9e3779b97f4a7c15 >> 40) * 0x1p-24;
    }
    RowTotals measured = system_pass(system, measure, &it);
    for (double goal = measured.sum * gain * gain, rho = 1; measured.sum > goal && it.omega != 0;) {
        if (solver->steps_left-- <= 0 || !monitor_going(system->monitor)) return false;
        it.beta = measured.other_sum / rho * (it.alpha / it.omega);
        rho = measured.other_sum;
        system_pass(system, turn, &it);
        it.alpha = rho / apply(system, &it, it.p, it.v, finish_v).sum;
        if (!isfinite(it.alpha) || it.alpha == 0) break;
        system_pass(system, step_halfway, &it);
        RowTotals products = apply(system, &it, it.r, it.t, finish_t);
        it.omega = products.sum / products.other_sum;
        if (!isfinite(it.omega)) it.omega = 0;
        measured = system_pass(system, step_and_measure, &it);
    }
    system_sweep_up(system, it.x, b);
    return true;
}

typedef struct {
    const System *system;
    const double *b, *x, *scale;
    double *residual;
} Residual;

static RowTotals find_some_residual(void *context, int first, int end) {
    const Residual *of = context;
    Triangle lower = of->system->triangles[LOWER], upper = of->system->triangles[UPPER];
    double worst = 0;
    for (int row = first; row < end; row++) {
        of->residual[row] =
            of->b[row] + (triangle_times(lower, row, of->x) + triangle_times(upper, row, of->x)) - of->x[row];
        worst = isfinite(of->residual[row]) ? fmax(worst, fabs(of->residual[row]) / of->scale[row]) : INFINITY;
    }
    return (RowTotals){.largest = worst};
}

// Sets the residual, and gives its largest share of the scale.
static double find_residual(const System *system, const double *b, const double *x, const double *scale,
                            double *residual) {
    return system_pass(system, find_some_residual, &(Residual){system, b, x, scale, residual}).largest;
}

// The most that an error can be, as a share of the scale, for each unit of the residual's share.
static double error_growth(Solver *solver, const double *scale, double *residual) {
    const System *system = solver->system;
    g_autofree double *y = g_new0(double, system->size);
    for (int round = 0; find_residual(system, scale, y, scale, residual) > 0.5; round++) {
        if (round == MOST_ROUNDS || !bicgstab(solver, residual, scale, 1e-4)) return INFINITY;
        for (int row = 0; row < system->size; row++) y[row] += residual[row];
    }
    double worst = 0;
    for (int row = 0; row < system->size; row++) worst = fmax(worst, y[row] / scale[row]);
    return 2 * worst;
}

// Gives whether the scale is final, since no entry is held up by a floor that can still sink.
static bool set_scale(const System *system, const double *x, double floor_share, double *scale) {
    double largest = LOWEST_SCALE, smallest = INFINITY;
    for (int row = 0; row < system->size; row++) {
        largest = fmax(largest, fabs(x[row]));
        smallest = fmin(smallest, fabs(x[row]));
    }
    double floor = fmax(largest * floor_share, LOWEST_SCALE);
    for (int row = 0; row < system->size; row++) scale[row] = fmax(fabs(x[row]), floor);
    return smallest >= floor || floor == LOWEST_SCALE;
}

// Takes b, which is not yet divided as the rows are, and leaves the solution in its place.
static bool solve(const System *system, double *b, bool is_relative) {
    Solver solver = {system, 2000 + 20 * (int64_t)sqrt(system->size)};
    size_t size = (size_t)system->size;
    g_autofree double *x = g_new0(double, size), *scale = g_new(double, size), *residual = g_new(double, size);
    for (size_t row = 0; row < size; row++) b[row] /= system->leaving[row];
    set_scale(system, b, 1, scale);
    double share = find_residual(system, b, x, scale, residual), floor_share = 1, before = INFINITY;
    for (int round = 0;; round++) {
        double gain = CLAMP(0.1 * DBL_EPSILON / share, ROUND_GAIN, 1e-3);
        if (round == MOST_ROUNDS || !isfinite(share) || !bicgstab(&solver, residual, scale, gain)) return false;
        for (size_t row = 0; row < size; row++) x[row] += residual[row];
        if (is_relative) floor_share *= 1e-7;
        bool is_final = set_scale(system, x, floor_share, scale) || !is_relative;
        share = find_residual(system, b, x, scale, residual);
        if (is_final && (share < 8 * DBL_EPSILON || (share < ACCURACY && share > before / 4))) break;
        before = is_final ? share : INFINITY;
    }
    memcpy(b, x, size * sizeof *x);
    return (share + 2 * DBL_EPSILON) * error_growth(&solver, scale, residual) <= ACCURACY;
}

bool krylov_visits(const Loop *loop, const Monitor *monitor, Number *visits) {
    g_auto(System) system = system_of(loop, true, monitor);
    g_autofree double *x = g_new0(double, loop->size);
    for (int member = 0; member < loop->size; member++) x[system.rows[member]] = visits[member].real;
    if (!solve(&system, x, true)) return false;
    for (int member = 0; member < loop->size; member++) visits[member].real = fmax(x[system.rows[member]], 0);
    return true;
}

bool krylov_values(const Loop *loop, const Monitor *monitor, double *values, int stride) {
    g_auto(System) system = system_of(loop, false, monitor);
    g_autofree double *x = g_new0(double, loop->size);
    for (size_t member = 0; member < (size_t)loop->size; member++) x[system.rows[member]] = values[member * stride];
    if (!solve(&system, x, false)) return false;
    for (size_t member = 0; member < (size_t)loop->size; member++) values[member * stride] = x[system.rows[member]];
    return true;
}
