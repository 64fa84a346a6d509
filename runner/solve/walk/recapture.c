// Chao's bound, from ecology. Let p0, p1 and p2 be the chances that no game, one game and two games meet some state.
// Whatever its own chance, p0 >= 2t p1 - 2t² p2 for any t, nearly. So the states that were met, plus 2t for each that
// one game met, less 2t² for each that two did, are on average no more than all there are. The states that come up
// often do not disturb that, as they do a count of meetings. How far the sum may stray is seen by leaving out each
// game.
#include "runner/solve/walk/recapture.h"

#include "runner/solve/walk/meetings.h"
#include "runner/solve/walk/walk.h"

#include <math.h>

enum { MANY = 4, LEAST_GAMES = 100 };

typedef struct {
    int last_game;
    uint8_t in_round, ever; // the games that have met it, up to MANY
} Catch;

typedef struct {
    guint first, end; // of its states
    double weight;    // of the games up to this one, for a pick
} Outing;

struct Recapture {
    Interner *met;
    GArray *catches; // by state
    GArray *states;  // of int: those of each game, without its own repeats
    GArray *games;   // of Outing
    guint earlier;   // games, before this round
};

Recapture *recapture_new(Interner *met) {
    Recapture *recapture = g_new(Recapture, 1);
    *recapture = (Recapture){met, g_array_new(false, true, sizeof(Catch)), g_array_new(false, false, sizeof(int)),
                             g_array_new(false, false, sizeof(Outing))};
    return recapture;
}

void recapture_free(Recapture *recapture) {
    g_array_unref(recapture->catches);
    g_array_unref(recapture->states);
    g_array_unref(recapture->games);
    g_free(recapture);
}

static Outing *game_at(const Recapture *recapture, guint game) {
    return &g_array_index(recapture->games, Outing, game);
}

static const Catch *catch_at(const Recapture *recapture, guint place) {
    return &g_array_index(recapture->catches, Catch, g_array_index(recapture->states, int, place));
}

void recapture_note(Recapture *recapture, Position state, int depth) {
    if (depth == 0) g_array_append_vals(recapture->games, &(Outing){recapture->states->len, recapture->states->len}, 1);
    int number = interner_number(recapture->met, state.bytes, state.size), game = (int)recapture->games->len;
    if (number == (int)recapture->catches->len) g_array_set_size(recapture->catches, (guint)number + 1);
    Catch *caught = &g_array_index(recapture->catches, Catch, number);
    if (caught->last_game == game) return;
    *caught = (Catch){game, MIN(caught->in_round + 1, MANY), MIN(caught->ever + 1, MANY)};
    g_array_append_val(recapture->states, number);
    game_at(recapture, (guint)game - 1)->end++;
}

// Bernstein's bound, with the variance that the jackknife gives, which errs upward.
static double count_surely(const Recapture *recapture, const double *counts, double met, double t) {
    double games = recapture->games->len - recapture->earlier, price = 2 * t * t * games / (games - 1);
    const double losses[MANY + 1] = {0, 1 + 2 * t, -2 * t - price, price}; // by a state's games, if one is left out
    double sum = 0, squares = 0, longest = 0;
    for (guint nth = recapture->earlier; nth < recapture->games->len; nth++) {
        const Outing *game = game_at(recapture, nth);
        double loss = 0;
        for (guint at = game->first; at < game->end; at++) loss += losses[catch_at(recapture, at)->in_round];
        longest = MAX(longest, game->end - game->first);
        sum += loss;
        squares += loss * loss;
    }
    return met + 2 * t * counts[1] - price * counts[2] - sqrt(2 * SURE * MAX(squares - sum * sum / games, 0)) -
           SURE * longest * (1 + 4 * t + price);
}

// The first t is the best for the mean. A smaller one strays less.
static Population count_round(const Recapture *recapture) {
    double counts[MANY + 1] = {0}, known = recapture->catches->len;
    for (guint state = 0; state < recapture->catches->len; state++)
        counts[g_array_index(recapture->catches, Catch, state).in_round]++;
    double met = known - counts[0], t = counts[1] / (2 * counts[2] + 2);
    Population population = {MAX(met + t * counts[1], known), known};
    for (int tries = 0; tries < 4 && recapture->games->len - recapture->earlier >= LEAST_GAMES; tries++) {
        double sure = count_surely(recapture, counts, met, t);
        population.sure = MAX(population.sure, sure);
        t *= 0.7;
    }
    return population;
}

// A game that others have hardly met was in a region where few have been.
static void weigh_games(Recapture *recapture) {
    double total = 0;
    for (guint nth = 0; nth < recapture->games->len; nth++) {
        Outing *game = game_at(recapture, nth);
        double alone = 0.5;
        for (guint at = game->first; at < game->end; at++) alone += catch_at(recapture, at)->ever == 1;
        double weight = alone / (game->end - game->first + 1);
        for (int times = 0; times < 3; times++) weight *= weight;
        game->weight = total += weight;
    }
}

Population recapture_end_round(Recapture *recapture) {
    Population population = count_round(recapture);
    weigh_games(recapture);
    recapture->earlier = recapture->games->len;
    for (guint state = 0; state < recapture->catches->len; state++)
        g_array_index(recapture->catches, Catch, state).in_round = 0;
    return population;
}

Position recapture_pick(const Recapture *recapture, Stream *stream) {
    guint low = 0, high = recapture->earlier - 1;
    double weight = (double)(stream_next(stream) >> 11) * 0x1p-53 * game_at(recapture, high)->weight;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (game_at(recapture, middle)->weight > weight)
            high = middle;
        else
            low = middle + 1;
    }
    const Outing *game = game_at(recapture, low);
    guint place = game->first + (guint)stream_below(stream, game->end - game->first);
    return position_at(recapture->met, g_array_index(recapture->states, int, place));
}
