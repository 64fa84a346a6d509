// A few sweeps of value iteration guess the choices. Their values are never trusted, since in a loop that is
// slow to leave they change little long before they are right. Policy iteration then solves the choices' equations
// outright, and switches to better actions until there are none. That is also the proof: each side's best response
// to the others is what it already does.
//
// Only one side switches at a time, and a side only once all later ones are content. With two opposed sides that always
// ends (Hoffman and Karp), where switching together could cycle. With more it may not, and the rounds are capped.
//
// The choices can always leave the loop, or idle in it, which is worth 0. A switch is made only for a strict gain, so
// one that leads to neither has found a round that gains each time. Unless another side can break it, the aim has no
// bound. No single switch shows that idling beats a loss, since each move on the way is only as good as the last. So
// once none is left, a side that would lose looks for a whole set of members in which it can hold out.
#include "runner/solve/graph/loop_play.h"

#include "runner/solve/graph/exits.h"
#include "runner/solve/graph/idling.h"

enum { MOST_SWEEPS = 30, FEWEST_ROUNDS = 60 };

static bool fail_at(Solver *solver, Obstacle obstacle) {
    solver->obstacle = monitor_going(solver->monitor) ? obstacle : (Obstacle){OBSTACLE_CANCELLED};
    return false;
}

static bool switch_if_better(const Subgame *subgame, Member *member) {
    int before = member->choice;
    double held = subgame_move_value(subgame, member->first + before, member->side);
    double best = held + subgame_tolerance(subgame, member->side, held);
    for (guint move = member->first; move < member[1].first; move++) {
        double value = subgame_move_value(subgame, move, member->side);
        if (value <= best) continue;
        best = value;
        member->choice = (int)(move - member->first);
    }
    return member->choice != before;
}

// Lets these sides switch, and carries the values along as it goes. Gives whether any did.
static bool sweep(Subgame *subgame, uint64_t sides) {
    bool switched = false;
    for (int at = 0; at < subgame->size; at++) {
        Member *member = &subgame->members[at];
        if (member_is_of(member, sides)) switched |= switch_if_better(subgame, member);
        for (int side = 0; side < subgame->sides; side++) {
            if (!(sides >> side & 1)) continue;
            double value = 0;
            for (guint move = member_first_played(member); move < member_end_played(member); move++)
                value += subgame->moves[move].chance * subgame_move_value(subgame, move, side);
            *subgame_value(subgame, at, side) = value;
        }
    }
    return switched;
}

static bool evaluate(Solver *solver) {
    return (monitor_going(solver->monitor) && subgame_evaluate(&solver->subgame)) ||
           fail_at(solver, (Obstacle){OBSTACLE_TOO_HARD});
}

static bool keep_exits_after_switch(Solver *solver, uint64_t sides) {
    Subgame *subgame = &solver->subgame;
    if (!subgame_runs_away(subgame)) return true;
    int trapped = subgame_open_exits(subgame, solver->free_sides & ~sides);
    if (trapped == NO_MEMBER) return true;
    for (int steps = 0; !member_is_of(&subgame->members[trapped], sides) && steps < subgame->size; steps++)
        trapped = subgame->moves[member_first_played(&subgame->members[trapped])].to;
    return fail_at(solver, (Obstacle){OBSTACLE_UNBOUNDED, subgame->members[trapped].node});
}

// The choices and values as they were, so that a trial can be taken back.
typedef struct {
    Member *members;
    double *values;
} Snapshot;

static Snapshot snapshot_of(const Subgame *subgame) {
    return (Snapshot){g_memdup2(subgame->members, subgame->size * sizeof(Member)),
                      g_memdup2(subgame->values, (size_t)subgame->size * subgame->sides * sizeof(double))};
}

static void snapshot_clear(Snapshot *snapshot) {
    g_free(snapshot->members);
    g_free(snapshot->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Snapshot, snapshot_clear)

static void restore(Subgame *subgame, const Snapshot *snapshot) {
    memcpy(subgame->members, snapshot->members, subgame->size * sizeof(Member));
    memcpy(subgame->values, snapshot->values, (size_t)subgame->size * subgame->sides * sizeof(double));
}

// By how many tolerances a value has risen since.
static double rise(const Subgame *subgame, const Snapshot *snapshot, int member, int side) {
    double before = snapshot->values[(size_t)member * subgame->sides + side],
           now = *subgame_value(subgame, member, side);
    return now == before ? 0 : (now - before) / subgame_tolerance(subgame, side, fmax(fabs(before), fabs(now)));
}

// The best other action that is tied with the choice and stays in the loop; else the choice.
static int rival_of(const Subgame *subgame, const Member *member) {
    int rival = member->choice;
    double best = -INFINITY;
    for (guint move = member->first; move < member[1].first; move++) {
        double value = subgame_move_value(subgame, move, member->side);
        if (move == member->first + member->choice || subgame->moves[move].to == subgame->size || value <= best ||
            !subgame_is_tied(subgame, member, move))
            continue;
        best = value;
        rival = (int)(move - member->first);
    }
    return rival;
}

// A gain too small to show in one move adds up in a loop that is left once in 10^15 tries. So the tied actions are
// tried out in full, and kept where they prove better.
static bool try_rivals(Solver *solver, int side) {
    Subgame *subgame = &solver->subgame;
    g_auto(Snapshot) before = {0};
    for (Member *member = subgame->members; member < subgame->members + subgame->size; member++) {
        int rival = member->side == side ? rival_of(subgame, member) : member->choice;
        if (rival != member->choice && !before.members) before = snapshot_of(subgame);
        member->choice = rival;
    }
    if (!before.members) return false;
    bool better = false;
    if (subgame_open_exits(subgame, UINT64_C(1) << side) == NO_MEMBER && subgame_evaluate(subgame))
        for (int at = 0; at < subgame->size; at++) {
            if (rise(subgame, &before, at, side) <= 2 || before.members[at].choice == subgame->members[at].choice)
                continue;
            before.members[at].choice = subgame->members[at].choice;
            better = true;
        }
    restore(subgame, &before);
    if (better && subgame_runs_away(subgame)) subgame_open_exits(subgame, UINT64_C(1) << side);
    return better;
}

// Gives the sides that may have switched, a bit for each. Of two opposed sides the later must first find its true best
// response, and the earlier then holds out only where that works against any such response.
static uint64_t improve(Solver *solver) {
    Subgame *subgame = &solver->subgame;
    for (int side = subgame->sides - 1; side >= 0; side--) {
        uint64_t own = UINT64_C(1) << side;
        bool responds = solver->play->gains->opposed && side == 1;
        if (is_free(solver, side) &&
            (sweep(subgame, own) || (responds && subgame_hold_out(subgame, own, 0)) || try_rivals(solver, side)))
            return own;
    }
    return subgame_hold_out(subgame, solver->free_sides, solver->free_sides) ? solver->free_sides : 0;
}

// Gives whether the choices settled.
static bool iterate_policies(Solver *solver) {
    bool must_settle = solver->play->gains->opposed || __builtin_popcountll(solver->free_sides) == 1;
    int64_t rounds = FEWEST_ROUNDS + (must_settle ? 4 * (int64_t)solver->subgame.size : 0);
    while (evaluate(solver) && rounds-- > 0) {
        uint64_t switched = improve(solver);
        if (!switched) return true;
        if (!keep_exits_after_switch(solver, switched)) break;
    }
    return false;
}

static void mark_only_choices(const Subgame *subgame, bool *is_good) {
    for (const Member *member = subgame->members; member < subgame->members + subgame->size; member++)
        for (guint move = member->first; move < member[1].first; move++)
            is_good[move] = move == member->first + member->choice;
}

// Takes the first good action everywhere. That stands only if no value moves, as it could through a tie that is not
// quite one, or through one that matters to a third side. Gives whether the choices are still settled.
static bool take_first_good(Solver *solver, bool *is_good) {
    Subgame *subgame = &solver->subgame;
    int unwilling = subgame_mark_progress(subgame, is_good);
    if (unwilling != NO_MEMBER)
        return fail_at(solver, (Obstacle){OBSTACLE_NEVER_ENDING, subgame->members[unwilling].node});
    g_auto(Snapshot) before = {0};
    for (Member *member = subgame->members; member < subgame->members + subgame->size; member++) {
        int first = 0;
        while (member->side != NO_SIDE && !is_good[member->first + first]) first++;
        if (first != member->choice && !before.members) before = snapshot_of(subgame);
        member->choice = first;
    }
    if (!before.members || !evaluate(solver)) return true;
    for (int at = 0; at < subgame->size; at++)
        for (int side = 0; side < subgame->sides; side++) {
            if (fabs(rise(subgame, &before, at, side)) <= 100) continue;
            restore(subgame, &before);
            mark_only_choices(subgame, is_good);
            return false;
        }
    return true;
}

Obstacle loop_play_find(Solver *solver, const Component *component) {
    BestPlay *play = solver->play;
    Subgame *subgame = &solver->subgame;
    bool is_first = solver->is_first;
    solver->obstacle = (Obstacle){OBSTACLE_NONE};
    subgame_load(subgame, component, play);
    for (int sweeps = 0; is_first && sweeps < MOST_SWEEPS && monitor_going(solver->monitor); sweeps++)
        if (!sweep(subgame, solver->free_sides) && sweeps > 1) break;
    if (is_first && subgame_open_exits(subgame, solver->free_sides) != NO_MEMBER)
        for (Member *member = subgame->members; member < subgame->members + subgame->size; member++)
            member->choice = play->choices[member->node]; // those of traps_survey are safe
    bool settled = iterate_policies(solver);
    if (solver->obstacle.kind) return solver->obstacle;
    g_autofree bool *is_good = is_first ? g_new0(bool, subgame->members[subgame->size].first) : NULL;
    if (is_good && !settled) mark_only_choices(subgame, is_good);
    if (is_good && settled) settled = take_first_good(solver, is_good);
    if (solver->obstacle.kind) return solver->obstacle;
    solver->is_unsettled |= !settled;
    solver->idles |= subgame_find_idle(subgame);
    for (int at = 0; at < subgame->size; at++) {
        const Member *member = &subgame->members[at];
        if (best_play_is_doomed(play, member->node)) continue;
        play->choices[member->node] = member->choice;
        memcpy(play->values + (size_t)member->node * subgame->sides, subgame_value(subgame, at, 0),
               subgame->sides * sizeof(double));
        if (is_good)
            memcpy(play->is_good + graph_first_edge(play->graph, member->node), is_good + member->first,
                   member[1].first - member->first);
    }
    return (Obstacle){OBSTACLE_NONE};
}
