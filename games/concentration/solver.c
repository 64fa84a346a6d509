#include "games/concentration/solver.h"

// The naive shuffle has cards^cards outcomes: 46,656 for six cards, and 17 million for eight.
enum { MOST_NAIVE_CARDS = 6 };

static void solve_perfect(const Plan *plan, Answers *answers) {
    const Concentration *game = plan->config;
    // Larger decks make every count longer, so fewer states are within reach.
    g_autoptr(Reveals) reveals = reveals_new(game, plan->limits.states / (1 + game->cards / 64));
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

void concentration_solve(const Plan *plan, Answers *answers) {
    const Concentration *game = plan->config;
    if (!plan_all_seats(plan, &concentration_perfect))
        answers_decline(answers, EVERY_METRIC, "the solver needs the bot perfect in every seat");
    else if (game->shuffle == SHUFFLE_UNIFORM)
        solve_perfect(plan, answers);
    else if (game->cards <= MOST_NAIVE_CARDS)
        answers_enumerate(answers);
    else
        answers_decline(answers, EVERY_METRIC, "the solver needs a uniform shuffle for more than 6 cards");
}
