// The metrics that add up turn by turn. A count's tag is the number of its turn, modulo the largest of these that
// `limits: states` allows:
//
//   the most turns of a game   gives every metric here
//   the number of players      gives all but the metrics by turn
//   1                          gives only the totals of a game
//
// Each pair, miss and turn is summed as its edge is crossed, weighted by the count that crosses it.
#include "games/concentration/solver.h"

typedef struct {
    Tagging base;
    const Concentration *game;
    int modulus;
    // Sums over the orders of the cards shown so far. Each layer multiplies them by its unseen cards.
    mpz_t *pairs, *turns; // by tag
    mpz_t misses, lucky;
} Turns;

static int width(const Tagging *tagging, int pairs) {
    (void)pairs;
    return ((const Turns *)tagging)->modulus;
}

static int next_turn(const Turns *turns, int tag, bool ends) { return ends && ++tag == turns->modulus ? 0 : tag; }

static int after(Tagging *tagging, int pairs, int tag, const Reveal *reveal) {
    const Turns *turns = (const Turns *)tagging;
    return next_turn(turns, next_turn(turns, tag, reveal->miss), pair_ends_turn(turns->game, pairs, reveal));
}

static void cross(Tagging *tagging, int pairs, int tag, const Reveal *reveal, mpz_srcptr count) {
    Turns *turns = (Turns *)tagging;
    unsigned long ways = (unsigned long)reveal->ways;
    if (reveal->miss) {
        tag = next_turn(turns, tag, true);
        mpz_addmul_ui(turns->turns[tag], count, ways);
        mpz_addmul_ui(turns->misses, count, ways);
    }
    if (reveal->pair) mpz_addmul_ui(turns->pairs[tag], count, ways);
    if (reveal->lucky) mpz_addmul_ui(turns->lucky, count, ways);
    if (pair_ends_turn(turns->game, pairs, reveal))
        mpz_addmul_ui(turns->turns[next_turn(turns, tag, true)], count, ways);
}

static void begin_layer(Tagging *tagging, int unseen) {
    Turns *turns = (Turns *)tagging;
    for (int tag = 0; tag < turns->modulus; tag++) {
        mpz_mul_si(turns->pairs[tag], turns->pairs[tag], unseen);
        mpz_mul_si(turns->turns[tag], turns->turns[tag], unseen);
    }
    mpz_mul_si(turns->misses, turns->misses, unseen);
    mpz_mul_si(turns->lucky, turns->lucky, unseen);
}

static void answer_totals(const Turns *turns, mpz_srcptr orders, Answers *answers) {
    const Concentration *game = turns->game;
    mpz_t sum, all;
    mpz_inits(sum, all, NULL);
    for (int tag = 0; tag < turns->modulus; tag++) mpz_add(sum, sum, turns->turns[tag]);
    answers_quotient(answers, TURNS, NO_ITEM, NO_ITEM, sum, orders);
    mpz_set(sum, turns->misses);
    mpz_addmul_ui(sum, orders, (unsigned long)game->cards / 2);
    answers_quotient(answers, MOVES, NO_ITEM, NO_ITEM, sum, orders);
    answers_quotient(answers, LUCKY, NO_ITEM, NO_ITEM, turns->lucky, orders);

    mpz_set_si(sum, 0);
    for (int group = 1; group <= game->groups; group++)
        mpz_add_ui(sum, sum, (unsigned long)game->group_size[group] * (game->group_size[group] - 1));
    mpz_set_si(all, (long)game->cards * (game->cards - 1));
    answers_quotient(answers, FIRST_MOVE_MATCH, NO_ITEM, NO_ITEM, sum, all);
    mpz_clears(sum, all, NULL);
}

static void answer_seats(const Turns *turns, mpz_srcptr orders, Answers *answers) {
    int players = turns->game->players;
    mpz_t sum, lead;
    mpz_inits(sum, lead, NULL);
    for (int seat = 0; seat < players; seat++) {
        mpz_set_si(sum, 0);
        for (int tag = seat; tag < turns->modulus; tag += players) mpz_add(sum, sum, turns->pairs[tag]);
        answers_quotient(answers, PAIRS, seat + 1, NO_ITEM, sum, orders);
        if (seat == 0) mpz_set(lead, sum);
        if (seat == 1) mpz_sub(lead, lead, sum);
    }
    answers_quotient(answers, LEAD, NO_ITEM, NO_ITEM, lead, orders);
    mpz_clears(sum, lead, NULL);
}

static void answer_turns(const Turns *turns, mpz_srcptr orders, Answers *answers) {
    for (int tag = 0; tag < turns->modulus && mpz_sgn(turns->turns[tag]); tag++) {
        answers_quotient(answers, PAIRS_BY_TURN, tag + 1, NO_ITEM, turns->pairs[tag], orders);
        answers_quotient(answers, TURN_REACHED, tag + 1, NO_ITEM, turns->turns[tag], orders);
    }
}

static mpz_t *zeros_new(int count) {
    mpz_t *numbers = g_new(mpz_t, count);
    for (int at = 0; at < count; at++) mpz_init(numbers[at]);
    return numbers;
}

static void zeros_free(mpz_t *numbers, int count) {
    for (int at = 0; at < count; at++) mpz_clear(numbers[at]);
    g_free(numbers);
}

void solve_turns(const Plan *plan, const Reveals *reveals, mpz_srcptr orders, Answers *answers) {
    const Concentration *game = plan->config;
    int most_turns = game->extra_turn ? game->cards / 2 : game->cards;
    bool by_turn = answers_want(answers, PAIRS_BY_TURN) || answers_want(answers, TURN_REACHED);
    Turns turns = {.base = {width, after, cross, begin_layer}, .game = game, .modulus = most_turns};
    if (!by_turn || !flow_affordable(reveals, &turns.base, plan->limits.states))
        turns.modulus = MIN(game->players, most_turns);
    if (!flow_affordable(reveals, &turns.base, plan->limits.states)) turns.modulus = 1;

    turns.pairs = zeros_new(turns.modulus);
    turns.turns = zeros_new(turns.modulus);
    mpz_inits(turns.misses, turns.lucky, NULL);
    mpz_set_si(turns.turns[0], 1);
    if (flow_run(reveals, &turns.base, answers)) {
        answer_totals(&turns, orders, answers);
        if (turns.modulus == most_turns || turns.modulus == game->players) answer_seats(&turns, orders, answers);
        if (turns.modulus == most_turns) answer_turns(&turns, orders, answers);
    }
    zeros_free(turns.pairs, turns.modulus);
    zeros_free(turns.turns, turns.modulus);
    mpz_clears(turns.misses, turns.lucky, NULL);
}
