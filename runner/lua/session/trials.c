// Whole trials of a session: in tuned code, in general code or in the machine, or handed back to the interpreter.
#include "runner/lua/session/parts.h"

#include "runner/lua/calls/game_limits.h"
#include "runner/lua/runtime/handle.h"
#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/messages.h"
#include "runner/lua/session/compilation.h"

// The trials after which a session that mostly gives up stops trying.
enum { PATIENCE = 64 };

static void play_steps(Session *session, Table *table) {
    Runtime *rt = session->rt;
    rt->steps_left = session->plan.limits.steps;
    bool is_over = false;
    for (int steps = 0; table->trial < CHECKED_TRIALS && steps < CHECKED_STEPS && !is_over; steps++) {
        is_over = rt_play(rt, true);
        rt_check_state(rt, host_of(rt)->state);
    }
    if (!is_over) rt_play(rt, false);
    if (!table->stopped) table->steps_left = rt->steps_left;
}

static void play_trial(Session *session, Table *table) {
    Runtime *rt = session->rt;
    rt_restore(rt);
    rt_start_bots(rt);
    if (session->game.kind == GAME_SCRIPT) {
        play_steps(session, table);
        rt_flush_sums(rt);
        if (rt->filled_menus) rt_settle_menus(rt);
    } else {
        session->original->game->play(session->plan.config, table);
    }
}

static void hand_back(Session *session, Table *table) {
    table_stop(table);
    session->handed_back++;
}

static void explain(Session *session) {
    g_autofree char *place = session_place(session);
    compilation_explain(session->options.compilation, g_strconcat(place, ": ", host_of(session->rt)->reason, NULL));
}

// The code is NULL for the machine.
static void replay(Session *session, Table *table, const RtCompiled *code) {
    Runtime *rt = session->rt;
    const RtCompiled *before = host_of(rt)->code;
    bool was_replaying = session->is_replaying;
    rt_unwind(rt);
    if (code != before) rt_use_code(rt, code);
    session->is_replaying = true;
    table_play(table, table->seed, table->trial);
    session->is_replaying = was_replaying;
    if (code != before) rt_use_code(rt, before);
}

// A surprise costs a trial in the machine, and two walks over the image. Once that adds up to a fifth of the time or
// so, the general code is quicker.
static void meet_surprise(Session *session, Table *table) {
    enum { TRIALS_FOR_A_SURPRISE = 64, OBJECTS_FOR_A_TRIAL = 16, CREDIT = 256 };
    replay(session, table, NULL);
    uint64_t cost = TRIALS_FOR_A_SURPRISE + host_of(session->rt)->image->len / OBJECTS_FOR_A_TRIAL;
    session->needs_general_code = ++session->surprises * cost > session->compiled_trials + CREDIT;
    if (session->needs_general_code) rt_use_code(session->rt, session->code = NULL);
}

// Compiled code keeps no line, so now and then the machine retraces a trial that is handed back.
static RT_COLD void give_up(Session *session, Table *table) {
    const RtHost *host = host_of(session->rt);
    bool is_sampled = (session->handed_back & (session->handed_back + 1)) == 0;
    if (host->was_surprised) {
        meet_surprise(session, table);
    } else if (host->may_retry || (is_sampled && host->code)) {
        replay(session, table, host->may_retry ? host->code : NULL);
    } else {
        if (is_sampled && session->options.compilation) explain(session);
        rt_unwind(session->rt);
        hand_back(session, table);
    }
}

static void take_code(Session *session) {
    if (session->keeps_to_machine) return;
    session->code =
        (session->needs_general_code ? compilation_general_code : compilation_best_code)(session->options.compilation);
    if (session->code) rt_use_code(session->rt, session->code);
}

void session_play_trial(const void *config G_GNUC_UNUSED, Table *table) {
    Session *session = table->instance;
    if (!session->is_replaying) {
        if (RT_UNLIKELY(!session->code) && !session->obstacle && session->options.compilation) take_code(session);
        session->trials++;
    }
    if (RT_UNLIKELY(session->obstacle ||
                    (session->handed_back > PATIENCE && session->handed_back > session->trials / 4 * 3))) {
        hand_back(session, table);
    } else if (_setjmp(host_of(session->rt)->escape) == 0) {
        play_trial(session, table);
        session->compiled_trials += host_of(session->rt)->code != NULL;
    } else {
        give_up(session, table);
    }
}
