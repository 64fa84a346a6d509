// A person's race against the clock, and the sums that they missed.
#include "games/speed/round.h"

#include <math.h>

struct Trainer {
    Round *round;
    int person; // a seat
    int chances, played;
    RankSet missed[RANKS + 1][RANKS + 1]; // by the lower pile, then the higher
};

// Asks for a card, and runs the game's clock meanwhile.
static int await_card(const Trainer *trainer, double limit) {
    Round *round = trainer->round;
    const SpeedView *view = speed_view(round, trainer->person, ASK_CARD);
    double seconds;
    int action = table_race(round->table, trainer->person + 1, &view->base, limit, &seconds);
    if (!view->before_start) round->seconds += seconds;
    return action;
}

Trainer *speed_trainer_start(Round *round) {
    if (!table_is_person(round->table, 1) && !table_is_person(round->table, 2)) return NULL;
    Trainer *trainer = table_memory(round->table, sizeof *trainer);
    trainer->round = round;
    trainer->person = !table_is_person(round->table, 1);
    round->view.before_start = true;
    await_card(trainer, INFINITY);
    round->view.before_start = false;
    return trainer;
}

// The pile that the person named, if it takes the card. They are asked only where there is a choice.
static int choose_pile(const Trainer *trainer, int rank, int named) {
    SpeedView *view = speed_view(trainer->round, trainer->person, ASK_PILE);
    view->card = rank;
    if (!ranks_hold(view->takes[0] & view->takes[1], rank)) return ranks_hold(view->takes[1], rank);
    return (named ? named : table_ask(trainer->round->table, trainer->person + 1, &view->base)) - 1;
}

// True if the action played a card.
static bool act(Trainer *trainer, int action) {
    Round *round = trainer->round;
    if (action == PASS) return false;
    int card = action % WITH_PILE, named = action / WITH_PILE, rank = round->hands[trainer->person].shown[card - 1];
    const RankSet *takes = round->view.takes;
    if (!ranks_hold(named ? takes[named - 1] : takes[0] | takes[1], rank)) {
        table_say(round->table, "  %5.1f s  A mistake: %d does not go there. You are out until the piles change.",
                  round->seconds, rank);
        return false;
    }
    speed_lay(round, trainer->person, card, choose_pile(trainer, rank, named));
    trainer->played++;
    return true;
}

static void show_sums(const Round *round, RankSet ranks, int a, int b, const char *lead) {
    for (int rank = 1; rank <= RANKS; rank++)
        if (ranks_hold(ranks, rank))
            table_say(round->table, "%s%s", lead, speed_reason(&round->game->sums, rank, a, b).text);
}

// The person is in every race, since leaving them out would tell them that they hold nothing playable.
bool speed_trainer_race(Trainer *trainer) {
    Round *round = trainer->round;
    int bot = !trainer->person;
    int lower = MIN(round->piles[0], round->piles[1]), higher = MAX(round->piles[0], round->piles[1]);
    RankSet playable = speed_playable(round, trainer->person), *missed = &trainer->missed[lower][higher];
    trainer->chances += playable != 0;
    double start = round->seconds;
    double bot_takes = speed_playable(round, bot) ? table_wait(round->table, round->game->reaction[bot]) : INFINITY;

    int action;
    while ((action = await_card(trainer, bot_takes)) == TOO_SLOW) {
        if (!table_going(round->table) || speed_attempt(round, bot)) {
            *missed |= playable;
            return true;
        }
        bot_takes = INFINITY;
    }
    if (act(trainer, action)) return true;
    *missed |= playable;
    show_sums(round, playable, lower, higher, "           You missed: ");
    if (isinf(bot_takes)) return false;
    round->seconds = start + bot_takes;
    return speed_attempt(round, bot);
}

void speed_trainer_review(const Trainer *trainer) {
    table_say(trainer->round->table, "\nYou took %d of your %d chance%s to play.%s", trainer->played, trainer->chances,
              trainer->chances == 1 ? "" : "s", trainer->played < trainer->chances ? " You missed these:" : "");
    for (int lower = 1; lower <= RANKS; lower++)
        for (int higher = lower; higher <= RANKS; higher++) {
            char lead[32];
            g_snprintf(lead, sizeof lead, "  on %2d and %2d   ", lower, higher);
            show_sums(trainer->round, trainer->missed[lower][higher], lower, higher, lead);
        }
}
