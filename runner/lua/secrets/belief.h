// What `search` believes at one decision: the deals that `imagine` gives, of which it keeps those that fit what the
// seat has seen in the step; and the futures that they lead to.
#pragma once

#include "runner/lua/secrets/evidence.h"
#include "runner/lua/secrets/probe.h"

typedef struct {
    Probe *probe;
    Course course; // of the real game
    Decision decision;
    Bookmark bookmark; // where the decision's step began
    Progress arrival;  // at the decision
    Outline real;      // the state at the bookmark
    Outline imagined;  // the state in the latest deal
    uint64_t deal;
} Belief;

Belief belief_new(Probe *probe); // it ends with the probe

// Plays a real game up to a decision, which is not in the first step. False if that game has no such decision.
bool belief_reach(Belief *belief, Course course, Decision decision);

// Likewise, in the game of this seed and up to a decision that probe_scout picks. It lists that game's moves.
bool belief_scout(Belief *belief, uint64_t seed, GArray *moves);

// Finds a deal that fits, by this seed. False if they are rare.
bool belief_deal(Belief *belief, uint64_t seed);

// How a deal is played out. The seat's own choices do not depend on the seed, so that it can be seen what they earn.
typedef struct {
    uint64_t seed, policy;
    int horizon; // in steps and decisions
    // Optional: alters the imagined state, of which it is given a fresh outline.
    void (*alter)(const Outline *state, const void *context);
    const void *context;
} Playing;

// A difference is plainest, and cheapest to prove, within the nearest horizon that shows it.
enum { NEXT_HORIZON = 4, NEAR_HORIZON = 24, FAR_HORIZON = 2000 };

// What the seat sees from its decision on, what the others see in whatever order, and what the seat gains.
typedef struct {
    GArray *features;
    uint64_t hash;
    double gain;
    bool has_failed;
} Future;

Future future_new(const Probe *probe); // likewise

// Plays the latest deal out.
void belief_play(Belief *belief, const Playing *playing, Future *future);

// Whether futures from two sources differ in their chances.
typedef struct {
    Evidence evidence;
    GArray *levels; // of double: gains that have come up, which are each passed or not
} FutureTest;

FutureTest future_test_new(void);
void future_test_clear(FutureTest *test);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FutureTest, future_test_clear)

// Takes a pair of futures. True once the sources are told apart.
bool future_test_tells(FutureTest *test, Future *one, Future *other);
