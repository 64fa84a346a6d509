// Finds something that a seat goes on to see in imagined games and never in real ones, or the other way round.
//
// Random games are played on from a decision twice: as they are, and from an imagined deal. With a true `imagine`, any
// *turn* of events is as likely in the one as in the other. Three kinds are counted: an entry has some value; it has
// the value of an earlier entry, as when a card comes twice; the seat gains, or does not, after some entry of its view.
#include "runner/lua/secrets/secrets.h"

#include "runner/lua/secrets/belief.h"

// A turn that comes in TELLING games of one kind and none of the other does so by chance once in 2^TELLING.
enum { WORK = 10000000, GAMES = 1500, MOST_ENTRIES = 128, TELLING = 30 };

typedef struct {
    int games[2], latest[2]; // real and imagined
} Count;

typedef struct {
    Probe *probe;
    GHashTable *counts; // by turn
    GArray *seen;       // of Part: the entries up to the decision, each with its nearest name
    guint view_start;   // among those
    int game;
    enum { IN_PAST, IN_STEP, IN_FUTURE } stage; // in the step, the play repeats what is past
    bool is_imagined;
    char *fault;
} Census;

// Gives whether that settles it.
static bool count_turn(Census *census, uint64_t turn) {
    turn = rt_stir(turn, (uint64_t)census->probe->seat);
    Count *count = g_hash_table_lookup(census->counts, GSIZE_TO_POINTER(turn));
    if (!count) g_hash_table_insert(census->counts, GSIZE_TO_POINTER(turn), count = g_new0(Count, 1));
    count->games[census->is_imagined] += count->latest[census->is_imagined] != census->game;
    count->latest[census->is_imagined] = census->game;
    census->probe->work += 4;
    return !census->fault && count->games[census->is_imagined] == TELLING && !count->games[!census->is_imagined];
}

static void accuse(Census *census, const Part *entry, const char *sequel, const char *name) {
    g_autofree char *place = session_imagine_place(census->probe->session),
                    *value = part_json(census->probe->rt, entry->value);
    census->fault = g_strdup_printf(
        "%s: what imagine deals %s\n    Seat %d sees %s = %s %s%s\n  That came up in %d %s games, and in no %s one. "
        "imagine must keep all that the seat has been shown, and deal the rest at random from all that it might be.",
        place, census->is_imagined ? "cannot happen in the game" : "leaves out something that can happen",
        census->probe->seat, entry->name, value, sequel, name, TELLING, census->is_imagined ? "imagined" : "real",
        census->is_imagined ? "real" : "imagined");
}

static void count_entry(Census *census, const Part *entry) {
    if (count_turn(census, rt_stir(entry->field, entry->hash))) accuse(census, entry, "later on", "");
    for (guint at = census->seen->len - MIN(census->seen->len, MOST_ENTRIES); at < census->seen->len; at++) {
        const Part *old = &g_array_index(census->seen, Part, at);
        if (old->hash == entry->hash && count_turn(census, rt_stir(entry->field, old->field)))
            accuse(census, entry, "when it has already seen that value as ", old->name);
    }
}

static void note_sighting(void *context, int seat, const RtTable *legal, RtValue fields) {
    Census *census = context;
    Probe *probe = census->probe;
    if (census->stage == IN_STEP || (seat != probe->seat && seat != EVERY_SEAT)) return;
    outline_sighting(&probe->scratch, legal, fields);
    probe->work += 16 * probe->scratch.parts->len;
    if (census->stage == IN_PAST) census->view_start = census->seen->len;
    FOR_EACH_PART (part, &probe->scratch) {
        Part entry = *part;
        entry.name = part_name(&probe->scratch, part);
        if (entry.is_plain && census->stage == IN_PAST) g_array_append_val(census->seen, entry);
        if (entry.is_plain && census->stage == IN_FUTURE) count_entry(census, &entry);
    }
}

static void begin_future(void *context) {
    Census *census = context;
    census->stage = IN_FUTURE;
    census->probe->course = (Course){rt_stir(4, (uint64_t)census->game), rt_stir(5, (uint64_t)census->game)};
    probe_forget_gains(census->probe);
}

static void play_on(Census *census, const Belief *belief, bool is_imagined) {
    Probe *probe = census->probe;
    census->stage = IN_STEP;
    census->is_imagined = is_imagined;
    probe_return(probe, &belief->bookmark,
                 is_imagined ? (Course){belief->deal, belief->course.own_seed} : belief->course);
    if (is_imagined) probe_imagine(probe);
    Watch watch = {.decision = belief->decision.number,
                   .span = belief->arrival.span + NEAR_HORIZON,
                   .sees = note_sighting,
                   .arrives = begin_future,
                   .context = census};
    probe_play(probe, &watch);
    bool gains = probe_gain(probe, probe->seat) > 0;
    for (guint at = census->view_start; at < census->seen->len; at++) {
        const Part *entry = &g_array_index(census->seen, Part, at);
        if (count_turn(census, rt_stir(rt_stir(entry->field, entry->hash), gains)))
            accuse(census, entry, "and then ", gains ? "gains" : "does not gain");
    }
}

char *secrets_find_false_future(Probe *probe, uint64_t seats) {
    Belief belief = belief_new(probe);
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(Move)), seen = g_array_new(false, false, sizeof(Part));
    g_autoptr(GHashTable) counts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Census census = {probe, counts, seen};
    while (!census.fault && ++census.game <= GAMES && probe_may_go_on(probe, WORK)) {
        probe_renew(probe, secrets_next_seat(seats, probe->seat));
        uint64_t seed = rt_stir(3, (uint64_t)census.game);
        if (!belief_scout(&belief, seed, moves) || !belief_deal(&belief, seed)) continue;
        seen->len = 0;
        census.stage = IN_PAST;
        probe_return(probe, &probe->start, belief.course);
        probe_play(probe, &(Watch){.decision = belief.decision.number, .sees = note_sighting, .context = &census});
        play_on(&census, &belief, false);
        play_on(&census, &belief, true);
    }
    return census.fault;
}
