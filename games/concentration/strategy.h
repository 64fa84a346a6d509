// Best play for two who remember everything and take known pairs at once, worked out backwards from the empty table.
//
// With no known pair on the table, a group has one known card just when an odd number of its cards are unseen. So a
// position is how many cards of each group are unseen, and it does not matter which suited group is which.
#pragma once

#include "games/concentration/concentration.h"

// A position lists the unseen counts by slot: the suited groups in ascending order, and then the jokers. A run is
// the slots of alike groups with the same count, and a new card always comes from the first slot of its run.
struct Strategy {
    int slots, suited; // all groups, and those that are not jokers
    const int *size;   // by slot
    int **weight;      // by slot and unseen count. Their sum numbers a position, from 0 for the empty table.
    int positions;
    uint32_t *choices; // by position: CHOICE_PASS, and the choice_to_stall of each run
    mpz_t lead;        // of the first player, times the orders of the deck; read only
};

enum { CHOICE_PASS = 1 };

// After a first card from this run with no known mate, spend the second on a known card. Runs count from 0.
static inline uint32_t choice_to_stall(int run) { return 2U << run; }

// The position after one more card is seen, of a group in this slot with so many unseen.
static inline int strategy_after(const Strategy *strategy, int position, int slot, int unseen) {
    return position - strategy->weight[slot][unseen] + strategy->weight[slot][unseen - 1];
}

// The `limits: states` that a deck needs; infinite if no limit would do.
double strategy_cost(int suited_groups, int group_size, int jokers);

const Strategy *strategy_new(Plan *plan, const Concentration *game);
