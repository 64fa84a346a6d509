// The cells of each colour are one path, with a stroke for each run of them along a row. That takes a tenth of the
// bytes of gnuplot's boxes, so that a page can hold a map of 200 by 200.
#include "runner/present/report/charts/figure.h"

#include "runner/base/estimate.h"

enum {
    EMPTY = -1,
    SHADES = 49, // odd, so that one of them is the middle
    MOST_PLAIN_CELLS = 400,
    MOST_CELLS_WITH_TEXT = 2048,
    LONGEST_CELL = 130,
    LONGEST_UPRIGHT_NAME = 280,
    WIDEST_CELL = 84,
    TALLEST_CELL = 40,
    GAP = 5, // between the cells and their labels
};

static double cell_value(const Mark *mark) { return isnan(mark->exact) ? mark->y : mark->exact; }

static bool has_outcomes(const Plot *plot) { return category_count(&plot->outcomes) > 0; }

static Extent coloured_values(const Plot *plot) {
    return isnan(plot->section->y_from) ? plot->values : (Extent){plot->section->y_from, plot->section->y_to};
}

// The value on which the colours are centred, or NAN.
static double middle_of(const Plot *plot) {
    if (isfinite(plot->baselines.to) && !reals_differ(plot->baselines.from, plot->baselines.to))
        return plot->baselines.to;
    return coloured_values(plot).from < 0 && coloured_values(plot).to > 0 ? 0 : NAN;
}

// Values on both sides of a natural middle get two hues, and others one scale from dark to light.
static Scale scale_of(const Plot *plot) {
    Extent values = isinf(plot->values.to) ? (Extent){0, 0} : coloured_values(plot);
    double middle = middle_of(plot), reach = fmax(values.to - middle, middle - values.from);
    if (!isnan(middle)) values = (Extent){middle - reach, middle + reach};
    if (reals_differ(values.from, values.to)) return (Scale){values, plot->logarithmic};
    double half = fmax(fabs(values.from), 1) / 2;
    return (Scale){{values.from - half, values.to + half}};
}

static int shade_of(const Plot *plot, const Scale *scale, const Mark *mark) {
    if (isnan(cell_value(mark))) return EMPTY;
    if (has_outcomes(plot)) return (int)cell_value(mark);
    double share = scale_share(scale, cell_value(mark));
    return isnan(share) ? 0 : (int)lround(CLAMP(share, 0, 1) * (SHADES - 1));
}

// The greys take no colour from the others.
static uint32_t outcome_colour(const Categories *outcomes, int outcome) {
    int count = category_count(outcomes), either = category_place(outcomes, EITHER),
        depends = category_place(outcomes, DEPENDS);
    if (outcome == either || outcome == depends) return outcome == either ? 0xdde1e8 : 0xaab2c0;
    return series_colour(outcome - (either < outcome) - (depends < outcome),
                         count - (either < count) - (depends < count), false);
}

static uint32_t colour_of(const Plot *plot, int shade) {
    if (has_outcomes(plot)) return outcome_colour(&plot->outcomes, shade);
    return (isnan(middle_of(plot)) ? ordered_colour : diverging_colour)((double)shade / (SHADES - 1));
}

static Digits value_text(const Plot *plot, double value) {
    int digits = plot_digits(plot, CELL_DIGITS);
    if (digits > CELL_DIGITS || fmax(plot->values.to, -plot->values.from) < 5e-4) return real_text(value, digits);
    if (fabs(value) < 1 && value != 0) return digits_printf("%.3f", fabs(value) < 5e-4 ? 0 : value);
    return digits_printf(fabs(value) >= 100 && fabs(value) < 1e6 ? "%.0f" : "%.3g", value);
}

bool heatmap_writes_cells(const Plot *plot) {
    return plot->section->columns[ROLE_CELL] && plot->rows - plot->left_out <= MOST_CELLS_WITH_TEXT;
}

// The section's own text, or else the value, or the letter that stands for it.
static const char *cell_text(Arena *arena, const Plot *plot, const Mark *mark, bool letters) {
    if (isnan(cell_value(mark))) return "";
    const Categories *outcomes = letters ? &plot->letters : &plot->outcomes;
    const char *text = heatmap_writes_cells(plot) ? mark->cell
                       : has_outcomes(plot)       ? category_text(outcomes, (int)cell_value(mark))
                                                  : arena_text(arena, value_text(plot, cell_value(mark)).text);
    return text_fitted(arena, text, LONGEST_CELL, SMALL_FONT);
}

static int widest_text(Arena *arena, const Plot *plot, bool letters) {
    int widest = 0;
    for (guint at = 0; at < plot->marks->len; at++)
        widest = MAX(widest, text_pixels(cell_text(arena, plot, plot_mark(plot, at), letters), SMALL_FONT));
    return widest + 1;
}

typedef struct {
    int left;                         // of the cells
    double least_width, least_height; // of a cell
} Needs;

static int room_for_row_names(int width) { return width * 2 / 5; }

// Numbers along a side may be skipped, but every name must show, and so must a section's own texts.
static Needs needs_of(Arena *arena, const Plot *plot, int width) {
    const Categories *rows = &plot->axes[AXIS_SERIES];
    Wrapped name = text_largest(arena, category_texts(rows), room_for_row_names(width), 3);
    Needs needs = {name.pixels + GAP + 2, plot->axes[AXIS_X].numeric ? 1 : FONT_SIZE + 3,
                   rows->numeric ? 1 : name.count * (LINE_HEIGHT - 2) + 3};
    if (!heatmap_writes_cells(plot)) return needs;
    needs.least_width = fmax(needs.least_width, widest_text(arena, plot, false));
    needs.least_height = fmax(needs.least_height, SMALL_FONT + 4);
    return needs;
}

static int room_across(const Needs *needs, int width) { return width - needs->left - 4; }

int heatmap_room(Arena *arena, const Plot *plot, PlotAxis axis, int width) {
    Needs needs = needs_of(arena, plot, width);
    return MAX(
        1, (int)(axis == AXIS_X ? room_across(&needs, width) / needs.least_width : TALLEST_PLOT / needs.least_height));
}

typedef struct {
    Canvas *canvas;
    const Plot *plot;
    Scale scale;
    int left, top;
    double cell_width, cell_height;
    bool letters;  // stand for names that would not fit in a cell
    bool sampled;  // only some cells have their text
    int text_room; // the pixels of the widest text
} Map;

// The colours reach as far to either side of their middle, but the key has only those that are used.
static Scale key_scale(const Map *map) {
    Extent used = coloured_values(map->plot);
    if (isnan(middle_of(map->plot))) return map->scale;
    extent_include(&used, middle_of(map->plot));
    return reals_differ(used.from, used.to) ? (Scale){used} : map->scale;
}

static const char *key_text(const Map *map, int outcome) {
    const char *name = category_text(&map->plot->outcomes, outcome),
               *letter = category_text(&map->plot->letters, outcome);
    return map->letters && strcmp(name, letter) != 0 ? arena_format(map->canvas->arena, "%s: %s", letter, name) : name;
}

static void draw_key(const Map *map) {
    enum { BAR_HEIGHT = 10, LONGEST_BAR = 400 };
    Canvas *canvas = map->canvas;
    const Plot *plot = map->plot;
    canvas_title_left(canvas, plot->section->columns[ROLE_Y]);
    Legend legend = {canvas};
    for (int at = 0; at < category_count(&plot->outcomes); at++)
        legend_add(&legend, SWATCH_BOX, colour_of(plot, at), key_text(map, at));
    if (has_outcomes(plot)) return;

    Scale key = key_scale(map);
    double first = scale_share(&map->scale, key.extent.from), last = scale_share(&map->scale, key.extent.to);
    int left = scale_tics(&key, 8, false).pixels / 2 + 2, length = MIN(canvas->width - 2 * left, LONGEST_BAR);
    for (int shade = 0; shade < SHADES; shade++) {
        int from = left + length * shade / SHADES, to = left + length * (shade + 1) / SHADES;
        g_string_append_printf(canvas->body, "<path d=\"M%d %dH%dv%dH%dz\" fill=\"#%06x\"/>", from, canvas->height + 2,
                               to + (shade < SHADES - 1), BAR_HEIGHT, from,
                               colour_of(plot, (int)lround(first * (SHADES - 1) + (last - first) * shade)));
    }
    canvas->height += BAR_HEIGHT + 4;
    Tics tics = scale_tics_across(&key, length, false);
    for (int at = 0; at < tics.count; at++)
        canvas_text(canvas, left + scale_share(&key, tics.values[at]) * length, canvas->height + LINE_HEIGHT / 2.0,
                    ALIGN_MIDDLE, tics.labels[at].text);
    canvas->height += LINE_HEIGHT;
}

// A cell stays empty where the query has no row for it.
static void draw_cells(const Map *map) {
    const Plot *plot = map->plot;
    int columns = plot_count(plot, AXIS_X), cells = columns * plot_count(plot, AXIS_SERIES);
    g_autofree int *shades = g_new(int, cells);
    for (int at = 0; at < cells; at++) shades[at] = EMPTY;
    FOR_EACH (const Mark, mark, plot->marks)
        shades[mark->places[AXIS_SERIES] * columns + mark->places[AXIS_X]] = shade_of(plot, &map->scale, mark);
    bool gaps = map->cell_width >= 10 && map->cell_height >= 10;
    GString *paths[SHADES] = {0};
    for (int at = 0, end = 1; at < cells; at = end++) {
        if (shades[at] == EMPTY) continue;
        while (!gaps && end % columns && shades[end] == shades[at]) end++;
        if (!paths[shades[at]]) paths[shades[at]] = arena_string(map->canvas->arena);
        g_string_append_printf(paths[shades[at]], "M%d %dh%.3g", at % columns, at / columns,
                               gaps ? 1 - 1 / map->cell_width : end - at);
    }
    GString *svg = map->canvas->body;
    g_string_append_printf(svg,
                           "<g class=\"cells\" transform=\"translate(%d %g) scale(%g %g)\" stroke-width=\"%.3g\"%s>",
                           map->left, map->top + map->cell_height / 2, map->cell_width, map->cell_height,
                           gaps ? 1 - 1 / map->cell_height : 1, gaps ? "" : " shape-rendering=\"crispEdges\"");
    for (int shade = 0; shade < SHADES; shade++)
        if (paths[shade])
            g_string_append_printf(svg, "<path stroke=\"#%06x\" d=\"%s\"/>", colour_of(plot, shade), paths[shade]->str);
    g_string_append(svg, "</g>");
}

// Where labels of this size would touch, every 2nd, 5th, 10th, ... is shown, starting from a round number.
static bool is_labelled(const Categories *side, int place, double cell, int label) {
    int every = 1;
    for (int nth = 0; every * cell < label; nth++) every = nth % 3 == 1 ? every * 5 / 2 : every * 2;
    if (every == 1) return true;
    int middle = category_count(side) / 2;
    double step = middle ? category_number(side, middle) - category_number(side, middle - 1) : 1,
           past_round = fmod(round(category_number(side, middle) / step), every);
    return (place - middle + (isfinite(past_round) ? (int)past_round : 0)) % every == 0;
}

static void plan_texts(Map *map) {
    const Plot *plot = map->plot;
    bool own = heatmap_writes_cells(plot), low = map->cell_height < SMALL_FONT + (has_outcomes(plot) ? 1 : 3);
    bool many = plot->marks->len > (has_outcomes(plot) ? MOST_CELLS_WITH_TEXT : MOST_PLAIN_CELLS);
    map->letters = !own && has_outcomes(plot) &&
                   (many || low || widest_text(map->canvas->arena, plot, false) + 2 > map->cell_width);
    map->text_room = widest_text(map->canvas->arena, plot, map->letters);
    map->sampled = !own && (many || low || map->text_room + (map->letters ? 0 : 2) > map->cell_width);
}

// A map with no room for all its texts has those of evenly spaced cells, so that it can be read without its colours.
static bool is_sample(const Map *map, const Mark *mark, double x, double y) {
    const Categories *columns = &map->plot->axes[AXIS_X], *rows = &map->plot->axes[AXIS_SERIES];
    int apart = map->letters ? 14 : 24;
    double half_width = map->text_room / 2.0, half_height = SMALL_FONT / 2.0;
    return is_labelled(columns, mark->places[AXIS_X], map->cell_width, map->text_room + apart) &&
           is_labelled(rows, mark->places[AXIS_SERIES], map->cell_height, SMALL_FONT + apart) && x >= half_width &&
           x + half_width <= category_count(columns) * map->cell_width && y >= half_height &&
           y + half_height <= category_count(rows) * map->cell_height;
}

static void write_cells(const Map *map) {
    Canvas *canvas = map->canvas;
    const Plot *plot = map->plot;
    for (int dark = 0; dark <= 1; dark++) {
        g_string_append_printf(canvas->body, "<g font-size=\"%d\" fill=\"%s\"" ALIGN_MIDDLE ">", SMALL_FONT,
                               dark ? "#fff" : "#1c2430");
        FOR_EACH (const Mark, mark, plot->marks) {
            int shade = shade_of(plot, &map->scale, mark);
            double x = (mark->places[AXIS_X] + 0.5) * map->cell_width,
                   y = (mark->places[AXIS_SERIES] + 0.5) * map->cell_height;
            if (shade == EMPTY || colour_is_dark(colour_of(plot, shade)) != dark ||
                (map->sampled && !is_sample(map, mark, x, y)))
                continue;
            const char *text = cell_text(canvas->arena, plot, mark, map->letters);
            if (*text) canvas_text(canvas, map->left + x - 0.5, map->top + y, "", text);
        }
        g_string_append(canvas->body, "</g>");
    }
}

static void write_row_names(const Map *map) {
    const Categories *rows = &map->plot->axes[AXIS_SERIES];
    for (int at = 0; at < category_count(rows); at++) {
        if (!is_labelled(rows, at, map->cell_height, FONT_SIZE + 2)) continue;
        Wrapped name =
            text_wrapped(map->canvas->arena, category_text(rows, at), room_for_row_names(map->canvas->width), 3);
        canvas_lines(map->canvas, map->left - GAP, map->top + (at + 0.5) * map->cell_height, ALIGN_END, &name);
    }
}

static void write_column_names(const Map *map) {
    Canvas *canvas = map->canvas;
    const Categories *columns = &map->plot->axes[AXIS_X];
    const char *const *names = category_texts(columns);
    int room = columns->numeric ? canvas->width : (int)map->cell_width - 3, top = canvas->height + 3;
    bool level = text_largest(canvas->arena, names, room, 2).whole;
    if (!level) room = LONGEST_UPRIGHT_NAME;
    Wrapped largest = text_largest(canvas->arena, names, room, level ? 2 : 1);
    for (int at = 0; at < category_count(columns); at++) {
        double x = map->left + (at + 0.5) * map->cell_width;
        if (columns->numeric && !is_labelled(columns, at, map->cell_width, largest.pixels + 6)) continue;
        Wrapped name = text_wrapped(canvas->arena, names[at], room, level ? 2 : 1);
        if (level && (x < name.pixels / 2.0 || x > canvas->width - name.pixels / 2.0)) continue;
        if (level)
            canvas_lines(canvas, x, top + name.count * LINE_HEIGHT / 2.0, ALIGN_MIDDLE, &name);
        else
            canvas_text_upwards(canvas, x, top + 2, ALIGN_END, name.lines[0]);
    }
    canvas->height = top + 2 + (level ? largest.count * LINE_HEIGHT : largest.pixels + 3);
}

void heatmap_draw(Canvas *canvas, const Plot *plot) {
    int columns = plot_count(plot, AXIS_X), rows = plot_count(plot, AXIS_SERIES);
    Needs needs = needs_of(canvas->arena, plot, canvas->width);
    Map map = {canvas, plot, scale_of(plot), needs.left};
    double widest =
        fmax(WIDEST_CELL, plot->marks->len <= MOST_PLAIN_CELLS ? widest_text(canvas->arena, plot, false) + 8 : 0);
    map.cell_width = fmin((double)room_across(&needs, canvas->width) / columns, fmax(widest, needs.least_width));
    // Cells are square where they can be, and taller where the whole would otherwise be a thin strip.
    map.cell_height = fmin(fmax(map.cell_width, 120.0 / rows), fmin(TALLEST_CELL, (double)TALLEST_PLOT / rows));
    map.cell_height = fmax(map.cell_height, needs.least_height);
    plan_texts(&map);
    draw_key(&map);
    if (map.sampled && map.text_room > map.cell_width)
        canvas_title_left(canvas, "Each label is for the cell beneath it.");
    canvas->height += 6;
    canvas_title_left(canvas, plot->section->columns[ROLE_SERIES]);
    map.top = canvas->height + (map.cell_height < FONT_SIZE ? 8 : 3);
    draw_cells(&map);
    write_cells(&map);
    write_row_names(&map);
    canvas->height = map.top + (int)ceil(rows * map.cell_height);
    write_column_names(&map);
    canvas_title_around(canvas, map.left + columns * map.cell_width / 2, plot->section->columns[ROLE_X]);
}
