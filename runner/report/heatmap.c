#include "runner/report/chart.h"

#include "runner/base/estimate.h"
#include "runner/base/text.h"

#include <math.h>

enum { CELL_FONT = 12, CELL_CHARACTER = 7, BAR_ROOM = 100, BAR_DIGITS = 4, LONGEST_CELL = 20, MOST_PLAIN_CELLS = 400 };

enum { LEAST_HEIGHT = 130 };

// Values on both sides of a natural middle get two hues, and others one scale from dark to light.
typedef struct {
    double from, to;
    bool diverging;
} Scale;

static double cell_value(const Mark *mark) { return isnan(mark->exact) ? mark->y : mark->exact; }

static Scale scale_of(const Plot *plot) {
    const Section *section = plot->section;
    Scale scale = {INFINITY, -INFINITY};
    for (guint at = 0; at < plot->marks->len; at++)
        scale =
            (Scale){fmin(scale.from, cell_value(plot_mark(plot, at))), fmax(scale.to, cell_value(plot_mark(plot, at)))};
    if (!isnan(section->y_from)) scale = (Scale){section->y_from, section->y_to};
    double middle = !isnan(section->baseline) ? section->baseline : scale.from < 0 && scale.to > 0 ? 0 : NAN;
    double reach = fmax(scale.to - middle, middle - scale.from);
    if (reals_differ(middle - reach, middle + reach)) return (Scale){middle - reach, middle + reach, true};
    return reals_differ(scale.from, scale.to)
               ? scale
               : (Scale){scale.from - fmax(fabs(scale.from), 1) / 2, scale.to + fmax(fabs(scale.from), 1) / 2};
}

static uint32_t colour_at(const Scale *scale, double shade) {
    static const uint32_t two_hues[] = {0xb35806, 0xf1b865, 0xf4f4f4, 0x7fb8dc, 0x0a5a96};
    return scale->diverging ? blend_colours(two_hues, G_N_ELEMENTS(two_hues), shade) : ordered_colour(shade);
}

static bool is_dark(uint32_t colour) {
    return 0.299 * (colour >> 16) + 0.587 * (colour >> 8 & 0xff) + 0.114 * (colour & 0xff) < 135;
}

// The section's own text; else the value, where the cells are few enough to have room for it.
static char *cell_text(const Plot *plot, const Mark *mark) {
    if (plot->section->columns[ROLE_CELL]) return g_strdup(mark->cell);
    if (category_count(&plot->x) > 13 || plot->marks->len > MOST_PLAIN_CELLS) return g_strdup("");
    double value = cell_value(mark);
    int digits = plot_digits(plot, CELL_DIGITS);
    if (digits > CELL_DIGITS || fmax(plot->values.to, -plot->values.from) < 5e-4)
        return g_strdup(real_text(value, digits).text);
    if (fabs(value) < 1 && value != 0) return g_strdup_printf("%.3f", fabs(value) < 5e-4 ? 0 : value);
    return g_strdup_printf(fabs(value) >= 100 && fabs(value) < 1e6 ? "%.0f" : "%.3g", value);
}

static void set_layout(Drawing *drawing, const Plot *plot) {
    int bar_room = BAR_ROOM + (plot_digits(plot, BAR_DIGITS - 1) - (BAR_DIGITS - 1)) * CELL_CHARACTER;
    int columns = category_count(&plot->x), rows = category_count(&plot->series), widest_cell = 0;
    for (guint at = 0; at < plot->marks->len; at++) {
        g_autofree char *text = cell_text(plot, plot_mark(plot, at));
        widest_cell = MAX(widest_cell, MIN(text_width(text), LONGEST_CELL));
    }
    int left = 44 + widest_category(&plot->series) * CHARACTER_WIDTH,
        label = widest_category(&plot->x) * CHARACTER_WIDTH + 4;
    int cell_width = MAX(MIN((CHART_WIDTH - left - bar_room) / columns, 90), MAX(widest_cell * CELL_CHARACTER + 6, 6));
    int cell_height = CLAMP(MIN(MAX(cell_width * 3 / 4, LEAST_HEIGHT / rows), 480 / rows),
                            plot->series.numeric && !widest_cell ? 6 : 18, 44);
    bool upright = label <= cell_width || plot->x.numeric;
    if (!upright) cell_width = MAX(cell_width, FONT_SIZE + 3);
    int bottom = upright ? 54 : 38 + label, width = columns * cell_width, height = rows * cell_height,
        bar_height = MAX(height, LEAST_HEIGHT);
    drawing->width = MAX(left + width + bar_room, 320);
    drawing->height = bottom + bar_height + 12;

    double across = 1.0 / drawing->width, up = 1.0 / drawing->height;
    drawing_set(
        drawing,
        "set lmargin at screen %g\nset rmargin at screen %g\nset bmargin at screen %g\nset tmargin at screen %g",
        left * across, (left + width) * across, bottom * up, (bottom + height) * up);
    drawing_set(drawing, "set colorbox user origin %g, %g size %g, %g noborder", (left + width + 12) * across,
                bottom * up, 12 * across, bar_height * up);
    set_category_tics(drawing, 'x', &plot->x,
                      upright && label > cell_width ? (label + CHARACTER_WIDTH + cell_width - 1) / cell_width : 1,
                      upright ? "offset 0,0.3" : "rotate by 90 right");
    set_category_tics(drawing, 'y', &plot->series, (FONT_SIZE + 1 + cell_height) / cell_height, "offset 0.4,0");
    const char *const *names = plot->section->columns;
    int side = (bar_height + bottom) / 9;
    drawing_set(drawing, "set label %s at screen %g, %g center", drawing_text(drawing, names[ROLE_X], LONGEST_TITLE),
                (left + width / 2.0) * across, 14 * up);
    drawing_set(drawing, "set label %s at screen %g, 0.5 center rotate by 90",
                drawing_text(drawing, names[ROLE_SERIES], side), 12 * across);
    drawing_set(drawing, "set label %s at screen %g, 0.5 center rotate by 90",
                drawing_text(drawing, names[ROLE_Y], side), (left + width + bar_room - 12) * across);
    drawing_set(drawing, "set xrange [-0.5:%g]\nset yrange [%g:-0.5]", columns - 0.5, rows - 0.5);
}

static void draw_texts(Drawing *drawing, const Plot *plot, const Scale *scale, bool on_dark) {
    bool any = false;
    for (guint at = 0; at < plot->marks->len; at++) {
        const Mark *mark = plot_mark(plot, at);
        g_autofree char *text = cell_text(plot, mark);
        if (!*text ||
            is_dark(colour_at(scale, (cell_value(mark) - scale->from) / (scale->to - scale->from))) != on_dark)
            continue;
        if (!any) drawing_data(drawing);
        any = true;
        drawing_set(drawing, "%d %d %s", mark->x, mark->series, drawing_text(drawing, text, LONGEST_CELL));
    }
    if (any)
        drawing_layer(drawing, "using 1:2:3 with labels font ',%d' textcolor %s", CELL_FONT,
                      on_dark ? "'#ffffff'" : INK);
}

// Boxes in place of an image leave a cell empty where the query has no row for it.
void draw_heatmap(Drawing *drawing, const Plot *plot) {
    Scale scale = scale_of(plot);
    drawing_set(drawing,
                "unset key\nset border 0\nset tics nomirror textcolor " INK
                "\nset cbtics scale 0 font ',%d' offset -0.6,0",
                CELL_FONT);
    drawing_set(drawing, "set palette maxcolors 48 defined (0 '#%06x', 1 '#%06x', 2 '#%06x', 3 '#%06x', 4 '#%06x')",
                colour_at(&scale, 0), colour_at(&scale, 0.25), colour_at(&scale, 0.5), colour_at(&scale, 0.75),
                colour_at(&scale, 1));
    drawing_set(drawing, "set cbrange [%.17g:%.17g]", scale.from, scale.to);
    set_number_tics(drawing, "cb", (Extent){scale.from, scale.to}, tic_step(scale.to - scale.from, 5), BAR_DIGITS);
    set_layout(drawing, plot);
    drawing_data(drawing);
    for (guint at = 0; at < plot->marks->len; at++)
        drawing_set(drawing, "%d %d %.17g", plot_mark(plot, at)->x, plot_mark(plot, at)->series,
                    cell_value(plot_mark(plot, at)));
    drawing_layer(drawing, "using 1:2:(0.48):(0.47):3 with boxxyerror linecolor palette fillstyle solid noborder");
    draw_texts(drawing, plot, &scale, false);
    draw_texts(drawing, plot, &scale, true);
}
