#include "games/concentration/concentration.h"

// --- perfect

static int perfect_choose(Seat *seat G_GNUC_UNUSED, const View *base) {
    const ConcentrationView *view = (const ConcentrationView *)base;
    int sure = sure_card(&view->shown, view);
    return G_UNLIKELY(sure) ? sure : view->unseen;
}

const Bot concentration_perfect = {
    .name = "perfect",
    .help = "Remembers everything. Takes a known pair if there is one; otherwise turns the first unseen card, then "
            "its known mate or the next unseen card.",
    .choose = perfect_choose,
};

// --- forgetful

enum { RECALL };

typedef struct {
    Memory memory;
    int *unknown; // the positions on the table that it does not remember
    int unknown_count;
    int *place; // by position: where it stands in `unknown`
} Forgetful;

static void forgetful_start(Seat *seat) {
    const Concentration *game = seat->plan->config;
    Forgetful *bot = seat->memory = table_memory(seat->table, sizeof *bot);
    bot->memory = memory_new(seat->table, game->cards, game->groups);
    bot->unknown = table_memory(seat->table, game->cards * sizeof *bot->unknown);
    bot->place = table_memory(seat->table, (game->cards + 1) * sizeof *bot->place);
    bot->unknown_count = game->cards;
    for (int place = 0; place < game->cards; place++) {
        bot->unknown[place] = place + 1;
        bot->place[place + 1] = place;
    }
}

static bool knows(const Forgetful *bot, int position) { return memory_status(&bot->memory, position) == KNOWN; }

static void strike_unknown(Forgetful *bot, int position) {
    int last = bot->unknown[--bot->unknown_count];
    bot->unknown[bot->place[position]] = last;
    bot->place[last] = bot->place[position];
}

static void forgetful_see(Seat *seat, const Event *event) {
    Forgetful *bot = seat->memory;
    if (event->kind == EVENT_TAKE) {
        const TakeEvent *taken = (const TakeEvent *)event;
        if (!knows(bot, taken->first)) strike_unknown(bot, taken->first);
        if (!knows(bot, taken->second)) strike_unknown(bot, taken->second);
        memory_take(&bot->memory, taken->first, taken->second, taken->group,
                    knows(bot, taken->first) + knows(bot, taken->second));
        return;
    }
    const ShowEvent *shown = (const ShowEvent *)event;
    if (knows(bot, shown->position) || !seat_chance(seat, seat->options[RECALL].number)) return;
    memory_learn(&bot->memory, shown->position, shown->group);
    strike_unknown(bot, shown->position);
}

static int forgetful_choose(Seat *seat, const View *base) {
    Forgetful *bot = seat->memory;
    const ConcentrationView *view = (const ConcentrationView *)base;
    int sure = sure_card(&bot->memory, view);
    if (sure) return sure;
    if (base->ask == ASK_FIRST || knows(bot, view->first)) return bot->unknown[seat_below(seat, bot->unknown_count)];
    int place = seat_below(seat, bot->unknown_count - 1);
    return bot->unknown[place + (place >= bot->place[view->first])];
}

const Bot concentration_forgetful = {
    .name = "forgetful",
    .help = "Like perfect, but remembers only some of the cards, and picks unknown ones at random.",
    .options =
        (const Param[]){
            {"recall", "Chance of remembering a card, for good, each time it is shown", "0.8", PARAM_CHANCE}, {0}},
    .start = forgetful_start,
    .see = forgetful_see,
    .choose = forgetful_choose,
};

// --- random

// Trying positions until one holds a card is quicker than listing those that do.
static int random_choose(Seat *seat, const View *base) {
    const ConcentrationView *view = (const ConcentrationView *)base;
    int position;
    do position = 1 + seat_below(seat, view->cards);
    while ((memory_status(&view->shown, position) == TAKEN || (base->ask == ASK_SECOND && position == view->first)) &&
           table_going(seat->table));
    return position;
}

const Bot concentration_random = {
    .name = "random", .help = "Turns any card, and never passes.", .choose = random_choose};

// On a uniform deal, the first unseen card is as good as any.
bool concentration_recall(const Player *player, Ratio *recall) {
    const Bot *bot = player->bot;
    *recall =
        bot == &concentration_forgetful ? player->options[RECALL].number : (Ratio){bot == &concentration_perfect, 1};
    return bot == &concentration_forgetful || bot == &concentration_perfect || bot == &concentration_random;
}
