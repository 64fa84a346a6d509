// A game's declaration `public`: the fields of its state that every seat may know, although no view shows them.
#include "runner/lua/sandbox/play/game.h"

#include "runner/base/text.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/core/source.h"
#include "runner/lua/sandbox/loading/declare.h"

#define USAGE "public must be a list of names of the state's fields, such as public = {\"discard\"}"

// Every word of the script's code, outside its comments and strings. Ends with NULL.
static const char *const *words_of(const Script *script, Arena *arena) {
    GArray *words = arena_array(arena, sizeof(char *));
    for (int file = 0; file < script_file_count(script); file++) {
        char *code = arena_own(arena, source_code(script_file(script, file)->text)), *rest;
        g_strcanon(code, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", ' ');
        for (char *word = strtok_r(code, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
            g_array_append_val(words, word);
    }
    return (const char *const *)(void *)words->data;
}

// Whether it stands in quotes somewhere besides the declaration, as in state["draw pile"].
static bool is_quoted_again(const Script *script, const char *name) {
    int count = 0;
    for (int file = 0; file < script_file_count(script); file++) {
        const char *text = script_file(script, file)->text;
        for (const char *at = text; *name && (at = strstr(at, name)); at++)
            count += at > text && (at[-1] == '"' || at[-1] == '\'') && at[strlen(name)] == at[-1];
    }
    return count > 1;
}

// A field may not exist until late in a game, so a name is held against the script's text and not against a state.
static void check_name(lua_State *lua, Arena *arena, const char *const *words, const char *name) {
    if (g_strv_contains(words, name) || is_quoted_again(sandbox_of(lua)->script, name)) return;
    const char *shown = arena_own(arena, text_excerpt(name));
    if (strpbrk(name, ".["))
        declared_fail(lua, "public",
                      "public has the path '%s'; give only the field's own name, which counts at any depth", shown);
    int nearest = text_nearest(name, words);
    declared_fail(lua, "public", "public names '%s', and the script has no such field; %s", shown,
                  nearest < 0 ? "if the script makes that name up, give the field that holds it"
                              : arena_format(arena, "did you mean '%s'?", words[nearest]));
}

const char *const *declared_public(lua_State *lua, Arena *arena) {
    int top = lua_gettop(lua), type = lua_getfield(lua, top, "public");
    // A function of that name is the script's own.
    if (type == LUA_TNIL || type == LUA_TFUNCTION) {
        lua_settop(lua, top);
        return NULL;
    }
    if (type != LUA_TTABLE) declared_fail(lua, "public", USAGE ", not %s", sandbox_describe(lua, -1));
    const char *const *words = words_of(sandbox_of(lua)->script, arena);
    lua_Integer count = library_sorted_keys(lua, top + 1);
    const char **names = arena_zeros(arena, const char *, count + 1);
    for (lua_Integer at = 0; at < count; at++, lua_pop(lua, 1)) {
        if (lua_geti(lua, top + 1, at + 1) != LUA_TSTRING) declared_fail(lua, "public", USAGE);
        names[at] = arena_text(arena, lua_tostring(lua, -1));
        check_name(lua, arena, words, names[at]);
    }
    lua_settop(lua, top);
    return count ? names : NULL;
}
