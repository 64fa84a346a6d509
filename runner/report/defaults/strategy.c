// Finds the shape of each seat's strategy: its actions, and the fields of its views that vary.
#include "runner/report/defaults/strategy.h"

#include "runner/store/runs.h"

#include <string.h>

enum { MOST_STRATEGIES = 6 };

static gint compare_counts(gconstpointer a, gconstpointer b) {
    return ((const Dimension *)a)->count - ((const Dimension *)b)->count;
}

static void find_fields(Strategy *strategy) {
    Composer *composer = strategy->composer;
    GArray *found =
        ask_all(composer,
                "SELECT key, count(*), min(type IN ('integer', 'real')), max(type IN ('true', 'false')), sum(views) "
                "FROM (SELECT key, type, count(*) AS views FROM (SELECT DISTINCT view %s), json_each(view) "
                "WHERE key <> 'labels' GROUP BY key, type, value) GROUP BY key",
                strategy->rows);
    strategy->fields = arena_array(composer->arena, sizeof(Dimension));
    for (guint at = 0; at < found->len; at++) {
        const Datum *row = g_array_index(found, Datum *, at);
        bool always = row[4].whole == strategy->views;
        if (!row->text || (row[1].whole == 1 && always)) continue;
        const char *sql = strchr(row->text, '"')
                              ? arena_format(composer->arena, "(SELECT value FROM json_each(view) WHERE key = %s)",
                                             sql_text(composer, row->text))
                              : arena_format(composer->arena, "view %s %s", row[3].whole ? "->" : "->>",
                                             sql_text(composer, arena_format(composer->arena, "$.\"%s\"", row->text)));
        add_dimension(composer, strategy->fields, row->text,
                      always ? sql : arena_format(composer->arena, "ifnull(%s, 'none')", sql));
        Dimension *field = dimension_at(strategy->fields, strategy->fields->len - 1);
        field->count = (int)row[1].whole + !always;
        field->numeric = row[2].whole && always;
    }
    g_array_sort(strategy->fields, compare_counts);
}

static bool was_cut_short(const StoredRun *run) {
    for (guint at = 0; at < run->findings->len; at++)
        if (strstr(g_array_index(run->findings, Finding, at).text, "strategy_rows")) return true;
    return false;
}

static void add_remarks(const Strategy *strategy, Section *section) {
    Composer *composer = strategy->composer;
    GString *text = g_string_append(arena_string(composer->arena), section->text ? section->text : "");
    if (!strategy->named) g_string_append(text, labels_remark(composer, strategy->rows));
    if (was_cut_short(composer->run))
        g_string_append(
            text, " The store lacks the rarest decisions of this run; raise `limits: strategy_rows` for all of them.");
    section->text = *g_strchug(text->str) ? text->str : NULL;
}

static void add_strategy(Composer *composer, const char *title, const char *rows) {
    const Datum *shape = ask(composer,
                             "SELECT count(DISTINCT view), count(DISTINCT action) FILTER (WHERE chance > 0),"
                             " max(chance BETWEEN 0.001 AND 0.999), sum(chance), min(typeof(action) = 'text') %s",
                             rows);
    Strategy strategy = {composer,       title,          rows,           NULL,
                         shape[0].whole, shape[1].whole, shape[2].whole, shape[3].real > shape[0].real + 0.5,
                         shape[4].whole};
    strategy.action = strategy.named ? "action" : action_name(composer, "action");
    if (strategy.actions == 1) {
        const char *action = ask(composer, "SELECT %s %s AND chance > 0", strategy.action, rows)->text;
        Section *section = add_section(composer, title, NULL);
        section->text = arena_format(composer->arena, "Its choice is always %s.", action);
        add_remarks(&strategy, section);
        return;
    }
    find_fields(&strategy);
    add_remarks(&strategy, add_strategy_form(&strategy));
}

void add_strategies(Composer *composer) {
    const GArray *dimensions = point_dimensions(composer, true, NULL);
    const char *all = rows_of_view(composer, "strategies");
    GArray *seats = ask_all(composer, "SELECT %sseat FROM (SELECT DISTINCT label, params, seat %s)",
                            dimension_keys(composer, dimensions), all);
    for (guint at = 0; at < MIN(seats->len, MOST_STRATEGIES); at++) {
        const Datum *row = g_array_index(seats, Datum *, at);
        const char *seat = sql_value(composer, &row[dimensions->len]),
                   *point = dimension_values(composer, dimensions, row);
        add_strategy(
            composer,
            arena_format(composer->arena, *point ? "How seat %s plays (%s)" : "How seat %s plays%s", seat, point),
            arena_format(composer->arena, "%s%s AND seat = %s", all, dimension_conditions(composer, dimensions, row),
                         seat));
    }
    if (seats->len > MOST_STRATEGIES)
        add_section(composer, NULL, NULL)->text = arena_format(
            composer->arena, "These are the first %d of %u strategies. The view `strategies` has them all.",
            MOST_STRATEGIES, seats->len);
}
