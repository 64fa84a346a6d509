// Lua bots and Lua games.
#pragma once

#include "games/game.h"
#include "runner/base/arena.h"
#include "runner/base/error.h"

typedef struct Modules Modules;

typedef struct {
    const char *name; // as the experiment names it
    const char *path; // as errors name it
    const char *text;
    Modules *modules; // of a game or a bot; NULL for any other file, and then `require` finds nothing
} Script;

// Where `require` looks, in this order. A module that is found in the game's folder requires others only from there.
typedef enum { FOLDER_OF_SCRIPT, FOLDER_OF_GAME, MODULE_FOLDERS } ModuleFolder;

typedef struct {
    const char *name; // its path within the folder, such as "lib/rules.lua"
    ModuleFolder folder;
    const Script *file;
} Module;

// Reads a module's file. Gives NULL with no error if there is none.
typedef const Script *FindModule(void *context, const Script *script, ModuleFolder folder, const char *name,
                                 GError **error);

struct Modules {
    // Of Module: all that the script requires, itself or through others, in the order in which it first does. The list
    // is made by script_load_bot or script_load_game, and is constant from then on.
    GArray *list;

    FindModule *find; // set to NULL once the list is made
    void *context;

    // Of GBytes or NULL, by file: its repaired bytecode, so that it is compiled once. It is filled along with the list.
    GPtrArray *bytecode;
};

// With nothing listed yet.
Modules *modules_new(Arena *arena, FindModule *find, void *context);

// A script's files are numbered: its own is 0, and its modules follow.
static inline int script_file_count(const Script *script) {
    return 1 + (script->modules ? (int)script->modules->list->len : 0);
}

static inline const Module *script_module(const Script *script, int file) {
    return &g_array_index(script->modules->list, Module, file - 1);
}

static inline const Script *script_file(const Script *script, int file) {
    return file ? script_module(script, file)->file : script;
}

// Names the release of Lua that is running. Whatever is kept from one run to the next depends on it.
const char *script_lua_release(void);

// Each runs the script once, to see what it declares. The script must outlive the result, which the arena owns.
const Bot *script_load_bot(Arena *arena, const Script *script, Limits limits, GError **error);
Game *script_load_game(Arena *arena, const Script *script, const Bot *const *bots, Limits limits, GError **error);

const Script *game_script(const Game *game);

// For what later layers keep as long as the game lasts.
GData **script_game_data(const Game *game);

// Gives a game a metric of the runner's, and returns its number. No plan of the game may have been made yet.
int script_add_metric(Arena *arena, const Game *game, Metric metric, Shape range);

// Likewise for a game with players, and a metric that is named after its aim, as "gap" becomes win.gap.
int script_add_aim_metric(Arena *arena, const Game *game, Metric metric);

// Gives each of these games the metrics of all, in the same order. No plan may have been made yet. In its plans the
// metrics that a script does not have are absent, and it cannot name them.
void script_share_metrics(Arena *arena, const GPtrArray *games);
bool script_has_metric(const Game *game, int metric);

// Makes the narration at this table, whose game is a script, show the state at the start and after each step.
void script_narrate_state(Table *table);
