// Finds a shuffled order that is hidden in an open game, where a bot would know the cards to come.
//
// A game is played again with one draw of a shuffle changed. The order is hidden if, at some decision, the two games
// hold the same things in other places, while every view so far and the public fields agree. It does harm if the aim
// or a later view then differs, as they do not where the list is drawn from with t:take, or shuffled again.
#include "runner/lua/secrets/secrets.h"

#include "runner/base/text.h"
#include "runner/lua/secrets/probe.h"

enum { WORK = 10000000, GAMES = 200, GAMES_WITH_NO_SHUFFLE = 12, CHANGES_IN_A_GAME = 8 };

typedef struct {
    Probe *probe;
    Outline position;
    bool has_arrived;
    uint64_t seen, future;
} Outcome;

static void arrive(void *context) {
    Outcome *outcome = context;
    outcome->has_arrived = true;
    outcome->seen = outcome->probe->progress.seen;
    outline_position(&outcome->position);
    outcome->probe->work += 1000 + 8 * outcome->position.parts->len;
    probe_forget_gains(outcome->probe);
}

// A view that only lists the same things in another order is the same.
static void note_view(void *context, int seat, const RtTable *legal, RtValue fields) {
    Outcome *outcome = context;
    Outline *sighting = &outcome->probe->scratch;
    if (!outcome->has_arrived) return;
    outline_sighting(sighting, legal, fields);
    outcome->probe->work += 8 * sighting->parts->len;
    outcome->future = rt_stir(outcome->future, (uint64_t)seat);
    FOR_EACH_PART (part, sighting) outcome->future += rt_stir(part->field, part->hash);
}

static void play(Outcome *outcome, Course course, int decision) {
    Probe *probe = outcome->probe;
    outcome->has_arrived = false;
    outcome->future = 0;
    probe_return(probe, &probe->start, course);
    probe_play(probe, &(Watch){.decision = decision, .sees = note_view, .arrives = arrive, .context = outcome});
    for (int seat = 1; seat <= probe->session->plan.players; seat++)
        outcome->future = rt_stir(outcome->future, rt_float(probe_gain(probe, seat)).bits);
}

// A script's own shuffle throws dice at one place: with one side more or fewer each time, or n times with n sides.
static GHashTable *find_shuffles(const GArray *moves) {
    GHashTable *sites = g_hash_table_new(NULL, NULL);
    for (guint at = 0, run = 0; at < moves->len; at++) {
        const Move *move = &g_array_index(moves, Move, at), *last = at ? move - 1 : NULL;
        bool goes_on = last && last->site == move->site && last->step == move->step;
        run = goes_on && last->outcomes == move->outcomes ? run + 1 : 1;
        bool is_by_hand = goes_on && !move->seat && move->role != ROLE_TAKES &&
                          ((MIN(last->outcomes, move->outcomes) == 2 && MAX(last->outcomes, move->outcomes) == 3) ||
                           (move->outcomes > 3 && (int)run == move->outcomes));
        if (move->role == ROLE_SHUFFLES || is_by_hand) g_hash_table_add(sites, (gpointer)move->site);
    }
    return sites;
}

// Prefers an entry of a list to a card that has been dealt from it.
static const Part *find_difference(const Outline *one, const Outline *other) {
    g_autoptr(GHashTable) parts = outline_index(other);
    const Part *found = NULL;
    FOR_EACH_PART (part, one) {
        const Part *counterpart = part_at(parts, part->place);
        if (counterpart && counterpart->hash == part->hash) continue;
        if (!found || (found->name && !part->name && part->parent != NO_PARENT)) found = part;
    }
    return found;
}

static char *accuse(const Outline *position, const Part *part, const Move *change) {
    // A card that is a table differs by one of its own fields, and its list is the thing to name.
    for (const Part *above = part; above; above = part_parent(position, above))
        if (above->key.tag == TAG_INTEGER) {
            part = above;
            break;
        }
    const char *field = part_name(position, part);
    g_autofree char *place = move_place(change), *path = part_path(position, part, false),
                    *name = text_excerpt(field ? field : "...");
    return g_strdup_printf("%s: the game is `open`, so a bot would know the order of `%s`, which is shuffled here and "
                           "which no view shows.\n  If it lies face down, leave it unshuffled and draw each card with "
                           "t:take; or else remove `open`.\n  If every seat may know the order, put it in a view, or "
                           "list it in the game's `public`:\n    public = {\"%s\"},",
                           place, path, name);
}

static char *try_change(Outcome *one, Outcome *other, Course course, const Move *change, int decision) {
    Probe *probe = one->probe;
    Course changed = {course.seed, course.own_seed, change->id, rt_stir(course.seed, change->id)};
    play(other, changed, decision);
    if (!other->has_arrived || one->seen != other->seen || one->future == other->future ||
        outline_unordered_hash(&one->position) != outline_unordered_hash(&other->position) ||
        outline_public_hash(&one->position) != outline_public_hash(&other->position))
        return NULL;
    const Part *part = find_difference(&one->position, &other->position);
    bool is_hidden = part && probe_public_history(probe, course, change->step, decision) ==
                                 probe_public_history(probe, changed, change->step, decision);
    return is_hidden ? accuse(&one->position, part, change) : NULL;
}

static char *try_game(Outcome *one, Outcome *other, uint64_t seed, bool *shuffles) {
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(Move));
    Decision decision;
    if (!probe_scout(one->probe, seed, 0, moves, &decision)) return NULL;
    g_autoptr(GHashTable) sites = find_shuffles(moves);
    g_autoptr(GPtrArray) draws = g_ptr_array_new();
    g_array_set_size(moves, decision.moves);
    FOR_EACH (Move, move, moves)
        if (g_hash_table_contains(sites, move->site)) g_ptr_array_add(draws, move);
    *shuffles |= g_hash_table_size(sites) > 0;
    if (draws->len > 0) play(one, course_of(seed), decision.number);
    char *fault = NULL;
    for (int tried = 0; !fault && tried < CHANGES_IN_A_GAME && draws->len > 0 && one->probe->work < WORK; tried++) {
        const Move *change = g_ptr_array_steal_index_fast(draws, (guint)(rt_stir(seed, draws->len) % draws->len));
        fault = try_change(one, other, course_of(seed), change, decision.number);
    }
    return fault;
}

char *secrets_find_hidden_order(Probe *probe, uint64_t seats G_GNUC_UNUSED) {
    Outcome one = {probe, outline_new(probe->session)}, other = {probe, outline_new(probe->session)};
    bool shuffles = session_mentions(probe->session, "shuffle");
    char *fault = NULL;
    for (int game = 0; !fault && game < (shuffles ? GAMES : GAMES_WITH_NO_SHUFFLE) && probe->work < WORK; game++) {
        probe_renew(probe, EVERY_SEAT);
        fault = try_game(&one, &other, rt_stir(3, (uint64_t)game), &shuffles);
    }
    return fault;
}
