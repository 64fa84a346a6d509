// Finds where in its files a script is, and words its errors.
//
// Lua cuts a long chunk name short. So the script's own file is loaded as "script" and its modules as "module1",
// "module2" and so on, and their paths are put into a message only when it leaves the sandbox.
#include "runner/lua/sandbox/core/sandbox.h"

#include "runner/base/text.h"
#include "runner/lua/sandbox/core/contents.h"
#include "runner/lua/sandbox/core/library.h"
#include "runner/lua/sandbox/core/lua_bugs.h"
#include "runner/lua/sandbox/core/source.h"

#include <stdlib.h>
#include <string.h>

#define MODULE_CHUNK "module"

const char REQUIRE_AT_THE_TOP[] = "require works only while a file loads, so call it at the top of the file";

static const char *push_chunk_name(lua_State *lua, int file) {
    return file ? lua_pushfstring(lua, MODULE_CHUNK "%d", file) : lua_pushliteral(lua, "script");
}

static int file_of_chunk(const char *name) {
    return g_str_has_prefix(name, MODULE_CHUNK) ? (int)strtol(name + strlen(MODULE_CHUNK), NULL, 10) : 0;
}

static int number_of_line(int line) { return line & ((1 << LINE_BITS) - 1); }

void sandbox_push_chunk(lua_State *lua, int file) {
    bugs_load_file(lua, file, lua_pushfstring(lua, "=%s", push_chunk_name(lua, file)));
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

char *script_place(const Script *script, int line) {
    const char *path = script_file(script, file_of_line(line))->path;
    return number_of_line(line) ? g_strdup_printf("%s:%d", path, number_of_line(line)) : g_strdup(path);
}

int script_find_line(const Script *script, const char *word, const char *pattern) {
    for (int file = 0; file < script_file_count(script); file++) {
        const char *text = script_file(script, file)->text;
        int line = pattern ? source_find_line(text, word, pattern) : strstr(text, word) != NULL;
        if (line) return line_in_file(file, line);
    }
    return 0;
}

// 0 for a function in C.
static int line_of_frame(lua_State *lua, lua_Debug *frame) {
    lua_getinfo(lua, "Sl", frame);
    return frame->currentline > 0 ? line_in_file(file_of_chunk(frame->short_src), frame->currentline) : 0;
}

int sandbox_current_line(lua_State *lua) {
    lua_Debug frame;
    int line = 0;
    for (int level = 0; !line && lua_getstack(lua, level, &frame); level++) line = line_of_frame(lua, &frame);
    return line;
}

int sandbox_function_line(lua_State *lua, int index) {
    if (!lua_isfunction(lua, index)) return 0;
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    return function.linedefined > 0 ? line_in_file(file_of_chunk(function.short_src), function.linedefined) : 0;
}

int sandbox_fail_at(lua_State *lua, int line, const char *format, ...) {
    lua_pushfstring(lua, line ? "%s:%d: " : "", push_chunk_name(lua, file_of_line(line)), number_of_line(line));
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(lua, format, arguments);
    va_end(arguments);
    lua_concat(lua, 2);
    return lua_error(lua);
}

const char *sandbox_describe(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return lua_pushliteral(lua, "nothing");
    case LUA_TNUMBER:
    case LUA_TBOOLEAN: return luaL_tolstring(lua, index, NULL);
    case LUA_TSTRING: return lua_pushfstring(lua, "the text '%s'", lua_tostring(lua, index));
    default: return lua_pushfstring(lua, "a %s", luaL_typename(lua, index));
    }
}

static int error_as_text(lua_State *lua) {
    if (lua_isstring(lua, 1) || luaL_getmetafield(lua, 1, "__tostring") != LUA_TNIL)
        luaL_tolstring(lua, 1, NULL);
    else if (lua_istable(lua, 1))
        lua_pushfstring(lua, "the script raised an error with a table: %s", contents_push(lua, 1));
    else
        lua_pushfstring(lua, "the script raised an error with %s", sandbox_describe(lua, 1));
    return 1;
}

// The value that the script raised, as the lua command would print it. The call's own thread is dead by now.
static const char *push_error_text(Sandbox *sandbox) {
    lua_State *lua = sandbox->state;
    if (lua_istable(sandbox->thread, -1)) bugs_reserve_stack(sandbox, lua); // for its __tostring
    lua_pushcfunction(lua, error_as_text);
    lua_xmove(sandbox->thread, lua, 1);
    sandbox_renew_budget(lua);
    return lua_pcall(lua, 1, 1, 0) == LUA_OK ? lua_tostring(lua, -1) : "the script raised an error that has no text";
}

// What to add to one of Lua's own messages about a stray character or a nil value.
static char *advise(const Sandbox *sandbox, const char *message) {
    if (g_regex_match_simple("near '<\\\\[12]\\d\\d>'$", message, 0, 0))
        return g_strdup(
            "; outside strings and comments Lua takes only ASCII, so look for a curly quote, an accent, or a "
            "no-break or full-width space");
    if (g_regex_match_simple("\\(global '(os|io|load|dofile|loadfile|package|debug|coroutine)'\\)$", message, 0, 0))
        return g_strdup("; scripts have no files or clock, modules come from require, and math.random needs no seed");
    if (g_str_has_suffix(message, "call a nil value (global 'require')"))
        return g_strconcat("; ", REQUIRE_AT_THE_TOP, NULL);
    g_autofree char *ending = g_strdup_printf(" '%s')", sandbox->missed);
    if (!*sandbox->missed || !g_str_has_suffix(message, ending)) return NULL;
    g_autofree char *help = text_suggest(sandbox->missed, (const char *const *)sandbox->handle_names);
    return g_strdup_printf("; t has no '%s'; %s", sandbox->missed, help);
}

static char *find_cause(Sandbox *sandbox, int status) {
    enum { LONGEST = 400 };
    if (sandbox->abort_reason == TOO_MANY_INSTRUCTIONS)
        return g_strdup_printf(
            "one call ran past the limit of %s instructions; end the loop, or raise `limits: instructions`",
            digits_grouped(sandbox->limits.instructions).text);
    if (sandbox->abort_reason == TOO_SLOW_A_CALL)
        return g_strdup("one call ran for seconds; end the loop, or raise `limits: instructions`");
    bool out_of_memory = status == LUA_ERRMEM || sandbox->abort_reason == OUT_OF_MEMORY;
    if (out_of_memory && sandbox->deep)
        return g_strdup_printf(
            "calls are nested too deeply for the limit of %s MiB; end the recursion, or raise `limits: memory`",
            digits_grouped(sandbox->limits.memory).text);
    if (out_of_memory)
        return g_strdup_printf("the script needs more than the limit of %s MiB; keep less, or raise `limits: memory`",
                               digits_grouped(sandbox->limits.memory).text);
    if (sandbox->abort_reason) return g_strdup(sandbox->abort_reason);
    g_autofree char *start = g_strndup(push_error_text(sandbox), LONGEST);
    g_autofree char *message = text_printable(start), *advice = advise(sandbox, message);
    return g_strconcat(message, advice, NULL);
}

// The line that a message starts with, as in "module2:7: ...", and then the rest of it. Else 0 and the whole message.
static int take_line(const Script *script, const char **message) {
    g_autoptr(GRegex) place =
        g_regex_new("^(?:script|" MODULE_CHUNK "[1-9]\\d{0,2}):([1-9]\\d{0,5}|[1-7]\\d{6}): ", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(place, *message, 0, &match) || file_of_chunk(*message) >= script_file_count(script)) return 0;
    int line = line_in_file(file_of_chunk(*message), (int)strtol(strchr(*message, ':') + 1, NULL, 10));
    *message = strchr(*message, ' ') + 1;
    return line;
}

typedef struct {
    int line, times;      // recursion is at one line many times in a row
    const char *function; // NULL where Lua does not know its name
} Frame;

// The script's frames from the innermost on, as far as they are worth showing. Returns whether that is all of them.
static bool list_frames(lua_State *lua, GArray *frames) {
    enum { MOST_FRAMES = 8, MOST_LEVELS = 1000 };
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        int line = line_of_frame(lua, &frame);
        if (!line) continue;
        Frame *last = frames->len > 1 ? &g_array_index(frames, Frame, frames->len - 1) : NULL;
        bool repeats = last && last->line == line;
        if (level >= MOST_LEVELS || (!repeats && frames->len == MOST_FRAMES)) return false;
        lua_getinfo(lua, "n", &frame);
        if (repeats)
            last->times++;
        else
            g_array_append_vals(frames, &(Frame){line, 1, frame.name}, 1);
    }
    return true;
}

// Such as " (called from rules.lua:9 in score, from game.lua:30)": the frames outside the one that the error names.
static void append_callers(GString *out, const Sandbox *sandbox, int line) {
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    bool complete = list_frames(sandbox->thread, frames);
    guint named = 0;
    while (named < frames->len && g_array_index(frames, Frame, named).line != line) named++;
    guint first = named < frames->len ? named + 1 : 0;
    for (guint at = first; at < frames->len; at++) {
        const Frame *frame = &g_array_index(frames, Frame, at);
        g_autofree char *place = script_place(sandbox->script, frame->line);
        g_autofree char *function = frame->function ? text_excerpt(frame->function) : NULL;
        g_string_append_printf(out, "%s from %s", at == first ? " (called" : ",", place);
        if (function) g_string_append_printf(out, " in %s", function);
        if (frame->times > 1) g_string_append_printf(out, " %d times", frame->times);
    }
    if (first < frames->len) g_string_append(out, complete ? ")" : ", and more)");
}

char *sandbox_explain(Sandbox *sandbox, int status) {
    g_autofree char *cause = find_cause(sandbox, status);
    const char *message = cause;
    int line = take_line(sandbox->script, &message);
    if (!line) line = sandbox_current_line(sandbox->thread);
    GString *out = g_string_new(NULL);
    // An error that was caught and raised again has a line for each time.
    for (int next = line; next || !out->len; next = take_line(sandbox->script, &message)) {
        g_autofree char *place = script_place(sandbox->script, next);
        g_string_append_printf(out, "%s: ", place);
    }
    g_string_append(out, message);
    append_callers(out, sandbox, line);
    return g_string_free(out, false);
}
