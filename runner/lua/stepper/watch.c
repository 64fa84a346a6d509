// Notes which cells the machine reads and writes. The game runs on its real tables, so the library needs to know
// nothing of this: a holder that it is given counts as read whole, and what it changes is found by comparing
// afterwards. A cell that holds a table counts as written once it is read, so nothing within it needs watching.
//
// The machine pauses before each read that it can. Ways that differ only in what is dead by then meet there.
#include "runner/lua/stepper/script_sharer.h"

#include "runner/base/limits.h"
#include "runner/lua/runtime/tables.h"
#include "runner/table/endings.h"

enum { LARGEST_MESSAGE = 100000 };

static RtValue operand(const Frame *frame, int32_t operand) {
    return (is_constant(operand) ? frame->function->constants : frame->registers)[operand];
}

static uint64_t whole(const ScriptSharer *sharer, RtValue value) {
    int holder = cells_holder_of(&sharer->cells, value);
    return holder == NO_HOLDER ? 0 : sharer->cells.holders[holder].cells;
}

static uint64_t entry(const ScriptSharer *sharer, RtValue table, RtValue key) {
    int holder = cells_holder_of(&sharer->cells, table);
    if (holder == NO_HOLDER) return 0;
    return key.tag == TAG_FLOAT ? whole(sharer, table) : cells_at_key(&sharer->cells, holder, key);
}

// All that a bot can come to from it.
static uint64_t within(const ScriptSharer *sharer, RtValue value, int depth, int *budget) {
    if (value.tag != TAG_TABLE || is_fixed_value(value)) return 0;
    if (depth > MAX_DEPTH || --*budget < 0) rt_fault(sharer->cells.codec->rt);
    const RtTable *table = rt_as_table(value);
    uint64_t cells = whole(sharer, value);
    for (uint32_t at = 0; at < table->size + rt_node_count(table); at++)
        if (rt_slot_at(table, at)->tag == TAG_TABLE && !unseen_has_field(&sharer->unseen, rt_key_at(table, at)))
            cells |= within(sharer, rt_load(rt_slot_at(table, at)), depth + 1, budget);
    return cells;
}

// A metatable, and what its __index names, are read with no instruction to show it.
static void keep_from_metatable(ScriptSharer *sharer, RtValue value) {
    int holder = cells_holder_of(&sharer->cells, value);
    if (holder != NO_HOLDER) cells_dissolve(&sharer->cells, holder);
}

static RT_LEAVES void show_every_field(ScriptSharer *sharer) {
    sharer->wanted_viewers = VIEWERS_SEE_ALL;
    rt_give_up(sharer->cells.codec->rt, "a bot looks at a field that it does not name");
}

static void check_bots_argument(ScriptSharer *sharer, RtValue value) {
    for (guint at = 0; value.tag == TAG_TABLE && at < sharer->unseen.fields->len; at++)
        if (rt_raw_get(rt_as_table(value), rt_text(g_array_index(sharer->unseen.fields, uint32_t, at))).tag != TAG_NIL)
            show_every_field(sharer);
}

typedef struct {
    const RtValue *fixed;
    int fixed_count, count; // the others are open
} Arguments;

static RtValue argument(const Runtime *rt, Arguments arguments, int nth) {
    return nth < arguments.fixed_count ? arguments.fixed[nth]
           : nth < arguments.count     ? rt->results[nth - arguments.fixed_count]
                                       : rt_nil();
}

static uint64_t read_by_message(ScriptSharer *sharer, uint64_t builtin, Arguments arguments, int first) {
    const Runtime *rt = sharer->cells.codec->rt;
    RtValue seat = argument(rt, arguments, first + SEAT_ARGUMENT);
    bool asks = builtin == BUILTIN_handle_ask,
         is_seat = seat.tag == TAG_INTEGER && seat.bits - 1 < (uint64_t)rt->players;
    uint64_t legal = asks ? whole(sharer, argument(rt, arguments, first + LEGAL_ARGUMENT)) : 0;
    if (sharer->viewers == VIEWERS_NONE) return legal;
    if (asks && is_seat && rt->seats[seat.bits - 1].kind != SEAT_SCRIPT)
        return legal | entry(sharer, argument(rt, arguments, first + FIELDS_ARGUMENT), rt_text(TEXT_ASK));
    uint64_t cells = 0;
    for (int nth = first, budget = LARGEST_MESSAGE; nth < arguments.count; nth++)
        cells |= within(sharer, argument(rt, arguments, nth), 0, &budget);
    return cells;
}

// The function is given the arguments from `first` on.
static uint64_t read_by_call(ScriptSharer *sharer, RtValue function, Arguments arguments, int first) {
    const Runtime *rt = sharer->cells.codec->rt;
    uint64_t cells = 0;
    if (function.tag == TAG_CLOSURE && rt_as_closure(function)->function == NATIVE_FUNCTION)
        for (uint32_t at = 0; at < rt_as_closure(function)->upvalue_count; at++)
            cells |= whole(sharer, rt_as_closure(function)->upvalues[at]);
    if (function.tag != TAG_BUILTIN) return cells;
    RtValue object = argument(rt, arguments, first), next = argument(rt, arguments, first + 1);
    switch (function.bits) {
    case BUILTIN_globals_assert:
    case BUILTIN_globals_ipairs:
    case BUILTIN_globals_print:
    case BUILTIN_globals_type:
    case BUILTIN_handle_say: return 0;
    case BUILTIN_globals_pcall: return read_by_call(sharer, object, arguments, first + 1);
    case BUILTIN_globals_xpcall: return read_by_call(sharer, object, arguments, first + 2);
    case BUILTIN_handle_ask:
    case BUILTIN_handle_show: return read_by_message(sharer, function.bits, arguments, first);
    case BUILTIN_globals_setmetatable: keep_from_metatable(sharer, next); break;
    case BUILTIN_globals_rawset: keep_from_metatable(sharer, argument(rt, arguments, first + 2)); break;
    case BUILTIN_hidden_next_index:
        if (next.tag == TAG_INTEGER) return entry(sharer, object, rt_value(TAG_INTEGER, next.bits + 1));
        break;
    default: break;
    }
    for (int nth = first; nth < arguments.count; nth++) {
        cells |= whole(sharer, argument(rt, arguments, nth));
        if (rt->side == SIDE_BOT) check_bots_argument(sharer, argument(rt, arguments, nth));
    }
    return cells;
}

static uint64_t read_by(ScriptSharer *sharer, const Frame *frame) {
    const Runtime *rt = sharer->cells.codec->rt;
    const Instruction *at = frame->at;
    const RtValue *a = &frame->registers[at->a];
    if (at->op == OP_LENGTH) return whole(sharer, operand(frame, at->b));
    if (at->op == OP_ITERATE) return read_by_call(sharer, *a, (Arguments){a + 1, 2, 2}, 0);
    if (at->op == OP_CALL)
        return read_by_call(sharer, *a, (Arguments){a + 1, at->b, at->b + (at->takes_open ? rt->result_count : 0)}, 0);
    if (at->op == OP_GET) {
        if (rt->side == SIDE_BOT && unseen_has_field(&sharer->unseen, operand(frame, at->c))) show_every_field(sharer);
        return entry(sharer, operand(frame, at->b), operand(frame, at->c));
    }
    RtValue key = operand(frame, at->b);
    if (key.tag == TAG_TEXT && (key.bits == TEXT_INDEX || key.bits == TEXT_NEWINDEX))
        keep_from_metatable(sharer, operand(frame, at->c));
    if (key.tag == TAG_FLOAT) return whole(sharer, *a);
    if (rt->side == SIDE_GAME) sharer->written |= entry(sharer, *a, key);
    return 0;
}

// A win is kept in one transition with the end of the game. No position can hold an undecided number.
static bool may_pause(const MachineStepper *machine, const Frame *frame) {
    const Game *game = machine->session->plan.game;
    const GArray *rewards = machine->enumerator.rewards;
    for (guint at = 0; at < rewards->len; at++)
        if (g_array_index(rewards, Reward, at).key.series == game->aim.metric && plays_to_win(game)) return false;
    RtValue function = frame->registers[frame->at->a];
    return !machine->has_drawn_lazily &&
           !(frame->at->op == OP_CALL && rt_is_same(function, rt_value(TAG_BUILTIN, BUILTIN_handle_ask)));
}

bool watch_instruction(Overseer *overseer, const Frame *frame, bool can_pause) {
    MachineStepper *machine = stepper_of(overseer);
    ScriptSharer *sharer = machine->sharer;
    uint64_t cells = read_by(sharer, frame) & ~(sharer->written | sharer->read);
    if (!cells || unseen_has_result(&sharer->unseen, frame)) return false;
    if (can_pause && (frame->at != sharer->site || machine->enumerator.paths.depth > 0) && may_pause(machine, frame))
        return true;
    sharer->read |= cells;
    sharer->base.read |= cells;
    machine->has_read = true;
    for (; cells; cells &= cells - 1)
        if (!is_fixed_value(sharer->held_before[__builtin_ctzll(cells)])) sharer->written |= cells & -cells;
    return false;
}
