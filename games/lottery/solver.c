#include "games/lottery/solver.h"

void lottery_solve(const Plan *plan, Answers *answers) {
    const Lottery *game = plan->config;
    answers_whole(answers, THROWS_NEEDED, NO_ITEM, NO_ITEM, game->throws_needed);
    if (game->encoding == ENCODING_FAIR) {
        solve_fair(game, answers);
        return;
    }
    answers_whole(answers, THROWS_USED, NO_ITEM, NO_ITEM, game->throws);
    if (answers_want(answers, WIN) || answers_want(answers, WAYS) || answers_want(answers, WAYS_BY_LAST_FACE) ||
        answers_want(answers, SPREAD))
        solve_ways(plan, answers);
}
