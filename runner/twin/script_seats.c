// Turns a built-in game's views and events into tables, as runner/script/bot.c does.
//
// A field that the bot's script never names is left out, which saves copying a whole board. The table then says which
// those are, and if the bot gets at one after all, as through `pairs`, it is given whole tables from then on.
#include "runner/script/bot.h"
#include "runner/twin/twin.h"

#include <string.h>

typedef struct {
    const Field *field; // NULL for `legal`
    uint32_t node;
    bool is_named;
} Slot;

// How one kind of view or event is made.
typedef struct {
    RtTable *blank;    // has the nodes, and the name of the kind
    RtTable *left_out; // NULL if nothing is
    Slot *slots;
    int slot_count;
} Form;

struct ScriptSeat {
    Form *asks, *events;
    Arena *arena;
};

static Form make_form(Runtime *rt, Arena *arena, const Unit *unit, const Field *fields, uint32_t kind_key,
                      const char *kind) {
    int count = 0;
    while (fields && fields[count].name) count++;
    Form form = {.slots = arena_zeros(arena, Slot, count + 1), count + (kind_key == TEXT_ASK)};
    g_autofree uint32_t *names = g_new(uint32_t, count + 2);
    for (int at = 0; at < form.slot_count; at++) {
        const char *name = at < count ? fields[at].name : "legal";
        names[at] = (uint32_t)rt_intern(rt, name, strlen(name)).bits;
        form.slots[at] =
            (Slot){at < count ? &fields[at] : NULL, .is_named = unit_mentions(host_of(rt)->program, unit, name)};
    }
    names[form.slot_count] = kind_key;
    form.blank = rt_table_for_names(rt, 0, (uint32_t)form.slot_count + 1, names, (uint32_t)form.slot_count + 1);
    rt_raw_set(rt, form.blank, rt_text(kind_key), rt_intern(rt, kind, strlen(kind)));
    for (int at = 0; at < form.slot_count; at++) {
        Slot *slot = &form.slots[at];
        slot->node = rt_prepare_field(rt, form.blank, names[at]);
        slot->is_named = slot->is_named || (slot->field && slot->field->type <= FIELD_REAL);
        if (slot->is_named) continue;
        if (!form.left_out) form.left_out = rt_table_with_room(rt, 0, (uint32_t)form.slot_count);
        rt_raw_set(rt, form.left_out, rt_text(names[at]), rt_boolean(true));
    }
    return form;
}

void script_seats_open(Twin *twin) {
    const Game *game = &twin->game;
    twin->seats = g_new0(ScriptSeat, twin->plan.players);
    for (int at = 0; at < twin->plan.players; at++) {
        const Bot *bot = twin->original->seats[at].bot;
        if (bot->kind != BOT_SCRIPT) continue;
        const Unit *unit = program_find_unit(twin->plan.compilation->program, bot_script(bot));
        Arena *arena = arena_new();
        GArray *asks = arena_array(arena, sizeof(Form)), *events = arena_array(arena, sizeof(Form));
        for (const Ask *ask = game->asks; ask->name; ask++)
            g_array_append_vals(asks, (Form[]){make_form(twin->rt, arena, unit, ask->fields, TEXT_ASK, ask->name)}, 1);
        for (const EventKind *event = game->events; event && event->name; event++)
            g_array_append_vals(events,
                                (Form[]){make_form(twin->rt, arena, unit, event->fields, TEXT_KIND, event->name)}, 1);
        twin->seats[at] = (ScriptSeat){(Form *)(void *)asks->data, (Form *)(void *)events->data, arena};
    }
}

void script_seats_close(Twin *twin) {
    for (int at = 0; twin->seats && at < twin->plan.players; at++) g_clear_pointer(&twin->seats[at].arena, arena_free);
    g_free(twin->seats);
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

static G_GNUC_NO_INLINE RtValue fill_form(Runtime *rt, const Form *form, const void *message, Ints legal) {
    RtValue made = rt_new_table(rt, 0, rt_layout_of(form->blank), SIDE_BOT);
    RtTable *table = rt_as_table(made);
    bool is_partial = form->left_out && rt->seat->borrows;
    for (const Slot *slot = form->slots; slot < form->slots + form->slot_count; slot++) {
        RtSlot *node = &table->nodes[slot->node];
        if (is_partial && !slot->is_named)
            node->key = KEY_INTEGER; // the node stays taken, but is no longer found by its name
        else if (slot->field)
            rt_store(node, rt_field_value(rt, slot->field->type, (const char *)message + slot->field->offset));
        else
            rt_store(node, rt_list_of_ints(rt, legal.at, legal.count));
    }
    if (is_partial) {
        table->meta = form->left_out;
        table->access.flags |= FLAG_PARTIAL;
    }
    return made;
}

RT_INLINE RtValue call_hook(const Twin *twin, RtSeat *seat, uint32_t name, const Form *form, const void *message,
                            Ints legal) {
    Runtime *rt = twin->rt;
    rt_tidy(rt);
    rt_enter_bot(rt, seat);
    RtValue hook = rt_quick_hook(seat, name);
    if (hook.tag == TAG_NIL) hook = rt_get_field(rt, seat->bot, name, SIDE_BOT | MODE_METATABLES);
    if (hook.tag == TAG_NIL) return hook;
    int function = hook.tag == TAG_CLOSURE && host_of(rt)->code ? rt_as_closure(hook)->function : NATIVE_FUNCTION;
    RtHookEntry *entry = function == NATIVE_FUNCTION ? NULL : host_of(rt)->code->hooks[function][name - TEXT_CHOOSE];
    if (RT_LIKELY(entry)) return entry(rt, rt_as_closure(hook), message, legal.at, legal.count);
    return rt_invoke(rt, hook, (RtValue[]){fill_form(rt, form, message, legal)}, 1);
}

static void see(Seat *seat, const Event *event) {
    const Twin *twin = seat->table->instance;
    int at = seat->number - 1;
    const RtTable *bot = rt_as_table(twin->rt->seats[at].bot);
    if (!(bot->names & rt_name_bit(TEXT_SEE)) && !bot->meta) return;
    call_hook(twin, &twin->rt->seats[at], TEXT_SEE, &twin->seats[at].events[event->kind], event, (Ints){0});
}

static int choose(Seat *seat, const View *view) {
    const Twin *twin = seat->table->instance;
    RtSeat *own = &twin->rt->seats[seat->number - 1];
    const Form *form = &twin->seats[seat->number - 1].asks[view->ask];
    const Ask *ask = &twin->game.asks[view->ask];
    bool lists = !ask->allows || !own->borrows || form->slots[form->slot_count - 1].is_named;
    Ints legal = lists ? seat_legal(seat, view) : (Ints){0};
    int64_t action;
    if (!rt_read_whole(call_hook(twin, own, TEXT_CHOOSE, form, view, legal), &action) || action != (int)action)
        rt_fault(twin->rt);
    bool is_legal = ask->allows && ask->allows(view, (int)action);
    for (int at = 0; !ask->allows && !is_legal && at < legal.count; at++) is_legal = legal.at[at] == action;
    if (!is_legal) rt_fault(twin->rt);
    return (int)action;
}

const Bot twin_bot = {.see = see, .choose = choose, .kind = BOT_SCRIPT};
