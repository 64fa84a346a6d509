// A strategy with too many fields for a map of them all is drawn over the two that say most about the choice.
#include "runner/present/model/composer.h"

enum { FEWEST_VIEWS = 17, MOST_VALUES = 60, MOST_PAIRED = 8, SAMPLE = 5000 };

static const char *field_sql(const GArray *fields, int64_t at) { return dimension_at(fields, (guint)at)->sql; }

// Ranks pairs of fields, each given as two places among them, by how often the commonest choice at their values is the
// right one. Of equals, the one with fewer cells is first. Only the commonest decisions are looked at.
static GArray *rank_pairs(const Strategy *strategy, const GArray *fields, const GArray *pairs) {
    Composer *composer = strategy->composer;
    GString *sql = g_string_append(arena_string(composer->arena), "WITH sample AS MATERIALIZED (SELECT ");
    for (guint at = 0; at < fields->len; at++) g_string_append_printf(sql, "%s AS f%u, ", field_sql(fields, at), at);
    g_string_append_printf(
        sql,
        "action, reached FROM (SELECT view, action, min(reached, 1e6) AS reached %s AND chance > 0.5 "
        "AND reached > 0 ORDER BY reached DESC LIMIT %d))",
        strategy->rows, SAMPLE);
    for (guint at = 0; at < pairs->len; at += 2) {
        int one = g_array_index(pairs, int, at), other = g_array_index(pairs, int, at + 1);
        g_string_append_printf(sql,
                               "%s SELECT %d, %d, round(sum(most), 9), count(*) FROM (SELECT max(often) AS most FROM "
                               "(SELECT f%d AS a, f%d AS b, sum(reached) AS often FROM sample GROUP BY a, b, action) "
                               "GROUP BY a, b)",
                               at ? " UNION ALL" : "", one, other, one, other);
    }
    return ask_all(composer, "%s ORDER BY 3 DESC, 4, 1, 2", sql->str);
}

// The two fields, the one with more values last; or NULL.
static GArray *most_telling(const Strategy *strategy) {
    enum { MOST_FIELDS = 200 };
    Arena *arena = strategy->composer->arena;
    GArray *fields = arena_array(arena, sizeof(Dimension)), *pairs = arena_array(arena, sizeof(int));
    FOR_EACH (const Dimension, field, strategy->fields) {
        if (field->count > MOST_VALUES || fields->len == MOST_FIELDS) break;
        g_array_append_vals(pairs, (int[]){(int)fields->len, (int)fields->len}, 2);
        g_array_append_vals(fields, field, 1);
    }
    if (fields->len < 2) return NULL;
    const GArray *singles = rank_pairs(strategy, fields, pairs);
    g_array_set_size(pairs, 0);
    for (guint one = 0; one < MIN(singles->len, MOST_PAIRED); one++)
        for (guint other = 0; other < one; other++) {
            int a = (int)g_array_index(singles, Datum *, one)->whole,
                b = (int)g_array_index(singles, Datum *, other)->whole;
            g_array_append_vals(pairs, (int[]){MIN(a, b), MAX(a, b)}, 2);
        }
    const GArray *ranked = rank_pairs(strategy, fields, pairs);
    if (ranked->len == 0) return NULL;
    GArray *best = arena_array(arena, sizeof(Dimension));
    for (int side = 0; side < 2; side++)
        g_array_append_vals(best, dimension_at(fields, (guint)g_array_index(ranked, Datum *, 0)[side].whole), 1);
    return best;
}

// A cell's choice holds at all of its decisions that come up. `rule` names a column with the text for each cell.
static const char *cells_of(const Strategy *strategy, const GArray *sides, const char *choice, const char *rule) {
    Composer *composer = strategy->composer;
    const Dimension *a = dimension_at(sides, 0), *b = dimension_at(sides, 1);
    return compose(composer,
                   "WITH choices AS (\n"
                   "SELECT %s AS a, %s AS b, best, sum(reached) AS often\n%s\nWHERE reached > 0 GROUP BY 1, 2, 3\n"
                   "), cells AS (\n"
                   "SELECT a, b, usual, sum(best <> '" EITHER "') > 1 AS varies, sum(often) AS often,\n"
                   "       sum(often) FILTER (WHERE best IN (usual, '" EITHER "')) / sum(often) AS share\n"
                   "FROM (SELECT *, first_value(best) OVER (PARTITION BY a, b ORDER BY best = '" EITHER
                   "', often DESC) AS usual "
                   "FROM choices)\nGROUP BY a, b\n"
                   ")\n"
                   "SELECT a AS %s, b AS %s, iif(varies, '" DEPENDS "', usual) AS %s,\n"
                   "       iif(varies, format('%%d%%%% ', min(round(100 * share), 99)), '') || usual AS %s, often AS "
                   "\"how often\"\n"
                   "FROM cells",
                   a->sql, b->sql, best_choices(strategy), quoted_name(composer, a->name),
                   quoted_name(composer, b->name), quoted_name(composer, choice), quoted_name(composer, rule));
}

Section *add_rule_of_thumb(const Strategy *strategy) {
    enum { MOST_COLUMNS_WITH_SHARES = 8 };
    static const double LEAST_SETTLED = 0.25; // of the decisions in a game; below that, the map would say little
    Composer *composer = strategy->composer;
    if (strategy->mixed || strategy->views < FEWEST_VIEWS || strategy->actions > DISTINCT_COLOURS) return NULL;
    const GArray *sides = most_telling(strategy);
    if (!sides) return NULL;
    const char *across = dimension_at(sides, 0)->name, *down = dimension_at(sides, 1)->name,
               *choice = unused_name(composer, sides, "Choice"), *rule = unused_name(composer, sides, "Rule of thumb"),
               *sql = cells_of(strategy, sides, choice, rule);
    double settled = datum_real(
        ask(composer, "SELECT total(\"how often\") FILTER (WHERE %s <> '" DEPENDS "') / total(\"how often\") FROM (%s)",
            quoted_name(composer, choice), sql));
    if (!(settled >= LEAST_SETTLED)) return NULL;
    Section *section = add_strategy_map(strategy, sql, across, down, choice);
    section->text = compose(composer, "“%s” and “%s” alone settle every decision that comes up.", down, across);
    if (settled == 1) return section;
    bool has_shares = dimension_at(sides, 0)->count <= MOST_COLUMNS_WITH_SHARES;
    section->columns[ROLE_CELL] = has_shares ? rule : NULL;
    section->text = compose(composer,
                            "“%s” and “%s” say most about the choice, and alone settle %s of the decisions in a game. "
                            "Elsewhere it depends on the rest of what the seat sees%s.",
                            down, across, share_in_percent(composer, settled, NAN),
                            has_shares ? ", and a cell says how often the commonest choice is right" : "");
    return section;
}
