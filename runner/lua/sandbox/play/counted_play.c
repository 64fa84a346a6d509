#include "runner/lua/sandbox/play/counted_play.h"

#include "runner/lua/sandbox/play/game.h"

static _Thread_local int64_t *instruction_count; // a hook of Lua's is given no data

static void count_instruction(lua_State *lua, lua_Debug *event G_GNUC_UNUSED) {
    ++*instruction_count;
    sandbox_charge(lua, 1);
}

// An error takes the sandbox with it, so it may have to be made again.
bool play_counted(Table *table, uint64_t seed, uint64_t trial, int64_t *instructions) {
    GameInstance *instance = table->instance;
    if (!instance->sandbox) g_free(script_game_start(instance));
    instruction_count = instructions;
    if (instance->sandbox) instance->sandbox->at_each_instruction = count_instruction;
    bool is_sound = table_play(table, seed, trial);
    if (instance->sandbox) instance->sandbox->at_each_instruction = NULL;
    return is_sound;
}
