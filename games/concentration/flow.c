// A forward pass over the graph of reveals. After N cards, the count of a state and a tag is the number of ways to show
// N cards that lead there. Each edge adds its source's count, times its ways, to its target's.
//
// Only two layers are kept. A layer is one array, by state and then by tag, of counts that all have the same number of
// GMP limbs. That is enough for cards^(N + 1), so no sum can carry out of its place.
#include "games/concentration/flow.h"

// Room for the number of ways to show this many cards, and for one more factor.
static int limbs_needed(int cards, int shown) {
    return 1 + (int)((shown + 1) * g_bit_storage((gulong)cards) / GMP_NUMB_BITS);
}

bool flow_affordable(const Reveals *reveals, const Tagging *tagging, int64_t state_limit) {
    // A count of a few limbs is the unit of work; longer ones cost in proportion.
    enum { LIMBS_IN_A_STATE = 8 };
    double limbs = 0;
    for (int shown = 0; shown <= reveals->cards; shown++) {
        const GArray *pairs = reveals->layers[shown].pairs;
        for (guint state = 0; state < pairs->len; state++)
            limbs += (double)tagging->width(tagging, g_array_index(pairs, int, state)) *
                     MAX(limbs_needed(reveals->cards, shown), LIMBS_IN_A_STATE);
    }
    return limbs <= (double)state_limit * LIMBS_IN_A_STATE;
}

typedef struct {
    size_t *starts; // by state: the place of its first tag
    mp_limb_t *counts;
    int limbs;
} Counts;

static Counts counts_new(const Reveals *reveals, const Tagging *tagging, int shown) {
    const GArray *pairs = reveals->layers[shown].pairs;
    Counts counts = {.starts = g_new0(size_t, pairs->len + 1), .limbs = limbs_needed(reveals->cards, shown)};
    for (guint state = 0; state < pairs->len; state++)
        counts.starts[state + 1] = counts.starts[state] + tagging->width(tagging, g_array_index(pairs, int, state));
    counts.counts = g_new0(mp_limb_t, counts.starts[pairs->len] * counts.limbs);
    return counts;
}

static void counts_clear(Counts *counts) {
    g_free(counts->starts);
    g_free(counts->counts);
}

static mp_limb_t *counts_at(const Counts *counts, int state, int tag) {
    return counts->counts + (counts->starts[state] + tag) * counts->limbs;
}

bool flow_run(const Reveals *reveals, Tagging *tagging, const Answers *answers) {
    mpz_t view;
    Counts counts = counts_new(reveals, tagging, 0);
    counts.counts[0] = 1;
    for (int shown = 0; shown < reveals->cards && answers_going(answers); shown++) {
        const Layer *layer = &reveals->layers[shown];
        Counts next = counts_new(reveals, tagging, shown + 1);
        if (tagging->begin_layer) tagging->begin_layer(tagging, reveals->cards - shown);
        for (guint at = 0; at < layer->reveals->len; at++) {
            const Reveal *reveal = &g_array_index(layer->reveals, Reveal, at);
            int pairs = g_array_index(layer->pairs, int, reveal->from), width = tagging->width(tagging, pairs);
            for (int tag = 0; tag < width; tag++) {
                const mp_limb_t *count = counts_at(&counts, reveal->from, tag);
                if (mpn_zero_p(count, counts.limbs)) continue;
                mp_limb_t *sum = counts_at(&next, reveal->to, tagging->after(tagging, pairs, tag, reveal));
                mpn_addmul_1(sum, count, counts.limbs, (mp_limb_t)reveal->ways);
                if (tagging->cross)
                    tagging->cross(tagging, pairs, tag, reveal, mpz_roinit_n(view, count, counts.limbs));
            }
        }
        counts_clear(&counts);
        counts = next;
    }
    bool finished = answers_going(answers);
    for (int tag = 0; finished && tagging->finish && tag < tagging->width(tagging, reveals->cards / 2); tag++)
        tagging->finish(tagging, tag, mpz_roinit_n(view, counts_at(&counts, 0, tag), counts.limbs));
    counts_clear(&counts);
    return finished;
}
