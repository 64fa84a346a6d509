#include "games/dice/dice.h"
#include "games/dice/odds.h"

static bool is_going(const void *answers) { return answers_going(answers); }

static const char too_large[] = "the dice are too many or too large for `limits: states`";

// Sets the mean too. False if there is no answer.
static bool answer_distribution(const Dice *dice, int64_t states, Answers *answers, mpq_ptr mean) {
    int series = answers_distribution(answers, TOTAL);
    if (!answers_want(answers, series)) return false;
    if (!dice_solvable(dice, states)) {
        answers_decline(answers, series, too_large);
        return false;
    }
    g_autoptr(DiceOdds) odds = dice_odds(dice, (Watch){is_going, answers});
    if (!odds) return false;
    const Ways *ways = &odds->ways;
    for (int64_t nth = 0; nth < ways->count && answers_going(answers); nth++)
        if (mpz_sgn(ways->at[nth]))
            answers_quotient(answers, series, NO_ITEM, ways->first + nth, ways->at[nth], odds->outcomes);
    dice_moment(odds, 1, mean);
    return true;
}

void dice_solve(const Plan *plan, Answers *answers) {
    const Dice *dice = &((const Roll *)plan->config)->dice;
    mpq_t mean;
    mpq_init(mean);
    if (answer_distribution(dice, plan->limits.states, answers, mean) ||
        dice_mean(dice, plan->limits.states, (Watch){is_going, answers}, mean))
        answers_fraction(answers, TOTAL, NO_ITEM, NO_ITEM, mean);
    else
        answers_decline(answers, TOTAL, too_large);
    mpq_clear(mean);
}
