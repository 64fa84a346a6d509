// What every registered game is tested for, without asking.
#include "runner/engine/isa.h"
#include "runner/engine/plan.h"
#include "runner/engine/statistics.h"
#include "runner/engine/tolerance.h"
#include "runner/exact/answers.h"
#include "tests/support/sampling.h"

#include <math.h>

enum { KERNEL_TRIALS = EFFORT(50021, 3001), RULES_TRIALS = EFFORT(3001, 151), RANDOM_POINTS = EFFORT(12, 3) };

static const Game *game;

static void check_params(const Param *table, const char *owner) {
    for (const Param *param = table; param && param->name; param++) {
        assert_true(param->help && *param->help && param->preset);
        const char *wrong[] = {text("%.0f", param->min - 1), text("%.0f", param->max + 1), "nonsense"};
        if (param->kind == PARAM_CHANCE) wrong[1] = "1.01";
        for (size_t at = param->kind <= PARAM_NUMBER ? 0 : 2; at < G_N_ELEMENTS(wrong) && param->kind != PARAM_TEXT;
             at++)
            if (try_point(game, text("{%s%s: %s}", owner, param->name, wrong[at])))
                fail_msg("%s takes %s", param->name, wrong[at]);
    }
}

static void check_fields(const Field *table) {
    for (const Field *field = table; field && field->name; field++) assert_true(field->help && *field->help);
}

TEST(everything_has_help_and_a_range) {
    assert_true(game->help && game->revision > 0 && game->edge_points && game->small_points);
    check_params(game->params, "");
    bool has_win = false, has_random = false;
    for (const Metric *metric = game->metrics; metric->name; metric++) {
        assert_true(metric->help && *metric->help);
        has_win = has_win || strcmp(metric->name, "win") == 0;
    }
    if (!game->bots) return;
    for (const Bot *const *bot = game->bots; *bot; bot++) {
        assert_true((*bot)->help && *(*bot)->help);
        check_params((*bot)->options, text("%s.", (*bot)->name));
        has_random = has_random || strcmp((*bot)->name, "random") == 0;
    }
    assert_true(has_win && has_random && game->screen);
    check_fields(game->setup);
    for (const Ask *ask = game->asks; ask->name; ask++) check_fields(ask->fields);
    for (const EventKind *event = game->events; event->name; event++) check_fields(event->fields);
}

TEST(defaults_and_the_template_run) {
    assert_contains(run_yaml(text("game: %s\n", game->name), "--trials 101"), ",101,");
    output_of("oddsmith new %s > new.yaml && oddsmith run new.yaml --trials 101 && oddsmith games %s", game->name,
              game->name);
}

static const char *describe(const Point *point, Key key) {
    return text("%s of\n%s", (char *)keep_until_end(key_name(game, key), g_free), point->experiment->source);
}

TEST(solver_equals_the_enumerated_rules) {
    for (const char *const *params = game->small_points; *params; params++) {
        const Point *point = load_point(game, *params);
        const ResultSet *results[] = {solve(point),
                                      keep_results(exact_enumerate(point->plan, point->experiment->wanted, NULL))};
        int compared = 0;
        for (int side = 0; side < 2; side++)
            for (guint at = 0; at < results[side]->rows->len; at++) {
                const Row *row = results_row(results[side], at), *other = results_find(results[!side], row->key);
                if (results[!side]->notes[row->key.series].reason) continue;
                if (!other || !row->fraction || g_strcmp0(row->fraction, other->fraction) != 0)
                    fail_msg("%s against %s for %s", row->fraction, other ? other->fraction : "nothing",
                             describe(point, row->key));
                compared++;
            }
        if (!compared) fail_msg("nothing to compare at %s: %s", *params, results[1]->notes[0].reason);
    }
}

// The reference may be simulated too, and then gets six standard errors and the play of its own rarest events.
static void assert_agree(const Point *point, const ResultSet *sampled, const ResultSet *reference) {
    for (guint at = 0; at < sampled->rows->len + reference->rows->len; at++) {
        Key key =
            (at < sampled->rows->len ? results_row(sampled, at) : results_row(reference, at - sampled->rows->len))->key;
        if (reference->notes[key.series].reason || game->metrics[key.series].kind == METRIC_FACT) continue;
        const Row *row = results_find(sampled, key), *truth = results_find(reference, key);
        Row zero = statistics_zero(key, false, (uint64_t)results_row(sampled, 0)->trials);
        const Shape *shape = &point->plan->shapes[key.series];
        if (!isfinite(shape->most - shape->least)) fail_msg("no range for %s", describe(point, key));
        double trials = (double)results_row(reference, 0)->trials, value = truth ? truth->value : 0;
        double within = trials > 0 ? 6 * (truth ? truth->error : 0) + 20 / trials : 1e-9 * fmax(1, fabs(value));
        if (tolerance_judge(row ? row : &zero, (Claim){value, within, shape->least, shape->most, 1e-9}) !=
            VERDICT_PASSED)
            fail_msg("%g against %g for %s", row ? row->value : 0, value, describe(point, key));

        // A wide range makes the sound allowance lax, so means of values that are often not 0 also get a plain one.
        bool common = row && truth && row->error > 0 && fabs(value) > 20 * row->error;
        if (common && fabs(row->value - value) > 6 * row->error + within + 20 / (double)row->trials)
            fail_msg("%g is far from %g for %s", row->value, value, describe(point, key));
        double spreads =
            common && trials > 0 ? row->error * sqrt((double)row->trials) / (truth->error * sqrt(trials)) : 1;
        if (common && row->error * (double)row->trials > 15 && !(spreads > 0.6 && spreads < 1.6))
            fail_msg("the spreads differ by %g for %s", spreads, describe(point, key));
    }
}

static void hold_against_each_other(const Point *point) {
    const ResultSet *exact = solve(point),
                    *rules = sample(point, NULL, ISA_PORTABLE, (const uint64_t[]){RULES_TRIALS, 0});
    if (exact->rows->len) assert_agree(point, rules, exact);
    const Kernel *kernel = point->plan->kernel;
    if (!kernel) return;
    const ResultSet *whole = sample(point, kernel, ISA_PORTABLE, (const uint64_t[]){KERNEL_TRIALS, 0});
    if (exact->rows->len) assert_agree(point, whole, exact);
    assert_agree(point, rules, whole);
    for (Isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa++)
        if (isa_supported(isa))
            assert_same_rows(whole, sample(point, kernel, isa,
                                           (const uint64_t[]){1, 70, 1001, KERNEL_TRIALS / 2, KERNEL_TRIALS, 0}));
}

TEST(kernel_rules_and_solver_agree_at_the_edges) {
    hold_against_each_other(load_point(game, "{}"));
    for (const char *const *params = game->small_points; *params; params++)
        hold_against_each_other(load_point(game, *params));
    for (const char *const *params = game->edge_points; *params; params++)
        hold_against_each_other(load_point(game, *params));
}

static const char *random_value(GRand *random, const Param *param) {
    int least = (int)ceil(param->min), most = (int)fmin(param->max, param->min + 9);
    if (param->arity == ARITY_LIST || g_rand_int_range(random, 0, 4) == 0) return param->preset;
    switch (param->kind) {
    case PARAM_COUNT:
    case PARAM_NUMBER: return text("%d", g_rand_int_range(random, least, most + 1));
    case PARAM_CHANCE: return text("%d/11", g_rand_int_range(random, 0, 8));
    case PARAM_FLAG: return g_rand_boolean(random) ? "true" : "false";
    case PARAM_CHOICE: {
        const char *word = param->words[g_rand_int_range(random, 0, (int)g_strv_length((char **)param->words))];
        return text("%.*s", (int)strcspn(word, "|"), word);
    }
    default: return param->preset;
    }
}

TEST(kernel_rules_and_solver_agree_at_random_points) {
    GRand *random = keep_until_end(g_rand_new_with_seed(2024), (GDestroyNotify)g_rand_free);
    int found = 0;
    for (int tries = 0; tries < 2000 && found < RANDOM_POINTS; tries++) {
        const char *params = "";
        for (const Param *param = game->params; param->name; param++)
            params = text("%s\n  %s: %s", params, param->name, random_value(random, param));
        const Point *point = try_point(game, params);
        if (point) hold_against_each_other(point);
        found += point != NULL;
    }
    assert_int_equal(found, RANDOM_POINTS);
}

TEST(rows_are_the_same_on_any_threads_and_instruction_set) {
    const Kernel *kernel = load_point(game, "{}")->plan->kernel;
    write_file("e.yaml",
               text("game: %s\nkeep: 3\ntrials: %d\n", game->name, kernel ? EFFORT(1000003, 30011) : RULES_TRIALS));
    const char *rows = output_of("oddsmith run e.yaml --format csv --threads 1 --db one.db");
    for (Isa isa = ISA_PORTABLE; isa < ISA_COUNT; isa++)
        if (isa_supported(isa))
            assert_string_equal(rows,
                                output_of("ODDSMITH_ISA=%s oddsmith run e.yaml --format csv --threads %d --db %d.db",
                                          isa_name(isa), isa % 2 ? 2 : 7, isa));
    const char *run_rules = text("oddsmith run e.yaml --format csv --engine rules --trials %d", RULES_TRIALS);
    assert_string_equal(output_of("%s --threads 1 --db a.db", run_rules),
                        output_of("%s --threads 7 --db b.db", run_rules));
}

// Stands in front of a bot, checks its actions, and fails at one of its calls.
static const Bot *watched;
static int calls_left;

static bool survives(Seat *seat) {
    if (calls_left-- == 0) table_fail(seat->table, "planted fault");
    return table_going(seat->table);
}

static void watch_start(Seat *seat) {
    if (survives(seat) && watched->start) watched->start(seat);
}

static void watch_see(Seat *seat, const Event *event) {
    if (survives(seat) && watched->see) watched->see(seat, event);
}

static int watch_choose(Seat *seat, const View *view) {
    if (!survives(seat)) return INT_MAX;
    int action = watched->choose(seat, view), matches = 0;
    Ints legal = seat_legal(seat, view);
    assert_in_range(legal.count, 1, seat->plan->actions);
    for (int at = 0; at < legal.count; at++) {
        matches += legal.at[at] == action;
        bool is_pass = game->asks[view->ask].may_pass && legal.at[at] == 0;
        assert_true(is_pass ? at == legal.count - 1 : at == 0 || legal.at[at] > legal.at[at - 1]);
    }
    assert_int_equal(matches, 1);
    return action;
}

TEST(bots_play_legally_and_a_failing_one_unwinds) {
    for (const Bot *const *bot = game->bots; bot && *bot; bot++) {
        watched = *bot;
        Plan plan = *load_point(game, text("{seats: %s}", watched->name))->plan;
        const Bot watcher = {"watcher", .start = watch_start, .see = watch_see, .choose = watch_choose};
        Player players[MAX_PLAYERS];
        for (int seat = 0; seat < plan.players; seat++)
            players[seat] = (Player){"watcher", &watcher, plan.seats[seat].options};
        plan.seats = players;
        g_autoptr(Table) table = table_new(&plan);
        for (int call = 0; call < EFFORT(400, 120); call++) {
            calls_left = call;
            bool finished = table_play(table, 1, (uint64_t)call / 8);
            assert_true(finished ? calls_left >= 0 : strcmp(table->failure, "planted fault") == 0);
            calls_left = INT_MAX;
            if (call % 20 == 0) assert_true(table_play(table, 2, (uint64_t)call));
        }
    }
}

// With UPDATE_GOLDEN set, the file is written instead; a signature only for a new revision.
static void assert_golden(const char *extension, const char *found, const char *fixed_while) {
    const char *path = project_file(text("tests/data/golden/%s.%s", game->name, extension));
    if (g_getenv("UPDATE_GOLDEN") &&
        !(fixed_while && g_file_test(path, G_FILE_TEST_EXISTS) && g_str_has_prefix(read_file(path), fixed_while)))
        write_file(path, found);
    assert_string_equal(found, read_file(path));
}

TEST(results_and_replay_change_only_with_the_revision) {
    const char *revision = text("revision %d\n", game->revision), *signature = revision;
    for (int engine = 0; engine < 2; engine++) {
        const char *rows = run_yaml(text("game: %s\nmethod: both\n", game->name),
                                    engine ? "--engine rules --trials 101" : "--trials 1001");
        signature = text("%s%s\n", signature,
                         (char *)keep_until_end(g_compute_checksum_for_string(G_CHECKSUM_SHA256, rows, -1), g_free));
    }
    assert_golden("signature", signature, revision);
    assert_golden("replay", output_of("oddsmith replay e.yaml --trial 1 | head -n 150"), NULL);
}

// The one optional argument is a game's name.
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(everything_has_help_and_a_range),
        CASE(defaults_and_the_template_run),
        CASE(solver_equals_the_enumerated_rules),
        CASE(kernel_rules_and_solver_agree_at_the_edges),
        CASE(kernel_rules_and_solver_agree_at_random_points),
        CASE(rows_are_the_same_on_any_threads_and_instruction_set),
        CASE(bots_play_legally_and_a_failing_one_unwinds),
        CASE(results_and_replay_change_only_with_the_revision),
    };
    int failures = 0;
    for (const Game *const *next = registered_games; (game = *next); next++) {
        if (argc > 1 && strcmp(argv[1], game->name) != 0) continue;
        print_message("--- %s\n", game->name);
        failures += cmocka_run_group_tests_name(game->name, tests, NULL, NULL);
    }
    return failures > 0;
}
