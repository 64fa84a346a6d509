// How a run was set up, in a few lines that stand above its results.
#include "runner/present/model/composer.h"

#include "runner/base/estimate.h"
#include "runner/bots/learned/family.h"
#include "runner/bots/optimal/bots.h"
#include "runner/store/views.h"

enum { MOST_VALUES = 6, MOST_SETTINGS = 16 };

static const char *shown(const Composer *composer, const Datum *value) {
    g_autofree char *text = datum_display(value, 12);
    return *text ? arena_own(composer->arena, text_excerpt(text)) : "none";
}

// By name, the values that each setting takes, in the file's order.
static GHashTable *values_of_settings(Composer *composer) {
    GHashTable *settings = arena_table(composer->arena, g_str_hash, g_str_equal);
    const GArray *rows = ask_all(composer,
                                 "SELECT DISTINCT iif(type IN ('true', 'false'), type, value), key"
                                 " FROM (SELECT params FROM _points WHERE run = %" G_GINT64_FORMAT
                                 " ORDER BY point) CROSS JOIN json_each(params)",
                                 composer->run->id);
    for (guint at = 0; at < rows->len; at++) {
        const Datum *row = g_array_index(rows, Datum *, at);
        const char *name = row[1].text;
        if (!g_hash_table_contains(settings, name))
            g_hash_table_insert(settings, (gpointer)name, arena_array(composer->arena, sizeof(Datum *)));
        g_array_append_val(g_hash_table_lookup(settings, name), row);
    }
    return settings;
}

static const char *listed(const Composer *composer, const GArray *values) {
    GString *text = arena_string(composer->arena);
    for (guint at = 0; at < values->len; at++) {
        if (values->len > MOST_VALUES && at == 2) {
            g_string_append(text, ", …");
            at = values->len - 1;
        }
        g_string_append_printf(text, "%s%s", at ? ", " : "", shown(composer, g_array_index(values, Datum *, at)));
    }
    if (values->len > MOST_VALUES) g_string_append_printf(text, " (%s in all)", digits_grouped(values->len).text);
    return text->str;
}

static const char *seats_in_words(Composer *composer, const GArray *lineups) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    if (composer->run->tournament) return "Seats: each pair of bots in turn, either way round";
    const char *first = g_array_index(lineups, Datum *, 0)->text;
    const GPtrArray *bots = bots_of(composer, first);
    if (lineups->len == 1 && bots->len > 1) {
        for (guint at = 0; at < bots->len; at++)
            g_ptr_array_add(words, (gpointer)compose(composer, "%s in seat %u", (char *)bots->pdata[at], at + 1));
        return compose(composer, "Seats: %s", joined_with(composer, words, ", "));
    }
    guint count = MIN(lineups->len, MOST_VALUES);
    bool are_mixed = false;
    for (guint at = 0; at < count; at++) {
        bots = bots_of(composer, g_array_index(lineups, Datum *, at)->text);
        are_mixed |= bots->len != 1;
        if (bots->len == 1) g_ptr_array_add(words, bots->pdata[0]);
    }
    const char *more =
        lineups->len > count ? compose(composer, "; and %s more", digits_grouped(lineups->len - count).text) : "";
    if (!are_mixed) {
        const char *names = joined_with(composer, words, *more ? ", " : " and ");
        bool is_alone = is_solitaire(composer);
        if (count == 1) return compose(composer, is_alone ? "Player: %s" : "Seats: %s in every seat", names);
        return compose(composer, "Bots compared%s: %s%s", is_alone ? "" : ", each in every seat", names, more);
    }
    GString *text = g_string_append(arena_string(composer->arena), "Seats, from seat 1 on: ");
    for (guint at = 0; at < count; at++)
        g_string_append_printf(text, "%s(%u) %s", at ? "; " : "", at + 1,
                               lineup_in_words(composer, g_array_index(lineups, Datum *, at)->text, 0));
    return g_string_append(text, more)->str;
}

// The finer options of `optimal` and `learned` mean something only to those who have changed them.
static bool is_of_interest(const Composer *composer, const char *name, const char *value) {
    for (const Bot *const *bot = (const Bot *const[]){&optimal_bot, &learned_bot, NULL}; *bot; bot++)
        for (const Param *option = (*bot)->options; option->name; option++)
            if (strcmp(name, compose(composer, "%s.%s", (*bot)->name, option->name)) == 0)
                return option == &learned_bot.options[LEARNED_PRACTICE] || strcmp(value, option->preset) != 0;
    return true;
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
        const char *list = listed(&composer, values);
        if (strcmp(*name, "seats") == 0) {
            g_string_append(lines, seats_in_words(&composer, values));
        } else if (values->len > 1) {
            g_string_append_printf(varied, "%s%s = %s", varied->len ? "; " : "", *name, list);
        } else if (is_of_interest(&composer, *name, list) && ++count <= MOST_SETTINGS) {
            g_string_append_printf(fixed, "%s%s = %s", fixed->len ? "; " : "", *name, list);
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
