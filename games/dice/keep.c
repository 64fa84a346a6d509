// Order statistics. Of n dice the best k are kept, and d = n - k are dropped.
//
// Take each face in turn as the *threshold*, the face of the last kept die. Some a < k dice are better than it, and
// the other k - a kept dice show the threshold itself. Let
//
//     B(x)  be the ways of one die that is better than the threshold,
//     s, w  the threshold's score and ways, and
//     v     the ways of all worse faces together.
//
// The throws with this threshold then add up to the sum over a of
//
//     C(n, a) · S(n - a) · x^(s·(k - a)) · B(x)^a,
//
// where S(m) is the ways for m dice to be no better than the threshold, with at most d of them worse. Pascal's rule
// gives each S from the one before it:
//
//     S(d) = (v + w)^d        S(m + 1) = (v + w) · S(m) - C(m, d) · v^(d + 1) · w^(m - d).
//
// There are two ways to sum over a. Horner's rule multiplies by B, which costs a pass for each of its steps, and so
// suits a plain die. Or the powers of B are carried from one threshold to the next, which costs up to k passes for
// each, and so suits a die that explodes.
#include "games/dice/keep.h"

// --- Faces

static Face *face_at(const GArray *faces, guint nth) { return &g_array_index(faces, Face, nth); }

static void clear_face(void *face) { mpz_clear(((Face *)face)->ways); }

GArray *faces_new(void) {
    GArray *faces = g_array_new(false, false, sizeof(Face));
    g_array_set_clear_func(faces, clear_face);
    return faces;
}

void faces_add(GArray *faces, int64_t score, mpz_srcptr ways) {
    if (faces->len == 0 || face_at(faces, faces->len - 1)->score != score) {
        Face face = {score};
        mpz_init(face.ways);
        g_array_append_val(faces, face);
    }
    Face *last = face_at(faces, faces->len - 1);
    mpz_add(last->ways, last->ways, ways);
}

void faces_reverse(GArray *faces) {
    for (guint nth = 0; nth < faces->len / 2; nth++) {
        Face *one = face_at(faces, nth), *other = face_at(faces, faces->len - 1 - nth), held = *one;
        *one = *other;
        *other = held;
    }
}

// No ways yet, but room for every sum of this many scores.
static Ways room_for(const GArray *faces, int scores) {
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (guint nth = 0; nth < faces->len; nth++) {
        least = MIN(least, face_at(faces, nth)->score);
        most = MAX(most, face_at(faces, nth)->score);
    }
    Ways ways = {0};
    ways_reach(&ways, scores * least, scores * most);
    return ways;
}

Ways faces_ways(const GArray *faces) {
    Ways ways = room_for(faces, 1);
    for (guint nth = 0; nth < faces->len; nth++) ways_add(&ways, face_at(faces, nth)->score, face_at(faces, nth)->ways);
    return ways;
}

// --- Keeping some

typedef struct {
    int dice, kept;
    Watch watch;
    const Face *threshold;
    mpz_t worse;  // v
    Ways factors; // C(n, a) · S(n - a), by a
    Ways sums;    // the result
} Keeping;

static void find_factors(Keeping *keeping) {
    unsigned long dice = keeping->dice, dropped = dice - keeping->kept;
    mpz_srcptr equal = keeping->threshold->ways;
    mpz_t no_better, enough_equal, one_short, choices; // v + w, S(m), the term that S(m + 1) loses, and C(n, m)
    mpz_inits(no_better, enough_equal, one_short, choices, NULL);
    mpz_add(no_better, keeping->worse, equal);
    mpz_pow_ui(enough_equal, no_better, dropped);
    mpz_pow_ui(one_short, keeping->worse, dropped + 1);
    mpz_bin_uiui(choices, dice, dropped);
    for (unsigned long m = dropped + 1; m <= dice; m++) {
        mpz_mul(enough_equal, enough_equal, no_better);
        mpz_sub(enough_equal, enough_equal, one_short);
        mpz_mul(one_short, one_short, equal);
        mpz_mul_ui(one_short, one_short, m);
        mpz_divexact_ui(one_short, one_short, m - dropped);
        mpz_mul_ui(choices, choices, dice - m + 1);
        mpz_divexact_ui(choices, choices, m);
        mpz_mul(keeping->factors.at[dice - m], choices, enough_equal);
    }
    mpz_clears(no_better, enough_equal, one_short, choices, NULL);
}

static void move_threshold(Keeping *keeping, const Face *face) {
    keeping->threshold = face;
    mpz_sub(keeping->worse, keeping->worse, face->ways);
    find_factors(keeping);
}

// The score of the kept dice that show the threshold, where this many are better.
static int64_t threshold_score(const Keeping *keeping, int better) {
    return keeping->threshold->score * (keeping->kept - better);
}

static void sum_by_horner(Keeping *keeping, const GArray *faces) {
    g_auto(Ways) better_die = {0}, once = ways_certain(0);
    for (guint nth = 0; nth < faces->len && watch_going(keeping->watch); nth++) {
        move_threshold(keeping, face_at(faces, nth));
        g_auto(Ways) sums = {0};
        for (int better = keeping->kept - 1; better >= 0 && watch_going(keeping->watch); better--) {
            ways_multiply(&sums, &better_die);
            ways_add(&sums, threshold_score(keeping, better), keeping->factors.at[better]);
        }
        ways_add_scaled(&keeping->sums, &sums, once.at[0], 0);
        ways_add(&better_die, keeping->threshold->score, keeping->threshold->ways);
    }
}

static void sum_by_powers(Keeping *keeping, const GArray *faces) {
    int kept = keeping->kept;
    g_autofree Ways *powers = g_new0(Ways, kept);
    powers[0] = ways_certain(0);
    for (guint nth = 0; nth < faces->len && watch_going(keeping->watch); nth++) {
        const Face *face = face_at(faces, nth);
        move_threshold(keeping, face);
        for (int better = 0; better < kept; better++)
            ways_add_scaled(&keeping->sums, &powers[better], keeping->factors.at[better],
                            threshold_score(keeping, better));
        // The face joins B. Each pass adds a row of Pascal's triangle to the binomial expansions of the new powers.
        for (int pass = 1; pass < kept; pass++)
            for (int power = kept - 1; power >= pass; power--)
                ways_add_scaled(&powers[power], &powers[power - 1], face->ways, face->score);
    }
    for (int power = 0; power < kept; power++) ways_clear(&powers[power]);
}

static bool powers_pay(double steps, int kept) { return kept <= 2 * steps; }

Ways keep_best(const GArray *faces, int dice, int kept, Watch watch) {
    if (kept == dice) {
        g_auto(Ways) die = faces_ways(faces);
        return ways_power(&die, dice, watch);
    }
    Keeping keeping = {dice, kept, watch, .sums = room_for(faces, kept)};
    mpz_init(keeping.worse);
    int steps = 0;
    for (guint nth = 0; nth < faces->len; nth++) {
        mpz_add(keeping.worse, keeping.worse, face_at(faces, nth)->ways);
        steps += nth == 0 || mpz_cmp(face_at(faces, nth)->ways, face_at(faces, nth - 1)->ways) != 0;
    }
    ways_reach(&keeping.factors, 0, kept - 1);
    if (kept == 0)
        mpz_pow_ui(keeping.sums.at[0], keeping.worse, (unsigned long)dice);
    else if (powers_pay(steps, kept))
        sum_by_powers(&keeping, faces);
    else
        sum_by_horner(&keeping, faces);
    mpz_clear(keeping.worse);
    ways_clear(&keeping.factors);
    return keeping.sums;
}

double keep_work(DieSize die, int dice, int kept) {
    double face_words = 1 + die.bits / GMP_NUMB_BITS, words = 1 + dice * die.bits / GMP_NUMB_BITS;
    if (kept == dice || kept == 0) return (kept * die.span + 1) * words * PACKED_WORK;
    double factors = kept * (10 * CALL_WORK + words * MIN(words / 4, PACKED_WORK));
    // At the middle threshold, B spans half the die.
    double totals = kept * (1 + (kept - 1) * die.span / 4), pass = CALL_WORK + words * face_words;
    double passes = powers_pay(die.steps, kept) ? kept / 3.0 * pass + CALL_WORK + words * words * kept / dice / 4
                                                : (die.steps + 4) * pass;
    return die.faces * (factors + totals * passes);
}
