// The store as a file: sharing it, failing to write it, emptying it, and opening old ones.
#include "runner/store/work.h"

#include "tests/support/harness.h"

#include <math.h>
#include <sqlite3.h>
#include <unistd.h>

#define GAME "game: concentration\n"

// Root may write anywhere, so it gives up that power first.
static const char *unprivileged(void) {
    return geteuid() == 0 ? "setpriv --bounding-set=-dac_override,-dac_read_search oddsmith" : "oddsmith";
}

// tests/stores holds a store of each released format, with what its views showed then.
enum { RELEASED_FORMATS = 2 };

static void copy_format(int format, const char *path) {
    output_of(
        "rm -f %s*; cp \"$ROOT\"/tests/stores/*.{yaml,lua} .; cp \"$ROOT/tests/stores/format-%d.db\" %s; chmod u+w %s",
        path, format, path, path);
}

static void assert_views_as_released(int format) {
    assert_string_equal(output_of("\"$ROOT/tests/stores/dump\" %d", format),
                        read_file(project_file(text("tests/stores/format-%d.csv", format))));
}

TEST(another_file_is_refused_and_left_untouched) {
    write_file("e.yaml", GAME "trials: 10\n");
    const char *const makers[] = {"printf x", "seq 1000", "cat theirs.db"};
    write_file("results.db", "");
    sql("PRAGMA journal_mode = WAL; CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')");
    output_of("mv results.db theirs.db; oddsmith run e.yaml --db good.db");
    for (size_t at = 0; at < G_N_ELEMENTS(makers); at++) {
        const char *before = output_of("%s >results.db; cksum results.db*", makers[at]);
        for (const char *const *command = (const char *const[]){"run e.yaml", "query 'SELECT 1'", "report", "forget e",
                                                                "merge good.db", "merge results.db --db new.db", NULL};
             *command; command++)
            assert_ends(shell("oddsmith %s", *command), 2, "results.db: this is not an oddsmith store");
        assert_string_equal(output_of("cksum results.db*; test ! -e new.db"), before);
    }
}

TEST(a_newer_store_is_refused_and_left_untouched) {
    run_yaml(GAME "trials: 10\n", "");
    sql("PRAGMA user_version = 999");
    const char *before = output_of("cksum results.db*");
    assert_ends(shell("oddsmith run e.yaml"), 2, "a newer oddsmith made this store (format 999");
    assert_string_equal(output_of("cksum results.db*"), before);
}

TEST(names_that_the_store_has_given_away_are_refused) {
    run_yaml(GAME "trials: 10\n", "");
    sql("CREATE VIEW mine AS SELECT 1");
    assert_ends(shell("cp e.yaml E.yaml; oddsmith run E.yaml"), 2, "already holds something else named 'e'");
    assert_ends(shell("cp e.yaml mine.yaml; oddsmith run mine.yaml"), 2, "already holds something else named 'mine'");
}

TEST(released_stores_open_whole_and_their_work_is_reused) {
    for (int format = 1; format <= RELEASED_FORMATS; format++) {
        copy_format(format, "results.db");
        output_of("rm -f 2.db");
        assert_views_as_released(format);
        assert_contains(output_of("oddsmith report"), "seats.html");
        assert_ends(shell("oddsmith run seats.yaml --trials 300"), 0, "reused 400 trials");
        // Lua games have had their revision raised since.
        assert_lacks(shell("oddsmith run paired.yaml --trials 300").err, "reused");
        assert_ends(shell("oddsmith run sharded.yaml --shard 2/2 --db 2.db && oddsmith merge 2.db"), 0, "");
        assert_string_equal(sql("SELECT DISTINCT trials FROM sharded WHERE method = 'simulate'"), "100");
        assert_string_equal(sql("PRAGMA integrity_check"), "ok");
    }
}

TEST(an_upgraded_store_is_like_a_new_one_and_keeps_all_that_it_held) {
    const char *definitions = "SELECT name, sql FROM sqlite_schema WHERE name NOT GLOB '_columns_*'"
                              " AND name NOT IN (SELECT experiment FROM runs) AND name NOT GLOB 'my_*' ORDER BY name";
    run_yaml(GAME "trials: 1\n", "");
    const char *fresh = sql("%s", definitions);
    for (int format = 1; format <= RELEASED_FORMATS; format++) {
        copy_format(format, "results.db");
        sql("CREATE VIEW my_view AS SELECT count(*) FROM results; CREATE VIEW my_broken_view AS SELECT * FROM gone;"
            "CREATE TABLE my_notes (run, note); INSERT INTO my_notes VALUES (1, 'kept')");
        const char *mine = sql("SELECT * FROM my_view, my_notes");
        output_of("oddsmith merge");
        assert_string_equal(sql("PRAGMA user_version"), "3");
        assert_string_equal(sql("%s", definitions), fresh);
        assert_views_as_released(format);
        assert_string_equal(sql("SELECT * FROM my_view, my_notes"), mine);
        assert_string_equal(sql("PRAGMA integrity_check; PRAGMA foreign_key_check"), "ok");
        output_of("oddsmith forget seats");
        assert_string_equal(sql("SELECT count(*) FROM _points WHERE run NOT IN (SELECT run FROM runs)"), "0");
    }
}

TEST(an_older_store_is_only_read_by_commands_that_only_read) {
    copy_format(1, "old.db");
    const char *before = output_of("cksum old.db");
    output_of("oddsmith check seats.yaml --db old.db && oddsmith report --db old.db && oddsmith merge old.db");
    assert_string_equal(output_of("cksum old.db"), before);
    assert_views_as_released(1);

    output_of("mkdir disc; mv old.db disc; chmod -R a-w disc");
    Result query = shell("%s query 'SELECT * FROM paired' --db disc/old.db", unprivileged()),
           report = shell("%s report --db disc/old.db --out again", unprivileged());
    output_of("chmod u+w disc");
    assert_string_equal(query.out, output_of("oddsmith query 'SELECT * FROM paired'"));
    assert_ends(report, 0, "");
    // The pages' commands name the store.
    output_of("sed -i 's,--db disc/,--db ,' again/* && diff -r reports again");
}

TEST(an_older_store_gains_the_new_views) {
    copy_format(1, "results.db");
    const char *query = "oddsmith query 'SELECT * FROM summaries' --format csv", *read_only = output_of("%s", query);
    assert_contains(read_only, "experiment,run,label,params,method,metric,item,mean,");
    assert_string_equal(sql("PRAGMA user_version"), "1");
    output_of("oddsmith merge");
    assert_string_equal(output_of("%s", query), read_only);
    assert_true(sql_value("SELECT count(*) FROM distributions") > 0);
}

TEST(shards_merge_across_formats_in_either_direction) {
    copy_format(1, "old.db");
    output_of("oddsmith run sharded.yaml --shard 2/2 --db new.db; cp old.db old-copy.db; cp new.db new-copy.db");
    const char *unbroken = output_of("oddsmith run sharded.yaml --format csv --db unbroken.db");
    // The old shard is of a Lua game's earlier revision.
    assert_ends(shell("oddsmith merge old.db --db new-copy.db"), 0, "played 50 trials that the shards lacked");
    assert_ends(shell("oddsmith merge new.db --db old-copy.db"), 0, "played 50 trials that the shards lacked");
    for (const char *const *db = (const char *const[]){"new-copy.db", "old-copy.db", NULL}; *db; db++) {
        assert_string_equal(output_of("oddsmith query 'SELECT * FROM sharded' --format csv --db %s", *db), unbroken);
        Result extended = shell("oddsmith run seats.yaml --trials 300 --format csv --db %s", *db);
        assert_ends(extended, 0, "reused 400 trials");
        assert_string_equal(extended.out,
                            output_of("oddsmith run seats.yaml --trials 300 --format csv --db unbroken.db"));
    }
}

TEST(a_released_strategy_and_race_are_reported_merged_and_forgotten) {
    copy_format(2, "old.db");
    output_of("oddsmith merge old.db");
    assert_views_as_released(2);
    output_of("oddsmith report solved raced");
    assert_contains(read_file("reports/solved.md"), "throw");
    assert_contains(read_file("reports/raced.md"), "sides = 6");
    output_of("oddsmith forget solved && oddsmith forget raced");
    assert_string_equal(sql("SELECT (SELECT count(*) FROM _strategy_rows), (SELECT count(*) FROM _mistake_rows),"
                            " (SELECT count(*) FROM _ranks)"),
                        "0|0|0");
}

// The reader waits at a full pipe, in the midst of its rows, until the owner is done.
TEST(a_reader_without_locks_is_told_that_the_store_changed) {
    run_yaml(GAME "sweep: {players: 2..64}\ntrials: 10\n", "");
    output_of("mkdir disc; mv results.db disc; chmod -R a-w disc");
    Result query =
        shell("set -o pipefail; %s query 'SELECT * FROM results' --format csv --db disc/results.db | { read -r;"
              " chmod -R u+w disc; oddsmith forget e --db disc/results.db; cat; } >/dev/null",
              unprivileged());
    assert_ends(query, 1, "disc/results.db: the store changed while it was being read; try again");
}

// A copy taken while a writer had the store open has its latest rows in the log.
TEST(a_read_only_store_is_read_with_its_log) {
    run_yaml(GAME "trials: 10\n", "");
    sqlite3 *holder = NULL;
    sqlite3_open("results.db", &holder);
    sqlite3_exec(holder, "SELECT * FROM runs", NULL, NULL, NULL);
    const char *rows = run_yaml(GAME "trials: 20\n", "");
    output_of("mkdir disc; cp results.db results.db-wal disc; test -s disc/results.db-wal; chmod -R a-w disc");
    sqlite3_close(holder);
    const char *before = output_of("cksum disc/*");
    Result query = shell("%s query 'SELECT * FROM e' --format csv --db disc/results.db", unprivileged());
    assert_string_equal(output_of("chmod u+w disc; cksum disc/*"), before);
    assert_string_equal(query.err, "");
    assert_string_equal(query.out, rows);
}

// Eight of different files, and two of the same.
static const char *ten_runs(int round) {
    return text("for i in 1 2 3 4 5 6 7 8; do cp e.yaml $i.yaml; oddsmith run $i.yaml --seed %d$i >/dev/null & done;"
                "for i in 1 2; do oddsmith run e.yaml --seed %d0 >/dev/null & done; for job in $(jobs -p); do wait "
                "$job || exit 1; done",
                round, round);
}

TEST(many_runs_share_a_new_store_with_a_long_reader) {
    write_file("e.yaml", GAME "sweep: {players: 2..30}\ntrials: 2000\nmetrics: [win]\n");
    assert_lacks(shell("%s", ten_runs(0)).err, "locked");
    assert_string_equal(sql("SELECT count(*), min(status), max(status) FROM runs"), "10|finished|finished");

    sqlite3 *reader = NULL;
    sqlite3_stmt *rows = NULL;
    sqlite3_open("results.db", &reader);
    sqlite3_prepare_v2(reader, "SELECT * FROM results", -1, &rows, NULL);
    assert_int_equal(sqlite3_step(rows), SQLITE_ROW);
    Result watched = shell("(until [ -e over ]; do oddsmith query 'SELECT DISTINCT count(*) FROM results GROUP BY "
                           "experiment' --format csv || echo failed; done >seen) & disown;"
                           "(%s); status=$?; touch over; exit $status",
                           ten_runs(1));
    assert_int_equal(watched.status, 0);
    assert_lacks(watched.err, "locked");
    assert_string_equal(output_of("sort -u seen | grep -v count || true"), *read_file("seen") ? "464\n" : "");
    int count = 1;
    while (sqlite3_step(rows) == SQLITE_ROW) count++;
    assert_int_equal(count, 9 * 464);
    sqlite3_finalize(rows);
    sqlite3_close(reader);
}

// A limit on the size of files fails writes as a full disk does.
TEST(a_failed_write_exits_1_and_keeps_what_was_stored) {
    const char *rows = run_yaml(GAME "trials: 10\n", "");
    Result result = shell("ulimit -f 400; oddsmith run e.yaml --set players=1..64 --set ranks=2..13");
    assert_ends(result, 1, "results.db: ");
    assert_true(strstr(result.err, "File too large") || strstr(result.err, "disk"));
    assert_string_equal(output_of("oddsmith query 'SELECT * FROM e' --format csv"), rows);
    assert_string_equal(sql("PRAGMA integrity_check"), "ok");
    assert_ends(shell("oddsmith run e.yaml --db absent/results.db"), 1, "No such file or directory");
    assert_ends(shell("oddsmith query 'SELECT 1' >/dev/full"), 1, "No space left on device");
}

TEST(a_read_only_store_can_be_queried_and_reported) {
    const char *rows = run_yaml(GAME "trials: 10\n", "");
    const char *program = unprivileged();
    output_of("mkdir disc; mv results.db disc; chmod -R a-w disc");
    Result run = shell("%s run e.yaml --db disc/results.db", program);
    Result query = shell("%s query 'SELECT * FROM e' --format csv --db disc/results.db", program),
           report = shell("%s report --db disc/results.db", program);
    assert_string_equal(output_of("chmod u+w disc; ls disc"), "results.db\n");
    assert_ends(run, 1, "read-only");
    assert_string_equal(query.out, rows);
    assert_contains(report.out, "e.html");

    // A link's own folder does not matter.
    output_of("mkdir links; ln -s ../own.db links; oddsmith run e.yaml --db own.db; chmod a-w links");
    run = shell("%s run e.yaml --db links/own.db", program);
    output_of("chmod u+w links");
    assert_ends(run, 0, "reused 10 trials");
}

TEST(forget_gives_the_space_back_and_spares_shared_work) {
    const char *rows = run_yaml(GAME "trials: 10\nmethod: both\n", "");
    double size = sql_value("PRAGMA page_count");
    output_of("cp e.yaml large.yaml; oddsmith run large.yaml --method simulate --set players=1..64 --set ranks=10..13");
    assert_true(sql_value("PRAGMA page_count") > 5 * size);
    assert_ends(shell("oddsmith forget lagre"), 2, "did you mean 'large'?");
    assert_contains(output_of("oddsmith forget large"), "forgot 1 run of large");
    assert_true(g_ascii_strtod(output_of("stat -c %%s results.db"), NULL) < 1.3 * size * sql_value("PRAGMA page_size"));
    assert_string_equal(sql("SELECT count(*) FROM sqlite_schema WHERE name = 'large'"), "0");
    assert_string_equal(output_of("oddsmith query 'SELECT * FROM e' --format csv"), rows);
    assert_ends(shell("oddsmith run e.yaml --trials 20"), 0, "reused 10 trials and the exact answers");
}

TEST(merge_brings_finished_runs_with_their_views) {
    const char *rows = run_yaml(GAME "trials: 10\nkeep: 2\nmethod: both\n", "--db theirs.db");
    output_of("oddsmith merge theirs.db theirs.db");
    assert_string_equal(output_of("oddsmith query 'SELECT * FROM e' --format csv"), rows);
    assert_string_equal(sql("SELECT (SELECT count(*) FROM runs), max(trial) FROM trial_results"), "1|2");

    // The later run stays the latest, whichever store comes first.
    run_yaml(GAME "trials: 20\n", "--db later.db");
    output_of("rm results.db; oddsmith merge later.db theirs.db");
    assert_string_equal(sql("SELECT DISTINCT trials FROM e UNION SELECT DISTINCT trials FROM results"), "20");
}

TEST(every_setting_has_a_column_that_sqlite_can_fill) {
    assert_refused(GAME "bots: {\"a\\tb\": forgetful}\n", "cannot hold a tab");
    run_yaml(GAME "trials: 1\nbots: {\"it's $[0]\": forgetful}\n", "");
    assert_string_equal(sql("SELECT DISTINCT \"it's $[0].recall\" FROM e"), "0.8");
}

TEST(a_parameter_keeps_its_values_whatever_sql_makes_of_its_name) {
    write_file("g.lua",
               "return {params = {True = 1, True_ = 4, FALSE = 5, Null = 6, rowid = 7, role = 8}, metrics = {x = ''},"
               " step = function(_, t) t:add('x', t.params.True) return true end}");
    write_file("e.yaml", "game: g.lua\ntrials: 1\nsweep: {True: [2, 3]}\n");
    assert_ends(shell("oddsmith run e.yaml"), 0, "the view calls that parameter FALSE_");
    assert_string_equal(sql("SELECT True__, True_, FALSE_, \"Null\", rowid, role, value FROM e"),
                        "2|4|5|6|7|8|2.0\n3|4|5|6|7|8|3.0");
    output_of("oddsmith report");
    assert_contains(read_file("reports/e.md"), "| 2 | 2 |\n| 3 | 3 |");
}

TEST(a_path_means_what_it_does_to_the_shell) {
    write_file("e.yaml", GAME "trials: 1\n");
    output_of("mkdir -p far/down; ln -s far/down link; for db in link/../x.db :memory: 'file:a?b#c%%41'; do "
              "oddsmith run e.yaml --db $db && test -s $db || exit 1; done");
}

// A loop that the solver cannot bound leaves such a range, and checks go by it.
TEST(a_range_with_one_end_is_kept) {
    const Game *game = registered_games[0];
    g_autoptr(Store) store = store_scratch();
    g_autoptr(ResultSet) fresh = results_new(game);
    fresh->notes[0].least = 1;
    store_put_results(store, &(Hash){"key"}, fresh);
    g_autoptr(ResultSet) stored = store_load_results(store, &(Hash){"key"}, game);
    assert_true(stored->notes[0].least == 1 && stored->notes[0].most == INFINITY);
}

TESTS(CASE(a_range_with_one_end_is_kept), CASE(another_file_is_refused_and_left_untouched),
      CASE(a_newer_store_is_refused_and_left_untouched), CASE(names_that_the_store_has_given_away_are_refused),
      CASE(released_stores_open_whole_and_their_work_is_reused),
      CASE(an_upgraded_store_is_like_a_new_one_and_keeps_all_that_it_held),
      CASE(an_older_store_is_only_read_by_commands_that_only_read), CASE(an_older_store_gains_the_new_views),
      CASE(shards_merge_across_formats_in_either_direction),
      CASE(a_released_strategy_and_race_are_reported_merged_and_forgotten),
      CASE(a_reader_without_locks_is_told_that_the_store_changed), CASE(a_read_only_store_is_read_with_its_log),
      CASE(many_runs_share_a_new_store_with_a_long_reader), CASE(a_failed_write_exits_1_and_keeps_what_was_stored),
      CASE(a_read_only_store_can_be_queried_and_reported), CASE(forget_gives_the_space_back_and_spares_shared_work),
      CASE(merge_brings_finished_runs_with_their_views), CASE(every_setting_has_a_column_that_sqlite_can_fill),
      CASE(a_parameter_keeps_its_values_whatever_sql_makes_of_its_name), CASE(a_path_means_what_it_does_to_the_shell))
