// Exact answers for built-in bots, whose throws are all alike and independent.
//
// Ties only use up throws, so a match is a race of as many decisive throws as there are. The first to N wins is also
// the one who is ahead after 2N - 1 of them, or after any fewer that include the finish.
#include "games/janken/match.h"

enum { MOST_THROWS = 5000 };

// One throw in whole numbers of ways, as seat 1 sees it.
typedef struct {
    uint64_t won, lost, tied;
} Odds;

// Ways in which some decisive throws can go.
typedef struct {
    int length;
    mpz_t all, ahead, behind;
    mpz_t unfinished; // nobody has reached `first_to`
    mpz_t score;      // summed over all the ways
} Race;

static Odds count_odds(const Match *match) {
    Odds odds = {0};
    for (int a = 0; a < match->mixes[0].count; a++)
        for (int b = 0; b < match->mixes[1].count; b++) {
            int result = circle_result(&match->circle, mix_hand(match->mixes[0], a), mix_hand(match->mixes[1], b));
            ++*(result > 0 ? &odds.won : result < 0 ? &odds.lost : &odds.tied);
        }
    return odds;
}

// Takes from `ways` those in which the race so far has `count` throws of one kind and the rest of the other, and the
// next is of the first kind too.
static void take_out(mpz_ptr ways, const Race *race, int count, uint64_t kind, uint64_t other) {
    mpz_t orders, power;
    mpz_inits(orders, power, NULL);
    mpz_bin_uiui(orders, (unsigned long)race->length, (unsigned long)count);
    mpz_ui_pow_ui(power, kind, (unsigned long)count + 1);
    mpz_mul(orders, orders, power);
    mpz_ui_pow_ui(power, other, (unsigned long)(race->length - count));
    mpz_submul(ways, orders, power);
    mpz_clears(orders, power, NULL);
}

static void race_on(Race *race, Odds odds, int first_to) {
    bool running = !first_to || race->length < 2 * first_to - 1;
    mpz_t level;
    mpz_init(level);
    mpz_sub(level, race->all, race->ahead);
    mpz_sub(level, level, race->behind);

    mpz_ptr counts[] = {race->all, race->ahead, race->behind, race->score};
    for (size_t at = 0; at < G_N_ELEMENTS(counts); at++) mpz_mul_ui(counts[at], counts[at], odds.won + odds.lost);
    mpz_addmul_ui(race->score, race->unfinished, odds.won);
    mpz_submul_ui(race->score, race->unfinished, odds.lost);
    mpz_mul_ui(race->unfinished, race->unfinished, odds.won + odds.lost);

    if (running && race->length % 2) {
        take_out(race->ahead, race, race->length / 2, odds.lost, odds.won);
        take_out(race->behind, race, race->length / 2, odds.won, odds.lost);
    }
    mpz_addmul_ui(race->ahead, level, odds.won);
    mpz_addmul_ui(race->behind, level, odds.lost);
    if (running && first_to && race->length >= first_to - 1) {
        take_out(race->unfinished, race, first_to - 1, odds.won, odds.lost);
        take_out(race->unfinished, race, first_to - 1, odds.lost, odds.won);
    }
    race->length++;
    mpz_clear(level);
}

static void answer_seat(Answers *answers, int seat, mpz_srcptr score, mpz_srcptr margin, mpz_srcptr all) {
    mpz_t halves, twice_all;
    mpz_inits(halves, twice_all, NULL);
    mpz_add(halves, all, margin);
    mpz_mul_2exp(twice_all, all, 1);
    answers_quotient(answers, WIN, seat, NO_ITEM, halves, twice_all);
    answers_quotient(answers, SCORE, seat, NO_ITEM, score, all);
    mpz_clears(halves, twice_all, NULL);
}

// Adds to a sum by Horner's rule, so that earlier terms gain one more tied throw.
static void add_term(mpz_ptr sum, uint64_t tied, mpz_srcptr places, mpz_srcptr ways) {
    mpz_mul_ui(sum, sum, tied);
    mpz_addmul(sum, places, ways);
}

static void solve_match(const Match *match, Odds odds, Answers *answers) {
    Race race = {0};
    mpz_t places, ahead, behind, score, all, level;
    mpz_inits(race.ahead, race.behind, race.score, ahead, behind, score, all, level, NULL);
    mpz_init_set_ui(race.all, 1);
    mpz_init_set_ui(race.unfinished, 1);
    mpz_init_set_ui(places, 1); // for the race's throws among all the throws
    for (; race.length <= match->throws; race_on(&race, odds, match->first_to)) {
        add_term(ahead, odds.tied, places, race.ahead);
        add_term(behind, odds.tied, places, race.behind);
        add_term(score, odds.tied, places, race.score);
        mpz_mul_si(places, places, match->throws - race.length);
        mpz_divexact_ui(places, places, (unsigned long)race.length + 1);
    }
    mpz_ui_pow_ui(all, odds.won + odds.lost + odds.tied, (unsigned long)match->throws);
    mpz_sub(level, all, ahead);
    mpz_sub(level, level, behind);
    answers_quotient(answers, TIE, NO_ITEM, NO_ITEM, level, all);

    mpz_sub(ahead, ahead, behind);
    answer_seat(answers, 1, score, ahead, all);
    mpz_neg(ahead, ahead);
    mpz_neg(score, score);
    answer_seat(answers, 2, score, ahead, all);
    mpz_clears(race.all, race.ahead, race.behind, race.unfinished, race.score, NULL);
    mpz_clears(places, ahead, behind, score, all, level, NULL);
}

void match_solve(const Plan *plan, Answers *answers) {
    const Match *match = plan->config;
    if (!match->built_in)
        answers_decline(answers, EVERY_METRIC, "the solver knows only the built-in bots");
    else if (match->throws > MOST_THROWS)
        answers_decline(answers, EVERY_METRIC, "the solver follows at most 5,000 throws");
    else if (match->throws > plan->limits.states)
        answers_decline(answers, EVERY_METRIC, "this match has more throws than `limits: states` allows");
    else
        solve_match(match, count_odds(match), answers);
}
