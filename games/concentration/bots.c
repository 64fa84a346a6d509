#include "games/concentration/memory.h"

// --- perfect

static void perfect_start(Seat *seat) {
    seat->memory = table_memory(seat->table, sizeof(Memory));
    memory_start(seat->memory, seat);
}

static void perfect_see(Seat *seat, const Event *event) { memory_see(seat->memory, event); }

static int perfect_choose(Seat *seat, const View *view) {
    const Memory *memory = seat->memory;
    int sure = memory_sure_card(memory, view);
    return G_UNLIKELY(sure) ? sure : memory->unseen;
}

const Bot concentration_perfect = {
    .name = "perfect",
    .help = "Remembers everything. Takes a known pair if there is one; otherwise turns the first unseen card, then "
            "its known mate or the next unseen card.",
    .start = perfect_start,
    .see = perfect_see,
    .choose = perfect_choose,
    .shares_memory = true,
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
    memory_start(&bot->memory, seat);
    bot->unknown = table_memory(seat->table, game->cards * sizeof *bot->unknown);
    bot->place = table_memory(seat->table, (game->cards + 1) * sizeof *bot->place);
    bot->unknown_count = game->cards;
    for (int place = 0; place < game->cards; place++) {
        bot->unknown[place] = place + 1;
        bot->place[place + 1] = place;
    }
}

static void strike_unknown(Forgetful *bot, int position) {
    int last = bot->unknown[--bot->unknown_count];
    bot->unknown[bot->place[position]] = last;
    bot->place[last] = bot->place[position];
}

static void forgetful_see(Seat *seat, const Event *event) {
    Forgetful *bot = seat->memory;
    if (event->kind == EVENT_TAKE) {
        const TakeEvent *taken = (const TakeEvent *)event;
        if (!memory_holds(&bot->memory, taken->first)) strike_unknown(bot, taken->first);
        if (!memory_holds(&bot->memory, taken->second)) strike_unknown(bot, taken->second);
        memory_drop_pair(&bot->memory, taken);
        return;
    }
    const ShowEvent *shown = (const ShowEvent *)event;
    if (!memory_holds(&bot->memory, shown->position) && seat_chance(seat, seat->options[RECALL].number)) {
        memory_learn(&bot->memory, shown);
        strike_unknown(bot, shown->position);
    } else {
        memory_glance(&bot->memory, shown);
    }
}

static int forgetful_choose(Seat *seat, const View *base) {
    Forgetful *bot = seat->memory;
    const ConcentrationView *view = (const ConcentrationView *)base;
    int sure = memory_sure_card(&bot->memory, base);
    if (sure) return sure;
    if (base->ask == ASK_FIRST || memory_holds(&bot->memory, view->first))
        return bot->unknown[seat_below(seat, bot->unknown_count)];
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
    while ((view->spots[position] == TAKEN || (base->ask == ASK_SECOND && position == view->first)) &&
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
