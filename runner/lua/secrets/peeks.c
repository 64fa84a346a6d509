// Finds something that a seat saw or did in an earlier step, and that `imagine` forgets.
//
// A *clue* is an earlier view or event, an entry of one, or an action of the seat's own. It pins a part of the state
// if, in all games with the same clue, that part has one of a few values, while in other games it often has none of
// them. The clue is forgotten if the imagined deals often have none of them either, and that changes the chances of the
// future.
#include "runner/lua/secrets/secrets.h"

#include "runner/base/text.h"
#include "runner/lua/secrets/belief.h"

enum {
    WORK = 10000000,
    MOST_WORK = 8 * WORK, // with a suspect in hand
    GAMES = 60,
    MOST_CLUES = 256,
    MOST_PARTS = 256,
    DEALS = 16,
    KIN = 48, // games that share half their moves with the real one, so that even a rare clue comes again
    MOST_VALUES = 12,
    WITNESSES = 128, // unrelated games with the same clue
    MOST_WITNESS_TRIES = 128 * WITNESSES,
    GLANCES = 10,
    SAMPLES = 320,
};

typedef struct {
    enum { CLUE_ENTRY, CLUE_SIGHTING, CLUE_ACTION } kind;
    int sighting;
    uint64_t place, hash; // stand for where it is seen, and for its value
    const char *name;
    RtValue value;
    uint64_t kin; // a bit for each of those games that has it too
} Clue;

// A part of the state that imagine changes, with the hash of its value in each game; 0 where it is absent.
typedef struct {
    const Part *part;
    uint64_t imagined[DEALS], kin[KIN];
} Unknown;

typedef struct {
    uint64_t hashes[MOST_VALUES];
    int count;
} Values;

typedef struct {
    Probe *probe;
    Belief belief;
    uint64_t seed;
    bool repeats_choices; // the seat chooses in other games as in the real one, so its actions are no clues
    GArray *clues, *unknowns;
    GArray *seen;     // of Clue: those of the latest game
    uint64_t all_kin; // that came as far as the decision's step

    // The suspect in hand.
    const Part *part;
    Values values;
} Inquiry;

static bool has_value(const Values *values, uint64_t hash) {
    for (int at = 0; at < values->count; at++)
        if (values->hashes[at] == hash) return true;
    return false;
}

// False if they are too many.
static bool add_value(Values *values, uint64_t hash) {
    if (has_value(values, hash)) return true;
    if (values->count == MOST_VALUES) return false;
    values->hashes[values->count++] = hash;
    return true;
}

static uint64_t key_of(const Clue *clue) { return rt_stir(clue->place, clue->hash); }

static uint64_t hash_of(const Part *part) { return part ? part->hash : 0; }

// --- Other games

static void note_sighting(void *context, int seat, const RtTable *legal, RtValue fields) {
    Inquiry *inquiry = context;
    Probe *probe = inquiry->probe;
    if (seat != probe->seat && seat != EVERY_SEAT) return;
    outline_sighting(&probe->scratch, legal, fields);
    probe->work += 8 * probe->scratch.parts->len;
    int sighting = probe->progress.sightings;
    FOR_EACH_PART (part, &probe->scratch) {
        Clue entry = {CLUE_ENTRY,
                      sighting,
                      rt_stir((uint64_t)sighting, part->place),
                      part->hash,
                      part_name(&probe->scratch, part),
                      part->value};
        if (part->is_plain) g_array_append_val(inquiry->seen, entry);
    }
    Clue whole = {CLUE_SIGHTING, sighting, (uint64_t)sighting, outline_hash(&probe->scratch)};
    g_array_append_val(inquiry->seen, whole);
}

static void note_action(void *context, RtValue action) {
    Inquiry *inquiry = context;
    Clue clue = {CLUE_ACTION, .place = ~(uint64_t)inquiry->probe->progress.decisions,
                 value_hash(inquiry->probe->rt, action), .value = action};
    if (!inquiry->repeats_choices) g_array_append_val(inquiry->seen, clue);
}

// Plays up to the decision's step, and leaves its clues in `seen`. False if the game does not come so far.
static bool play_other(Inquiry *inquiry, Course course) {
    Probe *probe = inquiry->probe;
    int step = inquiry->belief.decision.step;
    inquiry->seen->len = 0;
    probe_return(probe, &probe->start, course);
    probe_play(probe, &(Watch){.step = step, .sees = note_sighting, .chose = note_action, .context = inquiry});
    return probe->progress.step == step;
}

static void outline_other(Probe *probe) {
    outline_state(&probe->scratch);
    probe->work += 16 * probe->scratch.parts->len;
}

static void play_kin(Inquiry *inquiry) {
    g_autoptr(GHashTable) clues = g_hash_table_new(NULL, NULL);
    FOR_EACH (Clue, clue, inquiry->clues) g_hash_table_insert(clues, GSIZE_TO_POINTER(key_of(clue)), clue);
    inquiry->all_kin = 0;
    for (int game = 0; game < KIN && probe_may_go_on(inquiry->probe, WORK); game++) {
        Course course = inquiry->belief.course;
        course.other_seed = rt_stir(inquiry->seed, (uint64_t)game);
        if (!inquiry->repeats_choices && game % 2) course.own_seed = ~course.other_seed;
        if (!play_other(inquiry, course)) continue;
        inquiry->all_kin |= UINT64_C(1) << game;
        FOR_EACH (const Clue, seen, inquiry->seen) {
            Clue *clue = g_hash_table_lookup(clues, GSIZE_TO_POINTER(key_of(seen)));
            if (clue) clue->kin |= UINT64_C(1) << game;
        }
        outline_other(inquiry->probe);
        g_autoptr(GHashTable) parts = outline_index(&inquiry->probe->scratch);
        FOR_EACH (Unknown, unknown, inquiry->unknowns)
            unknown->kin[game] = hash_of(part_at(parts, unknown->part->place));
    }
}

static const Clue *find_clue(const GArray *clues, uint64_t place) {
    FOR_EACH (const Clue, clue, clues)
        if (clue->place == place) return clue;
    return NULL;
}

// Adds the values that the suspect has in unrelated games with this clue. False if it is not pinned after all. A clue
// may be too rare for that, and is then enough if it is the suspect's very value in every game.
static bool hear_witnesses(Inquiry *inquiry, const Clue *clue) {
    int heard = 0, copies = 0;
    bool is_copy = clue->hash == inquiry->part->hash;
    for (int game = 0; game < MOST_WITNESS_TRIES && inquiry->probe->work < MOST_WORK; game++) {
        uint64_t seed = rt_stir(~inquiry->seed, (uint64_t)game);
        Course course = {seed, inquiry->repeats_choices ? inquiry->belief.course.own_seed : ~seed};
        const Clue *seen = play_other(inquiry, course) ? find_clue(inquiry->seen, clue->place) : NULL;
        if (!seen || (seen->hash != clue->hash && !is_copy)) continue;
        outline_other(inquiry->probe);
        uint64_t hash = hash_of(outline_find(&inquiry->probe->scratch, inquiry->part->place));
        is_copy = is_copy && hash == seen->hash;
        if (is_copy && ++copies == 2 * WITNESSES) return true;
        if (seen->hash != clue->hash) continue;
        if (!add_value(&inquiry->values, hash)) return false;
        if (++heard == WITNESSES) return true;
    }
    return false;
}

// --- Imagined games

static bool list_unknowns(Inquiry *inquiry) {
    Belief *belief = &inquiry->belief;
    GArray *unknowns = g_array_set_size(inquiry->unknowns, 0);
    FOR_EACH_PART (part, &belief->real)
        if (part->is_plain) g_array_append_vals(unknowns, &(Unknown){part}, 1);
    for (int deal = 0; deal < DEALS; deal++) {
        if (!belief_deal(belief, rt_stir(inquiry->seed, (uint64_t)deal))) return false;
        g_autoptr(GHashTable) parts = outline_index(&belief->imagined);
        FOR_EACH (Unknown, unknown, unknowns) unknown->imagined[deal] = hash_of(part_at(parts, unknown->part->place));
    }
    for (guint at = unknowns->len; at-- > 0;) {
        const Unknown *unknown = &g_array_index(unknowns, Unknown, at);
        int changed = 0;
        for (int deal = 0; deal < DEALS; deal++) changed += unknown->imagined[deal] != unknown->part->hash;
        if (changed < DEALS / 4) g_array_remove_index_fast(unknowns, at);
    }
    while (unknowns->len > MOST_PARTS)
        g_array_remove_index_fast(unknowns, (guint)(rt_stir(inquiry->seed, unknowns->len) % unknowns->len));
    return unknowns->len > 0;
}

// How many of the kin speak for this clue pinning a part that imagine then changes; 0 if it does not.
static int pinning(const Inquiry *inquiry, const Unknown *unknown, const Clue *clue, Values *values) {
    int with = __builtin_popcountll(clue->kin), without = __builtin_popcountll(inquiry->all_kin) - with;
    if (with < KIN / 4 || without < 3) return 0;
    *values = (Values){{unknown->part->hash}, 1};
    for (int game = 0; game < KIN; game++)
        if (clue->kin >> game & 1 && (!add_value(values, unknown->kin[game]) || values->count > with / 4)) return 0;
    int outside = 0, misdealt = 0;
    for (int game = 0; game < KIN; game++)
        outside += inquiry->all_kin >> game & 1 && !has_value(values, unknown->kin[game]);
    for (int deal = 0; deal < DEALS; deal++) misdealt += !has_value(values, unknown->imagined[deal]);
    return outside >= MAX(3, without / 3) && misdealt >= DEALS / 4 ? outside : 0;
}

// Gives the suspect a value that agrees with the clue. If its list has one the two change places, since a card that
// imagine only moves within a hand is not forgotten.
static void remind(const Outline *state, const void *context) {
    const Inquiry *inquiry = context;
    const Part *real = inquiry->part, *wrong = outline_find(state, real->place);
    const Part *holder = outline_find(state, part_parent(&inquiry->belief.real, real)->place);
    FOR_EACH_PART (part, state) {
        if (!wrong || part->parent != wrong->parent || part->field != wrong->field || !part->is_plain ||
            !has_value(&inquiry->values, part->hash))
            continue;
        outline_store(state, holder, part->key, wrong->value);
        outline_store(state, holder, wrong->key, part->value);
        return;
    }
    outline_store(state, holder, real->key, real->value);
}

typedef struct {
    Playing playing;
    Future forgetful, mindful;
    RtValue misdealt;
} Contrast;

// Plays a deal out as it is, and with the clue heeded. False if there is no difference.
static bool contrast_deal(Inquiry *inquiry, Contrast *contrast, int sample) {
    Belief *belief = &inquiry->belief;
    Playing *playing = &contrast->playing;
    playing->seed = rt_stir(inquiry->seed, (uint64_t)sample);
    if (inquiry->probe->work >= MOST_WORK || !belief_deal(belief, ~playing->seed)) return false;
    const Part *part = outline_find(&belief->imagined, inquiry->part->place);
    if (has_value(&inquiry->values, hash_of(part))) return false;
    contrast->misdealt = part && part->is_plain ? part->value : rt_nil();
    belief_play(belief, playing, &contrast->forgetful);
    belief_play(belief, &(Playing){playing->seed, playing->policy, playing->horizon, remind, inquiry},
                &contrast->mindful);
    return contrast->forgetful.hash != contrast->mindful.hash;
}

static char *describe_clue(const Inquiry *inquiry, const Clue *clue) {
    enum { LONGEST = 200 };
    GString *words = g_string_new(clue->kind == CLUE_ACTION ? "It chose:     " : "It saw:       ");
    size_t start = words->len;
    for (guint at = 0; at < inquiry->clues->len && words->len < LONGEST; at++) {
        const Clue *one = &g_array_index(inquiry->clues, Clue, at);
        if (clue->kind == CLUE_SIGHTING ? one->kind != CLUE_ENTRY || one->sighting != clue->sighting : one != clue)
            continue;
        g_autofree char *name = one->name ? text_excerpt(one->name) : NULL,
                        *value = part_json(inquiry->probe->rt, one->value);
        g_string_append_printf(words, "%s%s%s%s", words->len > start ? ", " : "", name ? name : "", name ? " = " : "",
                               value);
    }
    return g_string_free(words, false);
}

static char *accuse(const Inquiry *inquiry, const Clue *clue, RtValue misdealt) {
    Runtime *rt = inquiry->probe->rt;
    g_autofree char *place = session_imagine_place(inquiry->probe->session), *sighting = describe_clue(inquiry, clue),
                    *path = part_path(&inquiry->belief.real, inquiry->part, true),
                    *real = part_json(rt, inquiry->part->value), *imagined = part_json(rt, misdealt);
    return g_strdup_printf("%s: what imagine deals does not fit what seat %d has seen in an earlier step\n    %s\n"
                           "    The game has: %s = %s\n    imagine has:  %s = %s, which cannot go with that\n  imagine "
                           "must keep all that the seat knows. Note in the state what it has been shown, and deal only "
                           "the rest.",
                           place, inquiry->probe->seat, sighting, path, real, path, imagined);
}

static char *try_suspect(Inquiry *inquiry, const Clue *clue, Contrast *contrast) {
    bool matters = false;
    for (int glance = 0; glance < GLANCES && !matters; glance++) {
        contrast->playing.policy = rt_stir(key_of(clue), (uint64_t)glance);
        contrast->playing.horizon = glance < GLANCES - 4   ? NEXT_HORIZON
                                    : glance < GLANCES - 2 ? NEAR_HORIZON
                                                           : FAR_HORIZON;
        matters = contrast_deal(inquiry, contrast, glance);
    }
    if (!matters || !hear_witnesses(inquiry, clue)) return NULL;
    g_auto(FutureTest) test = future_test_new();
    for (int sample = 0; sample < SAMPLES; sample++)
        if (contrast_deal(inquiry, contrast, sample) &&
            future_test_tells(&test, &contrast->forgetful, &contrast->mindful))
            return accuse(inquiry, clue, contrast->misdealt);
    return NULL;
}

static char *try_game(Inquiry *inquiry, Contrast *contrast) {
    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(Move));
    if (!belief_scout(&inquiry->belief, inquiry->seed, moves) || !play_other(inquiry, inquiry->belief.course) ||
        inquiry->seen->len == 0 || !list_unknowns(inquiry))
        return NULL;
    guint kept = MIN(inquiry->seen->len, MOST_CLUES);
    g_array_append_vals(g_array_set_size(inquiry->clues, 0),
                        &g_array_index(inquiry->seen, Clue, inquiry->seen->len - kept), kept);
    play_kin(inquiry);
    for (guint at = 0; at < inquiry->unknowns->len && probe_may_go_on(inquiry->probe, WORK); at++) {
        const Unknown *unknown = &g_array_index(inquiry->unknowns, Unknown, at);
        const Clue *best = NULL;
        int most = 0;
        FOR_EACH (const Clue, clue, inquiry->clues) {
            Values values;
            int weight = pinning(inquiry, unknown, clue, &values);
            if (weight <= most) continue;
            most = weight;
            best = clue;
            inquiry->values = values;
        }
        inquiry->probe->work += 16 * kept;
        inquiry->part = unknown->part;
        int64_t before = inquiry->probe->work;
        char *fault = best ? try_suspect(inquiry, best, contrast) : NULL;
        inquiry->probe->work_on_suspects += inquiry->probe->work - before;
        if (fault) return fault;
    }
    return NULL;
}

char *secrets_find_forgotten(Probe *probe, uint64_t seats) {
    Inquiry inquiry = {probe, belief_new(probe), .clues = probe_array(probe, Clue), probe_array(probe, Unknown),
                       probe_array(probe, Clue)};
    Contrast contrast = {.forgetful = future_new(probe), future_new(probe)};
    char *fault = NULL;
    for (int game = 0; !fault && game < GAMES && probe_may_go_on(probe, WORK); game++) {
        probe_renew(probe, secrets_next_seat(seats, probe->seat));
        inquiry.seed = rt_stir(2, (uint64_t)game);
        inquiry.repeats_choices = inquiry.seed % 3 > 0;
        fault = try_game(&inquiry, &contrast);
    }
    return fault;
}
