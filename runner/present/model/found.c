// The answer of `find`: the best point in words, the value at every point, and the first few by rank.
#include "runner/present/model/composer.h"

enum { GOAL_TITLE, GOAL_TEXT, GOAL_MEASURE, GOAL_TARGET };

static const Datum *goal_of(Composer *composer) {
    return ask(composer, "SELECT title, text, measure, target FROM _goals WHERE run = %" G_GINT64_FORMAT,
               composer->run->id);
}

// A measure such as "win (seat 1)" is shown as "Share of the games won (seat 1)".
static const char *measure_in_words(Composer *composer, const char *measure) {
    const char *words =
        ask(composer,
            "SELECT description || substr(m, length(metric) + 1) FROM _series, (SELECT %s AS m) "
            "WHERE run = %" G_GINT64_FORMAT " AND description <> '' AND instr(m || ' (', metric || ' (') = 1",
            quoted_text(composer, measure), composer->run->id)
            ->text;
    return words ? words : measure;
}

static void add_found_sections(Composer *composer, const Topic *topic) {
    const Datum *goal = goal_of(composer);
    GArray *chosen = point_dimensions(composer, true, NULL);
    for (guint at = chosen->len; at-- > 0;)
        if (dimension_at(chosen, at)->is_across && chosen->len > 1) g_array_remove_index(chosen, at);
    Section *chart = add_chart(composer, &(Question){topic->title, chosen, ARRANGE_FREE, "value",
                                                     measure_in_words(composer, goal[GOAL_MEASURE].text),
                                                     rows_of_view(composer, "found"), .has_intervals = true});
    chart->text = topic->verdict;
    chart->baseline = datum_real(&goal[GOAL_TARGET]);
    Section *ranks = add_section(composer, "The first points by rank",
                                 compose(composer, "%s LIMIT %u", topic->table, topic->most_rows));
    if (run_simulates(composer->run))
        ranks->text = "A tied point cannot be told from the best. The best was measured again, so its value may be "
                      "worse than the next one's.";
}

void add_found(Composer *composer) {
    const Datum *goal = goal_of(composer);
    if (!goal[GOAL_TITLE].text) return;
    composer->has_ranking = true;
    composer->most_rows = FEWEST_ROWS;
    const GArray *dimensions = point_dimensions(composer, true, NULL);
    const char *table = compose(composer,
                                "SELECT rank, %svalue AS %s, ci_low, ci_high, CASE WHEN rank = 1 THEN 'best' WHEN tied "
                                "THEN 'yes' ELSE 'no' END AS tied%s\n%s\nORDER BY 1",
                                dimension_columns(composer, dimensions), quoted_name(composer, goal[GOAL_MEASURE].text),
                                run_simulates(composer->run) ? ", trials" : "", rows_of_view(composer, "found"));
    add_topic(composer,
              (Topic){"found", goal[GOAL_TITLE].text, goal[GOAL_TEXT].text, table, 1 + dimensions->len, FEWEST_ROWS,
                      query_for_all(composer, "found", NULL), .add_sections = add_found_sections});
}
