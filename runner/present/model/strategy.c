// Finds the shape of each seat's strategy: its actions, and the fields of its views that vary.
#include "runner/present/model/composer.h"

enum { MOST_DRAWN = 6, MOST_LOOKED_AT = 40 };

static gint compare_counts(gconstpointer a, gconstpointer b) {
    return ((const Dimension *)a)->count - ((const Dimension *)b)->count;
}

enum { KEY, VALUES, NUMERIC, FLAG, VIEWS, TABLES }; // the columns of a field's shape

// The shape of each field of the table at this JSON path.
static GArray *shapes_in(const Strategy *strategy, const char *path) {
    return ask_all(
        strategy->composer,
        "SELECT key, count(*), min(type IN ('integer', 'real')), max(type IN ('true', 'false')), sum(views), "
        "avg(type IN ('array', 'object')) FROM (SELECT key, type, count(*) AS views FROM (SELECT DISTINCT "
        "view %s), json_each(view, %s) WHERE key <> 'labels' GROUP BY key, type, value) GROUP BY key",
        strategy->rows, quoted_text(strategy->composer, path));
}

// NULL for a name that JSON escapes, which SQLite would not find by a path.
static const char *path_to(const Composer *composer, const char *table, const Datum *key) {
    if (!key->text) return compose(composer, "%s[%" G_GINT64_FORMAT "]", table, key->whole);
    return strpbrk(key->text, "\"\\\n\t") ? NULL : compose(composer, "%s.\"%s\"", table, key->text);
}

static void add_field(Strategy *strategy, const char *name, const char *path, const Datum *shape) {
    Composer *composer = strategy->composer;
    bool always = shape[VIEWS].whole == strategy->views;
    if (shape[VALUES].whole == 1 && always) return;
    const char *sql =
        path ? compose(composer, "view %s %s", shape[FLAG].whole ? "->" : "->>", quoted_text(composer, path))
             : compose(composer, "(SELECT value FROM json_each(view) WHERE key = %s)", quoted_text(composer, name));
    if (shape[TABLES].real == 1) sql = table_in_words(composer, sql);
    add_dimension(composer, strategy->fields, name, always ? sql : compose(composer, "ifnull(%s, 'none')", sql));
    Dimension *field = dimension_at(strategy->fields, strategy->fields->len - 1);
    field->count = (int)shape[VALUES].whole + !always;
    field->numeric = shape[NUMERIC].whole && always;
}

// A table that always has the same few numbers, as the seats' scores, counts as a field for each. False for any other.
static bool add_parts(Strategy *strategy, const char *name, const char *path) {
    enum { MOST_PARTS = 6 };
    Composer *composer = strategy->composer;
    const GArray *parts = shapes_in(strategy, path);
    bool are_few_numbers = parts->len > 0 && parts->len <= MOST_PARTS;
    for (guint at = 0; at < parts->len; at++) {
        const Datum *part = g_array_index(parts, Datum *, at);
        are_few_numbers &= part[NUMERIC].whole && part[VIEWS].whole == strategy->views && path_to(composer, path, part);
    }
    for (guint at = 0; are_few_numbers && at < parts->len; at++) {
        const Datum *part = g_array_index(parts, Datum *, at);
        add_field(strategy,
                  part->text ? compose(composer, "%s.%s", name, part->text)
                             : compose(composer, "%s[%" G_GINT64_FORMAT "]", name, part->whole + 1),
                  path_to(composer, path, part), part);
    }
    return are_few_numbers;
}

static void find_fields(Strategy *strategy) {
    const GArray *shapes = shapes_in(strategy, "$");
    strategy->fields = arena_array(strategy->composer->arena, sizeof(Dimension));
    for (guint at = 0; at < shapes->len; at++) {
        const Datum *shape = g_array_index(shapes, Datum *, at);
        if (!shape[KEY].text) continue;
        const char *path = path_to(strategy->composer, "$", shape);
        if (!path || shape[TABLES].real < 1 || !add_parts(strategy, shape[KEY].text, path))
            add_field(strategy, shape[KEY].text, path, shape);
    }
    g_array_sort(strategy->fields, compare_counts);
}

static bool was_cut_short(Composer *composer) {
    return ask(composer,
               "SELECT EXISTS (SELECT 1 FROM _point_sheets JOIN _caveats USING (sheet) WHERE run = %" G_GINT64_FORMAT
               " AND topic = 'strategy rows')",
               composer->run->id)
        ->whole;
}

// Ends a query that has a group of rows for each decision: the action that is taken, and those of the same value.
#define BY_DECISION                                                                                                    \
    "GROUP BY view, history, iif(value IS NULL, action, format('%%.11e', value)) HAVING max(chance) > 0.5"

const char *best_choices(const Strategy *strategy) {
    Composer *composer = strategy->composer;
    int64_t all = ask(composer, "SELECT count(DISTINCT action) %s", strategy->rows)->whole;
    return compose(composer,
                   "FROM (SELECT seat, view, history, reached, CASE count(DISTINCT action) WHEN 1 THEN min(%s)\n"
                   "        WHEN %" G_GINT64_FORMAT " THEN '" EITHER "' ELSE group_concat(%s, ' or ') END AS best\n"
                   "      %s\n      " BY_DECISION ")",
                   strategy->action, all, strategy->action, strategy->rows);
}

static void remark_on_ties(const Strategy *strategy, GString *text) {
    const Datum *counts = ask(strategy->composer,
                              "SELECT sum(tie), count(*) FROM (SELECT count(DISTINCT action) > 1 AS tie %s AND reached "
                              "> 0 " BY_DECISION ")",
                              strategy->rows);
    if (counts[0].whole > 0)
        g_string_append_printf(text, " In %s of the %s decisions that come up, another choice is just as good.",
                               digits_grouped(counts[0].whole).text, digits_grouped(counts[1].whole).text);
}

static void add_remarks(const Strategy *strategy, Section *section) {
    Composer *composer = strategy->composer;
    GString *text = g_string_append(arena_string(composer->arena), section->text ? section->text : "");
    if (!strategy->named) g_string_append(text, labels_remark(composer, strategy->rows));
    if (!strategy->mixed) remark_on_ties(strategy, text);
    if (strategy->is_partial)
        g_string_append(text, " The store lacks the rarest decisions of this run; raise `limits: strategy_rows` for "
                              "all of them, and a picture.");
    section->text = *g_strchug(text->str) ? text->str : NULL;
}

static void add_strategy(Composer *composer, const char *title, const char *rows) {
    const Datum *shape = ask(composer,
                             "SELECT count(DISTINCT view), count(DISTINCT action) FILTER (WHERE chance > 0),"
                             " max(chance BETWEEN 0.001 AND 0.999), sum(chance), min(typeof(action) = 'text') %s",
                             rows);
    Strategy strategy = {composer,       title,
                         rows,           NULL,
                         shape[0].whole, shape[1].whole,
                         shape[2].whole, shape[3].real > shape[0].real + 0.5,
                         shape[4].whole, was_cut_short(composer)};
    strategy.action = strategy.named ? "action" : action_name(composer, "action");
    if (strategy.actions == 1 && !strategy.is_partial) {
        const char *action = ask(composer, "SELECT %s %s AND chance > 0", strategy.action, rows)->text;
        Section *section = add_section(composer, title, NULL);
        section->text = compose(composer, "Its choice is always %s.", action);
        add_remarks(&strategy, section);
        return;
    }
    find_fields(&strategy);
    add_remarks(&strategy, add_strategy_form(&strategy));
}

// A strategy that has a section.
typedef struct {
    const char *rows, *outline;
    guint section;
    bool is_repeated;
} Drawn;

// `optimal` plays the same against every opponent. Only strategies with equal outlines are compared row by row.
static Drawn *find_drawn(Composer *composer, GArray *all, const Drawn *sought) {
    FOR_EACH (Drawn, drawn, all)
        if (g_strcmp0(drawn->outline, sought->outline) == 0 &&
            !ask(composer,
                 "SELECT EXISTS (SELECT view, history, action, chance, reached %s "
                 "EXCEPT SELECT view, history, action, chance, reached %s)",
                 sought->rows, drawn->rows)
                 ->whole)
            return drawn;
    return NULL;
}

static void note_repeat(Composer *composer, Drawn *drawn, const char *point) {
    Section *section = &g_array_index(composer->sections, Section, drawn->section);
    section->text = drawn->is_repeated ? compose(composer, "%.*s, and with (%s).", (int)strlen(section->text) - 1,
                                                 section->text, point)
                                       : compose(composer, "%s%sIt plays the same with (%s).",
                                                 section->text ? section->text : "", section->text ? " " : "", point);
    drawn->is_repeated = true;
}

static void add_strategy_sections(Composer *composer, const Topic *topic G_GNUC_UNUSED) {
    const GArray *dimensions = point_dimensions(composer, true, NULL);
    const char *all = rows_of_view(composer, "strategies");
    GArray *seats = ask_all(composer, "SELECT %sseat FROM (SELECT DISTINCT label, params, seat %s)",
                            dimension_keys(composer, dimensions), all);
    GArray *drawn = arena_array(composer->arena, sizeof(Drawn));
    guint done = 0;
    for (; done < MIN(seats->len, MOST_LOOKED_AT); done++) {
        const Datum *row = g_array_index(seats, Datum *, done);
        const char *seat = quoted_value(composer, &row[dimensions->len]),
                   *point = dimension_values(composer, dimensions, row),
                   *rows = compose(composer, "%s%s AND seat = %s", all, dimension_conditions(composer, dimensions, row),
                                   seat);
        Drawn next = {rows, ask(composer, "SELECT format('%%d %%d %%g', seat, count(*), total(value)) %s", rows)->text,
                      composer->sections->len};
        Drawn *same = find_drawn(composer, drawn, &next);
        if (same) {
            note_repeat(composer, same, point);
            continue;
        }
        if (drawn->len == MOST_DRAWN) break;
        const char *title = is_solitaire(composer) ? "How to play" : compose(composer, "How seat %s plays", seat);
        add_strategy(composer, *point ? compose(composer, "%s (%s)", title, point) : title, rows);
        g_array_append_val(drawn, next);
    }
    if (done < seats->len)
        add_section(composer, NULL, NULL)->text = compose(
            composer, "These are the first %u of %u strategies. The view `strategies` has them all.", done, seats->len);
}

void add_strategies(Composer *composer) {
    if (composer->run->has_strategies)
        add_topic(composer, (Topic){"strategy", "How the solved seats play", .add_sections = add_strategy_sections});
}
