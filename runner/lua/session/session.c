#include "runner/lua/session/parts.h"

#include "runner/lua/program/flow.h"
#include "runner/lua/runtime/machine.h"
#include "runner/lua/runtime/memory.h"
#include "runner/lua/sandbox/image/image.h"
#include "runner/lua/session/compilation.h"
#include "runner/lua/session/tape.h"

static const char LEFT[] = "the game was left";

static void close_session(void *instance) {
    Session *session = instance;
    Compilation *compilation = session->options.compilation;
    if (compilation) {
        compilation->trials += session->trials;
        compilation->compiled_trials += session->compiled_trials;
        compilation->handed_back += session->handed_back;
    }
    g_clear_pointer(&session->rt, runtime_free);
    arena_free(session->arena);
    g_free(session->obstacle);
    g_free(session);
}

const Session *session_of(const Plan *plan) {
    return plan->game->close == close_session ? (const Session *)plan : NULL;
}

static void seat_players(Session *session) {
    // In a Lua game the runtime calls the scripts itself.
    static const Bot absent = {.kind = BOT_SCRIPT};
    for (int at = 0; at < session->plan.players; at++) {
        Player *player = &session->players[at];
        *player = session->options.bot_seats >> at & 1 ? session->original->seats[at]
                                                       : (Player){random_bot.name, &random_bot};
        if (player->bot->kind == BOT_SCRIPT)
            player->bot = session->game.kind == GAME_SCRIPT ? &absent : &script_seat_bot;
    }
    session->plan.seats = session->players;
}

static const Program *make_program(Session *session) {
    const Plan *plan = session->original;
    const Bot *bots[MAX_PLAYERS];
    int count = 0;
    for (int at = 0; at < plan->players; at++)
        if (session->options.bot_seats >> at & 1) bots[count++] = plan->seats[at].bot;
    Program *program = image_program(plan->game, bots, count);
    return program ? arena_keep(session->arena, program, (GDestroyNotify)program_free) : NULL;
}

// Gives the obstacle, if there is one.
static char *load(Session *session) {
    const Program *program = session->options.program ? session->options.program : make_program(session);
    if (!program) return g_strdup("this Lua's bytecode is not that of Lua 5.4");
    session->live = arena_zeros(session->arena, const LiveList **, program->functions->len);
    session->rt = runtime_new(program, session->table);
    host_of(session->rt)->imagines = session->options.imagines && !session->game.aim.is_open;
    if (session->game.kind == GAME_NATIVE) script_seats_open(session);
    char *obstacle = image_load(session->rt, session->original, session->options.bot_seats);
    session->first_state = host_of(session->rt)->state;
    return obstacle;
}

Session *session_new(const Plan *plan, SessionOptions options) {
    if (session_of(plan)) plan = session_of(plan)->original;
    Session *session = g_new(Session, 1);
    *session = (Session){*plan, *plan->game, .original = plan, options, .arena = arena_new()};
    session->game.play = session_play_trial;
    session->game.open = NULL;
    session->game.close = close_session;
    session->plan.game = &session->game;
    if (!options.keeps_onlooker) session->plan.open_onlooker = NULL;
    if (!options.keeps_onlooker) session->game.aim.choices = 0;
    seat_players(session);
    session->table = table_new(&session->plan);
    session->table->instance = session;
    session->obstacle = load(session);
    return session;
}

Table *session_open_quick_table(const Plan *plan) {
    return build_is_disabled() ? NULL : session_new(plan, (SessionOptions){UINT64_MAX})->table;
}

void session_restart(Session *session) {
    Runtime *rt = session->rt;
    rt_unwind(rt);
    rt_restore(rt);
    rt->fuel = rt->full_fuel;
    rt->steps_left = session->plan.limits.steps;
    host_of(rt)->state = session->first_state;
}

TryEnd session_try(Session *session, void (*play)(void *context), void *context) {
    if (_setjmp(host_of(session->rt)->escape)) return host_of(session->rt)->reason == LEFT ? TRY_LEFT : TRY_GAVE_UP;
    play(context);
    return TRY_ENDED;
}

void session_leave(Session *session) { rt_give_up(session->rt, LEFT); }

bool session_step(Session *session) {
    if (RT_UNLIKELY(session->tape)) tape_note(session->tape, 0);
    return rt_play(session->rt, true);
}

RtValue session_resume(Session *session) {
    Runtime *rt = session->rt;
    const RtHost *host = host_of(rt);
    if (host->frame > host->frames) return machine_resume(rt);
    rt_begin_step(rt);
    return rt_invoke(rt, host->step, (RtValue[]){host->state, RT_HANDLE}, 2);
}

void session_imagine(Session *session, int seat) {
    Runtime *rt = session->rt;
    const RtHost *host = host_of(rt);
    if (RT_UNLIKELY(session->tape)) tape_note(session->tape, seat);
    rt->fuel = rt->full_fuel;
    RtValue result = rt_invoke(rt, host->imagine, (RtValue[]){host->state, rt_integer(seat), RT_HANDLE}, 3);
    if (result.tag == TAG_TABLE && result.bits != host->state.bits) rt_fault(rt);
}

double session_gain(const Session *session, int seat) {
    const Totals *totals = &session->table->totals;
    const Aim *aim = &session->game.aim;
    Wide total = aim->metric < QUICK_METRICS ? (Wide)session->rt->sums[aim->metric] * FINE_PARTS : 0;
    if (totals->count) total += totals_get(totals, (Key){aim->metric, seat, NO_ITEM}).amount;
    if (totals->count && aim->is_declared) total += totals_get(totals, (Key){aim->metric, NO_ITEM, NO_ITEM}).amount;
    return aim->sign * (total == (int64_t)total ? (double)(int64_t)total : (double)total);
}

bool session_mentions(const Session *session, const char *name) {
    const Program *program = host_of(session->rt)->program;
    return unit_mentions(program, program->units->pdata[0], name);
}

static const LiveList *list_of(Arena *arena, const Registers *live) {
    int count = 0;
    FOR_EACH_REGISTER (reg, live) count++;
    LiveList *list = arena_keep(arena, g_malloc0(sizeof *list + count * sizeof *list->registers), g_free);
    FOR_EACH_REGISTER (reg, live) list->registers[list->count++] = (uint16_t)reg;
    return list;
}

void session_list_live_registers(Session *session, const Function *function) {
    g_autofree Registers *liveness = function_liveness(host_of(session->rt)->program, function, NULL, NULL);
    const LiveList **lists = session->live[function->index] =
        arena_zeros(session->arena, const LiveList *, 2 * (size_t)function->length);
    for (size_t place = 0; place < (size_t)function->length; place++) {
        const Instruction *call = &function->code[place];
        if (may_look_into_table(call)) lists[2 * place] = list_of(session->arena, &liveness[place]);
        if (call->op != OP_CALL) continue;
        Registers waiting = liveness[place + 1];
        for (int nth = 0; nth < call->c; nth++) registers_remove(&waiting, call->a + nth);
        lists[2 * place + 1] = list_of(session->arena, &waiting);
    }
}

static char *place_of_function(const Session *session, RtValue value) {
    if (value.tag != TAG_CLOSURE) return g_strdup(session->game.name);
    const Function *function = program_function(host_of(session->rt)->program, rt_as_closure(value)->function);
    return g_strdup_printf("%s:%d", function->path, function->line);
}

char *session_imagine_place(const Session *session) {
    return place_of_function(session, host_of(session->rt)->imagine);
}

// Between steps, it is the step that has left the game as it is.
char *session_place(const Session *session) {
    char *place = rt_place(session->rt);
    return place ? place : place_of_function(session, host_of(session->rt)->step);
}

char *session_refusal(const Session *session, const char *verdict) {
    g_autofree char *place = session->obstacle ? g_strdup(session->game.name) : session_place(session);
    return g_strdup_printf("%s: %s: %s", place, verdict,
                           session->obstacle ? session->obstacle : host_of(session->rt)->reason);
}
