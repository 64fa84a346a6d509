// Backward induction over the positions of strategy.h. They are numbered so that seeing a card always leads to a lower
// number, and are solved from 0, the empty table, upwards.
//
// At a position the mover turns a new card. If its mate is known, that is a pair. If not, the mover takes the better of
// a second new card and a stall, which turns a known card and so shows the opponent nothing more. A position whose
// value is below 0 is passed, where the rules allow that.
#include "games/concentration/strategy.h"

#include <math.h>

// Values are the mover's expected lead from here on. Times the orders of the unseen cards they are whole numbers, so
// equal values are known to be equal.
typedef struct {
    mpz_t best;   // before a move
    mpz_t misses; // summed over the unseen cards, if each were turned as a second card that misses
} Worth;

typedef struct {
    Strategy *strategy;
    bool extra_turn;
    Worth *worths; // by position
    mpz_t *orders; // by the number of unseen cards
    int *unseen;   // the position in hand, by slot
    int position, unseen_cards, known_cards;
    mpz_t value, stall; // scratch
} Search;

double strategy_cost(int suited_groups, int group_size, int jokers) {
    double positions = jokers + 1;
    for (int nth = 1; nth <= MIN(suited_groups, group_size) && positions <= INT32_MAX; nth++)
        positions = positions * (MAX(suited_groups, group_size) + nth) / nth;
    int cost_of_one = 8 + (suited_groups * group_size + jokers) / 16; // a larger deck makes longer numbers
    return positions <= INT32_MAX ? positions * cost_of_one : INFINITY;
}

// A suited slot's weight counts the ascending lists, up to that slot, that stay below its count.
static void number_positions(Plan *plan, Strategy *strategy) {
    strategy->weight = plan_memory(plan, strategy->slots * sizeof *strategy->weight);
    strategy->positions = 1;
    for (int slot = 0; slot < strategy->slots; slot++) {
        int *weight = strategy->weight[slot] = plan_memory(plan, (strategy->size[slot] + 1) * sizeof *weight);
        for (int unseen = 1; unseen <= strategy->size[slot]; unseen++)
            weight[unseen] =
                weight[unseen - 1] +
                (slot > 0 && slot < strategy->suited ? strategy->weight[slot - 1][unseen] : strategy->positions);
        strategy->positions += weight[strategy->size[slot]];
    }
}

static void next_position(Search *search) {
    const Strategy *strategy = search->strategy;
    int *unseen = search->unseen, slot = 0;
    for (; unseen[slot] == (slot + 1 < strategy->suited ? unseen[slot + 1] : strategy->size[slot]); slot++)
        unseen[slot] = 0;
    unseen[slot]++;
    search->position++;
    search->unseen_cards = search->known_cards = 0;
    for (slot = 0; slot < strategy->slots; slot++) {
        search->unseen_cards += unseen[slot];
        search->known_cards += unseen[slot] % 2;
    }
}

// Sets `value` to the worth of taking a pair that leaves this position.
static void value_pair(Search *search, int position, int unseen_cards) {
    (search->extra_turn ? mpz_add : mpz_sub)(search->value, search->orders[unseen_cards],
                                             search->worths[position].best);
}

// Sets `value` to the worth of a first card from this slot that has no known mate. True if it is best to stall.
static bool value_second_card(Search *search, int slot, int position) {
    const Strategy *strategy = search->strategy;
    int mates = search->unseen[slot] - 1;
    while (slot > 0 && slot != strategy->suited && search->unseen[slot - 1] == mates) slot--;
    // Among the misses, each mate was counted as a pair for the opponent.
    value_pair(search, strategy_after(strategy, position, slot, mates), search->unseen_cards - 2);
    mpz_mul_si(search->value, search->value, 2L * mates);
    mpz_add(search->value, search->value, search->worths[position].misses);

    mpz_neg(search->stall, search->worths[position].best);
    bool stalls = search->known_cards > 0 && mpz_cmp(search->stall, search->value) > 0;
    if (stalls) mpz_swap(search->value, search->stall);
    return stalls;
}

static uint32_t solve_position(Search *search) {
    const Strategy *strategy = search->strategy;
    Worth *worth = &search->worths[search->position];
    uint32_t choices = 0;
    for (int slot = 0, run = 0, end; slot < strategy->slots; slot = end, run++) {
        int unseen = search->unseen[slot];
        for (end = slot + 1; end < strategy->suited && search->unseen[end] == unseen;) end++;
        if (unseen == 0) continue;
        int next = strategy_after(strategy, search->position, slot, unseen);
        unsigned long ways = (unsigned long)unseen * (end - slot);
        if (unseen % 2)
            value_pair(search, next, search->unseen_cards - 1);
        else if (value_second_card(search, slot, next))
            choices |= choice_to_stall(run);
        mpz_addmul_ui(worth->best, search->value, ways);
        mpz_submul_ui(worth->misses, unseen % 2 ? search->value : search->worths[next].best, ways);
    }
    // A pass hands over the same position, so the opponent passes too.
    if (search->known_cards < 2 || mpz_sgn(worth->best) >= 0) return choices;
    mpz_set_si(worth->best, 0);
    return choices | CHOICE_PASS;
}

static void keep_lead(Plan *plan, Strategy *strategy, mpz_srcptr lead) {
    mp_size_t size = (mp_size_t)mpz_size(lead);
    mp_limb_t *limbs = plan_memory(plan, (size + 1) * sizeof *limbs);
    for (mp_size_t at = 0; at < size; at++) limbs[at] = mpz_getlimbn(lead, at);
    mpz_roinit_n(strategy->lead, limbs, mpz_sgn(lead) * size);
}

const Strategy *strategy_new(Plan *plan, const Concentration *game) {
    Strategy *strategy = plan_memory(plan, sizeof *strategy);
    strategy->slots = game->groups;
    strategy->suited = game->groups - (game->cards > game->ranks * game->copies);
    strategy->size = game->group_size + 1;
    number_positions(plan, strategy);
    strategy->choices = plan_memory(plan, strategy->positions * sizeof *strategy->choices);

    g_autofree Worth *worths = g_new(Worth, strategy->positions);
    g_autofree mpz_t *orders = g_new(mpz_t, game->cards + 1);
    g_autofree int *unseen = g_new0(int, strategy->slots);
    Search search = {strategy, game->extra_turn, worths, orders, unseen};
    mpz_inits(search.value, search.stall, NULL);
    for (int at = 0; at < strategy->positions; at++) mpz_inits(worths[at].best, worths[at].misses, NULL);
    mpz_init_set_si(orders[0], 1);
    for (int cards = 1; cards <= game->cards; cards++) {
        mpz_init(orders[cards]);
        mpz_mul_si(orders[cards], orders[cards - 1], cards);
    }

    while (search.position + 1 < strategy->positions) {
        next_position(&search);
        strategy->choices[search.position] = solve_position(&search);
    }
    keep_lead(plan, strategy, worths[search.position].best);

    for (int at = 0; at < strategy->positions; at++) mpz_clears(worths[at].best, worths[at].misses, NULL);
    for (int cards = 0; cards <= game->cards; cards++) mpz_clear(orders[cards]);
    mpz_clears(search.value, search.stall, NULL);
    return strategy;
}
