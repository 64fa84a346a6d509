// A script as a game.
#pragma once

#include "runner/lua/calls/game_limits.h"
#include "runner/lua/calls/messages.h"
#include "runner/lua/calls/state.h"
#include "runner/lua/sandbox/core/pack.h"
#include "runner/lua/sandbox/loading/defaults.h"
#include "runner/table/table.h"

typedef struct {
    Game game;
    const Script *script;
    const Shape *ranges; // by metric, as declared
    int players;         // where the script fixes them; else 0
    int players_param;   // or -1
    int win;             // the metric, or -1 in a game without players
    Defaults defaults;
    GData *data;
} ScriptGame;

// What one table keeps to play a script.
typedef struct {
    const ScriptGame *game;
    Table *table;
    Sandbox *sandbox;
    GBytes *first_state; // NULL until the script has been started
    int step_line;
    Packer packer;
    GPtrArray *action_names; // scratch for t:ask
    GPtrArray *labels;       // of a person's pending decision
    char *display;           // likewise
    bool narrates_state;
    // Optional. Gives a seat to have `imagine` called for it, and then be asked again; or 0 to go on with the step.
    int (*before_step)(Table *table);
    int *add_lines; // by metric with a declared range: where it was last added to
    CallState calls;
} GameInstance;

static inline GameInstance *instance_of(lua_State *lua) { return sandbox_of(lua)->owner; }

// game_public.c. Reads it from the game's table at the top. The names end with NULL; with none, it gives NULL.
const char *const *declared_public(lua_State *lua, Arena *arena);

// game_play.c
void *script_game_open(Table *table);
void script_game_close(void *opened);
void script_game_play(const void *config, Table *table);
char *script_game_start(GameInstance *instance); // makes its sandbox and runs `start`; NULL or an error to free
void script_game_push_start(lua_State *lua);     // of a started game: its step, t.params and a first state
void script_game_push_params(lua_State *lua);    // t.params alone
void script_game_push_handle(lua_State *lua);    // t
bool script_game_push_display(lua_State *lua);   // false if what it pushes is no function
void script_game_push_imagine(lua_State *lua);   // likewise; it makes what the function uses read-only

// For a caller that has called the step itself. Pops its result, checks what it left, and says if the game is over.
bool script_game_end_step(lua_State *lua, int state);

// game_constants.c. Objects up to the given number were made before `start` ran.
void freeze_constants_of_state(lua_State *lua, int state, int params, uint64_t last_before_start);

// game_params.c. While the parameters at this index are guarded, reading a near miss of a name is an error. The guard
// is lifted while the first state is packed, which would take it for a class.
void params_guard(lua_State *lua, int params);
void params_unguard(lua_State *lua, int params);
bool params_are_guarded(lua_State *lua, int table);

// t.params as `start` leaves it, for unpack_graph; to free. Empty if the game fails to start, which it reports itself.
GString *params_pack_for_bots(const Plan *plan);

// game_calls.c. The methods of t raise an error where the table has stopped, to end the step.
extern const luaL_Reg handle_methods[]; // their upvalue maps the metrics' names to their numbers
void check_going(lua_State *lua);

// game_players.c: the rest of those calls, whose arguments are on the stack.
enum { ASK_LEGAL = 3 }; // and then the fields
int script_ask(lua_State *lua, int seat);
int script_show(lua_State *lua, int seat);
int script_say(lua_State *lua);
extern const Ask script_asks[];
void script_push_view(lua_State *lua, const ScriptView *view); // a copy, with its `legal`

// game_screen.c
void screen_prepare_view(lua_State *lua, ScriptView *view, int seat); // of that t:ask: its labels and its display
extern const Screen script_screen;
