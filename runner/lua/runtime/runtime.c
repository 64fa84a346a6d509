// A runtime's life, its calls, and its ways of giving up.
#include "runner/lua/runtime/handle.h"
#include "runner/lua/runtime/machine.h"
#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"

// Lua allows 200 calls from C inside each other, and a million slots of stack. Each slot is also reckoned at this many
// bytes of the limit on memory, which covers its frame and text that is never built.
enum { MOST_NESTING = 50, MOST_SLOTS = 16384, BYTES_FOR_A_SLOT = 2048 };

// A solver writes the first slots and frames back for every transition, and a write across two pages is very slow.
enum { PAGE = 4096, FRAME_PAGES = (MOST_SLOTS / FRAME_SLOTS + 2) * sizeof(Frame) / PAGE + 1 };

// The interpreter charges a hundred instructions at a time.
enum { FUEL_MARGIN = 200 };

#define RT_BUILTIN_ROW(home, lower_home, name, results)                                                                \
    {HOME_##home, #name, "rt_" #lower_home "_" #name, results, rt_##lower_home##_##name},
#define RT_CALL_ROW(name, role, results, ...) {HOME_HANDLE, #name, "rt_handle_" #name, results, rt_handle_##name, role},
const RtBuiltinInfo rt_builtins[BUILTIN_COUNT] = {RT_BUILTINS(RT_BUILTIN_ROW) CALLS(RT_CALL_ROW)};

const char *const rt_home_names[HOME_HANDLE] = {"_G", "math", "string", "table", "utf8"};

int rt_find_builtin(RtHome home, const char *name) {
    for (int builtin = 0; builtin < BUILTIN_COUNT; builtin++)
        if (rt_builtins[builtin].home == home && strcmp(rt_builtins[builtin].name, name) == 0) return builtin;
    return NO_BUILTIN;
}

_Static_assert((int)MOST_SEATS == MAX_PLAYERS, "generated code has no game.h");

Runtime *runtime_new(const Program *program, Table *table) {
    const Plan *plan = table->plan;
    Arena *owned = arena_new();
    RtHost *host = arena_zeros(owned, RtHost, 1);
    Runtime *rt = &host->base;
    rt->fuel = rt->full_fuel = plan->limits.instructions - FUEL_MARGIN;
    rt->side = SIDE_GAME;
    rt->players = plan->players;
    rt->chance = &table->chance;
    host->owned = owned;
    host->program = program;
    host->table = table;
    host->memory = (Memory){.importing = true,
                            .touched = arena_array(owned, sizeof(Touched)),
                            .patches = arena_array(owned, sizeof(Patch)),
                            .waiting = arena_array(owned, sizeof(RtValue))};
    host->scratch = arena_string(owned);
    host->actions = arena_array(owned, sizeof(int));
    host->action_names = arena_keep(owned, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    host->message = arena_string(owned);
    host->image = arena_array(owned, sizeof(RtValue));
    host->full_stack = (int32_t)MIN((plan->limits.memory << 20) / BYTES_FOR_A_SLOT, MOST_SLOTS);
    host->stack = arena_keep(owned, g_aligned_alloc(MOST_SLOTS, sizeof(RtValue), PAGE), g_aligned_free);
    host->stack_end = host->stack + host->full_stack;
    host->frames = arena_keep(owned, g_aligned_alloc(FRAME_PAGES, PAGE, PAGE), g_aligned_free);
    host->calls.win = -1;
    host->bots = arena_zeros(owned, BotImage, plan->players);
    host->unknown_functions = arena_array(owned, sizeof(char *));
    rt_open_texts(rt);
    rt_unwind(rt);
    return rt;
}

void runtime_free(Runtime *rt) {
    RtHost *host = host_of(rt);
    rt_close_texts(rt);
    rt_forget_touched(&host->memory);
    call_state_clear(&host->calls);
    arena_free(host->owned);
}

void rt_use_code(Runtime *rt, const RtCompiled *code) {
    RtHost *host = host_of(rt);
    host->code = code;
    for (guint at = 0; at < host->image->len; at++) {
        RtValue object = g_array_index(host->image, RtValue, at);
        if (object.tag == TAG_CLOSURE) rt_as_closure(object)->entry = entry_of(rt, rt_as_closure(object)->function);
    }
}

bool rt_play(Runtime *rt, bool is_once) {
    const RtHost *host = host_of(rt);
    RT_ASSERT(rt->side == SIDE_GAME && rt->stack_left == host->full_stack && host->nesting == 0);
    if (host->code && host->code->play && rt_runs(host->step, host->code->step_function))
        return host->code->play(rt, rt_as_closure(host->step), host->state, is_once);
    do {
        rt_tidy(rt);
        rt_begin_step(rt);
        if (rt_is_over(rt, rt_invoke(rt, host->step, (RtValue[]){host->state, RT_HANDLE}, 2))) return true;
    } while (!is_once);
    return false;
}

void rt_unwind(Runtime *rt) {
    RtHost *host = host_of(rt);
    host->stack_top = host->stack;
    host->frame = host->frames;
    host->protection = NULL;
    host->nesting = 0;
    host->may_retry = host->was_surprised = false;
    host->scratch->len = 0;
    rt->stack_left = host->full_stack;
    rt->side = SIDE_GAME;
    if (RT_UNLIKELY(rt->filled_menus)) rt_forget_menus(rt);
    for (; rt->summed; rt->summed &= rt->summed - 1) rt->sums[__builtin_ctzll(rt->summed)] = 0;
}

char *rt_place(Runtime *rt) {
    const Frame *frame = host_of(rt)->frame;
    return frame > host_of(rt)->frames ? g_strdup_printf("%s:%d", frame->function->path, frame->at->line) : NULL;
}

void rt_give_up(Runtime *rt, const char *reason) {
    host_of(rt)->reason = reason;
    _longjmp(host_of(rt)->escape, 1);
}

void rt_fault(Runtime *rt) {
    rt_give_up(rt, "it catches one of Lua's own errors; test the value first, or use `error` or `assert`");
}

void rt_out_of_fuel(Runtime *rt) {
    rt_give_up(rt, "it comes near the limit on instructions; raise `limits: instructions`");
}

void rt_too_deep(Runtime *rt) { rt_give_up(rt, "its calls are nested too deeply"); }

void rt_too_many_results(Runtime *rt) { rt_give_up(rt, "it passes on thousands of values at once"); }

void rt_stop_borrowing(Runtime *rt) {
    host_of(rt)->may_retry = rt->seat->borrows;
    rt->seat->borrows = false;
    rt_give_up(rt, "the bot changes or keeps what it is shown");
}

void rt_be_surprised(Runtime *rt) {
    host_of(rt)->was_surprised = true;
    rt_give_up(rt, "its tuned code does not fit");
}

void rt_nest(Runtime *rt) {
    if (++host_of(rt)->nesting > MOST_NESTING) rt_too_deep(rt);
}

RtValue *rt_push(Runtime *rt, int count) {
    RtHost *host = host_of(rt);
    if (count > host->stack_end - host->stack_top) rt_too_deep(rt);
    host->stack_top += count;
    return host->stack_top - count;
}

static RtValue call_with_two_parts(Runtime *rt, RtValue function, const RtValue *first, int first_count,
                                   const RtValue *second, int second_count) {
    RtValue *arguments = rt_push(rt, first_count + second_count);
    for (int at = 0; at < first_count; at++) arguments[at] = first[at];
    for (int at = 0; at < second_count; at++) arguments[first_count + at] = second[at];
    RtValue result = rt_invoke(rt, function, arguments, first_count + second_count);
    host_of(rt)->stack_top = arguments;
    return result;
}

RtValue rt_call_with_many(Runtime *rt, RtValue function, const RtValue *arguments, int count) {
    return call_with_two_parts(rt, function, arguments, count, rt->results, rt->result_count);
}

RtValue rt_call(Runtime *rt, RtValue function, const RtValue *arguments, int count) {
    RtHost *host = host_of(rt);
    RtValue result;
    rt_nest(rt);
    if (function.tag == TAG_CLOSURE)
        result = rt_as_closure(function)->entry(rt, rt_as_closure(function), arguments, count);
    else if (function.tag == TAG_BUILTIN && function.bits < BUILTIN_COUNT)
        result = rt_builtins[function.bits].run(rt, arguments, count);
    else if (function.tag == TAG_BUILTIN)
        rt_give_up(rt, g_array_index(host->unknown_functions, char *, function.bits - BUILTIN_COUNT));
    else if (function.tag == TAG_TABLE)
        result = call_with_two_parts(rt, rt_metamethod(rt_as_table(function)->meta, TEXT_CALL), &function, 1, arguments,
                                     count);
    else
        rt_fault(rt);
    host->nesting--;
    return result;
}
