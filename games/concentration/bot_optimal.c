// Follows the strategy. It works the position out from the cards shown alone, so any opponent may have led there.
#include "games/concentration/memory.h"
#include "games/concentration/strategy.h"

typedef struct {
    Memory memory;
    const Strategy *strategy;
    int *unseen_of, *unseen; // by group, and by slot
    int position;
    bool stalls; // if the latest new card is the first of a move and has no known mate
} Optimal;

static void start(Seat *seat) {
    const Concentration *game = seat->plan->config;
    Optimal *bot = seat->memory = table_memory(seat->table, sizeof *bot);
    memory_start(&bot->memory, seat);
    bot->strategy = game->strategy;
    bot->unseen_of = table_memory(seat->table, (game->groups + 1) * sizeof *bot->unseen_of);
    bot->unseen = table_memory(seat->table, game->groups * sizeof *bot->unseen);
    for (int group = 1; group <= game->groups; group++)
        bot->unseen_of[group] = bot->unseen[group - 1] = game->group_size[group];
    bot->position = bot->strategy->positions - 1;
}

static void count_new_card(Optimal *bot, int group) {
    const Strategy *strategy = bot->strategy;
    int unseen = bot->unseen_of[group]--, slot = 0, run = 0;
    while (group > strategy->suited ? slot < strategy->suited : bot->unseen[slot] != unseen)
        run += strategy_starts_run(strategy, bot->unseen, ++slot);
    bot->stalls = strategy->choices[bot->position] & choice_to_stall(run);
    bot->position = strategy_after(strategy, bot->position, slot, bot->unseen[slot]--);
}

static void see(Seat *seat, const Event *event) {
    Optimal *bot = seat->memory;
    const ShowEvent *shown = event->kind == EVENT_SHOW ? (const ShowEvent *)event : NULL;
    if (shown && !memory_holds(&bot->memory, shown->position)) count_new_card(bot, shown->group);
    memory_see(&bot->memory, event);
}

static int choose(Seat *seat, const View *base) {
    Optimal *bot = seat->memory;
    const ConcentrationView *view = (const ConcentrationView *)base;
    int sure = memory_sure_card(&bot->memory, base);
    if (sure) return sure;
    if (base->ask == ASK_FIRST && bot->strategy->choices[bot->position] & CHOICE_PASS) return PASS;
    if (base->ask == ASK_FIRST || !bot->stalls) return bot->memory.unseen;
    int known = 1;
    while (view->spots[known] != SEEN || known == view->first) known++;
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
