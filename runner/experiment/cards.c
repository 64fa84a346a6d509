// Reads a card list from where an experiment or a script's default puts it: a CSV file, a YAML file or a YAML list.
#include "runner/experiment/cards.h"

#include "runner/base/file.h"
#include "runner/base/items.h"

char *card_key(const char *name) {
    g_autofree char *narrow = text_narrow(name);
    return text_fold(narrow);
}

// The lower, the more a column's name says that it names the cards.
static int naming_rank(const char *column) {
    static const char *const plainest[] = {"name", "card_name", "card name", "cardname", "card", "title", NULL};
    int rank = text_find(column, plainest);
    g_autofree char *folded = text_fold(column);
    return rank >= 0 ? rank : (int)G_N_ELEMENTS(plainest) + !strstr(folded, "name");
}

int cards_name_column(const Param *param) {
    int best = -1;
    for (int column = 0; param->parts[column].name; column++)
        if (param->parts[column].kind == PARAM_TEXT &&
            (best < 0 || naming_rank(param->parts[column].name) < naming_rank(param->parts[best].name)))
            best = column;
    return best;
}

// `origin` is where the list is named.
static bool start_list(CardBuilder *builder, Reading *reading, const Param *param, const Node *origin) {
    Arena *arena = reading->arena;
    int columns = param_count(param->parts), name_column = cards_name_column(param);
    *builder = (CardBuilder){reading, param, columns, name_column};
    builder->needs_names = name_column >= 0 && text_same(param->parts[name_column].name, "name");
    builder->defaults = arena_zeros(arena, Value, columns);
    builder->cells = arena_array(arena, sizeof(Value));
    for (int column = 0; column < columns; column++)
        if (!read_preset(reading, &param->parts[column], param->parts[column].name, origin, &builder->defaults[column]))
            return false;
    return true;
}

static bool check_name(CardBuilder *builder, const Node *row, const Node *name) {
    GError **error = builder->reading->error;
    if (name && !node_expect_text(name, "name", error)) return false;
    g_autofree char *key = card_key(name ? name->text : "");
    if (!name || !*key) return node_fail(row, error, "this card has no name");
    if (strlen(name->text) <= LONGEST_NAME) return true;
    g_autofree char *shown = text_excerpt(name->text);
    return node_fail(name, error, "the name '%s' is longer than the limit of %d bytes", shown, LONGEST_NAME);
}

// From the last row up, so that each name ends at its first row.
static void index_names(Arena *arena, const CardBuilder *builder, CardList *list) {
    const char **names = arena_zeros(arena, const char *, list->count + 1);
    int *next_rows = arena_zeros(arena, int, list->count);
    list->names = names;
    list->next_rows = next_rows;
    list->places = arena_table(arena, g_str_hash, g_str_equal);
    for (int row = list->count - 1; builder->name_column >= 0 && row >= 0; row--) {
        names[row] = card_cell(list, row, builder->name_column)->text;
        char *key = arena_own(arena, card_key(names[row]));
        next_rows[row] = card_find(list, key);
        g_hash_table_insert(list->places, key, GINT_TO_POINTER(row + 1));
    }
}

static bool read_cell(CardBuilder *builder, int column, const Node *name, const Node *node, Value *value) {
    Reading *reading = builder->reading;
    const Param *param = &builder->param->parts[column];
    g_autofree char *card = name && name->kind == NODE_SCALAR ? text_excerpt(name->text) : NULL;
    g_autofree char *called = card ? g_strdup_printf("%s of '%s'", param->name, card) : g_strdup(param->name);
    if (node->kind != NODE_SCALAR) return node_expect_text(node, called, reading->error);
    if (!value_read(reading->arena, param, called, node, value, reading->error)) return false;
    if (value->text) value->text = arena_text(reading->arena, value->text);
    return true;
}

// Past a limit, nothing more is read.
static bool check_room(CardBuilder *builder, const Node *row) {
    Reading *reading = builder->reading;
    if (builder->count == MAX_CARDS_IN_A_LIST)
        node_fail(row, reading->error, "the list has more than the limit of 100,000 cards");
    else if ((reading->card_cells += builder->columns) > MAX_CARD_CELLS)
        node_fail(row, reading->error, "the card lists have more than the limit of 2,000,000 cells in all");
    else
        return true;
    diagnostics_give_up(reading->diagnostics);
    return false;
}

bool cards_add(CardBuilder *builder, const Node *row, const Node *const *cells) {
    Diagnostics *diagnostics = builder->reading->diagnostics;
    if (!check_room(builder, row)) return false;
    const Node *name = builder->name_column < 0 ? NULL : cells[builder->name_column];
    bool named = !builder->needs_names || attempt(diagnostics, check_name(builder, row, name)), read = named;
    for (int column = 0; column < builder->columns; column++) {
        Value value = builder->defaults[column];
        if (cells[column] && (named || column != builder->name_column))
            read &= attempt(diagnostics, read_cell(builder, column, name, cells[column], &value));
        g_array_append_val(builder->cells, value);
    }
    builder->count++;
    return read;
}

static const CardList *finish_list(CardBuilder *builder, const char *file) {
    Arena *arena = builder->reading->arena;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint at = 0; at < builder->cells->len; at++)
        value_append(g_string_append_c(text, ' '), &builder->param->parts[at % builder->columns],
                     &g_array_index(builder->cells, Value, at), STYLE_YAML);
    const char *digest = arena_own(arena, g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1));
    CardList *list =
        arena_copy(arena, CardList, file, digest, builder->count, builder->columns, (void *)builder->cells->data);
    index_names(arena, builder, list);
    return list;
}

// A key that is no column is ignored. But a card may leave columns out, so a misspelt one would go unnoticed.
static bool check_no_slip(CardBuilder *builder, const Node *key, const Node *const *cells) {
    for (int column = 0; column < builder->columns; column++) {
        const char *name = builder->param->parts[column].name;
        if (!cells[column] && strlen(name) > 2 && text_is_slip(key->text, name))
            return node_fail_unknown(key, "column", (const char *const[]){name, NULL}, builder->reading->error);
    }
    return true;
}

static bool read_yaml_card(CardBuilder *builder, const Node *map, const char *const *names) {
    if (map->kind != NODE_MAP)
        return node_fail(map, builder->reading->error,
                         "a card is a mapping of its columns, as in {%s: ...}; to try "
                         "several files, put them under `sweep`",
                         names[0]);
    g_autofree const Node **cells = g_new0(const Node *, builder->columns);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    for (int pair = 0; pair < map->count; pair++) {
        int column = text_find(node_key(map, pair)->text, names);
        if (column >= 0)
            cells[column] = node_value(map, pair);
        else
            g_ptr_array_add(ignored, (gpointer)node_key(map, pair));
    }
    for (guint at = 0; at < ignored->len; at++)
        if (!check_no_slip(builder, ignored->pdata[at], cells)) return false;
    for (int column = 0; column < builder->columns; column++)
        if (node_is_empty(cells[column])) cells[column] = NULL;
    return cards_add(builder, map, cells);
}

static bool read_yaml_cards(CardBuilder *builder, const Node *list) {
    if (list->kind != NODE_LIST)
        return node_fail(list, builder->reading->error,
                         "%s must be a file or a list of cards, each a mapping; under `sweep`, a list of those",
                         builder->param->name);
    g_autofree const char **names = param_names(builder->param->parts);
    bool read = true;
    for (int at = 0; at < list->count; at++)
        read &= attempt(builder->reading->diagnostics, read_yaml_card(builder, list->children[at], names));
    return read;
}

static char *fail_unreadable(Reading *reading, const Node *node, const char *path, const char *cause) {
    g_autofree char *folder = g_path_get_dirname(path), *name = g_filename_display_basename(path);
    g_autoptr(GDir) listing = g_file_test(path, G_FILE_TEST_EXISTS) ? NULL : g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, true);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));)
        if (!names_script(entry)) g_ptr_array_add(names, g_filename_display_name(entry));
    int nearest = text_nearest(name, (const char *const *)names->pdata);
    if (nearest < 0) return node_fail_null(node, reading->error, "%s", cause);
    g_autofree char *shown = text_excerpt(names->pdata[nearest]);
    return node_fail_null(node, reading->error, "%s; did you mean '%s'?", cause, shown);
}

// What is attached is text already.
static char *read_text(Reading *reading, const Node *node, const char *name, const char *path, bool is_csv) {
    const char *attached = find_attached(reading, name);
    if (attached) return g_strdup(attached);
    if (is_csv && reading->lacks_encoding) return NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) bytes = file_read(path, MAX_FILE_BYTES, &cause);
    if (!bytes) return fail_unreadable(reading, node, path, cause->message);
    return is_csv ? decode_text(bytes, path, reading->encoding, "the experiment's key `encoding`", reading->error)
                  : decode_text(bytes, path, NULL, NULL, reading->error);
}

// `name` is the file as the experiment would name it, and `path` is where it lies. Many cases may name one file, so
// each is read only once.
static const CardList *read_file(Reading *reading, const Param *param, const Node *node, const char *name,
                                 const char *path) {
    const char *key = arena_format(reading->arena, "%p %s", (const void *)param, name);
    if (g_hash_table_contains(reading->card_files, key)) return g_hash_table_lookup(reading->card_files, key);
    bool is_yaml = file_is_yaml(name);
    g_autofree char *text = read_text(reading, node, name, path, !is_yaml);
    if (text) attach(reading, name, path, text);
    CardBuilder builder;
    bool read = text && start_list(&builder, reading, param, node);
    const Node *root = read && is_yaml ? document_read(reading->arena, path, text, reading->diagnostics) : NULL;
    read = read && (is_yaml ? root && read_yaml_cards(&builder, root) : cards_read_csv(&builder, path, text));
    const CardList *list = read ? finish_list(&builder, name) : NULL;
    g_hash_table_insert(reading->card_files, (gpointer)key, (gpointer)list);
    return list;
}

static const CardList *read_list(Reading *reading, const Param *param, const Node *node) {
    if (node->kind == NODE_SCALAR) {
        if (!node_expect_text(node, param->name, reading->error)) return NULL;
        const char *path = arena_own(reading->arena, locate_file(reading, node));
        return read_file(reading, param, node, node->text, path);
    }
    CardBuilder builder;
    bool read = start_list(&builder, reading, param, node) && read_yaml_cards(&builder, node);
    return read ? finish_list(&builder, NULL) : NULL;
}

bool read_cards(Reading *reading, const Param *param, const Node *node, Value *value) {
    *value = (Value){.word = NO_WORD, .cards = read_list(reading, param, node)};
    reading->lacks_cards |= !value->cards;
    return value->cards;
}

bool read_default_cards(Reading *reading, const Param *param, Value *value) {
    const Node *preset = document_read_value(reading->arena, param->declared_at, param->preset, reading->diagnostics);
    if (!preset || preset->kind != NODE_SCALAR) return preset && read_cards(reading, param, preset, value);

    // A script may come from a stranger, and a link in its folder may lead anywhere.
    const char *path = param->preset_path;
    if (!find_attached(reading, preset->text) && g_file_test(path, G_FILE_TEST_EXISTS) &&
        !(file_lies_within(path, param->folder) && g_file_test(path, G_FILE_TEST_IS_REGULAR)))
        return node_fail(preset, reading->error, "the default of %s must be a file in the script's folder or below it",
                         param->name);
    *value = (Value){.word = NO_WORD, .cards = read_file(reading, param, preset, preset->text, path)};
    return value->cards;
}
