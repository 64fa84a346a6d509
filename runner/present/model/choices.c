// The topics of the keys `choices` and `suspense`.
#include "runner/present/model/composer.h"

#include "runner/base/separator.h"

#define TAKEN "choices.taken"
#define COUNT "choices.count"

bool is_of_choices(const SeriesInfo *series) {
    return strcmp(series->metric, TAKEN) == 0 || strcmp(series->metric, COUNT) == 0;
}

static const char *rows_of(const Composer *composer, const char *metric) {
    return compose(composer, "FROM %s WHERE metric = '%s'", composer->view, metric);
}

static bool has_asks(Composer *composer) {
    return ask(composer, "SELECT count(DISTINCT ifnull(item2, '')) > 1 %s", rows_of(composer, TAKEN))->whole;
}

// A few offers are too little to say so.
static const char *never_taken(Composer *composer) {
    enum { NAMED = 8 };
    const GArray *rows = ask_all(
        composer, "SELECT item, item2 %s GROUP BY item2, item HAVING max(value) = 0 AND max(ci_high) < 0.05 LIMIT %d",
        rows_of(composer, TAKEN), NAMED + 1);
    if (rows->len == 0) return NULL;
    bool names_asks = has_asks(composer);
    GString *text = g_string_append(arena_string(composer->arena), "These bots never take ");
    for (guint at = 0; at < MIN(rows->len, NAMED); at++) {
        const Datum *row = g_array_index(rows, const Datum *, at);
        g_autofree char *action = datum_display(row, 0);
        g_string_append_printf(text, "%s%s%s", list_separator(at, rows->len, " or "), row->text ? "" : "action ",
                               action);
        if (names_asks && row[1].text) g_string_append_printf(text, " (%s)", row[1].text);
    }
    return g_string_append(text, rows->len > NAMED ? ", and more." : ".")->str;
}

static void add_ask_chart(Composer *composer, const char *title, const char *metric, const char *value_name,
                          const Datum *kind) {
    GArray *dimensions = point_dimensions(composer, false, NULL);
    add_dimension(composer, dimensions, "action", "item");
    const char *rows =
        kind ? compose(composer, "%s AND item2 IS %s", rows_of(composer, metric), quoted_value(composer, kind))
             : rows_of(composer, metric);
    bool are_names = ask(composer, "SELECT max(typeof(item) = 'text') %s", rows)->whole;
    add_chart(composer,
              &(Question){title, dimensions, ARRANGE_FREE, "value", value_name, rows,
                          are_names && composer->run->points == 1 ? "value DESC" : NULL, .has_intervals = true});
}

// Each kind of decision has actions of its own, and so a chart of its own. The busiest come first.
static void add_choice_sections(Composer *composer, const Topic *topic) {
    enum { MOST_CHARTS = 6 };
    const GArray *kinds = ask_all(composer, "SELECT item2 %s GROUP BY item2 ORDER BY sum(value) DESC, item2 LIMIT %d",
                                  rows_of(composer, COUNT), MOST_CHARTS);
    for (guint at = 0; at < kinds->len; at++) {
        const Datum *kind = g_array_index(kinds, const Datum *, at);
        const char *title = kinds->len == 1
                                ? topic->title
                                : compose(composer, "%s: %s", topic->title, kind->text ? kind->text : "with no name");
        add_ask_chart(composer, title, TAKEN, "Share of the offers taken", kinds->len > 1 ? kind : NULL);
        if (at == 0) g_array_index(composer->sections, Section, composer->sections->len - 1).text = topic->verdict;
    }
    add_section(composer, "Every action", topic->table);
}

void add_choices(Composer *composer, const SeriesInfo *series) {
    enum { ROWS = 100 };
    if (strcmp(series->metric, TAKEN) != 0) return;
    GArray *dimensions = point_dimensions(composer, false, NULL);
    if (has_asks(composer)) add_dimension(composer, dimensions, "ask", "item2");
    const char *groups = dimension_keys(composer, dimensions);
    add_dimension(composer, dimensions, "action", "item");
    const char *table =
        compose(composer,
                "SELECT %smax(value) FILTER (WHERE metric = '" TAKEN "') AS taken,\n"
                "       max(ci_low) FILTER (WHERE metric = '" TAKEN "') AS ci_low,\n"
                "       max(ci_high) FILTER (WHERE metric = '" TAKEN "') AS ci_high,\n"
                "       max(value) FILTER (WHERE metric = '" COUNT "') AS \"times in a game\"\n"
                "FROM %s WHERE metric IN ('" TAKEN "', '" COUNT "')\n"
                "GROUP BY %sitem ORDER BY %s%u DESC, item",
                dimension_columns(composer, dimensions), composer->view, groups, groups, dimensions->len + 1);
    add_topic(composer, (Topic){"choices", "How often each action is taken when it is offered", never_taken(composer),
                                table, dimensions->len, composer->has_ranking ? composer->most_rows : ROWS,
                                query_for_all(composer, NULL, TAKEN), .add_sections = add_choice_sections});
}

static void add_suspense_chart(Composer *composer, const Topic *topic) {
    Question question = question_of(composer, topic->series, false);
    question.arrangement = ARRANGE_LAST_ACROSS;
    question.is_curve = true;
    add_chart(composer, &question)->text = topic->verdict;
}

// A game may have a metric of that name itself.
bool add_suspense(Composer *composer, const SeriesInfo *series) {
    const char *figure = "SELECT value, ci_low, ci_high";
    if (strcmp(series->metric, "suspense") != 0) return false;
    const Datum *opening = ask(composer, "%s %s", figure, rows_of(composer, "suspense.opening"));
    if (opening->type == DATUM_NULL) return false;
    const Datum *halfway = ask(composer, "%s %s AND item = 5", figure, rows_of(composer, "suspense"));
    Topic *topic = add_metric(composer, series, NULL);
    topic->add_sections = add_suspense_chart;
    if (composer->run->points == 1)
        topic->verdict = compose(composer, "It is %s at the opening, and %s just before halfway.",
                                 estimate_of(composer, opening), estimate_of(composer, halfway));
    return true;
}
