#include "games/game.h"

static int choose(Seat *seat, const View *view) {
    Ints legal = seat_legal(seat, view);
    bool ends_with_pass = seat->plan->game->asks[view->ask].may_pass && legal.at[legal.count - 1] == 0;
    int choices = legal.count > 1 && ends_with_pass ? legal.count - 1 : legal.count;
    return legal.at[seat_below(seat, choices)];
}

const Bot random_bot = {.name = "random", .help = "Picks any legal action.", .choose = choose};
