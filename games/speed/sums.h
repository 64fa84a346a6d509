// Which cards go on which piles. Ranks run from 1 to 13, and the king, 13, is 0 in every sum.
#pragma once

#include "games/game.h"

enum { RANKS = 13, MOST_SUMS = 6 };

typedef enum { RULES_MOD13, RULES_CLASSIC } Rules;
typedef enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, OPERATION_COUNT } Operation;

typedef struct {
    Rules rules;
    bool allows[OPERATION_COUNT];
} Sums;

// The first two parameters of both games.
enum { RULES, OPERATIONS, SUMS_PARAM_COUNT };
#define RULES_PARAM                                                                                                    \
    {                                                                                                                  \
        "rules", "mod13 plays a sum of the two piles, mod 13; classic plays a neighbour of one pile", "mod13",         \
            PARAM_CHOICE, .words = speed_rules_words                                                                   \
    }
#define OPERATIONS_PARAM                                                                                               \
    {                                                                                                                  \
        "operations", "The sums that mod13 allows", "[add, subtract, multiply, divide]", PARAM_CHOICE, ARITY_LIST,     \
            .words = speed_operation_words, .entry = "operation"                                                       \
    }
extern const char *const speed_rules_words[], *const speed_operation_words[];

bool speed_read_sums(Plan *plan, Sums *sums); // false if refused

// Bit r stands for rank r.
typedef int RankSet;

static inline RankSet rank_set(int rank) { return 1 << rank; }
static inline bool ranks_hold(RankSet ranks, int rank) { return ranks >> rank & 1; }

// The ranks that go on a pile, given the other pile.
RankSet speed_takes(const Sums *sums, int pile, int other);

typedef struct {
    char text[48];
} Reason;

// Why a rank goes on one of the piles, such as "5 × 7 = 35 ≡ 9".
Reason speed_reason(const Sums *sums, int rank, int a, int b);
