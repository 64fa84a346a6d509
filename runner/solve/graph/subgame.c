#include "runner/solve/graph/subgame.h"

#include "runner/solve/graph/idling.h"

enum { UNMET = -1, ON_THE_WAY = -2 };

Subgame subgame_new(const Graph *graph, const Gains *gains) { return (Subgame){graph, gains, .sides = gains->sides}; }

void subgame_clear(Subgame *subgame) {
    g_free(subgame->members);
    g_free(subgame->moves);
    g_free(subgame->move_gains);
    g_free(subgame->values);
    g_free(subgame->is_idle);
    g_free(subgame->member_of);
    loop_clear(&subgame->loop);
}

static void make_room(Subgame *subgame, size_t members, size_t moves) {
    if (members > subgame->member_room) {
        subgame->member_room = members;
        subgame->members = g_renew(Member, subgame->members, members);
        subgame->member_of = g_renew(int, subgame->member_of, members);
        subgame->values = g_renew(double, subgame->values, members * subgame->sides);
    }
    if (moves > subgame->move_room) {
        subgame->move_room = moves;
        subgame->moves = g_renew(Move, subgame->moves, moves);
        subgame->move_gains = g_renew(double, subgame->move_gains, moves * subgame->sides);
    }
}

// The nodes of a loop lie all over the graph. A search would wait for each in turn, where this asks for many at once.
static void fetch_ahead(const Component *component, const BestPlay *play) {
    size_t sides = (size_t)play->gains->sides;
    for (const int *node = component->states; node < component->states + component->size; node++) {
        __builtin_prefetch(chain_edges(component->chain, *node));
        __builtin_prefetch(graph_node(play->graph, *node));
        __builtin_prefetch(&play->choices[*node]);
        __builtin_prefetch(&play->values[*node * sides]);
    }
    for (const int *node = component->states; node < component->states + component->size; node++)
        FOR_EDGES (edge, component->chain, *node) {
            __builtin_prefetch(&component->components->places[MAX(edge->to, 0)]);
            __builtin_prefetch(&play->values[MAX(edge->to, 0) * sides]);
        }
}

// Numbers the members as a depth-first search leaves them.
static void order_members(Subgame *subgame, const Component *component) {
    typedef struct {
        int own; // number in the component
        const Edge *edge;
    } Frame;
    g_autofree Frame *frames = g_new(Frame, component->size);
    int depth = 0, count = 0;
    for (int own = 0; own < component->size; own++) subgame->member_of[own] = UNMET;
    frames[depth++] = (Frame){0, chain_edges(component->chain, component->states[0])};
    subgame->member_of[0] = subgame->member_of[component->size] = ON_THE_WAY;
    while (depth) {
        Frame *frame = &frames[depth - 1];
        if (frame->edge == chain_edges(component->chain, component->states[frame->own] + 1)) {
            subgame->member_of[frame->own] = count;
            subgame->members[count++].node = component->states[frame->own];
            depth--;
            continue;
        }
        const Edge *edge = frame->edge++;
        int to = component_member(component, edge);
        if (subgame->member_of[to] != UNMET) continue;
        subgame->member_of[to] = ON_THE_WAY;
        frames[depth++] = (Frame){to, chain_edges(component->chain, edge->to)};
    }
}

void subgame_load(Subgame *subgame, const Component *component, const BestPlay *play) {
    size_t size = (size_t)component->size, sides = (size_t)subgame->sides;
    make_room(subgame, size + 1, component_edges(component));
    subgame->size = component->size;
    subgame->noise = 0;
    fetch_ahead(component, play);
    order_members(subgame, component);
    guint move = 0;
    for (Member *member = subgame->members; member < subgame->members + size; member++) {
        bool is_doomed = best_play_is_doomed(play, member->node);
        int seat = is_doomed ? NO_SEAT : graph_node(subgame->graph, member->node)->seat;
        *member =
            (Member){member->node, seat ? subgame->gains->side_of[seat] : NO_SIDE, move, play->choices[member->node]};
        FOR_EDGES (edge, component->chain, member->node) {
            int to = component_member(component, edge);
            bool leaves = to == component->size || is_doomed || best_play_is_doomed(play, edge->to);
            subgame->moves[move] =
                (Move){leaves ? component->size : subgame->member_of[to], chain_real(component->chain, edge)};
            for (int side = 0; side < subgame->sides; side++)
                subgame->move_gains[move * sides + side] = is_doomed ? 0
                                                           : leaves  ? best_play_edge_value(play, edge, side)
                                                                     : gains_of(subgame->gains, edge)[side];
            move++;
        }
    }
    subgame->members[size].first = move;
    memset(subgame->values, 0, (size + 1) * sides * sizeof *subgame->values);
}

bool subgame_evaluate(Subgame *subgame) {
    size_t sides = (size_t)subgame->sides;
    subgame_find_idle(subgame);
    loop_begin(&subgame->loop, subgame->size, subgame->members[subgame->size].first);
    memset(subgame->values, 0, subgame->size * sides * sizeof *subgame->values);
    for (int at = 0; at < subgame->size; at++) {
        const Member *member = &subgame->members[at];
        loop_open_member(&subgame->loop, at);
        for (guint move = member_first_played(member); move < member_end_played(member); move++) {
            double chance = subgame->moves[move].chance;
            loop_add(&subgame->loop, at, subgame->is_idle[at] ? subgame->size : subgame->moves[move].to,
                     (Number){chance});
            for (size_t side = 0; side < sides; side++)
                subgame->values[at * sides + side] += chance * subgame->move_gains[move * sides + side];
        }
    }
    subgame->budget->all_quick = true;
    if (!loop_values(&subgame->loop, subgame->budget, subgame->values, subgame->sides)) return false;
    // Only elimination gets each value right to its own last digits.
    subgame->noise = 0;
    for (size_t at = 0; !subgame->budget->all_quick && at < subgame->size * sides; at++)
        subgame->noise = fmax(subgame->noise, 1e-12 * fabs(subgame->values[at]));
    return true;
}

bool subgame_move_idles(const Subgame *subgame, guint move) {
    for (int side = 0; side < subgame->sides; side++)
        if (subgame->move_gains[(size_t)move * subgame->sides + side] != 0) return false;
    return subgame->moves[move].to != subgame->size;
}

Willingness subgame_willingness(const Subgame *subgame, int member) {
    int side = subgame->members[member].side;
    double value = *subgame_value(subgame, member, side), tolerance = subgame_tolerance(subgame, side, value);
    return value > tolerance ? KEEN : value < -tolerance ? UNWILLING : INDIFFERENT;
}

Arrivals subgame_arrivals(const Subgame *subgame, const bool *is_listed) {
    guint moves = subgame->members[subgame->size].first, *starts = g_new0(guint, subgame->size + 2);
    for (guint move = 0; move < moves; move++) starts[subgame->moves[move].to] += is_listed[move];
    for (int member = 0; member <= subgame->size; member++) starts[member + 1] += starts[member];
    Arrival *list = g_new0(Arrival, moves);
    for (int member = 0; member < subgame->size; member++)
        for (guint move = subgame->members[member].first; move < subgame->members[member + 1].first; move++)
            if (is_listed[move]) list[--starts[subgame->moves[move].to]] = (Arrival){move, member};
    return (Arrivals){starts, list};
}

void arrivals_clear(Arrivals *arrivals) {
    g_free(arrivals->starts);
    g_free(arrivals->list);
}
