// Finds a secret that `imagine` leaves in the state.
//
// A game is played again with one draw, or one choice of another seat, changed. If the seat sees the same in both and
// the public fields agree, it must believe the same in both. A field is a leak if the imagined deals tell the two games
// apart by it, and it can alter the aim or a later view.
//
// The order of a list needs more proof. `imagine` often leaves one that tells, as when it puts a hand back at the end
// of a deck, and that is harmless if the deck is drawn from at random. So there the futures must differ in their
// chances.
#include "runner/lua/secrets/secrets.h"

#include "runner/base/text.h"
#include "runner/lua/secrets/belief.h"

enum {
    WORK = 20000000,
    MOST_WORK = 8 * WORK, // with a suspect in hand
    GAMES = 200,
    CHANGES_AT_A_SITE = 3,
    WIDE_CHANGES = 4,

    SAMPLES = 320,
    GRAFTINGS = 8,
    ACQUITTALS = 4,
    MOST_NAMED = 3,
};

typedef struct {
    Probe *probe;
    Belief one, other;
    Future future, other_future;
    GHashTable *acquittals; // by field: how often its order has told, and done no harm
    int64_t far_work;       // spent on playing to the end, which may take a third of all

    // The pair in hand.
    const Move *change; // NULL where many draws are changed
    uint64_t seed;
    Playing playing;
} Inquiry;

static bool deal_both(Inquiry *inquiry, int sample) {
    inquiry->playing.seed = rt_stir(inquiry->seed, (uint64_t)sample);
    return inquiry->probe->work < MOST_WORK && belief_deal(&inquiry->one, ~inquiry->playing.seed) &&
           belief_deal(&inquiry->other, ~inquiry->playing.seed);
}

// Of the latest deals, with the same dice.
static bool futures_differ(Inquiry *inquiry) {
    if (outline_hash(&inquiry->one.imagined) == outline_hash(&inquiry->other.imagined)) return false;
    belief_play(&inquiry->one, &inquiry->playing, &inquiry->future);
    belief_play(&inquiry->other, &inquiry->playing, &inquiry->other_future);
    return inquiry->future.hash != inquiry->other_future.hash;
}

// A few deals clear most pairs. Otherwise this leaves a policy and a horizon with which the futures can differ.
static bool is_suspect(Inquiry *inquiry) {
    static const int horizons[] = {NEXT_HORIZON, NEXT_HORIZON, NEAR_HORIZON, FAR_HORIZON};
    for (int glance = 0; glance < (int)G_N_ELEMENTS(horizons) && deal_both(inquiry, glance); glance++) {
        int64_t before = inquiry->probe->work;
        bool is_far = horizons[glance] == FAR_HORIZON;
        if (is_far && inquiry->far_work > before / 3) return false;
        inquiry->playing.policy = rt_stir(inquiry->playing.seed, 0);
        inquiry->playing.horizon = horizons[glance];
        if (futures_differ(inquiry)) return true;
        if (is_far) inquiry->far_work += inquiry->probe->work - before;
    }
    return false;
}

// The subject of a feature is its field if it is about what the field holds, and the inverse if about where.
static void list_features(const Outline *state, GArray *features) {
    features->len = 0;
    features_add(features, outline_hash(state), 1);
    FOR_EACH_PART (part, state) {
        features_add(features, rt_stir(part->field, part->hash), part->field);
        features_add(features, rt_stir(~part->place, part->hash), ~part->field);
    }
}

static void compare_states(Inquiry *inquiry, Evidence *evidence, int first_sample, bool stops_early) {
    g_autoptr(GArray) one = features_new(), other = features_new();
    for (int sample = first_sample; sample < first_sample + SAMPLES && deal_both(inquiry, sample); sample++) {
        list_features(&inquiry->one.imagined, one);
        list_features(&inquiry->other.imagined, other);
        evidence_weigh(evidence, one, other);
        inquiry->probe->work += 8 * one->len;
        if (stops_early && evidence_tells(evidence)) return;
    }
}

static bool chances_differ(Inquiry *inquiry) {
    g_auto(FutureTest) test = future_test_new();
    for (int sample = 0; sample < SAMPLES && deal_both(inquiry, sample); sample++)
        if (futures_differ(inquiry) && future_test_tells(&test, &inquiry->future, &inquiry->other_future)) return true;
    return false;
}

typedef struct {
    uint64_t field;
    char *path, *name;
    bool tells_by_contents, can_alter;
} Suspect;

static void suspect_clear(gpointer suspect) {
    g_free(((Suspect *)suspect)->path);
    g_free(((Suspect *)suspect)->name);
}

static void list_suspects(const Outline *state, const Evidence *evidence, GArray *suspects) {
    FOR_EACH_PART (part, state) {
        bool by_contents = evidence_tells_of(evidence, part->field);
        bool is_new = by_contents || evidence_tells_of(evidence, ~part->field);
        for (guint at = 0; is_new && at < suspects->len; at++)
            is_new = g_array_index(suspects, Suspect, at).field != part->field;
        if (!is_new) continue;
        Suspect suspect = {part->field, part_path(state, part, false), text_excerpt(part_name(state, part)),
                           by_contents};
        g_array_append_val(suspects, suspect);
    }
}

typedef struct {
    const Outline *donor;
    uint64_t field;
} Graft;

static void graft(const Outline *state, const void *context) {
    outline_graft(state, ((const Graft *)context)->donor, ((const Graft *)context)->field);
}

// Where the two futures differ, each field in turn is taken from the other deal, to see whether it has a part in that.
static void try_suspects(Inquiry *inquiry, GArray *suspects) {
    for (int sample = 0, grafted = 0; sample < SAMPLES && grafted < GRAFTINGS && deal_both(inquiry, sample); sample++) {
        if (!futures_differ(inquiry)) continue;
        grafted++;
        for (guint at = 0; at < suspects->len && inquiry->probe->work < MOST_WORK; at++) {
            Suspect *suspect = &g_array_index(suspects, Suspect, at);
            if (suspect->can_alter) continue;
            Graft piece = {&inquiry->other.imagined, suspect->field};
            Playing playing = inquiry->playing;
            playing.alter = graft;
            playing.context = &piece;
            belief_play(&inquiry->one, &playing, &inquiry->other_future);
            suspect->can_alter =
                !inquiry->other_future.has_failed && inquiry->other_future.hash != inquiry->future.hash;
        }
    }
}

static int weight_of(const Suspect *suspect) { return suspect->can_alter * (1 + suspect->tells_by_contents); }

static char *describe_change(const Move *change) {
    if (!change) return g_strdup("earlier draws");
    g_autofree char *place = move_place(change);
    return change->seat ? g_strdup_printf("what seat %d chose at %s", change->seat, place)
                        : g_strdup_printf("a draw at %s", place);
}

static char *accuse(const Inquiry *inquiry, const GArray *suspects, int weight) {
    g_autoptr(GString) paths = g_string_new(NULL), names = g_string_new(NULL);
    for (guint at = 0, named = 0; at < suspects->len && named < MOST_NAMED; at++) {
        const Suspect *suspect = &g_array_index(suspects, Suspect, at);
        if (weight_of(suspect) < weight) continue;
        g_string_append_printf(paths, "%s`%s`", named ? " and " : "", suspect->path);
        g_string_append_printf(names, "%s\"%s\"", named++ ? ", " : "", suspect->name);
    }
    g_autofree char *place = session_imagine_place(inquiry->probe->session), *secret = describe_change(inquiry->change);
    return g_strdup_printf("%s: imagine leaves a secret in %s, so search would know %s, which seat %d has not seen.\n"
                           "  Have imagine deal it anew, from all that it might be; to shuffle a hidden hand within "
                           "itself is not enough.\n  If every seat may know it, show it in a view, or else name it or "
                           "the field that gives it away in the game's `public`:\n    public = {%s},",
                           place, paths->len ? paths->str : "the state", secret, inquiry->probe->seat,
                           names->len ? names->str : "\"...\"");
}

// Counts a trial of each. False if all have been acquitted so often that the work is better spent elsewhere.
static bool deserve_trial(Inquiry *inquiry, const GArray *suspects) {
    bool deserves = suspects->len == 0;
    FOR_EACH (const Suspect, suspect, suspects) {
        gpointer field = GSIZE_TO_POINTER(suspect->field);
        int count = GPOINTER_TO_INT(g_hash_table_lookup(inquiry->acquittals, field));
        g_hash_table_insert(inquiry->acquittals, field, GINT_TO_POINTER(count + 1));
        deserves |= count < ACQUITTALS;
    }
    return deserves;
}

static bool look_alike(const Inquiry *inquiry) {
    const Belief *one = &inquiry->one, *other = &inquiry->other;
    bool changes_choice = inquiry->change && inquiry->change->seat;
    return one->arrival.seen == other->arrival.seen &&
           (changes_choice || one->arrival.chosen == other->arrival.chosen) &&
           outline_public_hash(&one->real) == outline_public_hash(&other->real);
}

static uint64_t public_history(const Inquiry *inquiry, const Belief *belief) {
    int step = inquiry->change ? inquiry->change->step : 0;
    return probe_public_history(inquiry->probe, belief->course, step, belief->decision.number);
}

// Gives the greatest weight.
static int weigh_suspects(Inquiry *inquiry, const Evidence *evidence, GArray *suspects) {
    list_suspects(&inquiry->one.imagined, evidence, suspects);
    list_suspects(&inquiry->other.imagined, evidence, suspects);
    try_suspects(inquiry, suspects);
    int weight = 0;
    FOR_EACH (const Suspect, suspect, suspects) weight = MAX(weight, weight_of(suspect));
    return weight;
}

static char *try_pair(Inquiry *inquiry) {
    g_auto(Evidence) evidence = evidence_new();
    compare_states(inquiry, &evidence, 0, true);
    if (!evidence_tells(&evidence)) return NULL;

    g_autoptr(GArray) suspects = g_array_new(false, false, sizeof(Suspect));
    g_array_set_clear_func(suspects, suspect_clear);
    int weight = weigh_suspects(inquiry, &evidence, suspects);
    if (weight < 2 && !(deserve_trial(inquiry, suspects) && chances_differ(inquiry))) return NULL;
    // A harmless field may have told before the one that does the harm.
    if (weight == 0) compare_states(inquiry, &evidence, SAMPLES, false);
    return accuse(inquiry, suspects, weight ? weight : weigh_suspects(inquiry, &evidence, suspects));
}

// The cheap questions come first.
static char *try_change(Inquiry *inquiry, const Move *change, uint64_t seed) {
    Belief *one = &inquiry->one, *other = &inquiry->other;
    inquiry->change = change;
    inquiry->seed = seed;
    Course course = {one->course.seed, one->course.own_seed, change ? change->id : 0, seed};
    if (!belief_reach(other, course, one->decision) || !look_alike(inquiry) ||
        outline_hash(&one->real) == outline_hash(&other->real) || !is_suspect(inquiry) ||
        public_history(inquiry, one) != public_history(inquiry, other))
        return NULL;
    int64_t before = inquiry->probe->work;
    char *leak = try_pair(inquiry);
    inquiry->probe->work_on_suspects += inquiry->probe->work - before;
    return leak;
}

// Each place in the script gets as many changes, or one secret die would be lost among the draws of a shuffle.
static char *try_game(Inquiry *inquiry, uint64_t seed) {
    Probe *probe = inquiry->probe;
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(Move));
    if (!belief_scout(&inquiry->one, seed, moves)) return NULL;
    Decision decision = inquiry->one.decision;
    g_autoptr(GHashTable) changes = g_hash_table_new(NULL, NULL);
    Move *first = (Move *)(void *)moves->data;
    for (guint left = decision.moves; left > 0 && probe_may_go_on(probe, WORK); left--) {
        Move *drawn = &first[rt_stir(seed, left) % left], move = *drawn;
        *drawn = first[left - 1];
        int count = GPOINTER_TO_INT(g_hash_table_lookup(changes, move.site));
        if (move.step == decision.step || move.seat == probe->seat || count == CHANGES_AT_A_SITE) continue;
        g_hash_table_insert(changes, (gpointer)move.site, GINT_TO_POINTER(count + 1));
        char *leak = try_change(inquiry, &move, rt_stir(seed, move.id));
        if (leak) return leak;
    }
    // Some secrets cannot change alone, such as two dice whose sum is shown.
    for (int change = 0; change < WIDE_CHANGES && probe_may_go_on(probe, WORK); change++) {
        char *leak = try_change(inquiry, NULL, rt_stir(~seed, (uint64_t)change));
        if (leak) return leak;
    }
    return NULL;
}

char *secrets_find_leak(Probe *probe, uint64_t seats) {
    g_autoptr(GHashTable) acquittals = g_hash_table_new(NULL, NULL);
    Inquiry inquiry = {probe, belief_new(probe), belief_new(probe), future_new(probe), future_new(probe), acquittals};
    char *leak = NULL;
    for (int game = 0; !leak && game < GAMES && probe_may_go_on(probe, WORK); game++) {
        probe_renew(probe, secrets_next_seat(seats, probe->seat));
        leak = try_game(&inquiry, rt_stir(1, (uint64_t)game));
    }
    return leak;
}
