#include "runner/lua/stepper/position_finder.h"

#include "runner/lua/session/follower.h"
#include "runner/lua/stepper/position.h"

struct PositionFinder {
    Follower follower;
    Codec codec;
    GString *bytes, *start;
    bool is_paused; // at the decision that `bytes` tell
};

static bool pauses(Overseer *overseer, int builtin) {
    return builtin == BUILTIN_handle_ask && follower_has_caught_up((Follower *)overseer);
}

PositionFinder *position_finder_new(Table *table) {
    PositionFinder *finder = g_new(PositionFinder, 1);
    *finder = (PositionFinder){follower_new(session_new(table->plan, (SessionOptions){0}), table),
                               .bytes = g_string_new(NULL), g_string_new(NULL)};
    finder->follower.overseer.pauses = pauses;
    codec_init(&finder->codec, finder->follower.session);
    return finder;
}

void position_finder_free(PositionFinder *finder) {
    codec_clear(&finder->codec);
    session_free(finder->follower.session);
    g_string_free(finder->bytes, true);
    g_string_free(finder->start, true);
    g_free(finder);
}

static void write_game(PositionFinder *finder, GString *bytes) {
    bytes->len = 0;
    position_write_game(&finder->codec, bytes);
}

static void note_start(PositionFinder *finder) {
    if (finder->follower.followed->plan->game->aim.loss) write_game(finder, finder->start);
}

static void catch_up(void *context) {
    PositionFinder *finder = context;
    Session *session = finder->follower.session;
    if (!follower_is_in_trial(&finder->follower)) {
        follower_begin(&finder->follower);
        note_start(finder);
    }
    for (RtValue result; (result = session_resume(session)).tag != TAG_PAUSED;) {
        if (rt_is_over(session->rt, result)) rt_fault(session->rt);
        rt_tidy(session->rt);
        note_start(finder);
    }
    write_game(finder, finder->bytes);
}

Position position_find_start(const PositionFinder *finder) {
    return (Position){finder->start->str, finder->start->len};
}

bool position_find(PositionFinder *finder, Position *position) {
    Session *session = finder->follower.session;
    // A seat and an onlooker may both ask about one decision.
    bool is_known =
        finder->is_paused && follower_is_in_trial(&finder->follower) && follower_has_caught_up(&finder->follower);
    TryEnd end = is_known ? TRY_ENDED : session->obstacle ? TRY_GAVE_UP : session_try(session, catch_up, finder);
    finder->is_paused = end == TRY_ENDED;
    if (finder->is_paused) {
        *position = (Position){finder->bytes->str, finder->bytes->len};
        return true;
    }
    if (end == TRY_LEFT) host_of(session->rt)->reason = ASKS_OUT_OF_REACH;
    g_autofree char *refusal = session_refusal(session, CANNOT_FOLLOW);
    table_fail(finder->follower.followed, "%s", refusal);
    return false;
}
