#include "games/dice/node.h"

#include <math.h>

static int64_t unit_of(int64_t step) { return MAX(step, 1); }

static Ways room_for(DiceRange range, int64_t step, Solving solving) {
    Ways ways = ways_none(solving);
    ways_reach(&ways, range.least / unit_of(step), range.most / unit_of(step));
    return ways;
}

static Ways mapped(Ways room, const Ways *ways, Mapping mapping) {
    g_auto(Ways) once = ways_certain(0);
    ways_add_mapped(&room, ways, once.at[0], mapping);
    return room;
}

static int64_t times(const void *factor, int64_t total) { return total * *(const int64_t *)factor; }

// In units of another step, which goes into its own and may be negative.
static Ways ways_in_units(const Dice *dice, const DiceNode *node, int64_t step, Solving solving) {
    int64_t factor = step ? node->step / step : 1;
    if (factor == 1) return node_ways(dice, node, solving);
    g_auto(Ways) own = node_ways(dice, node, solving);
    int64_t one = own.first * factor, other = (own.first + MAX(own.count - 1, 0)) * factor;
    return mapped(room_for((DiceRange){MIN(one, other), MAX(one, other)}, 1, solving), &own, (Mapping){times, &factor});
}

// --- Arithmetic

// The operands added up, without any constant. For a test, that is the first less the second.
static Ways add_operands(const Dice *dice, const DiceNode *node, int64_t step, Solving solving) {
    Ways sums = {0};
    if (node->first == NO_NODE) return ways_certain(0);
    FOR_OPERANDS(operand, dice, node) {
        int sign = node->kind == NODE_TEST && operand->next == NO_NODE ? -1 : operand->sign;
        Ways ways = ways_in_units(dice, operand, sign * step, solving);
        if (operand != dice_first(dice, node) && watch_going(solving.watch)) ways_multiply(&ways, &sums);
        ways_clear(&sums);
        sums = ways;
    }
    return sums;
}

static int64_t absolute(const void *context G_GNUC_UNUSED, int64_t total) { return ABS(total); }

static int64_t test_difference(const void *relation, int64_t difference) {
    return dice_holds(*(const int *)relation, difference, 0);
}

typedef struct {
    int64_t step, divisor;
    DiceRounding rounding;
} Division;

static int64_t divide(const void *context, int64_t total) {
    const Division *division = context;
    return dice_divide(total * division->step, division->divisor, division->rounding);
}

// A product or a quotient, for each total of its right operand in turn.
static Ways combine(const Dice *dice, const DiceNode *node, Solving solving) {
    const DiceNode *left = &dice->nodes[node->first], *right = &dice->nodes[left->next];
    g_auto(Ways) lefts = node_ways(dice, left, solving), rights = node_ways(dice, right, solving),
                 weight = ways_certain(0);
    Ways ways = room_for(node->range, node->step, solving);
    for (int64_t nth = 0, total = rights.first; nth < rights.count && watch_going(solving.watch); nth++, total++) {
        Division division = {left->step, total * right->step, node->rounding};
        ways_get(weight.at[0], &rights, nth);
        ways_add_mapped(&ways, &lefts, weight.at[0],
                        node->kind == NODE_PRODUCT ? (Mapping){times, &total} : (Mapping){divide, &division});
    }
    return ways;
}

// --- Groups

// Ranks the members by going through all totals in order, from the end at which more are dropped. For each set of
// members, `ranked` has the sums in which just those have had their total so far.
static Ways rank_members(const Ways *members, DiceWindow window, Solving solving) {
    int count = window.below + window.kept + window.above, skipped = MAX(window.below, window.above);
    guint all = (1U << count) - 1;
    DiceRange totals = {INT64_MAX, INT64_MIN};
    for (const Ways *member = members; member < members + count; member++)
        totals = (DiceRange){MIN(totals.least, member->first), MAX(totals.most, member->first + member->count - 1)};
    g_autofree Ways *ranked = g_new0(Ways, all + 1);
    g_auto(Ways) weight = ways_certain(0);
    ranked[0] = ways_power(&weight, 0, solving);
    ranked[all] = room_for((DiceRange){window.kept * totals.least, window.kept * totals.most}, 1, solving);
    for (int64_t nth = 0; nth <= totals.most - totals.least && watch_going(solving.watch); nth++) {
        int64_t total = skipped == window.below ? totals.least + nth : totals.most - nth;
        for (int member = 0; member < count; member++) {
            int64_t place = total - members[member].first;
            if (place < 0 || place >= members[member].count) continue;
            ways_get(weight.at[0], &members[member], place);
            for (guint set = 0; set < all; set++) {
                int rank = __builtin_popcount(set) - skipped;
                if (!(set >> member & 1))
                    ways_add_scaled(&ranked[set | 1U << member], &ranked[set], weight.at[0],
                                    rank >= 0 && rank < window.kept ? total : 0);
            }
        }
    }
    for (guint set = 0; set < all; set++) ways_clear(&ranked[set]);
    return ranked[all];
}

// The highest or the lowest of many is found two at a time.
static bool goes_by_pairs(DiceWindow window) { return window.kept == 1 && (!window.below || !window.above); }

static Ways group_ways(const Dice *dice, const DiceNode *node, Solving solving) {
    DiceWindow window = node->window;
    if (!window.below && !window.above) return add_operands(dice, node, node->step, solving);
    if (goes_by_pairs(window)) window = (DiceWindow){window.below > 0, 1, window.above > 0};
    int size = window.below + window.kept + window.above, count = 0;
    g_autofree Ways *members = g_new0(Ways, size);
    FOR_OPERANDS(operand, dice, node) {
        members[count++] = ways_in_units(dice, operand, dice_operands_step(dice, node), solving);
        if (count < size) continue;
        Ways kept = watch_going(solving.watch) ? rank_members(members, window, solving) : (Ways){0};
        while (count) ways_clear(&members[--count]);
        ways_trim(&kept);
        members[count++] = kept;
    }
    return members[0];
}

// --- Any node

static Ways untrimmed_ways(const Dice *dice, const DiceNode *node, Solving solving) {
    g_auto(Ways) inner = {0};
    switch (node->kind) {
    case NODE_SUM: {
        Ways sums = add_operands(dice, node, node->step ? node->step : 1, solving);
        sums.first += node->constant / unit_of(node->step);
        return sums;
    }
    case NODE_TERM:
        inner = node->first == NO_NODE ? ways_certain(dice->terms[node->term].count)
                                       : ways_in_units(dice, &dice->nodes[node->first], 1, solving);
        return watch_going(solving.watch) ? term_ways(&dice->terms[node->term], &inner, solving) : (Ways){0};
    case NODE_ABS:
        inner = node_ways(dice, &dice->nodes[node->first], solving);
        if (!watch_going(solving.watch)) return (Ways){0};
        return mapped(room_for(node->range, node->step, solving), &inner, (Mapping){absolute});
    case NODE_TEST:
        inner = add_operands(dice, node, dice_operands_step(dice, node), solving);
        return mapped(room_for(node->range, 1, solving), &inner, (Mapping){test_difference, &node->relation});
    case NODE_GROUP: return group_ways(dice, node, solving);
    default: return combine(dice, node, solving);
    }
}

Ways node_ways(const Dice *dice, const DiceNode *node, Solving solving) {
    if (node->step == 0) return ways_certain(0);
    Ways ways = untrimmed_ways(dice, node, solving);
    ways_trim(&ways);
    return ways;
}

// --- Sizes

static double span_in_units(const DiceNode *node, int64_t step) {
    return (double)(node->range.most - node->range.least) / (double)unit_of(step);
}

static double words_of(double bits) { return 1 + bits / GMP_NUMB_BITS; }

// Of ways_add_scaled or ways_add_mapped, for each total.
static double entry_work(double bits, bool rounds) {
    double words = words_of(bits);
    return rounds ? 1 : CALL_WORK + words * MIN(words / 4, PACKED_WORK);
}

static void take_in_part(DiceSize *size, DiceSize part) {
    size->bits += part.bits;
    size->room = MAX(size->room, part.room);
    size->work += part.work;
}

static DiceSize sum_size(const Dice *dice, const DiceNode *node, int64_t step, bool rounds) {
    DiceSize size = {.totals = 1, .bulk = 1, .rows = 1};
    FOR_OPERANDS(operand, dice, node) {
        DiceSize part = node_size(dice, operand, rounds);
        double stretch = (double)operand->step / (double)unit_of(step), bulk = 1 + (part.bulk - 1) * stretch;
        double rows = stretch > 1 ? part.bulk : part.rows;
        take_in_part(&size, part);
        size.totals += (part.totals - 1) * stretch;
        if (operand != dice_first(dice, node))
            size.work += rounds ? MIN(size.rows * bulk, rows * size.bulk) / 2 + size.totals * ROUNDED_WORK
                                : size.totals * words_of(size.bits) * PACKED_WORK;
        size.bulk += bulk - 1;
        size.rows = operand == dice_first(dice, node) ? rows : size.bulk;
    }
    size.room = MAX(size.room, dice_room(size.totals, size.bits, rounds));
    return size;
}

static DiceSize group_size(const Dice *dice, const DiceNode *node, bool rounds) {
    enum { MOST_RANKED = 24, ADD_CALLS = 5 };
    DiceWindow window = node->window;
    if (!window.below && !window.above) return sum_size(dice, node, node->step, rounds);
    DiceSize size = {0};
    DiceNode all = {.range = node->range};
    int count = window.below + window.kept + window.above;
    FOR_OPERANDS(operand, dice, node) {
        take_in_part(&size, node_size(dice, operand, rounds));
        all.range = (DiceRange){MIN(all.range.least, operand->range.least), MAX(all.range.most, operand->range.most)};
    }
    double totals = 1 + span_in_units(&all, dice_operands_step(dice, node)), widths = 1, sets = 4;
    if (!goes_by_pairs(window)) {
        widths = window.kept * totals;
        sets = count > MOST_RANKED ? INFINITY : ldexp(1, count);
    }
    size.work += count * totals * sets / 2 * (ADD_CALLS * CALL_WORK + widths / 2 * entry_work(size.bits, rounds));
    size.room = MAX(size.room, dice_room(MAX(sets * widths / 2, window.kept * totals), size.bits, rounds));
    return size;
}

DiceSize node_size(const Dice *dice, const DiceNode *node, bool rounds) {
    enum { MAPPING_WORK = 6 };
    const DiceNode *first = dice_first(dice, node);
    DiceSize size = {0};
    if (node->step == 0) return (DiceSize){.totals = 1, .bulk = 1, .rows = 1};
    if (node->kind == NODE_SUM) return sum_size(dice, node, node->step, rounds);
    if (node->kind == NODE_TERM) {
        const DiceTerm *term = &dice->terms[node->term];
        size = term_size(term, (DiceRange){term->fewest, term->count}, rounds);
        if (first) take_in_part(&size, node_size(dice, first, rounds));
        return size;
    }
    if (node->kind == NODE_GROUP) {
        size = group_size(dice, node, rounds);
    } else if (node->kind == NODE_TEST) {
        size = sum_size(dice, node, dice_operands_step(dice, node), rounds);
    } else {
        double pairs = 1;
        FOR_OPERANDS(operand, dice, node) {
            DiceSize part = node_size(dice, operand, rounds);
            take_in_part(&size, part);
            pairs *= part.totals;
        }
        size.work += pairs * (MAPPING_WORK + entry_work(size.bits, rounds));
    }
    size.rows = size.bulk = size.totals = 1 + span_in_units(node, node->step);
    size.room = MAX(size.room, dice_room(size.totals, size.bits, rounds));
    return size;
}
