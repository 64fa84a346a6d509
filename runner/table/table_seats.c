// The players at the table.
#include "runner/table/endings.h"
#include "runner/table/offers.h"

static void show_listeners(Seat *any, const Event *event) {
    const Table *table = any->table;
    for (Seat **seat = table->listeners; *seat && !table->stopped; seat++) (*seat)->bot->see(*seat, event);
}

void seats_open(Table *table) {
    const Plan *plan = table->plan;
    table->chairs = g_new0(Chair, plan->players);
    table->listeners = g_new0(Seat *, plan->players + 1);
    table->legal = g_new(int, plan->actions + 1);
    for (int at = 0, listeners = 0; at < plan->players; at++) {
        const Bot *bot = plan->seats[at].bot;
        Chair *chair = &table->chairs[at];
        chair->seat = (Seat){table, plan, bot, plan->seats[at].options, at + 1, NULL};
        int owner = bot->shares_memory ? 0 : at;
        while (plan->seats[owner].bot != bot) owner++;
        chair->memory_owner = &table->chairs[owner].seat;
        if (bot->open) bot->open(&chair->seat);
        if (bot->see && owner == at) table->listeners[listeners++] = &chair->seat;
    }
    if (plan->game->aim.choices) table->offers = offers_new();
    if (plan->open_onlooker) table->onlooker = plan->open_onlooker(table);
    Seat *first = table->listeners[0];
    if (first) table->audience = (Listener){table->listeners[1] ? show_listeners : first->bot->see, first};
}

void seats_start(Table *table) {
    if (G_UNLIKELY(table->choices)) table->choices->len = 0;
    if (G_UNLIKELY(table->offers)) offers_forget(table->offers);
    if (G_UNLIKELY(table->onlooker)) table->onlooker->start(table->onlooker);
    for (int at = 0; at < table->plan->players; at++) {
        Chair *chair = &table->chairs[at];
        chair->stream_open = false;
        if (chair->memory_owner != &chair->seat)
            chair->seat.memory = chair->memory_owner->memory;
        else if (chair->seat.bot->start && !table->stopped)
            chair->seat.bot->start(&chair->seat);
    }
}

static void count_draw(Table *table) {
    Key key = {table->plan->game->aim.drawn, NO_ITEM, NO_ITEM};
    table->uses[key.series] = USE_ADDED;
    if (__builtin_popcountll(winners_of_trial(table->plan, &table->totals)) != 1)
        totals_add_slowly(&table->totals, key.series, key.item, key.item2, FINE_PARTS);
}

static void ignore_start(Onlooker *onlooker G_GNUC_UNUSED) {}
static void ignore_event(Onlooker *onlooker G_GNUC_UNUSED, int seat G_GNUC_UNUSED, const Event *event G_GNUC_UNUSED) {}

Onlooker *onlooker_of_choices(Onlooker *onlooker) {
    onlooker->start = ignore_start;
    onlooker->see = ignore_event;
    return onlooker;
}

void seats_end(Table *table) {
    if (table->offers) offers_end_trial(table);
    if (table->plan->game->aim.drawn && !table->stopped && !table_enumerating(table)) count_draw(table);
    if (table->onlooker && table->onlooker->end && !table->stopped) table->onlooker->end(table->onlooker);
}

void seats_close(Table *table) {
    for (int at = 0; at < table->plan->players; at++) {
        Seat *seat = &table->chairs[at].seat;
        if (seat->bot->close) seat->bot->close(seat);
    }
    if (table->onlooker) table->onlooker->free(table->onlooker);
    g_clear_pointer(&table->offers, offers_free);
    g_free(table->chairs);
    g_free(table->listeners);
    g_free(table->legal);
    g_clear_pointer(&table->choices, g_array_unref);
}

// Most bots never draw, so a seat's stream opens on first use.
Stream *seat_stream(Seat *seat) {
    Chair *chair = (Chair *)seat;
    if (G_UNLIKELY(!chair->stream_open)) {
        chair->stream = stream_open(seat->table->seed, seat->table->trial, (uint64_t)seat->number);
        chair->stream_open = true;
    }
    return &chair->stream;
}

static bool draws_at_table(const Seat *seat) {
    return G_UNLIKELY(seat->table->source) && seat->table->source->kind != SOURCE_LUCK;
}

int seat_below(Seat *seat, int count) {
    if (draws_at_table(seat)) return table_below(seat->table, count);
    return (int)stream_below(seat_stream(seat), (uint64_t)count);
}

bool seat_chance(Seat *seat, Ratio chance) {
    if (draws_at_table(seat)) return table_chance(seat->table, chance);
    return stream_below(seat_stream(seat), (uint64_t)chance.den) < (uint64_t)chance.num;
}

Ints seat_legal(Seat *seat, const View *view) {
    int *legal = seat->table->legal;
    return (Ints){legal, seat->plan->game->asks[view->ask].legal(view, legal)};
}

__attribute__((cold, noinline)) static int any_action(Table *table, int seat_number, const View *view) {
    return seat_legal(&table->chairs[seat_number - 1].seat, view).at[0];
}

int table_ask(Table *table, int seat_number, const View *view) {
    Seat *seat = &table->chairs[seat_number - 1].seat;
    int action = G_LIKELY(table_step(table)) ? seat->bot->choose(seat, view) : 0;
    return G_LIKELY(!table->stopped) ? action : any_action(table, seat_number, view);
}

void table_keep_choices(Table *table) {
    if (!table->choices) table->choices = g_array_new(false, false, sizeof(int));
}

void table_note_choice(Table *table, int seat_number, const View *view, int place) {
    if (table->onlooker && !table->stopped)
        table->onlooker->notice(table->onlooker, &table->chairs[seat_number - 1].seat, view, place);
    if (table->choices) g_array_append_val(table->choices, place);
}

bool table_watched(const Table *table) { return table->audience.see; }

void table_show(Table *table, int seat_number, const Event *event) {
    Seat *seat = seat_number == EVERY_SEAT ? NULL : &table->chairs[seat_number - 1].seat;
    Listener listener = seat ? (Listener){seat->bot->see, seat} : table->audience;
    if (G_LIKELY(listener.see && !table->stopped)) listener.see(listener.seat, event);
}

bool table_is_person(const Table *table, int seat_number) {
    return table->chairs[seat_number - 1].seat.bot->kind == BOT_PERSON;
}

int table_race(Table *table, int seat_number, const View *view, double limit, double *seconds) {
    Seat *seat = &table->chairs[seat_number - 1].seat;
    *seconds = 0;
    int action = table_step(table) ? seat->bot->race(seat, view, limit, seconds) : TOO_SLOW;
    return table->stopped ? TOO_SLOW : action;
}
