#include "runner/cli/cli.h"

#include "runner/bots/optimal/bots.h"
#include "runner/bots/register.h"
#include "runner/cli/advice.h"
#include "runner/cli/terminal.h"
#include "runner/experiment/point.h"
#include "runner/table/endings.h"

#define NO_RESPONSE_TO_A_PERSON                                                                                        \
    "oddsmith play: best_response needs to know how its opponents play, and cannot know that of you; use optimal"

// What the seat got of a metric, and optionally what went to no seat.
static Wide total_of(const Table *table, const char *metric, int seat, bool with_common) {
    Wide total = 0;
    FOR_EACH_TOTAL (entry, &table->totals) {
        Key key = totals_key(&table->totals, entry);
        bool counts = key.item == seat || (with_common && key.item == NO_ITEM);
        if (counts && !entry->observations && strcmp(table->plan->game->metrics[entry->metric].name, metric) == 0)
            total += entry->amount;
    }
    return total;
}

static void tell_result(const Table *table, int seat) {
    const Game *game = table->plan->game;
    g_autofree char *aim = text_printable(game->metrics[game->aim.metric].name);
    Wide share = total_of(table, "win", seat, false);
    if (game->aim.is_declared && strcmp(aim, "win") != 0)
        printf("You end with %s = %.10g.\n", aim,
               (double)total_of(table, game->metrics[game->aim.metric].name, seat, true) / (double)FINE_PARTS);
    else if (plays_to_win(game) && table->plan->players > 1 && !winners_of_trial(table->plan, &table->totals))
        puts("Nobody wins.");
    else
        puts(share == FINE_PARTS ? "You win." : share ? "You share the win." : "You do not win this one.");
}

static int count_people(const Plan *plan) {
    int people = 0;
    for (int at = 0; at < plan->players; at++) people += plan->seats[at].bot == &person_bot;
    return people;
}

static bool has_secrets(const Game *game) { return !game->aim.is_open && game->screen->sharing != SCREEN_IS_OPEN; }

// A list of mistakes has the views and the choices of its seat.
static void tell_results(const Table *table) {
    bool are_several = count_people(table->plan) > 1;
    for (int seat = 1; seat <= table->plan->players; seat++) {
        if (!table_is_person(table, seat)) continue;
        if (are_several) printf("Seat %d: ", seat);
        tell_result(table, seat);
        if (person_advisors[seat] && !(are_several && has_secrets(table->plan->game)))
            advisor_print_mistakes(person_advisors[seat], table, seat);
    }
}

static int play_at(Invocation *call, const Plan *plan, int64_t seed) {
    g_auto(Halt) halt = {0};
    bool is_script = plan->game->kind == GAME_SCRIPT;
    if (plan->preparation && !prepare_in_sight(plan->preparation, &halt))
        return fail(&call->error, ERROR_INPUT, "%s", halt.message);
    printf("%s, seed %" G_GINT64_FORMAT "\n", plan->game->name, seed);
    for (int other = 0; other < plan->players; other++) printf("Seat %d: %s\n", other + 1, plan->seats[other].name);
    print_wrapped("", plan->game->screen->guide);
    print_wrapped("", is_script ? "Type hint to see what each action is worth, help to see this again, or quit to stop."
                                : "Type help to see this again, or quit to stop.");
    putchar('\n');

    g_autoptr(Table) table = table_new(plan);
    table->narrator = &terminal_narrator;
    stopping_catch();
    if (is_script) table_keep_choices(table);
    if (count_people(plan) > 1) person_hot_seat = hot_seat_new(table, has_secrets(plan->game));
    bool is_finished = table_play(table, (uint64_t)seed, 0);
    if (person_hot_seat) hot_seat_end(g_steal_pointer(&person_hot_seat), is_finished);
    table->narrator = &terminal_narrator;
    if (is_finished)
        tell_results(table);
    else if (table->failure)
        fail(&call->error, ERROR_FAILED, "%s", table->failure);
    else
        puts("The game is left unfinished.");
    return stop_signal ? EXIT_SIGNALLED + stop_signal : 0;
}

// From a list such as "1,3".
static bool seat_people(Invocation *call, const char *list, Player *players, int count) {
    g_autofree char *valid = g_utf8_make_valid(list, -1), *narrow = text_narrow(valid);
    g_auto(GStrv) numbers = g_strsplit(*narrow ? narrow : ",", ",", -1);
    for (char **number = numbers; *number; number++) {
        int64_t seat;
        if (!option_count(call, "seat", g_strstrip(*number), 1, count, &seat)) return false;
        if (players[seat - 1].bot == &person_bot)
            return fail(&call->error, ERROR_INPUT, "--seat: seat %d is named twice", (int)seat);
        players[seat - 1] = (Player){numbers[1] ? "a person" : person_bot.name, &person_bot, NULL};
    }
    return true;
}

static int take_seats(Invocation *call, const Experiment *experiment, const char *seats) {
    const Game *game = experiment->game;
    if (!game->bots) return fail(&call->error, ERROR_INPUT, "oddsmith play: %s has no players", game->name);
    if (experiment->points > 1)
        return fail(&call->error, ERROR_INPUT, "oddsmith play: --set takes one value here, not a sweep");
    g_autoptr(Point) point = point_new(experiment, 0, true, &call->error);
    if (!point) return 0;

    Player players[MAX_PLAYERS];
    memcpy(players, point->plan->seats, point->plan->players * sizeof *players);
    if (!seat_people(call, seats ? seats : "1", players, point->plan->players)) return 0;
    Refusal refusal = {0};
    g_autoptr(Plan) plan = plan_new_with_bots(&(Plan){game, point->values, point->plan->limits, true}, players,
                                              point->plan->players, &refusal);
    g_autofree char *reason = refusal.message;
    if (!plan) return fail(&call->error, ERROR_INPUT, "oddsmith play: %s", reason);
    if (game->screen->sharing == SCREEN_IS_FOR_ONE && count_people(plan) > 1)
        return fail(&call->error, ERROR_INPUT, "oddsmith play: %s is a race, so only one person can have the keyboard",
                    game->name);
    for (int at = 0; at < plan->players; at++)
        if (plan->seats[at].bot == &best_response_bot) return fail(&call->error, ERROR_INPUT, NO_RESPONSE_TO_A_PERSON);
    g_autoptr(Preparation) preparation = preparation_for(experiment, plan, FOR_PLAY);
    preparation_attach(preparation, plan);
    g_autoptr(Arena) arena = arena_new();
    for (int seat = 1; seat <= plan->players && game->kind == GAME_SCRIPT; seat++)
        if (plan->seats[seat - 1].bot == &person_bot) person_advisors[seat] = advisor_new(arena, experiment, plan);
    return play_at(call, plan, experiment->seed);
}

static int play(Invocation *call) {
    char **seed = &call->overrides[OVERRIDE_SEED];
    g_autofree char *against = NULL;
    g_auto(GStrv) seats = NULL;
    const GOptionEntry options[] = {
        TEXT_OPTION("against", &against, "A built-in bot or a script (default: random, in a Lua game)", "BOT"),
        LIST_OPTION("seat", &seats, "Your seat, or several people's, as in 1,2 (default: 1)", "N"),
        SET_OPTION(call, "Set a parameter or bot.option (repeatable)"),
        TEXT_OPTION("seed", seed, "The seed (default: a new one each time)", "N"),
        DB_OPTION(call),
        {0},
    };
    if (!parse_options(call, 1, 1, options)) return 0;
    if (!*seed) *seed = g_strdup_printf("%d", g_random_int_range(1, 1000000000));
    if (against && text_same(against, best_response_bot.name))
        return fail(&call->error, ERROR_INPUT, NO_RESPONSE_TO_A_PERSON);
    if (against) {
        g_autoptr(GString) set = g_string_new("seats=");
        text_append_json(set, against);
        guint count = call->sets ? g_strv_length(call->sets) : 0;
        call->sets = g_renew(char *, call->sets, count + 2);
        call->sets[count] = g_strdup(set->str);
        call->sets[count + 1] = NULL;
    }
    g_autoptr(Experiment) experiment = load_game(call, call->operands[0]);
    if (!experiment) return 0;
    experiment->gives_hints = true;
    shelving_open(call, experiment, experiment->game->name);
    g_autofree char *seat = seats ? g_strjoinv(",", seats) : NULL;
    int status = take_seats(call, experiment, seat);
    shelving_tell(experiment);
    return status;
}

const Command play_command = {"play", "GAME", "Play in the terminal, against bots or each other", play};
