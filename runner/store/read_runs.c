#include "runner/store/read_runs.h"

#include "runner/base/section.h"
#include "runner/base/text.h"
#include "runner/store/runs.h"
#include "runner/store/sql.h"

static const char *const *read_texts(Store *store, Arena *arena, sqlite3_stmt *rows) {
    GArray *texts = arena_array(arena, sizeof(char *));
    for (const char *text; sql_read(store, rows, arena, "s", &text);) g_array_append_val(texts, text);
    return (const char *const *)(void *)texts->data;
}

static void read_parts(Store *store, Arena *arena, StoredRun *run) {
    run->arguments = read_texts(
        store, arena, sql_bind(store, "SELECT value FROM _runs, json_each(arguments) WHERE run = ?", "l", run->id));
    run->scripts = arena_array(arena, sizeof(Script));
    sqlite3_stmt *row =
        sql_bind(store, "SELECT path, text FROM _scripts WHERE run = ? ORDER BY position", "l", run->id);
    for (Script script = {0}; sql_read(store, row, arena, "ss", &script.name, &script.text);)
        g_array_append_val(run->scripts, script);

    run->findings = arena_array(arena, sizeof(Finding));
    row = sql_bind(store, "SELECT kind, text FROM _findings WHERE run = ? ORDER BY position", "l", run->id);
    const char *kind;
    for (Finding finding = {0}; sql_read(store, row, arena, "ss", &kind, &finding.text);) {
        finding.kind = (FindingKind)text_find(kind, finding_kinds);
        g_array_append_val(run->findings, finding);
    }

    run->sections = arena_array(arena, sizeof(Section));
    row = sql_bind(store,
                   "SELECT x, y, series, low, high, cell, panel, baseline_column, place, title, text, sql, chart,"
                   " y_from, y_to, baseline, facts FROM _sections WHERE run = ? ORDER BY position",
                   "l", run->id);
    Section section = {0};
    const char **columns = section.columns;
    while (sql_read(store, row, arena, "sssssssssssssddds", &columns[ROLE_X], &columns[ROLE_Y], &columns[ROLE_SERIES],
                    &columns[ROLE_LOW], &columns[ROLE_HIGH], &columns[ROLE_CELL], &columns[ROLE_PANEL],
                    &columns[ROLE_BASELINE], &section.place, &section.title, &section.text, &section.sql, &kind,
                    &section.y_from, &section.y_to, &section.baseline, &section.facts)) {
        section.chart = (ChartKind)MAX(text_find(kind, chart_names), 0);
        g_array_append_val(run->sections, section);
    }
}

const StoredRun *store_read_run(Store *store, Arena *arena, int64_t id) {
    sqlite3_stmt *row = sql_bind(
        store,
        "SELECT experiment, description, game, method, version, file, source, seed, passed, missed, unchecked,"
        " (SELECT count(*) FROM _points WHERE run = ?1), (SELECT count(DISTINCT label) FROM _points WHERE run = ?1),"
        " tournament, can_be_won, EXISTS (SELECT 1 FROM _point_sheets JOIN _strategy_rows USING (sheet) WHERE run = "
        "?1),"
        " EXISTS (SELECT 1 FROM _point_sheets JOIN _mistake_rows USING (sheet) WHERE run = ?1)"
        " FROM _runs WHERE run = ?1",
        "l", id);
    StoredRun *run = arena_copy(arena, StoredRun, id);
    if (!sql_read(store, row, arena, "sssssssllllllffff", &run->name, &run->description, &run->game, &run->method,
                  &run->version, &run->file, &run->source, &run->seed, &run->passed, &run->missed, &run->unchecked,
                  &run->points, &run->labels, &run->tournament, &run->can_be_won, &run->has_strategies,
                  &run->has_mistakes))
        return NULL;
    run->view = arena_own(arena, view_of_experiment(run->name));
    sqlite3_reset(row);
    read_parts(store, arena, run);
    return run;
}

GArray *store_list_finished(Store *store, Arena *arena) {
    GArray *list = arena_array(arena, sizeof(Listed));
    sqlite3_stmt *row =
        sql_bind(store, "SELECT run, experiment FROM _runs WHERE run IN _latest ORDER BY experiment", "");
    for (Listed listed; sql_read(store, row, arena, "ls", &listed.run, &listed.name);) g_array_append_val(list, listed);
    return list;
}

const char *const *store_list_names(Store *store, Arena *arena) {
    return read_texts(store, arena, sql_bind(store, "SELECT DISTINCT experiment FROM _runs ORDER BY experiment", ""));
}

const char *const *store_list_unfinished(Store *store, Arena *arena) {
    return read_texts(
        store, arena,
        sql_bind(store,
                 "SELECT experiment FROM (SELECT experiment, status, max(moment) FROM _runs GROUP BY experiment)"
                 " WHERE status <> 'finished' ORDER BY experiment",
                 ""));
}

bool store_shows_run(Store *store, int64_t run) {
    return sql_ask(store, "SELECT 1 FROM _latest WHERE run = ?", "l", run);
}

SettingType store_setting_type(Store *store, int64_t run, const char *name) {
    sqlite3_stmt *type = sql_bind(
        store,
        "SELECT max(CASE WHEN type IN ('integer', 'real') THEN ?3 WHEN type IN ('true', 'false') THEN ?4 ELSE ?5 END)"
        " FROM (SELECT json_type(params, '$.\"' || ?2 || '\"') AS type FROM _points WHERE run = ?1)",
        "lsiii", run, name, SETTING_NUMBER, SETTING_FLAG, SETTING_OTHER);
    return (SettingType)sql_number(store, type, SETTING_OTHER);
}

void store_mimic(Store *scratch, Store *other) {
    sqlite3_stmt *tables = sql_bind(
        other,
        "SELECT printf('CREATE TABLE IF NOT EXISTS \"%w\" (%s)', t.name, group_concat(DISTINCT printf('\"%w\"', "
        "c.name)))"
        " FROM (SELECT * FROM sqlite_schema UNION ALL SELECT * FROM sqlite_temp_schema) AS t"
        " CROSS JOIN pragma_table_info(t.name) AS c WHERE t.type IN ('table', 'view')"
        " AND (t.name NOT GLOB '_*' OR t.name GLOB '_old_*') AND t.name NOT GLOB 'sqlite_*' GROUP BY t.name",
        "");
    while (sql_row(other, tables)) sql_script(scratch, sql_text(tables, 0));
}
