// The terminal and the default page show the same things, in the same order.
#include "tests/support/harness.h"

typedef struct {
    const char *terminal, *page;
} Forms;

static Forms forms_of(const char *body, const char *yaml) {
    write_file("g.lua", text("return {players = 2, params = {n = 6}, metrics = {first = 'The first metric'},\n"
                             "step = function(_, t) t:add('first', t:roll(4)) %s return true end}",
                             body));
    write_file("e.yaml", text("game: g.lua\n%s\n", yaml));
    const char *terminal = output_of("set -o pipefail; oddsmith run e.yaml | tr -s ' \\n' ' '");
    output_of("oddsmith report");
    const char *page = read_file("reports/e.md");
    return (Forms){terminal, text("%.*s", (int)(strstr(page, "## How to get this again") - page), page)};
}

#define assert_in_both(forms, part) (assert_contains((forms).terminal, part), assert_contains((forms).page, part))
#define assert_in_neither(forms, part) (assert_lacks((forms).terminal, part), assert_lacks((forms).page, part))

TEST(win_comes_first_with_its_verdict) {
    Forms forms = forms_of("t:win(t:chance(3, 4) and 1 or 2)", "method: exact");
    const char *verdict = "Seat 1 wins 75%, where 50% would be fair.";
    assert_in_both(forms, verdict);
    assert_true(strstr(forms.terminal, verdict) < strstr(forms.terminal, "The first metric"));
    assert_true(strstr(forms.page, verdict) < strstr(forms.page, "The first metric"));
    assert_in_neither(forms, "nobody won");
    assert_in_neither(forms, "team");
}

TEST(a_team_has_its_share_beside_those_of_its_seats) {
    const char *body = "if t:chance(t.params.n, 10) then t:win(1, 2) end";
    Forms forms = forms_of(body, "method: exact");
    assert_in_both(forms, "As a team they win 60% of the games.");
    assert_in_both(forms, "3/5");
    assert_in_both(forms, "2/5");
    assert_string_equal(forms_of(body, "method: exact").page, forms.page);
    assert_string_equal(sql("SELECT fraction FROM e WHERE metric = 'win'"), "3/10\n3/10");

    forms = forms_of(body, "sweep: {n: [6, 10]}\ntrials: 400");
    assert_in_both(forms, "Share of the games that the seats won together");
    assert_in_both(forms, text("%.3f ± ", sql_value("SELECT sum(value) FROM e WHERE metric = 'win' AND n = 6")));
    assert_in_neither(forms, "fair share");
}

TEST(rivals_with_equal_shares_are_no_team) {
    Forms forms = forms_of("local face = t:roll(3) if face < 3 then t:win(face) end", "method: exact");
    assert_in_both(forms, "Share of the games that nobody won");
    assert_in_neither(forms, "together");
}

TEST(win_is_shown_only_where_the_game_can_be_won) {
    Forms forms = forms_of("", "trials: 2");
    assert_in_neither(forms, "Share of the games");
    forms = forms_of("if t:chance(1, 50) then t:win(1) end", "trials: 2");
    assert_string_equal(sql("SELECT max(value) FROM e WHERE metric = 'win'"), "0.0");
    assert_in_both(forms, "Share of the games won");
}

TEST(a_share_has_the_digits_that_tell_it_from_the_fair_one_and_from_all) {
    Forms forms = forms_of("t:win(t:chance(5003, 10000) and 1 or 2)", "method: exact");
    assert_in_both(forms, "Seat 1 wins 50.03%, where 50% would be fair.");
    forms = forms_of("t:win(t:chance(1, 100000) and 1 or 2)", "method: exact");
    assert_in_both(forms, "Seat 2 wins 99.999%, where");
    forms = forms_of("local face = t:roll(10) if face < 4 then t:win(face == 1 and 1 or 2) end", "method: exact");
    assert_in_both(forms, "Seat 2 wins 20% of the games, and seat 1 wins 10%.");
}

TEST(the_terminal_has_three_mistakes_of_a_seat_and_no_table_of_zeros) {
    Forms forms =
        forms_of("local face = t:roll(5) local keeps = t:ask(1, {'keep', 'pass'}, {dice = {red = face}})\n"
                 "t:win(keeps == 'keep' and t:chance(face, 5) and 1 or 2)",
                 "method: exact\nmistakes: true\nmetrics: [win]\nsweep: {seats: [optimal, [random, optimal]]}");
    assert_contains(forms.terminal, "random, optimal 1 dice (red 5) pass keep 1 0.1 ");
    assert_in_both(forms, "dice (red 3)");
    assert_lacks(forms.terminal, "dice (red 2)");
    assert_contains(forms.page, "dice (red 2)");
    assert_contains(forms.terminal, "otherwise. It is 0 throughout. win.loss:");
    assert_contains(
        forms.page,
        "Seats, from seat 1 on: (1) optimal in every seat; (2) random against optimal<br>Settings: n = 6\n");
    assert_contains(forms.page, " to 0.3 (random in seat 1, against optimal).");
}

// A failed run is in no view.
TEST(the_terminal_shows_a_run_that_the_views_do_not) {
    write_file("g.lua", "return {params = {n = 1}, metrics = {x = ''}, step = function(_, t)\n"
                        "assert(t.params.n > 1) t:add('x', t:roll(t.params.n)) return true end}");
    write_file("e.yaml", "game: g.lua\nsweep: {n: [1, 3]}\ndistribution: [x]\ntrials: 3000\n");
    Result run = shell("set -o pipefail; oddsmith run e.yaml | tr -s ' '");
    assert_int_equal(run.status, 1);
    assert_contains(run.out, " 1 1 2 3 3\n");
    assert_string_equal(sql("SELECT count(*) FROM summaries"), "0");
}

TESTS(CASE(win_comes_first_with_its_verdict), CASE(a_team_has_its_share_beside_those_of_its_seats),
      CASE(rivals_with_equal_shares_are_no_team), CASE(win_is_shown_only_where_the_game_can_be_won),
      CASE(a_share_has_the_digits_that_tell_it_from_the_fair_one_and_from_all),
      CASE(the_terminal_has_three_mistakes_of_a_seat_and_no_table_of_zeros),
      CASE(the_terminal_shows_a_run_that_the_views_do_not))
