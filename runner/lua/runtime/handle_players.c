// t:ask and t:show, and what bots do before a game.
//
// The interpreter copies each view and event into the bot's sandbox. Here a bot is lent the game's own tables, which is
// the same for as long as it only reads them. The moment that it writes to one, keeps one or compares two, the trial is
// given up, and that seat gets copies from then on: only of `view.legal`, if that turns out to be enough.
#include "runner/lua/calls/bans.h"
#include "runner/lua/runtime/handle.h"
#include "runner/lua/runtime/messages.h"
#include "runner/lua/runtime/sorting.h"
#include "runner/lua/runtime/texts.h"

Stream *rt_open_stream(Runtime *rt, RtSeat *seat) {
    if (!seat->stream) seat->stream = seat_stream(rt_table_seat(rt, seat));
    return seat->stream;
}

// As defaults_replace does in the interpreter.
static void replace_defaults(Runtime *rt, RtValue bot, const RtTable *values) {
    const RtTable *names = rt_sorted_keys(rt, values);
    for (uint32_t at = 0; at < names->size; at++) {
        RtValue name = rt_raw_get(names, rt_integer(at + 1));
        RtValue options = rt_get(rt, bot, rt_intern(rt, "options", strlen("options")), rt_mode(rt));
        RtValue old = rt_raw_get(rt_check_table(rt, options), name);
        bool is_plain = old.tag != TAG_TABLE ||
                        rt_get(rt, old, rt_intern(rt, "default", strlen("default")), rt_mode(rt)).tag == TAG_NIL;
        if (is_plain) rt_set(rt, options, name, rt_raw_get(values, name), rt_mode(rt));
    }
}

static void leave_bot(Runtime *rt, RtPause pause) {
    host_of(rt)->bots_fuel += rt->full_fuel - rt->fuel;
    rt_leave_bot(rt, pause);
}

static void start_bot(Runtime *rt, RtSeat *seat, const BotImage *image) {
    RtPause pause = rt_enter_bot(rt, seat);
    if (image->stage == BOT_MUST_LOAD) seat->bot = rt_invoke(rt, image->root, NULL, 0);
    rt_check_table(rt, seat->bot);
    if (image->stage == BOT_MUST_LOAD) replace_defaults(rt, seat->bot, rt_as_table(image->options));
    RtValue start = rt_get_field(rt, seat->bot, TEXT_START, rt_mode(rt));
    rt->fuel = rt->full_fuel;
    if (start.tag != TAG_NIL) rt_invoke(rt, start, &image->setup, 1);
    leave_bot(rt, pause);
}

// For the seat's `ready_hooks`.
static int32_t hook_readiness(const RtSeat *seat, const BotImage *image, RtValue hook) {
    if (!seat->is_direct) return 0;
    bool holds = image->stage != BOT_MUST_LOAD && rt_as_table(seat->bot)->access.writer != SIDE_BOT;
    return holds && hook.tag == TAG_CLOSURE ? rt_as_closure(hook)->function + 1 : HOOK_MAY_CHANGE;
}

void rt_start_bots(Runtime *rt) {
    const RtHost *host = host_of(rt);
    bool is_watched = table_notes_choices(host->table);
    rt->is_overseen = host->table->onlooker;
    for (int at = 0; at < rt->players; at++) {
        RtSeat *seat = &rt->seats[at];
        seat->stream = seat->kind == SEAT_RANDOM && host->game_asks ? seat_stream(rt_table_seat(rt, seat)) : NULL;
        seat->is_direct =
            !is_watched && !plan_bans(host->table->plan, at + 1) && (seat->borrows || seat->kind == SEAT_RANDOM);
        seat->bot = host->bots[at].root;
        if (RT_UNLIKELY(host->bots[at].stage != BOT_IS_READY)) start_bot(rt, seat, &host->bots[at]);
        if (seat->kind == SEAT_SCRIPT && (seat->ready_hooks[0] <= 0 || !seat->is_direct))
            for (int nth = 0; nth < 2; nth++)
                seat->ready_hooks[nth] = hook_readiness(seat, &host->bots[at], seat->hooks[nth]);
    }
}

RtValue rt_lend_view(Runtime *rt, RtSeat *seat, RtValue view) {
    RtPause pause = rt_enter_bot(rt, seat);
    RtValue choose = seat->is_direct && seat->ready_hooks[0] > 0
                         ? seat->hooks[0]
                         : rt_get_field(rt, seat->bot, TEXT_CHOOSE, rt_mode(rt));
    RtValue answer = rt_invoke(rt, choose, &view, 1);
    leave_bot(rt, pause);
    return answer;
}

static int ask_script(Runtime *rt, RtSeat *seat, RtValue legal, RtValue fields, bool lends) {
    rt->side = lends ? SIDE_GAME : SIDE_BOT;
    RtValue view = rt_copy_data(rt, fields, !lends);
    rt_raw_set(rt, rt_as_table(view), rt_text(TEXT_LEGAL),
               lends ? rt_lent_actions(rt, seat, legal) : rt_copy_actions(rt, legal));
    RtValue action = rt_legal_action(rt, rt_as_table(legal), rt_lend_view(rt, seat, view));
    int place = 0;
    while (rt_as_table(legal)->array[place].bits != action.bits) place++;
    return place;
}

// Gives the place of the action among the legal ones.
static int ask_seat(Runtime *rt, RtSeat *seat, RtValue legal, RtValue fields, bool is_lendable) {
    Seat *own = rt_table_seat(rt, seat);
    if (seat->kind == SEAT_SCRIPT) return ask_script(rt, seat, legal, fields, is_lendable && seat->borrows);
    if (seat->kind == SEAT_RANDOM && own->table->source) return seat_below(own, (int)rt_as_table(legal)->size);
    if (seat->kind == SEAT_RANDOM) return (int)stream_below(rt_open_stream(rt, seat), rt_as_table(legal)->size);
    if (own->bot->direct) return own->bot->direct->choose(own, rt, rt_as_table(legal), fields);
    uint64_t view_hash = seat->memo ? rt_hash_part(rt, 0, legal) + rt_hash_part(rt, 1, fields) : 0;
    if (view_hash && (seat->answer = rt_memo_find(seat, view_hash)) != NO_ANSWER)
        return rt_answer_place(rt, seat, seat->answer);
    ScriptView view = rt_pack_view(rt, rt_as_table(legal), fields);
    int place = script_view_place(&view, own->bot->choose(own, &view.base));
    seat->answer = rt_answer_of(own, place);
    rt_memoize(rt, seat, view_hash);
    return place;
}

static void note_ask(Profile *profile, const RtSeat *seat, RtValue given, RtValue fields, bool is_lendable) {
    const RtTable *view = rt_as_table(fields);
    profile->asks++;
    profile->unlendable_asks += !is_lendable;
    profile->has_asked_slowly |= seat->kind != SEAT_RANDOM && (seat->ready_hooks[0] <= 0 || seat->changes_actions);
    profile->has_inspected_views |= !(rt_as_table(given)->access.flags & FLAG_ACTIONS);
    for (uint32_t at = 0; at < view->size + rt_node_count(view); at++) {
        RtValue field = rt_load(rt_slot_at(view, at));
        profile->has_inspected_views |= field.tag == TAG_TABLE && !(rt_as_table(field)->access.flags & FLAG_PLAIN);
    }
}

RtValue rt_ask(Runtime *rt, int number, RtValue actions, RtValue fields) {
    Table *table = host_of(rt)->table;
    Overseer *overseer = host_of(rt)->overseer;
    RtValue legal = rt_offer(rt, number, actions, fields);
    if (fields.tag == TAG_NIL) fields = rt_object(TAG_TABLE, rt_table_with_room(rt, 0, 0));
    bool is_lendable = rt_check_message(rt, fields);
    if (RT_UNLIKELY(host_of(rt)->profile))
        note_ask(host_of(rt)->profile, &rt->seats[number - 1], actions, fields, is_lendable);
    rt_take_step(rt);
    int place = overseer ? overseer->decides(overseer, number, rt_as_table(legal), fields) : LEFT_TO_BOT;
    if (place == LEFT_TO_BOT) place = ask_seat(rt, &rt->seats[number - 1], legal, fields, is_lendable);
    handle_check_going(rt);
    if (overseer && overseer->decided) overseer->decided(overseer, place);
    if (table_notes_choices(table)) {
        ScriptView view = table->onlooker ? rt_pack_view(rt, rt_as_table(legal), fields) : (ScriptView){0};
        table_note_choice(table, number, &view.base, place);
    }
    RtValue action = rt_load(&rt_as_table(legal)->array[place]);
    if (table->offers && plan_bans(table->plan, number)) legal = rt_check_actions(rt, actions); // as the rules offer
    if (table->offers)
        rt_count_choice(rt, rt_as_table(legal), rt_raw_get(rt_as_table(fields), rt_text(TEXT_ASK)), action);
    return action;
}

void rt_show_seat(Runtime *rt, RtSeat *seat, RtValue event, bool is_lendable) {
    Seat *own = rt_table_seat(rt, seat);
    Onlooker *onlooker = own->table->onlooker;
    bool bot_sees = seat->kind == SEAT_NATIVE && own->bot->see && !own->bot->direct;
    if (seat->kind == SEAT_NATIVE && own->bot->direct) {
        own->bot->direct->see(own, rt, event);
        handle_check_going(rt);
    }
    if (bot_sees || onlooker) {
        ScriptEvent packed = rt_pack_event(rt, event);
        if (onlooker) onlooker->see(onlooker, own->number, &packed.base);
        if (bot_sees) own->bot->see(own, &packed.base);
        handle_check_going(rt);
    }
    if (seat->kind != SEAT_SCRIPT || rt_ignores_events(seat)) return;
    RtPause pause = rt_enter_bot(rt, seat);
    RtValue see = rt_get_field(rt, seat->bot, TEXT_SEE, rt_mode(rt));
    if (see.tag != TAG_NIL)
        rt_invoke(rt, see, (RtValue[]){is_lendable && seat->borrows ? event : rt_copy_data(rt, event, true)}, 1);
    leave_bot(rt, pause);
}

void rt_show(Runtime *rt, int only, RtValue event) {
    Overseer *overseer = host_of(rt)->overseer;
    bool is_lendable = rt_check_message(rt, event);
    if (overseer && overseer->shown) overseer->shown(overseer, only, event);
    for (int number = 1; number <= rt->players; number++)
        if (only == EVERY_SEAT || number == only) rt_show_seat(rt, &rt->seats[number - 1], event, is_lendable);
}
