// What the runner needs to know of a kind of bot for Lua games, beside how it plays. register.c lists the families.
#pragma once

#include "games/game.h"
#include "runner/base/arena.h"
#include "runner/bots/shelf.h"
#include "runner/solve/model/monitor.h"
#include "runner/table/results.h"
#include "runner/table/table.h"

typedef struct PracticeCourse PracticeCourse;

// What an experiment asks of the bots at one plan.
typedef struct {
    const Plan *plan;
    const char *game_key;  // equal for plans with the same rules, parameters and bans
    const char *table_key; // and the same bots
    bool judges;           // the best play is wanted, to price decisions by

    // These are the same for all plans of an experiment.
    const bool *wanted; // by series, as in a Table
    bool solves, lists_strategies, prices_mistakes, gives_hints, measures_suspense;
    double trials; // that are meant to be played, in all
    Shelf *shelf;  // for work that is worth keeping

    PracticeCourse *const *courses; // by seat, from 0, where `learned` sits; only `open` may read it
    // Whether its tables measure suspense, and the course that forecasts where the solver cannot.
    bool forecasts;
    PracticeCourse *forecasting;
} Brief;

// Follows the games at a table, whoever plays them. It is made before the first choice of a trial.
typedef struct Forecaster Forecaster;
struct Forecaster {
    void (*see)(Forecaster *forecaster, int seat, const Event *event); // the seat may be EVERY_SEAT
    // Of each decision in turn, before the seat chose the action at this place. Sets the chance to win of that seat,
    // and of any other that it knows. Chances are by seat, from 0.
    void (*reckon)(Forecaster *forecaster, int seat, const View *view, int place, double *chances);
    void (*free)(Forecaster *forecaster);
    const double *shares; // the chances before anything has happened; NULL for equal ones
};

// Every hook is optional. In `seats`, seat N has bit N - 1 if it has one of the family's bots.
typedef struct {
    const Bot *const *bots;  // ends with NULL
    int revision;            // raised whenever one of them plays otherwise, so that stored work is not reused
    bool needs_general_code; // it plays games of its own, to which compiled code cannot be tuned

    // Before any plan is made. `is_named` says whether the experiment names one of the bots.
    void (*add_metrics)(Arena *arena, const Game *game, bool is_named, bool prices_mistakes);
    // For every plan. Shapes the family's metrics. False, through plan_refuse, if its seats cannot play.
    bool (*check_plan)(Plan *plan, uint64_t seats);
    // A slower test, made once for the same rules and seats, of which there are some. Gives a refusal to free, or NULL.
    char *(*check_rules)(const Plan *plan, uint64_t seats);

    // Work that comes before play. A family has the middle three or none; see preparation.h.
    void *(*open_cache)(Arena *arena);                              // what the experiment's plans share
    void *(*open)(void *cache, const Brief *brief, uint64_t seats); // quickly; NULL if the plan needs no work
    void (*prepare)(void *work, Monitor *monitor, Halt *halt);      // sets the halt if it fails or is cancelled
    void (*close)(void *work);
    // The plan's exact results, once the work is prepared. NULL if the monitor was cancelled. Without this hook, the
    // game is solved like any other.
    ResultSet *(*answer)(const Brief *brief, Monitor *monitor);

    // Where the brief judges: what looks on at each table, and what puts its counts into words after the trials.
    Onlooker *(*open_onlooker)(Table *table);
    void (*list_mistakes)(void *work, ResultSet *simulated);

    // From work that was opened for no seats, with a brief that judges and forecasts.
    Forecaster *(*open_forecaster)(void *work, Table *table);
} BotFamily;
