// The Lua bots for Concentration, and what any bot may see.
#include "tests/support/harness.h"

#include <string.h>

enum { TRIALS = EFFORT(1000, 30) };

static const char *script(const char *name) { return project_file(text("scripts/bots/concentration/%s.lua", name)); }

// Plays through the rules with this bot as `me`, and gives every value.
static const char *rows(const char *bot, const char *params, int trials) {
    run_yaml(
        text("name: e\ngame: concentration\nbots: {me: {use: %s}}\nparams: {%s}\ntrials: %d\n", bot, params, trials),
        "--engine rules");
    return sql("SELECT metric, item, value, stderr FROM e ORDER BY metric, item");
}

TEST(perfect_memory_gives_the_rows_of_the_built_in_bot) {
    const char *tables[] = {"seats: me", "seats: [me, random, forgetful], players: 3, ranks: 4, copies: 6",
                            "seats: [random, me], ranks: 5, extra_turn: false, shuffle: naive_swap"};
    for (size_t at = 0; at < G_N_ELEMENTS(tables); at++)
        assert_string_equal(rows(script("perfect_memory"), tables[at], TRIALS), rows("perfect", tables[at], TRIALS));
}

TEST(zwick_and_patersons_rule_plays_as_well_as_optimal) {
    const char *leads[] = {"-0.0334598734599", "-0.0377980739591"};
    for (int at = 0; at < 2; at++) {
        const char *table = text("seats: me, ranks: %d, copies: 2, jokers: 0", 8 + 2 * at);
        rows("optimal", table, 4 * TRIALS);
        const char *best = sql("SELECT value, stderr FROM e WHERE metric = 'lead'");
        rows(script("zwick_paterson"), table, 4 * TRIALS);
        assert_string_equal(sql("SELECT value, stderr FROM e WHERE metric = 'lead'"), best);
        assert_true(sql_value("SELECT abs(value - %s) / stderr FROM e WHERE metric = 'lead'", leads[at]) < 5);
    }
    write_file("e.yaml", text("game: concentration\nparams: {seats: %s}\n", script("zwick_paterson")));
    assert_ends(shell("oddsmith run e.yaml"), 1, "needs a deck of pairs");
}

TEST(a_memory_of_the_last_cards_ranges_from_random_to_perfect) {
    const int cards[] = {0, 12};
    const double moves[] = {36, 31748 / 3465.0};
    for (int at = 0; at < 2; at++) {
        rows(text("%s, cards: %d", script("last_cards"), cards[at]), "seats: me, ranks: 6, copies: 2, jokers: 0",
             TRIALS);
        assert_true(sql_value("SELECT abs(value - %.9f) / stderr FROM e WHERE metric = 'moves'", moves[at]) < 5);
    }
}

// Prints all that it is given, and turns the cards in order.
static const char SPY[] = "local function dump(value)\n"
                          "  if type(value) ~= 'table' then return tostring(value) end\n"
                          "  local parts = {}\n"
                          "  for key, part in pairs(value) do parts[#parts + 1] = key .. '=' .. dump(part) end\n"
                          "  return '{' .. table.concat(parts, ' ') .. '}'\n"
                          "end\n"
                          "local function spy(value) print('spy ' .. dump(value)) end\n"
                          "local turned = 0\n"
                          "return {start = spy, see = spy, choose = function(view)\n"
                          "  spy(view)\n"
                          "  turned = turned + 1\n"
                          "  return turned <= 6 and turned or view.legal[math.random(#view.legal - 1)]\n"
                          "end}\n";

// Two trials that begin with the same two groups differ only in cards that are still unseen.
TEST(rearranging_the_unseen_cards_changes_nothing_that_a_bot_sees) {
    write_file("spy.lua", SPY);
    write_file("e.yaml", "game: concentration\nparams: {seats: spy.lua, players: 1, ranks: 2, jokers: 0}\n");
    const char *sights[3][3] = {{0}}, *deals[3][3] = {{0}};
    int rearranged = 0;
    for (int trial = 1; trial <= 10; trial++) {
        const char *all = output_of("oddsmith replay e.yaml --trial %d | grep -o 'spy {.*'", trial);
        // The setup, two questions with their cards, and then the third question.
        const char *first = strstr(all, "group="), *second = strstr(first + 1, "group=");
        const char *sight = text("%.*s", (int)(strchr(strstr(second, "ask=first"), '\n') - all), all);
        int one = first[strlen("group=")] - '0', other = second[strlen("group=")] - '0';
        assert_contains(sight, "legal={1=1 2=2 ");
        if (sights[one][other]) {
            assert_string_equal(sight, sights[one][other]);
            rearranged += strcmp(all, deals[one][other]) != 0;
        }
        sights[one][other] = sight;
        deals[one][other] = all;
    }
    assert_true(rearranged >= 4);
}

TESTS(CASE(perfect_memory_gives_the_rows_of_the_built_in_bot), CASE(zwick_and_patersons_rule_plays_as_well_as_optimal),
      CASE(a_memory_of_the_last_cards_ranges_from_random_to_perfect),
      CASE(rearranging_the_unseen_cards_changes_nothing_that_a_bot_sees))
