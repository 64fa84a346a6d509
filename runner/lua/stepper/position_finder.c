#include "runner/lua/stepper/position_finder.h"

#include "runner/lua/session/follower.h"
#include "runner/lua/stepper/position.h"

struct PositionFinder {
    Follower follower;
    Codec codec;
    GString *bytes, *start;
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

static void catch_up(void *context) {
    PositionFinder *finder = context;
    Session *session = finder->follower.session;
    if (!follower_is_in_trial(&finder->follower)) {
        follower_begin(&finder->follower);
        write_game(finder, finder->start);
    }
    for (RtValue result; (result = session_resume(session)).tag != TAG_PAUSED;) {
        if (rt_is_over(session->rt, result)) rt_fault(session->rt);
        rt_tidy(session->rt);
        write_game(finder, finder->start);
    }
    write_game(finder, finder->bytes);
}

Position position_find_start(const PositionFinder *finder) {
    return (Position){finder->start->str, finder->start->len};
}

bool position_find(PositionFinder *finder, Position *position) {
    Session *session = finder->follower.session;
    TryEnd end = session->obstacle ? TRY_GAVE_UP : session_try(session, catch_up, finder);
    if (end == TRY_ENDED) {
        *position = (Position){finder->bytes->str, finder->bytes->len};
        return true;
    }
    if (end == TRY_LEFT) host_of(session->rt)->reason = ASKS_OUT_OF_REACH;
    g_autofree char *refusal = session_refusal(session, CANNOT_FOLLOW);
    table_fail(finder->follower.followed, "%s", refusal);
    return false;
}
