// How good each `learned` bot became, and how it got there.
#include "runner/present/model/composer.h"

enum { MOST_PRACTICES = 8 };

static const char *practices_of(const Composer *composer) {
    return compose(composer, "FROM _practices WHERE run = %" G_GINT64_FORMAT, composer->run->id);
}

// Curves against unlike opponents, or for unlike aims, cannot be held against each other.
static void add_learning_sections(Composer *composer, const Topic *topic) {
    const GArray *kinds = ask_all(
        composer,
        "SELECT aim, opponent, group_concat(quote(bot), ', '), count(*) FROM (SELECT * %s ORDER BY practice LIMIT %d)"
        " GROUP BY aim, opponent ORDER BY min(practice)",
        practices_of(composer), MOST_PRACTICES);
    for (guint at = 0; at < kinds->len; at++) {
        const Datum *kind = g_array_index(kinds, Datum *, at);
        const char *value = compose(composer, "%s %s", kind[0].text, kind[1].text);
        Section *chart = add_section(
            composer, at ? NULL : topic->title,
            compose(
                composer,
                "SELECT bot, decisions AS \"decisions of practice\", value AS %s, ci_low, ci_high\n%s AND bot IN (%s)",
                quoted_name(composer, value), rows_of_view(composer, "learning"), kind[2].text));
        chart->text = at ? NULL : topic->verdict;
        chart->chart = CHART_LINE;
        chart->columns[ROLE_X] = "decisions of practice";
        chart->columns[ROLE_Y] = value;
        chart->columns[ROLE_SERIES] = kind[3].whole > 1 ? "bot" : NULL;
        chart->columns[ROLE_LOW] = "ci_low";
        chart->columns[ROLE_HIGH] = "ci_high";
    }
    add_section(composer, NULL, topic->table);
}

static const char *verdict_on_one(Composer *composer) {
    enum { GAIN, IMPROVING = GAIN + 3, MIXES };
    const Datum *row =
        ask(composer, "SELECT gain, gain_low, gain_high, is_improving, mixes %s", practices_of(composer));
    if (row[IMPROVING].type == DATUM_NULL) return "Its practice was too short to rely on.";
    const char *progress =
        row[IMPROVING].whole
            ? compose(composer, "It was still improving, by %s over the last three tenths of its practice.",
                      estimate_of(composer, &row[GAIN]))
            : "It had stopped improving, as far as can be told.";
    return compose(composer, "%s%s The other numbers tell how it plays, which need not be the best play.", progress,
                   row[MIXES].whole ? " It mixes its play." : "");
}

void add_learning(Composer *composer) {
    int64_t count = ask(composer, "SELECT count(*) %s", practices_of(composer))->whole;
    if (count == 0) return;
    const char *table =
        compose(composer,
                "SELECT bot, aim || ' ' || opponent AS measure, decisions, round(first, 3) AS \"at first\",\n"
                "       value AS \"at last\", ci_low, ci_high, CASE is_improving WHEN 1 THEN 'yes' WHEN 0 THEN "
                "'no' ELSE 'cannot tell' END AS improving\n%s",
                practices_of(composer));
    add_topic(composer, (Topic){"learning", count == 1 ? "How good the bot became" : "How good the bots became",
                                count == 1 ? verdict_on_one(composer)
                                           : "The other numbers tell how they play, which need not be the best play.",
                                table, 2, FEWEST_ROWS, query_for_all(composer, "learning", NULL),
                                .add_sections = add_learning_sections});
}
