#include "games/concentration/solver.h"

#include "games/concentration/strategy.h"

// The naive shuffle has cards^cards outcomes: 46,656 for six cards, and 17 million for eight.
enum { MOST_NAIVE_CARDS = 6 };

static void solve_perfect(const Plan *plan, Answers *answers) {
    const Concentration *game = plan->config;
    // Larger decks make every count longer, so fewer states are within reach.
    g_autoptr(Reveals) reveals = reveals_new(game, plan->limits.states / (1 + game->cards / 64), answers);
    if (reveals) {
        mpz_t orders;
        mpz_init(orders);
        mpz_fac_ui(orders, (unsigned long)game->cards);
        solve_turns(plan, reveals, orders, answers);
        if (answers_want(answers, WIN) || answers_want(answers, TIE)) solve_wins(plan, reveals, orders, answers);
        mpz_clear(orders);
    }
    answers_decline(answers, EVERY_METRIC, "this deck has more states than `limits: states` allows");
}

static void solve_optimal(const Concentration *game, Answers *answers) {
    mpz_t orders;
    mpz_init(orders);
    mpz_fac_ui(orders, (unsigned long)game->cards);
    answers_quotient(answers, LEAD, NO_ITEM, NO_ITEM, game->strategy->lead, orders);
    answers_decline(answers, EVERY_METRIC, "for the bot optimal the solver gives only lead");
    mpz_clear(orders);
}

void concentration_solve(const Plan *plan, Answers *answers) {
    const Concentration *game = plan->config;
    bool perfect = plan_all_seats(plan, &concentration_perfect), uniform = game->shuffle == SHUFFLE_UNIFORM;
    if (!perfect && !plan_all_seats(plan, &concentration_optimal))
        answers_decline(answers, EVERY_METRIC, "the solver needs the bot perfect in every seat, or optimal in both");
    else if (!uniform && game->cards > MOST_NAIVE_CARDS)
        answers_decline(answers, EVERY_METRIC, "the solver needs a uniform shuffle for more than 6 cards");
    else if (!uniform)
        answers_enumerate(answers);
    else if (perfect)
        solve_perfect(plan, answers);
    else
        solve_optimal(game, answers);
}
