// A game whose scripts are running in a runtime, on one thread. Simulation, the stepper, `search` and the tests of
// secrets each play in one.
//
// A session has a table of its own. Chance comes from that table's stream, or from a source that the owner sets there.
// Each seat is played by its bot, unless an overseer decides for it. There are two ways to play:
//
//   Whole trials   table_play on the session's table. It takes the best code that there is. Where the runtime gives up,
//                  the table stops with no failure, and the interpreter must play that trial.
//   Part by part   The functions below, inside session_try. The owner may take snapshots, rewind, and pause the
//                  machine. Where the runtime gives up, a tape (tape.h) finds the script's error, if there is one.
#pragma once

#include "runner/lua/calls/bans.h"
#include "runner/lua/runtime/snapshots.h"

typedef struct Compilation Compilation;
typedef struct Tape Tape;

typedef struct {
    uint64_t bot_seats;       // a bit for each seat, from the lowest, that keeps its bot; the others get `random`
    bool keeps_onlooker;      // of the plan, and its count of `choices`
    bool imagines;            // `imagine` is loaded too, unless the game is open
    const Program *program;   // one that has the scripts; NULL to have it made
    Compilation *compilation; // optional: the code of that program, which is told how whole trials fare
} SessionOptions;

// Registers of a frame, ascending.
typedef struct {
    int count;
    uint16_t registers[];
} LiveList;

typedef struct {
    // Copies of the original's, whose hooks lead here.
    Plan plan;
    Game game;
    Player players[MAX_PLAYERS];

    const Plan *original;
    SessionOptions options;
    Table *table;
    char *obstacle; // why only the interpreter can play the scripts; else NULL, and then the rest is there
    Runtime *rt;
    RtValue first_state;
    Tape *tape;             // while one is being recorded
    const LiveList ***live; // by function and place, once needed: before its call, and then while it waits for results
    Arena *arena;

    // Of whole trials.
    const RtCompiled *code; // NULL while it waits for the compiler
    uint64_t surprises;     // of the tuned code
    bool needs_general_code;
    bool keeps_to_machine; // a bot looks at its frames; set before the first trial
    bool is_replaying;     // a trial that was given up
    uint64_t trials, compiled_trials, handed_back;
} Session;

// The plan must outlive it. It goes with its table, so table_free ends it too.
Session *session_new(const Plan *plan, SessionOptions options);
static inline void session_free(Session *session) { table_free(session->table); }
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

// The table of a session in which the machine plays whole trials; NULL with ODDSMITH_CC=none.
Table *session_open_quick_table(const Plan *plan);

// The session whose table has this plan, as a bot is given it; or NULL.
const Session *session_of(const Plan *plan);

// Sets who decides, or NULL for nobody. A seat that has a bit in `random_seats` may be played at random without asking.
static inline void session_oversee(Session *session, Overseer *overseer, uint64_t random_seats) {
    Runtime *rt = session->rt;
    host_of(rt)->overseer = overseer;
    rt->is_overseen = overseer && overseer->shown;
    for (int at = 0; at < rt->players; at++)
        rt->seats[at].is_direct = random_seats >> at & 1 && !plan_bans(&session->plan, at + 1);
}

// --- Playing part by part

// Each goes back in the runtime, and leaves the table as it is. The first makes all snapshots void.
void session_restart(Session *session);
static inline void session_rewind(Session *session, const Snapshot *snapshot) {
    rt_unwind(session->rt);
    rt_rewind(session->rt, snapshot);
}

typedef enum { TRY_ENDED, TRY_LEFT, TRY_GAVE_UP } TryEnd;

// Runs a function that plays, until it returns, leaves, or the runtime gives up. Tries do not nest.
TryEnd session_try(Session *session, void (*play)(void *context), void *context);
RT_LEAVES void session_leave(Session *session);

// Plays a whole step, in whichever code is in use. True if the game is then over.
bool session_step(Session *session);

// In the machine: plays on in the step that is paused, or else in a new one. Gives what that returns, or TAG_PAUSED.
RtValue session_resume(Session *session);

// Has the script deal anew what the seat cannot know.
void session_imagine(Session *session, int seat);

// --- Looking at the game

// The seat's total of the aim, in FINE_PARTS. More is better.
double session_gain(const Session *session, int seat);

// Whether the game's code has this name anywhere.
bool session_mentions(const Session *session, const char *name);

void session_list_live_registers(Session *session, const Function *function);

// Those that the game may yet read, of a frame that is about to make a call or is waiting for its results.
static inline const LiveList *session_live_registers(Session *session, const Frame *frame, bool is_waiting) {
    const Function *function = frame->function;
    if (!session->live[function->index]) session_list_live_registers(session, function);
    return session->live[function->index][2 * (frame->at - function->code) + is_waiting];
}

// Each gives text to free. A place is such as "pig.lua:12": where `imagine` begins, or where the machine is.
char *session_imagine_place(const Session *session);
char *session_place(const Session *session);

// The place and the reason of the obstacle or of giving up, around a verdict such as "search cannot look ahead".
char *session_refusal(const Session *session, const char *verdict);
