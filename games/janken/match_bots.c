#include "games/janken/match.h"

static int random_choose(Seat *seat, const View *view) {
    return 1 + seat_below(seat, ((const MatchView *)view)->hands);
}

const Bot match_random = {.name = "random", .help = "Shows any hand, each equally likely.", .choose = random_choose};

static int equilibrium_choose(Seat *seat, const View *view G_GNUC_UNUSED) {
    const Match *match = seat->plan->config;
    const Circle *circle = &match->circle;
    int hand = mix_hand(match->unbeatable, seat_below(seat, match->unbeatable.count));
    bool has_twins = hand + circle->period <= circle->hands;
    return has_twins ? hand + circle->period * seat_below(seat, circle_twins(circle, hand)) : hand;
}

const Bot match_equilibrium = {
    .name = "equilibrium",
    .help = "Draws from a mix of hands that nobody can beat on average.",
    .choose = equilibrium_choose,
};

static int constant_choose(Seat *seat, const View *view G_GNUC_UNUSED) {
    return value_int(&seat->options[CONSTANT_HAND]);
}

const Bot match_constant = {
    .name = "constant",
    .help = "Always shows the same hand.",
    .options = (const Param[]){{"hand", "The hand that it shows", "1", PARAM_COUNT, .min = 1, .max = MAX_HANDS}, {0}},
    .choose = constant_choose,
};

bool match_bot_mix(const Match *match, const Player *player, Mix *mix) {
    if (player->bot == &match_random)
        *mix = (Mix){.first = 1, .count = match->circle.hands};
    else if (player->bot == &match_equilibrium)
        *mix = match->unbeatable;
    else if (player->bot == &match_constant)
        *mix = (Mix){.first = value_int(&player->options[CONSTANT_HAND]), .count = 1};
    else
        return false;
    return true;
}
