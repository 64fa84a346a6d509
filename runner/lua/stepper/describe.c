// Positions in words.
#include "runner/lua/stepper/position.h"

#include "runner/base/text.h"
#include "runner/lua/runtime/messages.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"
#include "runner/lua/session/locals.h"

#include <string.h>

typedef struct {
    Runtime *rt;
    GString *json;
    GHashTable *names;
} Description;

// A value with no name is part of an expression that is under way. Those of the paused call itself are in the view.
static void describe_local(void *context, const Frame *frame, int reg, RtValue value) {
    Description *description = context;
    const char *name = frame_local_name(frame, reg);
    if (!name && reg < frame->at->a && rt_is_scalar(value) && value.tag != TAG_NIL) {
        g_autofree char *place = g_strdup_printf("(value %d of line %d)", reg + 1, frame->at->line);
        name = g_intern_string(place);
    }
    bool is_data = rt_is_scalar(value) || (value.tag == TAG_TABLE && rt_as_table(value)->access.writer != SIDE_NONE);
    if (!name || !is_data || !g_hash_table_add(description->names, (gpointer)name)) return;
    text_append_json(g_string_append(description->json, g_hash_table_size(description->names) > 1 ? "," : ""), name);
    g_autofree char *json = rt_json(description->rt, value);
    g_string_append_printf(description->json, ":%s", json);
}

char *position_describe(Codec *codec) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    Description description = {codec->rt, g_string_new(NULL), names};
    g_autofree char *state = rt_json(codec->rt, host_of(codec->rt)->state);
    g_string_printf(description.json, "{\"state\":%s,\"locals\":{", state);
    session_visit_locals(codec->session, describe_local, &description);
    g_string_append(description.json, "},\"lines\":[");
    const RtHost *host = host_of(codec->rt);
    for (const Frame *frame = host->frames + 1; frame <= host->frame; frame++)
        g_string_append_printf(description.json, frame < host->frame ? "%d," : "%d", frame->at->line);
    return g_string_free(g_string_append(description.json, "]}"), false);
}

typedef enum {
    PART_IS_NUMBER,
    PART_IS_LOCAL_TABLE,
    PART_IS_SET,
    PART_IS_FIELD,
    PART_IS_MEMORY,
    PART_IS_OTHER
} PartKind;

typedef struct {
    int values; // different ones
    PartKind kind;
} Part;

// Counts the different values that each part of a position has.
typedef struct {
    Codec *codec;
    Interner *parts, *values;
    GArray *counts; // of Part
    GString *bytes;
    size_t takes, deals; // positions that are paused at such a call
    size_t looping;      // and at chance within a loop, such as:
    const Function *function;
    int loop_line;
} Census;

// The value is in the census's bytes. This takes the name.
static void count_part(Census *census, char *name, PartKind kind) {
    int part = interner_number(census->parts, name, strlen(name) + 1), known = interner_count(census->values);
    g_free(name);
    if ((guint)part == census->counts->len) g_array_append_vals(census->counts, &(Part){0, kind}, 1);
    if (kind == PART_IS_SET) g_array_index(census->counts, Part, part).kind = kind; // it may have been empty at first
    packed_put_integer(census->bytes, part);
    g_array_index(census->counts, Part, part).values +=
        interner_number(census->values, census->bytes->str, census->bytes->len) == known;
    census->bytes->len = 0;
}

static bool is_in_state(const RtHost *host, RtValue value) {
    const RtTable *state = rt_as_table(host->state);
    for (uint32_t at = 0; value.tag == TAG_TABLE && at < state->size + rt_node_count(state); at++)
        if (rt_slot_at(state, at)->tag == TAG_TABLE && rt_slot_at(state, at)->bits == value.bits) return true;
    return false;
}

static void count_local(void *context, const Frame *frame, int reg, RtValue value) {
    Census *census = context;
    const char *name = frame_local_name(frame, reg);
    bool is_shown = reg >= frame->at->a && frame->at->op == OP_CALL &&
                    frame->registers[frame->at->a].bits == BUILTIN_handle_ask; // a view only repeats the other parts
    if (is_shown || is_in_state(host_of(census->codec->rt), value)) return;
    position_write_value(census->codec, value, census->bytes);
    count_part(census,
               name ? g_strdup_printf("the local `%s` (%s:%d)", name, frame->function->path, frame->at->line)
                    : g_strdup_printf("the call at %s:%d", frame->function->path, frame->at->line),
               !name                    ? PART_IS_OTHER
               : rt_is_number(value)    ? PART_IS_NUMBER
               : value.tag == TAG_TABLE ? PART_IS_LOCAL_TABLE
                                        : PART_IS_OTHER);
}

// Of the innermost loop around the instruction; or 0.
static int line_of_loop(const Frame *frame) {
    const Instruction *code = frame->function->code;
    for (const Instruction *jump = frame->at; jump < code + frame->function->length; jump++)
        if (jump->target >= 0 && code + jump->target <= frame->at) return MIN(jump->line, code[jump->target].line);
    return 0;
}

static void count_call(Census *census, const Frame *frame) {
    uint64_t builtin = frame->registers[frame->at->a].bits;
    census->takes += builtin == BUILTIN_handle_take || builtin == BUILTIN_handle_draw;
    census->deals += builtin == BUILTIN_handle_deal;
    if (rt_role_of(builtin) < ROLE_DRAWS || !line_of_loop(frame)) return;
    census->looping++;
    census->function = frame->function;
    census->loop_line = line_of_loop(frame);
}

static PartKind kind_of_field(RtValue value) {
    if (value.tag != TAG_TABLE) return rt_is_number(value) ? PART_IS_NUMBER : PART_IS_FIELD;
    const RtTable *table = rt_as_table(value);
    int marks = 0;
    FOR_EACH_ENTRY (at, table) {
        RtValue entry = rt_load(rt_slot_at(table, at));
        if (entry.tag != TAG_TRUE && entry.tag != TAG_FALSE) return PART_IS_FIELD;
        marks++;
    }
    return marks ? PART_IS_SET : PART_IS_FIELD;
}

static void count_position(Census *census) {
    Codec *codec = census->codec;
    const RtTable *state = rt_as_table(host_of(codec->rt)->state);
    FOR_EACH_ENTRY (at, state) {
        RtValue key = rt_key_at(state, at);
        g_autofree char *field = key.tag == TAG_TEXT ? text_excerpt(rt_as_text(codec->rt, key)->bytes) : NULL;
        position_write_value(codec, field ? rt_load(rt_slot_at(state, at)) : host_of(codec->rt)->state, census->bytes);
        count_part(census, field ? g_strdup_printf("`state.%s`", field) : g_strdup("the numbered entries of `state`"),
                   field ? kind_of_field(rt_load(rt_slot_at(state, at))) : PART_IS_FIELD);
    }
    session_visit_locals(codec->session, count_local, census);
    if (host_of(codec->rt)->frame > host_of(codec->rt)->frames) count_call(census, host_of(codec->rt)->frame);
}

// A card may also be taken by hand, with table.remove.
static const char *find_cure(const Census *census, size_t count, PartKind kind) {
    bool is_looping = census->looping > count / 2;
    if (kind == PART_IS_MEMORY) return "let the bot remember less";
    if (kind == PART_IS_NUMBER)
        return "a counter belongs in t:add, as does any total that is only reported; a number that the rules need must "
               "have fewer values, so round it or cap it";
    if (census->deals > count / 2)
        return "deal fewer cards, or leave out what does not matter, such as suits, and put equal cards side by side";
    if (census->takes > count / 2 || (is_looping && session_mentions(census->codec->session, "remove")))
        return "where cards are taken one by one and their order does not matter, take them together with t:deal, "
               "and put equal cards side by side";
    if (kind == PART_IS_LOCAL_TABLE && is_looping)
        return "if that shuffles a deck, deal from it unshuffled with t:take or t:deal, and if it lists dice, throw "
               "them with t:dice; or make the game smaller";
    if (kind == PART_IS_SET)
        return "where its entries are alike, keep how many are marked and not which; or make the game smaller";
    return kind == PART_IS_FIELD ? "make the game smaller, or keep in `state` only what the future depends on"
                                 : "make the game smaller";
}

static char *name_memories(const Session *session) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
    for (const Player *player = session->players; player < session->players + session->plan.players; player++)
        if (player->bot->kind == BOT_SCRIPT &&
            !g_ptr_array_find_with_equal_func(names, player->name, g_str_equal, NULL))
            g_ptr_array_add(names, (gpointer)player->name);
    g_autofree char *joined = g_strjoinv(" or ", (char **)names->pdata);
    return g_strconcat("the memory of the bot ", joined, NULL);
}

Blame position_blame(Codec *codec, const Position *sample, size_t count) {
    g_autoptr(Interner) parts = interner_new(), values = interner_new();
    g_autoptr(GArray) counts = g_array_new(false, false, sizeof(Part));
    g_autoptr(GString) bytes = g_string_new(NULL);
    Census census = {codec, parts, values, counts, bytes};
    for (const Position *position = sample; position < sample + count; position++) {
        session_restart(codec->session);
        codec->rt->fuel = INT64_MAX;
        size_t game_size = position_read(codec, *position);
        count_position(&census);
        g_string_append_len(bytes, (const char *)position->bytes + game_size, (gssize)(position->size - game_size));
        count_part(&census, name_memories(codec->session), PART_IS_MEMORY);
    }
    int most = 0;
    for (guint part = 1; part < counts->len; part++)
        if (g_array_index(counts, Part, part).values > g_array_index(counts, Part, most).values) most = (int)part;
    if (!counts->len || g_array_index(counts, Part, most).values < 2) return (Blame){0};
    g_autofree char *loop = census.looping > count / 2 ? g_strdup_printf(", in the loop of chance at %s:%d",
                                                                         census.function->path, census.loop_line)
                                                       : g_strdup("");
    return (Blame){g_strconcat(interner_bytes(parts, most, NULL), loop, NULL),
                   find_cure(&census, count, g_array_index(counts, Part, most).kind)};
}
