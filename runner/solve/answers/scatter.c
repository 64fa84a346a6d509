#include "runner/solve/answers/scatter.h"

enum { SORTING_COST = 8, SHORT_SCATTER = 16 };
static const double NEGLIGIBLE = 1e-38;

void scatter_clear(Scatter *scatter, const Arithmetic *arithmetic) {
    for (int at = 0; arithmetic->exact && at < scatter->count; at++)
        number_clear(arithmetic, &scatter->cells[at].chance);
    g_free(scatter->cells);
    *scatter = (Scatter){0};
}

// Makes room for each total of `from`, shifted.
static void widen(Scatter *into, Arithmetic *arithmetic, const Scatter *from, int64_t shift) {
    Cell *cells = g_new(Cell, (size_t)into->count + from->count);
    int count = 0;
    for (int own = 0, other = 0; own < into->count || other < from->count; count++) {
        int64_t total = other < from->count ? from->cells[other].total + shift : INT64_MAX;
        bool kept = own < into->count && into->cells[own].total <= total;
        cells[count] = kept ? into->cells[own++] : (Cell){total};
        other += cells[count].total == total;
    }
    arithmetic->work_left -= SORTING_COST + count;
    g_free(into->cells);
    *into = (Scatter){cells, count, into->sum};
}

static int seek(const Scatter *scatter, int64_t total) {
    int from = 0;
    for (int to = scatter->count; from < to;) {
        int middle = from + (to - from) / 2;
        if (scatter->cells[middle].total < total)
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

// For as long as both have the same totals, as they mostly do. Gives how many cells that is.
static int add_alike(Cell *restrict into, const Cell *restrict from, int most, int64_t shift, double chance) {
    int at = 0;
    for (; at < most && into[at].total == from[at].total + shift; at++)
        into[at].chance.real += from[at].chance.real * chance;
    return at;
}

void scatter_add(Scatter *into, Arithmetic *arithmetic, const Scatter *from, int64_t shift, Number chance) {
    for (int other = 0, own = seek(into, from->cells[0].total + shift); other < from->count;) {
        int64_t total = from->cells[other].total + shift;
        while (own < into->count && into->cells[own].total < total) own++;
        if (own == into->count || into->cells[own].total != total) widen(into, arithmetic, from, shift);
        if (arithmetic->exact) {
            number_add_product(arithmetic, &into->cells[own++].chance, from->cells[other++].chance, chance);
            continue;
        }
        int added = add_alike(into->cells + own, from->cells + other, MIN(into->count - own, from->count - other),
                              shift, chance.real);
        own += added;
        other += added;
        arithmetic_count_products(arithmetic, added);
    }
    if (!arithmetic->exact) into->sum += from->sum * chance.real;
}

double scatter_trim(Scatter *scatter) {
    int first = 0, end = scatter->count;
    double lost = 0;
    if (end <= SHORT_SCATTER) return 0;
    while (first < end && scatter->cells[first].chance.real < NEGLIGIBLE) lost += scatter->cells[first++].chance.real;
    while (first < end && scatter->cells[end - 1].chance.real < NEGLIGIBLE) lost += scatter->cells[--end].chance.real;
    if (first) memmove(scatter->cells, scatter->cells + first, (end - first) * sizeof(Cell));
    scatter->count = end - first;
    return lost;
}
