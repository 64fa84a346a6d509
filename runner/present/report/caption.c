#include "runner/present/report/section.h"

#include "runner/base/estimate.h"
#include "runner/present/report/charts/chart.h"
#include "runner/present/report/charts/figure.h"
#include "runner/store/series.h"

// `low` and `high` may be any two columns, such as percentiles. They are intervals only if they come from the store's.
static bool has_store_intervals(const Section *section) {
    g_autofree char *sql = g_ascii_strdown(section->sql, -1);
    return strstr(sql, "ci_low") || text_same(section->columns[ROLE_LOW], "ci_low");
}

// Without a column `method`, only the run and the query's words say where the values come from.
static void tell_lack_of_intervals(GString *caption, const Plot *plot, const char *method) {
    const char *sql = plot->section->sql;
    if (plot->reads_strategies) return; // solved by any method
    bool asks_for_exact = strstr(sql, "'exact'") && !strstr(sql, "'simulate'");
    if (plot->has_methods ? plot->any_simulated : strcmp(method, "simulate") == 0)
        g_string_append(caption, plot->any_exact ? "No interval is shown for the simulated values. "
                                                 : "The values are simulated, and no interval is shown. ");
    else if (!plot->has_methods && strcmp(method, "both") == 0 && !asks_for_exact)
        g_string_append(caption, "Some values may be simulated, and no interval is shown. ");
}

static void tell_certainty(GString *caption, const Plot *plot, const char *method) {
    const Section *section = plot->section;
    bool intervals = plot->any_interval && has_store_intervals(section);
    if (plot->any_exact && (!plot->any_simulated || section->chart == CHART_HEATMAP))
        g_string_append(caption, plot->any_simulated ? "Cells are exact where the solver has an answer. "
                                                     : "The values are exact. ");
    if (plot->any_interval && !intervals && section->chart != CHART_HEATMAP)
        g_string_append_printf(caption, "%s run from “%s” to “%s”. ",
                               section->chart == CHART_LINE ? "Bands" : "Whiskers", section->columns[ROLE_LOW],
                               section->columns[ROLE_HIGH]);
    if (!intervals)
        tell_lack_of_intervals(caption, plot, method);
    else if (section->chart == CHART_HEATMAP)
        g_string_append_printf(
            caption, "Simulated cells have 95%% intervals of up to ± %.2g, so smaller differences may be chance. ",
            plot->widest_half);
    else
        g_string_append_printf(caption, "%s are 95%% intervals. ",
                               section->chart == CHART_LINE && plot_count(plot, AXIS_X) > 1 ? "Bands" : "Whiskers");
}

static void tell_baseline(GString *caption, const Plot *plot) {
    const char *name = plot->section->columns[ROLE_BASELINE];
    bool level = !reals_differ(plot->baselines.from, plot->baselines.to), map = plot->section->chart == CHART_HEATMAP;
    if (isinf(plot->baselines.to) || (map && !level && !figure_has_own_scales(plot))) return;
    g_string_append(caption, map ? "The colours are centred on " : "The dashed line is at ");
    if (name) g_string_append_printf(caption, "the %s%s", name, level ? ", " : "");
    if (level) g_string_append(caption, real_text(plot->baselines.to, plot_digits(plot, 4)).text);
    g_string_append(caption, ". ");
}

static void tell_scale(GString *caption, const Plot *plot) {
    Extent extent = chart_scale(plot).extent;
    if (plot->logarithmic) g_string_append(caption, "The scale is logarithmic. ");
    if (plot->section->chart == CHART_BAR && (extent.from > 0 || extent.to < 0))
        g_string_append(caption, "The axis does not start at zero. ");
    if (figure_has_own_scales(plot) && isnan(plot->section->y_from))
        g_string_append(caption, "Each panel has its own scale. ");
}

static void tell_omissions(GString *caption, Page *page, const Plot *plot) {
    const Section *section = plot->section;
    if (plot->outside)
        g_string_append_printf(caption, "Values beyond the scale are cut off: %s of them. ",
                               rows_text(page, plot->outside));
    if (plot->blank)
        g_string_append_printf(caption, "%s: %s of them. ",
                               section->chart == CHART_HEATMAP ? "Cells with no value are empty"
                                                               : "Rows with no finite value are left out",
                               rows_text(page, plot->blank));
    if (plot->thinned)
        g_string_append_printf(caption, "Of %s rows, the highest and the lowest in each short stretch are drawn. ",
                               rows_text(page, plot->rows));
    if (plot->left_out || plot->rows_unread)
        g_string_append_printf(caption, "The chart has room for %s of %s rows; the rest are left out. ",
                               rows_text(page, plot->rows - plot->left_out), rows_text(page, plot->rows));
    if (plot->repeated)
        g_string_append_printf(caption, "%s more rows fall on marks already drawn, and are left out. ",
                               rows_text(page, plot->repeated));
    if (section->chart == CHART_HEATMAP && section->columns[ROLE_CELL] && !heatmap_writes_cells(plot))
        g_string_append(caption, "The cells are too many to hold their text. ");
}

// A run of both methods may have metrics that only the solver gives, such as counts of ways.
static const char *method_behind(const Writer *writer, const Plot *plot) {
    const StoredRun *run = writer->run;
    if (plot->has_methods || !run_simulates(run) || !run_solves(run)) return run->method;
    bool solved = false;
    const GArray *all = store_series(writer->store, writer->page->arena, run->id, false);
    FOR_EACH (const SeriesInfo, series, all) {
        if (!strstr(plot->section->sql, arena_format(writer->page->arena, "'%s'", series->metric))) continue;
        if (series->simulated) return run->method;
        solved = true;
    }
    return solved ? "exact" : run->method;
}

void caption_add(const Writer *writer, const Plot *plot) {
    Page *page = writer->page;
    g_autoptr(GString) caption = g_string_new(NULL);
    tell_certainty(caption, plot, method_behind(writer, plot));
    tell_baseline(caption, plot);
    tell_omissions(caption, page, plot);
    tell_scale(caption, plot);
    if (caption->len) page_note(page, "%s", g_strchomp(caption->str));
}
