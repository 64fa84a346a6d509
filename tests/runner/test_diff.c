// `oddsmith diff`. bench/balancing measures its false alarms on many more pairs of runs.
#include "games/core/stream.h"
#include "runner/base/line_diff.h"
#include "tests/support/harness.h"

static void write_game(const char *cost, const char *more) {
    write_file("cards.csv", text("name,cost\nElf,2\nDragon,%s\n", cost));
    write_file("rules.lua", "return {\n  odds = 0.5,\n}\n");
    write_file("g.lua",
               text("local rules = require 'rules'\n"
                    "return {params = {sides = 6, cards = {default = 'cards.csv', columns = {name = '', cost = 0}}},\n"
                    "  metrics = {hit = {chance = true}, paid = 'Paid', face = 'Thrown', seen = 'Seen'},\n"
                    "  step = function(_, t)\n"
                    "    t:add('face', t:roll(t.params.sides))\n"
                    "    t:add('hit', t:chance(rules.odds) and 1 or 0)\n"
                    "    t:add('paid', t.params.cards[2].cost)\n"
                    "    t:add('seen', 1, 'Elf')%s\n"
                    "    return true\n"
                    "  end}\n",
                    more));
}

static const char *moves(const char *runs) {
    return output_of("oddsmith diff e %s --format csv | tr -d '\\r' | sed 1d | cut -d , -f 1-3", runs);
}

TEST(it_tells_of_another_practice_and_of_later_edits) {
    write_file("g.lua", "return {players = 2, params = {n = 1}, metrics = {size = 'Size'}, step = function(_, t)\n"
                        "  t:add('size', t.params.n) local die = t:roll(20)\n"
                        "  t:win(t:ask(1, {0, 1, 2}, {die = die}) == die * die % 7 % 3 and 1 or 2) return true end}");
    const char *yaml = "game: g.lua\nparams: {seats: learned, learned.practice: 3000}\ntrials: 200\n";
    run_yaml(yaml, "");
    run_yaml(yaml, "--set learned.seed=2 --set n=2");
    Result result = shell("oddsmith diff e");
    assert_contains(result.out, "practised anew");
    assert_string_equal(result.err, "");
    assert_ends(shell("echo ' -- more' >>g.lua; oddsmith diff e"), 0, "note: g.lua has been edited since run 2");
}

TEST(the_edits_come_first_and_then_the_largest_change) {
    write_game("5", "");
    run_yaml("game: g.lua\ntrials: 4000\n", "");
    write_game("8", " if t:chance(1, 4) then t:add('seen', 1, '<Orc>') end");
    write_file("rules.lua", "return {\n  odds = 0.6,\n}\n");
    run_yaml("game: g.lua\ntrials: 5000\n", "--seed 2");
    const char *out = output_of("oddsmith diff e.yaml --out pages");
    assert_contains(out, "e: from run 1 to run 2\n");
    assert_contains(out, "\nrules.lua\n  @@ -1,3 +1,3 @@\n   return {\n  -  odds = 0.5,\n  +  odds = 0.6,\n   }\n");
    assert_contains(out, "  -Dragon,5\n  +Dragon,8\n");
    assert_contains(out, "  -trials: 4000\n  +trials: 5000\n\noptions: none, and now --seed=2\n\n3 of 5 numbers moved");
    assert_contains(out, "  seen (<Orc>)  none ");
    assert_string_equal(moves(""), ",paid,\n,seen,<Orc>\n,hit,\n");
    assert_contains(output_of("oddsmith diff e 2 1 --format json"), "\"before\": 8");
    assert_contains(read_file("pages/e.diff.html"), "seen (&lt;Orc&gt;)");
    assert_contains(read_file("pages/e.diff.md"), "```diff\n@@ -1,3 +1,3 @@");
}

TEST(exact_rows_move_by_any_amount_but_rounding) {
    write_game("5", "");
    run_yaml("game: g.lua\nmethod: both\ntrials: 100\n", "");
    run_yaml("game: g.lua\nmethod: exact\n", "");
    assert_contains(output_of("oddsmith diff e"), "No number moved, of 4 compared.");
    write_file("rules.lua", "return {odds = 0.500001}");
    run_yaml("game: g.lua\nmethod: exact\n", "");
    assert_string_equal(moves("1 3"), ",hit,\n");
    run_yaml("game: g.lua\nmethod: exact\n", "");
    assert_contains(output_of("oddsmith diff e"), "The files and the options are the same.");
}

TEST(points_are_paired_by_what_both_runs_have) {
    write_game("5", "");
    run_yaml("game: g.lua\nsweep: {sides: 2..4}\nmethod: exact\n", "");
    output_of("sed \"s/sides = 6,/sides = 6, extra = 0,/; s/t:roll(t.params.sides)/& + t.params.extra/; s/paid/due/g\" "
              "g.lua >h.lua");
    run_yaml("game: h.lua\nsweep: {extra: 0..1, sides: [4, 3, 9]}\nmethod: exact\n", "");
    assert_string_equal(output_of("oddsmith diff e --format csv | sed 1d | cut -d , -f 1-3"),
                        "\"extra=1, sides=3\",face\n\"extra=1, sides=4\",face\n");
    const char *out = output_of("oddsmith diff e");
    assert_contains(out, "\nh.lua, in place of g.lua\n");
    assert_contains(out, "Only in run 1, and not compared: 1 point, and the metric paid.\n"
                         "Only in run 2, and not compared: 2 points, and the metric due.\n");
}

// Some 350 rows, of which about 100 are in only one run of a pair. With an interval each, every pair would differ.
TEST(the_seed_alone_seldom_moves_a_number) {
    enum { PAIRS = EFFORT(20, 3) };
    write_file("e.yaml", text("game: %s\ntrials: 600\n", project_file("bench/games/loot.lua")));
    output_of("for seed in $(seq %d); do ODDSMITH_CC=none oddsmith run e.yaml --seed $seed --threads 1 || exit; done",
              PAIRS + 1);
    int named = 0;
    for (int run = 1; run <= PAIRS; run++) named += *moves(text("%d %d", run, run + 1)) != '\0';
    assert_in_range(named, 0, 1);
    assert_true(sql_value("SELECT count(*) FROM all_results AS a JOIN all_results AS b USING (metric, item)"
                          " WHERE a.run = 1 AND b.run = 2 AND a.value NOT BETWEEN b.ci_low AND b.ci_high") > 20);
}

TEST(a_store_of_an_earlier_format_can_be_compared) {
    output_of("cp \"$ROOT/tests/stores/format-2.db\" results.db; cp \"$ROOT\"/tests/stores/*.yaml "
              "\"$ROOT\"/tests/stores/*.lua .;"
              "chmod u+w results.db; oddsmith run seats.yaml --seed 77");
    assert_contains(output_of("oddsmith diff seats"), "No number moved");
}

TEST(runs_that_cannot_be_compared_are_refused) {
    assert_int_equal(shell("oddsmith diff e").status, 2);
    write_game("5", "");
    run_yaml("game: g.lua\ntrials: 10\n", "");
    assert_ends(shell("oddsmith diff e"), 2, "diff: e has only one finished run, and it takes two");
    write_game("5", " error('no')");
    assert_int_equal(shell("oddsmith run e.yaml").status, 1);
    assert_ends(shell("oddsmith diff e"), 2, "only one finished run");
    assert_ends(shell("oddsmith diff e 1"), 2, "give two runs, or none for the last two");
    assert_ends(shell("oddsmith diff e 1 1"), 2, "both runs are the same");
    assert_ends(shell("oddsmith diff e 1 2"), 2, "run 2 of e did not finish, and is 'failed'; its finished runs: 1");
    assert_ends(shell("oddsmith diff e last 1"), 2, "e has no run 'last'");
    assert_ends(shell("oddsmith diff ee"), 2, "the store has no experiment 'ee'");
}

static int longest_common(const char *one, const char *other) {
    int lengths[32][32] = {{0}}, width = (int)strlen(one), height = (int)strlen(other);
    for (int x = 1; x <= width; x++)
        for (int y = 1; y <= height; y++)
            lengths[x][y] =
                one[x - 1] == other[y - 1] ? lengths[x - 1][y - 1] + 1 : MAX(lengths[x - 1][y], lengths[x][y - 1]);
    return lengths[width][height];
}

// Each letter is a line.
TEST(a_diff_is_the_shortest_that_gives_the_second_text) {
    Stream stream = stream_open(1, 0, 0);
    for (int round = 0; round < 2000; round++) {
        char letters[2][32] = {{0}}, lines[2][64] = {{0}};
        for (int side = 0; side < 2; side++)
            for (size_t at = stream_below(&stream, 30); at-- > 0;) {
                bool is_copied = side && letters[0][at] && stream_below(&stream, 8);
                lines[side][2 * at] = letters[side][at] =
                    (char)(is_copied ? letters[0][at] : 'a' + (int)stream_below(&stream, 5));
                lines[side][2 * at + 1] = '\n';
            }
        g_autofree char *diff = line_diff(lines[0], lines[1]);
        g_autoptr(GString) patched = g_string_new(NULL);
        int read = 0, removed = 0;
        for (const char *line = diff; *line; line = strchr(line, '\n') + 1) {
            for (long first = *line == '@' ? strtol(line + 4, NULL, 10) : 0; read + 1 < first;)
                g_string_append_c(patched, letters[0][read++]);
            if (*line == ' ' || *line == '-') assert_int_equal(line[1], letters[0][read++]);
            if (*line == ' ' || *line == '+') g_string_append_c(patched, line[1]);
            removed += *line == '-';
        }
        assert_string_equal(g_string_append(patched, letters[0] + read)->str, letters[1]);
        assert_int_equal(strlen(letters[0]) - removed, longest_common(letters[0], letters[1]));
    }
    g_autofree char *ends = line_diff("a\r\nb", "a\nb\n"), *escape = line_diff("", "\033[2J\n");
    assert_string_equal(ends, "");
    assert_lacks(escape, "\033");
}

TESTS(CASE(it_tells_of_another_practice_and_of_later_edits), CASE(the_edits_come_first_and_then_the_largest_change),
      CASE(exact_rows_move_by_any_amount_but_rounding), CASE(points_are_paired_by_what_both_runs_have),
      CASE(the_seed_alone_seldom_moves_a_number), CASE(a_store_of_an_earlier_format_can_be_compared),
      CASE(runs_that_cannot_be_compared_are_refused), CASE(a_diff_is_the_shortest_that_gives_the_second_text))
