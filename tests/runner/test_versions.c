// Versions of a game in one experiment.
#include "tests/support/harness.h"

// The second seat wins ties in the new version, which has other parameters and metrics too.
static void write_versions(void) {
    write_file("old.lua",
               "return {players = 2, params = {sides = 6, mode = {default = 'a', choices = {'a', 'b'}}, fee = 1},\n"
               "  metrics = {paid = 'Fees', face = 'Thrown'},\n"
               "  step = function(_, t)\n"
               "    local a, b = t:roll(t.params.sides), t:roll(t.params.sides)\n"
               "    t:add('face', a) t:add('paid', t.params.fee) t:win(a >= b and 1 or 2)\n"
               "    return true\n"
               "  end}\n");
    write_file("new.lua", "return {players = 2, params = {bonus = 0, sides = {default = 6, min = 2, max = 12},\n"
                          "    mode = {default = 'c', choices = {'c', 'b'}}},\n"
                          "  metrics = {face = 'Thrown', ties = {chance = true}},\n"
                          "  step = function(_, t)\n"
                          "    local a, b = t:roll(t.params.sides), t:roll(t.params.sides) + t.params.bonus\n"
                          "    t:add('face', a) t:add('ties', a == b and 1 or 0) t:win(a > b and 1 or 2)\n"
                          "    return true\n"
                          "  end}\n");
}

#define BOTH "sweep: {game: [old.lua, new.lua]}\n"
#define ROWS "SELECT metric, item, value, ci_low, ci_high FROM results WHERE game = '%s' ORDER BY 1, 2, method"

TEST(each_version_has_the_rows_that_it_has_alone) {
    write_versions();
    const char *common = "params: {sides: 4, mode: b}\ntrials: 500\nmethod: both\ndistribution: face\n";
    run_yaml(text("game: old.lua\n%s", common), "");
    const char *old = sql(ROWS, "old.lua");
    run_yaml(text("game: old.lua\n%s", common), "--set game=new.lua");
    const char *new = sql(ROWS, "new.lua");
    assert_contains(new, "ties");
    const char *const ways[][2] = {{BOTH, ""},
                                   {"game: old.lua\n", "--set 'game=[new.lua, old.lua]'"},
                                   {"game: old.lua\ncases: {before: {}, after: {game: new.lua}}\n", ""},
                                   {"cases: {before: {game: old.lua}, after: {game: new.lua}}\n", "--threads 3"}};
    for (size_t at = 0; at < G_N_ELEMENTS(ways); at++) {
        run_yaml(text("%s%s", ways[at][0], common), ways[at][1]);
        assert_string_equal(sql(ROWS, "old.lua"), old);
        assert_string_equal(sql(ROWS, "new.lua"), new);
    }
    assert_string_equal(sql("SELECT DISTINCT game, fee, bonus FROM e"), "old.lua|1|\nnew.lua||0");
    assert_string_equal(sql("SELECT game FROM runs ORDER BY run DESC LIMIT 1"), "old.lua, new.lua");
}

// The first seat loses just the ties, deal by deal.
TEST(compared_versions_play_the_same_deals) {
    write_versions();
    write_file("e.yaml", BOTH "compare: {game: old.lua}\ntrials: 3000\nmethod: both\n");
    assert_contains(output_of("oddsmith run e.yaml"), "baseline: game = old.lua");
    assert_near(sql_value("SELECT value FROM differences WHERE metric = 'win' AND item = 1 AND method = 'simulate'"),
                -sql_value("SELECT value FROM e WHERE metric = 'ties' AND method = 'simulate'"), 1e-12);
    assert_string_equal(
        sql("SELECT game, metric, item, fraction FROM differences WHERE method = 'exact' ORDER BY 2, 3"),
        "new.lua|face||0\nnew.lua|win|1|-1/6\nnew.lua|win|2|1/6");
    assert_string_equal(sql("SELECT value, stderr FROM differences WHERE metric = 'face' AND trials"), "0.0|0.0");
    assert_contains(output_of("oddsmith report >/dev/null; cat reports/e.md"), "old.lua, new.lua");
    assert_contains(read_file("reports/index.md"), "## old, new\n");
}

TEST(a_setting_of_one_version_leaves_the_others_alone) {
    write_versions();
    write_file("e.yaml", "sweep: {game: [old.lua, new.lua], bonus: 0..1}\nparams: {fee: 3}\nmethod: exact\n"
                         "expect: {metric: ties, where: {game: new.lua, bonus: 1}, value: 5/36}\n");
    assert_ends(shell("oddsmith run e.yaml"), 0, "e.yaml:1:42: old.lua has no parameter bonus, and plays without it");
    assert_string_equal(sql("SELECT game, bonus, fee, fraction FROM e WHERE item = 1"),
                        "old.lua|0|3|7/12\nold.lua|1|3|7/12\nnew.lua|0||5/12\nnew.lua|1||5/18");
    assert_contains(output_of("oddsmith replay e.yaml --set game=new.lua --set bonus=1"), "Trial 1 of new.lua");
    run_yaml("cases: {a: {game: old.lua, mode: a}, c: {game: new.lua, mode: c, seats: optimal}}\ntrials: 10\n", "");
    assert_string_equal(sql("SELECT DISTINCT label, mode, seats FROM e"), "a|a|random\nc|c|optimal");
}

TEST(each_version_has_its_own_modules_and_cards) {
    output_of("mkdir v1 v2");
    write_file("bot.lua", "local rules = require 'rules'\nreturn {choose = function() return rules.pick end}");
    for (int version = 1; version <= 2; version++) {
        write_file(text("v%d/rules.lua", version), text("return {pick = %d}", version));
        write_file(text("v%d/cards.csv", version),
                   version == 1 ? "name,cost\nElf,10\n" : "name,wings,cost\nElf,5,20\n");
        write_file(
            text("v%d/game.lua", version),
            text("return {players = 1, metrics = {total = 'Sum'},\n"
                 "  params = {cards = {default = 'cards.csv', columns = {name = '', cost = 0%s}}},\n"
                 "  step = function(_, t) t:add('total', t.params.cards[1].cost + t:ask(1, {1, 2})) return true end}",
                 version == 1 ? "" : ", wings = 0"));
    }
    const char *file =
        "sweep: {game: [v1/game.lua, v2/game.lua]}\nparams: {seats: bot.lua}\ntrials: 40\nmetrics: total\n";
    run_yaml(file, "");
    assert_string_equal(sql("SELECT value FROM e"), "11.0\n22.0");
    run_yaml(file, "--set cards.Elf.cost=100");
    assert_string_equal(sql("SELECT value FROM e"), "101.0\n102.0");
    output_of("rm results.db; oddsmith run e.yaml --shard 1/2 && oddsmith run e.yaml --shard 2/2 && rm -r v1 v2 && "
              "oddsmith merge");
    assert_string_equal(sql("SELECT value FROM e"), "11.0\n22.0");
}

TEST(a_version_cannot_add_to_another_ones_metric) {
    write_versions();
    output_of("sed -i \"s/t:add('face', a)/t:add('paid', a)/\" new.lua");
    write_file("e.yaml", BOTH "trials: 50\n");
    Result result = shell("oddsmith run e.yaml");
    assert_ends(result, 1, "new.lua:6: the metric 'paid' is not declared");
    assert_contains(result.err, "oddsmith replay e.yaml --set game=new.lua --trial 1");
}

TEST(find_chooses_among_versions_or_across_them) {
    write_versions();
    run_yaml(BOTH "find: {metric: win, item: 2, aim: max}\ntrials: 4000\n", "");
    assert_string_equal(sql("SELECT params ->> 'game' FROM found WHERE tied"), "new.lua");
    run_yaml("sweep: {game: [old.lua, new.lua], sides: 2..4}\nfind: {metric: win, item: 1, aim: max, across: game}\n",
             "--method exact");
    assert_string_equal(sql("SELECT params ->> 'game', params ->> 'sides', value FROM found WHERE tied"),
                        "new.lua|4|0.375");
}

TEST(mistakes_have_their_place_and_their_version) {
    write_versions();
    write_file("solo.lua", "return {metrics = {x = 'X'}, step = function() return true end}");
    write_file("score.lua", "return {players = 2, metrics = {x = {aim = 'max'}}, step = function() return true end}");
    static const char *const cases[][2] = {
        {"sweep: {game: [old.lua, gone.lua]}", "e.yaml:1:25: "},
        {"sweep: {game: [old.lua, dice]}", "e.yaml:1:25: a version of a game is the path of a Lua script"},
        {"sweep: {game: [old.lua, [new.lua]]}", "e.yaml:1:25: a version of the game"},
        {"sweep: {game: [old.lua, old.lua]}", "e.yaml:1:25: the sweep of game has old.lua twice"},
        {"sweep: {game: []}", "e.yaml:1:15: the sweep of game is empty"},
        {"sweep: {game: [old.lua, solo.lua]}", "e.yaml:1:25: old.lua has players and solo.lua has none"},
        {"game: [old.lua, new.lua]", "e.yaml:1:7: `game` is one game; versions of it are swept"},
        {BOTH "params: {sides: 20}", "(with new.lua)"},
        {BOTH "params: {bonsu: 2}", "e.yaml:2:10: unknown parameter 'bonsu'; did you mean 'bonus'?\n"},
        {BOTH "params: {game: old.lua}", "e.yaml:2:10: `game` stands at the top"},
        {BOTH "cases: {a: {game: old.lua}}", "game is under both `sweep` and `cases`"},
        {BOTH "compare: {game: other.lua}", "e.yaml:2:17: the sweep of game does not include this baseline"},
        {BOTH "find: {metric: ties, aim: max}", "there is no ties at game=old.lua"},
        {"cases: {a: {game: old.lua}, b: {sides: 3}}", "e.yaml:1:29: this case needs a `game`"},
        {"cases: {a: {game: old.lua, bonus: 1}, b: {game: new.lua}}", "e.yaml:1:28: this case plays old.lua, and only"},
        {"sweep: {game: [old.lua, score.lua]}\nparams: {seats: optimal}",
         "old.lua is played for win and score.lua for x"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++) assert_refused(cases[at][0], cases[at][1]);
    write_file("e.yaml", "game: old.lua");
    assert_ends(shell("oddsmith run e.yaml --set game=old.lua,new.lua"), 2, "write several versions in brackets");
}

TESTS(CASE(each_version_has_the_rows_that_it_has_alone), COMPILED_CASE(compared_versions_play_the_same_deals),
      CASE(a_setting_of_one_version_leaves_the_others_alone), CASE(each_version_has_its_own_modules_and_cards),
      COMPILED_CASE(a_version_cannot_add_to_another_ones_metric), CASE(find_chooses_among_versions_or_across_them),
      CASE(mistakes_have_their_place_and_their_version))
