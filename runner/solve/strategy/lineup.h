// The strategies at one table, and how a game is followed by them. Simulations and exact answers both go through this.
#pragma once

#include "runner/solve/strategy/survey.h"

#include <pthread.h>

enum { JUDGES_SEAT = 0 };

typedef struct Examples Examples;

// The oracles that nobody is using. They remember much, and a table lasts only for some trials.
typedef struct {
    pthread_mutex_t lock;
    GSList *of_seat[MAX_PLAYERS + 1]; // as in Oracles
} SpareOracles;

void spare_oracles_clear(SpareOracles *spares);

typedef struct Lineup Lineup;
struct Lineup {
    const Plan *plan;
    const Lineup *whole;                    // that has all the plan's strategies, of which this may have only some
    SpareOracles *spare_oracles;            // optional
    const Strategy *plays[MAX_PLAYERS + 1]; // by seat; NULL where a bot of another kind sits
    const Strategy *judge;                  // against which every decision is priced; or NULL

    // Only the whole one has these. The first gives a stepper like the one that the seat's strategy was found with.
    Stepper *(*open_stepper)(const Lineup *whole, int seat);
    Examples *examples; // see mistakes.h
};

// One with no strategies yet.
static inline Lineup lineup_part_of(const Lineup *whole) { return (Lineup){whole->plan, whole, whole->spare_oracles}; }

// What one thread needs to follow a lineup: by seat, and for the judge at 0. They are made when they are first needed,
// so all zeros is a fresh set.
typedef struct {
    Oracle *of_seat[MAX_PLAYERS + 1];
} Oracles;

void oracles_give_back(const Lineup *lineup, Oracles *oracles);

// A seat's history in the strategy that it plays, and in the judge's. A game's are listed by seat, from 0.
typedef struct {
    int played, judged;
} Recall;

void lineup_start(const Lineup *lineup, Recall *recalls);
void lineup_see(const Lineup *lineup, Recall *recalls, const Sighting *sighting);
bool lineup_needs_recall(const Lineup *lineup);
uint64_t lineup_seats(const Lineup *lineup); // a bit for each that plays a strategy

// A decision, as the lineup knows it. A situation is NULL where there is no such strategy.
typedef struct {
    Decision decision;
    Locator locator;
    uint64_t trial; // from 0, where it is in one
    const Situation *played, *judged;

    // Found with its first mistake, since each takes as long as the decision has actions.
    bool has_mistake;
    Look look;
    int best_action;
} Turn;

// Fills in the situations. False if the solver never met the decision.
bool lineup_find(const Lineup *lineup, Oracles *oracles, const Recall *recalls, Turn *turn);
#define UNMET_DECISION "%s: seat %d has come to a decision that the solver never met"

void lineup_act(const Lineup *lineup, Recall *recalls, const Turn *turn, int action);

// What an action adds to the aim's `loss` and `mistakes`. Gives how many rewards that is, or NO_PRICE.
enum { MOST_PRICE_REWARDS = 3, NO_PRICE = -1 };
int lineup_price(const Lineup *lineup, Turn *turn, int action, Reward *rewards);

// For an action that leads into a trap. It takes the game's name and the seat.
#define UNBOUNDED_LOSS "%s: seat %d makes a mistake whose price has no bound, since the game may then never end"

// Makes the lineup's seats play their strategies in a stepper that leaves them to its caller, and that stops at bots if
// there is a judge. Takes over that stepper. The lineup is copied.
Stepper *lineup_stepper_new(const Lineup *lineup, Stepper *inner);
