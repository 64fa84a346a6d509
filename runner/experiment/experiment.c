#include "runner/experiment/reader.h"

#include "runner/base/file.h"
#include "runner/base/section.h"
#include "runner/bots/learned/family.h"
#include "runner/bots/preparation.h"
#include "runner/experiment/courses.h"

bool read_pairs(Reading *reading, const Node *map, bool (*read_pair)(Reading *, const Node *key, const Node *value)) {
    bool read = true;
    for (int pair = 0; map && pair < map->count; pair++)
        read &= attempt(reading->diagnostics, read_pair(reading, node_key(map, pair), node_value(map, pair)));
    return read;
}

bool read_entries(Reading *reading, const Node *list, bool (*read_entry)(Reading *, const Node *entry)) {
    bool read = true;
    for (int at = 0; !node_is_empty(list) && at < node_entry_count(list); at++)
        read &= attempt(reading->diagnostics, read_entry(reading, node_entry(list, at)));
    return read;
}

const char *argument_value(const char *argument, const char *name) {
    size_t length = strlen(name);
    return strncmp(argument + 2, name, length) == 0 && argument[2 + length] == '=' ? argument + length + 3 : NULL;
}

void add_note(Reading *reading, const Node *node, const char *format, ...) {
    g_autofree char *message = format_arguments(format), *place = node_place(node);
    const char *note = arena_format(reading->arena, "%s: %s", place, message);
    for (guint at = 0; reading->experiment->version && at < reading->experiment->notes->len; at++)
        if (strcmp(g_array_index(reading->experiment->notes, char *, at), note) == 0) return;
    g_array_append_val(reading->experiment->notes, note);
}

char *locate_file(const Reading *reading, const Node *node) {
    g_autofree char *beside = file_beside(reading->experiment->file, node->text);
    bool from_here = node->line == 0 && !g_file_test(beside, G_FILE_TEST_EXISTS);
    return from_here ? g_strdup(node->text) : g_steal_pointer(&beside);
}

bool overrides_settings(const Experiment *experiment) {
    for (const char *const *argument = experiment->arguments; *argument; argument++)
        if (argument_value(*argument, "set")) return true;
    return false;
}

const Node *overridden(const Reading *reading, const char *name, const Node *node) {
    for (const char *const *argument = reading->experiment->arguments; *argument; argument++) {
        if (!argument_value(*argument, name)) continue;
        g_autofree char *origin = g_strconcat("--", name, NULL);
        node = document_scalar(reading->arena, origin, argument_value(*argument, name));
    }
    return node;
}

static Fields fields_for(Reading *reading, const FileKey *keys) {
    GArray *names = arena_array(reading->arena, sizeof(char *));
    for (const FileKey *key = keys; key->name; key++)
        if (key->help) g_array_append_val(names, key->name);
    return (Fields){keys, &g_array_index(names, const char *, 0),
                    arena_zeros(reading->arena, const Node *, names->len)};
}

static const Node *field(const Fields *fields, const char *name) {
    int place = text_find(name, fields->names);
    return place < 0 ? NULL : fields->nodes[place];
}

// A count stays as it is where its node is missing or wrong.
static bool read_value(Reading *reading, const FileKey *key, const Node *node) {
    if (key->read) return key->read(reading, node);
    int64_t *count = G_STRUCT_MEMBER_P(reading->experiment, key->count.offset);
    return !node || read_count(node, key->name, key->count.least, key->count.most, count, reading->error);
}

static bool read_stage(Reading *reading, const Fields *fields, Stage stage) {
    bool read = true;
    for (const FileKey *key = fields->keys; key->name; key++) {
        if (key->stage != stage) continue;
        const Node *node = overridden(reading, key->name, field(fields, key->name));
        read &= attempt(reading->diagnostics, read_value(reading, key, node));
    }
    return read;
}

bool read_limits(Reading *reading, const Node *node) {
    Fields fields = fields_for(reading, limit_keys);
    return !node || (node_fields(node, "limits", fields.names, fields.nodes, reading->diagnostics) &&
                     read_stage(reading, &fields, STAGE_FIRST));
}

// A parameter at the top of the file is a common slip, which deserves more than "unknown key".
static bool check_not_a_param(Reading *reading, const Fields *fields, const Node *key) {
    if (text_find(key->text, fields->names) >= 0) return true;
    bool is_param = text_same(key->text, "seats");
    for (const Game *const *game = registered_games; *game; game++)
        for (const Param *param = (*game)->params; param->name; param++)
            is_param = is_param || g_ascii_strcasecmp(key->text, param->name) == 0;
    reading->lacks_settings |= is_param;
    return !is_param || node_fail(key, reading->error,
                                  "unknown key '%s'; a parameter is indented under `params:` or `sweep:`", key->text);
}

static bool read_fields(Reading *reading, const Node *root, const Fields *fields) {
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    for (int pair = 0; root->kind == NODE_MAP && pair < root->count; pair++) {
        if (!attempt(reading->diagnostics, check_not_a_param(reading, fields, node_key(root, pair)))) continue;
        g_ptr_array_add(pairs, (gpointer)node_key(root, pair));
        g_ptr_array_add(pairs, (gpointer)node_value(root, pair));
    }
    Node rest = *root;
    rest.count = (int)pairs->len / 2;
    rest.children = (const Node **)pairs->pdata;
    return node_fields(&rest, "an experiment", fields->names, fields->nodes, reading->diagnostics);
}

// False if it did not get as far as the game.
static bool read_points(Reading *reading) {
    Fields fields = reading->fields = fields_for(reading, file_keys);
    if (!read_fields(reading, reading->root, &fields)) return false;
    reading->experiment->trials = field(&fields, "precision") ? 1000000000 : 100000;
    read_stage(reading, &fields, STAGE_FIRST);
    if (!read_stage(reading, &fields, STAGE_GAME)) return false;
    reading->lacks_settings |= !read_stage(reading, &fields, STAGE_POINTS);
    reading->lacks_settings |= !attempt(reading->diagnostics, settle_points(reading));
    reading->lacks_settings |= !settle_learners(reading);
    read_stage(reading, &fields, STAGE_PLAY);
    return true;
}

// The metrics depend on the bots of all versions.
static void read_measures(Reading *reading) {
    settle_metrics(reading);
    read_stage(reading, &reading->fields, STAGE_MEASURES);
    reading->lacks_settings |= !attempt(reading->diagnostics, settle_cards(reading) && check_versions_agree(reading));
}

// `shared` has what all versions have in common.
static Reading *start_reading(const Reading *shared) {
    Arena *arena = shared->arena;
    Experiment *experiment = arena_own(arena, g_memdup2(shared->experiment, sizeof *experiment));
    experiment->version = (int)experiment->versions->len;
    g_ptr_array_add(experiment->versions, experiment);
    experiment->bot_caches = preparation_caches_new(arena);
    experiment->settings = arena_array(arena, sizeof(Setting));
    experiment->entrants = arena_array(arena, sizeof(Entrant));
    experiment->axes = arena_array(arena, sizeof(Axis));
    experiment->cases = arena_array(arena, sizeof(Case));
    experiment->factors = arena_array(arena, sizeof(Factor));
    experiment->expectations = arena_array(arena, sizeof(Expectation));
    experiment->sections = arena_array(arena, sizeof(Section));

    Reading *reading = arena_own(arena, g_memdup2(shared, sizeof *reading));
    reading->experiment = experiment;
    reading->diagnostics = arena_zeros(arena, Diagnostics, 1);
    reading->error = &reading->diagnostics->latest;
    reading->faulty_bots = arena_keep(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                      (GDestroyNotify)g_hash_table_unref);
    reading->fixed = arena_table(arena, NULL, NULL);
    reading->card_files = arena_table(arena, g_str_hash, g_str_equal);
    return reading;
}

// A point that --set picks out must play as it does in the whole sweep, or `replay` would show another game than the
// run had. So what depends on the other points is worked out from all of them.
static Experiment *load_whole(const Reading *reading) {
    const Experiment *experiment = reading->experiment;
    if (!reading->picks->len || !(reading->bans->len || experiment_names_bot(experiment, &learned_bot))) return NULL;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_null_terminated(1, NULL, true);
    for (const char *const *argument = experiment->arguments; *argument; argument++)
        if (!g_ptr_array_find(reading->picks, *argument, NULL)) g_ptr_array_add(arguments, (gpointer)*argument);
    Source source = *reading->source;
    source.text = experiment->source;
    source.arguments = (const char *const *)arguments->pdata;
    Experiment *whole = experiment_load(&source, NULL);
    return whole ? arena_keep(reading->arena, whole, (GDestroyNotify)experiment_free) : NULL;
}

static bool settle_across_points(Reading *reading) {
    if (reading->diagnostics->failures) return true;
    Experiment *whole = load_whole(reading);
    return (whole || check_bans(reading)) && courses_settle(reading->experiment, whole, reading->error);
}

static void read_versions(const Reading *shared) {
    g_autoptr(GPtrArray) readings = g_ptr_array_new();
    bool has_game, has_points = true;
    do {
        g_ptr_array_add(readings, start_reading(shared));
        has_game = read_points(readings->pdata[readings->len - 1]);
    } while (has_game && (int)readings->len < shared->versions->played);
    for (guint at = 0; at < readings->len; at++) {
        Reading *reading = readings->pdata[at];
        if (has_game) read_measures(reading);
        diagnostics_keep(reading->diagnostics, true);
        has_points &= has_game && !reading->lacks_settings;
    }
    merge_diagnostics(readings, shared->diagnostics);
    Reading *first = readings->pdata[0];
    first->diagnostics = shared->diagnostics;
    first->error = &shared->diagnostics->latest;
    (void)attempt(first->diagnostics, has_points && check_points(first) && settle_across_points(first));
}

Experiment *experiment_load(const Source *source, GError **error) {
    char *text = source->text ? g_strdup(source->text) : file_read_text(source->file, MAX_FILE_BYTES, error);
    if (!text) return NULL;
    Arena *arena = arena_new();
    char **arguments = source->arguments ? g_strdupv((char **)source->arguments) : g_new0(char *, 1);
    Experiment common = {
        .arena = arena,
        .file = arena_text(arena, source->file),
        .source = arena_own(arena, text),
        .arguments = arena_keep(arena, arguments, (GDestroyNotify)g_strfreev),
        .scripts = arena_array(arena, sizeof(Script)),
        .notes = arena_array(arena, sizeof(char *)),
        .versions = arena_keep(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref),
        .game_setting = -1,
        .seed = 1,
        .limits = DEFAULT_LIMITS,
    };
    Diagnostics diagnostics = {0};
    Reading shared = {&common,
                      arena,
                      source,
                      &diagnostics,
                      .versions = arena_copy(arena, Versions, arena_array(arena, sizeof(Version))),
                      .root = document_read(arena, common.file, text, &diagnostics)};
    shared.picks = arena_keep(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    shared.bans = arena_array(arena, sizeof(WrittenBan));
    diagnostics_keep(&diagnostics, true);
    if (shared.root) read_versions(&shared);
    if (diagnostics_report(&diagnostics, common.file, error)) return experiment_version(&common, 0);
    arena_free(arena);
    return NULL;
}

void experiment_free(Experiment *experiment) { arena_free(experiment->arena); }

void experiment_equip(Experiment *experiment, Shelf *shelf) {
    for (int version = 0; version < (int)experiment->versions->len; version++)
        experiment_version(experiment, version)->shelf = shelf;
    if (experiment->whole) experiment_equip(experiment->whole, shelf);
}

bool experiment_names_bot(const Experiment *experiment, const Bot *bot) {
    for (int version = 0; version < (int)experiment->versions->len; version++)
        FOR_EACH (const Entrant, entrant, experiment_version(experiment, version)->entrants)
            if (entrant->bot == bot) return true;
    return false;
}
