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
    output_of("cp \"$ROOT/tests/data/throws.lua\" g.lua");
    run_yaml("description: How many throws?\ngame: g.lua\ntrials: 100\nmethod: both\nexpect: {metric: throws, value: "
             "9, within: 1}\n",
             "--seed 77");
    output_of("rm e.yaml g.lua; oddsmith report e.yaml --out by_file; oddsmith report --out pages; cmp by_file/e.md "
              "pages/e.md");
    for (const char *const *path = (const char *const[]){"pages/e.html", "pages/e.md", NULL}; *path; path++)
        for (const char *const *part = (const char *const[]){"How many throws?", ODDSMITH_VERSION, "seed 77",
                                                             "9 passed, 0 missed", "oddsmith run e.yaml --seed 77",
                                                             "game: g.lua", "step = function", "The query", NULL};
             *part; part++)
            assert_contains(read_file(*path), *part);
    assert_contains(read_file("pages/e.md"), "](e-1.svg)");
    assert_contains(read_file("pages/index.html"), "<a href=\"e.html\">");
    assert_well_formed(read_file("pages/e-1.svg"));
    assert_lacks(read_file("pages/e.html"), "<script");
}

TEST(without_sources_no_file_quotes_a_script_a_card_list_or_the_experiment) {
    write_file("secret_cards.csv", "name,secret_cost\nAce,1\n");
    write_file("secret_module.lua", "return {secret_sides = 6}\n");
    write_file("g.lua",
               "local secret = require('secret_module')\n"
               "return {players = 1, params = {secret_bar = 3,\n"
               "  cards = {default = 'secret_cards.csv', columns = {name = '', secret_cost = 0}}},\n"
               "  step = function(_, t) if t:roll(secret.secret_sides) > 3 then t:win(1) end return true end}\n");
    write_file("secret.yaml",
               "name: e\ngame: g.lua # secret\ntrials: 50\nexpect: {metric: win, item: 1, value: 2}\n"
               "report:\n- {text: '{n}', facts: 'SELECT 1 AS n -- secret', sql: 'SELECT 2 AS secret_x WHERE 0'}\n"
               "- defaults\n");
    output_of("oddsmith run secret.yaml --db secret.db --set secret_bar=4 || true");
    output_of("oddsmith report --db secret.db");
    for (const char *const *part = (const char *const[]){"secret_cost", "secret_sides", "# secret", "-- secret", NULL};
         *part; part++)
        assert_contains(read_file("reports/e.md"), *part);
    output_of("oddsmith report --db secret.db --without-sources");
    assert_string_equal(output_of("grep -rli secret reports || true"), "");
    assert_contains(read_file("reports/e.html"), "missed some of its checks");
    assert_contains(read_file("reports/e.html"), "Trials: 50");
}

#define COUNT_TO(n) "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < " #n ") "

TEST(the_numbers_under_a_chart_are_in_the_querys_order_with_those_that_the_text_names) {
    page_of(section(
        "text: See 251., sql: '" COUNT_TO(400) "SELECT n * 7 % 401 AS x, n AS y FROM c', chart: line, x: x, y: y"));
    const char *page = read_file("reports/e.md");
    assert_contains(page, "| 399 | 57 |\n| 5 | 58 |\n");
    assert_contains(page, "| 251 | 265 |\n| 394 | 400 |\n");
}

TEST(a_key_has_only_the_values_that_are_drawn_and_a_large_map_has_some_numbers) {
    page_of(section("sql: '" COUNT_TO(3600) "SELECT n % 60 AS x, n / 60 AS z, 1 + n / 60 / 10.0 AS y FROM c', "
                                            "chart: heatmap, x: x, series: z, y: y, baseline: 1.5"));
    assert_lacks(read_file("reports/e-1.svg"), ">-");
    assert_contains(read_file("reports/e-1.svg"), ">3.5<");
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
    assert_contains(html, "<h2>神経衰弱 &lt;b&gt;&quot;x&quot;&lt;/b&gt; <code>touch ran</code> &apos;| a\nb</h2>");
    assert_lacks(html, "<b>");
    assert_lacks(read_file("reports/index.html"), "<b>");
    assert_contains(markdown, "## 神経衰弱 &lt;b&gt;\"x\"&lt;/b&gt; `touch ran` '\\| a<br>b\n");
    assert_contains(markdown, "\\# \\[a\\](b) \\`\\`\\`");
    assert_contains(markdown, "````sh\n");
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
        {"text: '{wni}', facts: 'SELECT 1 AS win'", "{wni} names a column that `facts` lacks; did you mean 'win'?"},
        {"text: '{win', facts: 'SELECT 1 AS win'", "a { is never closed"},
        {"facts: 'SELECT vlaue FROM e'", "facts: no such column: vlaue"},
        {"sql: 'SELECT 1 AS a', chart: bar, x: a, y: a, baseline: fair", "`baseline` names the column 'fair'"},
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

TEST(a_value_too_large_for_a_scale_is_left_out) {
    assert_contains(
        page_of(section("sql: 'VALUES (1, 1e308), (2, -1e308), (3, 1)', chart: line, x: column1, y: column2")),
        "are left out: 2 of them.");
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

TEST(facts_fill_the_title_and_the_text) {
    const char *page = page_of(
        GAME "report:\n  - title: Seat {Seat} of {{2}}\n    text: '{share}, {third}, {name} and {gone}'\n"
             "    facts: SELECT 2 AS seat, 0.50125 AS share, 1 / 3.0 AS third, '<b>{seat}' AS name, NULL AS gone\n"
             "  - {title: 'No {facts} here'}\n");
    assert_contains(page, "<h2>Seat 2 of {2}</h2>");
    assert_contains(page, "<p>0.50125, 0.3333, &lt;b&gt;{seat} and ?</p>");
    assert_contains(page, "The store has no value for {gone}");
    assert_contains(page, "<h2>No {facts} here</h2>");
}

TEST(a_file_gets_the_default_sections_only_if_it_asks) {
    assert_lacks(page_of(section("text: Mine")), "<figure");
    const char *page = page_of(text("%s  - defaults\n  - {title: Last}\n", section("text: Mine")));
    assert_contains(strstr(strstr(page, "Mine"), "<figure"), "<h2>Last</h2>");
    assert_refused(GAME "report: [default]\n", "or the word `defaults`");
}

TEST(a_caption_says_how_sure_the_values_are) {
    const char *bars = "chart: bar, x: item, y: value";
    assert_contains(page_of(section(text("sql: 'SELECT * FROM e', %s", bars))), "simulated, and no interval is shown");
    assert_contains(page_of(section(text("sql: 'SELECT * FROM e', %s, low: ci_low, high: ci_high", bars))),
                    "are 95% intervals");
    const char *page =
        page_of(section(text("sql: 'SELECT item, value, 0 AS a, 1 AS b FROM e', %s, low: a, high: b", bars)));
    assert_contains(page, "Whiskers run from “a” to “b”. The values are simulated, and no interval is shown.");
    assert_lacks(page, "95% interval");
    assert_lacks(page_of(text("method: exact\n%s", section(text("sql: 'SELECT item, value FROM e', %s", bars)))),
                 "no interval");
    assert_lacks(page_of(text("game: %s\nparams: {goal: 4, seats: optimal}\ntrials: 10\nstrategy: true\nreport:\n"
                              "  - {sql: 'select seat as item, avg(value) as value from Strategies group by 1', %s}\n",
                              project_file("scripts/games/pig.lua"), bars)),
                 "simulated, and");
}

TEST(numbers_sort_as_numbers_unless_the_query_has_them_falling) {
    page_of(section(
        "sql: 'VALUES (1, 1, 30), (1, 2, 4), (1, 3, 200)', chart: line, x: column1, y: column2, series: column3"));
    assert_contains(strstr(strstr(read_file("reports/e-1.svg"), ">4<"), ">30<"), ">200<");
    assert_contains(read_file("reports/e.md"), "| 1 | 30 | 1 |\n| 1 | 4 | 2 |\n| 1 | 200 | 3 |\n");
    page_of(section("sql: 'VALUES (1, 1, 30), (1, 2, 4)', chart: heatmap, x: column1, y: column2, series: column3"));
    assert_contains(strstr(read_file("reports/e-1.svg"), ">30<"), ">4<");
}

TEST(a_table_that_is_cut_short_comes_with_all_its_rows_as_csv) {
    const char *rows = "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 10000) "
                       "SELECT i % 100 AS a, i / 100 AS b, 1.0 / (i + 1) AS y, char(61) AS t FROM n";
    const char *page = page_of(section(text("sql: '%s', chart: heatmap, x: a, series: b, y: y", rows)));
    assert_lacks(page, "left out");
    const char *csv = read_file("reports/e-numbers-1.csv");
    assert_string_equal(csv, output_of("oddsmith query --format csv '%s'", rows));
    assert_contains(page, keep_until_end(g_base64_encode((const guchar *)csv, strlen(csv)), g_free));
    assert_contains(read_file("reports/e.md"), "[All 10,000 rows as CSV](e-numbers-1.csv)");
    page_of(section("sql: 'SELECT 1'"));
    assert_false(g_file_test("reports/e-numbers-1.csv", G_FILE_TEST_EXISTS));
}

// The shell commands of a Markdown page, from the nth block of them.
static const char *commands_of(const char *page, int nth) {
    const char **blocks = keep_until_end(g_strsplit(read_file(page), "```sh\n", -1), (GDestroyNotify)g_strfreev);
    return text("%.*s", (int)(strstr(blocks[nth], "\n```\n") - blocks[nth]), blocks[nth]);
}

TEST(commands_run_as_copied) {
    write_file("my file.yaml",
               GAME "name: -e\nreport:\n  - sql: |\n      -- a comment\n"
                    "      SELECT players AS \"it's $HOME\", '\"\\!\n      SQL\n      ' AS b FROM \"-e\" LIMIT 1\n");
    output_of(
        "oddsmith run 'my file.yaml' --db 'a b.db' --set players=3 --set 'seats=[perfect, random, random]' --seed 5 &&"
        " oddsmith report --db 'a b.db' && mv reports first");
    const char *answer = output_of("%s", commands_of("first/-e.md", 1));
    assert_contains(answer, "it's $HOME");
    assert_contains(answer, "3  \"\\!\\nSQL\\n");
    output_of("set -e; rm 'a b.db'; %s\ndiff -r first reports", commands_of("first/-e.md", 2));
}

TEST(the_index_has_the_answer_of_every_page_in_the_folder) {
    page_of(GAME
            "description: Who wins?\nreport: {title: 'Seat {n}', text: 'By <far> | 100% -->', facts: SELECT 1 AS n}\n");
    output_of(
        "oddsmith new lua >g.lua; echo '{game: ./g.lua, trials: 9}' >a.yaml; echo '<h1>Mine</h1>' >reports/mine.html;"
        "oddsmith run a.yaml --db other.db && oddsmith report --db other.db");
    const char *index = read_file("reports/index.html");
    assert_contains(index, "<h2>concentration</h2>\n<article><h3><a href=\"e.html\">Who wins?</a></h3>"
                           "<p><strong>Seat 1</strong></p><p>By &lt;far&gt; | 100% --&gt;</p></article>\n<h2>g</h2>");
    assert_contains(index, "\"a.html\"");
    assert_lacks(index, "mine");
    assert_contains(read_file("reports/a.html"), "<a href=\"index.html\">");
    assert_contains(read_file("reports/a.md"), "](index.md)");
    output_of("rm reports/e.html; oddsmith report --db other.db");
    assert_lacks(read_file("reports/index.html"), "Who wins?");
    assert_contains(read_file("reports/index.md"), "[Who wins?](e.md)");
}

TEST(a_page_shows_the_modules_and_card_lists_of_its_run) {
    write_file("rules.lua", "return {bonus = 40}\n");
    write_file("deck.csv", "name,cost\n<i>Dragon</i>,5\n007,2\n");
    write_file("g.lua",
               "local rules = require 'rules'\n"
               "local game = {params = {cards = {default = 'deck.csv', columns = {name = '', cost = 0}}},\n"
               "              metrics = {cost = {item = 'card'}}}\n"
               "function game.start(params) return {cards = params.cards} end\n"
               "function game.step(state, t)\n"
               "  for _, card in ipairs(state.cards) do t:add('cost', card.cost + rules.bonus, card.name) end\n"
               "  return true\nend\nreturn game\n");
    run_yaml("game: g.lua\ntrials: 9\n", "");
    output_of("rm g.lua rules.lua deck.csv; oddsmith report");
    const char *page = read_file("reports/e.html");
    assert_contains(page, "return {bonus = 40}");
    assert_contains(page, "name,cost\n&lt;i&gt;Dragon&lt;/i&gt;,5");
    assert_lacks(page, "<i>");
    assert_contains(read_file("reports/e-1.svg"), ">&lt;i&gt;Dragon&lt;/i&gt;<");
    assert_contains(read_file("reports/e-1.svg"), ">007<");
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

TEST(lines_of_too_many_points_keep_their_ends_and_their_peaks) {
    page_of(section(
        "chart: line, x: x, y: y, series: s, sql: 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n "
        "LIMIT 50000) "
        "SELECT i % 2 AS s, i / 2 AS x, CASE i WHEN 44445 THEN 77 WHEN 33334 THEN -66 ELSE i % 7 END AS y FROM n'"));
    const char *page = read_file("reports/e.md");
    assert_contains(page, "Of 50,000 rows, the highest and the lowest in each short stretch are drawn.");
    assert_contains(page, "| 22222 | 1 | 77 |");
    assert_contains(page, "| 16667 | 0 | -66 |");
    assert_contains(page, "| 99 | 1 | 3 |");
    assert_lacks(page, "left out");
    assert_contains(read_file("reports/e-1.svg"), ">25000<");
}

TEST(a_long_distribution_is_charted_whole) {
    page_of("game: dice\nparams: {roll: d16384}\nmethod: exact\ndistribution: [total]\n");
    const char *page = read_file("reports/e.md");
    assert_contains(page, "The median is 8192, and at least nine in ten lie from 820 to 15565.");
    assert_lacks(page, "left out");
    assert_string_equal(
        output_of("tail -n +2 reports/e-numbers-2.csv | cksum"),
        output_of(
            "oddsmith query --format csv 'SELECT value, at_least, method FROM distributions' | tail -n +2 | cksum"));
}

TEST(a_gnuplot_that_fails_is_quoted) {
    run_yaml(GAME, "");
    output_of("mkdir bin; printf '#!/bin/sh\\necho out of ink >&2\\n' >bin/gnuplot; chmod +x bin/gnuplot");
    assert_ends(shell("PATH=$PWD/bin " PROGRAM " report"), 1, "gnuplot failed: out of ink");
}

TESTS(CASE(lines_of_too_many_points_keep_their_ends_and_their_peaks), CASE(a_long_distribution_is_charted_whole),
      CASE(a_gnuplot_that_fails_is_quoted), CASE(a_page_comes_from_the_store_alone_and_says_how_to_get_it_again),
      CASE(without_sources_no_file_quotes_a_script_a_card_list_or_the_experiment),
      CASE(the_numbers_under_a_chart_are_in_the_querys_order_with_those_that_the_text_names),
      CASE(a_key_has_only_the_values_that_are_drawn_and_a_large_map_has_some_numbers), CASE(bars_start_at_zero),
      CASE(the_same_store_gives_the_same_files_in_any_locale), CASE(users_text_stays_text),
      CASE(a_huge_result_gives_a_small_page_that_says_so), CASE(check_finds_a_mistake_in_a_section),
      CASE(a_value_too_large_for_a_scale_is_left_out), CASE(an_empty_result_says_so),
      CASE(a_failed_report_leaves_the_earlier_files_whole), CASE(facts_fill_the_title_and_the_text),
      CASE(a_file_gets_the_default_sections_only_if_it_asks), CASE(a_caption_says_how_sure_the_values_are),
      CASE(numbers_sort_as_numbers_unless_the_query_has_them_falling),
      CASE(a_table_that_is_cut_short_comes_with_all_its_rows_as_csv), CASE(commands_run_as_copied),
      CASE(the_index_has_the_answer_of_every_page_in_the_folder),
      CASE(a_page_shows_the_modules_and_card_lists_of_its_run), CASE(values_that_differ_little_print_apart),
      CASE(a_list_reads_alike_in_the_terminal_and_on_the_page))
