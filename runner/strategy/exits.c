// Both jobs rank the members by how near they are to leaving, working back from the moves that leave.
//
// A member of chance is ranked once any of its moves leads to a ranked one. A member that chooses is ranked once all
// its *wanted* moves do. When no more can be ranked so, some members must give up the moves that circle: all those that
// have a *fallback* to a ranked member, and of them only the most willing.
//
// A side that has something to gain is the most willing. So it makes progress even against one that has nothing to
// lose, and circles wherever it can.
#include "runner/strategy/exits.h"

enum { UNRANKED = INT32_MAX };
typedef enum { MOVE_BARRED, MOVE_FALLBACK, MOVE_WANTED } MoveUse; // a wanted move is a fallback too
typedef enum { KEEN, INDIFFERENT, UNWILLING, WILLINGNESSES } Willingness;

typedef struct {
    guint move;
    int from;
} Arrival;

typedef struct {
    const Subgame *subgame;
    const guint8 *uses; // by move
    bool by_value;      // else every member is keen
    int *ranks;         // by member, and 0 for leaving
    int *needed;        // by member: how many more wanted moves must lead to ranked ones
    int *queue, queued;
    GArray *candidates[WILLINGNESSES];
} Ranking;

static Willingness willingness(const Ranking *ranking, int member) {
    if (!ranking->by_value) return KEEN;
    int side = ranking->subgame->members[member].side;
    double value = *subgame_value(ranking->subgame, member, side),
           tolerance = subgame_tolerance(ranking->subgame, side, value);
    return value > tolerance ? KEEN : value < -tolerance ? UNWILLING : INDIFFERENT;
}

// The moves that lead to member M are those from starts[M] up to starts[M + 1].
static Arrival *list_arrivals(const Ranking *ranking, guint *starts) {
    const Subgame *subgame = ranking->subgame;
    guint moves = subgame->members[subgame->size].first;
    for (guint move = 0; move < moves; move++) starts[subgame->moves[move].to] += ranking->uses[move] != MOVE_BARRED;
    for (int member = 0; member <= subgame->size; member++) starts[member + 1] += starts[member];
    Arrival *arrivals = g_new0(Arrival, moves);
    for (int member = 0; member < subgame->size; member++)
        for (guint move = subgame->members[member].first; move < subgame->members[member + 1].first; move++) {
            if (ranking->uses[move] == MOVE_BARRED) continue;
            arrivals[--starts[subgame->moves[move].to]] = (Arrival){move, member};
            if (ranking->uses[move] == MOVE_WANTED)
                ranking->needed[member] = subgame->members[member].side == NO_SIDE ? 1 : ranking->needed[member] + 1;
        }
    return arrivals;
}

static void rank(Ranking *ranking, int member, int place) {
    if (ranking->ranks[member] != UNRANKED) return;
    ranking->ranks[member] = place;
    ranking->queue[ranking->queued++] = member;
}

// Gives one of the members that were ranked against their will, or NO_MEMBER.
static int rank_most_willing(Ranking *ranking) {
    int before = ranking->queued;
    for (Willingness level = KEEN; level < WILLINGNESSES; level++) {
        GArray *candidates = ranking->candidates[level];
        for (guint at = 0; at < candidates->len; at++) rank(ranking, g_array_index(candidates, int, at), before);
        g_array_set_size(candidates, 0);
        if (ranking->queued > before) return level == UNWILLING ? ranking->queue[before] : NO_MEMBER;
    }
    return NO_MEMBER;
}

// Fills the ranks, and gives a member as rank_most_willing does.
static int rank_members(const Subgame *subgame, const guint8 *uses, bool by_value, int *ranks) {
    g_autofree int *needed = g_new0(int, subgame->size), *queue = g_new(int, subgame->size + 1);
    g_autofree guint *starts = g_new0(guint, subgame->size + 2);
    Ranking ranking = {subgame, uses, by_value, ranks, needed, queue};
    g_autofree Arrival *arrivals = list_arrivals(&ranking, starts);
    for (Willingness level = KEEN; level < WILLINGNESSES; level++)
        ranking.candidates[level] = g_array_new(false, false, sizeof(int));
    for (int member = 0; member <= subgame->size; member++) ranks[member] = UNRANKED;
    rank(&ranking, subgame->size, 0);
    int unwilling = NO_MEMBER;
    for (int done = 0; done < ranking.queued && unwilling == NO_MEMBER;) {
        int member = queue[done++];
        for (const Arrival *arrival = arrivals + starts[member]; arrival < arrivals + starts[member + 1]; arrival++) {
            if (ranks[arrival->from] != UNRANKED) continue;
            if (uses[arrival->move] == MOVE_WANTED && --needed[arrival->from] == 0)
                rank(&ranking, arrival->from, ranking.queued);
            else
                g_array_append_val(ranking.candidates[willingness(&ranking, arrival->from)], arrival->from);
        }
        if (done == ranking.queued) unwilling = rank_most_willing(&ranking);
    }
    for (Willingness level = KEEN; level < WILLINGNESSES; level++) g_array_unref(ranking.candidates[level]);
    return unwilling;
}

// Mostly a sweep or two in the members' order shows that all can leave. False says nothing.
static bool can_plainly_leave(const Subgame *subgame) {
    g_autofree bool *leaves = g_new0(bool, subgame->size + 1);
    leaves[subgame->size] = true;
    int count = 0;
    for (int sweep = 0; sweep < 3 && count < subgame->size; sweep++)
        for (int at = 0; at < subgame->size; at++) {
            const Member *member = &subgame->members[at];
            for (guint move = member_first_played(member); !leaves[at] && move < member_end_played(member); move++)
                count += leaves[at] = leaves[subgame->moves[move].to];
        }
    return count == subgame->size;
}

int subgame_open_exits(Subgame *subgame, uint64_t sides) {
    if (can_plainly_leave(subgame)) return NO_MEMBER;
    g_autofree guint8 *uses = g_new0(guint8, subgame->members[subgame->size].first);
    for (const Member *member = subgame->members; member < subgame->members + subgame->size; member++) {
        if (member->side != NO_SIDE && sides >> member->side & 1)
            memset(uses + member->first, MOVE_FALLBACK, member[1].first - member->first);
        memset(uses + member_first_played(member), MOVE_WANTED,
               member_end_played(member) - member_first_played(member));
    }
    g_autofree int *ranks = g_new(int, subgame->size + 1);
    rank_members(subgame, uses, false, ranks);
    for (int at = 0; at < subgame->size; at++)
        if (ranks[at] == UNRANKED) return at;
    for (int at = 0; at < subgame->size; at++) {
        Member *member = &subgame->members[at];
        if (member->side == NO_SIDE || ranks[subgame->moves[member->first + member->choice].to] < ranks[at]) continue;
        for (member->choice = 0; ranks[subgame->moves[member->first + member->choice].to] >= ranks[at];)
            member->choice++;
    }
    return NO_MEMBER;
}

int subgame_mark_progress(const Subgame *subgame, bool *is_good) {
    g_autofree guint8 *uses = g_new0(guint8, subgame->members[subgame->size].first);
    bool any_choice = false;
    for (const Member *member = subgame->members; member < subgame->members + subgame->size; member++)
        for (guint move = member->first; move < member[1].first; move++) {
            is_good[move] = member->side == NO_SIDE || subgame_is_tied(subgame, member, move);
            uses[move] = is_good[move] ? MOVE_WANTED : MOVE_BARRED;
            any_choice |= is_good[move] && member->side != NO_SIDE && move != member->first + member->choice;
        }
    if (!any_choice) return NO_MEMBER;
    g_autofree int *ranks = g_new(int, subgame->size + 1);
    int unwilling = rank_members(subgame, uses, true, ranks);
    for (int at = 0; at < subgame->size; at++)
        for (guint move = subgame->members[at].first; move < subgame->members[at + 1].first; move++)
            is_good[move] &= ranks[subgame->moves[move].to] < ranks[at];
    return unwilling;
}
