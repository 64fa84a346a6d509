// A tournament's standings and pairings, with the bots in order of rank.
#include "runner/present/model/composer.h"

static void add_standings_sections(Composer *composer, const Topic *topic) {
    GArray *dimensions = point_dimensions(composer, true, "seats");
    int seats = mark_seat_changes(composer, dimensions, "seats");
    add_dimension(composer, dimensions, "bot", "bot");
    Section *chart = add_chart(
        composer, &(Question){"Standings", dimensions, ARRANGE_FREE, "score", "Share of the games won",
                              rows_of_view(composer, "standings"), "score DESC", .has_intervals = true,
                              .fair_share = seats ? fair_share_of_wins(composer, seats)
                                                  : "round(avg(score) OVER (PARTITION BY label, params), 6)"});
    chart->text = topic->verdict;
    add_section(composer, NULL, topic->table);
}

void add_standings(Composer *composer) {
    if (!composer->run->tournament) return;
    const GArray *dimensions = point_dimensions(composer, true, "seats");
    const char *rows = rows_of_view(composer, "standings");
    const char *table =
        compose(composer, "SELECT %sbot, score, ci_low, ci_high, format('%%.3f', worst) AS worst, games\n%s",
                dimension_columns(composer, dimensions), rows);
    Topic *topic =
        add_topic(composer, (Topic){"standings", "Mean share of the wins, and that against the hardest opponent", NULL,
                                    table, dimensions->len + 1, MOST_ROWS, query_for_all(composer, "standings", NULL),
                                    .add_sections = add_standings_sections});
    const Datum *best = dimensions->len ? NULL : ask(composer, "SELECT bot, score, ci_low, ci_high %s", rows);
    if (best && best->text)
        topic->verdict = compose(composer, "%s has the best score, %s.", best->text, estimate_of(composer, best + 1));
}

void add_pairings(Composer *composer, const Topic *topic G_GNUC_UNUSED) {
    GArray *dimensions = point_dimensions(composer, false, "seats");
    const char *fair_share = fair_share_of_wins(composer, mark_seat_changes(composer, dimensions, "seats"));
    add_dimension(composer, dimensions, "first seat", "seats ->> 0");
    add_dimension(composer, dimensions, "second seat", "seats ->> 1");
    const char *rows = compose(composer,
                               "FROM (SELECT *, %s AS \"even share\" FROM %s WHERE metric = 'win')\n"
                               "CROSS JOIN (SELECT bot AS \"ranked bot\", avg(score) AS \"mean score\"\n"
                               "      %s GROUP BY bot) ON \"ranked bot\" = seats ->> 0\nWHERE item = 1",
                               fair_share, composer->view, rows_of_view(composer, "standings"));
    add_chart(composer,
              &(Question){"Each against each", dimensions, ARRANGE_SQUARE, "value",
                          "Share of the games won by the first seat", rows, "\"mean score\" DESC, \"ranked bot\"",
                          .has_intervals = true, .has_methods = true, .fair_share = "\"even share\"",
                          .quick_rows = compose(composer, "FROM %s WHERE metric = 'win' AND item = 1", composer->view)})
        ->text = "The bot of a row sits first, and a cell is its share against the bot of the column.";
}
