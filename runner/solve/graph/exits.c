// Both jobs rank the members by how near they are to leaving, working back from the moves that leave.
//
// A member of chance is ranked once any of its moves leads to a ranked one. A member that chooses is ranked once all
// its *wanted* moves do. When no more can be ranked so, some members must give up the moves that circle: all those that
// have a *fallback* to a ranked member, and of them only the most willing.
//
// A side that has something to gain is the most willing. So it makes progress even against one that has nothing to
// lose, and circles wherever it can. Before any side leaves against its will, the idle members that are left get a rank
// of their own, as another way to leave.
#include "runner/solve/graph/exits.h"

#include "runner/solve/graph/idling.h"

enum { UNRANKED = INT32_MAX };

typedef struct {
    const Subgame *subgame;
    const bool *is_usable, *is_wanted; // by move; one that is usable and not wanted is only a fallback
    bool by_value;                     // else every member is keen
    int *ranks;                        // by member, and 0 for leaving
    int idle_rank;                     // or 0 if none was given
    int *queue, queued;
    GArray *candidates[WILLINGNESSES];
} Ranking;

static void rank(Ranking *ranking, int member, int place) {
    if (ranking->ranks[member] != UNRANKED) return;
    ranking->ranks[member] = place;
    ranking->queue[ranking->queued++] = member;
}

static bool rank_candidates(Ranking *ranking, Willingness level) {
    int before = ranking->queued;
    GArray *candidates = ranking->candidates[level];
    for (guint at = 0; at < candidates->len; at++) rank(ranking, g_array_index(candidates, int, at), before);
    g_array_set_size(candidates, 0);
    return ranking->queued > before;
}

static bool rank_idle(Ranking *ranking) {
    int before = ranking->queued;
    for (int member = 0; member < ranking->subgame->size; member++)
        if (ranking->subgame->is_idle[member]) rank(ranking, member, before);
    if (ranking->queued > before) ranking->idle_rank = before;
    return ranking->queued > before;
}

// Gives one of the members that were ranked against their will, or NO_MEMBER.
static int rank_most_willing(Ranking *ranking) {
    int before = ranking->queued;
    if (rank_candidates(ranking, KEEN) || rank_candidates(ranking, INDIFFERENT) || rank_idle(ranking)) return NO_MEMBER;
    return rank_candidates(ranking, UNWILLING) ? ranking->queue[before] : NO_MEMBER;
}

// By member: how many wanted moves must lead to ranked ones.
static int *count_needed(const Ranking *ranking) {
    const Subgame *subgame = ranking->subgame;
    int *needed = g_new0(int, subgame->size);
    for (int at = 0; at < subgame->size; at++)
        for (guint move = subgame->members[at].first; move < subgame->members[at + 1].first; move++)
            if (ranking->is_wanted[move]) needed[at] = subgame->members[at].side == NO_SIDE ? 1 : needed[at] + 1;
    return needed;
}

// Fills the ranks, and gives a member as rank_most_willing does. The idle members must have been found.
static int rank_members(Ranking *ranking) {
    const Subgame *subgame = ranking->subgame;
    g_autofree int *needed = count_needed(ranking), *queue = ranking->queue = g_new(int, subgame->size + 1);
    g_auto(Arrivals) arrivals = subgame_arrivals(subgame, ranking->is_usable);
    for (Willingness level = KEEN; level < WILLINGNESSES; level++)
        ranking->candidates[level] = g_array_new(false, false, sizeof(int));
    for (int member = 0; member <= subgame->size; member++) ranking->ranks[member] = UNRANKED;
    rank(ranking, subgame->size, 0);
    int unwilling = NO_MEMBER;
    for (int done = 0; done < ranking->queued && unwilling == NO_MEMBER;) {
        int member = queue[done++];
        for (guint at = arrivals.starts[member]; at < arrivals.starts[member + 1]; at++) {
            int from = arrivals.list[at].from;
            if (ranking->ranks[from] != UNRANKED) continue;
            if (ranking->is_wanted[arrivals.list[at].move] && --needed[from] == 0)
                rank(ranking, from, ranking->queued);
            else
                g_array_append_val(ranking->candidates[ranking->by_value ? subgame_willingness(subgame, from) : KEEN],
                                   from);
        }
        if (done == ranking->queued) unwilling = rank_most_willing(ranking);
    }
    for (Willingness level = KEEN; level < WILLINGNESSES; level++) g_array_unref(ranking->candidates[level]);
    return unwilling;
}

static bool is_progress(const Ranking *ranking, int member, guint move) {
    int own = ranking->ranks[member], next = ranking->ranks[ranking->subgame->moves[move].to];
    return own == ranking->idle_rank ? next == own && subgame_move_idles(ranking->subgame, move) : next < own;
}

int subgame_open_exits(Subgame *subgame, uint64_t sides) {
    if (subgame_plainly_ends(subgame)) return NO_MEMBER;
    subgame_find_idle(subgame);
    guint moves = subgame->members[subgame->size].first;
    g_autofree bool *is_usable = g_new0(bool, moves), *is_played = g_new0(bool, moves);
    for (const Member *member = subgame->members; member < subgame->members + subgame->size; member++)
        for (guint move = member->first; move < member[1].first; move++) {
            is_played[move] = move >= member_first_played(member) && move < member_end_played(member);
            is_usable[move] =
                is_played[move] || (member_is_of(member, sides) && !subgame_move_is_doomed(subgame, move));
        }
    g_autofree int *ranks = g_new(int, subgame->size + 1);
    Ranking ranking = {subgame, is_usable, is_played, false, ranks};
    rank_members(&ranking);
    for (int at = 0; at < subgame->size; at++)
        if (ranks[at] == UNRANKED) return at;
    for (int at = 0; at < subgame->size; at++) {
        Member *member = &subgame->members[at];
        if (member->side == NO_SIDE || is_progress(&ranking, at, member->first + member->choice)) continue;
        guint move = member->first;
        while (!is_usable[move] || !is_progress(&ranking, at, move)) move++;
        member->choice = (int)(move - member->first);
    }
    return NO_MEMBER;
}

bool subgame_runs_away(Subgame *subgame) { return subgame_open_exits(subgame, 0) != NO_MEMBER; }

int subgame_mark_progress(Subgame *subgame, bool *is_good) {
    bool any_choice = false;
    for (const Member *member = subgame->members; member < subgame->members + subgame->size; member++)
        for (guint move = member->first; move < member[1].first; move++) {
            is_good[move] = member->side == NO_SIDE || subgame_is_tied(subgame, member, move);
            any_choice |= is_good[move] && member->side != NO_SIDE && move != member->first + member->choice;
        }
    if (!any_choice) return NO_MEMBER;
    subgame_find_idle(subgame);
    g_autofree int *ranks = g_new(int, subgame->size + 1);
    Ranking ranking = {subgame, is_good, is_good, true, ranks};
    int unwilling = rank_members(&ranking);
    for (int at = 0; at < subgame->size; at++)
        for (guint move = subgame->members[at].first; move < subgame->members[at + 1].first; move++)
            is_good[move] &= is_progress(&ranking, at, move);
    return unwilling;
}
