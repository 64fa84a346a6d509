// Learns a policy by playing. The result depends only on the points and the options: not on the threads, the
// instruction set or the compiler, nor on where practice was stopped and taken up again.
#pragma once

#include "runner/bots/learned/network/policy.h"
#include "runner/solve/model/monitor.h"

// One setting of the game. All of a practice have the same Game. The bot is told the values in which they differ.
typedef struct {
    const Plan *plan;
    uint64_t seats;     // those of the bot, a bit for each. Unless it exploits, it practises in all.
    const Plan *taught; // the same point with the teacher in every seat; or NULL, if there is none
} PracticePoint;

typedef struct {
    int64_t decisions;
    int guide, guide_sign; // a metric, and 1 or -1; the sign is 0 for none
    bool exploits;         // the other seats keep their bots, which must be ready to play
    uint64_t seed;
} PracticeOptions;

// The mean of the aim for one seat, as the metric has it, in games that take the seats and the points in turn.
typedef struct {
    int64_t decisions; // that it had learnt from
    double value, ci_low, ci_high;
} CurvePoint;

typedef enum {
    OPPONENT_NONE, // it has every seat, since it plays alone or the seats are no rivals
    OPPONENT_RANDOM,
    OPPONENT_TEACHER,
    OPPONENT_TABLE, // the bots that it exploits
} Opponent;

enum { CURVE_POINTS = 11 };

typedef struct {
    Opponent opponent;
    CurvePoint curve[CURVE_POINTS]; // before practice, and after each tenth
    int curve_count;
    int64_t decisions, games;
    // Of the games in the last quarter of practice: how many had a winner (where it exploits: how many it won), and
    // how many were given up as endless.
    int64_t late_games, late_wins, late_endless;

    // The rest is known once practice is over.
    bool lacks_wins; // it plays to win, and all but never met a win
    // What a seat gains, on the same deals, by the finished bot over the one that had 70% of the practice. Any rivals
    // are that earlier bot too, unless it exploits. More is better, whatever the aim.
    CurvePoint late_gain;
    bool is_improving; // that gain is beyond chance, and large enough to matter
    bool mixes;        // it draws among its actions, since firm play was found to be open to attack
} PracticeReport;

typedef struct Practice Practice;

// Quick. The points are copied, and their plans must outlive it.
Practice *practice_new(const PracticePoint *points, int count, PracticeOptions options, int threads);
void practice_free(Practice *practice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Practice, practice_free)

// Before its first batch. It plays in this code if that has all its scripts, and then compiles nothing.
typedef struct Compilation Compilation;
void practice_lend_compilation(Practice *practice, Compilation *compilation);

// Does a batch, which mostly takes some tens of milliseconds. False if there was nothing left to do, or with the halt
// set: HALT_DECLINED for a teacher's error, or a game with no aim, past a limit, or open with a secret; else
// HALT_FAULT.
bool practice_advance(Practice *practice, Halt *halt);
bool practice_is_over(const Practice *practice);
double practice_share(const Practice *practice); // that is done, from 0 to 1
const PracticeReport *practice_report(const Practice *practice);

// All its state between two batches. Restoring needs a new practice of the same points and options, and is false,
// leaving it new, if the bytes are not such a state.
GBytes *practice_save(const Practice *practice);
bool practice_restore(Practice *practice, GBytes *bytes);

// Once it is over. The caller frees it.
Policy *practice_policy(const Practice *practice);
