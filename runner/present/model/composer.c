#include "runner/present/model/composer.h"

#include "runner/store/views.h"

const char *quoted_name(const Composer *composer, const char *name) {
    GString *sql = arena_string(composer->arena);
    store_append_name(sql, name);
    return sql->str;
}

const char *quoted_value(const Composer *composer, const Datum *value) {
    return value->type == DATUM_NULL ? "NULL"
           : value->text             ? quoted_text(composer, value->text)
                                     : arena_text(composer->arena, datum_digits(value).text);
}

const char *quoted_text(const Composer *composer, const char *text) {
    GString *sql = arena_string(composer->arena);
    store_append_text(sql, text);
    return sql->str;
}

static Dimension with_part_in_find(Composer *composer, Dimension dimension, const char *name) {
    const Datum *goal =
        ask(composer,
            "SELECT %s IN (SELECT value FROM json_each(across)), searched FROM _goals WHERE run = %" G_GINT64_FORMAT,
            quoted_text(composer, name), composer->run->id);
    dimension.is_across = goal[0].whole;
    dimension.is_searched = goal[1].whole && !dimension.is_across;
    return dimension;
}

Composer composer_for(Arena *arena, Store *store, const StoredRun *run, bool by_number) {
    Composer composer = {arena, store, run, by_number};
    composer.answers = arena_table(arena, g_str_hash, g_str_equal);
    composer.topics = arena_array(arena, sizeof(Topic));
    composer.sections = arena_array(arena, sizeof(Section));
    composer.view = by_number ? arena_format(arena, "(SELECT * %s AND role < 2)", rows_of_view(&composer, "values"))
                              : quoted_name(&composer, run->view);
    GArray *settings = arena_array(arena, sizeof(Dimension));
    g_auto(GStrv) swept = store_settings(store, run->id, true), all = store_settings(store, run->id, false);
    for (char **name = swept; *name; name++) {
        SettingType type = store_setting_type(store, run->id, *name);
        g_autofree char *column = store_setting_column(*name, all);
        Dimension setting = {arena_text(arena, *name), quoted_name(&composer, column), .is_flag = type == SETTING_FLAG,
                             .is_scale = type == SETTING_NUMBER};
        setting = with_part_in_find(&composer, setting, *name);
        g_array_append_val(settings, setting);
    }
    Dimension cases = with_part_in_find(&composer, (Dimension){"case", "label"}, "label");
    composer.cases = arena_own(arena, g_memdup2(&cases, sizeof cases));
    composer.settings = settings;
    return composer;
}

const char *rows_of_view(const Composer *composer, const char *name) {
    return composer->by_number
               ? compose(composer, "FROM _%s WHERE run = %" G_GINT64_FORMAT, name, composer->run->id)
               : compose(composer, "FROM %s WHERE experiment = %s", name, quoted_text(composer, composer->run->name));
}

const char *query_for_all(const Composer *composer, const char *view, const char *metric) {
    const StoredRun *run = composer->run;
    const char *rows = view || !store_shows_run(composer->store, run->id)
                           ? compose(composer, "%s WHERE run = %" G_GINT64_FORMAT "%s", view ? view : "all_results",
                                     run->id, metric ? " AND" : "")
                           : compose(composer, "%s WHERE", quoted_name(composer, run->view));
    return compose(composer, "SELECT * FROM %s%s%s", rows, metric ? " metric = " : "",
                   metric ? quoted_text(composer, metric) : "");
}

static const Datum *keep_row(Arena *arena, const Datum *row, int width) {
    Datum *kept = arena_zeros(arena, Datum, width);
    for (int column = 0; column < width; column++) {
        kept[column] = row[column];
        kept[column].text = arena_text(arena, row[column].text);
    }
    return kept;
}

static GArray *ask_up_to(Composer *composer, guint most, const char *sql) {
    g_autoptr(Cursor) cursor = composer->error ? NULL : store_query(composer->store, sql, &composer->error);
    GArray *rows = arena_array(composer->arena, sizeof(Datum *));
    for (const Datum *row; cursor && rows->len < most && (row = cursor_next(cursor, &composer->error));)
        g_array_append_vals(rows, (const Datum *[]){keep_row(composer->arena, row, cursor_width(cursor))}, 1);
    return rows;
}

const Datum *ask(Composer *composer, const char *format, ...) {
    enum { WIDEST_ANSWER = 2000 }; // SQLite's limit
    static const Datum nothing[WIDEST_ANSWER];
    char *sql = arena_own(composer->arena, format_arguments(format));
    GArray *rows = g_hash_table_lookup(composer->answers, sql);
    if (!rows) g_hash_table_insert(composer->answers, sql, rows = ask_up_to(composer, 1, sql));
    return rows->len ? g_array_index(rows, Datum *, 0) : nothing;
}

GArray *ask_all(Composer *composer, const char *format, ...) {
    return ask_up_to(composer, G_MAXUINT, arena_own(composer->arena, format_arguments(format)));
}

Topic *add_topic(Composer *composer, Topic topic) {
    g_array_append_val(composer->topics, topic);
    return &g_array_index(composer->topics, Topic, composer->topics->len - 1);
}

Section *add_section(Composer *composer, const char *title, const char *sql) {
    g_array_append_vals(composer->sections,
                        &(Section){composer->run->file, title, NULL, sql, CHART_TABLE, {0}, NAN, NAN, NAN}, 1);
    return &g_array_index(composer->sections, Section, composer->sections->len - 1);
}

const char *unused_name(const Composer *composer, const GArray *dimensions, const char *name) {
    bool taken = text_find(name, (const char *const[]){"method", "metric", "ci_low", "ci_high", "fair share",
                                                       "how often", NULL}) >= 0;
    for (guint at = 0; at < dimensions->len; at++) taken = taken || text_same(dimension_at(dimensions, at)->name, name);
    return taken ? unused_name(composer, dimensions, compose(composer, "%s 2", name))
                 : arena_text(composer->arena, name);
}

void add_dimension(const Composer *composer, GArray *dimensions, const char *name, const char *sql) {
    g_array_append_vals(dimensions, &(Dimension){unused_name(composer, dimensions, name), sql}, 1);
}

GArray *point_dimensions(const Composer *composer, bool from_json, const char *except) {
    GArray *dimensions = arena_array(composer->arena, sizeof(Dimension));
    if (composer->run->labels > 1) g_array_append_vals(dimensions, composer->cases, 1);
    for (guint at = 0; at < composer->settings->len; at++) {
        Dimension setting = *dimension_at(composer->settings, at);
        if (g_strcmp0(setting.name, except) == 0) continue;
        const char *path = quoted_text(composer, compose(composer, "$.\"%s\"", setting.name));
        if (from_json || composer->by_number) setting.sql = compose(composer, "json_extract(params, %s)", path);
        if (setting.is_flag) setting.sql = compose(composer, "iif(%s, 'true', 'false')", setting.sql);
        setting.name = unused_name(composer, dimensions, setting.name);
        g_array_append_val(dimensions, setting);
    }
    return dimensions;
}

const char *dimension_columns(const Composer *composer, const GArray *dimensions) {
    GString *sql = arena_string(composer->arena);
    FOR_EACH (const Dimension, dimension, dimensions) {
        const char *alias = quoted_name(composer, dimension->name);
        if (strcmp(alias, dimension->sql) != 0) g_string_append_printf(sql, "%s AS ", dimension->sql);
        g_string_append_printf(sql, "%s, ", alias);
    }
    return sql->str;
}

const char *dimension_keys(const Composer *composer, const GArray *dimensions) {
    GString *sql = arena_string(composer->arena);
    for (guint at = 0; at < dimensions->len; at++)
        g_string_append_printf(sql, "%s, ", dimension_at(dimensions, at)->sql);
    return sql->str;
}

const char *dimension_conditions(const Composer *composer, const GArray *dimensions, const Datum *row) {
    GString *sql = arena_string(composer->arena);
    for (guint at = 0; at < dimensions->len; at++)
        g_string_append_printf(sql, " AND %s IS %s", dimension_at(dimensions, at)->sql,
                               quoted_value(composer, &row[at]));
    return sql->str;
}

Dimension dimensions_joined(const Composer *composer, const GArray *dimensions, bool named) {
    if (dimensions->len == 1) return *dimension_at(dimensions, 0);
    GString *name = arena_string(composer->arena), *sql = arena_string(composer->arena);
    for (guint at = 0; at < dimensions->len; at++) {
        const Dimension *dimension = dimension_at(dimensions, at);
        const char *comma = at ? ", " : "",
                   *lead = named ? compose(composer, "%s%s = ", comma, dimension->name) : comma;
        g_string_append_printf(name, "%s%s", comma, dimension->name);
        if (*lead) g_string_append_printf(sql, "%s%s || ", at ? " || " : "", quoted_text(composer, lead));
        g_string_append_printf(sql, "ifnull(%s, '')", dimension->sql);
    }
    return (Dimension){name->str, sql->str};
}
