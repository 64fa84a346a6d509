// Follows the strategy. It works the position out from the cards shown alone, so any opponent may have led there.
#include "games/concentration/strategy.h"

typedef struct {
    const Strategy *strategy;
    int *unseen_of, *unseen; // by group, and by slot
    int *run_ends;           // by unseen count: the suited slots that have no more
    bool *counted;           // by position on the table
    int position;
    bool stalls; // if the latest new card is the first of a move and has no known mate
} Optimal;

static void start(Seat *seat) {
    const Concentration *game = seat->plan->config;
    Optimal *bot = seat->memory = table_memory(seat->table, sizeof *bot);
    bot->counted = table_memory(seat->table, (game->cards + 1) * sizeof *bot->counted);
    bot->strategy = game->strategy;
    bot->unseen_of = table_memory(seat->table, (game->groups + 1) * sizeof *bot->unseen_of);
    bot->unseen = table_memory(seat->table, game->groups * sizeof *bot->unseen);
    for (int group = 1; group <= game->groups; group++)
        bot->unseen_of[group] = bot->unseen[group - 1] = game->group_size[group];
    bot->run_ends = table_memory(seat->table, (game->group_size[1] + 1) * sizeof *bot->run_ends);
    bot->run_ends[game->group_size[1]] = bot->strategy->suited;
    bot->position = bot->strategy->positions - 1;
}

static void count_new_card(Optimal *bot, int group) {
    const Strategy *strategy = bot->strategy;
    int unseen = bot->unseen_of[group]--, slot = 0, run = 0;
    bool is_joker = group > strategy->suited;
    for (; is_joker ? slot < strategy->suited : bot->unseen[slot] != unseen; run++)
        slot = bot->run_ends[bot->unseen[slot]];
    if (!is_joker) bot->run_ends[unseen - 1]++;
    bot->stalls = strategy->choices[bot->position] & choice_to_stall(run);
    bot->position = strategy_after(strategy, bot->position, slot, bot->unseen[slot]--);
}

static void see(Seat *seat, const Event *event) {
    Optimal *bot = seat->memory;
    const ShowEvent *shown = (const ShowEvent *)event;
    if (event->kind != EVENT_SHOW || bot->counted[shown->position]) return;
    bot->counted[shown->position] = true;
    count_new_card(bot, shown->group);
}

static int choose(Seat *seat, const View *base) {
    Optimal *bot = seat->memory;
    const ConcentrationView *view = (const ConcentrationView *)base;
    int sure = sure_card(&view->shown, view);
    if (sure) return sure;
    if (base->ask == ASK_FIRST && bot->strategy->choices[bot->position] & CHOICE_PASS) return PASS;
    if (base->ask == ASK_FIRST || !bot->stalls) return view->unseen;
    int known = 1;
    while (memory_status(&view->shown, known) != KNOWN || known == view->first) known++;
    return known;
}

const Bot concentration_optimal = {
    .name = "optimal",
    .help = "For two players. Takes known pairs at once, and plays for the greatest expected lead over an opponent "
            "who does the same: it may spend its second card on a known one, or pass.",
    .start = start,
    .see = see,
    .choose = choose,
    .shares_memory = true,
};
