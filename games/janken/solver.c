// Exact answers for the group game.
//
// Let S(j) be the sum over hands of (hands beaten)^j. Then k of n players go on in C(n, k) S(n - k) of the hands^n
// rounds, and the rest are ties, which gives the mean rounds for n players from those for fewer.
#include "games/janken/janken.h"

#include <float.h>

// The fraction's digits grow as the square of the group: 100 players have about 10,000 with 201 hands.
enum { MOST_IN_FRACTIONS = 100, PRECISION = 128 };

typedef struct {
    int hands, players;
    mpz_t losing[MAX_GROUP + 1]; // S(j)
} Ways;

static Ways *ways_new(const Janken *game) {
    Ways *ways = g_new(Ways, 1);
    ways->hands = game->circle.hands;
    ways->players = game->players;
    for (int losers = 0; losers <= game->players; losers++) mpz_init(ways->losing[losers]);
    mpz_t power;
    mpz_init(power);
    for (int hand = 1; hand <= ways->hands; hand++) {
        mpz_set_ui(power, 1);
        for (int losers = 1; losers <= game->players; losers++) {
            mpz_mul_si(power, power, game->circle.beaten[hand]);
            mpz_add(ways->losing[losers], ways->losing[losers], power);
        }
    }
    mpz_clear(power);
    return ways;
}

static void ways_free(Ways *ways) {
    for (int losers = 0; losers <= ways->players; losers++) mpz_clear(ways->losing[losers]);
    g_free(ways);
}

static void count_rounds_won(mpz_ptr count, const Ways *ways, int players, int winners) {
    mpz_bin_uiui(count, (unsigned long)players, (unsigned long)winners);
    mpz_mul(count, count, ways->losing[players - winners]);
}

static void solve_first_round(const Ways *ways, Answers *answers) {
    mpz_t all, tied, won;
    mpz_inits(all, tied, won, NULL);
    mpz_ui_pow_ui(all, (unsigned long)ways->hands, (unsigned long)ways->players);
    mpz_set(tied, all);
    for (int winners = 1; winners < ways->players; winners++) {
        count_rounds_won(won, ways, ways->players, winners);
        mpz_sub(tied, tied, won);
    }
    answers_quotient(answers, FIRST_ROUND_TIE, NO_ITEM, NO_ITEM, tied, all);
    mpz_clears(all, tied, won, NULL);
}

// The means so far are kept over one common denominator.
static void solve_rounds_in_fractions(const Ways *ways, Answers *answers) {
    mpz_t rounds[MOST_IN_FRACTIONS + 1], common, decisive, won;
    mpz_inits(rounds[1], decisive, won, NULL);
    mpz_init_set_ui(common, 1);
    for (int size = 2; size <= ways->players; size++) {
        mpz_init(rounds[size]);
        mpz_ui_pow_ui(rounds[size], (unsigned long)ways->hands, (unsigned long)size);
        mpz_mul(rounds[size], rounds[size], common);
        mpz_set_ui(decisive, 0);
        for (int winners = 1; winners < size; winners++) {
            count_rounds_won(won, ways, size, winners);
            mpz_add(decisive, decisive, won);
            mpz_addmul(rounds[size], won, rounds[winners]);
        }
        for (int smaller = 2; smaller < size; smaller++) mpz_mul(rounds[smaller], rounds[smaller], decisive);
        mpz_mul(common, common, decisive);
    }
    answers_quotient(answers, ROUNDS, NO_ITEM, NO_ITEM, rounds[ways->players], common);
    for (int size = 1; size <= ways->players; size++) mpz_clear(rounds[size]);
    mpz_clears(common, decisive, won, NULL);
}

// The same in floating point with a wide exponent. Dividing through by n! turns C(n, k) S(n - k) into
// S(n - k) / (n - k)! times 1 / k!. Every term is positive, so little precision is lost.
static void solve_rounds_in_reals(const Ways *ways, Answers *answers) {
    struct {
        mpf_t orders, losing, rounds;
    } *sizes = g_malloc((ways->players + 1) * sizeof *sizes);
    mpf_t all, decisive, won;
    mpf_init2(all, PRECISION);
    mpf_init2(decisive, PRECISION);
    mpf_init2(won, PRECISION);
    mpf_set_ui(all, 1);
    for (int size = 1; size <= ways->players; size++) {
        mpf_ptr orders = sizes[size].orders, losing = sizes[size].losing, rounds = sizes[size].rounds;
        mpf_init2(orders, PRECISION);
        mpf_init2(losing, PRECISION);
        mpf_init2(rounds, PRECISION);
        mpf_div_ui(orders, size > 1 ? sizes[size - 1].orders : all, (unsigned long)size);
        mpf_set_z(losing, ways->losing[size]);
        mpf_mul(losing, losing, orders);
        mpf_mul_ui(all, all, (unsigned long)ways->hands);
        if (size == 1) continue;

        mpf_mul(rounds, all, orders);
        mpf_set_ui(decisive, 0);
        for (int winners = 1; winners < size; winners++) {
            mpf_mul(won, sizes[size - winners].losing, sizes[winners].orders);
            mpf_add(decisive, decisive, won);
            mpf_mul(won, won, sizes[winners].rounds);
            mpf_add(rounds, rounds, won);
        }
        mpf_div(rounds, rounds, decisive);
    }
    if (mpf_cmp_d(sizes[ways->players].rounds, DBL_MAX) < 0)
        answers_real(answers, ROUNDS, NO_ITEM, NO_ITEM, mpf_get_d(sizes[ways->players].rounds));
    else
        answers_decline(answers, ROUNDS, "this group needs over 10^308 rounds, which is more than a result can hold");
    for (int size = 1; size <= ways->players; size++)
        mpf_clears(sizes[size].orders, sizes[size].losing, sizes[size].rounds, NULL);
    mpf_clears(all, decisive, won, NULL);
    g_free(sizes);
}

static void solve_group(const Plan *plan, Answers *answers) {
    const Janken *game = plan->config;
    Ways *ways = ways_new(game);
    solve_first_round(ways, answers);
    if (game->players > plan->limits.states)
        answers_decline(answers, ROUNDS, "this group can shrink to more sizes than `limits: states` allows");
    else if (answers_want(answers, ROUNDS))
        (game->players <= MOST_IN_FRACTIONS ? solve_rounds_in_fractions : solve_rounds_in_reals)(ways, answers);
    ways_free(ways);
}

// Only the gaps between hands matter, so each ring that starts at hand 1 stands for all that it can slide to.
static int count_cycles(const Circle *circle) {
    int cycles = 0;
    for (int second = 2; second <= circle->hands; second++)
        for (int third = second + 1; third <= circle->hands; third++) {
            int turn = circle_result(circle, 1, second) + circle_result(circle, second, third) +
                       circle_result(circle, third, 1);
            if (ABS(turn) == 3) cycles += circle->hands - third + 1;
        }
    return cycles;
}

static void solve_table(const Circle *circle, Answers *answers) {
    Mix mix = circle_equilibrium(circle);
    mpq_t value;
    mpq_init(value);
    for (int hand = 1; hand <= circle->hands; hand++) {
        for (int other = 1; other <= circle->hands; other++)
            answers_whole(answers, BEATS, hand, other, circle_result(circle, hand, other));
        answers_whole(answers, HANDS_BEATEN, hand, NO_ITEM, circle->beaten[hand]);
        Ratio share = mix_share(mix, circle, hand);
        mpq_set_si(value, share.num, (unsigned long)share.den);
        answers_fraction(answers, EQUILIBRIUM, hand, NO_ITEM, value);
    }
    mpq_clear(value);
    answers_whole(answers, CYCLES, NO_ITEM, NO_ITEM, count_cycles(circle));
}

void janken_solve(const Plan *plan, Answers *answers) {
    if (answers_want(answers, ROUNDS) || answers_want(answers, FIRST_ROUND_TIE)) solve_group(plan, answers);
    solve_table(&((const Janken *)plan->config)->circle, answers);
}
