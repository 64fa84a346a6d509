// Card lists: where they come from, how their cells are set, and how mistakes are reported.
#include "tests/support/harness.h"

#define GAME "game: g.lua\ntrials: 1\n"
#define HEADER "name,cost,copies,flies,text\n"
#define DECK HEADER "Dragon,5,2,true,\"Flies, and burns\"\nBär,1.5,,,\"Two\nlines\"\n"
#define DECK_AS_SEEN "Dragon|5|2|true|Flies, and burns\nBär|1.5|1|false|Two\nlines"

// The game adds each card's cost under its name, and the whole card as an item of `card`.
static void write_game(const char *path, const char *preset) {
    write_file(
        path, text("return {\n"
                   "  params = {cards = {default = %s,\n"
                   "    columns = {name = '', cost = 0, copies = 1, flies = false, text = ''}}},\n"
                   "  metrics = {cost = 'x', card = 'x'},\n"
                   "  step = function(_, t)\n"
                   "    for at, c in ipairs(t.params.cards) do\n"
                   "      t:add('cost', c.cost, c.name)\n"
                   "      t:add('card', at, table.concat({c.name, c.cost, c.copies, tostring(c.flies), c.text}, '|'))\n"
                   "    end\n"
                   "    return true\n"
                   "  end}\n",
                   preset));
}

static void write_deck(const char *csv) {
    write_game("g.lua", "'deck.csv'");
    write_file("deck.csv", csv);
}

static const char *cards_seen(void) { return sql("SELECT item FROM e WHERE metric = 'card' ORDER BY value"); }

static const char *costs_of(const char *card) {
    return sql("SELECT group_concat(value, ' ') FROM e WHERE metric = 'cost' AND item = '%s'", card);
}

static bool reuses_work(const char *options) {
    double before = sql_value("SELECT count(DISTINCT sheet) FROM _rows");
    output_of("oddsmith run e.yaml %s", options);
    return sql_value("SELECT count(DISTINCT sheet) FROM _rows") == before;
}

TEST(a_list_may_come_from_csv_yaml_or_the_script) {
    write_deck(DECK);
    run_yaml(GAME, "");
    assert_string_equal(cards_seen(), DECK_AS_SEEN);
    assert_string_equal(sql("SELECT DISTINCT params FROM results"), "{\"cards\":\"deck.csv\"}");

    const char *list = "[{name: Dragon, cost: 5, copies: 2, flies: yes, text: 'Flies, and burns', art: x},"
                       " {Name: Bär, cost: 3/2, text: \"Two\\nlines\"}]";
    output_of("rm deck.csv");
    write_file("deck.yaml", list);
    for (const char *const *given = (const char *const[]){list, "deck.yaml", NULL}; *given; given++) {
        run_yaml(text(GAME "params: {cards: %s}\n", *given), "");
        assert_string_equal(cards_seen(), DECK_AS_SEEN);
    }
    write_game("g.lua", "{{name = 'Imp', cost = 0.5}, {name = 'Elf', flies = true}}");
    run_yaml(GAME, "");
    assert_string_equal(cards_seen(), "Imp|0.5|1|false|\nElf|0|1|true|");
}

TEST(lists_as_people_save_them_are_the_same_work) {
    write_deck(DECK);
    run_yaml(GAME, "");
    const char *const spellings[] = {
        "name;cost;copies;flies;text\nDragon;5;2;WAHR;Flies, and burns\nBär;1,5;1;FALSCH;\"Two\nlines\"",
        "sep=;\nname;cost;copies;flies;text;;\nDragon;5,0;2;x;Flies, and burns;;\nBär;1,500;;;\"Two\nlines\";;\n",
        "name\tcost\tcopies\tflies\ttext\nDragon\t5\t2\tYes\tFlies, and burns\nBär\t1.5\t\t\t\"Two\nlines\"\n",
        "My \"best\" deck, v2\n,,\n\n,TEXT, Flies ,Art,Copies,COST,Name\n\n,\"Flies, and burns\",1,a,2, 5 ,\" "
        "Dragon\xc2\xa0\"\n"
        ",,,,,,\n,,,to do,,,\n,\"Two\nlines\",0,b,1,\"1,5\",Bär\n\n",
    };
    for (size_t at = 0; at < G_N_ELEMENTS(spellings); at++) {
        write_file("deck.csv", spellings[at]);
        if (!reuses_work("")) fail_msg("%s is read as %s", spellings[at], cards_seen());
    }
    write_file("clean.csv", DECK);
    const char *const filters[] = {"sed 's/$/\\r/'", "tr '\\n' '\\r'", "sed '1s/^/\\xef\\xbb\\xbf/'",
                                   "sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16"};
    for (size_t at = 0; at < G_N_ELEMENTS(filters); at++) {
        output_of("(%s) <clean.csv >deck.csv", filters[at]);
        if (!reuses_work("")) fail_msg("%s gives %s", filters[at], cards_seen());
    }

    output_of("sed s/burns/bites/ clean.csv >deck.csv");
    assert_false(reuses_work(""));
    assert_true(reuses_work("--set cards.Dragon.cost=5"));
    assert_false(reuses_work("--set cards.Dragon.cost=6 --set cards.Bär.copies=3"));
    assert_true(reuses_work("--set cards.Bär.copies=3 --set cards.Dragon.cost=6"));
}

TEST(a_cell_is_set_wherever_a_parameter_is) {
    write_deck(DECK);
    run_yaml(GAME "params: {cards.bär.cost: 2}\nsweep: {cards.dragon.COST: 4..6}\ncompare: {cards.Dragon.cost: 5}\n"
                  "expect: {metric: cost, item: Dragon, where: {cards.Dragon.cost: 6}, value: 6}\nmethod: exact\n",
             "");
    assert_string_equal(sql("SELECT \"cards.Dragon.cost\", value FROM e WHERE metric = 'cost' AND item = 'Dragon'"),
                        "4|4.0\n5|5.0\n6|6.0");
    assert_string_equal(costs_of("Bär"), "2.0 2.0 2.0");
    assert_string_equal(sql("SELECT value FROM differences WHERE metric = 'cost' AND item = 'Dragon'"), "-1.0\n1.0");
    assert_ends(shell("oddsmith replay e.yaml"), 2, "as with --set cards.Dragon.cost=4");
    assert_contains(output_of("oddsmith replay e.yaml --set cards.Dragon.cost=9"), "Dragon|9|2");

    run_yaml(GAME "cases: {cheap: {cards.Dragon.cost: 1}, printed: }\n", "");
    assert_string_equal(sql("SELECT DISTINCT label, \"cards.Dragon.cost\" FROM e"), "cheap|1\nprinted|5");
}

TEST(whole_lists_are_swept) {
    write_deck(DECK);
    write_file("b.csv", HEADER "Imp,1,,,\nDragon,8,,,\n");
    run_yaml(GAME "sweep: {cards: [deck.csv, b.csv]}\ncases: {a: , b: {cards.Dragon.copies: 3}}\n"
                  "expect: {metric: cost, item: Imp, where: {cards.Imp.cost: 1}, value: 1}\nmethod: exact\n",
             "");
    assert_string_equal(sql("SELECT DISTINCT label, cards, \"cards.Dragon.copies\", \"cards.Imp.cost\" IS NULL FROM e"),
                        "a|deck.csv|2|1\na|b.csv|1|0\nb|deck.csv|3|1\nb|b.csv|3|0");
    run_yaml(GAME, "--set 'cards=[b.csv, [{name: Dragon, cost: 7}]]'");
    assert_string_equal(costs_of("Dragon"), "8.0 7.0");
    assert_ends(shell("oddsmith check e.yaml --set 'cards=[b.csv, deck.csv]' --set cards.Imp.cost=2"), 2,
                "unknown card 'Imp' in deck.csv");
}

// The hint of `replay` names the cell, and must be a command that works.
TEST(any_name_may_be_swept) {
    const char *const names[] = {"Fire Drake", "Mr. T. Rex", "12\" Sword",
                                 "O'Hara\\",   "竜 é",       "E=mc²",
                                 "Fire/Ice",   "007",        "x'); DROP TABLE _runs; --"};
    for (size_t at = 0; at < G_N_ELEMENTS(names); at++) {
        write_deck(text(HEADER "%s,1,,,\n", names[at]));
        const char *key = keep_until_end(g_shell_quote(text("cards.%s.cost=3..4", names[at])), g_free);
        write_file("e.yaml", text(GAME "sweep:\n  cards.%s.copies: 6..7\n", names[at]));
        output_of("oddsmith run e.yaml --set %s", key);
        assert_string_equal(sql("SELECT DISTINCT item FROM e WHERE metric = 'cost'"), names[at]);
        assert_contains(sql("SELECT * FROM e"), "deck.csv|7|4|simulate|cost");
        assert_contains(
            output_of("eval oddsmith replay e.yaml \"$(oddsmith replay e.yaml 2>&1 | sed 's/.*as with//')\""),
            "|1|6|false");
    }
}

TEST(a_bot_may_have_a_list_and_sees_the_games) {
    write_file("g.lua", "return {players = 1, metrics = {chosen = 'x'},\n"
                        "  params = {cards = {default = {{name = 'A'}}, columns = {name = '', cost = 0}}},\n"
                        "  step = function(_, t) t:add('chosen', t:ask(1, {1, 2, 3, 4, 5, 6, 7})) return true end}");
    write_file("bots/b.lua",
               "local sum\nreturn {options = {likes = {default = 'likes.csv', columns = {name = '', worth = 0}}},\n"
               "  start = function(s) sum = s.options.likes[1].worth + s.params.cards[1].cost end,\n"
               "  choose = function() return sum end}");
    write_file("bots/likes.csv", "name,worth\nA,1\n");
    run_yaml(GAME "metrics: chosen\nbots: {me: bots/b.lua}\nparams: {cards.A.cost: 2, bots/b.lua.likes.A.worth: 5}\n"
                  "sweep: {seats: [me, bots/b.lua], me.likes.A.worth: 1..2}\n",
             "");
    assert_string_equal(sql("SELECT group_concat(value, ' ') FROM e"), "3.0 4.0 7.0 7.0");
}

TEST(shards_merge_without_the_files) {
    write_game("game/g.lua", "'lists/deck.csv'");
    write_file("game/lists/deck.csv", DECK);
    write_file("b.csv", HEADER "Dragon,8,,,\n");
    write_file("e.yaml", "game: game/g.lua\ntrials: 10\ncases: {a: , b: {cards: b.csv}}\n");
    output_of("for i in 1 2; do oddsmith run e.yaml --shard $i/2 --db $i.db; done; rm -r game b.csv e.yaml;"
              "oddsmith merge 1.db 2.db");
    assert_string_equal(costs_of("Dragon"), "5.0 8.0");
}

TEST(a_default_stays_within_the_scripts_folder) {
    write_file("private.csv", DECK);
    write_game("game/g.lua", "''");
    output_of("ln -s ../private.csv game/link.csv; ln -s .. game/up");
    for (const char *const *preset =
             (const char *const[]){"../private.csv", "/etc/passwd", "link.csv", "up/private.csv", NULL};
         *preset; preset++) {
        write_game("game/g.lua", text("'%s'", *preset));
        assert_refused("game: game/g.lua\n",
                       "game/g.lua:2: the default of cards must be a file in the script's folder");
    }
    run_yaml("game: game/g.lua\ntrials: 1\nparams: {cards: private.csv}\n", "");
}

TEST(mistakes_in_a_list_name_the_file_the_line_and_the_cause) {
    const char *const lists[][2] = {
        {"name,cots,copies,flies,text\n",
         "deck.csv:1: the column 'cost' is missing; the nearest in the header is 'cots'"},
        {"name,cost,Cost,copies,flies,text\n", "deck.csv:1: the header has the column 'cost' twice"},
        {"Dragon,5\n", "deck.csv:1: the file has no header"},
        {"", "deck.csv:1: the file is empty"},
        {DECK "Imp,two,,,\n", "deck.csv:5: cost of 'Imp' must be a number, not 'two'"},
        {DECK "Imp,1,1,maybe,\n", "deck.csv:5: flies of 'Imp' must be true or false"},
        {DECK ",1,,,\n", "deck.csv:5: this card has no name"},
        {DECK "Imp,1,5,1,no,a\n", "deck.csv:5: this row has 6 cells, and the header has 5"},
        {DECK "Imp;1;1\n", "deck.csv:5: this row has the one cell 'Imp;1;1'"},
        {DECK "\"Big\" Imp,1,,,\nElf,1,,,\"\"\n", "deck.csv:5: a cell starts with a quote and does not end with one"},
        {DECK "Imp,1,,,\"open\nElf,1,,,\n", "deck.csv:5: a cell starts with a quote"},
        {DECK "Imp,\"1,500\",,,\n", "deck.csv:5: cost is '1,500', which could be thousands or a decimal"},
        {"name;cost;copies;flies;text\nImp;1.500;;;\n", "deck.csv:2: cost is '1.500', which could be thousands"},
    };
    for (size_t at = 0; at < G_N_ELEMENTS(lists); at++) {
        write_deck(lists[at][0]);
        assert_refused(GAME, lists[at][1]);
    }
    write_deck(HEADER "A,x,y,,\nB,z,,,\n");
    assert_string_equal(output_of("oddsmith check e.yaml 2>&1 | cut -d' ' -f1,2"),
                        "deck.csv:2: cost\ndeck.csv:2: copies\ndeck.csv:3: cost\n");
}

TEST(mistakes_in_naming_a_list_or_a_cell_are_explained) {
    const char *const mistakes[][2] = {
        {"params: {cards: dekc.csv}", "e.yaml:3:17: dekc.csv: No such file or directory; did you mean 'deck.csv'?"},
        {"sweep: {cards.Dargon.cost: 1..2}", "e.yaml:3:9: unknown card 'Dargon' in deck.csv; did you mean 'Dragon'?"},
        {"sweep: {cards.Dragon.cots: 1..2}", "e.yaml:3:9: unknown column 'cots'; did you mean 'cost'?"},
        {"sweep: {card.Dragon.cost: 1..2}", "e.yaml:3:9: unknown card list 'card'; did you mean 'cards'?"},
        {"params: {cards.Dragon: 1}", "as in cards.CARD.COLUMN"},
        {"params: {cards.Dragon.name: Wyrm}", "a card's name can be changed only in its list"},
        {"params: {cards.Dragon.cost: high}", "cards.Dragon.cost must be a number, not 'high'"},
        {"params: {cards: [{name: A, cots: 1}]}", "e.yaml:3:28: unknown column 'cots'; did you mean 'cost'?"},
        {"params: {cards: [deck.csv, deck.csv]}", "to try several files, put them under `sweep`"},
    };
    write_deck(DECK);
    for (size_t at = 0; at < G_N_ELEMENTS(mistakes); at++)
        assert_refused(text(GAME "%s\n", mistakes[at][0]), mistakes[at][1]);
    output_of("rm deck.csv");
    assert_refused(GAME, "g.lua:2: deck.csv: No such file");
}

TEST(lists_are_taken_up_to_their_limits) {
    write_deck(text(HEADER "%0201d,1,,,\n", 0));
    assert_refused(GAME, "is longer than the limit of 200 bytes");
    write_file("deck.csv", HEADER);
    output_of("seq -f 'c%%g,' 100000 >>deck.csv; oddsmith check e.yaml; echo more, >>deck.csv");
    assert_refused(GAME, "deck.csv:100002: the list has more than the limit of 100,000 cards");
    write_file("g.lua", "local columns = {} for i = 1, 500 do columns['c' .. i] = 0 end\n"
                        "return {params = {cards = {default = 'deck.csv', columns = columns}}, metrics = {x = 'x'},\n"
                        "  step = function() end}");
    output_of("(seq -s, -f c%%g 500; yes 1, | head -n 4001) >deck.csv");
    assert_refused(GAME, "deck.csv:4002: the card lists have more than the limit of 2,000,000 cells");
    assert_refused(GAME "params: {cards: /dev/zero}\n", "larger than the limit of 4 MiB");
}

// The cells alone need more than `limits: memory`.
TEST(play_has_room_for_a_long_list) {
    if (EFFORT(false, true)) skip();
    write_file("g.lua", "local columns = {} for i = 1, 17 do columns['c' .. i] = 0 end\n"
                        "return {players = 1, params = {cards = {default = 'deck.csv', columns = columns}},\n"
                        "  step = function(_, t) t:win(1) return true end}");
    output_of("(seq -s, -f c%%g 17; yes 1, | head -n 40000) >deck.csv");
    assert_contains(output_of("oddsmith play g.lua </dev/null"), "You win.");
}

TEST(games_and_new_describe_a_list) {
    write_game("game/g.lua", "'deck.csv'");
    write_file("game/deck.csv", HEADER "Fire Drake,5,,,\n");
    assert_contains(output_of("oddsmith games game/g.lua --format csv"), "column,cards,copies,a number,1");
    output_of(
        "oddsmith new game/g.lua | sed 's/^# sweep/sweep/; s/^#   /  /' >e.yaml; oddsmith run e.yaml --method exact");
    assert_string_equal(costs_of("Fire Drake"), "5.0 6.0 7.0");
}

TEST(expect_and_precision_take_names) {
    write_file("g.lua",
               "return {metrics = {x = 'x'}, step = function(_, t)\n"
               "  t:add('x', 1, 12, 'a') t:add('x', 2, '12', 'a') t:add('x', t:roll(6), '2d6', 'b') return true end}");
    run_yaml("game: g.lua\nmethod: both\nprecision: {metric: x, item: 2d6, item2: b, half_width: 0.05}\nexpect:\n"
             "- {metric: x, item: 12, value: 1}\n- {metric: x, item: '12', item2: a, value: 2}\n"
             "- {metric: x, item: 2d6, value: 3.5}\n",
             "");
    assert_in_range(sql_value("SELECT max(trials) FROM e"), 4000, 10000);
    write_file("e.yaml", "game: g.lua\nmethod: exact\nexpect: {metric: x, item: '12', value: 1}\n");
    assert_int_equal(shell("oddsmith run e.yaml").status, 3);
    run_yaml("game: concentration\ntrials: 100\nexpect: {metric: win, item: '1', value: 0.5, within: 0.5}\n", "");
}

TESTS(CASE(a_list_may_come_from_csv_yaml_or_the_script), CASE(lists_as_people_save_them_are_the_same_work),
      CASE(a_cell_is_set_wherever_a_parameter_is), CASE(whole_lists_are_swept), CASE(any_name_may_be_swept),
      CASE(a_bot_may_have_a_list_and_sees_the_games), CASE(shards_merge_without_the_files),
      CASE(a_default_stays_within_the_scripts_folder), CASE(mistakes_in_a_list_name_the_file_the_line_and_the_cause),
      CASE(mistakes_in_naming_a_list_or_a_cell_are_explained), CASE(lists_are_taken_up_to_their_limits),
      CASE(play_has_room_for_a_long_list), CASE(games_and_new_describe_a_list), CASE(expect_and_precision_take_names))
