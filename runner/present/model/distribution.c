// A distribution's median and spread, the chance of each value, and the chance of at least each value.
#include "runner/present/model/composer.h"

// Without .distribution
static const char *metric_of(const Composer *composer, const SeriesInfo *series) {
    return compose(composer, "%.*s", (int)(strlen(series->metric) - strlen(".distribution")), series->metric);
}

static GArray *dimensions_of(const Composer *composer, const SeriesInfo *series, bool from_json) {
    GArray *dimensions = point_dimensions(composer, from_json, NULL);
    if (series->item) add_dimension(composer, dimensions, series->item, "item");
    return dimensions;
}

static const char *rows_in(const Composer *composer, const char *view, const SeriesInfo *series) {
    return compose(composer, "%s AND metric = %s", rows_of_view(composer, view),
                   quoted_text(composer, metric_of(composer, series)));
}

static void add_spreads(Composer *composer, const Topic *topic, const char *description) {
    GString *title = g_string_append(arena_string(composer->arena), description);
    Section *section = add_section(composer, NULL, topic->table);
    if (!topic->places) {
        section->facts = topic->table;
        g_string_replace(title, "{", "{{", 0);
        g_string_replace(title, "}", "}}", 0);
    }
    section->title = g_string_append(title, ": the median and the spread")->str;
    section->text =
        compose(composer, "%sIn the table, sd is the standard deviation, and 5%% to 95%% are percentiles.%s",
                section->facts ? "The median is {median}, and at least nine in ten lie from {5%} to {95%}. " : "",
                topic->series->exact ? "" : " All are simulated.");
}

// The values to draw. A long tail would squeeze the rest into a corner, so it is left out if it takes up most of them.
typedef struct {
    int64_t from, to;
    bool trimmed;
} ValueRange;

static ValueRange range_of(Composer *composer, const char *rows) {
    const Datum *all = ask(composer, "SELECT min(item2), max(item2) %s", rows);
    const Datum *likely =
        ask(composer, "SELECT min(item2), max(item2) %s AND value * 1000 > (SELECT max(value) %s)", rows, rows);
    bool trimmed = all[1].real - all[0].real > fmax(2 * (likely[1].real - likely[0].real), 60);
    return (ValueRange){likely[0].whole, likely[1].whole, trimmed};
}

static const char *within(const Composer *composer, const char *rows, const char *column, ValueRange range) {
    return range.trimmed ? compose(composer, "%s AND %s BETWEEN %" G_GINT64_FORMAT " AND %" G_GINT64_FORMAT, rows,
                                   column, range.from, range.to)
                         : rows;
}

// The view `distributions` sums from both ends, and sorts all its columns for each. That is slow for very many values,
// so those are summed in the chart's own query.
static void add_at_least(Composer *composer, const SeriesInfo *series, const char *description, const char *results,
                         ValueRange range) {
    bool is_long = !range.trimmed && (double)range.to - (double)range.from > MOST_LINE_POINTS;
    Question question = {compose(composer, "%s: the chance of at least so much", description),
                         dimensions_of(composer, series, !is_long),
                         ARRANGE_LAST_ACROSS,
                         "at_least",
                         "Chance of at least this value",
                         .has_methods = true,
                         .is_curve = true};
    if (is_long) {
        question.value =
            compose(composer, "sum(value) OVER (PARTITION BY %smethod ORDER BY item2 DESC ROWS UNBOUNDED PRECEDING)",
                    dimension_keys(composer, question.dimensions));
        question.rows = results;
        question.order = "item2";
    } else {
        const char *quick_rows =
            compose(composer,
                    "FROM (SELECT label, params, item, item2 AS value, run, role, series FROM _values)"
                    " WHERE run = %" G_GINT64_FORMAT " AND role < 2 AND series = %d",
                    composer->run->id, series->series);
        question.rows = within(composer, rows_in(composer, "distributions", series), "value", range);
        question.quick_rows = within(composer, quick_rows, "value", range);
    }
    add_dimension(composer, question.dimensions, description, is_long ? "item2" : "value");
    add_chart(composer, &question);
}

static void add_distribution_sections(Composer *composer, const Topic *topic) {
    const SeriesInfo *series = topic->series;
    const char *description =
        ask(composer, "SELECT nullif(description, '') FROM _series WHERE run = %" G_GINT64_FORMAT " AND metric = %s",
            composer->run->id, quoted_text(composer, metric_of(composer, series)))
            ->text;
    if (!description) description = metric_of(composer, series);
    add_spreads(composer, topic, description);

    const char *rows =
        compose(composer, "FROM %s WHERE metric = %s", composer->view, quoted_text(composer, series->metric));
    ValueRange range = range_of(composer, rows);
    GArray *dimensions = dimensions_of(composer, series, false);
    bool several = dimensions->len > 0;
    add_dimension(composer, dimensions, description, "item2");
    Section *chances = add_chart(composer, &(Question){topic->title, dimensions, ARRANGE_LAST_ACROSS, "value", "Chance",
                                                       within(composer, rows, "item2", range), .has_intervals = true,
                                                       .has_methods = true, .is_curve = several});
    if (range.trimmed)
        chances->text = compose(composer,
                                "The charts show the values from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                                ". Each of the others has under a thousandth of the greatest chance.",
                                range.from, range.to);
    add_at_least(composer, series, description, rows, range);
}

// A row for each point and item, which is the exact one where there are two.
void add_distribution(Composer *composer, const SeriesInfo *series) {
    const GArray *dimensions = dimensions_of(composer, series, true);
    bool both = series->simulated && series->exact;
    GString *table = arena_string(composer->arena);
    // What rounding leaves of terms that cancel would be shown as a tiny mean.
    g_string_printf(table,
                    "SELECT %siif(abs(mean) < 1e-12 * sd, 0.0, mean) AS mean, sd,\n"
                    "       p5 AS \"5%%\", p25 AS \"25%%\", median, p75 AS \"75%%\", p95 AS \"95%%\"%s\n%s",
                    dimension_columns(composer, dimensions),
                    both ? ",\n       iif(min(method) = 'exact', 'exact', 'simulated') AS method" : "",
                    rows_in(composer, "summaries", series));
    if (composer->by_number) {
        // Percentiles are worked out only for the points that have room.
        const Datum *last =
            ask(composer, "SELECT max(point) FROM (SELECT DISTINCT point FROM %s WHERE series = %d LIMIT %u)",
                composer->view, series->series, composer->most_rows + 1);
        g_string_append_printf(
            table, " AND _summaries.point <= %" G_GINT64_FORMAT " GROUP BY _summaries.point, _summaries.item",
            last->whole);
    } else if (both) {
        g_string_append_printf(table, "\nGROUP BY %smetric", dimension_keys(composer, dimensions));
    }
    add_topic(composer,
              (Topic){series->metric, series->description, NULL, table->str, dimensions->len, composer->most_rows,
                      query_for_all(composer, NULL, series->metric), series, true, add_distribution_sections});
}
