// The mistakes that cost each seat the most.
#include "runner/present/model/composer.h"

enum { ON_A_PAGE = 10, AT_A_GLANCE = 3, SEATS_AT_A_GLANCE = 6, LONGEST_AT_A_GLANCE = 100 };

// Exact rows are preferred, where every point has them.
static const char *method_of(Composer *composer, const char *rows) {
    return ask(composer,
               "SELECT method %s GROUP BY method ORDER BY count(DISTINCT json_array(label, params)) DESC, method", rows)
        ->text;
}

static GArray *places_of(Composer *composer) {
    GArray *places = point_dimensions(composer, true, NULL);
    if (!is_solitaire(composer)) add_dimension(composer, places, "seat", "seat");
    return places;
}

// So many for each seat. `view` is SQL for what the seat sees.
static const char *costliest(Composer *composer, const char *rows, const char *view, int count) {
    return compose(composer,
                   "SELECT %s\n       %s AS \"what it sees\",\n       %s AS chose,\n       %s AS best,\n"
                   "       format('%%.3g', loss) + 0 AS loss, format('%%.3g', per_game) + 0 AS \"loss in a game\"\n"
                   "FROM (SELECT *, row_number() OVER (PARTITION BY label, params, seat ORDER BY per_game DESC) AS "
                   "place\n      %s AND method = '%s')\n"
                   "WHERE place <= %d",
                   dimension_columns(composer, places_of(composer)), view, action_name(composer, "chose"),
                   action_name(composer, "best"), rows, method_of(composer, rows), count);
}

static const char *remarks_on(Composer *composer, const char *rows, int count) {
    return compose(
        composer,
        "Up to %d for each seat. The loss is what a mistake gives away each time, and the loss in a game allows for "
        "how often it is made.%s%s",
        count,
        strcmp(method_of(composer, rows), "exact") == 0 ? "" : " How often is simulated, and no interval is shown.",
        labels_remark(composer, rows));
}

static void add_mistakes_section(Composer *composer, const Topic *topic) {
    const char *rows = rows_of_view(composer, "mistakes");
    if (!method_of(composer, rows)) return;
    const char *sql = costliest(composer, rows, view_in_words(composer, rows), ON_A_PAGE),
               *text = remarks_on(composer, rows, ON_A_PAGE);
    add_section(composer, topic->title, sql)->text = text;
}

// A run that the views do not show, as one that failed, has no page either.
void add_mistakes(Composer *composer) {
    if (!composer->run->has_mistakes) return;
    Topic topic = {"mistakes", "The costliest mistakes", .add_sections = add_mistakes_section};
    const char *rows = compose(composer, "FROM mistakes WHERE run = %" G_GINT64_FORMAT, composer->run->id);
    if (composer->by_number) {
        if (!method_of(composer, rows)) return;
        const char *view =
            compose(composer, "(SELECT iif(length(v) > %d, substr(v, 1, %d) || '...', v) FROM (SELECT %s AS v))",
                    LONGEST_AT_A_GLANCE, LONGEST_AT_A_GLANCE, view_in_words(composer, rows));
        topic.verdict = remarks_on(composer, rows, AT_A_GLANCE);
        topic.table = costliest(composer, rows, view, AT_A_GLANCE);
        topic.places = places_of(composer)->len;
        topic.most_rows = SEATS_AT_A_GLANCE * AT_A_GLANCE;
        topic.all_rows = query_for_all(composer, "mistakes", NULL);
    }
    add_topic(composer, topic);
}
