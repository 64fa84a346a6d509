// Where one line stands out, the others share a colour. So every line has its name at its right end.
#include "runner/present/report/charts/chart.h"

enum { LEADER = 12, PITCH = SMALL_FONT + 2 };

static const char *name_of(const Chart *chart, int series) {
    return text_fitted(chart->canvas->arena, category_text(&chart->plot->axes[AXIS_SERIES], series),
                       chart->canvas->width / 4, SMALL_FONT);
}

int line_names_room(const Chart *chart) {
    int room = 0;
    for (int series = 0; chart->plot->featured >= 0 && series < plot_count(chart->plot, AXIS_SERIES); series++)
        room = MAX(room, LEADER + 4 + text_pixels(name_of(chart, series), SMALL_FONT));
    return room;
}

typedef struct {
    int series;
    double line, name; // how far down each is
} End;

static gint compare_ends(gconstpointer a, gconstpointer b) {
    const End *one = a, *other = b;
    return (one->line > other->line) - (one->line < other->line);
}

// From the top down.
static GArray *ends_of_lines(const Chart *chart) {
    const Plot *plot = chart->plot;
    GArray *ends = arena_array(chart->canvas->arena, sizeof(End));
    for (int series = 0; series < plot_count(plot, AXIS_SERIES); series++) {
        const Mark *last = NULL;
        FOR_EACH (const Mark, mark, plot->marks)
            if (mark->places[AXIS_SERIES] == series && (!last || mark->places[AXIS_X] > last->places[AXIS_X]))
                last = mark;
        if (!last) continue;
        double up = scale_share(&chart->y, mark_value(last));
        g_array_append_vals(ends, &(End){series, chart->bottom - CLAMP(up, 0, 1) * (chart->bottom - chart->top)}, 1);
    }
    g_array_sort(ends, compare_ends);
    return ends;
}

// Where there is no room for all, those in the middle go without.
void line_names_write(const Chart *chart) {
    if (chart->plot->featured < 0) return;
    GArray *all = ends_of_lines(chart);
    End *ends = (End *)(void *)all->data;
    while ((int)all->len > 1 + (chart->bottom - chart->top) / PITCH)
        g_array_remove_index(all, all->len / 2 - (ends[all->len / 2].series == chart->plot->featured));
    int count = (int)all->len;
    for (int at = 0; at < count; at++) ends[at].name = fmax(ends[at].line, at ? ends[at - 1].name + PITCH : 0);
    for (int at = count - 1; at >= 0; at--) {
        End *end = &ends[at];
        end->name = fmin(end->name, at + 1 < count ? end[1].name - PITCH : chart->bottom);
        g_string_append_printf(chart->canvas->body, "<path d=\"M%d %.1fL%d %.1f\" stroke=\"#%06x\"/>", chart->right,
                               end->line, chart->right + LEADER - 2, end->name, chart_colour(chart->plot, end->series));
        canvas_text(chart->canvas, chart->right + LEADER, end->name, " font-size=\"12\"", name_of(chart, end->series));
    }
}
