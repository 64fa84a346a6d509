#define LANE_BYTES 16
#include "games/speed/lookahead.h"
#include "tests/support/sampling.h"

#include <math.h>

extern const Game speed_game;

static double value_of(const char *metric) {
    return sql_value("SELECT value FROM e WHERE metric = '%s' AND coalesce(item, 1) = 1", metric);
}

TEST(bad_input_names_its_place_and_cause) {
    const char *const cases[][2] = {
        {"operations: []", "e.yaml:3:15: operations is empty"},
        {"operations: [add, add]", "e.yaml:3:21: operations lists add twice"},
        {"operations: [add, devide]", "divide"},
        {"reaction: [1, 2, 3]", "e.yaml:3:20: reaction takes one number, or one for each of the 2 seats; not 3"},
        {"mistakes: [0, 0, 0]", "e.yaml:3:20: mistakes takes one number"},
        {"reaction: [1, 0]", "e.yaml:3:17: "},
        {"mistakes: 1.5", "e.yaml:3:13: mistakes"},
        {"face_up: 27", "1 to 26"},
        {"rules: mod12", "mod13"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++)
        assert_refused(text("game: speed\nparams:\n  %s\n", cases[at][0]), cases[at][1]);
    assert_refused("game: speed_piles\nparams: {a: 0}\n", "e.yaml:2:13: a ");
    assert_refused("game: speed_piles\nparams: {operations: []}\n", "operations is empty");
    assert_refused("game: speed\nmethod: exact\n", "too many positions");
}

// Each operation is checked by undoing it.
TEST(every_pair_of_piles_takes_the_right_ranks) {
    const char *const cases[][2] = {
        {"operations: [add]", "(a + b - item) % 13 = 0"},
        {"operations: [subtract]", "(item + b - a) % 13 = 0 OR (item + a - b) % 13 = 0"},
        {"operations: [multiply]", "(a * b - item) % 13 = 0"},
        {"operations: [divide]", "b < 13 AND (item * b - a) % 13 = 0 OR a < 13 AND (item * a - b) % 13 = 0"},
        {"rules: classic", "abs(item - a) IN (1, 12) OR abs(item - b) IN (1, 12)"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(cases); at++) {
        run_yaml(text("game: speed_piles\nparams: {%s}\nsweep: {a: 1..13, b: 1..13}\n", cases[at][0]),
                 "--method exact");
        assert_string_equal(sql("SELECT sum(value = (%s)) FROM e WHERE metric = 'playable'", cases[at][1]), "2197");
    }
}

TEST(replay_spells_out_the_sums) {
    write_file("e.yaml", "game: speed_piles\nparams: {a: 5, b: 7}\n");
    const char *story = output_of("oddsmith replay e.yaml --trial 1");
    const char *const sums[] = {"7 − 5 = 2.",           "7 ÷ 5 ≡ 20 ÷ 5 = 4.", "5 × 7 = 35 ≡ 9.",
                                "5 ÷ 7 ≡ 70 ÷ 7 = 10.", "5 − 7 = −2 ≡ 11.",    "5 + 7 = 12."};
    for (size_t at = 0; at < G_N_ELEMENTS(sums); at++) assert_contains(story, sums[at]);
    assert_contains(output_of("oddsmith replay e.yaml --trial 1 --set rules=classic"), "8 is next to 7.");
}

TEST(players_who_always_err_flip_their_way_to_a_tie) {
    for (int engine = 0; engine < 2; engine++) {
        run_yaml("game: speed\ntrials: 500\nparams: {mistakes: 1}\n", engine ? "--engine rules" : "");
        assert_true(value_of("flips") == 26 && value_of("plays") == 0 && value_of("tie") == 1);
        assert_true(value_of("win") == 0.5 && value_of("seconds") > 10);
    }
}

TEST(reaction_sets_the_scale_of_time_and_nothing_else) {
    for (int engine = 0; engine < 2; engine++) {
        run_yaml("game: speed\ntrials: 500\nsweep: {reaction: [[0.001, 0.002], [500, 1000]]}\n",
                 engine ? "--engine rules" : "");
        assert_near(sql_value("SELECT max(value) / min(value) FROM e WHERE metric = 'seconds'"), 5e5, 1e-2);
        assert_string_equal(sql("SELECT count(DISTINCT value) FROM e WHERE metric = 'plays'"), "1");
    }
}

// The rules and the kernel both lean on exponential times having no memory. This plays the classic game as it is
// told, with a clock for each player.
typedef struct {
    GRand *random;
    int cards[2][26], left[2], piles[2]; // the first four cards are face up
    double seconds;
} Literal;

static const double literal_reaction[] = {1, 2.5}, literal_mistakes[] = {0.4, 0.15};

static bool neighbours(int one, int other) { return abs(one - other) == 1 || abs(one - other) == 12; }

static void literal_move(Literal *game, int seat, int card, int pile) {
    game->piles[pile] = game->cards[seat][card];
    game->cards[seat][card] = game->cards[seat][--game->left[seat]];
}

static bool literal_race(Literal *game) {
    int fits[2][4], count[2] = {0};
    double ready[2], spent = 0;
    for (int seat = 0; seat < 2; seat++) {
        for (int card = 0; card < MIN(4, game->left[seat]); card++)
            if (neighbours(game->cards[seat][card], game->piles[0]) ||
                neighbours(game->cards[seat][card], game->piles[1]))
                fits[seat][count[seat]++] = card;
        ready[seat] = -literal_reaction[seat] * log1p(-g_rand_double(game->random));
    }
    for (int nth = 0, seat = ready[1] < ready[0]; nth < 2; nth++, seat = !seat) {
        if (!count[seat]) continue;
        game->seconds += ready[seat] - spent;
        spent = ready[seat];
        if (g_rand_double(game->random) < literal_mistakes[seat]) continue;
        int card = fits[seat][g_rand_int_range(game->random, 0, count[seat])], pile = g_rand_boolean(game->random);
        literal_move(game, seat, card, neighbours(game->cards[seat][card], game->piles[pile]) ? pile : !pile);
        return true;
    }
    return false;
}

static Literal literal_game(GRand *random) {
    Literal game = {random, .left = {26, 26}};
    for (int card = 0; card < 52; card++) {
        int other = g_rand_int_range(random, 0, card + 1);
        game.cards[card / 26][card % 26] = game.cards[other / 26][other % 26];
        game.cards[other / 26][other % 26] = card % 13;
    }
    while (game.left[0] && game.left[1]) {
        if (game.left[0] < 26 && literal_race(&game)) continue;
        for (int seat = 0; seat < 2; seat++) {
            int left = game.left[seat];
            literal_move(&game, seat, left > 4 ? left - 1 : g_rand_int_range(random, 0, left), seat);
        }
    }
    return game;
}

TEST(the_race_agrees_with_a_clock_for_each_player) {
    enum { GAMES = EFFORT(100000, 3000) };
    GRand *random = keep_until_end(g_rand_new_with_seed(13), (GDestroyNotify)g_rand_free);
    double seconds = 0, squares = 0, wins = 0;
    for (int nth = 0; nth < GAMES; nth++) {
        Literal game = literal_game(random);
        seconds += game.seconds / GAMES;
        squares += game.seconds * game.seconds / GAMES;
        wins += (!game.left[0] + !!game.left[1]) / 2.0 / GAMES;
    }
    double spread = sqrt(squares - seconds * seconds), errors = 5 * sqrt(2.0 / GAMES);
    for (int engine = 0; engine < 2; engine++) {
        run_yaml("game: speed\nparams: {rules: classic, reaction: [1, 2.5], mistakes: [0.4, 0.15]}\n",
                 text("--trials %d %s", GAMES, engine ? "--engine rules" : ""));
        assert_near(value_of("seconds"), seconds, errors * spread);
        assert_near(value_of("win"), wins, errors / 2);
        assert_near(sql_value("SELECT stderr FROM e WHERE metric = 'seconds'") * sqrt(GAMES), spread, errors * spread);
    }
}

// The kernel compares a chance with 16 random bits, and draws more only when they are level. Here no card is played
// any other way. With so few plays, a game holds the same number of attempts whatever the chance.
TEST(the_kernel_keeps_chances_below_16_bits) {
    enum { GAMES = EFFORT(2000000, 20000) };
    run_yaml("game: speed\nparams: {mistakes: 131071/131072}\n", text("--trials %d", GAMES));
    double rare = value_of("plays") * 131072;
    run_yaml("game: speed\nparams: {mistakes: 255/256}\n", text("--trials %d", GAMES));
    double attempts = value_of("plays") * 256;
    assert_near(rare, attempts, 5 * sqrt(attempts * 131072 / GAMES));
}

TEST(lookahead_beats_random_from_either_seat) {
    run_yaml("game: speed\ntrials: 1000\ntournament: [lookahead, random]\nsweep: {rules: [mod13, classic]}\n", "");
    const char *query = "SELECT min(value) FROM e WHERE metric = 'win' AND seats ->> (item - 1) = 'lookahead'";
    assert_true(sql_value("%s AND rules = 'mod13'", query) > 0.78);
    assert_true(sql_value("%s", query) > 0.52);
}

static void compare_lookaheads(const Plan *plan, const LookaheadTables *tables, GRand *random) {
    enum { HELD = 5 };
    int mine[HELD], theirs[HELD], a = g_rand_int_range(random, 1, RANKS + 1),
                                  b = g_rand_int_range(random, 1, RANKS + 1);
    int held = g_rand_int_range(random, 1, HELD + 1), stock = g_rand_boolean(random);
    const Speed *game = plan->config;
    SpeedView view = {{ASK_CARD},
                      {mine, held},
                      {theirs, held},
                      {(int[]){a, b}, PILES},
                      {(int[]){stock, 0}, SEATS},
                      .takes = {pile_takes(game, a, b), pile_takes(game, b, a)}};
    LookaheadView in_lanes = {{bytes_all(a % RANKS), bytes_all(b % RANKS)}, .refills = bytes_all(-stock)};
    for (int slot = 0; slot < held; slot++) {
        mine[slot] = g_rand_int_range(random, 1, RANKS + 1);
        theirs[slot] = g_rand_int_range(random, 1, RANKS + 1);
        lookahead_view_add(tables, &in_lanes, bytes_all(mine[slot] % RANKS),
                           bytes_all(-ranks_hold(piles_take(game, a, b), mine[slot])), bytes_all(theirs[slot] % RANKS));
    }
    if (!(ranks_among(view.mine) & piles_take(game, a, b))) return;

    Plays plays = best_plays(tables, &in_lanes);
    Seat seat = {.plan = plan, .number = 1};
    view.card = mine[speed_lookahead.choose(&seat, &view.base) - 1];
    view.base.ask = ASK_PILE;
    assert_int_equal(plays.card[0], view.card % RANKS);
    assert_int_equal(1 - plays.on_second[0], speed_lookahead.choose(&seat, &view.base));
}

TEST(lookahead_makes_the_same_plays_in_lanes) {
    GRand *random = keep_until_end(g_rand_new_with_seed(5), (GDestroyNotify)g_rand_free);
    const char *const points[] = {"{}", "{rules: classic}", "{operations: [divide]}", "{operations: [add, multiply]}"};
    for (size_t at = 0; at < G_N_ELEMENTS(points); at++) {
        const Plan *plan = load_point(&speed_game, points[at])->plan;
        LookaheadTables tables;
        lookahead_tables_init(&tables, plan->config);
        for (int nth = 0; nth < EFFORT(5000, 300); nth++) compare_lookaheads(plan, &tables, random);
    }
}

TEST(events_and_views_tell_the_same_game) {
    write_file("auditor.lua",
               "local bot, piles, gone, seat, takes = {}, {}, {0, 0}\n"
               "function bot.start(setup) seat, takes = setup.seat, setup.takes end\n"
               "function bot.see(event)\n"
               "  piles[event.kind == 'flip' and event.seat or event.pile] = event.rank\n"
               "  gone[event.seat] = gone[event.seat] + 1\n"
               "end\n"
               "function bot.choose(view)\n"
               "  assert(view.piles[1] == piles[1] and view.piles[2] == piles[2])\n"
               "  assert(#view.mine + view.stocks[seat] + gone[seat] == 26)\n"
               "  assert(#view.theirs + view.stocks[3 - seat] + gone[3 - seat] == 26)\n"
               "  local first = view.legal[1]\n"
               "  if view.ask == 'pile' then assert(takes[piles[first]][piles[3 - first]] >> view.card & 1 == 1) end\n"
               "  return view.legal[math.random(#view.legal)]\n"
               "end\n"
               "return bot\n");
    run_yaml("game: speed\ntrials: 50\nparams: {seats: auditor.lua}\n"
             "sweep: {rules: [mod13, classic], face_up: [1, 4, 26]}\n",
             "");
}

static const char *against(const char *script, const char *other) {
    return text("game: speed\nparams: {seats: ['%s', %s]}\n", project_file(text("scripts/bots/speed/%s.lua", script)),
                other);
}

TEST(the_bot_that_cannot_divide_passes_instead) {
    write_file("e.yaml", against("cannot_divide", "random"));
    const char *stories = output_of("for trial in 1 2 3 4 5; do oddsmith replay e.yaml --trial $trial; done");
    assert_contains(stories, "Seat 1 passes.");
    assert_true(g_regex_match_simple("Seat 1 plays.*×", stories, 0, 0));
    assert_true(g_regex_match_simple("Seat 2 plays.*÷", stories, 0, 0));
    assert_false(g_regex_match_simple("Seat 1 plays.*÷", stories, 0, 0));
}

TEST(the_blocker_beats_lookahead_and_plays_any_game) {
    run_yaml(against("blocker", "lookahead"), EFFORT("--trials 2000", "--trials 50"));
    assert_true(value_of("win") > EFFORT(0.53, 0.35));
    run_yaml(text("%ssweep: {rules: [mod13, classic], face_up: [1, 26]}\n", against("blocker", "random")),
             "--trials 5");
}

// Seed 3 flips 4 and 1. Seat 1 shows 13 7 9 11, and seat 2 shows 10 5 8 5. Input from a file is never late.
static const char *play(const char *typed, const char *options) {
    write_file("typed", text("\n%s", typed));
    return output_of("oddsmith play speed --seed 3 %s < typed", options);
}

TEST(a_person_plays_by_rank) {
    const char *screen = play("five\n\n2\n10 3\n10\n3\n2\n", "--seat 2");
    assert_contains(screen, "Type a rank such as 7");
    assert_contains(screen, "You have no 2 face up.");
    assert_contains(screen, "Type 1 or 2.");
    assert_contains(screen, "Seat 2 plays 10 on pile 2: 1 − 4 = −3 ≡ 10.");
    assert_contains(screen, "left unfinished");
    assert_lacks(screen, "A mistake");

    screen = play("5 1\n", "--seat 2");
    assert_contains(screen, "Seat 2 plays 5 on pile 1");
    assert_lacks(screen, "The clock waits");
}

TEST(a_wrong_card_puts_a_person_out) {
    const char *screen = play("K\n", "");
    assert_contains(screen, "A mistake: 13 does not go there.");
    assert_contains(screen, "Seat 2 plays");
    assert_lacks(screen, "You missed");

    screen = play("8\n", "--seat 2");
    assert_contains(screen, "You missed: 1 + 4 = 5");
    assert_contains(screen, "Flip 2");
}

TEST(the_classic_rules_ask_for_a_pile_only_where_both_fit) {
    assert_contains(play("5\n", "--seat 2 --set rules=classic"), "Seat 2 plays 5 on pile 1: 5 is next to 4.");
    assert_contains(play("5 2\n", "--seat 2 --set rules=classic"), "A mistake");
}

TEST(a_game_ends_with_the_sums_that_were_missed) {
    const char *screen = output_of("yes 0 | oddsmith play speed --seed 3 --seat 2 --set reaction=1000");
    assert_contains(screen, "You took 0 of your");
    assert_contains(screen, "on  1 and  4   1 − 4 = −3 ≡ 10");
    assert_contains(screen, "You do not win");
}

// Nothing is typed after the start until the bot has played.
TEST(the_bot_does_not_wait_for_a_person) {
    const char *screen = output_of("mkfifo keys && exec 3<> keys && echo >&3 && "
                                   "oddsmith play speed --seed 3 --set reaction=0.001 <&3 | "
                                   "{ grep -m 1 'Seat 2 plays'; echo quit >&3; cat > /dev/null; }");
    assert_contains(screen, "Seat 2 plays 10");
}

TESTS(CASE(bad_input_names_its_place_and_cause), CASE(every_pair_of_piles_takes_the_right_ranks),
      CASE(replay_spells_out_the_sums), CASE(players_who_always_err_flip_their_way_to_a_tie),
      CASE(reaction_sets_the_scale_of_time_and_nothing_else), CASE(the_race_agrees_with_a_clock_for_each_player),
      CASE(the_kernel_keeps_chances_below_16_bits), CASE(lookahead_beats_random_from_either_seat),
      CASE(lookahead_makes_the_same_plays_in_lanes), CASE(events_and_views_tell_the_same_game),
      CASE(the_bot_that_cannot_divide_passes_instead), CASE(the_blocker_beats_lookahead_and_plays_any_game),
      CASE(a_person_plays_by_rank), CASE(a_wrong_card_puts_a_person_out),
      CASE(the_classic_rules_ask_for_a_pile_only_where_both_fit), CASE(a_game_ends_with_the_sums_that_were_missed),
      CASE(the_bot_does_not_wait_for_a_person))
