#include "runner/lua/stepper/cells.h"

#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"

enum { MOST_KEYS = 32, DEEPEST_HOLDER = 3 };

static void forget_values(Cells *cells) {
    for (int cell = 0; cell < cells->width; cell++) {
        common_interner_begin(&cells->cells[cell].values, NULL);
        cells->cells[cell].last_number = -1;
    }
}

void cells_init(Cells *cells, Codec *codec) {
    *cells = (Cells){codec, g_array_new(false, false, sizeof(CutEntry)), .bytes = g_string_new(NULL),
                     g_hash_table_new(NULL, NULL)};
}

void cells_clear(Cells *cells) {
    g_array_unref(cells->entries);
    g_string_free(cells->bytes, true);
    g_hash_table_unref(cells->met);
    for (int cell = 0; cell < MOST_CELLS; cell++) common_interner_clear(&cells->cells[cell].values);
}

static CutEntry *entry_at(const Cells *cells, int entry) { return &g_array_index(cells->entries, CutEntry, entry); }

static RT_LEAVES void leave(Cells *cells, bool is_hopeless) {
    cells->is_outdated = true;
    cells->is_hopeless |= is_hopeless;
    rt_give_up(cells->codec->rt, "its state does not fit its cells");
}

static RT_LEAVES void dissolve(Cells *cells, int entry) {
    entry_at(cells, entry)->is_holder = false;
    leave(cells, entry == 0);
}

void cells_dissolve(Cells *cells, int holder) { dissolve(cells, cells->holders[holder].entry); }

// --- The cut

// Other texts do not keep their numbers.
static bool is_lasting_key(const Cells *cells, RtValue key) {
    return key.tag == TAG_INTEGER || (key.tag == TAG_TEXT && key.bits < cells->codec->rt->lasting_texts);
}

static int count_entries(const RtTable *table) {
    int count = 0;
    for (uint32_t at = 0; at < table->size + rt_node_count(table); at++) count += rt_slot_at(table, at)->tag != TAG_NIL;
    return count;
}

static bool can_hold(const Cells *cells, RtValue value) {
    const RtTable *table = rt_as_table(value);
    if (value.tag != TAG_TABLE || is_fixed_value(value) || table->meta || count_entries(table) > MOST_KEYS)
        return false;
    FOR_EACH_ENTRY (at, table)
        if (!is_lasting_key(cells, rt_key_at(table, at))) return false;
    return true;
}

// The holders nearest to the top come first, for as long as there is room.
static void cut_first(Cells *cells, RtValue state) {
    RtValue values[MOST_CELLS] = {state};
    int depths[MOST_CELLS] = {0}, holders = 0;
    g_array_append_vals(cells->entries, &(CutEntry){-1}, 1);
    for (int entry = 0; entry < (int)cells->entries->len; entry++) {
        const RtTable *table = rt_as_table(values[entry]);
        if (!can_hold(cells, values[entry]) || depths[entry] > DEEPEST_HOLDER || holders == MOST_HOLDERS ||
            (int)cells->entries->len + count_entries(table) > MOST_CELLS)
            continue;
        entry_at(cells, entry)->is_holder = true;
        holders++;
        FOR_EACH_ENTRY (at, table) {
            values[cells->entries->len] = rt_load(rt_slot_at(table, at));
            depths[cells->entries->len] = depths[entry] + 1;
            g_array_append_vals(cells->entries, &(CutEntry){entry, rt_key_at(table, at)}, 1);
        }
    }
}

static void lay_out(Cells *cells) {
    int parts = 0;
    cells->holders[0] = (Holder){0};
    cells->holder_count = 1;
    cells->width = 0;
    for (int at = 0; at < cells->holder_count; at++) {
        Holder *holder = &cells->holders[at];
        holder->first = parts;
        for (int entry = 1; entry < (int)cells->entries->len; entry++) {
            const CutEntry *own = entry_at(cells, entry);
            if (own->parent != holder->entry) continue;
            holder->listed += own->key.tag == TAG_INTEGER;
            cells->parts[parts++] = own->is_holder ? (Part){own->key, cells->holder_count, NO_CELL}
                                                   : (Part){own->key, NO_HOLDER, cells->width};
            if (own->is_holder) {
                cells->holders[cells->holder_count++] = (Holder){entry};
                continue;
            }
            holder->cells |= UINT64_C(1) << cells->width;
            cells->cells[cells->width].holder = at;
            cells->cells[cells->width++].key = own->key;
        }
        holder->end = parts;
    }
    cells->width++;
    forget_values(cells);
}

void cells_copy(Cells *cells, const Cells *others) {
    g_array_append_vals(cells->entries, others->entries->data, others->entries->len);
    for (int entry = 0; entry < (int)cells->entries->len; entry++) {
        RtValue *key = &entry_at(cells, entry)->key;
        const RtText *text = key->tag == TAG_TEXT ? rt_as_text(others->codec->rt, *key) : NULL;
        if (text) *key = rt_intern(cells->codec->rt, text->bytes, text->length);
    }
    lay_out(cells);
    for (int cell = 0; cell < cells->width; cell++)
        common_interner_begin(&cells->cells[cell].values, &others->cells[cell].values);
}

bool cells_recut(Cells *cells) {
    if (!cells->is_outdated || cells->is_hopeless) return false;
    cells->is_outdated = false;
    lay_out(cells);
    return true;
}

static const Part *find_part(const Cells *cells, const Holder *holder, RtValue key) {
    for (const Part *part = cells->parts + holder->first; part < cells->parts + holder->end; part++)
        if (rt_is_same(part->key, key)) return part;
    return NULL;
}

uint64_t cells_at_key(const Cells *cells, int holder, RtValue key) {
    const Part *part = find_part(cells, &cells->holders[holder], key);
    return part && part->cell != NO_CELL ? UINT64_C(1) << part->cell : 0;
}

// A list that has grown once is likely to grow again, so it is better kept whole.
static RT_LEAVES void take_in_keys(Cells *cells, const Holder *holder) {
    const RtTable *table = holder->table;
    for (uint32_t at = 0, added = 0; at < table->size + rt_node_count(table); at++) {
        if (rt_slot_at(table, at)->tag == TAG_NIL || find_part(cells, holder, rt_key_at(table, at))) continue;
        RtValue key = rt_key_at(table, at);
        if (!is_lasting_key(cells, key) || (key.tag == TAG_INTEGER && holder->entry) ||
            cells->width + ++added >= MOST_CELLS)
            dissolve(cells, holder->entry);
        g_array_append_vals(cells->entries, &(CutEntry){holder->entry, key}, 1);
    }
    leave(cells, false);
}

// --- The game at hand

void cells_bind(Cells *cells) {
    RtValue state = host_of(cells->codec->rt)->state;
    if (cells->entries->len == 0) {
        cut_first(cells, state);
        lay_out(cells);
    }
    if (!can_hold(cells, state) || !entry_at(cells, 0)->is_holder) leave(cells, true);
    for (int at = 0; at < cells->holder_count; at++) cells->holders[at].table = at ? NULL : rt_as_table(state);
    for (const Holder *holder = cells->holders; holder < cells->holders + cells->holder_count; holder++)
        for (const Part *part = cells->parts + holder->first; part < cells->parts + holder->end; part++) {
            if (part->holder == NO_HOLDER) continue;
            RtValue value = rt_raw_get(holder->table, part->key);
            if (value.tag != TAG_TABLE || is_fixed_value(value) || cells_holder_of(cells, value) != NO_HOLDER)
                cells_dissolve(cells, part->holder);
            cells->holders[part->holder].table = rt_as_table(value);
        }
}

static Position bytes_of(const Cells *cells, int cell, const CellValue *values) {
    Position bytes;
    bytes.bytes = common_interner_bytes(&cells->cells[cell].values, values[cell], &bytes.size);
    return bytes;
}

// The positions of one start are played one after another.
static RtValue read_cell(Cells *cells, int cell, const CellValue *values) {
    if (cells->cells[cell].last_number == values[cell]) return cells->cells[cell].last_value;
    RtValue value = position_read_value(cells->codec, bytes_of(cells, cell, values));
    cells->cells[cell].last_number = rt_is_scalar(value) && value.tag != TAG_TEXT ? values[cell] : -1;
    return cells->cells[cell].last_value = value;
}

void cells_build(Cells *cells, const CellValue *values) {
    Runtime *rt = cells->codec->rt;
    for (int at = cells->holder_count - 1; at >= 0; at--) {
        Holder *holder = &cells->holders[at];
        holder->table =
            rt_table_with_room(rt, holder->listed, (uint32_t)(holder->end - holder->first) - holder->listed);
        holder->table->number = 0;
        for (const Part *part = cells->parts + holder->first; part < cells->parts + holder->end; part++)
            rt_raw_set(rt, holder->table, part->key,
                       part->cell == NO_CELL ? rt_object(TAG_TABLE, cells->holders[part->holder].table)
                                             : read_cell(cells, part->cell, values));
    }
    host_of(rt)->state = rt_object(TAG_TABLE, cells->holders[0].table);
}

void cells_check(Cells *cells, RtValue *held) {
    if (g_hash_table_size(cells->met)) g_hash_table_remove_all(cells->met);
    for (const Holder *holder = cells->holders; holder < cells->holders + cells->holder_count; holder++) {
        int count = 0;
        for (const Part *part = cells->parts + holder->first; part < cells->parts + holder->end; part++) {
            RtValue value = rt_raw_get(holder->table, part->key);
            count += value.tag != TAG_NIL;
            if (part->cell != NO_CELL)
                held[part->cell] = value;
            else if (!rt_is_same(value, rt_object(TAG_TABLE, cells->holders[part->holder].table)))
                cells_dissolve(cells, part->holder);
        }
        if (holder->table->meta) dissolve(cells, holder->entry);
        if (count != count_entries(holder->table)) take_in_keys(cells, holder);
    }
}

static CellValue number_bytes(Cells *cells, int cell) {
    int number = common_interner_number(&cells->cells[cell].values, cells->bytes->str, cells->bytes->len);
    if (number > UINT16_MAX) leave(cells, true);
    return (CellValue)number;
}

// No cut can keep one table in two cells.
CellValue cells_number(Cells *cells, int cell, RtValue value) {
    cells->bytes->len = 0;
    position_write_plain_value(cells->codec, value, cells->bytes);
    for (guint at = 0; at < cells->codec->objects->len; at++) {
        RtValue object = g_array_index(cells->codec->objects, RtValue, at);
        if (cells_holder_of(cells, object) != NO_HOLDER || !g_hash_table_add(cells->met, rt_as_table(object)))
            leave(cells, true);
    }
    return number_bytes(cells, cell);
}

CellValue cells_number_memories(Cells *cells) {
    cells->bytes->len = cells->codec->objects->len = 0;
    position_write_bots(cells->codec, cells->bytes);
    return number_bytes(cells, cells->width - 1);
}

void cells_restore_memories(Cells *cells, const CellValue *values) {
    cells->codec->objects->len = 0;
    position_read_bots(cells->codec, bytes_of(cells, cells->width - 1, values));
}
