#include "runner/solve/outcomes/enumerator.h"

#include "runner/base/order.h"
#include "runner/base/text.h"
#include "runner/solve/model/rewards.h"

#include <math.h>

enum { MOST_FORKS = 2000 };
#define MOST_COUNTED 1e15 // outcomes; no limit comes near it

// The count is 0 where it is not known.
static void decline_outcomes(Table *table, double count) {
    table_decline(table,
                  "there are more than %s outcomes to try at once (`limits: states`)%s%s%s; decide less in one call, "
                  "leave out what does not matter, such as suits, and put equal cards side by side, or raise the limit",
                  digits_grouped(table->plan->limits.states).text, count > 0 ? ", namely " : "",
                  count > MOST_COUNTED ? "over " : "",
                  count > 0 ? digits_grouped((int64_t)(MIN(count, MOST_COUNTED) + 0.5)).text : "");
}

static void decline_paths(const Enumerator *enumerator) {
    table_decline(
        enumerator->table,
        "from here, chance events follow each other with nowhere to stop in between, and have over %s "
        "outcomes together, where the limit is %s (`limits: states`); let a bot draw fewer random numbers for "
        "one move, and let a game draw outside pcall, gsub, table.sort, iterators and metamethods",
        digits_grouped(enumerator->least_paths).text, digits_grouped(enumerator->table->plan->limits.states).text);
}

// What would take minutes to reach the limit is declined at once.
static void admit_fork(Enumerator *enumerator, double outcomes) {
    if (enumerator->paths_played > enumerator->table->plan->limits.states) decline_outcomes(enumerator->table, 0);
    if (enumerator->least_paths > 0) decline_paths(enumerator);
    if (enumerator->paths.depth < enumerator->paths.length) return;
    if (enumerator->paths.depth == MOST_FORKS)
        table_decline(enumerator->table, "more than %s chance events follow each other with nowhere to stop in between",
                      digits_grouped(MOST_FORKS).text);
    if (outcomes > (double)enumerator->table->plan->limits.states) decline_outcomes(enumerator->table, outcomes);
    if (enumerator->paths.depth == 0)
        enumerator->outcomes = outcomes > 1 && outcomes < INT_MAX ? (int)(outcomes + 0.5) : 0;
}

// Only the first fork needs this, when it is new.
static int count_possible(const Enumerator *enumerator, int count, const uint64_t *weights) {
    int possible = 0;
    for (int index = 0; enumerator->paths.length == 0 && index < count; index++) possible += weights[index] > 0;
    return possible;
}

static int follow_route(Enumerator *enumerator, int count, const uint64_t *weights) {
    const GArray *route = enumerator->route;
    if (enumerator->followed < route->len && g_array_index(route, int, enumerator->followed) < count)
        return g_array_index(route, int, enumerator->followed++);
    table_stop(enumerator->table);
    int possible = 0;
    while (weights && possible < count - 1 && weights[possible] == 0) possible++;
    return possible;
}

// Moves on from the outcome that the first fork has just given, if that is to be skipped.
static bool skips(Enumerator *enumerator) {
    if (G_LIKELY(!enumerator->to_skip)) return false;
    enumerator->paths_played++;
    enumerator->to_skip--;
    return paths_advance(&enumerator->paths);
}

// Small ones, or large ones with their total; or neither, where all are equal.
typedef struct {
    const uint64_t *small;
    mpz_srcptr large, total;
} Weights;

static double weight_at(const Guide *guide, Weights weights, int at) {
    if (!guide->goes_by_chance) return weights.small ? weights.small[at] > 0 : mpz_sgn(&weights.large[at]);
    if (weights.small) return (double)weights.small[at];
    long exponent;
    double mantissa = mpz_get_d_2exp(&exponent, &weights.large[at]);
    return ldexp(mantissa, (int)(exponent - (long)mpz_sizeinbase(weights.total, 2)));
}

// Among the outcomes whose weights are above 0.
static G_GNUC_NO_INLINE int follow_guide(Enumerator *enumerator, int count, Weights weights) {
    Guide *guide = enumerator->guide;
    enumerator->paths.depth++;
    if (!weights.small && !weights.large) return guide_choose(guide, count);
    double total = 0;
    for (int at = 0; at < count; at++) total += weight_at(guide, weights, at);
    double left = guide->goes_by_chance ? guide_real(guide) * total : guide_choose(guide, (int)total);
    int picked = 0;
    for (int at = 0; at < count && left >= 0; at++) {
        double weight = weight_at(guide, weights, at);
        if (weight > 0) picked = at;
        left -= weight;
    }
    return picked;
}

static int compare_faces(const void *one, const void *other) { return *(const int *)other - *(const int *)one; }

// As a path has them, from the highest down.
static void guide_dice(Enumerator *enumerator, int count, int sides, int *faces) {
    for (int die = 0; die < count; die++) faces[die] = 1 + follow_guide(enumerator, sides, (Weights){0});
    if (count) qsort(faces, (size_t)count, sizeof *faces, compare_faces);
    for (int die = 1, run = 1; die < count; die++) { // all orders are one path
        run = faces[die] == faces[die - 1] ? run + 1 : 1;
        enumerator->guide->ways *= (double)run / (die + 1);
    }
}

// As a path has it, with the first entries of each run.
static void guide_hand(Enumerator *enumerator, const uint64_t *runs, int size, int count, int *places) {
    enumerator->paths.depth++;
    for (int place = 0, taken = 0, next = 0; taken < count; place++) {
        if (runs[place]) next = place;
        if ((int)stream_below(&enumerator->guide->stream, (uint64_t)(size - place)) < count - taken)
            places[taken++] = next++;
    }
    enumerator->guide->choices += count;
}

static int pick(ChanceSource *source, int count, const uint64_t *weights) {
    Enumerator *enumerator = (Enumerator *)source;
    if (enumerator->is_following) return follow_route(enumerator, count, weights);
    if (enumerator->guide) return follow_guide(enumerator, count, (Weights){weights});
    admit_fork(enumerator, weights ? count_possible(enumerator, count, weights) : count);
    int picked;
    do picked = paths_pick(&enumerator->paths, count, weights);
    while (skips(enumerator));
    return picked;
}

static int pick_inexact(ChanceSource *source, int count, const uint64_t *rounded, const double *weights) {
    Enumerator *enumerator = (Enumerator *)source;
    if (enumerator->is_following || enumerator->guide) return pick(source, count, rounded);
    admit_fork(enumerator, 1);
    return paths_pick_inexact(&enumerator->paths, count, rounded, weights);
}

static int pick_large(ChanceSource *source, int count, mpz_srcptr weights, mpz_srcptr total) {
    Enumerator *enumerator = (Enumerator *)source;
    if (enumerator->is_following) return follow_route(enumerator, count, NULL);
    if (enumerator->guide) return follow_guide(enumerator, count, (Weights){NULL, weights, total});
    admit_fork(enumerator, 1);
    return paths_pick_large(&enumerator->paths, count, weights, total);
}

static void dice(ChanceSource *source, int count, int sides, int *faces) {
    Enumerator *enumerator = (Enumerator *)source;
    if (enumerator->is_following) {
        for (int die = 0; die < count; die++) faces[die] = 1 + pick(source, sides, NULL);
        return;
    }
    if (enumerator->guide) {
        guide_dice(enumerator, count, sides, faces);
        return;
    }
    double multisets = 1;
    for (int die = 1; die <= count && enumerator->paths.depth == enumerator->paths.length; die++)
        multisets *= (double)(sides - 1 + (int64_t)die) / die;
    admit_fork(enumerator, multisets);
    do paths_dice(&enumerator->paths, count, sides, faces);
    while (count && skips(enumerator));
}

static bool hand(ChanceSource *source, const uint64_t *runs, int size, int count, int *places) {
    Enumerator *enumerator = (Enumerator *)source;
    if (enumerator->is_following) {
        for (int nth = 0; nth < count; nth++) places[nth] = pick(source, size, NULL);
        for (int nth = 0; enumerator->table->stopped && nth < count; nth++) places[nth] = nth;
        return true;
    }
    if (enumerator->guide) {
        if (runs) guide_hand(enumerator, runs, size, count, places);
        return runs;
    }
    bool is_new = enumerator->paths.depth == enumerator->paths.length;
    if (is_new && !runs) return false;
    admit_fork(enumerator, is_new ? hands_count(runs, size, count, MOST_COUNTED) : 1);
    do paths_hand(&enumerator->paths, runs, size, count, places);
    while (skips(enumerator));
    return true;
}

static void add_reward(Enumerator *enumerator, Reward reward) {
    if (!enumerator->is_following) rewards_append(enumerator->rewards, reward);
}

static void add(ChanceSource *source, Key key, Ratio amount) {
    add_reward((Enumerator *)source, (Reward){key, amount});
}

static void add_inexact(ChanceSource *source, Key key, double amount) {
    add_reward((Enumerator *)source, (Reward){key, {0, 1}, amount});
}

void enumerator_init(Enumerator *enumerator, Table *table, const bool *wanted) {
    *enumerator = (Enumerator){{SOURCE_ENUMERATOR, pick, add, dice, pick_large, hand, pick_inexact, add_inexact},
                               table,
                               .rewards = g_array_new(false, false, sizeof(Reward)),
                               .large_chance = fraction_of((Ratio){0, 1}),
                               .route = g_array_new(false, false, sizeof(int))};
    table->source = &enumerator->source;
    table->wanted = wanted;
}

void enumerator_clear(Enumerator *enumerator) {
    paths_clear(&enumerator->paths);
    g_array_unref(enumerator->rewards);
    g_array_unref(enumerator->route);
    fraction_clear(&enumerator->large_chance);
}

void enumerator_restart(Enumerator *enumerator) {
    enumerator->paths.length = enumerator->paths.depth = 0;
    enumerator->paths_played = enumerator->to_skip = 0;
    enumerator->least_paths = 0;
}

void enumerator_repeat(Enumerator *enumerator) {
    enumerator->paths.depth = 0;
    enumerator->rewards->len = enumerator->followed = 0;
}

bool enumerator_advance(Enumerator *enumerator) {
    if (enumerator->paths_played++ && !paths_advance(&enumerator->paths)) return false;
    enumerator_repeat(enumerator);
    return true;
}

// If a share of all random paths have a chance below 1 in N each, there are at least that share of N. A share below one
// in sixteen gives three quarters of the probes with a chance below 1e-11.
void enumerator_probe(Enumerator *enumerator, bool (*play)(void *context, Guide *guide), void *context) {
    enum { PROBES = 16, SURE_SHARE = 16 };
    int length = enumerator->paths.length;
    double ways[PROBES];
    enumerator->paths.length = 0;
    for (int nth = 0; nth < PROBES; nth++) {
        Guide guide = guide_new((uint64_t)(enumerator->paths_played + nth), false, LEAN_NOWHERE);
        ways[nth] = play(context, &guide) ? guide.ways : 0;
    }
    enumerator->paths.length = length;
    qsort(ways, PROBES, sizeof *ways, compare_reals);
    int64_t most = enumerator->table->plan->limits.states, least = 1;
    while (10 * (double)least <= MIN(ways[PROBES / 4] / SURE_SHARE, MOST_COUNTED)) least *= 10;
    if (ways[PROBES / 4] / SURE_SHARE > (double)most) enumerator->least_paths = MAX(least, most);
}

void enumerator_record(const Enumerator *enumerator, int from, int to, GArray *route) {
    for (int depth = from; depth < to; depth++) {
        const Fork *fork = &enumerator->paths.forks[depth];
        if (!fork->dice && !fork->is_deal) g_array_append_val(route, fork->picked);
        if (fork->is_deal) g_array_append_vals(route, fork->hands.places, (guint)fork->hands.count);
        for (int die = 0; die < fork->dice; die++) g_array_append_vals(route, &(int){fork->faces[die] - 1}, 1);
    }
}

void enumerator_describe(Enumerator *enumerator, Transition *transition) {
    rewards_sum(enumerator->rewards);
    // One by one, since compilers clear a whole struct of this size in a way that is slow to begin.
    transition->ends_game = transition->within_step = transition->inexact = false;
    transition->to = (Position){0};
    transition->chance_size = CHANCE_SMALL;
    transition->large_chance = enumerator->large_chance.q;
    transition->rewards = (const Reward *)(void *)enumerator->rewards->data;
    transition->reward_count = enumerator->rewards->len;
    transition->action = transition->instructions = 0;
    transition->sightings = NULL;
    transition->sighting_count = 0;
    transition->outcomes = enumerator->paths.length == 1 ? enumerator->outcomes : 0;
    if (paths_quick_chance(&enumerator->paths, &transition->small_chance)) return;
    transition->chance_size = CHANCE_LARGE;
    transition->inexact = paths_is_inexact(&enumerator->paths);
    paths_chance(&enumerator->paths, enumerator->large_chance.q);
}
