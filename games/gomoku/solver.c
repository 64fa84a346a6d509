// Exact answers for a position. Every metric follows from chances that certain lines do not appear, which the model
// counter gives as counts out of `all`, the product of the stones' denominators:
//
//   black_only = (no white line) - neither
//   white_only = (no black line) - neither
//   both       = all - black_only - white_only - neither
#include "games/gomoku/model_counter.h"

// Counts out of `all`.
typedef struct {
    mpz_t all, neither, without[COLOURS], first[COLOURS], part;
} Ways;

static bool count_without(const Position *position, ModelCounter *counter, Ways *ways) {
    return model_counter_count(counter, (Question){{[BLACK] = position->lines}, NO_GIVEN_LINE}, ways->without[BLACK]) &&
           model_counter_count(counter, (Question){{[WHITE] = position->lines}, NO_GIVEN_LINE}, ways->without[WHITE]);
}

// A colour is first if it has some line and none before it appears. Lines from one cell cannot differ in colour, so
// their order among themselves does not matter. The second colour comes almost free, and `neither` is what is left.
static bool count_firsts(const Position *position, ModelCounter *counter, Ways *ways) {
    mpz_set(ways->neither, ways->all);
    for (int line = 0; line < position->lines; line++)
        for (Colour colour = BLACK; colour < COLOURS; colour++) {
            if (!model_counter_count(counter, (Question){{line, line}, line, colour}, ways->part)) return false;
            mpz_add(ways->first[colour], ways->first[colour], ways->part);
            mpz_sub(ways->neither, ways->neither, ways->part);
        }
    return true;
}

static void answer_ways(Ways *ways, Answers *answers) {
    answers_quotient(answers, NEITHER, NO_ITEM, NO_ITEM, ways->neither, ways->all);
    mpz_sub(ways->part, ways->without[WHITE], ways->neither);
    answers_quotient(answers, BLACK_ONLY, NO_ITEM, NO_ITEM, ways->part, ways->all);
    mpz_sub(ways->part, ways->without[BLACK], ways->neither);
    answers_quotient(answers, WHITE_ONLY, NO_ITEM, NO_ITEM, ways->part, ways->all);
    mpz_add(ways->part, ways->part, ways->without[WHITE]);
    mpz_sub(ways->part, ways->all, ways->part);
    answers_quotient(answers, BOTH, NO_ITEM, NO_ITEM, ways->part, ways->all);
}

static bool solve_ways(const Position *position, ModelCounter *counter, Ways *ways, Answers *answers) {
    if (!count_without(position, counter, ways)) return false;
    if (answers_want(answers, BLACK_FIRST) || answers_want(answers, WHITE_FIRST)) {
        if (!count_firsts(position, counter, ways)) return false;
        answers_quotient(answers, BLACK_FIRST, NO_ITEM, NO_ITEM, ways->first[BLACK], ways->all);
        answers_quotient(answers, WHITE_FIRST, NO_ITEM, NO_ITEM, ways->first[WHITE], ways->all);
    } else if (!model_counter_count(counter, (Question){{position->lines, position->lines}, NO_GIVEN_LINE},
                                    ways->neither)) {
        return false;
    }
    answer_ways(ways, answers);
    return true;
}

void gomoku_position_solve(const Plan *plan, Answers *answers) {
    const Position *position = plan->config;
    g_autoptr(ModelCounter) counter = model_counter_new(position, plan->limits.states, answers);
    Ways ways;
    mpz_inits(ways.all, ways.neither, ways.without[BLACK], ways.without[WHITE], ways.first[BLACK], ways.first[WHITE],
              ways.part, NULL);
    mpz_set_ui(ways.all, 1);
    for (int stone = 0; stone < position->stones; stone++) mpz_mul_si(ways.all, ways.all, position->black[stone].den);

    if (!solve_ways(position, counter, &ways, answers))
        answers_decline(
            answers, EVERY_METRIC,
            "its %d possible lines are too tangled to solve within `limits: states`; it can still be simulated",
            position->lines);
    mpz_clears(ways.all, ways.neither, ways.without[BLACK], ways.without[WHITE], ways.first[BLACK], ways.first[WHITE],
               ways.part, NULL);
}
