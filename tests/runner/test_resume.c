// Work is neither lost nor repeated: after kills, with more trials, and across shards.
#include "runner/run/run.h"
#include "runner/simulate/isa.h"
#include "runner/store/sql.h"

#include "tests/support/harness.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// Between them: a kernel, kept trials, exact answers, distributions, a comparison, precision and a Lua game.
static void write_experiments(void) {
    output_of("cp \"$ROOT/tests/data/throws.lua\" g.lua");
    write_file(
        "kernel.yaml",
        text("game: concentration\nparams: {ranks: 5}\nsweep: {players: 2..4}\nkeep: 20\nmethod: both\ntrials: %d\n",
             EFFORT(300001, 20001)));
    write_file("paired.yaml", "game: concentration\nparams: {ranks: 3, seats: forgetful}\nsweep: {forgetful.recall: "
                              "[0.5, 1]}\ncompare: {forgetful.recall: 1}\n"
                              "distribution: [turns]\nkeep: 3\ntrials: 1001\n");
    write_file("lua.yaml", "game: g.lua\nsweep: {goal: [5, 12]}\ncompare: {goal: 5}\nmethod: both\ndistribution: "
                           "[throws]\ntrials: 1001\n");
    write_file("precise.yaml",
               "game: concentration\nsweep: {ranks: [3, 4]}\nprecision: {metric: win, half_width: 0.01}\n");
}

#define FILES "kernel.yaml paired.yaml lua.yaml precise.yaml"

static const char *all_rows(const char *db) {
    const char *columns = "experiment, label, params, metric, item, item2, value";
    return output_of("oddsmith query --db %s --format csv \"SELECT * FROM (SELECT 1, %s, ci_low, ci_high, stderr, "
                     "trials, fraction FROM results UNION ALL"
                     " SELECT 2, %s, ci_low, ci_high, stderr, trials, fraction FROM differences UNION ALL SELECT 3, "
                     "%s, 0, 0, 0, trial, 0 FROM trial_results)"
                     " ORDER BY 1, 2, 3, 4, 5, 6, 7, 12\"",
                     db, columns, columns, columns);
}

static const char *unbroken_rows(const char *options) {
    output_of("rm -f unbroken.db; oddsmith run " FILES " --db unbroken.db %s", options);
    return all_rows("unbroken.db");
}

static pid_t start(const char *command) {
    GPid child = 0;
    const char *words[] = {"sh", "-c", text("exec %s >/dev/null 2>log", command), NULL};
    assert_true(g_spawn_async(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                              &child, NULL));
    return child;
}

static int stop(pid_t child, int signal) {
    int status = 0;
    kill(child, signal);
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void await_log(const char *fragment) {
    while (!g_file_test("log", G_FILE_TEST_EXISTS) || !strstr(read_file("log"), fragment)) g_usleep(20000);
}

// The moments are spread over the time that the whole run takes here, so that kills land in every stage of it. Each
// store is resumed until a run gets through, and then a new one is begun.
TEST(a_run_killed_at_random_moments_ends_as_an_unbroken_one) {
    write_experiments();
    int64_t began = g_get_monotonic_time();
    const char *unbroken = unbroken_rows("");
    double duration = (double)(g_get_monotonic_time() - began);
    GRand *random = keep_until_end(g_rand_new_with_seed(7), (GDestroyNotify)g_rand_free);
    for (int kills = 0, in_a_row = 0; kills < EFFORT(40, 6);) {
        pid_t child = start("oddsmith run " FILES);
        g_usleep((gulong)(duration * g_rand_double_range(random, 0, 0.6)));
        int status = stop(child, SIGKILL);
        assert_true(status == 0 || status == 128 + SIGKILL);
        kills += status != 0;
        if (status != 0 && ++in_a_row < 5 && kills < EFFORT(40, 6)) continue;
        output_of("oddsmith run " FILES);
        assert_string_equal(all_rows("results.db"), unbroken);
        assert_string_equal(sql("PRAGMA integrity_check"), "ok");
        output_of("rm results.db");
        in_a_row = 0;
    }
}

static double saved_trials(void) {
    return g_file_test("results.db", G_FILE_TEST_EXISTS)
               ? g_ascii_strtod(shell("oddsmith query 'SELECT max(last) FROM _spans' --format csv | tail -n 1").out,
                                NULL)
               : 0;
}

TEST(a_point_is_saved_while_it_runs_and_on_a_signal) {
    write_file("e.yaml", "game: concentration\nparams: {seats: random, ranks: 3}\ntrials: 1e15\n");
    pid_t child = start("oddsmith run e.yaml --threads 1");
    while (saved_trials() == 0) g_usleep(100000);
    assert_int_equal(stop(child, SIGKILL), 128 + SIGKILL);
    assert_string_equal(sql("SELECT status FROM runs"), "running");

    for (const int *signal = (const int[]){SIGINT, SIGTERM, 0}; *signal; signal++) {
        double before = saved_trials(), runs = sql_value("SELECT count(*) FROM runs");
        // A signal that comes before the first trial has nothing to save, so it is sent again.
        while (saved_trials() == before) {
            child = start("oddsmith run e.yaml --threads 2");
            while (sql_value("SELECT count(*) FROM runs") == runs) g_usleep(20000);
            g_usleep(50000);
            assert_int_equal(stop(child, *signal), 128 + *signal);
            runs++;
        }
        assert_contains(read_file("log"), "the work so far is saved");
    }
    assert_string_equal(sql("SELECT DISTINCT status FROM runs"), "interrupted");
    assert_string_equal(sql("SELECT count(*) FROM results"), "0");

    const char *options = text("--format csv --trials %.0f", saved_trials() + 10);
    Result resumed = shell("oddsmith run e.yaml %s", options);
    assert_ends(resumed, 0, "and played 10 more");
    assert_string_equal(resumed.out, output_of("oddsmith run e.yaml %s --db unbroken.db", options));
}

TEST(more_trials_or_a_wider_sweep_add_only_what_is_missing) {
    write_experiments();
    output_of("oddsmith run " FILES " --trials 1000");
    assert_ends(shell("oddsmith run " FILES " --trials 3000"), 0,
                "reused 3,000 trials and the exact answers of 3 points from the store, and played 6,000 more");
    assert_string_equal(all_rows("results.db"), unbroken_rows("--trials 3000"));
    assert_ends(shell("oddsmith run kernel.yaml --trials 3000 --set players=2..5"), 0,
                "reused 9,000 trials and the exact answers of 3 points from the store, and played 3,000 more");
    output_of("oddsmith run " FILES " --trials 2000");
    assert_string_equal(all_rows("results.db"), unbroken_rows("--trials 2000"));

    const char *fresh = text("oddsmith run kernel.yaml --format csv --trials %s", EFFORT("3e6", "3e4"));
    output_of("oddsmith run kernel.yaml --trials %s", EFFORT("1e6", "1e4"));
    assert_string_equal(output_of("%s", fresh), output_of("%s --db fresh.db", fresh));
}

TEST(changed_work_is_never_mixed_with_old) {
    write_experiments();
    output_of("oddsmith run " FILES);
    const char *const changes[] = {
        "oddsmith run kernel.yaml --method simulate --seed 2",
        "oddsmith run kernel.yaml --method simulate --engine rules --trials 1000",
        "oddsmith run kernel.yaml --set jokers=0",
        "sed -i 's/keep: 20/keep: 21/' kernel.yaml; oddsmith run kernel.yaml --method simulate",
        "sed -i 's/roll(6)/roll(4)/' g.lua; oddsmith run lua.yaml"};
    for (size_t at = 0; at < G_N_ELEMENTS(changes); at++) {
        Result result = shell("%s", changes[at]);
        assert_int_equal(result.status, 0);
        assert_lacks(result.err, "reused");
    }
}

TEST(shards_merge_to_the_same_rows_in_any_order) {
    write_experiments();
    const char *unbroken = unbroken_rows("");
    for (const int *count = (const int[]){1, 3, EFFORT(16, 0), 0}; *count; count++) {
        output_of("for i in $(seq %d); do oddsmith run " FILES " --shard $i/%d --db %d-$i.db || exit 1; done", *count,
                  *count, *count);
        // Merging needs none of the files, and finds nothing left to play.
        Result merged =
            shell("mkdir -p elsewhere; cd elsewhere; oddsmith merge --db %d.db $(ls ../%d-*.db | sort -r) ../%d-1.db",
                  *count, *count, *count);
        assert_int_equal(merged.status, 0);
        assert_string_equal(merged.err, "");
        assert_string_equal(all_rows(text("elsewhere/%d.db", *count)), unbroken);
    }
    assert_string_equal(output_of("oddsmith query --db 3-2.db --format csv 'SELECT DISTINCT status FROM runs'"),
                        "status\npartial\n");
}

TEST(one_large_point_spreads_evenly) {
    write_file("e.yaml", "game: concentration\ntrials: 81920\n");
    output_of("oddsmith run e.yaml --shard 2/5");
    assert_string_equal(sql("SELECT sum(last - first) FROM _spans"), "16384");
}

TEST(a_missing_shard_is_named_and_checks_wait_for_it) {
    write_file("e.yaml", "game: concentration\ntrials: 50000\nexpect: {metric: turns, value: 30}\n");
    output_of("for i in 1 2 3 4 5 6; do oddsmith run e.yaml --shard $i/6 --db $i.db || exit 1; done; oddsmith run "
              "e.yaml --seed 2 --shard 2/6 --db other.db");
    assert_ends(shell("oddsmith merge 1.db 3.db"), 0, "e is not finished: shards 2, 4 to 6 of 6 are missing");
    assert_ends(shell("oddsmith merge 4.db 5.db 6.db other.db"), 0, "shard 2 of 6 is missing");
    assert_string_equal(sql("SELECT count(*) FROM results"), "0");
    assert_ends(shell("oddsmith merge 2.db"), 3, "the file expects 30");
    const char *runs = sql("SELECT count(*) FROM runs");
    output_of("oddsmith merge 1.db 2.db results.db");
    assert_string_equal(sql("SELECT count(*) FROM runs"), runs);
}

// A game whose one metric is what the expression gives.
static void write_game(const char *amount) {
    write_file("g.lua", text("return {params = {a = 1, b = 1}, metrics = {x = ''},\n"
                             "step = function(_, t) t:add('x', %s) return true end}",
                             amount));
}

static void run_two_shards(void) { shell("for i in 1 2; do oddsmith run e.yaml --shard $i/2 --db $i.db; done"); }

TEST(old_shards_leave_a_newer_result_in_place) {
    write_file("e.yaml", "game: g.lua\ntrials: 100\n");
    write_game("1");
    run_two_shards();
    write_game("2");
    output_of("oddsmith run e.yaml");
    assert_ends(shell("oddsmith merge 1.db 2.db"), 0,
                "the views keep a newer result of this experiment; this one is run 4");
    assert_string_equal(sql("SELECT value FROM e UNION ALL SELECT value FROM results"), "2.0\n2.0");
    assert_string_equal(sql("SELECT value FROM all_results WHERE run = 4"), "1.0");
    write_game("3");
    run_two_shards();
    assert_lacks(shell("oddsmith merge 1.db 2.db").err, "newer result");
    assert_string_equal(sql("SELECT value FROM e"), "3.0");
}

TEST(shards_belong_together_however_their_settings_are_spelt) {
    write_game("t:roll(6) * t.params.a + t.params.b");
    write_file("e.yaml", "game: g.lua\nmethod: both\n");
    write_file("other.yaml", "# Tidied\nname: e\nmethod: both\nparams: {b: 0.5}\ngame: ./g.lua\ntrials: 1000\n");
    output_of("oddsmith run e.yaml --shard 1/3 --db 1.db --trials 1e3 --set a=2 --set b=1/2 &&"
              "oddsmith run e.yaml --shard 2/3 --db 2.db --set b=0.5 --set a=2 --seed 1 --trials 1000 &&"
              "oddsmith run other.yaml --shard 3/3 --db 3.db --set a=2 &&"
              "oddsmith run other.yaml --shard 3/3 --db unlike.db --set a=3");
    assert_string_equal(shell("oddsmith merge 1.db 2.db").err, "e is not finished: shard 3 of 3 is missing\n");
    assert_ends(shell("oddsmith merge 1.db 2.db unlike.db --db mixed.db"), 0, "shard 3 of 3 is missing (other shards");
    assert_string_equal(shell("oddsmith merge 3.db").err, "");
    assert_string_equal(output_of("oddsmith query 'SELECT * FROM e' --format csv"),
                        output_of("oddsmith run other.yaml --set a=2 --format csv --db unbroken.db"));
    Result again = shell("oddsmith merge 1.db 2.db 3.db");
    assert_string_equal(text("%s%s", again.out, again.err), "");

    // A sweep in another order is shared out otherwise, so the merge has some trials to play.
    output_of("rm *.db; oddsmith run e.yaml --trials 100 --set a=1..2 --set b=1..2 --shard 1/2 &&"
              "oddsmith run e.yaml --trials 100 --set b=1..2 --set a=1..2 --shard 2/2");
    assert_ends(shell("oddsmith merge"), 0, "played 100 trials that the shards lacked");
    assert_string_equal(sql("SELECT count(*) FROM e WHERE trials = 100"), "4");
}

TEST(failed_shards_fail_every_merge_until_they_are_put_right) {
    write_file("e.yaml", "game: g.lua\ntrials: 100\n");
    write_game("error('broken')");
    run_two_shards();
    for (int attempt = 0; attempt < 2; attempt++) assert_ends(shell("oddsmith merge 1.db 2.db"), 1, "g.lua:2: broken");
    assert_ends(shell("oddsmith merge"), 1, "g.lua:2: broken");
    assert_string_equal(sql("SELECT count(*) FROM runs"), "3");
    write_file("other.yaml", "game: janken\ntrials: 10\n");
    output_of("oddsmith run other.yaml --db other.db && oddsmith merge other.db");
    write_game("1");
    run_two_shards();
    output_of("oddsmith merge 1.db 2.db && oddsmith merge 1.db 2.db");
    assert_string_equal(sql("SELECT value FROM e"), "1.0");
}

TEST(any_flipped_bit_of_a_tally_is_noticed_and_its_trials_played_again) {
    write_game("t:roll(6)");
    write_file("e.yaml", "game: g.lua\n");
    const char *unbroken = output_of("oddsmith run e.yaml --trials 200 --format csv --db unbroken.db");
    output_of("oddsmith run e.yaml --trials 100 && cp results.db sound.db");
    const char *digits = sql("SELECT hex(tally) FROM _spans");
    for (size_t at = 0; at < strlen(digits); at += EFFORT(1, 5)) {
        char flipped = "0123456789ABCDEF"[g_ascii_xdigit_value(digits[at]) ^ 1 << at % 4];
        output_of("cp sound.db results.db");
        sql("UPDATE _spans SET tally = x'%.*s%c%s'", (int)at, digits, flipped, digits + at + 1);
        Result result = shell("oddsmith run e.yaml --trials 200 --format csv");
        assert_ends(result, 0, "the store's tally of 100 trials was damaged, so they were played again");
        assert_string_equal(result.out, unbroken);
    }
    assert_string_equal(shell("oddsmith run e.yaml --trials 300").err,
                        "note: reused 200 trials from the store, and played 100 more\n");

    // A sound tally under other trials' numbers, and one of format 1 that is cut short.
    for (const char *const *damage =
             (const char *const[]){"first = 100, last = 200", "checksum = NULL, tally = substr(tally, 1, 3)", NULL};
         *damage; damage++) {
        output_of("cp sound.db results.db");
        sql("UPDATE _spans SET %s", *damage);
        assert_string_equal(output_of("oddsmith run e.yaml --trials 200 --format csv"), unbroken);
    }
}

#define TWO_POINTS "game: concentration\nsweep: {ranks: [2, 3]}\nmetrics: [turns]\nmethod: both\ntrials: 100\n"

static int commits_to_go;
static const char *meddling;

// SQLite calls this as each statement of the run starts. Just before a certain commit, other commands get the store.
static int meddle(unsigned event, void *context, void *statement, void *sql_text) {
    (void)event, (void)context, (void)statement;
    if (strcmp(sql_text, "BEGIN IMMEDIATE") == 0 && --commits_to_go == 0) output_of("%s", meddling);
    return 0;
}

// Runs e.yaml in this process, with the commands coming between its first look at the store and its second commit.
static void run_with_meddling(const char *commands) {
    g_autoptr(Experiment) experiment = experiment_load(&(Source){"e.yaml"}, NULL);
    g_autoptr(Store) store = store_open("results.db", STORE_CHANGE, NULL);
    commits_to_go = 2;
    meddling = commands;
    sqlite3_trace_v2(store->db, SQLITE_TRACE_STMT, meddle, NULL);
    g_auto(RunResult) result = {0};
    RunOptions options = {.threads = 1};
    assert_true(isa_choose(&options.isa, NULL) && run_experiment(experiment, store, &options, &result, NULL));
    assert_int_equal(result.summary.status, STATUS_FINISHED);
    assert_true(result.started_over);
    assert_string_equal(output_of("oddsmith query 'SELECT * FROM e' --format csv"),
                        output_of("oddsmith run e.yaml --format csv --db unbroken.db"));
}

TEST(a_run_that_is_forgotten_while_it_runs_ends_well_and_harms_no_other) {
    write_file("other.yaml", "game: janken\ntrials: 10\n");
    run_yaml(TWO_POINTS, "--seed 2");
    run_with_meddling("oddsmith forget e && oddsmith run other.yaml --format csv >other.csv");
    assert_string_equal(output_of("oddsmith query 'SELECT * FROM other' --format csv"), read_file("other.csv"));
    assert_string_equal(sql("SELECT run, experiment, status FROM runs ORDER BY run"), "3|other|finished\n4|e|finished");
}

TEST(a_run_finishes_though_the_work_that_it_shares_is_forgotten) {
    write_file("e.yaml", TWO_POINTS);
    output_of("cp e.yaml other.yaml; oddsmith run other.yaml --set ranks=2");
    run_with_meddling("oddsmith forget other");
    assert_string_equal(sql("SELECT experiment, status FROM runs"), "e|finished");
}

TEST(a_run_says_that_it_waits_for_another_writer_and_can_be_stopped) {
    run_yaml("game: janken\ntrials: 10\n", "");
    sqlite3 *writer = NULL;
    sqlite3_open("results.db", &writer);
    assert_int_equal(sqlite3_exec(writer, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    pid_t child = start("oddsmith run e.yaml --seed 2");
    await_log("waiting for another program to finish writing to results.db");
    assert_int_equal(stop(child, SIGINT), 128 + SIGINT);
    assert_lacks(read_file("log"), "is saved");
    unlink("log");
    child = start("oddsmith run e.yaml --seed 3");
    await_log("waiting for another program");
    sqlite3_close(writer);
    assert_int_equal(stop(child, 0), 0);
    assert_string_equal(sql("SELECT seed FROM runs"), "1\n3");
}

static bool catches_signals(pid_t child) {
    const char *mask = strstr(read_file(text("/proc/%d/status", child)), "SigCgt:") + strlen("SigCgt:");
    return g_ascii_strtoull(mask, NULL, 16) >> (SIGTERM - 1) & 1;
}

TEST(a_stopped_run_that_stored_nothing_says_so) {
    write_file("g.lua", "return {metrics = {x = ''}, start = function() return {x = 0} end,\n"
                        "step = function(s, t) s.x = s.x * 3 + t:roll(3) return s.x > 1e15 end}");
    write_file("e.yaml", "game: g.lua\nmethod: exact\nlimits: {states: 1e8}\n");
    pid_t child = start("oddsmith run e.yaml");
    while (!catches_signals(child)) g_usleep(1000);
    assert_int_equal(stop(child, SIGINT), 128 + SIGINT);
    assert_string_equal(read_file("log"), "stopped; this run had stored nothing yet\n");
    assert_false(g_file_test("results.db", G_FILE_TEST_EXISTS));
}

TESTS(CASE(a_run_killed_at_random_moments_ends_as_an_unbroken_one),
      CASE(a_point_is_saved_while_it_runs_and_on_a_signal), CASE(more_trials_or_a_wider_sweep_add_only_what_is_missing),
      CASE(changed_work_is_never_mixed_with_old), CASE(shards_merge_to_the_same_rows_in_any_order),
      CASE(one_large_point_spreads_evenly), CASE(a_missing_shard_is_named_and_checks_wait_for_it),
      CASE(old_shards_leave_a_newer_result_in_place), CASE(shards_belong_together_however_their_settings_are_spelt),
      CASE(failed_shards_fail_every_merge_until_they_are_put_right),
      CASE(any_flipped_bit_of_a_tally_is_noticed_and_its_trials_played_again),
      CASE(a_run_that_is_forgotten_while_it_runs_ends_well_and_harms_no_other),
      CASE(a_run_finishes_though_the_work_that_it_shares_is_forgotten),
      CASE(a_run_says_that_it_waits_for_another_writer_and_can_be_stopped),
      CASE(a_stopped_run_that_stored_nothing_says_so))
