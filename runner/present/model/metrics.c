// The topics of metrics, and of their differences from a baseline.
#include "runner/present/model/composer.h"

#define ALL_ZERO "It is 0 throughout."

// So is a metric of the seats in a game for one.
bool is_single_number(Composer *composer, const SeriesInfo *series) {
    if (composer->run->points > 1 || series->item2) return false;
    if (g_strcmp0(series->item, "seat") != 0) return !series->item;
    return ask(composer,
               "SELECT min(v.item IS 1) FROM _values AS v JOIN _series AS s USING (run, series) WHERE run = "
               "%" G_GINT64_FORMAT " AND role < 2 AND s.item = 'seat' AND (v.item NOT NULL OR series = %d)",
               composer->run->id, series->series)
        ->whole;
}

static const char *description_of(const SeriesInfo *series) {
    return *series->description ? series->description : series->metric;
}

const char *methods_side_by_side(const Composer *composer, bool simulated, bool exact) {
    return compose(composer, "%s%s%s",
                   simulated ? "max(value) FILTER (WHERE method = 'simulate') AS simulated,\n"
                               "       max(ci_low) FILTER (WHERE method = 'simulate') AS ci_low,\n"
                               "       max(ci_high) FILTER (WHERE method = 'simulate') AS ci_high"
                             : "",
                   simulated && exact ? ",\n       " : "",
                   exact ? "max(value) FILTER (WHERE method = 'exact') AS exact, max(fraction) AS fraction" : "");
}

// They share a table, and the first whose value tells something is also put into words.
void add_single_numbers(Composer *composer, const GArray *all) {
    GString *list = arena_string(composer->arena);
    const char *verdict = NULL;
    bool is_telling = false;
    for (guint at = 0; at < all->len; at++) {
        const SeriesInfo *series = series_in(all, at);
        if (!is_single_number(composer, series)) continue;
        const char *metric = quoted_text(composer, series->metric);
        g_string_append_printf(list, "%s(%u, %s, %s)", list->len ? ",\n      " : "", at, metric,
                               quoted_text(composer, series->description));
        if (is_telling || g_str_has_suffix(series->metric, ".gap")) continue;
        const Datum *value = ask(composer, "SELECT value, ci_low, ci_high FROM %s WHERE metric = %s ORDER BY method",
                                 composer->view, metric);
        is_telling = !is_win(series) || value->real < 1 - 1e-9;
        verdict = compose(composer, "%s: %s.", description_of(series),
                          is_win(series) ? percent_of(composer, value, NAN) : estimate_of(composer, value));
    }
    if (list->len == 0) return;
    const char *table = compose(composer,
                                "SELECT metric, %s,\n       m.column3 AS description\nFROM (VALUES %s) AS m\n"
                                "JOIN %s ON metric = m.column2 GROUP BY m.column1",
                                methods_side_by_side(composer, run_simulates(composer->run), run_solves(composer->run)),
                                list->str, composer->view);
    add_topic(composer, (Topic){NULL, "Results", verdict, table, .places = 1, .most_rows = all->len});
}

Question question_of(const Composer *composer, const SeriesInfo *series, bool differences) {
    GArray *dimensions = point_dimensions(composer, differences, NULL);
    if (series->item) add_dimension(composer, dimensions, series->item, "item");
    if (series->item2) add_dimension(composer, dimensions, series->item2, "item2");
    const char *from = differences ? compose(composer, "%s AND", rows_of_view(composer, "differences"))
                                   : compose(composer, "FROM %s WHERE", composer->view);
    const char *title = description_of(series),
               *rows = compose(composer, "%s metric = %s", from, quoted_text(composer, series->metric));
    Arrangement arrangement = series->item && series->item2 ? ARRANGE_SQUARE : ARRANGE_FREE;
    return (Question){title,
                      dimensions,
                      arrangement,
                      "value",
                      title,
                      rows,
                      .has_intervals = true,
                      .has_methods = true,
                      .is_share = is_win(series) && !differences};
}

static void add_metric_chart(Composer *composer, const Topic *topic) {
    Question question = question_of(composer, topic->series, false);
    if (question.dimensions->len == 0) return;
    if (store_metric_is_zero(composer->store, composer->run->id, topic->series->metric)) {
        add_section(composer, topic->title, NULL)->text = ALL_ZERO;
        return;
    }
    if (is_win(topic->series) && topic->series->item)
        question.fair_share = fair_share_in_chart(composer, question.dimensions);
    else
        question.fair_share = fair_share_given(composer, topic->series, &question);
    question.is_share |= question.fair_share != NULL;
    const char *text = topic->verdict ? topic->verdict : range_text(composer, &question, "It");
    add_chart(composer, &question)->text = text;
}

// The table reads only the first rows of each method, since a run may have millions.
static Topic topic_of_series(Composer *composer, const SeriesInfo *series, bool differences, const Datum *item) {
    guint most_rows = (is_win(series) || item) && !composer->has_ranking ? MOST_ROWS : composer->most_rows;
    const GArray *dimensions = question_of(composer, series, true).dimensions;
    const char *first_rows[2];
    for (int exact = 0; exact < 2; exact++)
        first_rows[exact] = compose(
            composer,
            "SELECT * FROM (SELECT * FROM _values WHERE run = %" G_GINT64_FORMAT
            " AND series = %d AND role = %d%s LIMIT %u)",
            composer->run->id, series->series, (differences ? RESULTS_SIMULATED_DIFFERENCE : RESULTS_SIMULATED) + exact,
            item ? compose(composer, " AND item = %s", quoted_value(composer, item)) : "", most_rows + 1);
    const char *table =
        compose(composer, "SELECT %s%s FROM (%s UNION ALL %s) AS v GROUP BY v.point, v.item, v.item2",
                dimension_columns(composer, dimensions),
                methods_side_by_side(composer, series->simulated, series->exact), first_rows[0], first_rows[1]);
    const char *all_rows = query_for_all(composer, differences ? "differences" : NULL, series->metric);
    return (Topic){series->metric, description_of(series),          NULL, table, dimensions->len, most_rows, all_rows,
                   series,         .add_sections = add_metric_chart};
}

// Exact zeros need no table. Simulated ones have intervals, which say how rare the thing must be.
Topic *add_metric(Composer *composer, const SeriesInfo *series, const Datum *item) {
    Topic topic = topic_of_series(composer, series, false, item);
    if (!series->simulated && store_metric_is_zero(composer->store, composer->run->id, series->metric)) {
        topic.verdict = ALL_ZERO;
        topic.table = NULL;
    }
    return add_topic(composer, topic);
}

static void add_difference_chart(Composer *composer, const Topic *topic) {
    Question question = question_of(composer, topic->series, true);
    question.value_name = compose(composer, "%s, less the baseline's", topic->title);
    question.title = compose(composer, "%s (%s)", question.value_name, composer->baseline);
    if (question.dimensions->len) add_chart(composer, &question)->baseline = 0;
}

void add_differences(Composer *composer, const GArray *all) {
    if (all->len == 0) return;
    composer->baseline = arena_own(composer->arena, store_baseline(composer->store, composer->run->id));
    add_topic(composer, (Topic){"baseline", composer->baseline});
    for (guint at = 0; at < all->len; at++) {
        Topic *topic = add_topic(composer, topic_of_series(composer, series_in(all, at), true, NULL));
        topic->name = compose(composer, "%s, less the baseline's", topic->name);
        topic->add_sections = add_difference_chart;
    }
}
