#include "tests/support/harness.h"

#define BAZAAR "oddsmith review --threads 1 \"$ROOT/scripts/games/bazaar.lua\" --set days=3 "

static const char *const UNFAIR = "has an advantage", *const VITAL = "cannot do without", *const DEAD = "never take",
                         *const RUNAWAY = "runs away", *const IDLE = "change little or nothing";

// Up to the first question, and on one line.
static const char *findings_in(const char *review) {
    const char *start = strstr(review, "\n\n") + 2;
    g_autofree char *findings = g_strndup(start, (gsize)(strstr(start, "\n\n") - start));
    g_autoptr(GRegex) breaks = g_regex_new("\\s+", 0, 0, NULL);
    return keep_until_end(g_regex_replace_literal(breaks, findings, -1, 0, " ", 0, NULL), g_free);
}

static const char *review_of(const char *rules, const char *options) {
    write_file("game.lua", rules);
    return output_of("oddsmith review game.lua --threads 1 %s | tr -s ' \\n' ' '", options);
}

TEST(a_sound_game_has_no_findings) {
    const char *review = output_of(BAZAAR);
    assert_string_equal(findings_in(review), "No flaw was found.");
    for (const char *const *question = (const char *const[]){"Is each seat fair?", "how often is it drawn?",
                                                             "How much does skill matter?", "How early is it decided?",
                                                             "Which actions are never taken?", "not do without?", NULL};
         *question; question++) {
        assert_contains(review, *question);
        assert_contains(read_file("reviews/bazaar.review.html"), *question);
    }
    assert_contains(read_file("reviews/bazaar.review.html"), "<svg");

    const char *work = sql("SELECT count(*), sum(last - first) FROM _spans");
    assert_string_equal(output_of(BAZAAR), review);
    assert_string_equal(sql("SELECT count(*), sum(last - first) FROM _spans"), work);
    assert_ends(shell("oddsmith run reviews/bazaar_review_bans.yaml"), 0, "note: reused");

    assert_ends(shell("oddsmith report"), 2, "only the experiments behind a review");
    run_yaml("game: dice\ntrials: 10\n", "");
    assert_string_equal(output_of("oddsmith report"), "reports/e.html\nreports/index.html\n");
    assert_contains(output_of("oddsmith report bazaar_review_skill"), "reports/bazaar_review_skill.html");
}

static void assert_finds(const char *planted, const char *flaw, const char *words) {
    const char *findings = findings_in(output_of(BAZAAR "%s", planted));
    assert_contains(findings, text(" 1. %s", words));
    // Beside a ware that is too good, the others go untaken.
    for (const char *const *other = (const char *const[]){UNFAIR, VITAL, RUNAWAY, IDLE, DEAD, NULL}; *other; other++)
        if (*other != flaw && (flaw != VITAL || *other != DEAD)) assert_lacks(findings, *other);
}

TEST(finds_an_advantage) { assert_finds("--set head_start=2", UNFAIR, "Seat 1 has an advantage."); }

TEST(finds_a_dominant_card) { assert_finds("--set cards.Silk.price=d8+1", VITAL, "A seat cannot do without “Silk”."); }

TEST(finds_a_dead_card) { assert_finds("--set cards.Salt.price=d4-2", DEAD, "These bots never take “Salt”."); }

TEST(finds_a_runaway_leader) { assert_finds("--set interest=4", RUNAWAY, "The leader runs away"); }

TEST(finds_choices_that_change_nothing) {
    write_file("alike.csv", "name,price\nWool,d6\nSalt,d6\nSilk,d6\n");
    assert_finds("--set demand=0 --set cards=alike.csv", IDLE, "The choices change little or nothing.");
}

// A seat scores a die, and a bonus for saying which sign it was shown. The third thing that it can say only costs.
#define GUESSING(declarations, ending) GUESSING_FOR("3", declarations, ending)
#define GUESSING_FOR(bonus, declarations, ending)                                                                      \
    "local game = {" declarations "}\n"                                                                                \
    "function game.step(_, t)\n"                                                                                       \
    "  local scores, players = {}, game.players or t.params.players\n"                                                 \
    "  for seat = 1, players do\n"                                                                                     \
    "    local sign = t:roll(2)\n"                                                                                     \
    "    local said = t:ask(seat, {'odd', 'even', [[<b>\"*: #no'pe]]}, {ask = 'a: b', sign = sign})\n"                 \
    "    scores[seat] = t:roll(6) + (said == (sign == 1 and 'odd' or 'even') and " bonus                               \
    " or #said > 4 and -3 or 0)\n"                                                                                     \
    "  end\n" ending "\n"                                                                                              \
    "  return true\n"                                                                                                  \
    "end\n"                                                                                                            \
    "return game\n"

#define BEST_WINS                                                                                                      \
    "local best = 1\n"                                                                                                 \
    "for seat = 2, players do if scores[seat] > scores[best] then best = seat end end\n"                               \
    "t:win(best)"

TEST(each_number_of_players_is_judged_in_two_practices) {
    const char *review = review_of(GUESSING_FOR("6", "params = {players = {default = 2, min = 2, max = 3}}", BEST_WINS),
                                   "--set seats=learned --set learned.practice=100000");
    assert_contains(review, "1. Seat 1 has an advantage. With 2 players, seat 1 wins 58.");
    assert_contains(review, "With 3 players, seat 1 wins 42.");
    assert_contains(review, "None stands out, since a seat needs most of them: 2 of the 2");
    assert_contains(review, "twice over");
    assert_string_equal(sql("SELECT count(*) FROM _prepared WHERE stage > 1000000000"), "2");
}

TEST(several_needed_actions_are_not_all_called_too_strong) {
    const char *review =
        review_of("return {players = 1, step = function(_, t)\n"
                  "  local sign = t:roll(2)\n"
                  "  if t:ask(1, {1, 2, 3, 4}, {sign = sign}) == sign and t:chance(1/2) then t:win(1) end\n"
                  "  return true\n"
                  "end}",
                  "");
    assert_contains(review, "Some may be too strong, and others just what every plan needs");
}

TEST(solo_team_and_scoring_games_get_their_own_questions) {
    const char *solo = review_of(GUESSING("players = 1", "if scores[1] > 3 then t:win(1) end"), "");
    assert_contains(solo, "1. These bots hardly ever lose. The player wins 100.0%");
    assert_lacks(solo, "drawn");

    const char *team = review_of(GUESSING("players = 2", "if scores[1] + scores[2] > 12 then t:win(1, 2) end"), "");
    assert_contains(team, "How hard is it? The team wins 58.");
    assert_lacks(team, "fair");

    const char *scored = review_of(GUESSING("players = 2, metrics = {putts = {item = 'seat', aim = 'min'}}",
                                            "t:add('putts', 20 - scores[1], 1) t:add('putts', 18 - scores[2], 2)"),
                                   "");
    assert_contains(scored, "Seat 2 has an advantage. Seat 2 averages 11.");
    assert_contains(scored, "A great deal.");
}

// The first seat wins ties. Both say the sign, so it wins 21 of the 36 throws.
TEST(a_solved_game_has_exact_numbers) {
    const char *review = review_of(GUESSING("players = 2, params = {size = 3}", BEST_WINS), "");
    assert_contains(review, "Settings: size = 3.");
    assert_contains(review, "Seat 1 wins 58.3%, where 50% would be fair.");
    assert_contains(review, "Wins without brackets are exact.");
    review = review_of(GUESSING("players = 2, metrics = {points = {item = 'seat', aim = 'max'}}",
                                "t:add('points', scores[1], 1) t:add('points', scores[2], 2)"),
                       "");
    assert_contains(review, "Is each seat fair? Yes, near enough. Seat 1 averages 6.5 in points,");
}

TEST(names_stay_text) {
    const char *review = review_of(GUESSING("players = 2, description = '<i>A</i>'", BEST_WINS), "--out 'a b'");
    assert_contains(review, "These bots never take “<b>\"*: #no'pe”.");
    const char *page = read_file("a b/game.review.html");
    assert_lacks(page, "<b>");
    assert_lacks(page, "<i>");
    assert_contains(page, "oddsmith run &apos;a b/game_review.yaml&apos;");
    assert_lacks(read_file("a b/game.review.md"), "<b>");
}

TEST(a_draw_is_a_share_of_a_win) {
    const char *review = review_of(GUESSING("players = 2", "if scores[1] < 4 then t:win(2) end\n"
                                                           "if scores[1] > 3 and scores[2] < 4 then t:win(1) end"),
                                   "");
    assert_contains(review, "1. Many games are drawn. 100.0%");
    assert_contains(review, "Yes, near enough.");
    assert_lacks(review, IDLE);
}

TEST(a_game_without_choices_is_judged_by_its_seats) {
    const char *review = review_of("return {players = 2, metrics = {turns = 'Turns'}, step = function(_, t)\n"
                                   "  for seat = 1, 2 do\n"
                                   "    t:add('turns', 1)\n"
                                   "    if t:chance(1/2) then t:win(seat) return true end\n"
                                   "  end\n"
                                   "end}",
                                   "");
    assert_contains(review, "The players have no choices.");
    assert_contains(review, "Seat 1 has an advantage. Seat 1 wins 66.");
    assert_contains(review, "turns and no decisions");
}

TEST(an_edited_experiment_is_kept) {
    const char *rules = GUESSING("players = 2", BEST_WINS);
    review_of(rules, "");
    output_of("sed -i 's/^seed: 1/seed: 7/' reviews/game_review.yaml; cp reviews/game_review.yaml mine.yaml\n"
              "touch reviews/game_review_edited.yaml; sed -i 's/>\\( scores.best\\)/>=\\1/' game.lua");
    assert_ends(shell("oddsmith review game.lua"), 0, "it is kept as reviews/game_review_edited_2.yaml");
    assert_string_equal(read_file("reviews/game_review_edited_2.yaml"), read_file("mine.yaml"));
    assert_contains(output_of("oddsmith diff game_review"), "win (seat 2)");
}

TEST(what_cannot_be_reviewed_is_told_why) {
    assert_ends(shell("oddsmith review janken"), 2, "janken is built in");
    assert_ends(shell("oddsmith review missing.lua"), 2, "missing.lua");
    write_file("game.lua", "return {metrics = {x = 'X'}, step = function() return true end}");
    assert_ends(shell("oddsmith review game.lua"), 2, "game.lua has no players");
    assert_ends(shell(BAZAAR "--set demand=1..2"), 2, "a review takes one value of demand");
    assert_ends(shell(BAZAAR "--set day=3"), 2, "did you mean 'days'");
    assert_ends(shell(BAZAAR "--set seats=search"), 2, "a review seats `optimal` or `learned`");
    assert_ends(shell(BAZAAR "--set learned.never=Silk"), 2, "a review cannot use learned.never");
    assert_false(g_file_test("results.db", G_FILE_TEST_EXISTS));

    write_file("game.lua", GUESSING("players = 1", "if scores[1] > 9 then t:win(1) end"));
    assert_ends(shell("oddsmith review game.lua --set seats=learned --set learned.practice=20000"), 1,
                "--set learned.guide=");
    write_file("game.lua", GUESSING("players = 1", "error('a slip')"));
    assert_ends(shell("oddsmith review game.lua"), 1, "a slip");
}

TEST(draws_and_decisions_are_counted) {
    write_file("game.lua", "return {players = 2, step = function(_, t)\n"
                           "  local face = t:roll(4)\n"
                           "  for _ = 1, face do t:ask(1, {1, 2}) end\n"
                           "  if face == 1 then t:win(1, 2) elseif face > 2 then t:win(face - 2) end\n"
                           "  return true\n"
                           "end}");
    run_yaml("{game: game.lua, draws: true, choices: true, trials: 10000}", "");
    assert_near(sql_value("SELECT value FROM e WHERE metric = 'win.drawn'"), 0.5, 0.02);
    assert_near(sql_value("SELECT value FROM e WHERE metric = 'choices.made'"), 2.5, 0.05);
}

TESTS(CASE(a_sound_game_has_no_findings), CASE(finds_an_advantage), CASE(finds_a_dominant_card),
      CASE(finds_a_dead_card), CASE(finds_a_runaway_leader), CASE(finds_choices_that_change_nothing),
      CASE(each_number_of_players_is_judged_in_two_practices),
      CASE(several_needed_actions_are_not_all_called_too_strong),
      CASE(solo_team_and_scoring_games_get_their_own_questions), CASE(a_solved_game_has_exact_numbers),
      CASE(names_stay_text), CASE(a_draw_is_a_share_of_a_win), CASE(a_game_without_choices_is_judged_by_its_seats),
      CASE(an_edited_experiment_is_kept), CASE(what_cannot_be_reviewed_is_told_why),
      CASE(draws_and_decisions_are_counted))
