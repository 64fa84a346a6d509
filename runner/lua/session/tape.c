#include "runner/lua/session/tape.h"

#include "runner/lua/sandbox/play/game.h"

void tape_note(Tape *tape, int number) {
    const Table *table = tape->session->table;
    if (tape->play != table->plays) tape->numbers->len = tape->streams->len = 0;
    tape->play = table->plays;
    g_array_append_val(tape->numbers, number);
    g_array_append_val(tape->streams, table->chance);
}

static void note_choice(Onlooker *onlooker, Seat *seat G_GNUC_UNUSED, const View *view G_GNUC_UNUSED, int place) {
    tape_note((Tape *)onlooker, place);
}

Tape *tape_new(Session *session) {
    Tape *tape = session->tape = g_new(Tape, 1);
    *tape = (Tape){{.notice = note_choice},
                   session,
                   .numbers = g_array_new(false, false, sizeof(int)),
                   g_array_new(false, false, sizeof(Stream))};
    if (!table_enumerating(session->table)) session->table->onlooker = onlooker_of_choices(&tape->onlooker);
    return tape;
}

void tape_free(Tape *tape) {
    tape->session->table->onlooker = NULL;
    tape->session->tape = NULL;
    g_array_unref(tape->numbers);
    g_array_unref(tape->streams);
    g_free(tape);
}

typedef struct {
    Plan plan;
    Player players[MAX_PLAYERS];
    Enumerator guide; // its route is the tape's numbers, and it stops the table when they run out
    const GArray *streams;
} Playback;

static int read_below(Table *table, int bound) {
    Playback *playback = (Playback *)table->plan;
    Enumerator *guide = &playback->guide;
    if (guide->followed < playback->streams->len)
        table->chance = g_array_index(playback->streams, Stream, guide->followed);
    return guide->source.pick(&guide->source, bound, NULL);
}

static int read_seat_to_imagine(Table *table) { return read_below(table, MAX_PLAYERS + 1); }

static int read_choice(Seat *seat, const View *view) {
    Ints legal = ((const ScriptView *)view)->legal;
    return legal.at[read_below(seat->table, legal.count)];
}

// No judge looks on, since it might wait for the very solution that has failed.
char *tape_play(Tape *tape) {
    static const Bot reader = {"tape", .choose = read_choice};
    const Session *session = tape->session;
    Playback playback = {*session->original, .streams = tape->streams};
    for (int at = 0; at < playback.plan.players; at++)
        playback.players[at] =
            session->options.bot_seats >> at & 1 ? playback.plan.seats[at] : (Player){reader.name, &reader};
    playback.plan.seats = playback.players;
    playback.plan.open_onlooker = NULL;
    g_autoptr(Table) table = table_new(&playback.plan);
    memcpy(table->uses, session->table->uses, metric_count(session->game.metrics) * sizeof *table->uses);
    enumerator_init(&playback.guide, table, session->table->wanted);
    g_array_append_vals(playback.guide.route, tape->numbers->data, tape->numbers->len);
    playback.guide.is_following = true;
    playback.guide.source.plays_whole_games = true;
    if (!table_enumerating(session->table)) {
        table->source = NULL;
        ((GameInstance *)table->instance)->before_step = read_seat_to_imagine;
    }
    table_play(table, 0, 0);
    enumerator_clear(&playback.guide);
    return table->declined ? NULL : g_steal_pointer(&table->failure);
}
