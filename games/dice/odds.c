#include "games/dice/odds.h"

#include "games/dice/term.h"

enum { WORK_FOR_A_STATE = 1000 };

// What GMP keeps beside the digits of each number.
enum { HEADER_WORDS = sizeof(mpz_t) / (sizeof(mp_limb_t)) };

bool dice_solvable(const Dice *dice, int64_t states) {
    double bits = 0, totals = 1, work = 0, words = 1;
    for (int nth = 0; nth < dice->term_count; nth++) {
        TermSize size = term_size(&dice->terms[nth]);
        bits += size.bits;
        totals += size.totals - 1;
        words = 1 + bits / GMP_NUMB_BITS;
        work += size.work + (nth ? totals * words * PACKED_WORK : 0);
    }
    return totals * (words + HEADER_WORDS) <= (double)states && work <= (double)states * WORK_FOR_A_STATE;
}

DiceOdds *dice_odds(const Dice *dice, Watch watch) {
    g_autoptr(DiceOdds) odds = g_new(DiceOdds, 1);
    odds->ways = ways_certain(dice->constant);
    mpz_init(odds->outcomes);
    for (const DiceTerm *term = dice->terms; term < dice->terms + dice->term_count; term++) {
        g_auto(Ways) ways = term_ways(term, watch);
        if (!watch_going(watch)) return NULL;
        if (term->sign < 0) ways_negate(&ways);
        ways_multiply(&odds->ways, &ways);
    }
    for (int64_t nth = 0; nth < odds->ways.count; nth++) mpz_add(odds->outcomes, odds->outcomes, odds->ways.at[nth]);
    return g_steal_pointer(&odds);
}

void dice_odds_free(DiceOdds *odds) {
    ways_clear(&odds->ways);
    mpz_clear(odds->outcomes);
    g_free(odds);
}

void dice_moment(const DiceOdds *odds, int power, mpq_ptr moment) {
    mpz_t raised;
    mpz_init(raised);
    mpq_set_ui(moment, 0, 1);
    for (int64_t nth = 0; nth < odds->ways.count; nth++) {
        mpz_set_si(raised, odds->ways.first + nth);
        mpz_pow_ui(raised, raised, (unsigned long)power);
        mpz_addmul(mpq_numref(moment), odds->ways.at[nth], raised);
    }
    mpq_set_den(moment, odds->outcomes);
    mpq_canonicalize(moment);
    mpz_clear(raised);
}

// The term as an expression of its own, and how many times over that is to be taken: 100d6 is 100 times d6.
static int smallest_part(const DiceTerm *term, Dice *part) {
    *part = (Dice){.term_count = 1, .terms = {*term}};
    if (term->selection != KEEP_ALL) return 1;
    part->terms[0].count = 1;
    return term->count;
}

bool dice_mean(const Dice *dice, int64_t states, Watch watch, mpq_ptr mean) {
    Dice part;
    for (int nth = 0; nth < dice->term_count; nth++) {
        smallest_part(&dice->terms[nth], &part);
        if (!dice_solvable(&part, states)) return false;
    }
    mpq_t part_mean;
    mpq_init(part_mean);
    mpq_set_si(mean, dice->constant, 1);
    for (int nth = 0; nth < dice->term_count; nth++) {
        int times = smallest_part(&dice->terms[nth], &part);
        g_autoptr(DiceOdds) odds = dice_odds(&part, watch);
        if (!odds) break;
        dice_moment(odds, 1, part_mean);
        mpz_mul_si(mpq_numref(part_mean), mpq_numref(part_mean), times);
        mpq_canonicalize(part_mean);
        mpq_add(mean, mean, part_mean);
    }
    mpq_clear(part_mean);
    return watch_going(watch);
}
