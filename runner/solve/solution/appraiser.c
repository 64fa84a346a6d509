// A lane takes the same operations in the same order as a start that is alone, so it gets the same bits.
#include "runner/solve/solution/appraiser.h"

void appraiser_clear(Appraiser *appraiser) { g_free(appraiser->room); }

void appraiser_turn_to(Appraiser *appraiser, const Tape *tape, int width) {
    // The lanes of a slot then fill one line of the processor's cache.
    enum { LINE = LANES * sizeof(double) };
    size_t below = (size_t)tape->leaf_count + 1, slots = below + (size_t)tape->size, size = slots * (width + 1) + LANES;
    if (size > appraiser->room_size) appraiser->room = g_renew(double, appraiser->room, appraiser->room_size = size);
    double *room = appraiser->room + -(uintptr_t)appraiser->room % LINE / sizeof(double);
    appraiser->tape = tape;
    appraiser->width = width;
    appraiser->lane = 0;
    appraiser->slots = room + below * width;
    appraiser->flows = room + slots * width + below;
    for (int at = 0; at < width; at++) appraiser->slots[CHAIN_END * width + at] = 0;
}

static inline void fill_leaves(const Appraiser *appraiser, const Leaf *leaves, const double *values, int columns,
                               int lane) {
    const Gains *gains = appraiser->gains;
    for (int at = 0; at < appraiser->tape->leaf_count; at++)
        for (int column = 0; column < columns; column++)
            appraiser->slots[(ptrdiff_t)leaf_slot(at) * appraiser->width + lane + column] =
                gains->amounts[(size_t)leaves[at].rewards * gains->sides + column] +
                (leaves[at].to == CHAIN_END ? 0 : values[(size_t)leaves[at].to * columns + column]);
}

// These are inlined with constants for their last arguments.
#define INLINED static inline __attribute__((always_inline))

typedef struct {
    const double *chances, *amounts;
    size_t sides;
    double *slots;
} Tables;

INLINED double edge_value(Tables tables, const Edge *edge, bool has_rewards) {
    double value = tables.slots[edge->to];
    return has_rewards ? tables.amounts[(size_t)edge->rewards * tables.sides] + value : value;
}

INLINED double better(double best, double value, bool wants_low) {
    return (wants_low ? best < value : best > value) ? best : value;
}

INLINED double appraise_node(Tables tables, const TapeNode *node, bool wants_low, bool has_rewards) {
    const Edge *edge = node->edges, *end = edge + node->count;
    double result = node->seat ? edge_value(tables, edge++, has_rewards) : 0;
    for (; !node->seat && edge < end; edge++)
        result += tables.chances[edge->chance] * edge_value(tables, edge, has_rewards);
    for (; wants_low && edge < end; edge++) result = better(result, edge_value(tables, edge, has_rewards), true);
    for (; edge < end; edge++) result = better(result, edge_value(tables, edge, has_rewards), false);
    return result;
}

INLINED Pair edge_pair(Tables tables, const Edge *edge, int pair, bool has_rewards) {
    Pair values = ((const Pair *)(tables.slots + (ptrdiff_t)edge->to * LANES))[pair];
    if (has_rewards) values += tables.amounts[(size_t)edge->rewards * tables.sides];
    return values;
}

INLINED Pair better_pair(Pair best, Pair values, bool wants_low) {
    return (Pair){better(best[0], values[0], wants_low), better(best[1], values[1], wants_low)};
}

INLINED void appraise_lanes(Tables tables, const TapeNode *node, bool wants_low, Pair *into, bool has_rewards) {
    const Edge *edge = node->edges, *end = edge + node->count;
    Pair result[PAIRS];
    FOR_PAIRS result[pair] = node->seat ? edge_pair(tables, edge, pair, has_rewards) : (Pair){0, 0};
    for (; !node->seat && edge < end; edge++)
        FOR_PAIRS result[pair] += tables.chances[edge->chance] * edge_pair(tables, edge, pair, has_rewards);
    for (edge += node->seat > 0; wants_low && edge < end; edge++)
        FOR_PAIRS result[pair] = better_pair(result[pair], edge_pair(tables, edge, pair, has_rewards), true);
    for (; edge < end; edge++)
        FOR_PAIRS result[pair] = better_pair(result[pair], edge_pair(tables, edge, pair, has_rewards), false);
    FOR_PAIRS into[pair] = result[pair];
}

INLINED void appraise_place(Tables tables, const TapeNode *node, bool wants_low, double *into, int width,
                            bool has_rewards) {
    if (width == LANES)
        appraise_lanes(tables, node, wants_low, (Pair *)into, has_rewards);
    else
        *into = appraise_node(tables, node, wants_low, has_rewards);
}

INLINED void appraise_one_column(const Appraiser *appraiser, int width) {
    const Gains *gains = appraiser->gains;
    Tables tables = {chain_reals(tapes_chain(appraiser->tapes)), gains->amounts, (size_t)gains->sides,
                     appraiser->slots};
    for (ptrdiff_t place = appraiser->tape->size - 1; place >= 0; place--) {
        const TapeNode *node = appraiser->tape->nodes[place];
        bool wants_low = gains->opposed && gains->side_of[node->seat];
        if (node->has_rewards)
            appraise_place(tables, node, wants_low, tables.slots + place * width, width, true);
        else
            appraise_place(tables, node, wants_low, tables.slots + place * width, width, false);
    }
}

// Among equal actions, the one that is taken may matter to another side.
static void appraise_columns(const Appraiser *appraiser) {
    const Chain *chain = tapes_chain(appraiser->tapes);
    for (int place = appraiser->tape->size - 1; place >= 0; place--) {
        const TapeNode *node = appraiser->tape->nodes[place];
        double *slot = appraiser->slots + (ptrdiff_t)place * appraiser->width;
        for (int column = 0; column < appraiser->width; column++) {
            slot[column] = node->seat ? -INFINITY : 0;
            for (const Edge *edge = node->edges; edge < node->edges + node->count; edge++) {
                double value = appraised_edge(appraiser, edge, column);
                slot[column] = node->seat ? MAX(slot[column], value) : slot[column] + chain_real(chain, edge) * value;
            }
        }
        const Edge *chosen = node->seat ? appraised_choice(appraiser, place) : NULL;
        for (int column = 0; chosen && column < appraiser->width; column++)
            if (column != gains_column_of(appraiser->gains, node->seat))
                slot[column] = appraised_edge(appraiser, chosen, column);
    }
}

void appraise(Appraiser *appraiser, const Tape *tape, const Leaf *leaves, const double *values) {
    int columns = gains_columns(appraiser->gains);
    appraiser_turn_to(appraiser, tape, columns);
    if (columns == 1) {
        fill_leaves(appraiser, leaves, values, 1, 0);
        appraise_one_column(appraiser, 1);
    } else {
        fill_leaves(appraiser, leaves, values, columns, 0);
        appraise_columns(appraiser);
    }
}

int appraise_starts(Appraiser *appraiser, const Steps *steps, const int *starts, int count, const double *values) {
    const int *tape_of = &g_array_index(steps->tape_of, int, 0);
    const Tape *tape = steps_tape(steps, starts[0]);
    int alike = 1;
    while (alike < MIN(count, LANES) && tape_of[starts[alike]] == tape_of[starts[0]]) alike++;
    if (alike <= 2 || gains_columns(appraiser->gains) > 1) {
        steps_look_ahead(steps, starts, count);
        const Leaf *later = count > STARTS_AHEAD ? steps_leaves(steps, starts[STARTS_AHEAD]) : NULL;
        for (; later && later < steps_leaves(steps, starts[STARTS_AHEAD] + 1); later++)
            __builtin_prefetch(&values[(size_t)MAX(later->to, 0) * gains_columns(appraiser->gains)]);
        appraise(appraiser, tape, steps_leaves(steps, starts[0]), values);
        return 1;
    }
    appraiser_turn_to(appraiser, tape, LANES);
    for (int lane = 0; lane < LANES; lane++)
        fill_leaves(appraiser, steps_leaves(steps, starts[MIN(lane, alike - 1)]), values, 1, lane);
    appraise_one_column(appraiser, LANES);
    return alike;
}

static const Edge *very_best(const Appraiser *appraiser, int place) {
    const TapeNode *node = appraiser->tape->nodes[place];
    if (gains_columns(appraiser->gains) > 1) return appraised_choice(appraiser, place);
    const Edge *edge = node->edges;
    double best = appraised_slot(appraiser, place, 0);
    while (edge < node->edges + node->count - 1 && appraised_edge(appraiser, edge, 0) != best) edge++;
    return edge;
}

void appraiser_follow_best(Appraiser *appraiser, double *gained) {
    const Tape *tape = appraiser->tape;
    const double *chances = chain_reals(tapes_chain(appraiser->tapes));
    double *flows = appraiser->flows;
    memset(flows - tape->leaf_count - 1, 0, ((size_t)tape->leaf_count + 1 + tape->size) * sizeof *flows);
    flows[0] = 1;
    for (int place = 0; place < tape->size; place++) {
        const TapeNode *node = tape->nodes[place];
        if (flows[place] == 0) continue;
        const Edge *edge = node->seat ? very_best(appraiser, place) : node->edges;
        for (const Edge *end = edge + (node->seat ? 1 : node->count); edge < end; edge++) {
            double flow = node->seat ? flows[place] : flows[place] * chances[edge->chance];
            flows[edge->to] += flow;
            for (int column = 0; edge->rewards != NO_REWARDS && column < appraiser->width; column++)
                gained[column] += flow * gains_of(appraiser->gains, edge)[column];
        }
    }
}

Appraiser **appraisers_new(int count, const Gains *gains, const Tapes *tapes) {
    enum { CACHE_LINES = 128 };
    Appraiser **appraisers = g_new(Appraiser *, count);
    for (int at = 0; at < count; at++)
        *(appraisers[at] = g_malloc(sizeof(Appraiser) + CACHE_LINES)) = (Appraiser){gains, tapes};
    return appraisers;
}

void appraisers_clear(Appraiser **appraisers, int count) {
    for (int at = 0; at < count; at++) {
        appraiser_clear(appraisers[at]);
        g_free(appraisers[at]);
    }
}
