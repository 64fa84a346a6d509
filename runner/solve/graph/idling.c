#include "runner/solve/graph/idling.h"

typedef struct {
    Subgame *subgame;
    uint64_t holding_sides, free_sides;
} Stand;

bool subgame_plainly_ends(const Subgame *subgame) {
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

static bool holds_out(const Stand *stand, int at) {
    return member_is_of(&stand->subgame->members[at], stand->holding_sides) &&
           subgame_willingness(stand->subgame, at) == UNWILLING;
}

static bool may_be_played(const Stand *stand, const Member *member, guint move) {
    return member_is_of(member, stand->holding_sides | stand->free_sides)
               ? subgame_is_tied(stand->subgame, member, move)
               : move >= member_first_played(member) && move < member_end_played(member);
}

// By member: whether it is in the largest set that play can be kept in, with no gain or loss. One that holds out needs
// one move that stays there. Of any other, all that may be played must.
static bool *find_refuge(const Stand *stand) {
    const Subgame *subgame = stand->subgame;
    g_autofree bool *stays = g_new0(bool, subgame->members[subgame->size].first);
    g_autofree int *ways = g_new0(int, subgame->size), *queue = g_new(int, subgame->size);
    int queued = 0;
    for (int at = 0; at < subgame->size; at++) {
        const Member *member = &subgame->members[at];
        int possible = 0;
        for (guint move = member->first; move < member[1].first; move++) {
            if (!may_be_played(stand, member, move)) continue;
            possible++;
            ways[at] += stays[move] = subgame_move_idles(subgame, move);
        }
        if (!holds_out(stand, at)) ways[at] = ways[at] == possible;
        if (!ways[at]) queue[queued++] = at;
    }
    g_auto(Arrivals) arrivals = subgame_arrivals(subgame, stays);
    for (int done = 0; done < queued; done++)
        for (guint at = arrivals.starts[queue[done]]; at < arrivals.starts[queue[done] + 1]; at++)
            if (--ways[arrivals.list[at].from] == 0) queue[queued++] = arrivals.list[at].from;
    bool *is_inside = g_new0(bool, subgame->size + 1);
    for (int at = 0; at < subgame->size; at++) is_inside[at] = ways[at] > 0;
    return is_inside;
}

bool subgame_find_idle(Subgame *subgame) {
    g_free(subgame->is_idle);
    subgame->is_idle = subgame_plainly_ends(subgame) ? g_new0(bool, subgame->size + 1) : find_refuge(&(Stand){subgame});
    return memchr(subgame->is_idle, true, (size_t)subgame->size);
}

bool subgame_hold_out(Subgame *subgame, uint64_t sides, uint64_t free_sides) {
    Stand stand = {subgame, sides, free_sides};
    g_autofree bool *is_refuge = NULL;
    bool changed = false;
    for (int at = 0; at < subgame->size; at++) {
        if (!holds_out(&stand, at)) continue;
        if (!is_refuge) is_refuge = find_refuge(&stand);
        Member *member = &subgame->members[at];
        guint chosen = member->first + member->choice, move = chosen;
        while (is_refuge[at] && !(is_refuge[subgame->moves[move].to] && subgame_move_idles(subgame, move) &&
                                  subgame_is_tied(subgame, member, move)))
            move = move + 1 < member[1].first ? move + 1 : member->first;
        changed |= move != chosen;
        member->choice = (int)(move - member->first);
    }
    return changed;
}
