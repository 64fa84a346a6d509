#include "runner/present/model/changes.h"

#include "runner/base/estimate.h"
#include "runner/base/items.h"
#include "runner/base/line_diff.h"

#include <math.h>

typedef struct {
    Arena *arena;
    GArray *edits;
} Editing;

static void add_edit(const Editing *editing, const char *title, const char *lines) {
    Edit edit = {arena_own(editing->arena, text_printable(title)), lines};
    g_array_append_val(editing->edits, edit);
}

static void compare_files(const Editing *editing, const Script *before, const Script *after) {
    const char *lines = arena_own(editing->arena, line_diff(before->text, after->text));
    if (strcmp(before->name, after->name) != 0)
        add_edit(editing, arena_format(editing->arena, "%s, in place of %s", after->name, before->name),
                 *lines ? lines : NULL);
    else if (*lines)
        add_edit(editing, after->name, lines);
}

static const Script *script_at(const StoredRun *run, guint at) { return &g_array_index(run->scripts, Script, at); }

static const Script *script_named(const StoredRun *run, const char *name) {
    for (guint at = 0; at < run->scripts->len; at++)
        if (strcmp(script_at(run, at)->name, name) == 0) return script_at(run, at);
    return NULL;
}

// A file that has gone is taken to be renamed if a new one of its kind stands at the same place in the order of
// reading.
static const Script *counterpart(const StoredRun *run, guint at, const StoredRun *other) {
    const char *name = script_at(run, at)->name;
    const Script *same = script_named(other, name), *peer = at < other->scripts->len ? script_at(other, at) : NULL;
    if (same || !peer || script_named(run, peer->name)) return same;
    return g_strcmp0(strrchr(name, '.'), strrchr(peer->name, '.')) == 0 ? peer : NULL;
}

static const char *options_of(Arena *arena, const StoredRun *run) {
    GString *text = arena_string(arena);
    for (const char *const *argument = run->arguments; *argument; argument++)
        g_string_append_printf(text, "%s%s", text->len ? " " : "", *argument);
    return text->len ? text->str : "none";
}

static void compare_facts(const Editing *editing, const char *name, const char *before, const char *after) {
    if (strcmp(before, after) != 0)
        add_edit(editing, arena_format(editing->arena, "%s: %s, and now %s", name, before, after), NULL);
}

static GArray *list_edits(Arena *arena, const StoredRun *before, const StoredRun *after) {
    Editing editing = {arena, arena_array(arena, sizeof(Edit))};
    for (guint at = 0; at < after->scripts->len; at++) {
        const Script *earlier = counterpart(after, at, before);
        if (earlier)
            compare_files(&editing, earlier, script_at(after, at));
        else
            add_edit(&editing, arena_format(arena, "%s is new", script_at(after, at)->name), NULL);
    }
    for (guint at = 0; at < before->scripts->len; at++)
        if (!counterpart(before, at, after))
            add_edit(&editing, arena_format(arena, "%s is no longer used", script_at(before, at)->name), NULL);
    compare_files(&editing, &(Script){after->file, NULL, before->source}, &(Script){after->file, NULL, after->source});
    compare_facts(&editing, "options", options_of(arena, before), options_of(arena, after));
    compare_facts(&editing, "oddsmith", before->version, after->version);
    return editing.edits;
}

const Changes *changes_between(Arena *arena, Store *store, const PastRun *before, const PastRun *after,
                               GError **error) {
    const StoredRun *earlier = store_read_run(store, arena, before->id),
                    *later = store_read_run(store, arena, after->id);
    if (!store_check(store, error)) return NULL;
    Changes *changes = arena_zeros(arena, Changes, 1);
    *changes = (Changes){arena_format(arena, "%s: from run %" G_GINT64_FORMAT " to run %" G_GINT64_FORMAT, later->name,
                                      before->id, after->id),
                         arena_format(arena, "They started at %s and %s.", before->started, after->started),
                         list_edits(arena, earlier, later), .notes = arena_array(arena, sizeof(char *))};
    changes->edits_verdict = changes->edits->len ? NULL : "The files and the options are the same.";
    changes_add_moves(changes, arena, store, earlier, later);
    const char *luck =
        "The bot learned practised anew. The luck of a practice moves numbers too, and is in no interval; "
        "to see how far, change only learned.seed.";
    if (changes->moves->len && store_practices_differ(store, before->id, after->id))
        g_array_prepend_val(changes->notes, luck);
    return store_check(store, error) ? changes : NULL;
}

static const char *value_in(Arena *arena, const Row *row) {
    if (isnan(row->value)) return "none";
    if (row->kind == ROW_EXACT) return arena_own(arena, exact_text(row->value, NULL, NAN));
    g_autofree char *estimate = estimate_text(row->value, row->low, row->high);
    return arena_format(arena, "%s%s", estimate, isnan(row->low) ? " ± ?" : "");
}

static void add_row(Arena *arena, GArray *table, const char *point, const char *const cells[4]) {
    const char **row = arena_zeros(arena, const char *, 6);
    row[0] = point;
    memcpy(row + (point != NULL), (const void *)cells, 4 * sizeof *cells);
    g_array_append_val(table, row);
}

GArray *changes_table(Arena *arena, const Changes *changes, guint most_rows) {
    GArray *table = arena_array(arena, sizeof(char **));
    bool has_points = *g_array_index(changes->moves, Move, 0).point;
    add_row(arena, table, has_points ? "point" : NULL, (const char *const[]){"number", "before", "after", "change"});
    for (guint at = 0; at < MIN(changes->moves->len, most_rows); at++) {
        const Move *move = &g_array_index(changes->moves, Move, at);
        Row change = {move->low < move->high ? ROW_SIMULATED : ROW_EXACT, .value = move->change, move->low, move->high};
        add_row(
            arena, table, has_points ? move->point : NULL,
            (const char *const[]){move->name, value_in(arena, &move->before), value_in(arena, &move->after),
                                  arena_format(arena, "%s%s", move->change > 0 ? "+" : "", value_in(arena, &change))});
    }
    return table;
}
