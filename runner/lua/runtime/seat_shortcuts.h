// The pieces from which generated code makes t:ask and t:show, with no call of their builtins; see codegen/messages.c.
#pragma once

#include "runner/lua/runtime/library_shortcuts.h"

RT_INLINE void rt_take_step(Runtime *rt) {
    if (RT_UNLIKELY(--rt->steps_left < 0)) rt_fault(rt);
}

// What the game was doing.
typedef struct {
    int64_t fuel;
} RtPause;

// For a hook that takes only a few instructions. They come out of the game's budget, which is on the safe side.
RT_INLINE void rt_enter_bot_briefly(Runtime *rt, RtSeat *seat) {
    rt->side = SIDE_BOT;
    rt->seat = seat;
}

RT_INLINE RtPause rt_enter_bot(Runtime *rt, RtSeat *seat) {
    RtPause pause = {rt->fuel};
    rt->fuel = rt->full_fuel;
    rt_enter_bot_briefly(rt, seat);
    return pause;
}

RT_INLINE void rt_leave_bot(Runtime *rt, RtPause pause) {
    rt->fuel = pause.fuel;
    rt->side = SIDE_GAME;
}

bool rt_is_ready_actions(Runtime *rt, const RtTable *legal); // whether it can serve as `view.legal` itself
bool rt_is_lendable(Runtime *rt, RtValue value);

RT_INLINE bool rt_is_small_and_flat(const Runtime *rt, const RtTable *table) {
    return RT_LIKELY(table->access.flags & FLAG_FLAT) && RT_LIKELY(!table->meta) &&
           RT_LIKELY(table->size + table->mask < rt->small_message);
}

// Unless it `inspects`, this and the next go only by what is already known of a constant.
RT_INLINE bool rt_quick_lendable(Runtime *rt, RtValue value, bool inspects) {
    if (RT_LIKELY(rt_is_scalar(value))) return true;
    if (!inspects) return RT_LIKELY(value.tag == TAG_TABLE && rt_as_table(value)->access.flags & FLAG_PLAIN);
    return value.tag == TAG_TABLE && (rt_is_small_and_flat(rt, rt_as_table(value)) ||
                                      rt_as_table(value)->access.flags & FLAG_PLAIN || rt_is_lendable(rt, value));
}

// The seat, if it could be lent these actions; else NULL. One that is not at the table is never direct.
RT_INLINE RtSeat *rt_quick_seat(Runtime *rt, RtValue number, RtValue legal, bool inspects) {
    if (RT_UNLIKELY(number.tag != TAG_INTEGER || number.bits - 1 >= MOST_SEATS || legal.tag != TAG_TABLE)) return NULL;
    bool is_ready = RT_LIKELY(rt_as_table(legal)->access.flags & FLAG_ACTIONS) ||
                    (inspects && rt_is_ready_actions(rt, rt_as_table(legal)));
    return RT_LIKELY(is_ready) ? &rt->seats[number.bits - 1] : NULL;
}

// One of a bot's functions, where it is found at once; else nil.
RT_INLINE RtValue rt_quick_hook(const RtSeat *seat, uint32_t name) {
    const RtTable *bot = rt_as_table(seat->bot);
    if (RT_LIKELY(bot->access.writer != SIDE_BOT)) return seat->hooks[name - TEXT_CHOOSE];
    const RtSlot *node = &bot->nodes[name & bot->mask];
    return RT_LIKELY(node->key == rt_text_key(name)) ? rt_load(node) : rt_nil();
}

// That hook, if it may be called directly and is a closure of this function; else NULL.
RT_INLINE RtClosure *rt_direct_hook(const RtSeat *seat, uint32_t name, int function) {
    int32_t ready = seat->ready_hooks[name - TEXT_CHOOSE];
    if (RT_LIKELY(ready == function + 1)) {
        RtClosure *hook = rt_as_closure(seat->hooks[name - TEXT_CHOOSE]);
        if (!hook) __builtin_unreachable();
        return hook;
    }
    RtValue hook = ready == HOOK_MAY_CHANGE ? rt_quick_hook(seat, name) : rt_nil();
    return rt_runs(hook, function) ? rt_as_closure(hook) : NULL;
}

RT_INLINE bool rt_ignores_events(const RtSeat *seat) {
    const RtTable *bot = rt_as_table(seat->bot);
    return seat->kind == SEAT_SCRIPT ? !(bot->names & rt_name_bit(TEXT_SEE)) && !bot->meta : seat->kind == SEAT_RANDOM;
}

// The seats that an event is for, unless they must be shown it by the builtin.
RT_INLINE bool rt_quick_audience(Runtime *rt, RtValue only, RtSeat **first, RtSeat **end) {
    bool is_seat = only.tag == TAG_INTEGER && only.bits - 1 < (uint64_t)rt->players;
    *first = rt->seats + (is_seat ? only.bits - 1 : 0);
    *end = is_seat ? *first + 1 : rt->seats + rt->players;
    return (is_seat || only.tag == TAG_NIL) && !rt->is_overseen;
}

RtValue rt_copy_actions(Runtime *rt, RtValue legal); // for a bot to own

// What a seat that borrows gets as `view.legal`.
RT_INLINE RtValue rt_lent_actions(Runtime *rt, const RtSeat *seat, RtValue legal) {
    return seat->changes_actions ? rt_value(TAG_TABLE, rt_copy_actions(rt, legal).bits) : legal;
}

RtValue rt_lend_view(Runtime *rt, RtSeat *seat, RtValue view); // gives the script's answer
void rt_show_seat(Runtime *rt, RtSeat *seat, RtValue event, bool is_lendable);

// The choice of the bot `random`.
RT_INLINE RtValue rt_any_action(const RtSeat *seat, const RtTable *legal) {
    return rt_load(&legal->array[stream_below(seat->stream, legal->size)]);
}

// An *answer* is the place of an action, or FIRST_MIX plus one of the bot's mixes. An entry of a seat's memo is a
// view hash, with its answer plus 1 in the bits that chose the entry.
enum { MEMO_ENTRIES = 1 << 19, FIRST_MIX = 1 << 17 };

// A view hash is the sum of its parts, each scrambled with its place. So no part waits for another, and the compiler
// can work out those that do not change.
RT_INLINE uint64_t rt_stir(uint64_t place, uint64_t bits) {
    bits += (place + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

// Of a text or a table that is plain data.
RT_PURE uint64_t rt_hash_contents(const Runtime *rt, RtValue value);

RT_INLINE uint64_t rt_hash_part(const Runtime *rt, uint64_t place, RtValue value) {
    bool may_change = (value.tag == TAG_TEXT && value.bits >= rt->lasting_texts) ||
                      (value.tag == TAG_TABLE && rt_as_table(value)->access.writer != SIDE_NONE);
    return rt_stir(place << 8 | value.tag, may_change ? rt_hash_contents(rt, value) : value.bits);
}

// The answer that the seat has memoized for this view, or NO_ANSWER.
RT_INLINE int rt_memo_find(const RtSeat *seat, uint64_t hash) {
    uint64_t entry = seat->memo ? seat->memo[hash % MEMO_ENTRIES] : 0;
    return RT_LIKELY((entry ^ hash) < MEMO_ENTRIES) ? (int)(entry % MEMO_ENTRIES) - 1 : NO_ANSWER;
}

void rt_memoize(Runtime *rt, RtSeat *seat, uint64_t hash);
int rt_draw_from_mix(Runtime *rt, const RtSeat *seat, int mix);

// The place of the action that an answer leads to.
RT_INLINE int rt_answer_place(Runtime *rt, const RtSeat *seat, int answer) {
    return RT_LIKELY(answer < FIRST_MIX) ? answer : rt_draw_from_mix(rt, seat, answer - FIRST_MIX);
}

// For an answer such as 2.0; TAG_FAILED for any other.
RT_COLD RT_PURE RtValue rt_find_action(const RtTable *legal, RtValue action);

// The legal action that a bot's answer stands for.
RT_INLINE RtValue rt_legal_action(Runtime *rt, const RtTable *legal, RtValue action) {
    if (RT_LIKELY(legal->access.flags & FLAG_ACTIONS) && action.tag == TAG_INTEGER && action.bits < 32 &&
        RT_LIKELY(legal->small_actions >> action.bits & 1))
        return action;
    for (const RtSlot *slot = legal->array; RT_LIKELY(slot < legal->array + legal->size); slot++)
        if (slot->bits == action.bits && RT_LIKELY(slot->tag == action.tag)) return action;
    RtValue found = rt_find_action(legal, action);
    if (found.tag == TAG_FAILED) rt_fault(rt);
    return rt_integer_result(found);
}

// --- For `choices`

// Of a view's `ask`, which counts only if it is text.
RT_INLINE uint64_t rt_ask_code(RtValue ask) { return ask.tag == TAG_TEXT ? ask.bits : UINT64_MAX; }

RT_INLINE RtMenu *rt_menu_for(Runtime *rt, const RtTable *legal, uint64_t ask) {
    return &rt->menus[((uintptr_t)legal + ask) * 0x9e3779b97f4a7c15 / (UINT64_MAX / MENUS + 1)];
}

void rt_count_choice_slowly(Runtime *rt, const RtTable *legal, uint64_t ask, RtValue action);

RT_INLINE void rt_count_choice(Runtime *rt, const RtTable *legal, RtValue ask, RtValue action) {
    RtMenu *menu = rt_menu_for(rt, legal, rt_ask_code(ask));
    if (RT_LIKELY(menu->legal == legal) && RT_LIKELY(menu->ask == rt_ask_code(ask)))
        menu->taken[action.bits % MENU_PLACES]++;
    else
        rt_count_choice_slowly(rt, legal, rt_ask_code(ask), action);
}
