// The contract between a game and the runner. docs/architecture.md walks through it.
#pragma once

#include "games/core/answers.h"
#include "games/core/bot.h"
#include "games/core/kernel.h"
#include "games/core/metric.h"
#include "games/core/param.h"
#include "games/core/table.h"

enum { MAX_PLAYERS = 64 };

typedef struct Game Game;
typedef struct Onlooker Onlooker;

typedef struct {
    int64_t steps;         // decisions or script steps in one trial
    int64_t instructions;  // in one call of a script
    int64_t memory;        // of one script, in MiB
    int64_t states;        // that a solver may visit
    int64_t strategy_rows; // stored for one point
    double neglect;        // the chance of the play that it may leave out
} Limits;

typedef struct {
    const char *name;
    const Bot *bot;
    const Value *options;
    const Value *bans; // its option `never`, or NULL
} Player;

// What an ending with no winner is worth to a seat that plays to win; see runner/table/endings.h.
typedef enum { NO_WINNER_UNDECLARED, NO_WINNER_DRAW, NO_WINNER_LOSS } NoWinner;

// What the players of a script want, and may know.
typedef struct {
    int metric;
    int sign;         // 1 where more is better, and -1 where less is
    bool is_declared; // else it is `win`
    bool is_open;     // every seat may know all that has happened
    bool can_imagine; // the script can deal anew what a seat does not know
    // The fields that every seat may know although no view shows them. Ends with NULL; or is NULL, if there are none.
    const char *const *public_names;
    NoWinner no_winner;
    // The metrics that are named after it, in an experiment that has use for them; else 0.
    int gap, loss, mistakes, drawn;
    // Likewise choices.taken and suspense, which choices.count, choices.made and suspense.opening follow.
    int choices, suspense;
} Aim;

// A game at one point. It is constant once prepared, and shared by all threads.
struct Plan {
    // Given to `prepare`.
    const Game *game;
    const Value *params; // in the order of the game's table
    Limits limits;
    bool simulating; // trials will be played
    bool checking;   // only the checks and the shapes are wanted, so costly precomputation can be skipped

    // Filled by `prepare`.
    const void *config;       // the game's own, from plan_memory
    Shape *shapes;            // one for each metric
    const Kernel *kernel;     // NULL where the rules must play
    int actions;              // the most legal actions that a decision can have
    int players;              // through plan_seat
    const Player *seats;      // likewise
    const Value *const *bans; // likewise: by seat, for whoever sits there; NULL if there are none at all

    // The runner's own.
    void *preparation; // what its bots work out before they play, or NULL
    Onlooker *(*open_onlooker)(Table *table);
    // Optional: a table that plays the same trials sooner but may stop in any, or NULL. It starts no compiler.
    Table *(*open_quick_table)(const Plan *plan);
    struct Rehearsals *rehearsals; // what they have found so far; see runner/table/endings.h
};

void *plan_memory(Plan *plan, size_t size); // zeroed, and freed with the plan

// Seats the bots of the `seats` parameter, which the runner adds to every game that has bots. False if refused.
bool plan_seat(Plan *plan, int players);
bool plan_all_seats(const Plan *plan, const Bot *bot);

// Refuses the point, at the place in the file where a parameter, or entry `index` of it, was set. Returns false.
enum { SEATS_PARAM = -1, WHOLE_VALUE = -1 };
bool plan_refuse(Plan *plan, int param, int index, const char *format, ...) G_GNUC_PRINTF(4, 5);

// How a person plays in the terminal.
typedef struct {
    const char *guide; // shown once: the rules in brief, and what to type
    // Draws what the seat sees, ending with a prompt and no line break. NULL in a Lua game, which the runner lays out.
    void (*draw)(const Seat *seat, const View *view, GString *out);
    // Optional; without it people type the action's number. Reads a trimmed line into an action, which the runner
    // checks for legality. Or returns false, with a complaint or an answer in `reply`, and the person is asked again.
    bool (*read)(const Seat *seat, const View *view, const char *line, int *action, GString *reply);
    // With several people at the keyboard: each has the screen alone, unless nothing is hidden. A race has only one.
    enum { SCREEN_HAS_SECRETS, SCREEN_IS_OPEN, SCREEN_IS_FOR_ONE } sharing;
} Screen;

typedef enum { GAME_NATIVE, GAME_SCRIPT } GameKind;

struct Game {
    GameKind kind;
    const char *name;
    const char *help;
    int revision; // raised whenever a trial or an exact value changes, so that stored work is not reused
    const Param *params;
    const Metric *metrics;

    // Checks across parameters, and fills the plan. False, through plan_refuse, if the point makes no sense.
    bool (*prepare)(Plan *plan);
    // The rules of one trial.
    void (*play)(const void *config, Table *table);
    // Optional: exact values at full size. Without it the rules are enumerated.
    void (*solve)(const Plan *plan, Answers *answers);

    // For games with seats.
    const Bot *const *bots; // ends with NULL; the first is the default
    const Ask *asks;
    const EventKind *events;
    const Field *setup; // what scripts are told of the config
    const Screen *screen;

    // Sets of values, each a YAML mapping, on which the conformance test holds the game's answers against each
    // other. Both lists end with NULL.
    const char *const *small_points; // small enough to enumerate
    const char *const *edge_points;  // on both sides of every edge where the kernel or the solver changes course

    // For scripts.
    Aim aim;                     // in one with players
    const char *digest;          // of the text and its modules
    void *(*open)(Table *table); // once for many trials
    void (*close)(void *instance);
};

// The built-in games. Ends with NULL.
extern const Game *const registered_games[];
