// The report of a file that has no sections of its own.
#include "tests/support/harness.h"

#define GAME "game: concentration\ntrials: 200\n"

static const char *page_of(const char *yaml) {
    run_yaml(yaml, "");
    output_of("oddsmith report e");
    const char *page = read_file("reports/e.md");
    assert_lacks(page, "; the rest are left out");
    assert_lacks(page, "keep the page small");
    assert_lacks(page, "already drawn");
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

TEST(a_page_is_utf8_though_its_store_has_another_kind_of_name) {
    write_file("e.yaml", "{game: dice_lottery, trials: 10, report: [{title: Nothing}]}");
    output_of("oddsmith run e.yaml --db 'caf\xe9' && oddsmith report --db 'caf\xe9'");
    assert_true(g_utf8_validate(read_file("reports/e.html"), -1, NULL));
    assert_true(g_utf8_validate(read_file("reports/e.md"), -1, NULL));
}

TEST(every_ticket_is_drawn) { assert_contains(page_of_example("tickets"), "[All 269 rows as CSV]"); }

TEST(a_tournament_is_ranked_and_centred_on_the_fair_share) {
    assert_contains(strstr(page_of_example("table_of_four"), "The bot of a row sits first"),
                    "The colours are centred on the fair share, 0.25.");
    for (int number = 1; number <= 2; number++)
        assert_contains(strstr(strstr(picture(number), ">sharp<"), ">absent-minded<"), ">random<");
    const char *page =
        page_of(GAME "metrics: [win]\nparams: {ranks: 3}\nsweep: {players: [2, 4]}\ntournament: [perfect, random]\n");
    assert_contains(page, "The colours are centred on the fair share. Each panel has its own scale.");
}

TEST(a_distribution_has_its_median_spread_and_chances_of_at_least) {
    const char *page = page_of("game: dice\nparams: {roll: 2d6}\nmethod: exact\ndistribution: [total]\n");
    assert_contains(page, "The median is 7, and at least nine in ten lie from 3 to 11.");
    assert_contains(page, "| 7 | 2.41523 | 3 | 5 | 7 | 9 | 11 |");
    assert_contains(strstr(page, "the chance of at least"), "| 11 | 0.0833333 |");
    page = page_of("game: janken\nsweep: {players: [3, 5]}\ndistribution: [rounds]\nmetrics: [rounds]\ntrials: 500\n");
    assert_contains(strstr(page, "Chance of each value"), "Bands are 95% intervals.");
    assert_contains(strstr(page, "the chance of at least"), "simulated, and no interval is shown");
    assert_lacks(page, "under a thousandth");
    assert_contains(page_of("game: dice\nparams: {roll: d6!}\nmethod: exact\ndistribution: [total]\n"),
                    "from 1 to 23.");
}

TEST(differences_name_what_compare_chose) {
    const char *page =
        page_of(GAME "metrics: [turns]\nmethod: exact\ncases: {a: {ranks: 2}, b: {ranks: 3}}\n"
                     "sweep: {players: 2..3, extra_turn: [true, false]}\ncompare: {label: b, extra_turn: false}\n");
    assert_contains(page, "less the baseline's (case = b, extra_turn = false)\n");
    assert_contains(output_of("oddsmith run e.yaml"), "\nbaseline: case = b, extra_turn = false\n");
}

static const char *page_of_solved(const char *game, const char *rest) {
    return page_of(text("game: %s\nmethod: exact\n%s\n", project_file(text("scripts/games/%s.lua", game)), rest));
}

TEST(a_strategy_is_a_map_of_its_actions) {
    assert_contains(page_of_solved("blackjack", "params: {seats: optimal}\nstrategy: true"), "## How to play\n");
    assert_contains(picture(1), ">hard<");
    assert_contains(picture(1), ">S: stand<");
    assert_contains(picture(1), ">H<");
    const char *cells = read_file("reports/e-numbers-1.csv");
    for (const char *const *cell = (const char *const[]){"\nhard,10,16,hit,", "\nhard,6,12,stand,",
                                                         "\nhard,6,11,double,", "\npair,11,16,split,", NULL};
         *cell; cell++)
        assert_contains(cells, *cell);
}

TEST(a_choice_between_two_by_three_numbers_is_a_boundary) {
    const char *page = page_of_solved("pig", "params: {goal: 45, seats: [optimal, optimal]}\nstrategy: true");
    assert_contains(page, "Each cell is the least value of “points” at which the choice is hold.");
    assert_lacks(page, "simulated");
    assert_contains(page, "<summary>mine = 0</summary>\n\n| theirs | “points” for hold |");
    assert_contains(read_file("reports/e-numbers-1.csv"),
                    text("\n0,0,%s\n", sql("SELECT min(view ->> 'points') FROM strategies WHERE action = 0 AND chance "
                                           "= 1 AND view ->> 'mine' = 0 AND view ->> 'theirs' = 0")));
    page = page_of_solved("pig", "params: {goal: 10, seats: optimal}\nstrategy: true\nlimits: {strategy_rows: 20}");
    assert_lacks(page, "always");
    page = page_of_solved("pig", "params: {goal: 30, seats: optimal}\nstrategy: true\nlimits: {strategy_rows: 9000}");
    assert_contains(page, "These are the commonest decisions of the best play. The store lacks the rarest decisions");
    assert_lacks(page, "never");
}

TEST(a_strategy_is_drawn_once_and_its_ties_are_counted) {
    write_file("g.lua",
               "return {players = 2, params = {bar = 3}, metrics = {x = {help = 'X', item = 'seat', aim = 'min'}},\n"
               "step = function(_, t) local face = t:roll(6)\n"
               "local cost = t:ask(1, {'keep', 'swap'}, {face = face}) == 'keep' and face or t.params.bar\n"
               "t:add('x', cost, 1) t:add('x', -cost, 2) return true end}");
    const char *page = page_of("game: g.lua\nmethod: exact\nstrategy: true\n"
                               "sweep: {bar: [3, 4.5], seats: [[optimal, random], [optimal, optimal]]}");
    g_auto(GStrv) sections = g_strsplit(page, "## How seat 1 plays", -1);
    assert_int_equal(g_strv_length(sections), 3);
    assert_contains(sections[1], "In 1 of the 6 decisions that come up, another choice is just as good.");
    assert_contains(sections[1], "| 2 | 1 | keep |\n| 3 | 1 | either |\n| 4 | 1 | swap |");
    assert_lacks(sections[2], "| either |");
    assert_contains(sections[1], "It plays the same with (bar = 3, ");
    assert_contains(sections[2], ")\n\nIt plays the same with (bar = 4.5, ");
}

TEST(a_tie_among_several_actions_names_them_and_takes_no_letter) {
    write_file("g.lua", "return {players = 1, step = function(_, t) local a, b = t:roll(3), t:roll(50)\n"
                        "  local gait = t:ask(1, {'walk', 'run', 'leap'}, {at = {a, b}})\n"
                        "  if a == 1 or gait == (b < 50 and 'walk' or 'leap') or a == 2 and gait == 'run' then "
                        "t:win(1) end return true end}\n");
    const char *page = page_of("game: g.lua\nmethod: exact\nparams: {seats: optimal}\nstrategy: true\n");
    assert_contains(page, "\nPlayer: optimal\n\nShare of the games won: 100%.\n");
    assert_contains(page, "| 1 | 7 | either |");
    assert_contains(picture(1), ">at[2]<");
    assert_contains(page, "| 2 | 7 | walk or run |");
    assert_contains(page, "| 3 | 7 | walk |");
    assert_contains(picture(1), ">W: walk<");
    assert_contains(picture(1), ">+: walk or run<");
}

// Each of 15 throws is won by another set of the actions.
TEST(no_name_makes_a_strategy_look_tied_or_cut_short) {
    write_file("g.lua", "local bits = {['hit or miss'] = 1, walk = 2, run = 4, leap = 8}\n"
                        "return {players = 1, metrics = {strategy_rows = 'Games'}, step = function(_, t)\n"
                        "  local a, b = t:roll(15), t:roll(9)\n"
                        "  local gait = t:ask(1, {'hit or miss', 'walk', 'run', 'leap'}, {at = {a, b}})\n"
                        "  if bits[gait] & (b < 9 and a or 2) > 0 then t:win(1) end\n"
                        "  t:add('strategy_rows', 1) return true end}\n");
    write_file("e.yaml", "game: g.lua\nmethod: exact\nparams: {seats: optimal}\nstrategy: true\n"
                         "expect: [{metric: strategy_rows, value: 2}]\n");
    assert_ends(shell("oddsmith run e.yaml"), 3, "strategy_rows");
    output_of("oddsmith report e");
    assert_lacks(read_file("reports/e.md"), "lacks the rarest");
    const char *cells = read_file("reports/e-numbers-1.csv");
    assert_contains(cells, "\n7,1,hit or miss,");
    assert_contains(cells, "\n7,3,several,");
    assert_contains(cells, "\n7,15,either,");
}

TEST(a_strategy_over_100_by_100_is_whole) {
    output_of("cp \"$ROOT/tests/browser/experiments/grid.lua\" .");
    assert_contains(page_of_example("grid_strategy"), "[All 10,000 rows as CSV]");
    assert_contains(read_file("reports/e-numbers-1.csv"), "\n100,100,stay,");
}

TEST(a_mixed_strategy_has_its_chances_and_a_large_one_is_listed) {
    const char *page = page_of_solved("kuhn_poker", "params: {seats: optimal}\nstrategy: true");
    assert_contains(strstr(page, "How seat 2 plays"), "| bet | after check, card jack | 0.33");
    assert_contains(page_of_solved("shut_the_box", "params: {seats: optimal}\nstrategy: true"),
                    "| open 1 2 3 4 5 6 7 8 9, throw 7 | 7 | ");
}

// A list of labels is in the script's order, and the store has the actions in another.
TEST(the_costliest_mistakes_are_listed_and_no_action_gets_the_wrong_label) {
    write_file("g.lua",
               "return {players = 1, step = function(_, t)\n"
               "  if t:ask(1, {7, 2}, {labels = {'seven', 'two'}, ['<b> \"x\"'] = t:roll(2)}) == 7 then t:win(1) end\n"
               "  return true end}\n");
    const char *page = page_of("game: g.lua\nmethod: exact\nmistakes: true\n");
    assert_contains(page, "\n| &lt;b&gt; \"x\" 1 | action 2 | action 7 | 1 | 0.25 |");
    assert_contains(page, "labels for its actions are: seven, two.");
}

TEST(the_finer_options_of_a_bot_are_listed_only_where_they_are_changed) {
    write_file("g.lua", "return {players = 1, step = function(_, t)\n"
                        "  if t:ask(1, {1, 2}) == t:roll(3) then t:win(1) end return true end}\n");
    const char *file = "# A guide to the gap that a teacher could exploit, apart from luck\n"
                       "game: g.lua\nseed: 5\ntrials: 10\nsweep: {seats: [optimal, learned]}\n"
                       "params: {learned.practice: 300";
    assert_contains(page_of(text("%s}\n", file)), "<br>Settings: learned.practice = 300<br>");
    assert_contains(page_of(text("%s, optimal.gap: 0.01, learned.SEED: 2}\n", file)),
                    "<br>Settings: learned.practice = 300; learned.seed = 2; optimal.gap = 0.01<br>");
}

TEST(a_page_opens_with_its_setup_and_its_answer) {
    const char *page = page_of_solved("pig", "params: {goal: 10, seats: [optimal, random]}\nstrategy: true");
    assert_contains(page, "\nSeats: optimal in seat 1, random in seat 2<br>Settings: goal = 10; head_start = 0\n");
    assert_contains(strstr(page, "\nSeat 1 wins "), "## How seat 1 plays");
    assert_contains(read_file("reports/index.md"), "%, where 50% would be fair.");
    page = page_of(GAME "metrics: [win]\nparams: {seats: [random, perfect]}\nsweep: {ranks: 2..9}\n");
    assert_contains(page, "Varied: ranks = 2, 3, …, 9 (8 in all)<br>");
    assert_contains(page, "<br>Trials: 200 at each point\n");
    assert_contains(page, "Seat 2 is furthest ahead (ranks = ");
    page_of(GAME "metrics: [win]\nsweep: {ranks: 2..4}\nfind: {metric: win, item: 1, aim: max}\n");
    assert_contains(picture(1), ">Share of the games won (seat 1)<");
}

TEST(a_choice_that_changes_back_is_listed_in_all_its_stretches) {
    write_file("g.lua", "return {players = 1, step = function(_, t)\n"
                        "  local a, b, n = t:roll(5), t:roll(6), t:roll(9)\n"
                        "  local stops = n == 9 or n > a and n < 8 and b < 5\n"
                        "  if (t:ask(1, {'go', 'stop'}, {a = a, b = b, n = n}) == 'stop') == stops then t:win(1) end\n"
                        "  return true end}\n");
    const char *page = page_of("game: g.lua\nmethod: exact\nparams: {seats: optimal}\nstrategy: true\n");
    assert_contains(strstr(page, "<summary>a = 3<"), "| 1 to 4 | 4 to 7, 9 |\n| 5 to 6 | 9 |\n");
}

TEST(a_long_mixed_strategy_has_its_opening_first_and_the_rest_in_folds) {
    const char *page = page_of_solved("leduc_poker", "params: {seats: optimal, optimal.gap: 0.05}\nstrategy: true");
    assert_contains(picture(1), ">card jack<");
    assert_contains(strstr(page, "Look it up by “bets”"), "<summary>bets = rrc/rr</summary>");
    assert_string_equal(output_of("grep -l class=.cells reports/*.svg"), "reports/e-1.svg\nreports/e-2.svg\n");
}

static const char *page_of_cards(int count, const char *rest) {
    GString *cards = g_string_new("name,cost\nOgre,1\n");
    for (int card = 1; card < count; card++) g_string_append_printf(cards, "Imp %d,%d\n", card, card == 2 ? 3 : 6);
    write_file("cards.csv", keep_until_end(g_string_free(cards, false), g_free));
    write_file(
        "g.lua",
        "return {players = 2, params = {bonus = 0, cards = {default = 'cards.csv', columns = {name = '', cost = 0}}},\n"
        "metrics = {price = {help = 'Price', item = 'card'}, win_with = {help = 'Wins', item = 'card'}},\n"
        "step = function(_, t) local card = t.params.cards[t:roll(#t.params.cards)]\n"
        "  t:observe('win_with', t:chance(11 + t.params.bonus - card.cost, 10) and 1 or 0, card.name)\n"
        "  t:observe('price', card.cost, card.name) t:win(t:roll(2)) return true end}");
    return page_of(text("game: g.lua\nmethod: exact\n%s\n", rest));
}

TEST(the_card_that_is_swept_leads_and_stands_out_against_the_fair_share) {
    const char *page = page_of_cards(5, "sweep: {cards.Ogre.cost: 3..8}"),
               *answer =
                   "Ogre comes nearest the fair share of 50% at cards.Ogre.cost = 6, with 50%. The highest of the "
                   "others there is Imp 2, with 80%.";
    assert_contains(strstr(page, answer), "The dashed line is at the fair share, 0.5.");
    assert_contains(strstr(strstr(page, answer), "## Price"), "## Share of the games won");
    assert_contains(read_file("reports/index.md"), answer);
    assert_contains(picture(1), ">Imp 2<");
    const char *terminal = output_of("set -o pipefail; oddsmith run e.yaml | tr -s ' \\n' ' '");
    assert_contains(strstr(strstr(terminal, answer), " 8 Ogre 0.3"), "win: Share");

    assert_contains(page_of_cards(20, "metrics: [win, win_with]\nsweep: {cards.Ogre.cost: 3..5}"),
                    "Ogre stays above the fair share of 50%, and comes nearest at cards.Ogre.cost = 5, with 60%.");
    assert_contains(picture(1), ">Imp 2<");
    assert_lacks(picture(1), "class=\"cells\"");
    assert_contains(picture(2), "class=\"cells\"");
    page = page_of_cards(5, "metrics: [win, win_with]\nsweep: {cards.Ogre.cost: 3..8, bonus: [0, 1]}");
    assert_contains(page, "at bonus = 0, cards.Ogre.cost = 6, with 50%.");
    assert_contains(page, "at bonus = 1, cards.Ogre.cost = 7, with 50%.");
}

TEST(a_strategy_of_many_fields_is_a_map_of_the_two_that_say_most) {
    write_file("g.lua",
               "return {players = 1, step = function(_, t)\n"
               "  local gold, cup, wind = t:roll(5), {red = t:roll(3), blue = t:roll(4)}, t:roll(4)\n"
               "  local stops = gold + cup.red > 5 or gold + cup.red == 5 and wind == 1\n"
               "  local view = {['\\\\gold'] = gold, cup = cup, wind = wind, hand = {'a', 'b'}, day = t:roll(2)}\n"
               "  if (t:ask(1, {'go', 'stop'}, view) == 'stop') == stops then t:win(1) end\n"
               "  return true end}\n");
    const char *page = page_of("game: g.lua\nmethod: exact\nsweep: {seats: [random, optimal]}\nstrategy: true\n");
    assert_contains(page,
                    "\nBots compared: random and optimal\n\n`optimal` wins 100% of the games, and `random` 50%.\n");
    assert_contains(page, "gold” and “cup.red” say most about the choice, and alone settle 80% of the decisions");
    assert_contains(page, "| 1 | 3 | go | go |\n| 1 | 4 | depends | 75% go |\n| 1 | 5 | stop | stop |\n");
    assert_contains(strstr(page, "<summary>The decisions that come up"),
                    ", wind 1, cup (blue 1, red 1), hand (a, b) | go |");
}

TEST(every_game_gets_one) {
    output_of("for game in $(oddsmith games --format csv | sed '1d; s/,.*//'); do oddsmith new $game >$game.yaml; "
              "done; oddsmith run *.yaml --trials 20 && oddsmith report");
    assert_contains(read_file("reports/janken.html"), " by hand 2 and hand");
}

TESTS(CASE(the_form_follows_the_shape_of_the_results), CASE(a_few_settings_are_lines_and_a_wide_range_is_logarithmic),
      CASE(each_number_of_players_gets_a_panel_with_its_fair_share), CASE(every_ticket_is_drawn),
      CASE(a_tournament_is_ranked_and_centred_on_the_fair_share),
      CASE(a_distribution_has_its_median_spread_and_chances_of_at_least), CASE(differences_name_what_compare_chose),
      CASE(a_strategy_is_a_map_of_its_actions), CASE(a_choice_between_two_by_three_numbers_is_a_boundary),
      CASE(a_strategy_is_drawn_once_and_its_ties_are_counted),
      CASE(a_tie_among_several_actions_names_them_and_takes_no_letter),
      CASE(no_name_makes_a_strategy_look_tied_or_cut_short), CASE(a_strategy_over_100_by_100_is_whole),
      CASE(a_mixed_strategy_has_its_chances_and_a_large_one_is_listed),
      CASE(the_costliest_mistakes_are_listed_and_no_action_gets_the_wrong_label),
      CASE(the_finer_options_of_a_bot_are_listed_only_where_they_are_changed),
      CASE(a_page_opens_with_its_setup_and_its_answer), CASE(a_choice_that_changes_back_is_listed_in_all_its_stretches),
      CASE(a_long_mixed_strategy_has_its_opening_first_and_the_rest_in_folds),
      CASE(the_card_that_is_swept_leads_and_stands_out_against_the_fair_share),
      CASE(a_strategy_of_many_fields_is_a_map_of_the_two_that_say_most),
      CASE(a_page_is_utf8_though_its_store_has_another_kind_of_name), CASE(every_game_gets_one))
