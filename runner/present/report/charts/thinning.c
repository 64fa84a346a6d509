#include "runner/present/report/charts/thinning.h"

#include "runner/present/report/charts/plot.h"

#include <math.h>

typedef struct {
    uint64_t line;
    double x, y;
    bool is_first;
} Sample;

struct Thinning {
    GArray *samples;
    guint room, first_left;
    Extent across;
    double stretch; // a power of two, so that a longer one is made of whole shorter ones; 0 at first
};

Thinning *thinning_new(Arena *arena, guint room, guint first) {
    return arena_copy(arena, Thinning, arena_array(arena, sizeof(Sample)), room, first, NO_EXTENT);
}

static gint compare_samples(gconstpointer a, gconstpointer b) {
    const Sample *one = a, *other = b;
    if (one->line != other->line) return one->line < other->line ? -1 : 1;
    return (one->x > other->x) - (one->x < other->x);
}

static void thin(GArray *array, double stretch) {
    Sample *samples = &g_array_index(array, Sample, 0);
    guint kept = 0;
    for (guint from = 0, to = 0, line_start = 0; from < array->len; from = to) {
        uint64_t line = samples[from].line;
        double place = floor(samples[from].x / stretch);
        guint lowest = from, highest = from;
        for (; to < array->len && samples[to].line == line && floor(samples[to].x / stretch) == place; to++) {
            if (samples[to].y < samples[lowest].y) lowest = to;
            if (samples[to].y > samples[highest].y) highest = to;
        }
        bool ends_line = to == array->len || samples[to].line != line;
        for (guint at = from; at < to; at++)
            if (at == lowest || at == highest || at == line_start || (ends_line && at + 1 == to) ||
                samples[at].is_first)
                samples[kept++] = samples[at];
        if (ends_line) line_start = to;
    }
    g_array_set_size(array, kept);
}

bool thinning_settle(Thinning *thinning) {
    double length = thinning->across.to - thinning->across.from;
    g_array_sort(thinning->samples, compare_samples);
    if (thinning->stretch == 0 && length > 0) thinning->stretch = ldexp(1, ilogb(length) - ilogb(thinning->room) - 1);
    while (thinning->samples->len > thinning->room && thinning->stretch > 0 && thinning->stretch < length) {
        thin(thinning->samples, thinning->stretch);
        if (thinning->samples->len > thinning->room) thinning->stretch *= 2;
    }
    return thinning->samples->len <= thinning->room;
}

bool thinning_add(Thinning *thinning, uint64_t line, double x, double y) {
    enum { BACKLOG = 4 };
    if (isnan(x)) return false;
    extent_include(&thinning->across, x);
    g_array_append_vals(thinning->samples, &(Sample){line, x, y, thinning->first_left > 0}, 1);
    thinning->first_left -= thinning->first_left > 0;
    return thinning->samples->len < BACKLOG * thinning->room || thinning_settle(thinning);
}

bool thinning_keeps(const Thinning *thinning, uint64_t line, double x) {
    return g_array_binary_search(thinning->samples, &(Sample){line, x}, compare_samples, NULL);
}
