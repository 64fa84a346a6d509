// Who wins: each seat against its fair share, which a sweep may change along with the number of seats; a team; nobody.
#include "runner/present/model/composer.h"

#include "runner/base/estimate.h"
#include "runner/present/model/margin.h"
#include "runner/store/views.h"

int mark_seat_changes(Composer *composer, GArray *dimensions, const char *except) {
    const GArray *columns = point_dimensions(composer, false, except);
    const char *wins = compose(composer, "FROM %s WHERE metric = 'win'", composer->view);
    const Datum *range =
        ask(composer, "SELECT min(seats), max(seats) FROM (SELECT count(DISTINCT item) AS seats %s GROUP BY %smetric)",
            wins, dimension_keys(composer, columns));
    if (range[0].whole == range[1].whole) return (int)range[0].whole;
    for (guint at = 0; at < columns->len; at++)
        dimension_at(dimensions, at)->sets_baseline =
            ask(composer, "SELECT min(seats) < max(seats) FROM (SELECT count(DISTINCT item) AS seats %s GROUP BY %s)",
                wins, dimension_at(columns, at)->sql)
                ->whole;
    return 0;
}

const char *fair_share_of_wins(Composer *composer, int seats) {
    if (seats) return compose(composer, "1.0 / %d", seats);
    return compose(composer, "1.0 / count(*) OVER (PARTITION BY %smethod)",
                   dimension_keys(composer, point_dimensions(composer, false, NULL)));
}

// For the rows of _win_shares that have this name. A page names no run, so that running again gives the same page.
static const char *rows_of_share(const Composer *composer, const char *name) {
    const char *rows = composer->by_number
                           ? rows_of_view(composer, "win_shares")
                           : compose(composer, "%s AND run IN _latest", rows_of_view(composer, "_win_shares"));
    return compose(composer, "%s AND share = '%s'", rows, name);
}

static bool has_share(Composer *composer, const char *name) {
    return ask(composer, "SELECT 1 %s", rows_of_share(composer, name))->whole;
}

// A share is fair only where rivals take nearly all the wins between them.
static bool has_fair_share(Composer *composer, int seats) {
    const Datum *won =
        ask(composer, "SELECT avg(won) FROM (SELECT sum(value) AS won FROM %s WHERE metric = 'win' GROUP BY %smethod)",
            composer->view, dimension_keys(composer, point_dimensions(composer, false, NULL)));
    return seats != 1 && won->real > 0.9 && won->real < 1.001 && !has_share(composer, "team");
}

const char *fair_share_in_chart(Composer *composer, GArray *dimensions) {
    int seats = mark_seat_changes(composer, dimensions, NULL);
    return has_fair_share(composer, seats) ? fair_share_of_wins(composer, seats) : NULL;
}

const char *fair_share_given(Composer *composer, const SeriesInfo *series, const Question *question) {
    bool is_about_wins = g_regex_match_simple("(^|_)(wins?|won|winrate)(_|$)", series->metric, G_REGEX_CASELESS, 0);
    if (!is_about_wins || strcmp(series->metric, "win") == 0 || strchr(series->metric, '.')) return NULL;
    int seats = mark_seat_changes(composer, question->dimensions, NULL);
    g_auto(GStrv) settings = store_settings(composer->store, composer->run->id, false);
    if (!seats && !g_strv_contains((const char *const *)settings, "players")) return NULL;
    const char *share = seats                 ? fair_share_of_wins(composer, seats)
                        : composer->by_number ? "1.0 / (params ->> 'players')"
                                              : "1.0 / players";
    bool is_share =
        ask(composer, "SELECT max(value) <= 1 AND min(value) >= 0 AND avg(value / (%s)) BETWEEN 0.75 AND 1.25 %s",
            share, question->rows)
            ->whole;
    return is_share && seats != 1 ? share : NULL;
}

// Names the seat that is furthest above its fair share, if that is beyond chance among so many seats and points. The
// share is that of the games that someone won. NULL where the trials are too few to tell.
static const char *verdict_on_fairness(Composer *composer, const char *noun) {
    enum { SEAT, VALUE, FAIR = VALUE + ESTIMATE_COLUMNS, POINT };
    const GArray *dimensions = point_dimensions(composer, false, NULL);
    const char *wins = compose(composer, "FROM %s WHERE metric = 'win'", composer->view),
               *keys = dimension_keys(composer, dimensions);
    const Datum *counts =
        ask(composer, "SELECT sum(method = 'exact'), sum(method = 'simulate'), count(*) = count(stderr) %s", wins);
    bool exact = counts[0].whole >= counts[1].whole;
    const Datum *top = ask(composer,
                           "SELECT * FROM (SELECT item, value, ci_low, ci_high, avg(value) OVER (PARTITION BY "
                           "%smethod) AS \"fair share\", %sstderr %s AND "
                           "method = '%s') WHERE value - \"fair share\" > 1e-4 + %g * ifnull(stderr, 1) AND ci_low > "
                           "\"fair share\" ORDER BY value - \"fair share\" DESC, item",
                           keys, dimension_columns(composer, dimensions), wins, exact ? "exact" : "simulate",
                           margin_errors((double)MAX(counts[1].whole, 1)));
    if (top[SEAT].type == DATUM_NULL)
        return exact             ? compose(composer, "The %ss are even, to four places.", noun)
               : counts[2].whole ? compose(composer, "No %s is ahead by more than chance.", noun)
                                 : NULL;
    const char *wins_so_much =
        compose(composer, "wins %s, where %s would be fair.", percent_of(composer, &top[VALUE], top[FAIR].real),
                share_in_percent(composer, top[FAIR].real, top[VALUE].real));
    const char *who =
        compose(composer, "%c%s %s", g_ascii_toupper(*noun), noun + (*noun != 0), datum_digits(&top[SEAT]).text);
    if (composer->run->points == 1) return compose(composer, "%s %s", who, wins_so_much);
    return compose(composer, "%s is furthest ahead (%s): it %s", who,
                   dimension_values(composer, dimensions, &top[POINT]), wins_so_much);
}

// Where no share is fair, as in a game for one: who wins the most, and who the least.
static const char *verdict_on_ends(Composer *composer, const SeriesInfo *win) {
    Question question = question_of(composer, win, false);
    const GArray *dimensions = question.dimensions;
    bool by_bot = dimensions->len == 2 && is_lineup(dimension_at(dimensions, 0)) && is_solitaire(composer),
         by_seat = dimensions->len == 1 && is_seat(dimension_at(dimensions, 0));
    const Datum *ends[2];
    if (!find_ends(composer, &question, ends)) return NULL;
    if (!by_bot && !by_seat) return range_text(composer, &question, "The share of wins");
    const char *who[2], *shares[2];
    for (int end = 0; end < 2; end++) {
        const char *name = dimension_values(composer, dimensions, ends[end] + ESTIMATE_COLUMNS);
        who[end] = by_bot ? compose(composer, "`%s`", name) : compose(composer, "%c%s", end ? 'S' : 's', name + 1);
        shares[end] = percent_of(composer, ends[end], ends[!end]->real);
    }
    if (ask(composer, "SELECT count(*) %s AND method = '%s'", question.rows, best_method(composer, question.rows))
            ->whole > 2)
        return compose(composer, "%s wins the most games, %s, and %s the fewest, %s.", who[1], shares[1], who[0],
                       shares[0]);
    return compose(composer, "%s wins %s of the games, and %s %s%s.", who[1], shares[1], who[0], by_seat ? "wins " : "",
                   shares[0]);
}

// NULL where the standings or `find` have the answer, or there are too many points to weigh.
static const char *verdict_on_wins(Composer *composer, const SeriesInfo *win) {
    enum { MOST_POINTS = 2000 };
    const StoredRun *run = composer->run;
    if (!win->item || run->tournament || run->points > MOST_POINTS || composer->has_ranking) return NULL;
    const Datum *team =
        ask(composer, "SELECT value, ci_low, ci_high %s ORDER BY method", rows_of_share(composer, "team"));
    if (team->type != DATUM_NULL)
        return run->points > 1 ? NULL
                               : compose(composer, "The seats split each win. As a team they win %s of the games.",
                                         percent_of(composer, team, NAN));
    bool are_rivals = fair_share_in_chart(composer, point_dimensions(composer, false, NULL));
    const char *verdict =
        are_rivals ? verdict_on_fairness(composer, text_same(win->item, "item") ? "seat" : win->item) : NULL;
    return verdict ? verdict : verdict_on_ends(composer, win);
}

static void add_share(Composer *composer, const SeriesInfo *win, const char *name, const char *title) {
    if (!has_share(composer, name)) return;
    const GArray *dimensions = point_dimensions(composer, true, NULL);
    const char *rows = rows_of_share(composer, name);
    const char *table =
        compose(composer, "SELECT %s%s\n%s GROUP BY _win_shares.point", dimension_columns(composer, dimensions),
                methods_side_by_side(composer, win->simulated, win->exact), rows);
    add_topic(composer, (Topic){name, title, NULL, table, dimensions->len, composer->most_rows,
                                compose(composer, "SELECT * %s", rows), win});
}

void add_wins(Composer *composer, const SeriesInfo *win) {
    Topic *topic = add_metric(composer, win, NULL);
    if (!topic->verdict) topic->verdict = verdict_on_wins(composer, win);
    if (composer->run->tournament) topic->add_sections = add_pairings;
    add_share(composer, win, "team", "Share of the games that the seats won together");
    add_share(composer, win, "no winner", "Share of the games that nobody won");
}
