// Every metric follows from chances that certain lines do not appear.
#include "games/gomoku/tangle.h"

// Counts out of `all`.
typedef struct {
    mpz_t all, neither, black_only, white_only, both, black_first, part;
} Ways;

static bool solve_colours(const Position *position, Tangle *tangle, Ways *ways, Answers *answers) {
    int lines = position->lines;
    if (!tangle_count(tangle, (Question){{lines, lines}, NO_GIVEN_LINE}, ways->neither) ||
        !tangle_count(tangle, (Question){{[WHITE] = lines}, NO_GIVEN_LINE}, ways->black_only) ||
        !tangle_count(tangle, (Question){{[BLACK] = lines}, NO_GIVEN_LINE}, ways->white_only))
        return false;
    mpz_sub(ways->both, ways->all, ways->black_only);
    mpz_sub(ways->black_only, ways->black_only, ways->neither);
    mpz_sub(ways->white_only, ways->white_only, ways->neither);
    mpz_sub(ways->both, ways->both, ways->white_only);
    answers_quotient(answers, BLACK_ONLY, NO_ITEM, NO_ITEM, ways->black_only, ways->all);
    answers_quotient(answers, WHITE_ONLY, NO_ITEM, NO_ITEM, ways->white_only, ways->all);
    answers_quotient(answers, BOTH, NO_ITEM, NO_ITEM, ways->both, ways->all);
    answers_quotient(answers, NEITHER, NO_ITEM, NO_ITEM, ways->neither, ways->all);
    return true;
}

// Black is first if some line is black and none before it appears. Lines from one cell cannot differ in colour, so
// their order among themselves does not matter.
static void solve_first(const Position *position, Tangle *tangle, Ways *ways, Answers *answers) {
    for (int line = 0; line < position->lines; line++) {
        if (!tangle_count(tangle, (Question){{line, line}, line}, ways->part)) return;
        mpz_add(ways->black_first, ways->black_first, ways->part);
    }
    mpz_sub(ways->part, ways->all, ways->neither);
    mpz_sub(ways->part, ways->part, ways->black_first);
    answers_quotient(answers, BLACK_FIRST, NO_ITEM, NO_ITEM, ways->black_first, ways->all);
    answers_quotient(answers, WHITE_FIRST, NO_ITEM, NO_ITEM, ways->part, ways->all);
}

void gomoku_position_solve(const Plan *plan, Answers *answers) {
    const Position *position = plan->config;
    g_autoptr(Tangle) tangle = tangle_new(position, plan->limits.states);
    Ways ways;
    mpz_inits(ways.all, ways.neither, ways.black_only, ways.white_only, ways.both, ways.black_first, ways.part, NULL);
    mpz_set_ui(ways.all, 1);
    for (int stone = 0; stone < position->stones; stone++) mpz_mul_si(ways.all, ways.all, position->black[stone].den);

    if (solve_colours(position, tangle, &ways, answers) &&
        (answers_want(answers, BLACK_FIRST) || answers_want(answers, WHITE_FIRST)))
        solve_first(position, tangle, &ways, answers);
    answers_decline(answers, EVERY_METRIC,
                    "its %d possible lines are too tangled to solve within `limits: states`; it can still be simulated",
                    position->lines);
    mpz_clears(ways.all, ways.neither, ways.black_only, ways.white_only, ways.both, ways.black_first, ways.part, NULL);
}
