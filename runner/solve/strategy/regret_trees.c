#include "runner/solve/strategy/regret_trees.h"

#include "runner/base/arena.h"
#include "runner/base/array.h"
#include "runner/base/crew.h"

#include <math.h>

enum { SEQUENCE_WORK = 6, LEAST_WORK_OF_A_PART = 20000 }; // in entries

static const double LEAST_REACH = 1e-150;

typedef struct {
    int sequence, other_sequence;
    double gain;
} Entry;

// --- Cutting

typedef struct {
    const Strategy *strategy;
    const Histories *histories;
    int *part_of_sequence, *part_of_situation, *numbers; // the first and last by the histories' own sequences
} Cutting;

static int decider_at(const Cutting *cutting, int situation) {
    return cutting->histories->decider_of[strategy_situation(cutting->strategy, situation)->seat];
}

static int parent_of(const Cutting *cutting, int situation) {
    return g_array_index(cutting->histories->parents, int, situation);
}

// The sequences are laid end to end, each with its own work and then all that lies under it, and that line is cut
// evenly. Gives the number of parts.
static int cut(const Cutting *cutting, int own, int threads) {
    const Strategy *strategy = cutting->strategy;
    int count = (int)strategy->situations->len;
    g_autofree int64_t *entries = g_new0(int64_t, strategy->options->len + 1),
                       *under = g_new0(int64_t, strategy->options->len + 1),
                       *next = g_new0(int64_t, strategy->options->len + 1), *sizes = g_new0(int64_t, count);
    FOR_EACH (const Payoff, payoff, cutting->histories->payoffs) entries[payoff->sequences[own]]++;
    for (int at = count - 1; at >= 0; at--) {
        if (decider_at(cutting, at) != own) continue;
        const Situation *situation = strategy_situation(strategy, at);
        for (int sequence = situation->first_option + 1, left = situation->action_count; left--; sequence++)
            sizes[at] += SEQUENCE_WORK + entries[sequence] + under[sequence];
        under[parent_of(cutting, at)] += sizes[at];
    }
    int64_t parts = CLAMP(under[0] / LEAST_WORK_OF_A_PART, 1, MAX(threads, 1)), length = under[0] / parts + 1;
    for (int at = 0; at < count; at++) {
        if (decider_at(cutting, at) != own) continue;
        const Situation *situation = strategy_situation(strategy, at);
        int64_t place = next[parent_of(cutting, at)], end = next[parent_of(cutting, at)] += sizes[at];
        cutting->part_of_situation[at] = (int)(place / length == (end - 1) / length ? place / length : parts);
        for (int sequence = situation->first_option + 1; place < end; sequence++) {
            cutting->part_of_sequence[sequence] = (int)(place / length);
            next[sequence] = place + SEQUENCE_WORK + entries[sequence];
            place = next[sequence] + under[sequence];
        }
    }
    return (int)parts;
}

// Makes the forks, with no parents yet, and numbers their sequences on from `sequences`.
static TreePart part_new(const Cutting *cutting, int own, int number, int *sequences, Fork **forks) {
    int count = (int)cutting->strategy->situations->len;
    guint size = 0;
    for (int at = 0; at < count; at++)
        size += decider_at(cutting, at) == own && cutting->part_of_situation[at] == number;
    TreePart part = {g_array_set_size(array_of(sizeof(Fork)), size), array_of(sizeof(Entry))};
    Fork *fork = &g_array_index(part.forks, Fork, 0);
    for (int at = 0; at < count; at++) {
        if (decider_at(cutting, at) != own || cutting->part_of_situation[at] != number) continue;
        const Situation *situation = strategy_situation(cutting->strategy, at);
        *fork = (Fork){0, *sequences, *sequences + situation->action_count};
        forks[at] = fork++;
        for (int action = 0; action < situation->action_count; action++)
            cutting->numbers[situation->first_option + action + 1] = (*sequences)++;
    }
    return part;
}

static RegretTree tree_new(const Cutting *cutting, int own, int threads, Fork **forks) {
    int parts = cut(cutting, own, threads), sequences = 1;
    RegretTree tree = {parts, g_new(TreePart, parts + 1), g_ptr_array_new()};
    for (int part = 0; part < parts; part++) tree.parts[part] = part_new(cutting, own, part, &sequences, forks);
    int crown_begins = sequences;
    tree.parts[parts] = part_new(cutting, own, parts, &sequences, forks);
    int sinks = sequences;
    for (int at = 0; at < (int)cutting->strategy->situations->len; at++) {
        if (decider_at(cutting, at) != own) continue;
        Fork *fork = forks[at];
        fork->parent = cutting->numbers[parent_of(cutting, at)];
        fork->sink = fork->first < crown_begins && fork->parent >= crown_begins ? sinks++ : fork->parent;
        if (MAX(fork->first, fork->parent) >= crown_begins) g_ptr_array_add(tree.joints, fork);
    }
    tree.regrets = g_new0(double, 4 * (size_t)sequences + (size_t)sinks);
    tree.chances = tree.regrets + sequences;
    tree.reach = tree.chances + sequences;
    tree.mean_reach = tree.reach + sequences;
    tree.worths = tree.mean_reach + sequences;
    tree.reach[0] = 1;
    return tree;
}

RegretTrees regret_trees_new(const Strategy *strategy, const Histories *histories, int threads) {
    g_autofree int *part_of_sequence = g_new0(int, strategy->options->len + 1),
                   *part_of_situation = g_new0(int, strategy->situations->len),
                   *numbers = g_new0(int, strategy->options->len + 1);
    Cutting cutting = {strategy, histories, part_of_sequence, part_of_situation, numbers};
    RegretTrees trees = {.forks = g_new(Fork *, strategy->situations->len)};
    for (int own = 0; own < 2; own++) trees.trees[own] = tree_new(&cutting, own, threads, trees.forks);
    FOR_EACH (const Payoff, payoff, histories->payoffs)
        for (int own = 0; own < 2; own++) {
            Entry entry = {numbers[payoff->sequences[own]], numbers[payoff->sequences[1 - own]], payoff->gains[own]};
            if (entry.gain != 0 && entry.sequence)
                g_array_append_val(trees.trees[own].parts[part_of_sequence[payoff->sequences[own]]].entries, entry);
        }
    return trees;
}

void regret_trees_clear(RegretTrees *trees) {
    for (RegretTree *tree = trees->trees; tree < trees->trees + 2; tree++) {
        for (int part = 0; part <= tree->part_count; part++) {
            g_array_unref(tree->parts[part].forks);
            g_array_unref(tree->parts[part].entries);
        }
        g_free(tree->parts);
        g_ptr_array_unref(tree->joints);
        g_free(tree->regrets);
    }
    g_free(trees->forks);
}

// --- A round

// One decider's half of it.
typedef struct {
    const RegretTree *tree;
    const double *others_reach;
    double discount, weight;
} Half;

// It leaves the worths of its sequences at 0, for the next round.
static inline void add_regrets_at(const Fork *fork, const RegretTree *tree, double discount) {
    double mixed = 0, *worths = tree->worths;
    for (int at = fork->first; at < fork->end; at++) mixed += tree->chances[at] * worths[at];
    if (fork->sink) worths[fork->sink] += mixed;
    for (int at = fork->first; at < fork->end; at++) {
        double regret = tree->regrets[at] + (worths[at] - mixed);
        // Halving for ever would end in subnormal numbers, which are slow.
        tree->regrets[at] = regret > 0 ? regret * discount : regret < -1e-200 ? regret / 2 : 0;
        worths[at] = 0;
    }
}

static void add_regrets(void *context, int worker G_GNUC_UNUSED, int part) {
    const Half *half = context;
    const RegretTree *tree = half->tree;
    FOR_EACH (const Entry, entry, tree->parts[part].entries)
        tree->worths[entry->sequence] += entry->gain * half->others_reach[entry->other_sequence];
    const GArray *forks = tree->parts[part].forks;
    for (guint nth = forks->len; nth-- > 0;) add_regrets_at(&g_array_index(forks, Fork, nth), tree, half->discount);
}

static void add_regrets_in_crown(const RegretTree *tree, double discount) {
    for (guint nth = tree->joints->len; nth-- > 0;) {
        const Fork *fork = tree->joints->pdata[nth];
        if (fork->sink == fork->parent) {
            add_regrets_at(fork, tree, discount);
            continue;
        }
        tree->worths[fork->parent] += tree->worths[fork->sink];
        tree->worths[fork->sink] = 0;
    }
}

static void match_regrets(void *context, int worker G_GNUC_UNUSED, int part) {
    const RegretTree *tree = ((const Half *)context)->tree;
    double weight = ((const Half *)context)->weight;
    FOR_EACH (const Fork, fork, tree->parts[part].forks) {
        double total = 0, before = MAX(tree->reach[fork->parent], LEAST_REACH);
        for (int at = fork->first; at < fork->end; at++) total += MAX(tree->regrets[at], 0);
        for (int at = fork->first; at < fork->end; at++) {
            if (!fork->is_settled)
                tree->chances[at] = total > 0 ? MAX(tree->regrets[at], 0) / total : 1.0 / (fork->end - fork->first);
            tree->reach[at] = before * MAX(tree->chances[at], REGRET_SLIP);
            tree->mean_reach[at] += weight * tree->reach[at];
        }
    }
}

void regret_trees_play_round(const RegretTrees *trees, int64_t round) {
    double t = (double)round, power = t * sqrt(t);
    for (int own = 0; own < 2; own++) {
        const RegretTree *tree = &trees->trees[own];
        Half half = {tree, trees->trees[1 - own].reach, power / (power + 1), (t + 1) * (t + 1)};
        if (round > 0) {
            crew_run(tree->part_count, tree->part_count, add_regrets, &half);
            add_regrets_in_crown(tree, half.discount);
        }
        match_regrets(&half, 0, tree->part_count);
        crew_run(tree->part_count, tree->part_count, match_regrets, &half);
    }
}
