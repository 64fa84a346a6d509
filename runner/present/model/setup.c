// How a run was set up, in a few lines that stand above its results.
#include "runner/present/model/composer.h"

#include "runner/base/estimate.h"
#include "runner/store/views.h"

enum { MOST_VALUES = 6, MOST_SETTINGS = 16 };

static const char *shown(const Composer *composer, const Datum *value) {
    g_autofree char *text = datum_display(value, 12);
    return *text ? arena_own(composer->arena, text_excerpt(text)) : "none";
}

// By name, the values that each setting takes, in the file's order; the column after each has its type in JSON.
static GHashTable *values_of_settings(Composer *composer) {
    GHashTable *settings = arena_table(composer->arena, g_str_hash, g_str_equal);
    const GArray *rows = ask_all(composer,
                                 "SELECT DISTINCT iif(type IN ('true', 'false'), type, value), type, key"
                                 " FROM (SELECT params FROM _points WHERE run = %" G_GINT64_FORMAT
                                 " ORDER BY point) CROSS JOIN json_each(params)",
                                 composer->run->id);
    for (guint at = 0; at < rows->len; at++) {
        const Datum *row = g_array_index(rows, Datum *, at);
        const char *name = row[2].text;
        if (!g_hash_table_contains(settings, name))
            g_hash_table_insert(settings, (gpointer)name, arena_array(composer->arena, sizeof(Datum *)));
        g_array_append_val(g_hash_table_lookup(settings, name), row);
    }
    return settings;
}

static const char *listed(const Composer *composer, const GArray *values, const char *between) {
    GString *text = arena_string(composer->arena);
    for (guint at = 0; at < values->len; at++) {
        if (values->len > MOST_VALUES && at == 2) {
            g_string_append_printf(text, "%s…", between);
            at = values->len - 1;
        }
        g_string_append_printf(text, "%s%s", at ? between : "", shown(composer, g_array_index(values, Datum *, at)));
    }
    if (values->len > MOST_VALUES) g_string_append_printf(text, " (%s in all)", digits_grouped(values->len).text);
    return text->str;
}

static const char *seats_in_words(Composer *composer, const GArray *lineups) {
    if (composer->run->tournament) return "each pair of bots in turn, either way round";
    if (lineups->len > 1) return listed(composer, lineups, "; or ");
    const Datum *lineup = g_array_index(lineups, Datum *, 0);
    if (!text_same(lineup[1].text, "array")) return compose(composer, "%s in every seat", shown(composer, lineup));
    return ask(composer,
               "SELECT iif(count(DISTINCT value) = 1, value || ' in every seat', "
               "group_concat(value || ' in seat ' || (key + 1), ', ')) FROM json_each(%s)",
               sql_text(composer, lineup->text))
        ->text;
}

static const char *trials_in_words(Composer *composer) {
    const Datum *trials = ask(composer,
                              "SELECT min(trials), max(trials) FROM (SELECT (SELECT trials FROM _rows AS v WHERE "
                              "v.sheet = p.sheet) AS trials "
                              "FROM _point_sheets AS p WHERE run = %" G_GINT64_FORMAT " AND role = %d)",
                              composer->run->id, RESULTS_SIMULATED);
    if (trials->type == DATUM_NULL) return NULL;
    const char *fewest =
        trials[0].whole < trials[1].whole ? compose(composer, "%s to ", digits_grouped(trials[0].whole).text) : "";
    return compose(composer, "%s%s%s", fewest, digits_grouped(trials[1].whole).text,
                   composer->run->points > 1 ? " at each point" : "");
}

static void add_line(GString *lines, const char *name, const char *text) {
    if (text && *text) g_string_append_printf(lines, "%s%s: %s", lines->len ? "\n" : "", name, text);
}

const char *outline_setup(Arena *arena, Store *store, const StoredRun *run, bool with_settings, GError **error) {
    Composer composer = composer_for(arena, store, run, true);
    GString *lines = arena_string(arena), *varied = arena_string(arena), *fixed = arena_string(arena);
    g_auto(GStrv) names = store_settings(store, run->id, false);
    GHashTable *settings = values_of_settings(&composer);
    int count = 0;
    for (char **name = names; *name; name++) {
        const GArray *values = g_hash_table_lookup(settings, *name);
        if (!values) continue;
        if (strcmp(*name, "seats") == 0) {
            add_line(lines, "Seats", seats_in_words(&composer, values));
        } else if (values->len > 1) {
            g_string_append_printf(varied, "%s%s = %s", varied->len ? "; " : "", *name,
                                   listed(&composer, values, ", "));
        } else if (++count <= MOST_SETTINGS) {
            g_string_append_printf(fixed, "%s%s = %s", fixed->len ? "; " : "", *name, listed(&composer, values, ""));
        }
    }
    if (count > MOST_SETTINGS) g_string_append_printf(fixed, "; and %d more", count - MOST_SETTINGS);
    add_line(lines, "Varied", with_settings ? varied->str : NULL);
    add_line(lines, "Settings", with_settings ? fixed->str : NULL);
    add_line(lines, "Trials", trials_in_words(&composer));
    if (!composer.error) return lines->str;
    g_propagate_error(error, composer.error);
    return NULL;
}
