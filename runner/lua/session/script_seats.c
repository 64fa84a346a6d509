// Turns a built-in game's views and events into tables, as runner/lua/sandbox/play/bot.c does.
//
// A field that the bot's script never names is left out, which saves copying a whole board. The table then says which
// those are, and if the bot gets at one after all, as through `pairs`, it is given whole tables from then on.
#include "runner/lua/runtime/arguments.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"
#include "runner/lua/sandbox/play/bot.h"
#include "runner/lua/session/parts.h"

typedef struct {
    const Field *field; // NULL for `legal`
    uint32_t node;
} Slot;

// How a table is made of a view or an event.
typedef struct {
    RtTable *blank;    // has the nodes, and the name of the kind
    RtTable *left_out; // the names of the fields that have no slot; NULL if there are none
    Slot *slots;
    int slot_count;
} Form;

// One kind of view or event.
typedef struct {
    Form whole, partial;
    const Ask *ask;   // NULL for an event
    bool needs_legal; // the bot names the list of actions, or only that can tell whether one is allowed
} Kind;

typedef struct {
    Runtime *rt;
    RtSeat *seat;
    Kind *asks, *events;
} ScriptSeat;

// With a unit, it leaves out the lists that the unit never names.
static Form make_form(Session *session, const Unit *unit, const Field *fields, uint32_t kind_key, const char *kind) {
    Runtime *rt = session->rt;
    int count = 0;
    while (fields && fields[count].name) count++;
    Form form = {.slots = arena_zeros(session->arena, Slot, count + 1)};
    g_autofree uint32_t *names = g_new(uint32_t, count + 2);
    for (int at = 0; at < count + (kind_key == TEXT_ASK); at++) {
        const Field *field = at < count ? &fields[at] : NULL;
        const char *name = field ? field->name : "legal";
        RtValue key = rt_intern(rt, name, strlen(name));
        if (!unit || (field && field->type <= FIELD_REAL) || unit_mentions(host_of(rt)->program, unit, name)) {
            names[form.slot_count] = (uint32_t)key.bits;
            form.slots[form.slot_count++].field = field;
        } else {
            if (!form.left_out) form.left_out = rt_table_with_room(rt, 0, (uint32_t)count + 1);
            rt_raw_set(rt, form.left_out, key, rt_boolean(true));
        }
    }
    names[form.slot_count] = kind_key;
    form.blank = rt_table_for_names(rt, 0, (uint32_t)form.slot_count + 1, names, (uint32_t)form.slot_count + 1);
    rt_raw_set(rt, form.blank, rt_text(kind_key), rt_intern(rt, kind, strlen(kind)));
    for (int at = 0; at < form.slot_count; at++) form.slots[at].node = rt_prepare_field(rt, form.blank, names[at]);
    return form;
}

static Kind make_kind(Session *session, const Unit *unit, const Field *fields, const char *name, const Ask *ask) {
    uint32_t key = ask ? TEXT_ASK : TEXT_KIND;
    return (Kind){make_form(session, NULL, fields, key, name), make_form(session, unit, fields, key, name), ask,
                  ask && (!ask->allows || unit_mentions(host_of(session->rt)->program, unit, "legal"))};
}

void script_seats_open(Session *session) {
    Runtime *rt = session->rt;
    for (int at = 0; at < session->plan.players; at++) {
        if (session->players[at].bot != &script_seat_bot) continue;
        const Unit *unit = program_find_unit(host_of(rt)->program, bot_script(session->original->seats[at].bot));
        GArray *asks = arena_array(session->arena, sizeof(Kind)), *events = arena_array(session->arena, sizeof(Kind));
        for (const Ask *ask = session->game.asks; ask->name; ask++)
            g_array_append_vals(asks, (Kind[]){make_kind(session, unit, ask->fields, ask->name, ask)}, 1);
        for (const EventKind *event = session->game.events; event && event->name; event++)
            g_array_append_vals(events, (Kind[]){make_kind(session, unit, event->fields, event->name, NULL)}, 1);
        ScriptSeat *seat = session->table->chairs[at].seat.memory = arena_zeros(session->arena, ScriptSeat, 1);
        *seat = (ScriptSeat){rt, &rt->seats[at], (Kind *)(void *)asks->data, (Kind *)(void *)events->data};
    }
}

RtValue rt_field_value(Runtime *rt, int type, const void *place) {
    const Ints *ints = place;
    const Reals *reals = place;
    if (type == FIELD_INT) return rt_integer(*(const int *)place);
    if (type == FIELD_REAL) return rt_float(*(const double *)place);
    if (type == FIELD_INTS) return rt_list_of_ints(rt, ints->at, ints->count);
    RtTable *list = rt_table_with_room(rt, (uint32_t)ints->count, 0);
    for (int at = 0; at < ints->count; at++)
        rt_store(&list->array[list->size++],
                 type == FIELD_REALS ? rt_float(reals->at[at])
                                     : rt_list_of_ints(rt, ints->at + (size_t)at * ints->count, ints->count));
    return rt_object(TAG_TABLE, list);
}

static G_GNUC_NO_INLINE RtValue fill_form(Runtime *rt, const Kind *kind, const void *message, Ints legal) {
    const Form *form = rt->seat->borrows ? &kind->partial : &kind->whole;
    RtValue made = rt_new_table(rt, 0, rt_layout_of(form->blank), SIDE_BOT);
    RtTable *table = rt_as_table(made);
    for (const Slot *slot = form->slots; slot < form->slots + form->slot_count; slot++)
        rt_store(&table->nodes[slot->node],
                 slot->field ? rt_field_value(rt, slot->field->type, (const char *)message + slot->field->offset)
                             : rt_list_of_ints(rt, legal.at, legal.count));
    if (form->left_out) {
        table->meta = form->left_out;
        table->access.flags |= FLAG_PARTIAL;
    }
    return made;
}

// The entry that takes the fields of a view or an event as they are, if the hook is ready and has one.
RT_INLINE RtHookEntry *ready_entry(Runtime *rt, const RtSeat *seat, uint32_t name) {
    int32_t ready = seat->ready_hooks[name - TEXT_CHOOSE];
    return RT_LIKELY(ready > 0 && host_of(rt)->code) ? host_of(rt)->code->hooks[ready - 1][name - TEXT_CHOOSE] : NULL;
}

static G_GNUC_NO_INLINE RtValue look_up_and_call(Runtime *rt, uint32_t name, const Kind *kind, const void *message,
                                                 Ints legal) {
    RtValue hook = rt_quick_hook(rt->seat, name);
    if (hook.tag == TAG_NIL) hook = rt_get_field(rt, rt->seat->bot, name, SIDE_BOT | MODE_METATABLES);
    if (hook.tag == TAG_NIL) return hook;
    int function = hook.tag == TAG_CLOSURE && host_of(rt)->code ? rt_as_closure(hook)->function : NATIVE_FUNCTION;
    RtHookEntry *entry = function == NATIVE_FUNCTION ? NULL : host_of(rt)->code->hooks[function][name - TEXT_CHOOSE];
    if (RT_LIKELY(entry)) return entry(rt, rt_as_closure(hook), message, legal.at, legal.count);
    return rt_invoke(rt, hook, (RtValue[]){fill_form(rt, kind, message, legal)}, 1);
}

RT_INLINE RtValue call_hook(const ScriptSeat *own, uint32_t name, const Kind *kind, const void *message, Ints legal) {
    Runtime *rt = own->rt;
    rt_tidy(rt);
    rt_enter_bot(rt, own->seat);
    RtHookEntry *entry = ready_entry(rt, own->seat, name);
    return RT_LIKELY(entry)
               ? entry(rt, rt_as_closure(own->seat->hooks[name - TEXT_CHOOSE]), message, legal.at, legal.count)
               : look_up_and_call(rt, name, kind, message, legal);
}

static void see(Seat *seat, const Event *event) {
    const ScriptSeat *own = seat->memory;
    const RtTable *bot = rt_as_table(own->seat->bot);
    if (bot->names & rt_name_bit(TEXT_SEE) || bot->meta)
        call_hook(own, TEXT_SEE, &own->events[event->kind], event, (Ints){0});
}

static int choose(Seat *seat, const View *view) {
    const ScriptSeat *own = seat->memory;
    const Kind *kind = &own->asks[view->ask];
    const Ask *ask = kind->ask;
    Ints legal = kind->needs_legal || !own->seat->borrows ? seat_legal(seat, view) : (Ints){0};
    int64_t action;
    if (!rt_read_whole(call_hook(own, TEXT_CHOOSE, kind, view, legal), &action)) rt_fault(own->rt);
    bool is_legal = action == (int)action && ask->allows && ask->allows(view, (int)action);
    for (int at = 0; !ask->allows && !is_legal && at < legal.count; at++) is_legal = legal.at[at] == action;
    if (!is_legal) rt_fault(own->rt);
    return (int)action;
}

const Bot script_seat_bot = {.see = see, .choose = choose, .kind = BOT_SCRIPT};
