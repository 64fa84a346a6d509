// Plays some trials in the machine before the compiler starts, to see what the code can be tuned to.
#include "runner/lua/session/parts.h"

#include "runner/lua/sandbox/play/bot.h"
#include "runner/table/plan.h"

// About 30 ms in all, which is little beside what the compiler takes.
enum { INSTRUCTIONS = 3000000, MEASURING_INSTRUCTIONS = 500000, MOST_TRIALS = 5000 };

static void play_trials(const Plan *plan, SessionOptions options, Profile *profile) {
    g_autoptr(Session) session = session_new(plan, options);
    if (session->obstacle) return;
    host_of(session->rt)->profile = profile;
    for (uint64_t trial = 0; trial < MOST_TRIALS && profile_goes_on(profile); trial++)
        table_play(session->table, 0, trial);
    profile_count_tables(profile);
}

// A bot in C may take long to get ready or to choose, so in a Lua game `random` stands in for it.
static void rehearse_plan(const Plan *plan, const Program *program, Profile *profile) {
    if (!plan_has_script(plan)) return;
    SessionOptions options = {.program = program};
    for (int at = 0; at < plan->players; at++) {
        const Bot *bot = plan->seats[at].bot;
        if (bot->kind == BOT_SCRIPT && !program_find_unit(program, bot_script(bot))) return;
        if (plan->game->kind != GAME_SCRIPT || bot->kind == BOT_SCRIPT)
            options.bot_seats |= UINT64_C(1) << at;
        else
            profile->has_asked_slowly |= bot != &random_bot;
    }
    profile->has_asked_slowly |= plan->bans != NULL;
    play_trials(plan, options, profile);
}

static void rehearse_plans(const Program *program, const GPtrArray *plans, Profile *profile, int64_t instructions) {
    for (guint at = 0; at < plans->len && !*profile->abandoned; at++) {
        profile->instructions_left = instructions / plans->len;
        rehearse_plan(plans->pdata[at], program, profile);
    }
}

Profile *rehearse(const Program *program, const GPtrArray *plans, const atomic_bool *abandoned) {
    Profile *profile = profile_new(program, abandoned);
    profile_begin_measuring(profile);
    rehearse_plans(program, plans, profile, MEASURING_INSTRUCTIONS);
    profile_end_measuring(profile, program);
    rehearse_plans(program, plans, profile, INSTRUCTIONS);
    return profile;
}

Profile *rehearse_session(const Session *session) {
    static const atomic_bool never = false;
    const Program *program = host_of(session->rt)->program;
    Profile *profile = profile_new(program, &never);
    profile->instructions_left = INSTRUCTIONS / 3; // its owner waits
    play_trials(session->original, (SessionOptions){session->options.bot_seats, .program = program}, profile);
    return profile;
}
