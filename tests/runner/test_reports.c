// Reports. tests/browser looks at them in Chromium.
#include "tests/support/harness.h"

#define GAME "game: concentration\ntrials: 200\n"

static const char *page_of(const char *yaml) {
    run_yaml(yaml, "");
    output_of("oddsmith report e");
    return read_file("reports/e.html");
}

static const char *section(const char *fields) {
    return text(GAME "metrics: [win]\nreport:\n  - {title: Seats, %s}\n", fields);
}

static void assert_well_formed(const char *svg) {
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    assert_true(g_markup_parse_context_parse(parser, svg, -1, NULL) && g_markup_parse_context_end_parse(parser, NULL));
}

TEST(a_page_comes_from_the_store_alone_and_says_how_to_get_it_again) {
    output_of("oddsmith new lua >g.lua");
    run_yaml("description: How many throws?\ngame: g.lua\ntrials: 100\nmethod: both\nexpect: {metric: throws, value: "
             "9, within: 1}\n",
             "--seed 77");
    output_of("rm e.yaml g.lua; oddsmith report --out pages");
    for (const char *const *path = (const char *const[]){"pages/e.html", "pages/e.md", NULL}; *path; path++)
        for (const char *const *part = (const char *const[]){"How many throws?", ODDSMITH_VERSION, "seed 77",
                                                             "9 passed, 0 missed", "oddsmith run e.yaml --seed 77",
                                                             "game: g.lua", "function game.step", "The query", NULL};
             *part; part++)
            assert_contains(read_file(*path), *part);
    assert_contains(read_file("pages/e.md"), "](e-1.svg)");
    assert_contains(read_file("pages/index.html"), "<a href=\"e.html\">");
    assert_well_formed(read_file("pages/e-1.svg"));
    assert_lacks(read_file("pages/e.html"), "<script");
}

TEST(the_default_follows_the_shape_of_the_results) {
    assert_contains(page_of(GAME "metrics: [turns]\nsweep: {ranks: 2..5}\n"), "Bands are 95% intervals");
    assert_contains(page_of(GAME "metrics: [win]\nmethod: both\n"), "Whiskers are 95% intervals");
    assert_contains(read_file("reports/e-1.svg"), ">exact<");
    assert_contains(page_of(GAME "metrics: [win]\nsweep: {players: 2..4}\n"), "aria-label=\"win by seat and players\"");
    assert_contains(
        page_of(GAME
                "metrics: [win]\nsweep: {players: 2..3, extra_turn: [true, false]}\ncases: {a: {}, b: {ranks: 3}}\n"),
        "b, 3, false");
    assert_contains(page_of(GAME "metrics: [turns]\n"), "<td>turns</td>");
    assert_false(g_file_test("reports/e-1.svg", G_FILE_TEST_EXISTS));
    const char *tournament = page_of(GAME "metrics: [win]\nparams: {ranks: 3}\ntournament: [perfect, random]\n");
    assert_contains(tournament, "Standings");
    assert_contains(tournament, "seat 1 wins by seat 2 and seat 1");
    assert_contains(page_of(GAME "metrics: [turns]\nsweep: {ranks: 2..4}\ncompare: {ranks: 2}\n"),
                    "less the baseline&apos;s (ranks = 2)");
}

TEST(a_distribution_at_a_few_points_is_lines_without_their_tails) {
    run_yaml("game: janken\nsweep: {players: [3, 5]}\ndistribution: [rounds]\nmetrics: [rounds]\ntrials: 500\n", "");
    output_of("oddsmith report");
    const char *page = read_file("reports/e.md");
    assert_contains(page, "Chances under a thousandth of the greatest are left out.");
    assert_contains(strstr(page, "Chance of each value"), "Bands are 95% intervals.");
}

TEST(every_game_gets_a_default_report) {
    output_of("for game in $(oddsmith games --format csv | sed '1d; s/,.*//'); do oddsmith new $game >$game.yaml; "
              "done; oddsmith run *.yaml --trials 20 && oddsmith report");
    assert_contains(read_file("reports/janken.html"), "beats by hand 2 and hand");
}

TEST(bars_start_at_zero) {
    page_of(section("sql: 'SELECT 1 AS a, 345 AS b UNION SELECT 2, 346', chart: bar, x: a, y: b"));
    assert_contains(read_file("reports/e-1.svg"), ">0<");
    const char *cut = page_of(section(
        "sql: 'VALUES (1, 345), (2, 900), (3, NULL)', chart: bar, x: column1, y: column2, y_range: [340, 350]"));
    assert_contains(
        cut,
        "are cut off: 1 of them. Rows with no finite value are left out: 1 of them. The axis does not start at zero.");
}

TEST(the_same_store_gives_the_same_files_in_any_locale) {
    page_of(GAME "method: both\n");
    output_of("echo 'set title \"mine\"' >.gnuplot; HOME=$PWD LC_ALL=de_DE.UTF-8 LANG=ja_JP.UTF-8 TZ=Asia/Tokyo "
              "GNUTERM=png oddsmith report --out again; diff -r reports again");
}

TEST(users_text_stays_text) {
    const char *odd = "神経衰弱 <b>\\\"x\\\"</b> `touch ran` '| a\\nb";
    write_file("e.yaml",
               text("name: \"神経衰弱 <b>\\\"x\\\" `touch ran` |\"\ndescription: \"%s\"\n" GAME
                    "metrics: [turns]\ncases: {\"<b>`touch ran`'\\\"|\\n神\": {}, \"~0 $(touch ran)\": {ranks: 3}}\n"
                    "report:\n- {title: \"%s\", sql: \"SELECT label, value AS \\\"`touch ran`<i>\\\" FROM results\", "
                    "chart: bar, x: label, y: \"`touch ran`<i>\", series: label}\n"
                    "- {text: \"# [a](b) ```\", sql: \"SELECT label FROM results -- ```\"}\n",
                    odd, odd));
    output_of("oddsmith run e.yaml && oddsmith report && test ! -e ran && test ! -e reports/ran");
    const char *stem = "reports/神経衰弱 <b>\"x\" `touch ran` |", *html = read_file(text("%s.html", stem)),
               *markdown = read_file(text("%s.md", stem)), *svg = read_file(text("%s-1.svg", stem));
    assert_contains(html, "<h2>神経衰弱 &lt;b&gt;&quot;x&quot;&lt;/b&gt; `touch ran` &apos;| a\nb</h2>");
    assert_lacks(html, "<b>");
    assert_lacks(read_file("reports/index.html"), "<b>");
    assert_contains(markdown, "## 神経衰弱 &lt;b&gt;\"x\"&lt;/b&gt; \\`touch ran\\` '\\| a<br>b\n");
    assert_contains(markdown, "\\# \\[a\\](b) \\`\\`\\`");
    assert_contains(markdown, "````sql\n");
    assert_well_formed(svg);
    assert_contains(svg, "&lt;b&gt;`touch ran`&apos;&quot;|\n神");
    assert_contains(svg, "~0 $(touch ran)");
    assert_contains(svg, "`touch ran`&lt;i&gt;");
}

TEST(a_huge_result_gives_a_small_page_that_says_so) {
    const char *rows = text("'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %d) SELECT i, i %% "
                            "300 AS a, i / 300 AS b, sin(i) AS y, hex(zeroblob(99)) AS t FROM n'",
                            EFFORT(100000, 30000));
    const char *sections = text("  - {sql: &rows %s}\n", rows);
    for (int copy = 0; copy < 2; copy++)
        sections =
            text("%s  - {sql: *rows, chart: heatmap, x: a, series: b, y: y, cell: y}\n  - {sql: *rows, chart: line, x: "
                 "i, y: y}\n"
                 "  - {sql: *rows, chart: bar, x: i, y: y}\n  - {sql: *rows, chart: scatter, x: a, y: y, cell: i}\n",
                 sections);
    const char *page = page_of(text(GAME "report:\n%s", sections));
    assert_true(strlen(page) < 2000000);
    assert_contains(page, EFFORT("first 200 of 100,000 rows", "first 200 of 30,000 rows"));
    assert_contains(page, "rows; the rest are left out");
}

TEST(check_finds_a_mistake_in_a_section) {
    const char *const mistakes[][2] = {
        {"sql: 'SELECT vlaue FROM e'",
         "e.yaml:5:5: report section 1 ('Seats'): no such column: vlaue; did you mean 'value'?"},
        {"sql: 'SELECT item, value FROM e', chart: bar, x: seat, y: value",
         "report section 1 ('Seats'): `x` names the column 'seat', which the query lacks"},
        {"sql: 'SELECT item, metric FROM e', chart: bar, x: item, y: metric",
         "`y` needs numbers, but the column 'metric' is text"},
        {"sql: 'DELETE FROM _runs'", "a query may only read"},
        {"sql: 'SELECT 1', chart: pie", "unknown chart 'pie'"},
        {"sql: 'SELECT 1 AS a', chart: heatmap, x: a, y: a", "a heatmap chart needs `series`"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(mistakes); at++) {
        assert_refused(section(mistakes[at][0]), mistakes[at][1]);
        assert_ends(shell("oddsmith check e.yaml"), 2, mistakes[at][1]);
    }
    write_file("other.yaml", GAME);
    write_file("e.yaml", section("sql: 'SELECT * FROM e JOIN other USING (metric, item)'"));
    output_of("oddsmith check e.yaml other.yaml && oddsmith run other.yaml && oddsmith check e.yaml");
}

TEST(an_empty_result_says_so) {
    assert_contains(page_of(section("sql: 'SELECT * FROM e WHERE 0', chart: line, x: item, y: value")),
                    "The query gave no rows.");
}

TEST(a_failed_report_leaves_the_earlier_files_whole) {
    page_of(GAME "metrics: [win]\n");
    const char *before = output_of("ls -A reports; cksum reports/*");
    output_of("oddsmith run e.yaml --seed 2");
    assert_ends(shell("PATH=/nowhere " PROGRAM " report"), 1, "apt-get install gnuplot-nox");
    write_file("z.yaml", section("sql: 'SELECT item, lower(metric) AS metric FROM z', chart: bar, x: item, y: metric"));
    assert_ends(shell("oddsmith run z.yaml && oddsmith report"), 2,
                "`y` needs numbers, but the column 'metric' has the text 'win'");
    assert_ends(shell("oddsmith report ee"), 2, "did you mean 'e'?");
    assert_string_equal(output_of("ls -A reports; cksum reports/*"), before);
}

TEST(differences_name_what_compare_chose) {
    const char *page =
        page_of(GAME "metrics: [turns]\nmethod: exact\ncases: {a: {ranks: 2}, b: {ranks: 3}}\n"
                     "sweep: {players: 2..3, extra_turn: [true, false]}\ncompare: {label: b, extra_turn: false}\n");
    assert_contains(page, "baseline&apos;s (case = b, extra_turn = false)<");
    assert_contains(output_of("oddsmith run e.yaml"), "\nbaseline: case = b, extra_turn = false\n");
}

TEST(values_that_differ_little_print_apart) {
    const char *rows = "sql: 'SELECT 1 AS a, 1000000001.501 AS b UNION SELECT 2, 1000000001.504'";
    assert_contains(page_of(section(rows)), ">1000000001.504<");
    assert_contains(page_of(section("sql: 'VALUES (3), (1000000001.5), (1000000002.5)'")), ">1000000002.5<");
    for (const char *const *chart =
             (const char *const[]){"line, x: a, y: b", "line, x: b, y: a", "bar, x: a, y: a, cell: b",
                                   "heatmap, x: a, series: a, y: b", NULL};
         *chart; chart++) {
        const char *page = page_of(section(text("%s, chart: %s", rows, *chart)));
        assert_contains(read_file("reports/e-1.svg"), ">1000000001.504<");
        if (!strstr(*chart, "cell")) assert_contains(page, ">1000000001.504</td>");
    }
    page_of(section("sql: 'SELECT 1 AS a, 1.23e-9 AS b UNION SELECT 2, 0', chart: heatmap, x: a, series: a, y: b"));
    assert_contains(read_file("reports/e-1.svg"), ">1.23e-09<");
    // Rounding is no slope.
    page_of(section("sql: 'SELECT 1 AS a, 0.3 AS b UNION SELECT 2, 0.1 + 0.2', chart: line, x: a, y: b"));
    assert_contains(read_file("reports/e-1.svg"), ">0.32<");
}

TEST(a_list_reads_alike_in_the_terminal_and_on_the_page) {
    const char *page = page_of(GAME "metrics: [turns]\nbots: {'a,b': random}\nparams: {ranks: 2}\n"
                                    "sweep: {seats: [['a,b', perfect], perfect]}\n");
    assert_contains(page, ">a,b, perfect<");
    assert_contains(output_of("oddsmith run e.yaml"), "  a,b, perfect  ");
    page = page_of(section("sql: 'VALUES (json_array(1, json_array(2, 3))), (''[a,b]'')'"));
    assert_contains(page, ">1, [2, 3]<");
    assert_contains(page, ">[a,b]<");
}

TESTS(CASE(a_page_comes_from_the_store_alone_and_says_how_to_get_it_again),
      CASE(the_default_follows_the_shape_of_the_results),
      CASE(a_distribution_at_a_few_points_is_lines_without_their_tails), CASE(every_game_gets_a_default_report),
      CASE(bars_start_at_zero), CASE(the_same_store_gives_the_same_files_in_any_locale), CASE(users_text_stays_text),
      CASE(a_huge_result_gives_a_small_page_that_says_so), CASE(check_finds_a_mistake_in_a_section),
      CASE(an_empty_result_says_so), CASE(a_failed_report_leaves_the_earlier_files_whole),
      CASE(differences_name_what_compare_chose), CASE(values_that_differ_little_print_apart),
      CASE(a_list_reads_alike_in_the_terminal_and_on_the_page))
