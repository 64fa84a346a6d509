// The dice lottery: throws of a die pick one of many tickets.
#pragma once

#include "games/game.h"

// Parameters, and metrics.
enum { PEOPLE, SIDES, THROWS, ENCODING, TOLERANCE, LOTTERY_PARAMS };
enum { WIN, THROWS_USED, WAYS, WAYS_BY_LAST_FACE, SPREAD, THROWS_NEEDED };

enum { MAX_PEOPLE = 1000000 };

typedef enum { ENCODING_DECIMAL, ENCODING_BASE, ENCODING_SUM, ENCODING_FAIR } Encoding;

// The kernel throws a handful of dice at once, as one number whose digits in base `sides` are the faces less one.
enum { MOST_OUTCOMES = 65536, MOST_IN_HAND = 16 };

typedef struct {
    int dice;                            // in a full hand
    uint32_t outcomes[MOST_IN_HAND + 1]; // by the number of dice
    uint32_t *readings;                  // by outcome: its digits read in the radix, mod people
    uint32_t shift;                      // radix^dice mod people
    uint32_t all_ones;                   // the ticket when every throw is a 1, which readings leave out
} Handful;

// Every encoding reads the throws as the digits of a number: a throw makes it number × radix + digit.
typedef struct {
    int people, sides;
    Encoding encoding;
    int radix;
    int first_digit; // that of face 1
    int throws;      // of no meaning to the fair encoding
    int throws_needed;
    Handful handful;
} Lottery;

extern const Game dice_lottery_game;

void lottery_play(const void *config, Table *table);

enum { KERNEL_BLOCK = 16384 };
KERNEL_DECLARE(lottery_kernel);

void lottery_solve(const Plan *plan, Answers *answers);
