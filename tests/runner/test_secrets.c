// A bot knows what its seat may know: games whose `imagine` or `open` gives away more or less are refused, and sound
// games in the same styles are not.
#include "tests/support/harness.h"

// `start` is on line 1, imagine on line 2, and the step on line 3. The step ends the game unless it returns.
static void write_game(const char *fields, const char *start, const char *imagine, const char *step) {
    write_file("g.lua", text("local game = {%s, start = function() return {%s} end}\n%s%s%s\n"
                             "function game.step(s, t) do %s end return true end\nreturn game",
                             fields, start, imagine ? "function game.imagine(s, seat, t) " : "", imagine ? imagine : "",
                             imagine ? " end" : "", step));
}

static Result run_with(const char *seats, const char *more) {
    write_file("e.yaml", text("game: g.lua\nbots: {me: {use: search, playouts: 40}}\nparams: {seats: %s}\n%s\n", seats,
                              *more ? more : "trials: 3"));
    return shell("oddsmith run e.yaml --threads 1");
}

#define assert_sound(seats) assert_ends(run_with(seats, ""), 0, "")

static const char *assert_leak(const char *seats, const char *field) {
    Result result = run_with(seats, "");
    assert_ends(result, 2, text("g.lua:2: imagine leaves a secret in `state.%s`", field));
    return result.err;
}

static const char *assert_forgotten(const char *seats) {
    Result result = run_with(seats, "");
    assert_ends(result, 2, "g.lua:2: what imagine deals does not fit what seat 1 has seen in an earlier step");
    return result.err;
}

static double wins_of(const char *seats, int seat) {
    assert_ends(run_with(seats, "trials: 600"), 0, "");
    return sql_value("SELECT total(value) FROM e WHERE metric = 'win' AND item = %d", seat);
}

// --- What imagine leaves

TEST(a_hand_that_is_not_dealt_anew_is_refused) {
    const char *start = "deck = {1, 2, 3, 4, 5, 6}",
               *step = "if not s.hand then t:shuffle(s.deck) s.hand = {table.remove(s.deck), table.remove(s.deck)} "
                       "return false end local guess = t:ask(1, {'higher', 'lower'}, {card = s.hand[1]}) "
                       "t:win((s.hand[2] > s.hand[1]) == (guess == 'higher') and 1 or 2)";
    write_game("players = 2", start, "t:shuffle(s.deck)", step);
    const char *error = assert_leak("me", "hand");
    assert_contains(error, "a draw at g.lua:3");
    assert_contains(error, "public = {\"hand\"}");
    assert_lacks(error, "deck");
    assert_false(g_file_test("results.db", G_FILE_TEST_EXISTS));
    assert_string_equal(run_with("me", "seed: 77").err, error);
    assert_sound("[random, me]");
    write_game("players = 2", start, "table.insert(s.deck, s.hand[2]) s.hand[2] = t:take(s.deck)", step);
    assert_near(wins_of("me", 1), 0.8, 0.07);
    write_game("players = 2, public = {'hand'}", start, "", step);
    assert_near(wins_of("me", 1), 1, 0);
}

TEST(a_sealed_move_of_an_earlier_step_is_refused) {
    const char *step = "if not s.a then s.a = t:ask(1, {1, 2, 3}) return false end local b = t:ask(2, {1, 2, 3}) "
                       "if s.a == b then t:win(1, 2) else t:win((s.a - b) % 3 == 1 and 1 or 2) end";
    write_game("players = 2", "", "", step);
    assert_contains(assert_leak("[random, me]", "a"), "what seat 1 chose at g.lua:3");
    assert_sound("[me, random]");
    write_game("players = 2", "", "s.a = s.a and t:roll(3)", step);
    assert_near(wins_of("[random, me]", 2), 0.5, 0.07);
}

TEST(sealed_bids_are_dealt_anew_for_every_other_seat) {
    const char *step = "local seat = #s.bids + 1 s.bids[seat] = t:ask(seat, {0, 1, 2, 3, 4, 5}) "
                       "if seat < 3 then return false end local best = 1 "
                       "for other = 2, 3 do if s.bids[other] > s.bids[best] then best = other end end "
                       "t:add('gold', 6 - s.bids[best], best)";
    const char *fields = "players = 3, metrics = {gold = {aim = 'max'}}";
    write_game(fields, "bids = {}", "if s.bids[1] then s.bids[1] = t:roll(6) - 1 end", step);
    assert_leak("me", "bids");
    write_game(fields, "bids = {}", "t:shuffle(s.bids)", step);
    assert_leak("me", "bids");
    write_game(fields, "bids = {}", "for at = 1, #s.bids do s.bids[at] = t:roll(6) - 1 end", step);
    assert_sound("me");
}

#define TWO_HANDS(draw)                                                                                                \
    "if not s.hands then s.hands, s.first = {{}, {}}, {} for n = 1, 30 do s.deck[n] = n end "                          \
    "for seat = 1, 2 do for n = 1, 3 do s.hands[seat][n] = " draw " end s.first[seat] = s.hands[seat][1] end "         \
    "return false end local seat = s.turn % 2 + 1 s.turn = s.turn + 1 local hand = s.hands[seat] "                     \
    "local at = t:ask(seat, {1, 2, 3}, {hand = hand}) t:show{card = hand[at]} "                                        \
    "s.lead = s.lead + (3 - 2 * seat) * hand[at] hand[at] = " draw " if s.turn < 6 then return false end "             \
    "t:win(s.lead > 0 and 1 or 2) t:add('first', s.first[1] + s.first[2])"
#define PUT_BACK(draw)                                                                                                 \
    "if not s.hands then return end local hand = s.hands[3 - seat] "                                                   \
    "table.move(hand, 1, 3, #s.deck + 1, s.deck) for n = 1, 3 do hand[n] = " draw " end"

static void write_two_hands(const char *imagine, const char *step) {
    write_game("players = 2, metrics = {first = ''}", "deck = {}, turn = 0, lead = 0", imagine, step);
}

TEST(a_hand_that_is_shuffled_within_itself_is_refused) {
    write_two_hands("if s.hands then t:shuffle(s.hands[3 - seat]) end", TWO_HANDS("t:take(s.deck)"));
    assert_lacks(assert_leak("me", "hands"), "first");
}

// The hand lies at the end of the deck after imagine, and `first` is never dealt anew.
TEST(what_alters_neither_the_aim_nor_a_view_is_harmless) {
    write_two_hands(PUT_BACK("t:take(s.deck)"), TWO_HANDS("t:take(s.deck)"));
    assert_sound("me");
    write_two_hands(PUT_BACK("table.remove(s.deck, t:roll(#s.deck))"),
                    TWO_HANDS("table.remove(s.deck, t:roll(#s.deck))"));
    assert_sound("me");
}

TEST(the_order_of_a_deck_is_a_secret) {
    const char *step = TWO_HANDS("table.remove(s.turn == 0 and t:shuffle(s.deck) or s.deck)");
    write_two_hands(PUT_BACK("t:take(s.deck)"), step);
    assert_leak("me", "deck");
    write_two_hands(PUT_BACK("t:take(s.deck)") " t:shuffle(s.deck)", step);
    assert_sound("me");
}

TEST(a_secret_role_is_refused_at_any_depth) {
    const char *start = "seats = {{}, {}, {}, {}}",
               *step = "if not s.seats[1].role then local roles = t:shuffle{'spy', 'loyal', 'loyal', 'loyal'} "
                       "for at, one in ipairs(s.seats) do one.role = roles[at] t:show({role = one.role}, at) end "
                       "return false end local accused = t:ask(1, {2, 3, 4}) "
                       "t:win(s.seats[accused].role == 'spy' and 1 or accused)";
    write_game("players = 4", start, "", step);
    assert_leak("me", "seats.role");
    write_game("players = 4, public = {'role'}", start, "", step);
    assert_sound("me");
    write_game("players = 4", start,
               "local roles = {} for at = 2, 4 do table.insert(roles, s.seats[at].role) end "
               "for at = 2, 4 do s.seats[at].role = t:take(roles) end",
               step);
    assert_near(wins_of("me", 1), 0.25, 0.07);
}

TEST(tiles_that_lie_face_down_are_a_secret) {
    const char *start = "tiles = {0, 0, 0, 0, 0, 1, 1, 2, 5}, up = {}",
               *step = "if not s.left then s.left = 3 t:shuffle(s.tiles) return false end local legal = {} "
                       "for at = 1, 9 do if not s.up[at] then table.insert(legal, at) end end "
                       "local at = t:ask(1, legal, {up = s.up}) s.up[at] = s.tiles[at] t:add('gold', s.tiles[at]) "
                       "s.left = s.left - 1 return s.left == 0";
    const char *fields = "players = 1, metrics = {gold = {aim = 'max'}}";
    write_game(fields, start, "", step);
    assert_leak("me", "tiles");
    write_game(fields, start,
               "local down = {} for at = 1, 9 do if not s.up[at] then table.insert(down, s.tiles[at]) end end "
               "for at = 1, 9 do if not s.up[at] then s.tiles[at] = t:take(down) end end",
               step);
    assert_sound("me");
}

// The die is one draw among sixty, counts only at the very end, and is small beside the luck.
TEST(a_hidden_die_is_found_among_other_draws) {
    const char *step = "if not s.die then for n = 1, 60 do s.deck[n] = n end t:shuffle(s.deck) s.die = t:roll(2) "
                       "return false end t:add('gold', t:ask(1, {0, 1}) * table.remove(s.deck)) "
                       "if #s.deck > 20 then return false end t:add('gold', s.die)";
    const char *fields = "players = 1, metrics = {gold = {aim = 'max'}}";
    const char *renew = "local n = #s.deck for at = 1, 60 do s.deck[at] = at end t:shuffle(s.deck) "
                        "for at = 60, n + 1, -1 do s.deck[at] = nil end";
    write_game(fields, "deck = {}", renew, step);
    assert_leak("me", "die");
    write_game(fields, "deck = {}", text("%s s.die = t:roll(2)", renew), step);
    assert_sound("me");
}

TEST(dice_are_a_secret_although_their_sum_is_shown) {
    const char *step = "if not s.dice then s.dice = {t:roll(6), t:roll(6)} return false end "
                       "if t:ask(1, {1, 2, 3, 4, 5, 6}, {sum = s.dice[1] + s.dice[2]}) == s.dice[1] then t:win(1) end";
    write_game("players = 1", "", "", step);
    assert_leak("me", "dice");
    write_game("players = 1", "", "s.dice = {t:roll(6), t:roll(6)}", step);
    assert_sound("me");
}

TEST(a_rare_secret_is_found) {
    write_game("players = 1", "", "",
               "if s.trap == nil then s.trap = t:chance(1e-6) return false end "
               "if (t:ask(1, {1, 2}) == 1) == s.trap then t:win(1) end");
    assert_leak("me", "trap");
}

TEST(cards_may_be_tables) {
    const char *start = "deck = {{rank = 1}, {rank = 2}, {rank = 3}, {rank = 4}}",
               *step = "if not s.down then s.down = t:take(s.deck) return false end "
                       "if t:ask(1, {1, 2, 3, 4}) == s.down.rank then t:win(1) end";
    write_game("players = 1", start, "t:shuffle(s.deck)", step);
    assert_leak("me", "down.rank");
    write_game("players = 1", start, "table.insert(s.deck, s.down) s.down = t:take(s.deck)", step);
    assert_sound("me");
}

// The pile is public for just a moment, and that tells what is left in the deck.
TEST(a_seat_may_remember_what_was_public) {
    const char *step = "if not s.pile then s.pile = {} table.insert(s.pile, t:take(s.deck)) table.sort(s.deck) "
                       "s.pile = {} return false end if t:ask(1, {1, 2, 3}) == t:take(s.deck) then t:win(1) end";
    write_game("players = 1", "deck = {1, 2, 3}", "", step);
    assert_leak("me", "deck");
    write_game("players = 1, public = {'pile'}", "deck = {1, 2, 3}", "", step);
    assert_sound("me");
}

TEST(each_point_of_a_sweep_is_tested) {
    write_game("players = 1, params = {sides = 1}", "", "",
               "if not s.die then s.die = t:roll(t.params.sides) return false end "
               "if t:ask(1, {1, 2}) == s.die then t:win(1) end");
    assert_ends(run_with("me", "sweep: {sides: [1, 2]}"), 2, "(at sides=2)");
}

TEST(leaks_are_found_in_a_game_of_full_size) {
    static const char *const cases[][2] = {
        {"2", "t:shuffle(state.hands[3 - seat])"},
        {"2", "if state.round < 6 then sound(state, seat, t) end"},
        {"3", "local hand = state.hands[seat % 3 + 1] local kept = table.remove(hand) sound(state, seat, t) "
              "table.insert(hand, kept)"},
    };
    output_of("cp -r %s %s .", project_file("scripts/games/warbands"), project_file("scripts/games/warbands.lua"));
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++) {
        write_file("g.lua", text("local game = (function() %s end)() local sound = game.imagine\n"
                                 "function game.imagine(state, seat, t) %s end return game",
                                 read_file("warbands.lua"), cases[at][1]));
        assert_refused(text("game: g.lua\nparams: {seats: search, players: %s}", cases[at][0]), "`state.hands`");
    }
    run_yaml("game: warbands.lua\nparams: {seats: search, search.playouts: 2}\nsweep: {players: [2, 3, 4]}\ntrials: 1",
             "");
}

// --- What imagine forgets

TEST(a_peek_of_an_earlier_step_must_be_kept) {
    const char *with_the_deal = "if not s.card then s.card = t:roll(3) t:show({card = s.card}, 1) return false end "
                                "if t:ask(1, {1, 2, 3}) == s.card then t:win(1) end";
    write_game("players = 1", "", "s.card = t:roll(3)", with_the_deal);
    assert_contains(assert_forgotten("me"), "It saw:       card = ");
    write_game("players = 1", "", "", with_the_deal);
    assert_near(wins_of("me", 1), 1, 0);

    const char *at_a_price = "if not s.card then s.card = t:roll(52) return false end if not s.asked then "
                             "s.asked = t:ask(1, {'look', 'no'}) "
                             "if s.asked == 'look' then t:show{name = 'card ' .. s.card} end return false end "
                             "if (t:ask(1, {0, 1}) == 1) == (s.card > 26) then t:win(1) end";
    write_game("players = 1", "", "s.card = s.card and t:roll(52)", at_a_price);
    assert_contains(assert_forgotten("me"), "imagine has:  state.card = ");
    write_game("players = 1", "", "if s.asked ~= 'look' then s.card = s.card and t:roll(52) end", at_a_price);
    assert_sound("me");
}

TEST(a_peek_at_the_top_of_a_deck_must_be_kept_until_it_is_shuffled) {
    static const char step[] =
        "if not s.seen then t:shuffle(s.deck) s.seen = true t:show{top = s.deck[6]} %s return false end "
        "if t:ask(1, {1, 2, 3, 4, 5, 6}) == table.remove(s.deck) then t:win(1) end";
    const char *start = "deck = {1, 2, 3, 4, 5, 6}";
    write_game("players = 1", start, "t:shuffle(s.deck)", text(step, ""));
    assert_contains(assert_forgotten("me"), "state.deck[6]");
    write_game("players = 1", start, "local top = table.remove(s.deck) t:shuffle(s.deck) s.deck[6] = top",
               text(step, ""));
    assert_sound("me");
    write_game("players = 1", start, "t:shuffle(s.deck)", text(step, "t:shuffle(s.deck)"));
    assert_sound("me");
}

TEST(a_peek_is_found_although_it_is_rare_or_at_any_place) {
    write_game("players = 1", "", "s.n = t:roll(100000)",
               "if not s.n then s.n = t:roll(100000) t:show{n = s.n} return false end "
               "if t:ask(1, {0, 1}) == s.n % 2 then t:win(1) end");
    assert_forgotten("me");
    write_game("players = 1", "tiles = {1, 2, 3, 4, 5}", "t:shuffle(s.tiles)",
               "if not s.at then t:shuffle(s.tiles) s.at = t:roll(5) t:show{at = s.at, tile = s.tiles[s.at]} "
               "return false end t:show{tile = s.tiles[t:ask(1, {1, 2, 3, 4, 5})]} t:win(1)");
    assert_forgotten("me");
}

TEST(a_hint_and_an_own_move_must_be_kept) {
    const char *hint = "if not s.car then s.car = t:roll(3) local doors = {1, 1, 1} doors[s.car] = 0 "
                       "s.goat = t:pick(doors) t:show{goat = s.goat} return false end "
                       "if t:ask(1, {1, 2, 3}) == s.car then t:win(1) end";
    write_game("players = 1", "", "s.car = t:roll(3)", hint);
    assert_forgotten("me");
    write_game("players = 1", "", "repeat s.car = t:roll(3) until s.car ~= s.goat", hint);
    assert_sound("me");
    write_game("players = 1", "", "s.mine = s.mine and t:roll(3)",
               "if not s.mine then s.mine = t:ask(1, {1, 2, 3}) return false end "
               "if t:ask(1, {1, 2, 3}) == s.mine then t:win(1) end");
    assert_contains(assert_forgotten("me"), "It chose:     ");
}

// Three tricks, each of which is shown once it is played.
static void write_tricks(const char *gather, const char *draw) {
    write_game("players = 2", "deck = {1, 2, 3, 4, 5, 6, 7, 8, 9}, lead = 0",
               text("if not s.hands then return end local other = s.hands[3 - seat] %s "
                    "for i = 1, #other do other[i] = %s end",
                    gather, draw),
               "if not s.hands then s.hands = {{}, {}} "
               "for i = 1, 6 do table.insert(s.hands[i % 2 + 1], t:take(s.deck)) end return false end "
               "local c = {} for p, hand in ipairs(s.hands) do c[p] = t:ask(p, hand, {hand = hand, led = c[1]}) "
               "for i = #hand, 1, -1 do if hand[i] == c[p] then table.remove(hand, i) end end end "
               "t:show({a = c[1], b = c[2]}) s.lead = s.lead + (c[1] > c[2] and 1 or -1) "
               "if #s.hands[1] > 0 then return false end t:win(s.lead > 0 and 1 or 2)");
}

TEST(a_played_card_must_not_come_again_and_every_hidden_card_must_have_its_chance) {
    const char *put_back = "for _, card in ipairs(other) do table.insert(s.deck, card) end";
    write_tricks(put_back, "t:take(s.deck)");
    assert_sound("me");
    write_tricks("local own = {} for _, card in ipairs(s.hands[seat]) do own[card] = true end "
                 "s.deck = {} for card = 1, 9 do if not own[card] then table.insert(s.deck, card) end end",
                 "t:take(s.deck)");
    assert_ends(run_with("[me, random]", ""), 2, "g.lua:2: what imagine deals cannot happen in the game");
    write_tricks(text("%s table.sort(s.deck)", put_back), "table.remove(s.deck, 1)");
    assert_ends(run_with("[me, random]", ""), 2, "g.lua:2: what imagine deals leaves out something that can happen");
}

TEST(a_card_that_is_never_shown_must_not_always_be_the_lowest) {
    write_game("players = 2", "deck = {1, 2, 3, 4, 5, 6}",
               "if s.other then table.insert(s.deck, s.other) table.sort(s.deck) s.other = table.remove(s.deck, 1) end",
               "if not s.own then s.own, s.other = t:take(s.deck), t:take(s.deck) return false end "
               "t:ask(1, {1, 2}, {card = s.own}) t:win(s.own > s.other and 1 or 2)");
    assert_ends(run_with("[me, random]", ""), 2, "and then does not gain");
}

TEST(a_known_card_may_move_within_its_hand_and_a_fixed_secret_may_be_dealt_anew) {
    write_game("players = 2", "", "if seat == 1 and s.hand then s.hand[2] = t:roll(9) t:shuffle(s.hand) end",
               "if not s.hand then s.hand = {t:roll(9), t:roll(9)} t:show{card = s.hand[1]} return false end "
               "t:win((t:ask(1, {0, 1}) == 1) == (s.hand[1] + s.hand[2] > 10) and 1 or 2)");
    assert_sound("me");
    write_game("players = 1", "ship = 2", "s.ship = t:roll(3)",
               "if not s.wind then s.wind = t:roll(4) t:show{wind = s.wind} return false end "
               "if t:ask(1, {1, 2, 3}) == s.ship then t:win(1) end");
    assert_sound("me");
}

// --- Open games

static const char DECK[] = "deck = {1, 2, 3, 4, 5}";

// `deal` leaves a `deck`, and `draw` takes a card from it.
static void write_higher_or_lower(const char *fields, const char *deal, const char *draw) {
    write_game(text("players = 1, open = true%s", fields), DECK, NULL,
               text("%s local up = %s local guess = t:ask(1, {'higher', 'lower'}, {up = up}) "
                    "if (%s > up) == (guess == 'higher') then t:win(1) end",
                    deal, draw, draw));
}

static void assert_hidden_order(Result result, const char *list) {
    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, text("g.lua:3: the game is `open`, so a bot would know the order of `%s`", list));
    assert_contains(result.err, "t:take");
}

static double solved_wins(void) {
    assert_ends(run_with("optimal", "method: exact"), 0, "");
    return sql_value("SELECT value FROM e WHERE metric = 'win'");
}

TEST(an_open_game_with_a_shuffled_deck_is_refused_for_every_use) {
    write_higher_or_lower("", "t:shuffle(s.deck)", "table.remove(s.deck)");
    assert_hidden_order(run_with("me", ""), "state.deck");
    assert_hidden_order(run_with("learned, learned.practice: 1000", ""), "state.deck");
    for (const char *const *method = (const char *const[]){"exact", "simulate", NULL}; *method; method++) {
        assert_hidden_order(run_with("optimal", text("method: %s", *method)), "state.deck");
        assert_hidden_order(run_with("best_response", text("method: %s", *method)), "state.deck");
        assert_hidden_order(run_with("random", text("method: %s\nmistakes: true", *method)), "state.deck");
    }
    assert_contains(output_of("printf 'hint\\nhigher\\n' | oddsmith play g.lua 2>&1"), "the order of `state.deck`");
    assert_sound("random");
}

// Both turn to `learned` where the solver declines.
TEST(suspense_and_a_review_do_not_learn_a_shuffled_order) {
    write_game("players = 2, open = true", DECK, NULL,
               "t:shuffle(s.deck) t:win(t:ask(1, {1, 2, 3, 4, 5}) == s.deck[1] and 1 or 2)");
    assert_hidden_order(run_with("random", "trials: 3\nsuspense: true"), "state.deck");
    assert_hidden_order(shell("oddsmith review g.lua --threads 1"), "state.deck");
}

TEST(each_cure_of_a_shuffled_deck_gives_its_own_value) {
    write_higher_or_lower("", "", "t:take(s.deck)");
    assert_near(solved_wins(), 0.8, 1e-12);
    write_higher_or_lower("", "t:shuffle(s.deck)", "t:take(s.deck)");
    assert_near(solved_wins(), 0.8, 1e-12);
    write_higher_or_lower("", "", "table.remove(t:shuffle(s.deck))");
    assert_near(solved_wins(), 0.8, 1e-12);
    write_higher_or_lower(", open = false", "t:shuffle(s.deck)", "table.remove(s.deck)");
    assert_near(solved_wins(), 0.8, 1e-12);
    write_higher_or_lower(", public = {'deck'}", "t:shuffle(s.deck)", "table.remove(s.deck)");
    assert_near(solved_wins(), 1, 1e-12);
}

TEST(a_shuffled_order_is_found_wherever_it_is_kept) {
    static const char *const cases[][3] = {
        {"local deck = t:shuffle{1, 2, 3, 4, 5}", "table.remove(deck)", "deck"},
        {"local pile = table.move(t:shuffle{1, 2, 3, 4, 5}, 1, 5, 1, {})", "table.remove(pile)", "pile"},
        {"local d = t:shuffle{1, 2, 3, 4, 5} local function draw() return table.remove(d) end", "draw()", "draw"},
        {"s.cards = t:shuffle{{n = 1}, {n = 2}, {n = 3}, {n = 4}}", "table.remove(s.cards).n", "state.cards"},
        {"local d = s.deck for i = 5, 2, -1 do local j = t:roll(i) d[i], d[j] = d[j], d[i] end", "table.remove(d)",
         "state.deck"},
        {"local d = s.deck for i = 1, 5 do local j = t:roll(5) d[i], d[j] = d[j], d[i] end", "table.remove(d)",
         "state.deck"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++) {
        write_higher_or_lower("", cases[at][0], cases[at][1]);
        assert_hidden_order(run_with("me", ""), cases[at][2]);
    }
}

TEST(a_shuffled_turn_order_that_is_shown_is_no_secret) {
    static const char step[] = "if not s.order then s.order = t:shuffle{1, 2, 3} %s return false end "
                               "local seat = table.remove(s.order) s.pile = s.pile - t:ask(seat, {1, 2}, %s) "
                               "if s.pile > 0 then return false end t:win(seat)";
    write_game("players = 3, open = true", "pile = 3", NULL, text(step, "", "{}"));
    assert_hidden_order(run_with("me", ""), "state.order");
    write_game("players = 3, open = true", "pile = 3", NULL, text(step, "t:show{order = s.order}", "{}"));
    assert_sound("[me, optimal]");
    write_game("players = 3, open = true", "pile = 3", NULL, text(step, "", "{next = s.order}"));
    assert_sound("[me, optimal]");
}

TEST(an_open_game_need_not_show_what_it_has_drawn) {
    write_game("players = 1, open = true", "board = {0, 0, 0}", NULL,
               "s.board[t:roll(3)] = 1 local bonus = t:shuffle{0, 1, 2}[1] "
               "if s.board[t:ask(1, {1, 2, 3})] + bonus > 1 then t:win(1) end");
    assert_near(solved_wins(), 2.0 / 3, 1e-12);
}

// --- The declaration

TEST(a_wrong_public_says_what_is_wrong) {
    static const char *const cases[][2] = {
        {"'discard'", "g.lua:1: public must be a list of names"},
        {"true", "public must be a list of names"},
        {"{discard = true}", "public must be a list of names"},
        {"{'discard', 2}", "public must be a list of names"},
        {"{'discrad'}", "public names 'discrad', and the script has no such field; did you mean 'discard'?"},
        {"{'state.discard'}", "give only the field's own name"},
        {"{''}", "no such field"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++) {
        write_game(text("players = 1, public = %s", cases[at][0]), "discard = {}", NULL, "t:win(1)");
        assert_refused("game: g.lua", cases[at][1]);
    }
    write_game("players = 1, public = {'draw pile'}", "['draw pile'] = {}", NULL, "t:win(1)");
    assert_sound("random");
    write_game("players = 1, pubilc = {'discard'}", "discard = {}", NULL, "t:win(1)");
    assert_contains(run_with("random", "").err, "did you mean 'public'?");
}

TESTS(CASE(a_hand_that_is_not_dealt_anew_is_refused), CASE(a_sealed_move_of_an_earlier_step_is_refused),
      CASE(sealed_bids_are_dealt_anew_for_every_other_seat), CASE(a_hand_that_is_shuffled_within_itself_is_refused),
      CASE(what_alters_neither_the_aim_nor_a_view_is_harmless), CASE(the_order_of_a_deck_is_a_secret),
      CASE(a_secret_role_is_refused_at_any_depth), CASE(tiles_that_lie_face_down_are_a_secret),
      CASE(a_hidden_die_is_found_among_other_draws), CASE(dice_are_a_secret_although_their_sum_is_shown),
      CASE(a_rare_secret_is_found), CASE(cards_may_be_tables), CASE(a_seat_may_remember_what_was_public),
      CASE(each_point_of_a_sweep_is_tested), CASE(leaks_are_found_in_a_game_of_full_size),
      CASE(a_peek_of_an_earlier_step_must_be_kept), CASE(a_peek_at_the_top_of_a_deck_must_be_kept_until_it_is_shuffled),
      CASE(a_peek_is_found_although_it_is_rare_or_at_any_place), CASE(a_hint_and_an_own_move_must_be_kept),
      CASE(a_played_card_must_not_come_again_and_every_hidden_card_must_have_its_chance),
      CASE(a_card_that_is_never_shown_must_not_always_be_the_lowest),
      CASE(a_known_card_may_move_within_its_hand_and_a_fixed_secret_may_be_dealt_anew),
      CASE(an_open_game_with_a_shuffled_deck_is_refused_for_every_use),
      CASE(suspense_and_a_review_do_not_learn_a_shuffled_order), CASE(each_cure_of_a_shuffled_deck_gives_its_own_value),
      CASE(a_shuffled_order_is_found_wherever_it_is_kept), CASE(a_shuffled_turn_order_that_is_shown_is_no_secret),
      CASE(an_open_game_need_not_show_what_it_has_drawn), CASE(a_wrong_public_says_what_is_wrong))
