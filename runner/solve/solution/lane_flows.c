#include "runner/solve/solution/lane_flows.h"

#include <float.h>

typedef int64_t Truths __attribute__((vector_size(sizeof(Pair)))); // -1 or 0 each

void lane_flows_clear(LaneFlows *lanes) {
    g_free(lanes->exits[0]);
    g_free(lanes->flows);
}

static void begin(LaneFlows *lanes, const Tape *tape) {
    size_t exits = (size_t)tape->edge_count, flows = (size_t)tape->size * LANES;
    if (exits > lanes->exit_room) lanes->exits[0] = g_renew(Exit, lanes->exits[0], LANES * (lanes->exit_room = exits));
    if (flows > lanes->flow_room) lanes->flows = g_renew(double, lanes->flows, lanes->flow_room = flows);
    memset(lanes->flows, 0, flows * sizeof(double));
    for (int lane = 0; lane < LANES; lane++) {
        lanes->exits[lane] = lanes->exits[0] + lane * lanes->exit_room;
        lanes->exit_counts[lane] = lanes->node_counts[lane] = 0;
        lanes->flows[lane] = 1;
    }
}

// As appraised_choice, by the places of the edges. A node is plain if it has no rewards and its seat wants values high.
static inline __attribute__((always_inline)) void choose(const Appraiser *appraiser, int place, Truths *choices,
                                                         bool is_plain) {
    const TapeNode *node = appraiser->tape->nodes[place];
    double sign = gains_sign_of(appraiser->gains, node->seat), enough[LANES];
    for (int lane = 0; lane < LANES; lane++)
        enough[lane] =
            gains_good_enough(appraiser->gains, node->seat, appraiser->slots[(ptrdiff_t)place * LANES + lane]);
    Truths goes_on[PAIRS], passed[PAIRS];
    FOR_PAIRS {
        goes_on[pair] = (Truths){-1, -1};
        passed[pair] = (Truths){0, 0};
    }
    for (const Edge *edge = node->edges; edge < node->edges + node->count - 1; edge++) {
        const Pair *values = (const Pair *)(appraiser->slots + (ptrdiff_t)edge->to * LANES);
        double gain = gains_of(appraiser->gains, edge)[0];
        FOR_PAIRS {
            Pair value = values[pair];
            if (!is_plain) value = sign * (gain + value);
            goes_on[pair] &= (Truths)(value < ((const Pair *)enough)[pair]);
            passed[pair] -= goes_on[pair];
        }
    }
    FOR_PAIRS choices[pair] = passed[pair];
}

static inline bool pass_one(LaneFlows *lanes, int lane, const Edge *edge, double chance) {
    if (edge->to < 0)
        lanes->exits[lane][lanes->exit_counts[lane]++] = (Exit){edge, MAX(chance, DBL_MIN)};
    else
        lanes->flows[(ptrdiff_t)edge->to * LANES + lane] += MAX(chance, DBL_MIN);
    return edge->to < 0 || edge->rewards == NO_REWARDS;
}

static bool pass_decision(LaneFlows *lanes, const Appraiser *appraiser, int place, const double *flows) {
    Truths choices[PAIRS];
    const TapeNode *node = appraiser->tape->nodes[place];
    if (!node->has_rewards && gains_sign_of(appraiser->gains, node->seat) > 0)
        choose(appraiser, place, choices, true);
    else
        choose(appraiser, place, choices, false);
    for (int lane = 0; lane < LANES; lane++)
        if (flows[lane] > 0 && !pass_one(lanes, lane, &node->edges[choices[lane / 2][lane % 2]], flows[lane]))
            return false;
    return true;
}

static bool pass_chance(LaneFlows *lanes, const TapeNode *node, const double *chances, const double *flows) {
    double least = INFINITY;
    for (int lane = 0; lane < LANES; lane++) least = flows[lane] > 0 ? MIN(least, flows[lane]) : least;
    Pair from[PAIRS];
    FOR_PAIRS from[pair] = ((const Pair *)flows)[pair];
    for (const Edge *edge = node->edges; edge < node->edges + node->count; edge++) {
        double chance = chances[edge->chance];
        if (edge->to >= 0 && edge->rewards == NO_REWARDS && least * chance >= DBL_MIN) {
            Pair *to = (Pair *)(lanes->flows + (ptrdiff_t)edge->to * LANES);
            FOR_PAIRS to[pair] += from[pair] * chance;
            continue;
        }
        for (int lane = 0; lane < LANES; lane++)
            if (flows[lane] > 0 && !pass_one(lanes, lane, edge, flows[lane] * chance)) return false;
    }
    return true;
}

bool lane_flows_find(LaneFlows *lanes, const Appraiser *appraiser) {
    const Tape *tape = appraiser->tape;
    const double *chances = chain_reals(tapes_chain(appraiser->tapes));
    begin(lanes, tape);
    for (int place = 0; place < tape->size; place++) {
        const double *flows = lanes->flows + (ptrdiff_t)place * LANES;
        bool is_reached = false;
        for (int lane = 0; lane < LANES; lane++) {
            lanes->node_counts[lane] += flows[lane] > 0;
            is_reached |= flows[lane] > 0;
        }
        if (is_reached && !(tape->nodes[place]->seat ? pass_decision(lanes, appraiser, place, flows)
                                                     : pass_chance(lanes, tape->nodes[place], chances, flows)))
            return false;
    }
    return true;
}
