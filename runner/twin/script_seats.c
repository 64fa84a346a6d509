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
        const Unit *unit = program_find_unit(twin->compilation->program, bot_script(bot));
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

static inline RtTable *new_list(Runtime *rt, int count) {
    RtTable *list = rt_as_table(rt_new_table(rt, (uint32_t)count, NULL, 0, 0, SIDE_BOT));
    list->size = (uint32_t)count;
    return list;
}

static inline RtValue list_of_ints(Runtime *rt, const int *numbers, int count) {
    RtTable *list = new_list(rt, count);
    RtSlot *slots = list->array;
    for (int at = 0; at < count; at++) slots[at] = (RtSlot){(uint64_t)numbers[at], TAG_INTEGER};
    return rt_object(TAG_TABLE, list);
}

static inline RtValue value_of(Runtime *rt, const Field *field, const void *owner) {
    const void *place = (const char *)owner + field->offset;
    const Ints *ints = place;
    const Reals *reals = place;
    if (field->type == FIELD_INT) return rt_integer(*(const int *)place);
    if (field->type == FIELD_REAL) return rt_float(*(const double *)place);
    if (field->type == FIELD_INTS) return list_of_ints(rt, ints->at, ints->count);
    RtTable *list = new_list(rt, ints->count);
    for (int at = 0; at < ints->count; at++)
        rt_store(&list->array[at], field->type == FIELD_REALS
                                       ? rt_float(reals->at[at])
                                       : list_of_ints(rt, ints->at + (size_t)at * ints->count, ints->count));
    return rt_object(TAG_TABLE, list);
}

static inline RtValue fill_form(Runtime *rt, const Form *form, const void *owner, Ints legal) {
    uint32_t nodes = form->blank->mask + 1;
    RtValue made = rt_new_table(rt, 0, form->blank->nodes, nodes, (uint32_t)form->slot_count + 1, SIDE_BOT);
    RtTable *table = rt_as_table(made);
    bool is_partial = form->left_out && rt->seat->borrows;
    for (const Slot *slot = form->slots; slot < form->slots + form->slot_count; slot++)
        if (slot->is_named || !is_partial)
            rt_store(&table->nodes[slot->node],
                     slot->field ? value_of(rt, slot->field, owner) : list_of_ints(rt, legal.at, legal.count));
    if (is_partial) {
        table->meta = form->left_out;
        table->access.flags |= FLAG_PARTIAL;
    }
    return made;
}

static inline RtValue enter_hook(Runtime *rt, const Seat *seat, uint32_t name) {
    rt_tidy(rt);
    rt_enter_bot(rt, &rt->seats[seat->number - 1]);
    return rt_get_field(rt, rt->seat->bot, name, SIDE_BOT | MODE_METATABLES);
}

static void see(Seat *seat, const Event *event) {
    const Twin *twin = seat->table->instance;
    Runtime *rt = twin->rt;
    RtValue hook = enter_hook(rt, seat, TEXT_SEE);
    if (hook.tag != TAG_NIL)
        rt_invoke(rt, hook,
                  (RtValue[]){fill_form(rt, &twin->seats[seat->number - 1].events[event->kind], event, (Ints){0})}, 1);
}

static int choose(Seat *seat, const View *view) {
    const Twin *twin = seat->table->instance;
    Runtime *rt = twin->rt;
    RtValue hook = enter_hook(rt, seat, TEXT_CHOOSE);
    Ints legal = seat_legal(seat, view);
    RtValue answer =
        rt_invoke(rt, hook, (RtValue[]){fill_form(rt, &twin->seats[seat->number - 1].asks[view->ask], view, legal)}, 1);
    int64_t action;
    if (!rt_read_whole(answer, &action)) rt_fault(rt);
    for (int at = 0; at < legal.count; at++)
        if (legal.at[at] == action) return legal.at[at];
    rt_fault(rt);
}

const Bot twin_bot = {.see = see, .choose = choose, .kind = BOT_SCRIPT};
