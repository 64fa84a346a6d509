// Every row of tests/data/reference, whose values come from separate solvers and simulations.
#include "tests/support/harness.h"

#include <math.h>

enum { GAME, PARAMS, METRIC, ITEM, ITEM2, VALUE, STDERR, FRACTION };

static char **split_line(const char *line) {
    GString *fields = g_string_new(NULL);
    for (bool quoted = false; *line; line++) {
        if (*line == '"' && !(quoted && line[1] == '"'))
            quoted = !quoted;
        else
            g_string_append_c(fields, *line == '"' ? *++line : *line == ',' && !quoted ? '\n' : *line);
    }
    return keep_until_end(g_strsplit(keep_until_end(g_string_free(fields, false), g_free), "\n", -1),
                          (GDestroyNotify)g_strfreev);
}

static void check_row(char **row, const char *experiment) {
    double value = g_ascii_strtod(row[VALUE], NULL), error = g_ascii_strtod(row[STDERR], NULL);
    const char *from = text("FROM %s WHERE metric = '%s' AND item IS %s AND item2 IS %s AND method", experiment,
                            row[METRIC], *row[ITEM] ? row[ITEM] : "NULL", *row[ITEM2] ? row[ITEM2] : "NULL");
    if (error > 0) {
        double own_error = sql_value("SELECT stderr %s = 'simulate'", from);
        assert_near(sql_value("SELECT value %s = 'simulate'", from), value, 5 * hypot(error, own_error));
        return;
    }
    assert_near(sql_value("SELECT value %s = 'exact'", from), value, 1e-11 * fabs(value));
    if (*row[FRACTION]) assert_string_equal(sql("SELECT fraction %s = 'exact'", from), row[FRACTION]);
}

// Each point runs once for its exact rows, which also cross-checks them, and once for its simulated ones.
static void check_file(const char *path) {
    GHashTable *experiments =
        keep_until_end(g_hash_table_new(g_str_hash, g_str_equal), (GDestroyNotify)g_hash_table_unref);
    char **lines = keep_until_end(g_strsplit_set(read_file(path), "\r\n", -1), (GDestroyNotify)g_strfreev);
    for (char **line = lines + 1; *line; line++) {
        if (!**line) continue;
        char **row = split_line(*line);
        const char *effort =
            strcmp(row[STDERR], "0") == 0 ? "method: both\ntrials: 200" : EFFORT("trials: 200000", "trials: 2000");
        const char *yaml = text("game: %s\nparams: %s\n%s\n", row[GAME], row[PARAMS], effort),
                   *name = g_hash_table_lookup(experiments, yaml);
        if (!name) {
            name = text("%s_%u", row[GAME], g_hash_table_size(experiments));
            run_yaml(text("name: %s\n%s", name, yaml), "");
            g_hash_table_insert(experiments, (gpointer)yaml, (gpointer)name);
        }
        check_row(row, name);
    }
}

TEST(every_reference_row_is_reproduced) {
    for (const char *const *path = project_files("tests/data/reference", ".csv"); *path; path++) check_file(*path);
}

TESTS(CASE(every_reference_row_is_reproduced))
