// Draws a strategy over the fields of its views that vary. The first form that fits is taken:
//
//   a boundary   two actions and three numbers, as in Pig: over two of them, the third's value at which play changes,
//                and then every stretch of it, to look up
//   a map        a few actions, as in blackjack: the action over the two largest fields, with a panel for the rest
//   a rule       a few actions and more fields: a map over two of them (rule_of_thumb.c), and a folded table
//   chances      a mixed strategy with few views, as in poker: the chance of each action at the commonest views, and
//                then the rest, to look up
//   a table      anything else, and any strategy that the store has only in part
//
// Decisions that look alike may differ in their history or legal actions. They are then weighed by how often they come
// up.
#include "runner/present/model/composer.h"

enum { MOST_NAMES_ON_A_SIDE = 60, MOST_MAPS = 12, MOST_MIXED_VIEWS = 200, FEWEST_STEPS_TO_A_BOUNDARY = 5 };

// A decision that best play never reaches still counts, if none like it is reached.
#define WEIGHT "(ifnull(reached, 0) + 1e-30)"

Section *add_strategy_map(const Strategy *strategy, const char *sql, const char *x, const char *series, const char *y) {
    Section *section = add_section(strategy->composer, strategy->title, sql);
    section->chart = CHART_HEATMAP;
    section->columns[ROLE_X] = x;
    section->columns[ROLE_SERIES] = series;
    section->columns[ROLE_Y] = y;
    return section;
}

static GArray *fields_but(const Strategy *strategy, guint left_out) {
    GArray *others = arena_array(strategy->composer->arena, sizeof(Dimension));
    g_array_append_vals(others, strategy->fields->data, strategy->fields->len);
    return g_array_remove_index(others, left_out);
}

// Play may change back and forth along the field, as Pig's does near the goal, so this has all its stretches.
// Neighbours with the same ones share a row.
static void add_stretches(const Strategy *strategy, const GArray *sides, const Dimension *field, const char *chosen,
                          const char *action) {
    Composer *composer = strategy->composer;
    const Dimension *first = dimension_at(sides, 0), *second = dimension_at(sides, 1);
    const char *name = unused_name(composer, sides, compose(composer, "“%s” for %s", field->name, action));
    Section *section = add_section(
        composer, NULL,
        compose(
            composer,
            "WITH decisions AS (\n"
            "  SELECT %s AS a, %s AS b, %s AS n, max(%s) AS yes\n  %s AND chance > 0.5 GROUP BY 1, 2, 3\n"
            "), stretches AS (\n"
            "  SELECT a, b, min(n) || iif(max(n) > min(n), ' to ' || max(n), '') AS words\n"
            "  FROM (SELECT *, sum(NOT yes) OVER (PARTITION BY a, b ORDER BY n) AS breaks FROM decisions)\n"
            "  WHERE yes GROUP BY a, b, breaks ORDER BY a, b, breaks\n"
            "), cells AS (\n"
            "  SELECT a, b, ifnull(words, 'never') AS words FROM (SELECT DISTINCT a, b FROM decisions)\n"
            "  LEFT JOIN (SELECT a, b, group_concat(words, ', ') AS words FROM stretches GROUP BY a, b) USING (a, b)\n"
            ")\n"
            "SELECT a AS %s, min(b) || iif(max(b) > min(b), ' to ' || max(b), '') AS %s, words AS %s\n"
            "FROM (SELECT *, rank() OVER (PARTITION BY a ORDER BY b) - rank() OVER (PARTITION BY a, words ORDER BY b) "
            "AS block FROM cells) AS c\n"
            "GROUP BY c.a, c.words, c.block ORDER BY c.a, min(c.b)",
            first->sql, second->sql, field->sql, chosen, strategy->rows, quoted_name(composer, first->name),
            quoted_name(composer, second->name), quoted_name(composer, name)));
    section->columns[ROLE_PANEL] = first->name;
    section->text =
        compose(composer, "The choice may change back further on. These are all the values of “%s” at which it is %s.",
                field->name, action);
}

// The boundary runs across the field along which play changes most often, by how often a game comes there.
static Section *add_boundary(const Strategy *strategy) {
    Composer *composer = strategy->composer;
    if (strategy->mixed || strategy->actions != 2 || strategy->fields->len != 3) return NULL;
    for (guint at = 0; at < 3; at++) {
        const Dimension *field = dimension_at(strategy->fields, at);
        if (!field->numeric || field->count < FEWEST_STEPS_TO_A_BOUNDARY || field->count > LONGEST_SIDE) return NULL;
    }
    const Datum *first = ask(composer, "SELECT action %s AND chance > 0.5", strategy->rows), *best = NULL;
    const char *one = quoted_value(composer, first);
    guint along = 0;
    for (guint at = 0; at < 3; at++) {
        const char *field = dimension_at(strategy->fields, at)->sql;
        const Datum *changes =
            ask(composer,
                "SELECT sum(weight * (late NOT NULL)) / sum(weight), sum(weight * late) / sum(weight * (late NOT "
                "NULL)) FROM "
                "(SELECT sum" WEIGHT
                " AS weight, min(%s) FILTER (WHERE action = %s) > min(%s) FILTER (WHERE action <> %s) AS late "
                "%s AND chance > 0.5 AND reached > 0 GROUP BY %sseat)",
                field, one, field, one, strategy->rows, dimension_keys(composer, fields_but(strategy, at)));
        if (best && changes->real <= best->real) continue;
        best = changes;
        along = at;
    }
    const char *chosen = compose(composer, "chance > 0.5 AND action %s %s", best[1].real > 0.5 ? "=" : "<>", one);
    const char *action = ask(composer, "SELECT %s %s AND %s", strategy->action, strategy->rows, chosen)->text;
    const Dimension *field = dimension_at(strategy->fields, along);
    const GArray *sides = fields_but(strategy, along);
    const char *value = unused_name(composer, sides, compose(composer, "Least “%s” for %s", field->name, action));
    Section *section = add_strategy_map(
        strategy,
        compose(composer, "SELECT %s\n       min(%s) FILTER (WHERE %s) AS %s\n%s GROUP BY 1, 2 HAVING max(%s)",
                dimension_columns(composer, sides), field->sql, chosen, quoted_name(composer, value), strategy->rows,
                chosen),
        dimension_at(sides, 0)->name, dimension_at(sides, 1)->name, value);
    section->text =
        compose(composer,
                "Each cell is the least value of “%s” at which the choice is %s. Where there is no cell, it never is.",
                field->name, action);
    guint drawn = composer->sections->len - 1;
    add_stretches(strategy, sides, field, chosen, action);
    return &g_array_index(composer->sections, Section, drawn);
}

static bool fits_a_map(const Strategy *strategy) {
    int64_t cells = 1, maps = 1;
    for (guint at = 0; at < strategy->fields->len; at++) {
        const Dimension *field = dimension_at(strategy->fields, at);
        if (field->count > (field->numeric ? LONGEST_SIDE : MOST_NAMES_ON_A_SIDE)) return false;
        *(at + 2 < strategy->fields->len ? &maps : &cells) *= field->count;
        if (maps > MOST_MAPS) return false;
    }
    return strategy->fields->len > 0 && MIN(cells * maps, strategy->views) <= MOST_CELLS &&
           strategy->actions <= DISTINCT_COLOURS;
}

// SQL. Among many actions, the kinds of tie may be more than a key can tell apart.
static const char *choice_in_map(const Strategy *strategy) {
    enum { MOST_IN_A_KEY = 12 };
    Composer *composer = strategy->composer;
    if (ask(composer, "SELECT count(DISTINCT best) %s", best_choices(strategy))->whole <= MOST_IN_A_KEY) return "best";
    return compose(composer, "iif(best = '" EITHER "' OR best IN (SELECT %s %s), best, 'several')", strategy->action,
                   strategy->rows);
}

// A mixed strategy gets a map only where it has two actions, and too many views to list.
static Section *add_map(const Strategy *strategy) {
    Composer *composer = strategy->composer;
    if (!fits_a_map(strategy) || (strategy->mixed && (strategy->actions > 2 || strategy->views <= MOST_MIXED_VIEWS)))
        return NULL;
    GArray *columns = arena_array(composer->arena, sizeof(Dimension)),
           *panels = arena_array(composer->arena, sizeof(Dimension));
    guint count = strategy->fields->len;
    if (count > 2) {
        g_array_append_vals(panels, strategy->fields->data, count - 2);
        g_array_append_vals(columns, (Dimension[]){dimensions_joined(composer, panels, true)}, 1);
    }
    g_array_append_vals(columns, dimension_at(strategy->fields, count - MIN(count, 2)), MIN(count, 2));
    if (count == 1) add_dimension(composer, columns, "seat", "seat");
    const char *keys = count > 2 ? "1, 2, 3" : "1, 2", *selected = dimension_columns(composer, columns), *value, *sql;
    if (strategy->mixed) {
        const char *action = ask(composer, "SELECT %s %s AND chance > 0", strategy->action, strategy->rows)->text;
        value = unused_name(composer, columns, compose(composer, "Chance of %s", action));
        sql = compose(composer,
                      "SELECT %s\n       sum(chance * " WEIGHT " * (%s = %s)) / sum(chance * " WEIGHT
                      ") AS %s\n%s GROUP BY %s",
                      selected, strategy->action, quoted_text(composer, action), quoted_name(composer, value),
                      strategy->rows, keys);
    } else {
        value = unused_name(composer, columns, "Choice");
        GString *names = arena_string(composer->arena);
        for (guint at = 0; at < columns->len; at++)
            g_string_append_printf(names, "%s, ", quoted_name(composer, dimension_at(columns, at)->name));
        sql = compose(composer,
                      "SELECT %s%s, max(\"how often\") AS \"how often\"\nFROM (SELECT %s\n      %s AS %s, "
                      "sum(reached) AS \"how often\"\n"
                      "%s\nGROUP BY %s, %u)\nGROUP BY %s",
                      names->str, quoted_name(composer, value), selected, choice_in_map(strategy),
                      quoted_name(composer, value), best_choices(strategy), keys, columns->len + 1, keys);
    }
    Section *section = add_strategy_map(strategy, sql, dimension_at(columns, columns->len - 2)->name,
                                        dimension_at(columns, columns->len - 1)->name, value);
    if (count > 2) section->columns[ROLE_PANEL] = dimension_at(columns, 0)->name;
    if (strategy->ambiguous && !strategy->mixed)
        section->text = "Where decisions that look alike have different histories or legal actions, a cell has the "
                        "commonest choice.";
    return section;
}

// A fold for each value of the largest field, with a row for each view and a column for each action.
static void add_all_chances(const Strategy *strategy) {
    Composer *composer = strategy->composer;
    const GArray *actions =
        ask_all(composer, "SELECT %s %s GROUP BY 1 HAVING max(chance) > 0", strategy->action, strategy->rows);
    const Dimension *largest = dimension_at(strategy->fields, strategy->fields->len - 1);
    GString *sql = arena_string(composer->arena);
    g_string_printf(sql, "SELECT %s", dimension_columns(composer, strategy->fields));
    for (guint at = 0; at < actions->len; at++) {
        const Datum *action = g_array_index(actions, Datum *, at);
        g_string_append_printf(
            sql,
            "%s\n       round(sum(chance * " WEIGHT ") FILTER (WHERE %s = %s) / sum(chance * " WEIGHT "), 3) AS %s",
            at ? "," : "", strategy->action, quoted_value(composer, action),
            quoted_name(composer, unused_name(composer, strategy->fields,
                                              action->text ? action->text : datum_digits(action).text)));
    }
    g_string_append_printf(sql, "\n%s GROUP BY view ORDER BY length(%s), %s, view", strategy->rows, largest->sql,
                           largest->sql);
    Section *section = add_section(composer, NULL, sql->str);
    section->columns[ROLE_PANEL] = strategy->fields->len > 1 ? largest->name : NULL;
    section->text = compose(composer, "Here are the chances at all %s views.", digits_grouped(strategy->views).text);
}

// No decision comes up more often than the one that led to it, so the opening is first.
static Section *add_chances(const Strategy *strategy) {
    enum { MOST_DRAWN = 16, DRAWN_OF_MORE = 9, MOST_LOOKED_UP = 2000 };
    Composer *composer = strategy->composer;
    if (strategy->views > (strategy->mixed ? MOST_LOOKED_UP : MOST_MIXED_VIEWS) ||
        strategy->actions > 2 * DISTINCT_COLOURS)
        return NULL;
    bool whole = strategy->views <= MOST_DRAWN || strategy->fields->len == 0;
    const char *sql = compose(composer,
                              "SELECT %s AS \"What it sees\",\n       %s AS \"Choice\",\n"
                              "       sum(chance * " WEIGHT ") / sum(sum(chance * " WEIGHT
                              ")) OVER (PARTITION BY view) AS \"Chance\"\n"
                              "FROM (SELECT view AS seen, round(total(chance * reached), 9) AS often\n      %s GROUP "
                              "BY view ORDER BY often DESC, view LIMIT %d)\n"
                              "JOIN (SELECT * %s) ON view = seen\nGROUP BY view, action ORDER BY often DESC, view",
                              view_in_words(composer, strategy->rows), strategy->action, strategy->rows,
                              whole ? MOST_DRAWN : DRAWN_OF_MORE, strategy->rows);
    Section *section = add_strategy_map(strategy, sql, "Choice", "What it sees", "Chance");
    section->y_from = 0;
    section->y_to = 1;
    section->text = compose(composer, "The chance of each choice%s%s.",
                            whole ? "" : " at the opening and the other commonest views",
                            strategy->ambiguous ? ", averaged over decisions that look alike" : "");
    guint drawn = composer->sections->len - 1;
    if (!whole) add_all_chances(strategy);
    return &g_array_index(composer->sections, Section, drawn);
}

static const char *list_of_decisions(const Strategy *strategy) {
    Composer *composer = strategy->composer;
    const char *seen =
        compose(composer, "SELECT %s AS \"what it sees\",%s\n       ", view_in_words(composer, strategy->rows),
                strategy->ambiguous && !composer->without_sources ? " history," : "");
    if (!strategy->mixed)
        return compose(composer,
                       "%sbest AS choice, reached AS \"times in a game\"\n%s\nWHERE reached > 0 ORDER BY reached DESC",
                       seen, best_choices(strategy));
    return compose(composer,
                   "%s%s AS choice,\n       chance, reached AS \"times in a game\"\n"
                   "%s AND chance > 0 AND reached > 0 ORDER BY reached DESC",
                   seen, strategy->action, strategy->rows);
}

// Gives the section before it.
static Section *add_folded_list(const Strategy *strategy) {
    Section *list = add_section(strategy->composer, NULL, list_of_decisions(strategy));
    list->folded = "The decisions that come up, the commonest first";
    return list - 1;
}

static Section *add_list(const Strategy *strategy) {
    enum { IN_SIGHT = 12 };
    Composer *composer = strategy->composer;
    add_section(composer, strategy->title, compose(composer, "%s LIMIT %d", list_of_decisions(strategy), IN_SIGHT))
        ->text = "These are the commonest decisions of the best play.";
    return add_folded_list(strategy);
}

Section *add_strategy_form(const Strategy *strategy) {
    if (strategy->is_partial) return add_list(strategy);
    Section *section = add_boundary(strategy);
    if (!section) section = add_map(strategy);
    if (!section && add_rule_of_thumb(strategy)) section = add_folded_list(strategy);
    if (!section) section = add_chances(strategy);
    return section ? section : add_list(strategy);
}
