// The hands on their circle, and what beats what. Hands count from 1.
#pragma once

#include "games/game.h"

enum { NO_HAND = 0, MAX_HANDS = 201, MAX_HALF = 2 * (MAX_HANDS - 1) };

// Both games start their parameters with these.
enum { HANDS, STEP, NAMES, CIRCLE_PARAMS };
enum { UNIT_RADIANS, UNIT_DEGREES };

extern const char *const circle_units[];

// clang-format off
#define CIRCLE_PARAM_ROWS                                                                                              \
    [HANDS] = {"hands", "Hands to choose from", "3", PARAM_COUNT, .min = 2, .max = MAX_HANDS},                         \
    [STEP] = {"step", "The angle from each hand to the next; a hand beats those less than half a turn ahead", "2rad",  \
              PARAM_MEASURE, .min = -1e6, .max = 1e6, .words = circle_units},                                          \
    [NAMES] = {"names", "What `play` and `replay` call the hands; the rest go by number", "[rock, scissors, paper]",   \
               PARAM_TEXT, ARITY_LIST, .entry = "name"}
// clang-format on

// The circle has 2 * half evenly spaced marks, and each hand stands `stride` marks past the one before. That is not the
// very angle that was asked for, but the simplest one that gives the same win table.
typedef struct {
    int hands;
    int half, stride;
    int period;                    // hands this far apart are twins: they stand on one mark
    int8_t results[2 * MAX_HANDS]; // of a against b, at MAX_HANDS + b - a
    int beaten[MAX_HANDS + 1];     // by hand: how many it beats
    const char **names;            // by hand; NULL while only checking
    int named;                     // the hands after this one are called "hand 4" and so on
} Circle;

// Reads the first parameters of the plan. False if they are refused.
bool circle_prepare(Plan *plan, Circle *circle);

// A name as it is compared: without letter case, full-width forms or outer spaces.
char *hand_name_fold(const char *name);

// 1 if a beats b, -1 if b beats a, and 0 for a tie.
static inline int circle_result(const Circle *circle, int a, int b) { return circle->results[MAX_HANDS + b - a]; }

// How many hands stand on this hand's mark, itself included.
static inline int circle_twins(const Circle *circle, int hand) {
    return (circle->hands - 1 - (hand - 1) % circle->period) / circle->period + 1;
}

// A mixed strategy: some hands, each as likely as the next. Their numbers are consecutive, but for one gap at most.
// Hands 2, 3 and 7 are {.first = 2, .count = 3, .before_gap = 2, .gap = 3}.
typedef struct {
    int first, count;
    int before_gap, gap; // how many hands come before it, and how many it leaves out
} Mix;

// Counts from 0.
static inline int mix_hand(Mix mix, int nth) { return mix.first + nth + (nth >= mix.before_gap ? mix.gap : 0); }

// A mix that no hand beats on average. Each of its hands is the first of its twins.
Mix circle_equilibrium(const Circle *circle);

// The chance of a hand when twins split their share of the mix.
Ratio mix_share(Mix mix, const Circle *circle, int hand);
