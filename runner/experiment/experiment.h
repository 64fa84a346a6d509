// An experiment file, read and checked.
#pragma once

#include "games/game.h"
#include "runner/bots/shelf.h"
#include "runner/experiment/node.h"
#include "runner/lua/sandbox/script.h"
#include "runner/table/grid.h"

typedef enum { METHOD_SIMULATE, METHOD_EXACT, METHOD_BOTH } Method;
extern const char *const method_names[];

// A value, and where it was written; a default has no node.
typedef struct {
    Value value;
    const Node *node;
} Choice;

typedef enum {
    SETTING_WHOLE, // a parameter of the game, `seats`, or an option of a bot
    SETTING_CELL,  // one cell of a card list. Where no node sets it, it has the value that the point's list gives.
} SettingKind;

// The game's parameters come first, in its order.
typedef struct {
    const char *name;
    const Param *param;
    Choice fixed;
    int sweep_place; // of its axis, from 1; or 0 unless it takes several values
    SettingKind kind;
    bool is_foreign; // only other versions of the game have it
    struct {
        int list; // its setting
        int column;
        const char *card, *card_key; // as it was typed, and as it is looked up
        const Node *key;             // where it is first named
    } cell;
} Setting;

// A bot under the name that the file knows it by. Its options are consecutive settings.
typedef struct {
    const char *name;
    const Bot *bot;
    int first_option;
    const Node *node; // where it is first named
    int bans;         // the setting of its option `never`; 0 unless the file names that
} Entrant;

typedef struct {
    int setting;
    GArray *choices;
} Axis;

typedef struct {
    int setting;
    Choice choice;
} Assignment;

typedef struct {
    const char *label;
    GArray *assignments;
    bool is_foreign; // it plays another version of the game, and sets nothing else here
} Case;

// The cases, or an axis. A point's place in the sweep has a digit for each.
typedef struct {
    const Axis *axis; // NULL for the cases
    int size;
    int64_t stride;
    bool is_across; // `find` takes the worst of its values, and chooses none
} Factor;

// Where `item` or `item2` of an expectation is left out.
#define ANY_ITEM INT64_MAX

typedef struct {
    const Node *node;
    Key key;
    GArray *where; // of Assignment
    const char *label;
    double value, within;
} Expectation;

typedef struct {
    Key key;
    double half_width; // 0 where the file asks for no precision
    bool is_chance;
    const Node *node;
} Precision;

typedef enum { GOAL_MAX, GOAL_MIN, GOAL_NEAR } GoalAim;

// What `find` looks for.
typedef struct {
    const Node *node, *item_node;
    Key key;
    GoalAim aim;
    double target;      // to come near
    bool is_fair_share; // the target is then 1 / seats, which `goal_at` fills in
    double within;      // the unit of a miss; 0 if the only goal has none
} Goal;

// A candidate is what `find` chooses: a value of each factor that is not across. Its members are its points.
typedef struct {
    const Node *node; // NULL where the file has no `find`
    GArray *goals;
    int64_t candidates, members;
    int64_t budget; // of trials; 0 for none
    bool searches;  // the sweep is too large to race
} Find;

typedef struct {
    bool on;
    int case_index;  // of the baseline, or -1 for each point's own
    int *axis_picks; // by axis: the baseline's choice, or -1 for each point's own
} Comparison;

typedef struct Courses Courses;

typedef struct Experiment {
    Arena *arena;
    const char *file, *source;
    const char *const *arguments;
    const Node *game_node;
    GArray *scripts; // of Script
    GArray *notes;   // of text: things that are allowed, but may not be meant

    // Of Experiment: the file as read for each version of the game, or just this one. versions.c has the plan.
    GPtrArray *versions;
    int version;
    int game_setting; // or -1. The `word` of each of its values is a version.

    const char *name, *description;
    const Game *game;
    GArray *settings, *entrants, *axes, *cases;
    int seats;       // its setting, or -1. The `word` of each of its values is an entrant.
    GArray *factors; // the cases, and then the axes
    int64_t sweep_size;
    int points;
    const int64_t *listed; // where the sweep is searched: the places of the points, which are a sample of it; else NULL

    int64_t trials, seed, keep;
    Method method;
    bool rules_only, tournament;
    bool lists_strategies, prices_mistakes, counts_choices, counts_draws, measures_suspense;
    bool gives_hints; // `play` sets it
    bool replays_one; // and `replay` this, unless it searches for its trial
    Shelf *shelf;     // from experiment_equip
    Courses *courses; // see courses.h
    // Where --set only picks among swept values and that matters, the experiment without those picks; else NULL.
    struct Experiment *whole;
    void **bot_caches; // for preparation_new
    bool *wanted;      // by series, for metrics and distributions
    Limits limits;
    Precision precision;
    Find find;
    Comparison comparison;
    GArray *expectations, *sections;
} Experiment;

typedef struct {
    const char *file;
    // What the command line overrides, each like --trials=1e6, --seed=2, --method=both, --engine=rules or
    // --set=players=3. Ends with NULL.
    const char *const *arguments;
    // Optional, in place of what is on disk.
    const char *text;
    const GArray *scripts;
    const Game *const *games; // in place of the registry
} Source;

// Checks every point. Gives the first version, which stands for all.
Experiment *experiment_load(const Source *source, GError **error);
void experiment_free(Experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)

static inline Experiment *experiment_version(const Experiment *experiment, int version) {
    return experiment->versions->pdata[version];
}

char *experiment_game_names(const Experiment *experiment); // such as "old.lua, new.lua"

static inline Setting *experiment_setting(const Experiment *experiment, int setting) {
    return &g_array_index(experiment->settings, Setting, setting);
}

static inline const Entrant *experiment_entrant(const Experiment *experiment, int entrant) {
    return &g_array_index(experiment->entrants, Entrant, entrant);
}

static inline Axis *experiment_axis(const Experiment *experiment, guint axis) {
    return &g_array_index(experiment->axes, Axis, axis);
}

static inline bool experiment_simulates(const Experiment *experiment) { return experiment->method != METHOD_EXACT; }
static inline bool experiment_searches(const Experiment *experiment) { return experiment->find.searches; }
static inline bool experiment_solves(const Experiment *experiment) { return experiment->method != METHOD_SIMULATE; }

// Gives its bots a place for the work that they prepare. Else they keep nothing.
void experiment_equip(Experiment *experiment, Shelf *shelf);

bool experiment_names_bot(const Experiment *experiment, const Bot *bot);

// goal.c
Key key_without_any(Key key);                        // ANY_ITEM becomes NO_ITEM
char *goal_name(const Game *game, const Goal *goal); // such as "win(1)"
bool goal_fail_without_item(const Game *game, const Goal *goal, GError **error);

static inline Goal goal_at(Goal goal, const Plan *plan) {
    if (goal.is_fair_share) goal.target = 1.0 / plan->players;
    return goal;
}

// find.c
int64_t find_place(const Experiment *experiment, int64_t candidate, int member);
const char *factor_name(const Experiment *experiment, const Factor *factor); // "label" for the cases
