// The report of a file that has no sections of its own.
#include "tests/support/harness.h"

#define GAME "game: concentration\ntrials: 200\n"

static const char *page_of(const char *yaml) {
    run_yaml(yaml, "");
    output_of("oddsmith report e");
    const char *page = read_file("reports/e.md");
    assert_lacks(page, "left out");
    return page;
}

static const char *page_of_example(const char *name) {
    return page_of(read_file(project_file(text("tests/browser/experiments/%s.yaml", name))));
}

static const char *picture(int number) { return read_file(text("reports/e-%d.svg", number)); }

TEST(the_form_follows_the_shape_of_the_results) {
    assert_contains(page_of(GAME "metrics: [turns]\nsweep: {ranks: 2..5}\n"), "Bands are 95% intervals");
    assert_contains(page_of(GAME "metrics: [win]\nmethod: both\n"), "Whiskers are 95% intervals");
    assert_contains(picture(1), ">exact<");
    assert_contains(picture(1), ">Share of the games won<");
    page_of(GAME "metrics: [turns]\nsweep: {players: 2..11, ranks: 2..11}\n");
    assert_contains(picture(1), "class=\"cells\"");
    page_of(GAME "metrics: [win]\nsweep: {players: 2..3, extra_turn: [true, false]}\ncases: {a: {}, b: {ranks: 3}}\n");
    assert_contains(picture(4), ">players = 3, case = b<");
    assert_contains(page_of(GAME "metrics: [turns]\n"), "| turns |");
    assert_false(g_file_test("reports/e-1.svg", G_FILE_TEST_EXISTS));
}

TEST(a_few_settings_are_lines_and_a_wide_range_is_logarithmic) {
    assert_contains(page_of_example("hands"), "The scale is logarithmic.");
    assert_contains(strstr(strstr(picture(1), ">hands:<"), ">9<"), ">30<");
    assert_lacks(picture(1), "class=\"cells\"");
}

TEST(each_number_of_players_gets_a_panel_with_its_fair_share) {
    assert_contains(page_of_example("seats"), "The dashed line is at the fair share.");
    assert_contains(picture(9), ">players = 10<");
    assert_contains(output_of("grep '^10,13,10,' reports/e-numbers-1.csv"), ",simulate,0.1\n");
}

TEST(every_ticket_is_drawn) { assert_contains(page_of_example("tickets"), "of the 269 numbers"); }

TEST(a_tournament_is_ranked_and_centred_on_the_fair_share) {
    assert_contains(page_of_example("table_of_four"), "The colours are centred on the fair share, 0.25.");
    for (int number = 1; number <= 2; number++)
        assert_contains(strstr(strstr(picture(number), ">sharp<"), ">absent-minded<"), ">random<");
    const char *page =
        page_of(GAME "metrics: [win]\nparams: {ranks: 3}\nsweep: {players: [2, 4]}\ntournament: [perfect, random]\n");
    assert_contains(page, "The colours are centred on the fair share. Each panel has its own scale.");
}

TEST(a_distribution_has_its_median_spread_and_chances_of_at_least) {
    const char *page = page_of("game: dice\nparams: {roll: 2d6}\nmethod: exact\ndistribution: [total]\n");
    assert_contains(page, "The median is 7, and at least nine in ten lie from 3 to 11.");
    assert_contains(page, "| 7 | 7 | 2.42 | 2 | 3 | 11 | 12 |");
    assert_contains(strstr(page, "the chance of at least"), "| 11 | 0.0833333 |");
    page = page_of("game: janken\nsweep: {players: [3, 5]}\ndistribution: [rounds]\nmetrics: [rounds]\ntrials: 500\n");
    assert_contains(strstr(page, "Chance of each value"), "Bands are 95% intervals.");
    assert_contains(strstr(page, "the chance of at least"), "simulated, and no interval is shown");
    assert_lacks(page, "under a thousandth");
    assert_contains(page_of("game: dice\nparams: {roll: d6!}\nmethod: exact\ndistribution: [total]\n"),
                    "from 1 to 23.");
}

TEST(an_experiment_may_have_the_name_of_a_view) {
    run_yaml("name: summaries\ngame: dice\nmethod: exact\ndistribution: [total]\n", "");
    output_of("oddsmith report");
    assert_contains(read_file("reports/summaries.md"), "FROM oddsmith_summaries");
}

TEST(differences_name_what_compare_chose) {
    const char *page =
        page_of(GAME "metrics: [turns]\nmethod: exact\ncases: {a: {ranks: 2}, b: {ranks: 3}}\n"
                     "sweep: {players: 2..3, extra_turn: [true, false]}\ncompare: {label: b, extra_turn: false}\n");
    assert_contains(page, "less the baseline's (case = b, extra_turn = false)\n");
    assert_contains(output_of("oddsmith run e.yaml"), "\nbaseline: case = b, extra_turn = false\n");
}

TEST(every_game_gets_one) {
    output_of("for game in $(oddsmith games --format csv | sed '1d; s/,.*//'); do oddsmith new $game >$game.yaml; "
              "done; oddsmith run *.yaml --trials 20 && oddsmith report");
    assert_contains(read_file("reports/janken.html"), " by hand 2 and hand");
}

TESTS(CASE(the_form_follows_the_shape_of_the_results), CASE(a_few_settings_are_lines_and_a_wide_range_is_logarithmic),
      CASE(each_number_of_players_gets_a_panel_with_its_fair_share), CASE(every_ticket_is_drawn),
      CASE(a_tournament_is_ranked_and_centred_on_the_fair_share),
      CASE(a_distribution_has_its_median_spread_and_chances_of_at_least),
      CASE(an_experiment_may_have_the_name_of_a_view), CASE(differences_name_what_compare_chose),
      CASE(every_game_gets_one))
