// Plays a game in the machine with every draw and choice fixed by a seed, so that it can be played again with one of
// them changed.
//
// A *move* is a draw or a choice. Its outcome depends only on the seed and on which move of which step it is, and not
// on the order of the list that it is drawn from. So two games that have parted stay as alike as they can.
#pragma once

#include "runner/lua/secrets/outline.h"

// How the moves of a game come out.
typedef struct {
    uint64_t seed;
    uint64_t own_seed;   // for the choices of the probe's seat
    uint64_t changed;    // a move that comes out otherwise than the seed says; or 0
    uint64_t other_seed; // for that move; or, if there is none and this is not 0, for half of the moves
} Course;

static inline Course course_of(uint64_t seed) { return (Course){seed, ~seed}; }

typedef struct {
    uint64_t id;
    int step, outcomes;
    int seat;      // that chooses; 0 for a draw
    CallRole role; // of the builtin that was last called
    const Function *function;
    const Instruction *site;
} Move;

typedef struct {
    int step;
    int number;  // among the decisions of the probe's seat, from 1
    guint moves; // before it
} Decision;

// How far a game has come.
typedef struct {
    int step, decisions, sightings; // the last two are of the probe's seat
    int span;                       // steps and decisions of all seats
    uint64_t seen;                  // stands for all that the probe's seat has seen
    uint64_t chosen;                // and for all choices that were not forced
} Progress;

// A game as a step begins.
typedef struct {
    Snapshot snapshot;
    Progress progress;
} Bookmark;

typedef struct Probe Probe;

// Where a play stops, and what it notes on the way. A limit of 0 is none.
typedef struct {
    int step;     // before this one
    int decision; // at this one of the probe's seat, once it has seen the view
    int span;
    GArray *moves, *decisions; // of the latter, only those that leave a choice
    // Optional. `seat` may be EVERY_SEAT, and `legal` is NULL for an event.
    void (*sees)(void *context, int seat, const RtTable *legal, RtValue fields);
    void (*chose)(void *context, RtValue action); // the probe's seat
    void (*calls)(void *context);                 // the game, its library or `t`
    void (*arrives)(void *context);               // at `decision`; with this hook the play goes on
    void *context;
} Watch;

// Decisions are sought among the first 2, 4, 8, ... of a game.
enum { DEPTHS = 9 };

struct Probe {
    Overseer overseer;
    ChanceSource source;
    Session *session;
    Runtime *rt;     // the session's
    Outline scratch; // for the caller
    Bookmark start;
    int64_t work;             // so far, in about as many instructions; it stands in for the clock
    int64_t work_on_suspects; // the part of it that a test has spent on judging what it found
    int seat;                 // whose knowledge is in question; EVERY_SEAT for that of all together

    int64_t work_at_depth[DEPTHS], scouted_at;
    int depth; // of the latest scouting

    // The play that is going on.
    Course course;
    Progress progress;
    const Watch *watch;
    int counts[MAX_PLAYERS + 1]; // of the moves in this step, by seat
    bool is_imagining;
    CallRole role;
    GArray *untaken; // of RtSlot: what is left of the list that the call takes from
    GArray *lots;
};

// NULL if the machine cannot play the game, which its bots then report.
Probe *probe_new(const Plan *plan);
static inline void probe_free(Probe *probe) { session_free(probe->session); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)

// Each of these ends with the probe.
#define probe_array(probe, Type) arena_array((probe)->session->arena, sizeof(Type))
static inline Bookmark bookmark_new(const Probe *probe) { return (Bookmark){{arena_string(probe->session->arena)}}; }

// Turns to a seat, and drops what earlier games have left. Their bookmarks and outlines are then void.
void probe_renew(Probe *probe, int seat);

// Suspects that turn out harmless have an allowance of their own, three times as large, so that they seldom end a test.
static inline bool probe_may_go_on(const Probe *probe, int64_t allowance) {
    return probe->work - MIN(probe->work_on_suspects, 3 * allowance) < allowance;
}

void probe_bookmark(Probe *probe, Bookmark *bookmark);
void probe_return(Probe *probe, const Bookmark *bookmark, Course course);

// As session_gain, since the last return or since the gains were forgotten. Amounts such as thirds are rounded, so
// equal totals may differ in their last digits, which this drops.
static inline double probe_gain(const Probe *probe, int seat) { return (float)session_gain(probe->session, seat); }
static inline void probe_forget_gains(Probe *probe) { totals_reset(&probe->session->table->totals); }

// Plays on from the start of a step, until the game ends or the watch leaves it.
TryEnd probe_play(Probe *probe, const Watch *watch);

// As session_try, and counts the work.
TryEnd probe_try(Probe *probe, void (*run)(void *context), void *context);

// Calls `imagine` for the probe's seat. False if it fails, which search reports when it gets there.
bool probe_imagine(Probe *probe);

// Plays the start of a game by this seed, lists its moves, and picks one of its decisions from `first_step` on. Each
// depth gets as much work, so early decisions are picked most. False if there is none.
bool probe_scout(Probe *probe, uint64_t seed, int first_step, GArray *moves, Decision *decision);

// Stands for all that the public fields hold from this step up to a decision, however briefly.
uint64_t probe_public_history(Probe *probe, Course course, int step, int decision);

// Such as "cards.lua:12"; to free.
char *move_place(const Move *move);
