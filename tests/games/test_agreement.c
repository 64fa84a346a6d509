// Holds each game's kernel, rules and solver against each other: at the points that it lists, at every small setting,
// and at seeded random ones. A kernel's shortcut that is taken where it does not hold shows up here.
//
// SWEEP=N in the environment tries N times as many settings, with N times as many trials at the listed points and N
// as the seed.
#include "runner/simulate/isa.h"
#include "runner/simulate/statistics.h"
#include "runner/solve/answers/answers.h"
#include "runner/table/plan.h"
#include "tests/games/settings.h"

enum { SMALL_SETTINGS = EFFORT(250, 15), RANDOM_SETTINGS = EFFORT(120, 6), SCRIPTS_FEWER = 8 };

// How hard one point is tried.
typedef struct {
    int64_t trials, work; // of the rules, which stop at whichever comes first. Work counts draws and decisions.
    int64_t solver_states, enumeration_work;
    int isa_period; // one kernel in so many is run on every instruction set, which is slow
} Effort;

static const Effort LISTED = {EFFORT(3001, 151), EFFORT(3000000, 100000), 5000000, 0, 1};
static const Effort SMALL_ENOUGH_TO_ENUMERATE = {EFFORT(3001, 151), EFFORT(3000000, 100000), 5000000, INT32_MAX, 1};
static const Effort DERIVED = {EFFORT(1001, 151), EFFORT(40000, 10000), 5000, 10000, 23};

enum { FEWEST_TRIALS = 8, KERNEL_TRIALS_FOR_ONE = 16 };

// A derived setting past these is too slow to try.
enum { MOST_TRIAL_WORK = 400000, MOST_ROWS = 5000, WIDEST_RANGE = 1000000 };

static int sweep_factor(void) { return g_getenv("SWEEP") ? MAX((int)strtol(g_getenv("SWEEP"), NULL, 10), 1) : 1; }

static const char *describe(const Point *point, Key key) {
    return text("%s of\n%s", (char *)keep_until_end(key_name(subject.game, key), g_free), point->experiment->source);
}

// --- Comparing rows

// Gives the number of rows compared.
static int assert_same_values(const Point *point, const ResultSet *solved, const ResultSet *enumerated) {
    const ResultSet *results[] = {solved, enumerated};
    int compared = 0;
    for (int side = 0; side < 2; side++)
        for (guint at = 0; at < results[side]->rows->len; at++) {
            const Row *row = results_row(results[side], at), *other = results_find(results[!side], row->key);
            if (results[!side]->notes[row->key.series].reason) continue;
            bool same = other && (row->fraction && other->fraction
                                      ? strcmp(row->fraction, other->fraction) == 0
                                      : fabs(row->value - other->value) <= 1e-9 * fmax(1, fabs(row->value)));
            if (!same)
                fail_msg("%s %.12g against %.12g for %s", side ? "enumerated" : "solved", row->value,
                         other ? other->value : NAN, describe(point, row->key));
            compared++;
        }
    return compared;
}

// What is wrong with a sampled row, or NULL. The reference may be simulated too, and then gets six standard errors and
// the play of its own rarest events.
static const char *disagreement(const Row *row, const Row *reference, Shape range) {
    bool simulated = reference->kind == ROW_SIMULATED;
    double trials = (double)row->trials, gap = fabs(row->value - reference->value);
    double within =
        simulated ? 6 * reference->error + 20 / (double)reference->trials : 1e-9 * fmax(1, fabs(reference->value));
    if (tolerance_judge(row, (Claim){reference->value, within, range.least, range.most, 1e-9}) == VERDICT_MISSED)
        return "is beyond chance from";
    if (simulated && row->error == 0 && reference->error == 0 && gap > 0) return "is always given in place of";

    // A wide range makes that sound allowance lax, so means of values that are often not 0 also get a plain one.
    if (trials < 100 || row->error == 0 || fabs(reference->value) <= 20 * row->error) return NULL;
    if (gap > 6 * row->error + within + 20 / trials) return "is far from";
    if (!simulated || row->error * trials <= 15) return NULL;
    double spreads = row->error * sqrt(trials) / (reference->error * sqrt((double)reference->trials));
    return spreads > 0.6 && spreads < 1.6 ? NULL : "has another spread than";
}

// Where a script declares no range, the solver may have found one.
static Shape range_of(const Point *point, const ResultSet *reference, Key key) {
    Shape shape = point->plan->shapes[key.series];
    if (isfinite(shape.most - shape.least)) return shape;
    if (subject.game->kind == GAME_NATIVE) fail_msg("no range for %s", describe(point, key));
    return (Shape){.least = reference->notes[key.series].least, .most = reference->notes[key.series].most};
}

// An open item that has no row never came up.
static Row row_or_zero(const ResultSet *results, Key key) {
    const Row *row = results_find(results, key), *any = results_row(results, 0);
    if (row) return *row;
    return any->kind == ROW_EXACT ? (Row){ROW_EXACT, key} : statistics_zero(key, false, (uint64_t)any->trials);
}

// `who` names the two, as in "kernel against solver".
static void assert_agree(const Point *point, const char *who, const ResultSet *sampled, const ResultSet *reference) {
    for (guint at = 0; reference->rows->len && at < sampled->rows->len + reference->rows->len; at++) {
        Key key =
            (at < sampled->rows->len ? results_row(sampled, at) : results_row(reference, at - sampled->rows->len))->key;
        if (reference->notes[key.series].reason) continue;
        Row row = row_or_zero(sampled, key), truth = row_or_zero(reference, key);
        const char *fault = disagreement(&row, &truth, range_of(point, reference, key));
        if (fault) fail_msg("%s: %g %s %g for %s", who, row.value, fault, truth.value, describe(point, key));
    }
}

// --- One point

// The draws and decisions of a trial, on average over the first few; more than MOST_TRIAL_WORK if it is too long.
// Time would serve as well, but would not repeat.
static int64_t trial_work(const Plan *plan) {
    enum { TRIALS = 4, SCRIPTS_SLOWER = 10 };
    g_autoptr(Table) table = table_new(plan);
    int64_t work = 0;
    for (uint64_t trial = 0; trial < TRIALS && work <= (int64_t)TRIALS * MOST_TRIAL_WORK; trial++) {
        if (!table_play(table, 1, trial) && strstr(table->failure, "`limits: steps`")) return INT64_MAX;
        work += (int64_t)(table->chance.counter - stream_open(1, trial, STREAM_RULES).counter);
        work += plan->limits.steps - table->steps_left;
    }
    return (1 + work / TRIALS) * (plan->game->kind == GAME_SCRIPT ? SCRIPTS_SLOWER : 1);
}

static bool is_affordable(const Plan *plan) {
    for (int metric = 0; metric < metric_count(subject.game->metrics); metric++) {
        double range = plan->shapes[metric].most - plan->shapes[metric].least;
        if (subject.game->metrics[metric].kind == METRIC_FACT) continue;
        if (plan_rows(plan, metric) > MOST_ROWS || (isfinite(range) && range > WIDEST_RANGE)) return false;
    }
    return trial_work(plan) <= MOST_TRIAL_WORK;
}

typedef ResultSet *ExactMethod(const Plan *plan, const bool *wanted, Monitor *monitor);

// Facts are left out, since nothing but the solver gives them.
static const ResultSet *answers_within(const Point *point, ExactMethod *method, int64_t states) {
    Plan plan = *point->plan;
    plan.limits.states = states;
    g_autofree bool *wanted = g_new0(bool, series_reported(subject.game));
    for (int metric = 0; metric < metric_count(subject.game->metrics); metric++)
        wanted[metric] = subject.game->metrics[metric].kind != METRIC_FACT;
    const ResultSet *results = keep_results(method(&plan, wanted, NULL));
    if (results->fault) fail_msg("%s in\n%s", results->fault, point->experiment->source);
    return results;
}

// How many points each comparison was made at.
typedef struct {
    int points, solved, enumerated, with_kernel;
} Coverage;

static Isa widest_isa(void) {
    Isa isa = ISA_COUNT - 1;
    while (!isa_supported(isa)) isa--;
    return isa;
}

static bool has_own_solver(const Game *game) { return game->solve && game->kind == GAME_NATIVE; }

// Any instruction set gives the same rows, wherever its batches end.
static const ResultSet *sample_kernel(const Point *point, uint64_t trials, bool on_every_isa) {
    const Kernel *kernel = point->plan->kernel;
    const ResultSet *whole = sample(point, kernel, widest_isa(), (const uint64_t[]){trials, 0});
    const uint64_t cuts[] = {1, trials / 40, trials / 2, trials, 0};
    for (Isa isa = ISA_PORTABLE; on_every_isa && isa < ISA_COUNT; isa++)
        if (isa_supported(isa)) assert_same_rows(whole, sample(point, kernel, isa, cuts));
    return whole;
}

static void hold_against_each_other(const Point *point, Effort effort, Coverage *coverage) {
    // A card game's deal can have millions of outcomes, and the solver takes a second to find that out. So a game that
    // it has declined at each of the first few points is only played from then on.
    enum { FEW_STATES = 100, FEW_POINTS = 3 };
    bool may_deal = subject.game->kind == GAME_SCRIPT && subject.game->bots;
    if (may_deal && coverage->points >= FEW_POINTS && coverage->solved == 0) {
        sample(point, NULL, ISA_PORTABLE, (const uint64_t[]){FEWEST_TRIALS, 0});
        coverage->points++;
        return;
    }
    const ResultSet *exact = answers_within(point, exact_solve, may_deal ? FEW_STATES : effort.solver_states);
    int64_t work = trial_work(point->plan), states = effort.enumeration_work / work;
    if (exact->rows->len && has_own_solver(subject.game) && states > 0)
        coverage->enumerated += assert_same_values(point, exact, answers_within(point, exact_enumerate, states)) > 0;

    uint64_t trials = (uint64_t)CLAMP(effort.work / work, FEWEST_TRIALS, effort.trials);
    const ResultSet *rules = sample(point, NULL, ISA_PORTABLE, (const uint64_t[]){trials, 0});
    assert_agree(point, "rules against solver", rules, exact);
    if (point->plan->kernel) {
        const ResultSet *kernel =
            sample_kernel(point, KERNEL_TRIALS_FOR_ONE * trials + 5, coverage->with_kernel % effort.isa_period == 0);
        assert_agree(point, "kernel against solver", kernel, exact);
        assert_agree(point, "rules against kernel", rules, kernel);
    }
    coverage->points++;
    coverage->solved += exact->rows->len > 0;
    coverage->with_kernel += point->plan->kernel != NULL;
}

static void hold_listed(const char *params, Effort effort, Coverage *coverage) {
    effort.trials *= sweep_factor();
    effort.work *= sweep_factor();
    hold_against_each_other(load_setting(text("game: %s\nparams: %s\n", subject.entry, params)), effort, coverage);
}

static void hold_derived(const char *setting, Coverage *coverage) {
    const Point *point = try_setting(setting);
    if (point && is_affordable(point->plan)) hold_against_each_other(point, DERIVED, coverage);
}

// --- The tests

static void print_coverage(Coverage coverage) {
    print_message("%d points: %d solved, %d enumerated too, %d with a kernel\n", coverage.points, coverage.solved,
                  coverage.enumerated, coverage.with_kernel);
}

static int settings_wanted(int usual) {
    return MAX(usual * sweep_factor() / (subject.game->kind == GAME_SCRIPT ? SCRIPTS_FEWER : 1), 1);
}

TEST(at_the_listed_points) {
    const Game *game = subject.game;
    Coverage coverage = {0};
    hold_listed("{}", LISTED, &coverage);
    for (const char *const *params = game->edge_points; params && *params; params++)
        hold_listed(*params, LISTED, &coverage);
    for (const char *const *params = game->small_points; params && *params; params++) {
        Coverage one = {0};
        hold_listed(*params, SMALL_ENOUGH_TO_ENUMERATE, &one);
        if (!(has_own_solver(game) ? one.enumerated : one.solved)) fail_msg("nothing to compare at %s", *params);
    }
}

// Sizes are taken whole, so every setting up to some size is tried.
TEST(at_every_small_setting) {
    Space space = space_new();
    Coverage coverage = {0};
    int size = 0;
    for (; size <= LARGEST_SIZE && coverage.points < settings_wanted(SMALL_SETTINGS); size++) {
        const GPtrArray *settings = settings_of_size(&space, size);
        for (guint at = 0; at < settings->len; at++) hold_derived(settings->pdata[at], &coverage);
    }
    print_message("up to size %d, ", size - 1);
    print_coverage(coverage);
    assert_true(coverage.points > 0);
    // A script lists no small points, so these must hold it to its solver.
    if (subject.game->kind == GAME_SCRIPT && !subject.game->bots) assert_true(coverage.solved > 0);
}

TEST(at_random_settings) {
    Space space = space_new();
    GRand *random = keep_until_end(g_rand_new_with_seed((guint32)sweep_factor()), (GDestroyNotify)g_rand_free);
    Coverage coverage = {0};
    int wanted = space.dimensions ? settings_wanted(RANDOM_SETTINGS) : 1;
    for (int tries = 0; tries < 200 * wanted && coverage.points < wanted; tries++)
        hold_derived(random_setting(&space, random), &coverage);
    print_coverage(coverage);
    assert_int_equal(coverage.points, wanted);
}

static int test_game(void) {
    const struct CMUnitTest tests[] = {CASE(at_the_listed_points), CASE(at_every_small_setting),
                                       CASE(at_random_settings)};
    return cmocka_run_group_tests_name(subject.name, tests, NULL, NULL);
}

int main(int argc, char **argv) { return test_every_game(test_game, argc, argv); }
