// After k throws, sides^k mod people of the sides^k outcomes are undecided. The mean number of throws is the sum of
// those chances, and since the remainders come to repeat, its tail is a geometric series.
#include "games/lottery/solver.h"

enum {
    LEAD_IN = 20,           // terms before the remainders repeat: at most the power of a prime in `people`
    LONGEST_PERIOD = 32768, // in bits; past it the fraction would run to more than 10,000 digits
};
G_STATIC_ASSERT(MAX_PEOPLE < 1 << LEAD_IN);

// The sum of some terms is sum ÷ scale × sides.
typedef struct {
    mpz_t sum, scale;
} Terms;

static void add_term(const Lottery *game, Terms *terms, int *undecided) {
    mpz_mul_ui(terms->sum, terms->sum, game->sides);
    mpz_add_ui(terms->sum, terms->sum, *undecided);
    mpz_mul_ui(terms->scale, terms->scale, game->sides);
    *undecided = *undecided * game->sides % game->people;
}

static void solve_throws(const Lottery *game, Answers *answers) {
    Terms lead, period;
    mpz_inits(lead.sum, period.sum, NULL);
    mpz_init_set_ui(lead.scale, 1);
    mpz_init_set_ui(period.scale, 1);
    int undecided = 1 % game->people;
    for (int term = 0; term < LEAD_IN; term++) add_term(game, &lead, &undecided);
    int start = undecided;
    do add_term(game, &period, &undecided);
    while (undecided != start && mpz_sizeinbase(period.scale, 2) < LONGEST_PERIOD);

    // (lead.sum + period.sum ÷ (period.scale − 1)) ÷ lead.scale × sides
    mpq_t mean;
    mpq_init(mean);
    mpz_sub_ui(period.scale, period.scale, 1);
    mpz_addmul(period.sum, lead.sum, period.scale);
    mpz_mul_ui(mpq_numref(mean), period.sum, game->sides);
    mpz_mul(mpq_denref(mean), lead.scale, period.scale);
    if (undecided == start) {
        mpq_canonicalize(mean);
        answers_fraction(answers, THROWS_USED, NO_ITEM, NO_ITEM, mean);
    } else {
        answers_real(answers, THROWS_USED, NO_ITEM, NO_ITEM, mpq_get_d(mean));
    }
    mpq_clear(mean);
    mpz_clears(lead.sum, lead.scale, period.sum, period.scale, NULL);
}

void solve_fair(const Lottery *game, Answers *answers) {
    if (answers_want(answers, THROWS_USED)) solve_throws(game, answers);

    // Each throw decides as many outcomes for one ticket as for another.
    mpq_t share;
    mpq_init(share);
    mpq_set_ui(share, 1, game->people);
    for (int ticket = 0; ticket < game->people && still_wanted(answers, WIN); ticket++)
        answers_fraction(answers, WIN, ticket, NO_ITEM, share);
    mpq_clear(share);
}
