// Parameters, metrics, and the checks across them.
#include "games/concentration/strategy.h"

#include <math.h>

enum { MAX_CARDS = 20000, NO_SEAT = -1 };
enum { PLAYERS, RANKS, COPIES, JOKERS, MATCH, EXTRA_TURN, SHUFFLE, TIES };
typedef enum { MATCH_RANK, MATCH_RANK_AND_COLOUR, MATCH_COLOUR } Match;

static const Param params[] = {
    [PLAYERS] = {"players", "Players at the table", "2", PARAM_COUNT, .min = 1, .max = MAX_PLAYERS},
    [RANKS] = {"ranks", "Ranks in the deck, which holds up to 20,000 cards", "13", PARAM_COUNT, .min = 1,
               .max = MAX_CARDS},
    [COPIES] = {"copies", "Cards of each rank, half of them red", "4", PARAM_COUNT, .min = 1, .max = MAX_CARDS},
    [JOKERS] = {"jokers", "Jokers, which match each other", "2", PARAM_COUNT, .min = 0, .max = MAX_CARDS},
    [MATCH] = {"match", "What two cards must share to be a pair", "rank", PARAM_CHOICE,
               .words = (const char *const[]){"rank", "rank_and_colour|rank_and_color", "colour|color", NULL}},
    [EXTRA_TURN] = {"extra_turn", "Whether a player moves again after taking a pair", "true", PARAM_FLAG},
    [SHUFFLE] = {"shuffle", "naive_swap swaps each position of a new deck with any position, which is biased",
                 "uniform", PARAM_CHOICE, .words = (const char *const[]){"uniform", "naive_swap", NULL}},
    [TIES] = {"ties", "Whether a shared first place splits the win or gives it to the latest tied seat", "split",
              PARAM_CHOICE, .words = (const char *const[]){"split", "last_seat", NULL}},
    {0},
};

static const Metric metrics[] = {
    [PAIRS] = {"pairs", "Pairs taken", METRIC_COUNT, "seat"},
    [WIN] = WIN_METRIC,
    [TIE] = {"tie", "Chance that first place is shared", METRIC_CHANCE},
    [LEAD] = {"lead", "Seat 1's pairs less seat 2's", METRIC_COUNT},
    [TURNS] = {"turns", "Turns in a game, across all players", METRIC_COUNT},
    [MOVES] = {"moves", "Moves in a game, each turning two cards", METRIC_COUNT},
    [LUCKY] = {"lucky", "Pairs made of two cards never seen before", METRIC_COUNT},
    [FIRST_MOVE_MATCH] = {"first_move_match", "Chance that the first move finds a pair", METRIC_CHANCE},
    [PAIRS_BY_TURN] = {"pairs_by_turn", "Pairs taken in this turn", METRIC_COUNT, "turn", .open = true},
    [TURN_REACHED] = {"turn_reached", "Chance that the game reaches this turn", METRIC_CHANCE, "turn", .open = true},
    {0},
};

static const Kernel kernel = {KERNEL_VARIANTS(concentration_kernel), KERNEL_BLOCK};
static const Kernel forgetful_kernel = {KERNEL_VARIANTS(concentration_forgetful_kernel), FORGETFUL_BLOCK};
static const Kernel wide_kernel = {KERNEL_VARIANTS(concentration_wide_kernel), WIDE_BLOCK};
static const Kernel single_kernel = {KERNEL_VARIANTS(concentration_single_kernel), 1};

static int suited_groups(int ranks, Match match) {
    return match == MATCH_RANK ? ranks : match == MATCH_COLOUR ? 2 : 2 * ranks;
}

static bool check_deck(Plan *plan, int ranks, int copies, int jokers, Match match) {
    int64_t cards = (int64_t)ranks * copies + jokers;
    if (cards > MAX_CARDS)
        return plan_refuse(plan,
                           jokers > ranks * copies ? JOKERS
                           : copies > ranks        ? COPIES
                                                   : RANKS,
                           WHOLE_VALUE, "the deck has %" G_GINT64_FORMAT " cards, and the limit is 20,000", cards);
    if (jokers % 2)
        return plan_refuse(plan, JOKERS, WHOLE_VALUE, "jokers must be even, or one has no mate; not %d", jokers);
    if (copies % 2)
        return plan_refuse(plan, COPIES, WHOLE_VALUE, "copies must be even, %s; not %d",
                           match == MATCH_RANK ? "or a card of each rank has no mate" : "since half are red", copies);
    int group = ranks * copies / suited_groups(ranks, match);
    if (group % 2)
        return plan_refuse(plan, MATCH, WHOLE_VALUE,
                           "with %d ranks and %d copies this match makes groups of %d cards, and every group must be "
                           "even",
                           ranks, copies, group);
    return true;
}

// The first seat of the bot optimal, from 0; or NO_SEAT.
static int optimal_seat(const Plan *plan) {
    for (int seat = 0; seat < plan->players; seat++)
        if (plan->seats[seat].bot == &concentration_optimal) return seat;
    return NO_SEAT;
}

static bool check_optimal(Plan *plan, int ranks, int copies, int jokers, Match match) {
    int seat = optimal_seat(plan), groups = suited_groups(ranks, match);
    if (seat == NO_SEAT) return true;
    if (plan->players != 2)
        return plan_refuse(plan, SEATS_PARAM, seat, "the bot optimal is for 2 players, not %d", plan->players);
    double cost = strategy_cost(groups, ranks * copies / groups, jokers);
    if (isinf(cost))
        return plan_refuse(plan, SEATS_PARAM, seat, "this deck has too many positions for the bot optimal to work out");
    if (cost > (double)plan->limits.states)
        return plan_refuse(plan, SEATS_PARAM, seat,
                           "this deck is too large for the bot optimal, unless `limits: states` is raised to %.0f",
                           cost);
    return true;
}

// A new deck runs clubs, diamonds, hearts, spades, and then the same colours again.
static void sort_into_groups(Plan *plan, Concentration *game, Match match) {
    int suited = game->ranks * game->copies;
    game->groups = suited_groups(game->ranks, match) + (game->cards > suited);
    game->new_deck = plan_memory(plan, game->cards * sizeof *game->new_deck);
    game->group_size = plan_memory(plan, (game->groups + 1) * sizeof *game->group_size);
    for (int place = 0; place < game->cards; place++) {
        int rank = place % game->ranks, suit = place / game->ranks % 4, red = suit == 1 || suit == 2;
        int suited_group = match == MATCH_RANK ? rank : match == MATCH_COLOUR ? red : rank + red * game->ranks;
        int group = place < suited ? 1 + suited_group : game->groups;
        game->new_deck[place] = group << PLACE_BITS | place;
        game->group_size[group]++;
    }
    game->largest_group = MAX(game->group_size[1], game->group_size[game->groups]);
}

// The decisions that a game passes with a chance below 1e-25, if this is the best recall at the table.
static double most_steps(const Concentration *game, double recall) {
    // Any move finds a pair with at least the chance of a blind one, and Janson bounds a sum of such waits.
    double cards = game->cards, blind_moves = 0.35 * cards * cards + 116 * cards;
    // That seat has a chance to learn a card in each of its turns, and takes a pair in each once it knows them all.
    double turns = game->players * ((2 * cards + 120) / recall + cards);
    return 2 * fmin(blind_moves, turns + cards / 2);
}

// A kernel counts no steps, so it plays only where their budget cannot run out.
static const Kernel *choose_kernel(const Plan *plan, const Concentration *game) {
    bool in_bytes = game->cards <= KERNEL_MAX_CARDS, small_groups = game->largest_group <= SMALL_GROUP;
    bool uniform = game->shuffle == SHUFFLE_UNIFORM;
    if (plan->limits.steps < 2 * (int64_t)game->cards) return NULL;
    if (plan_all_seats(plan, &concentration_perfect))
        return in_bytes && uniform && (small_groups || game->groups <= KERNEL_MAX_LARGE_GROUPS) ? &kernel
                                                                                                : &wide_kernel;

    double best_recall = 0;
    for (const Player *seat = plan->seats; seat < plan->seats + plan->players; seat++) {
        Ratio recall;
        // The shuffle matters only to a bot that turns the cards in order.
        if (!concentration_recall(seat, &recall) || (seat->bot == &concentration_perfect && !uniform)) return NULL;
        best_recall = fmax(best_recall, (double)recall.num / (double)recall.den);
    }
    if ((double)plan->limits.steps < most_steps(game, best_recall)) return NULL;
    return in_bytes && small_groups && game->extra_turn ? &forgetful_kernel : &single_kernel;
}

static void shape_metrics(Plan *plan, const Concentration *game) {
    int pairs = game->cards / 2;
    // A perfect bot shows two new cards with every miss. Others are bounded by the budget of decisions alone.
    bool perfect = plan_all_seats(plan, &concentration_perfect);
    double most_moves = perfect ? 2.0 * pairs : (double)plan->limits.steps;
    Items seats = {1, game->players}, turns = {1, perfect ? game->cards : MIN(16 * game->cards, 4096)};
    Shape *shapes = plan->shapes;
    shapes[PAIRS] = (Shape){.items = seats, .most = pairs};
    shapes[WIN].items = seats;
    shapes[LEAD] = (Shape){.least = -pairs, .most = pairs, .absent = game->players == 1};
    shapes[TURNS] = shapes[MOVES] = (Shape){.least = 1, .most = most_moves};
    shapes[LUCKY] = (Shape){.most = pairs};
    shapes[PAIRS_BY_TURN] = (Shape){.items = turns, .most = game->extra_turn ? pairs : 1};
    shapes[TURN_REACHED].items = turns;
}

static bool prepare(Plan *plan) {
    const Value *values = plan->params;
    int ranks = value_int(&values[RANKS]), copies = value_int(&values[COPIES]), jokers = value_int(&values[JOKERS]);
    Match match = (Match)values[MATCH].word;
    if (!check_deck(plan, ranks, copies, jokers, match) || !plan_seat(plan, value_int(&values[PLAYERS])) ||
        !check_optimal(plan, ranks, copies, jokers, match))
        return false;

    Concentration *game = plan_memory(plan, sizeof *game);
    *game = (Concentration){
        .players = plan->players,
        .ranks = ranks,
        .copies = copies,
        .cards = ranks * copies + jokers,
        .extra_turn = value_int(&values[EXTRA_TURN]),
        .shuffle = (Shuffle)values[SHUFFLE].word,
        .ties = (Ties)values[TIES].word,
        .seats = plan->seats,
    };
    plan->config = game;
    plan->actions = game->cards + 1;
    shape_metrics(plan, game);
    if (plan->checking) return true;

    sort_into_groups(plan, game, match);
    if (optimal_seat(plan) != NO_SEAT) game->strategy = strategy_new(plan, game);
    plan->kernel = choose_kernel(plan, game);
    return true;
}

const Game concentration_game = {
    .name = "concentration",
    .help = "Turn two cards; a pair is yours and you move again.",
    .revision = 1,
    .params = params,
    .metrics = metrics,
    .prepare = prepare,
    .play = concentration_play,
    .solve = concentration_solve,
    .bots = (const Bot *const[]){&concentration_perfect, &concentration_forgetful, &concentration_optimal,
                                 &concentration_random, NULL},
    .asks = concentration_asks,
    .events = concentration_events,
    .screen = &concentration_screen,
    .small_points =
        (const char *const[]){
            "{ranks: 1, copies: 2, jokers: 0}",
            "{ranks: 4, copies: 2, jokers: 0, players: 1}",
            "{ranks: 2, copies: 4, jokers: 2, players: 3}",
            "{ranks: 2, copies: 4, jokers: 0, match: rank_and_colour, ties: last_seat}",
            "{ranks: 3, copies: 4, jokers: 0, match: colour, players: 4}",
            "{ranks: 2, copies: 4, jokers: 2, extra_turn: false, players: 3}",
            "{ranks: 3, copies: 2, jokers: 2, extra_turn: false, players: 7, ties: last_seat}",
            "{ranks: 5, copies: 2, jokers: 0, seats: optimal}",
            "{ranks: 2, copies: 4, jokers: 4, seats: optimal}",
            "{ranks: 3, copies: 2, jokers: 4, seats: optimal, extra_turn: false}",
            NULL,
        },
    .edge_points =
        (const char *const[]){
            "{players: 1}",
            "{players: 3, ties: last_seat}",
            "{players: 64, jokers: 0}",
            "{players: 6, match: rank_and_colour}",
            "{jokers: 4}",
            "{jokers: 6}",
            "{match: colour}",
            "{extra_turn: false}",
            "{shuffle: naive_swap, ranks: 2, copies: 2}",
            "{ranks: 127, copies: 2, jokers: 0, players: 5}",
            "{ranks: 128, copies: 2, jokers: 0, players: 5}",
            "{ranks: 63, copies: 4, jokers: 2, players: 5}",
            "{ranks: 64, copies: 4, jokers: 2, players: 3, extra_turn: false}",
            "{ranks: 31, copies: 2, jokers: 6}",
            "{ranks: 32, copies: 2, jokers: 6, ties: last_seat}",
            "{shuffle: naive_swap, ranks: 16, copies: 2, jokers: 0}",
            "{shuffle: naive_swap, ranks: 16, copies: 2, players: 1}",
            "{ranks: 9, copies: 2, jokers: 8, players: 64, extra_turn: false}",
            "{ranks: 4, seats: [forgetful, random]}",
            "{ranks: 6, players: 3, seats: [perfect, forgetful], forgetful.recall: 1/3, ties: last_seat}",
            "{ranks: 9, copies: 2, players: 1, seats: forgetful}",
            "{ranks: 3, jokers: 6, seats: forgetful}",
            "{ranks: 4, seats: forgetful, shuffle: naive_swap}",
            "{ranks: 4, seats: [perfect, forgetful], shuffle: naive_swap}",
            "{ranks: 5, players: 3, seats: [perfect, forgetful, random], extra_turn: false}",
            "{seats: optimal}",
            NULL,
        },
};
