// What a run does around the bot `learned`: when it practises, what it keeps, and what it says.
#include "runner/bots/learned/practice/practice.h"

#include "tests/support/harness.h"

// Each seat is told a number, and scores by answering it with the next, of `cards`.
static const char ECHO[] =
    "local game = {players = 2, params = {cards = 3, rounds = 3}, metrics = {right = 'Right answers'}}\n"
    "function game.step(_, t)\n"
    "  local legal, points = {}, {0, 0}\n"
    "  for card = 1, t.params.cards do legal[card] = card end\n"
    "  for _ = 1, t.params.rounds do for seat = 1, 2 do\n"
    "    local told = t:roll(#legal)\n"
    "    if t:ask(seat, legal, {told = told}) == told % #legal + 1 then\n"
    "      points[seat] = points[seat] + 1; t:add('right', 1)\n"
    "    end\n"
    "  end end\n"
    "  if points[1] == points[2] then t:win(1, 2) else t:win(points[1] > points[2] and 1 or 2) end\n"
    "  return true\n"
    "end\n"
    "return game\n";

// Won only by twenty right answers in a row.
static const char LOCK[] = "local game = {players = 1, metrics = {right = 'Right answers'}}\n"
                           "function game.step(_, t)\n"
                           "  for _ = 1, 20 do\n"
                           "    local told = t:roll(3)\n"
                           "    if t:ask(1, {1, 2, 3}, {told = told}) ~= told then return true end\n"
                           "    t:add('right', 1)\n"
                           "  end\n"
                           "  t:win(1)\n"
                           "  return true\n"
                           "end\n"
                           "return game\n";

static void write_games(void) {
    write_file("echo.lua", ECHO);
    write_file("lock.lua", LOCK);
    write_file("parrot.lua", "return {choose = function(view) return view.told end}");
}

// So short that the bot plays by chance, and any other practice gives other rows.
static const char *brief(const char *more) {
    return text("game: echo.lua\nbots: {me: {use: learned, practice: 300}}\ntrials: 200\n%s\n", more);
}

static int practices_kept(void) { return (int)sql_value("SELECT count(*) FROM _prepared"); }

static const char *rows_in(const char *db) {
    return output_of(
        "oddsmith query --db %s --format csv 'SELECT params, metric, item, value, ci_low FROM results UNION ALL "
        "SELECT bot, decisions, 0, value, ci_low FROM learning'",
        db);
}

TEST(a_run_says_how_good_the_bot_became) {
    write_games();
    write_file("e.yaml",
               "game: echo.lua\nparams: {learned.practice: 120000}\ntournament: [learned, random]\ntrials: 500\n");
    Result result = shell("oddsmith run e.yaml");
    assert_contains(result.out, "learning: How good the bot became. It had stopped improving, as far as can be told.");
    assert_contains(result.out, "win against random");
    assert_lacks(result.err, "warning");
    assert_true(sql_value("SELECT score FROM standings WHERE bot = 'learned'") > 0.95);
    assert_string_equal(sql("SELECT experiment, run, bot, count(*), min(decisions), min(ci_low <= value AND value <= "
                            "ci_high) FROM learning"),
                        "e|1|learned|11|0|1");
    assert_true(sql_value("SELECT value FROM learning ORDER BY decisions DESC LIMIT 1") >
                sql_value("SELECT ci_high FROM learning WHERE decisions = 0"));
    output_of("oddsmith report");
    assert_contains(read_file("reports/e.html"), "decisions of practice");
}

TEST(a_short_practice_is_no_fact_about_the_game) {
    write_games();
    write_file("e.yaml", brief("params: {seats: me}"));
    for (int again = 0; again < 2; again++)
        assert_ends(shell("oddsmith run e.yaml --quiet"), 0, "not the odds of the game; raise `practice`");
    output_of("oddsmith report");
    assert_contains(read_file("reports/e.md"), "not the odds of the game");
    assert_contains(read_file("reports/e.md"), "too short to rely on");
}

TEST(it_practises_again_only_when_that_would_differ) {
    write_games();
    run_yaml(brief("params: {seats: me}\nsweep: {cards: [3, 4]}"), "");
    for (const char *const *same =
             (const char *const[]){"params: {seats: me}\nsweep: {cards: [4, 3]}\nseed: 7\nmetrics: [win]",
                                   "sweep: {cards: [3, 4], me.never: [[], 2]}\ntournament: [me, parrot.lua, random]",
                                   NULL};
         *same; same++) {
        write_file("e.yaml", brief(*same));
        assert_ends(shell("oddsmith run e.yaml"), 0, "1 practice from the store");
    }
    assert_int_equal(practices_kept(), 1);

    write_file("e.yaml", brief("params: {seats: [me, parrot.lua]}\nsweep: {cards: [3, 4]}"));
    int expected = 1;
    for (const char *const *other =
             (const char *const[]){"cards=3..5", "rounds=2", "me.seed=2", "me.practice=301", "me.guide=right",
                                   "me.guide=-right", "me.teacher=parrot.lua", "me.exploit=true", NULL};
         *other; other++) {
        output_of("oddsmith run e.yaml --set %s", *other);
        assert_int_equal(practices_kept(), ++expected);
    }
    output_of("echo ' ' >>parrot.lua; oddsmith run e.yaml");
    assert_int_equal(practices_kept(), expected);
    output_of("oddsmith run e.yaml --set me.exploit=true; oddsmith run e.yaml --set me.teacher=parrot.lua");
    output_of("echo ' ' >>echo.lua; oddsmith run e.yaml");
    assert_int_equal(practices_kept(), expected + 3);
    output_of("oddsmith forget e");
    assert_int_equal(practices_kept(), 0);
}

#define AT_NINE "SELECT metric, item, value FROM e WHERE cards = 9"

TEST(rows_depend_on_the_sweep_unless_it_practises_apart) {
    write_games();
    run_yaml(brief("params: {seats: me, cards: 9}"), "");
    const char *alone = sql(AT_NINE);
    write_file("e.yaml", brief("params: {seats: me}\nsweep: {cards: [9, 10]}"));
    assert_lacks(shell("oddsmith run e.yaml").err, "reused");
    assert_ends(shell("oddsmith run e.yaml --set me.apart=true"), 0, "reused 200 trials and 1 practice");
    assert_string_equal(sql(AT_NINE), alone);
    assert_string_equal(sql("SELECT DISTINCT bot FROM learning"), "me (cards=9)\nme (cards=10)");
    assert_int_equal(practices_kept(), 3);
}

TEST(a_picked_point_plays_as_in_the_whole_sweep) {
    write_games();
    run_yaml(brief("params: {seats: me, rounds: 20}\nsweep: {cards: [9, 10]}\nkeep: 3"), "");
    const char *whole = sql(AT_NINE);
    for (int trial = 1; trial <= 3; trial++)
        assert_string_equal(
            output_of("oddsmith replay e.yaml --set cards=9 --trial %d | awk '$1 == \"right\" {printf $2}'", trial),
            sql("SELECT CAST(value AS INT) FROM trial_results WHERE params ->> 'cards' = 9 AND metric = 'right' AND "
                "trial = %d",
                trial));
    assert_int_equal(practices_kept(), 1);
    assert_ends(shell("oddsmith run e.yaml --set cards=9"), 0, "reused 200 trials and 1 practice");
    output_of("rm results.db; oddsmith run e.yaml --set cards=9");
    assert_string_equal(sql(AT_NINE), whole);
}

TEST(shards_give_the_rows_of_a_whole_run) {
    write_games();
    run_yaml(brief("params: {seats: me}\nsweep: {cards: [3, 4]}"), "--threads 2");
    assert_string_equal(output_of("oddsmith run e.yaml --practice-only --db 1.db"), "");
    assert_ends(shell("oddsmith run e.yaml --shard 1/2 --db 1.db"), 0, "reused 1 practice");
    output_of("oddsmith run e.yaml --shard 2/2 --db 2.db --threads 1; oddsmith merge 2.db 1.db --db merged.db");
    assert_string_equal(rows_in("merged.db"), rows_in("results.db"));
}

static const char *weights_in(const char *db) {
    return output_of(
        "oddsmith query --db %s --format csv 'SELECT hex(substr(bytes, %zu)) FROM _prepared_pieces' | cksum", db,
        2 + sizeof(PracticeReport));
}

// Sends the signal once the run has saved some more of its practice. False if that was all of it.
static bool interrupt_practice(const char *signal) {
    const char *stage = "oddsmith query --format csv 'SELECT stage FROM _prepared WHERE stage' 2>/dev/null | sed 1d";
    output_of("before=$(%s); (exec oddsmith run e.yaml --threads 1 >/dev/null 2>log) & "
              "while [ \"$(%s)\" = \"$before\" ]; do sleep 0.01; done; kill -%s $!; wait $! || true",
              stage, stage, signal);
    return sql_value("SELECT substr(bytes, 1, 1) = x'67' FROM _prepared_pieces") == 1;
}

TEST(a_kill_and_a_resume_give_the_same_weights) {
    write_games();
    int practice = EFFORT(100000, 10000);
    do {
        output_of("rm -f results.db*");
        write_file("e.yaml", text("game: echo.lua\nparams: {seats: learned, learned.practice: %d}\ntrials: 100\n",
                                  practice *= 2));
    } while (!interrupt_practice("KILL") || !interrupt_practice("TERM"));
    assert_contains(read_file("log"), "the work so far is saved");
    output_of("oddsmith run e.yaml --db whole.db --threads 2");
    output_of("oddsmith run e.yaml");
    assert_string_equal(weights_in("results.db"), weights_in("whole.db"));
    assert_string_equal(rows_in("results.db"), rows_in("whole.db"));
}

TEST(a_bot_that_never_met_a_win_stops_the_run) {
    write_games();
    write_file("e.yaml", "game: lock.lua\nparams: {seats: learned, learned.practice: 60000}\ntrials: 100\n");
    Result result = shell("oddsmith run e.yaml");
    assert_ends(result, 1, "e.yaml:2:17: learned all but never met a win");
    assert_contains(result.err, "`guide`");
    assert_contains(result.err, "`teacher`");
    assert_string_equal(sql("SELECT count(*) FROM all_results"), "0");
    assert_ends(shell("oddsmith replay e.yaml"), 1, "never met a win");
    for (const char *const *help = (const char *const[]){"guide=right", "teacher=parrot.lua", NULL}; *help; help++) {
        output_of("oddsmith run e.yaml --set learned.%s", *help);
        assert_true(sql_value("SELECT value FROM e WHERE metric = 'win'") > 0.9);
    }
}

TEST(the_solver_answers_it_and_prices_its_mistakes) {
    output_of("cp \"$ROOT/scripts/games/kuhn_poker.lua\" .");
    write_file("e.yaml",
               "game: kuhn_poker.lua\nparams: {learned.practice: 3000}\nmethod: both\nmistakes: true\ntrials: 2000\n"
               "sweep: {seats: [[best_response, learned], [optimal, learned]]}\n");
    assert_lacks(output_of("oddsmith run e.yaml"), "unchecked");
    assert_string_equal(
        sql("SELECT seats ->> 0 FROM e WHERE metric = 'chips' AND item = 1 AND method = 'exact' ORDER BY value"),
        "optimal\nbest_response");
    assert_true(sql_value("SELECT count(*) FROM mistakes WHERE seat = 2") > 0);
}

TEST(play_keeps_its_practice_and_hints_by_it) {
    write_games();
    // The note makes every position a new one, with no end.
    output_of("sed 's/local told = .*/&; t:roll(2); points.note = t:random() + t:random()/' echo.lua >large.lua");
    const char *command =
        "printf 'hint\\nquit\\n' | oddsmith play large.lua --against learned --set learned.practice=30000 --seed 1";
    const char *shown = output_of("%s", command);
    g_autoptr(GRegex) hint =
        g_regex_new("told\\W+(\\d).*opinion of the bot learned.*?\\n +(\\d) +\\d+% +best", G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(hint, shown, 0, &match)) fail_msg("%s", shown);
    g_autofree char *told = g_match_info_fetch(match, 1), *best = g_match_info_fetch(match, 2);
    assert_int_equal(*best - '0', (*told - '0') % 3 + 1);
    assert_string_equal(sql("SELECT user FROM _prepared_users"), "large.lua");
    assert_string_equal(output_of("%s", command), shown);
    // With no seat it has the same options, and so needs no other practice.
    const char *kept = sql("SELECT * FROM _prepared_users");
    assert_contains(output_of("printf 'hint\\n' | oddsmith play large.lua --set learned.practice=30000"), "opinion");
    assert_string_equal(sql("SELECT * FROM _prepared_users"), kept);
}

static void assert_bad(const char *yaml, const char *fragment) {
    write_file("e.yaml", yaml);
    assert_ends(shell("oddsmith run e.yaml"), 2, fragment);
}

TEST(bad_input_has_its_place_and_cause) {
    write_games();
    assert_bad(brief("params: {seats: me, me.guide: -rigth}"),
               "e.yaml:4:31: unknown metric 'rigth'; did you mean 'right'?");
    assert_bad(brief("params: {seats: me, me.teacher: serch}"),
               "e.yaml:4:33: unknown bot 'serch'; did you mean 'search'?");
    assert_bad(brief("params: {seats: me, me.teacher: me}"), "so it cannot be learned");
    assert_bad(brief("params: {seats: me, me.exploit: true}"), "and there are none");
    assert_bad(brief("params: {seats: [me, best_response], me.exploit: true}"), "none of them can be");
    assert_bad(brief("params: {seats: me}\nsweep: {me.seed: 1..1001}"), "the limit is 1,000 practices");
    write_file("broken.lua", "return {choose = function(view)\n return view.told.x.y end}");
    assert_bad(brief("params: {seats: me, me.teacher: broken.lua}"),
               "me cannot practise: its teacher fails: broken.lua:2:");
    write_file("first.lua", "return {choose = function(view) return view.legal[1] end}");
    write_file("ask_first.lua", "return {players = 1, step = function(_, t) t:ask(1, {1, 2}) error('oops') end}");
    write_file("e.yaml", "game: ask_first.lua\nparams: {seats: learned, learned.teacher: first.lua}\n");
    assert_ends(shell("oddsmith run e.yaml"), 1, "a game failed in the practice of learned: ask_first.lua:1: oops");
    write_file("seatless.lua", "return {metrics = {x = ''}, step = function(_, t) t:add('x', 1) return true end}");
    assert_bad("game: seatless.lua\nparams: {seats: learned}\n", "e.yaml:2:10: seatless.lua has no players");
    write_file(
        "aimless.lua",
        "return {players = 1, metrics = {x = ''}, step = function(_, t) t:add('x', t:ask(1, {1, 2})) return true end}");
    assert_bad("game: aimless.lua\nparams: {seats: learned}\n", "e.yaml:2:17: learned cannot practise");
}

TESTS(CASE(a_run_says_how_good_the_bot_became), CASE(a_short_practice_is_no_fact_about_the_game),
      CASE(it_practises_again_only_when_that_would_differ), CASE(rows_depend_on_the_sweep_unless_it_practises_apart),
      CASE(a_picked_point_plays_as_in_the_whole_sweep), CASE(shards_give_the_rows_of_a_whole_run),
      CASE(a_kill_and_a_resume_give_the_same_weights), CASE(a_bot_that_never_met_a_win_stops_the_run),
      CASE(the_solver_answers_it_and_prices_its_mistakes), CASE(play_keeps_its_practice_and_hints_by_it),
      CASE(bad_input_has_its_place_and_cause))
