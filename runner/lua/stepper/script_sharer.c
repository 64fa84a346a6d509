// A position is as position_bytes.h has it, with these changes:
//
//   - The holders count as met already. In place of the state stands a list: the cells that have been written, those of
//     them that are not nil, and their values.
//   - A decision that is left to the caller lacks its list and its fields. Its actions follow, and then a Trailer.
//   - Any other position ends with a 0. At the start of a step that is all.
//
// An action leads, with no play, to the same decision with no other action. So decisions that differ only in what else
// was legal share all that follows.
#include "runner/lua/stepper/script_sharer.h"

#include "runner/lua/calls/bans.h"
#include "runner/lua/runtime/messages.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"

enum { MASKS = 2 };

typedef struct __attribute__((packed)) {
    uint32_t rest_size;
    uint8_t has_memories, seat;
} Trailer;

static void meet_holders(ScriptSharer *sharer) {
    Codec *codec = sharer->cells.codec;
    codec->objects->len = 0;
    for (; codec->known < (guint)sharer->cells.holder_count; codec->known++) {
        RtTable *table = sharer->cells.holders[codec->known].table;
        table->mark = codec->known;
        codec_meet(codec, rt_object(TAG_TABLE, table));
    }
}

static void restore_state(ScriptSharer *sharer) {
    sharer->cells.codec->known = 0;
    host_of(sharer->cells.codec->rt)->state = rt_object(TAG_TABLE, sharer->cells.holders[0].table);
}

// --- Writing

static void write_rest(ScriptSharer *sharer, const RtValue *held, GString *bytes) {
    Codec *codec = sharer->cells.codec;
    RtTable *list = rt_table_with_room(codec->rt, MASKS + (uint32_t)__builtin_popcountll(sharer->written), 0);
    uint64_t filled = 0;
    list->size = MASKS;
    for (uint64_t left = sharer->written; left; left &= left - 1) {
        if (held[__builtin_ctzll(left)].tag == TAG_NIL) continue;
        filled |= left & -left;
        rt_store(&list->array[list->size++], held[__builtin_ctzll(left)]);
    }
    rt_store(&list->array[0], rt_value(TAG_INTEGER, sharer->written));
    rt_store(&list->array[1], rt_value(TAG_INTEGER, filled));
    host_of(codec->rt)->state = rt_object(TAG_TABLE, list);
    meet_holders(sharer);
    position_write_game(codec, bytes);
    restore_state(sharer);
}

static int64_t number_action(ScriptSharer *sharer, RtValue action) {
    if (action.tag == TAG_INTEGER) return 2 * rt_as_integer(action);
    const RtText *name = rt_as_text(sharer->cells.codec->rt, action);
    return 2 * (int64_t)common_interner_number(&sharer->names, name->bytes, name->length) + 1;
}

static void write_pause(ScriptSharer *sharer, const RtValue *held, GString *bytes) {
    Codec *codec = sharer->cells.codec;
    Runtime *rt = codec->rt;
    int seat = machine_callers_seat(sharer->machine);
    const RtTable *legal =
        seat
            ? rt_as_table(rt_offer(rt, seat, paused_argument(rt, LEGAL_ARGUMENT), paused_argument(rt, FIELDS_ARGUMENT)))
            : NULL;
    if (seat && paused_argument(rt, FIELDS_ARGUMENT).tag != TAG_NIL)
        rt_check_message(rt, paused_argument(rt, FIELDS_ARGUMENT));
    if (seat) drop_paused_view(rt);
    write_rest(sharer, held, bytes);
    size_t game_size = bytes->len;
    position_write_bots(codec, bytes);
    if (!seat) {
        packed_put_tag(bytes, 0);
        return;
    }
    Trailer trailer = {(uint32_t)bytes->len, bytes->len > game_size, (uint8_t)seat};
    for (uint32_t at = 0; at < legal->size; at++)
        packed_put_integer(bytes, number_action(sharer, rt_load(&legal->array[at])));
    memcpy(packed_extend(bytes, sizeof trailer), &trailer, sizeof trailer);
}

static void put_change(GString *bytes, int cell, CellValue value) {
    memcpy(packed_extend(bytes, sizeof(Change)), &(Change){(uint16_t)cell, value}, sizeof(Change));
}

void sharer_write_position(ScriptSharer *sharer, bool within_step, GString *bytes) {
    Cells *cells = &sharer->cells;
    RtValue held[MOST_CELLS];
    cells_check(cells, held);
    for (int cell = 0; cell < cells->width - 1; cell++)
        sharer->written |= (uint64_t)!rt_is_same(held[cell], sharer->held_before[cell]) << cell;
    if (within_step) {
        write_pause(sharer, held, bytes);
        return;
    }
    for (int cell = 0; cell < cells->width - 1; cell++)
        if (sharer->written >> cell & 1) put_change(bytes, cell, cells_number(cells, cell, held[cell]));
    put_change(bytes, cells->width - 1, cells_number_memories(cells));
}

// --- Reading

static void take_written(ScriptSharer *sharer, const RtTable *list) {
    const Cells *cells = &sharer->cells;
    const RtSlot *next = list->array + MASKS;
    sharer->written_before = list->array[0].bits;
    for (uint64_t left = sharer->written_before; left; left &= left - 1) {
        int cell = __builtin_ctzll(left);
        rt_raw_set(cells->codec->rt, cells->holders[cells->cells[cell].holder].table, cells->cells[cell].key,
                   list->array[1].bits >> cell & 1 ? rt_load(next++) : rt_nil());
    }
}

static void give_action(ScriptSharer *sharer) {
    Runtime *rt = sharer->cells.codec->rt;
    int64_t number = packed_take_integer(&(const uint8_t *){sharer->next_action});
    RtTable *legal = rt_table_with_room(rt, 1, 0);
    size_t length = 0;
    const char *name = number & 1 ? common_interner_bytes(&sharer->names, (int)(number / 2), &length) : NULL;
    rt_store(&legal->array[legal->size++], name ? rt_intern(rt, name, length) : rt_integer(number / 2));
    *paused_argument_place(rt, LEGAL_ARGUMENT) = rt_object(TAG_TABLE, legal);
}

void sharer_read_position(ScriptSharer *sharer) {
    Cells *cells = &sharer->cells;
    cells->codec->known = 0;
    cells_build(cells, sharer->base.cells);
    sharer->written_before = 0;
    if (sharer->rest.size == 0) {
        cells_restore_memories(cells, sharer->base.cells);
        sharer->base.read |= UINT64_C(1) << (cells->width - 1);
    } else {
        meet_holders(sharer);
        position_read(cells->codec, sharer->rest);
        take_written(sharer, rt_as_table(host_of(cells->codec->rt)->state));
        restore_state(sharer);
    }
    for (int cell = 0; cell < cells->width - 1; cell++)
        sharer->held_before[cell] = rt_raw_get(cells->holders[cells->cells[cell].holder].table, cells->cells[cell].key);
    if (sharer->seat) give_action(sharer);
}

void sharer_begin_transition(ScriptSharer *sharer) {
    restore_state(sharer);
    const RtHost *host = host_of(sharer->cells.codec->rt);
    sharer->written = sharer->written_before;
    sharer->read = 0;
    sharer->site = host->frame > host->frames ? host->frame->at : NULL;
    sharer->machine->has_moved = !sharer->site || sharer->site->op != OP_CALL;
}

// --- The stepper

static void enter(Stepper *base, const Position *position) {
    ScriptSharer *sharer = (ScriptSharer *)base;
    const uint8_t *bytes = position->bytes, *end = bytes + position->size;
    Trailer trailer = {(uint32_t)position->size - 1};
    if (end[-1]) memcpy(&trailer, end -= sizeof trailer, sizeof trailer);
    sharer->position = *position;
    sharer->rest = (Position){bytes, trailer.rest_size};
    sharer->seat = trailer.seat;
    sharer->has_memories = trailer.has_memories;
    sharer->next_action = bytes + trailer.rest_size;
    sharer->base.read = sharer->action = sharer->action_count = 0;
    for (const uint8_t *at = sharer->next_action; sharer->seat && at < end; sharer->action_count++)
        packed_take_integer(&at);
    if (sharer->action_count < 2) sharer->machine->base.enter(&sharer->machine->base, &sharer->rest);
}

static bool next(Stepper *base, Transition *transition, Halt *halt) {
    ScriptSharer *sharer = (ScriptSharer *)base;
    if (sharer->action_count < 2) return sharer->machine->base.next(&sharer->machine->base, transition, halt);
    if (sharer->action == sharer->action_count) return false;
    GString *bytes = sharer->bytes;
    bytes->len = 0;
    memcpy(packed_extend(bytes, sharer->rest.size), sharer->rest.bytes, sharer->rest.size);
    packed_put_integer(bytes, packed_take_integer(&sharer->next_action));
    memcpy(packed_extend(bytes, sizeof(Trailer)),
           (const char *)sharer->position.bytes + sharer->position.size - sizeof(Trailer), sizeof(Trailer));
    *transition = (Transition){
        .to = {bytes->str, bytes->len}, .small_chance = {1, 1}, .within_step = true, .action = sharer->action++};
    return true;
}

static bool get_decision(Stepper *base, Decision *decision) {
    const ScriptSharer *sharer = (ScriptSharer *)base;
    *decision = (Decision){sharer->seat, sharer->action_count, DECIDER_CALLER,
                           .game_size = sharer->has_memories ? 0 : sharer->position.size};
    return sharer->seat;
}

// --- Starts

typedef struct {
    ScriptSharer *sharer;
    Position whole;
    CellValue *values;
} Splitting;

// In the middle of a step, a local may have hold of any table in a cell.
static void split_in_runtime(void *context) {
    const Splitting *splitting = context;
    ScriptSharer *sharer = splitting->sharer;
    Cells *cells = &sharer->cells;
    RtValue held[MOST_CELLS];
    cells->codec->known = 0;
    session_restart(cells->codec->session);
    position_read(cells->codec, splitting->whole);
    bool within_step = host_of(cells->codec->rt)->frame > host_of(cells->codec->rt)->frames;
    cells_bind(cells);
    sharer->base.width = cells->width;
    cells_check(cells, held);
    sharer->written = sharer->bytes->len = 0;
    for (int cell = 0; cell < cells->width - 1; cell++) {
        bool stays = within_step && !is_fixed_value(held[cell]);
        sharer->written |= (uint64_t)stays << cell;
        splitting->values[cell] = cells_number(cells, cell, stays ? rt_nil() : held[cell]);
    }
    splitting->values[cells->width - 1] = cells_number_memories(cells);
    if (within_step)
        write_pause(sharer, held, sharer->bytes);
    else
        packed_put_tag(sharer->bytes, 0);
}

static bool split(Sharer *base, Position whole, CellValue *values, Position *rest) {
    ScriptSharer *sharer = (ScriptSharer *)base;
    TryEnd end = session_try(sharer->machine->session, split_in_runtime, &(Splitting){sharer, whole, values});
    *rest = (Position){sharer->bytes->str, sharer->bytes->len};
    return end == TRY_ENDED;
}

// What has once been a start fits the runtime, so this does not give up.
static Position join(Sharer *base, const CellValue *values) {
    ScriptSharer *sharer = (ScriptSharer *)base;
    Codec *codec = sharer->cells.codec;
    sharer->bytes->len = codec->known = 0;
    session_restart(codec->session);
    cells_build(&sharer->cells, values);
    cells_restore_memories(&sharer->cells, values);
    position_write_game(codec, sharer->bytes);
    position_write_bots(codec, sharer->bytes);
    return (Position){sharer->bytes->str, sharer->bytes->len};
}

static bool recut(Sharer *base) {
    ScriptSharer *sharer = (ScriptSharer *)base;
    bool has_new_viewers = sharer->viewers != sharer->wanted_viewers;
    if (has_new_viewers) {
        unseen_clear(&sharer->unseen);
        sharer->viewers = sharer->wanted_viewers;
        sharer->unseen = unseen_find(host_of(sharer->cells.codec->rt)->program, sharer->viewers);
    }
    return cells_recut(&sharer->cells) || has_new_viewers;
}

static Blame blame(Stepper *base, const Position *sample, size_t count) {
    g_autoptr(Interner) starts = interner_new();
    g_autofree Position *joined = g_new(Position, count);
    for (size_t at = 0; at < count; at++) {
        joined[at] = join((Sharer *)base, sample[at].bytes);
        joined[at].bytes = interner_bytes(starts, interner_number(starts, joined[at].bytes, joined[at].size), NULL);
    }
    Stepper *machine = &((ScriptSharer *)base)->machine->base;
    return machine->blame(machine, joined, count);
}

static void free_sharer(Stepper *base) {
    ScriptSharer *sharer = (ScriptSharer *)base;
    cells_clear(&sharer->cells);
    unseen_clear(&sharer->unseen);
    common_interner_clear(&sharer->names);
    g_string_free(sharer->bytes, true);
    stepper_free(&sharer->machine->base);
    g_free(sharer);
}

static Sharer *copy(const Sharer *base);

static ScriptSharer *open_sharer(const Stepper *plain, Viewers viewers, const CommonInterner *names) {
    ScriptSharer *sharer = g_new(ScriptSharer, 1);
    MachineStepper *machine = (MachineStepper *)plain->copy(plain);
    *sharer =
        (ScriptSharer){{{enter, next, get_decision, .blame = blame, free_sharer}, .split = split, join, recut, copy},
                       machine,
                       .viewers = viewers,
                       viewers,
                       unseen_find(host_of(machine->codec.rt)->program, viewers),
                       .bytes = g_string_new(NULL)};
    common_interner_begin(&sharer->names, names);
    cells_init(&sharer->cells, &machine->codec);
    machine->sharer = sharer;
    machine->base.may_omit_views = true;
    machine->overseer.watches = watch_instruction;
    return sharer;
}

static Sharer *copy(const Sharer *base) {
    const ScriptSharer *sharer = (const ScriptSharer *)base;
    ScriptSharer *other = open_sharer(&sharer->machine->base, sharer->viewers, &sharer->names);
    cells_copy(&other->cells, &sharer->cells);
    other->base.width = base->width;
    return &other->base;
}

Sharer *script_sharer_new(const Stepper *plain) {
    const MachineStepper *original = (const MachineStepper *)plain;
    if (original->session->obstacle || original->options.stop_at_bots) return NULL;
    const Plan *plan = &original->session->plan;
    Viewers viewers = VIEWERS_NONE;
    for (int at = 0; at < plan->players; at++) {
        // What a bot in C reads cannot be watched. A ban goes by the field `ask`.
        if (codec_direct_bot(&original->codec, at)) return NULL;
        if (original->codec.rt->seats[at].kind == SEAT_SCRIPT || plan_bans(plan, at + 1)) viewers = VIEWERS_NAME_FIELDS;
    }
    return &open_sharer(plain, viewers, NULL)->base;
}
