// Counts the sequences of throws by the remainder that they leave.
//
// A throw first shifts each remainder by the radix and then adds a digit. The digits are consecutive, so a new count
// is the sum of a window of the shifted ones, and sliding that window costs the same for any number of sides.
#include "games/lottery/solver.h"

#include <float.h>

// For each state that `limits: states` allows: limbs added up in all, and limbs given as one metric's answers.
enum { WORK_FOR_A_STATE = 100, ANSWERS_FOR_A_STATE = 2 };

// A long count for each remainder.
typedef struct {
    mp_limb_t *limbs;
    mp_size_t width;
    int people;
} Counts;

static mp_limb_t *count_at(const Counts *counts, int remainder) { return counts->limbs + remainder * counts->width; }

static mpz_srcptr count_value(mpz_ptr view, const Counts *counts, int remainder) {
    return mpz_roinit_n(view, count_at(counts, remainder), counts->width);
}

// The shifted remainder from which this face leads to the ticket.
static int source_of(const Lottery *game, int ticket, int face) {
    int source = (ticket - (face - 1 + game->first_digit)) % game->people;
    return source < 0 ? source + game->people : source;
}

static void throw_once(const Lottery *game, Counts *ways, Counts *shifted) {
    mp_size_t width = ways->width;
    int people = game->people;
    mpn_zero(shifted->limbs, people * width);
    for (int remainder = 0; remainder < people; remainder++) {
        mp_limb_t *target = count_at(shifted, remainder * game->radix % people);
        mpn_add_n(target, target, count_at(ways, remainder), width);
    }

    mpn_zero(ways->limbs, width);
    for (int face = 1; face <= game->sides; face++)
        mpn_add_n(ways->limbs, ways->limbs, count_at(shifted, source_of(game, 0, face)), width);
    for (int ticket = 1; ticket < people; ticket++) {
        mp_limb_t *count = count_at(ways, ticket);
        mpn_sub_n(count, count - width, count_at(shifted, source_of(game, ticket - 1, game->sides)), width);
        mpn_add_n(count, count, count_at(shifted, source_of(game, ticket, 1)), width);
    }
}

static void answer_spread(const Counts *ways, Answers *answers) {
    int most = 0, fewest = 0;
    for (int ticket = 1; ticket < ways->people; ticket++) {
        if (mpn_cmp(count_at(ways, ticket), count_at(ways, most), ways->width) > 0) most = ticket;
        if (mpn_cmp(count_at(ways, ticket), count_at(ways, fewest), ways->width) < 0) fewest = ticket;
    }
    mpz_t gap, top, bottom;
    mpz_init(gap);
    mpz_sub(gap, count_value(top, ways, most), count_value(bottom, ways, fewest));
    answers_quotient(answers, SPREAD, NO_ITEM, NO_ITEM, gap, top);
    mpz_clear(gap);
}

static void answer_count(Answers *answers, int metric, int ticket, int64_t face, mpz_srcptr count) {
    mpz_t one;
    answers_quotient(answers, metric, ticket, face, count, mpz_roinit_n(one, (const mp_limb_t[]){1}, 1));
}

static void answer_tickets(const Plan *plan, const Counts *ways, const Counts *shifted, mpz_srcptr outcomes,
                           Answers *answers) {
    const Lottery *game = plan->config;
    mpz_t view;
    for (int ticket = 0; ticket < game->people && still_wanted(answers, WIN); ticket++)
        answers_quotient(answers, WIN, ticket, NO_ITEM, count_value(view, ways, ticket), outcomes);

    if (mpz_sizeinbase(outcomes, 2) >= DBL_MAX_EXP) {
        answers_decline(answers, EVERY_METRIC, "so many throws have more outcomes than a stored number can hold");
        return;
    }
    for (int ticket = 0; ticket < game->people && still_wanted(answers, WAYS); ticket++)
        answer_count(answers, WAYS, ticket, NO_ITEM, count_value(view, ways, ticket));

    if (game->people * ways->width * game->sides / ANSWERS_FOR_A_STATE > plan->limits.states) {
        answers_decline(answers, WAYS_BY_LAST_FACE, "its counts are more than `limits: states` allows");
        return;
    }
    for (int ticket = 0; ticket < game->people && still_wanted(answers, WAYS_BY_LAST_FACE); ticket++)
        for (int face = 1; face <= game->sides; face++)
            answer_count(answers, WAYS_BY_LAST_FACE, ticket, face,
                         count_value(view, shifted, source_of(game, ticket, face)));
}

static void count_ways(const Plan *plan, mpz_srcptr outcomes, Answers *answers) {
    const Lottery *game = plan->config;
    mp_size_t width = (mp_size_t)mpz_size(outcomes);
    g_autofree mp_limb_t *limbs = g_new0(mp_limb_t, 2 * width * game->people);
    Counts ways = {limbs, width, game->people}, shifted = {limbs + width * game->people, width, game->people};
    *count_at(&ways, 0) = 1;
    for (int nth = 0; nth < game->throws && answers_going(answers); nth++) throw_once(game, &ways, &shifted);
    if (!answers_going(answers)) return;
    answer_spread(&ways, answers);
    answer_tickets(plan, &ways, &shifted, outcomes, answers);
}

void solve_ways(const Plan *plan, Answers *answers) {
    const Lottery *game = plan->config;
    mpz_t outcomes;
    mpz_init(outcomes);
    mpz_ui_pow_ui(outcomes, game->sides, game->throws);
    int64_t width = (int64_t)mpz_size(outcomes), work = width * (game->people + game->sides / 3) * game->throws;
    if (MAX(width * game->people, work / WORK_FOR_A_STATE) <= plan->limits.states)
        count_ways(plan, outcomes, answers);
    else
        answers_decline(answers, EVERY_METRIC, "%d throws for %d people need more than `limits: states` allows",
                        game->throws, game->people);
    mpz_clear(outcomes);
}
