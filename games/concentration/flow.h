// Counts the orders of the deck that lead to each state of the reveals, split by a tag such as the turn or the
// scores. Counts are whole numbers of a fixed width in one flat array, which is far quicker than adding fractions.
#pragma once

#include "games/concentration/reveals.h"

typedef struct Tagging Tagging;
struct Tagging {
    // How many tags a state can have, given the pairs taken. A game starts with tag 0.
    int (*width)(const Tagging *tagging, int pairs);
    // The tag after a reveal.
    int (*after)(Tagging *tagging, int pairs, int tag, const Reveal *reveal);
    // Optional: sees each count that crosses a reveal, before it is multiplied by the reveal's ways.
    void (*cross)(Tagging *tagging, int pairs, int tag, const Reveal *reveal, mpz_srcptr count);
    // Optional: called before each layer, with the number of unseen cards.
    void (*begin_layer)(Tagging *tagging, int unseen);
    // Optional: sees how many orders end the game with each tag.
    void (*finish)(Tagging *tagging, int tag, mpz_srcptr count);
};

// Whether the work is in keeping with the limit on states.
bool flow_affordable(const Reveals *reveals, const Tagging *tagging, int64_t state_limit);

// False if the answers were cancelled on the way.
bool flow_run(const Reveals *reveals, Tagging *tagging, const Answers *answers);
