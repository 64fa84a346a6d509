// The unseen cards of a game in each byte lane, as perfect bots know them. Each of the two forms lines the cards up, so
// that a draw is a place in the line. A group with an odd number of unseen cards has one that is known.
#pragma once

#include "games/concentration/concentration.h"
#include "games/core/draws.h"

// Masks that describe a new card.
typedef struct {
    Bytes mate_known;
    Bytes lucky; // it is the second of a move, and matches the first
} NewCard;

// --- Groups of up to four cards, in constant time

typedef struct {
    // The cards stand in the order of their groups' unseen counts: 1, 3, 2, 4. These are the places where the first
    // three runs end.
    Bytes ones_end, threes_end, twos_end;
    Bytes mates_from, mates; // the places of the latest card's unseen mates, if it had no known one
} Runs;

LANES_INLINE Runs runs_new(const Concentration *game) {
    int in_twos = 0;
    for (int group = 1; group <= game->groups; group++) in_twos += game->group_size[group] == 2 ? 2 : 0;
    return (Runs){bytes_all(BIAS), bytes_all(BIAS), bytes_all(in_twos + BIAS)};
}

LANES_INLINE NewCard runs_show(Runs *runs, Bytes place, Bytes second) {
    Bytes one = runs->ones_end > place, odd = runs->threes_end > place, not_four = runs->twos_end > place;
    Bytes lucky = second & (runs->mates > place - runs->mates_from);

    // The card's group moves to the run of its new count.
    Bytes one_or_three = not_four + not_four + 3, three_step = odd + odd - one;
    runs->ones_end += one + odd - not_four;
    runs->threes_end += one_or_three + three_step + three_step;
    runs->twos_end += one_or_three + not_four + not_four;

    // Groups of one count are alike, so a first card's mates can be the last of the ones or the first of the threes.
    runs->mates_from = runs->ones_end + not_four - bytes_all(BIAS);
    runs->mates = one_or_three ^ bytes_all(BIAS);
    return (NewCard){odd, lucky};
}

// --- Groups of any size, in time that grows with their number

enum { BANK = 8, MAX_BANKS = KERNEL_MAX_CARDS / 2 / BANK + 1 };

// The cards stand group by group.
typedef struct {
    Bytes ends[BANK];  // the place where each group ends
    Bytes odd, latest; // a bit for each group: it has a known card; the latest card was from it
} Bank;

LANES_INLINE void banks_start(Bank *banks, const Concentration *game) {
    for (int group = 0, end = 0; group < game->groups; group++) {
        Bank *bank = &banks[group / BANK];
        end += game->group_size[group + 1];
        bank->ends[group % BANK] = bytes_all(end + BIAS);
        bank->odd = bank->latest = bytes_all(0);
    }
}

LANES_INLINE NewCard banks_show(Bank *bank, int groups, Bytes place, Bytes second) {
    Bytes odd = {0}, same = {0}, not_found = bytes_all(-1);
    for (; groups > 0; groups -= BANK, bank++) {
        Bytes ending_later = {0};
#pragma GCC unroll 8
        for (int group = BANK - 1; group >= 0; group--) {
            if (group >= groups) continue;
            Bytes later = bank->ends[group] > place;
            bank->ends[group] += later;
            ending_later += ending_later - later;
        }
        Bytes hit = ending_later & -ending_later & not_found;
        not_found = ending_later == 0;
        odd |= bank->odd & hit;
        same |= bank->latest & hit;
        bank->odd ^= hit;
        bank->latest = hit;
    }
    return (NewCard){odd != 0, second & (same != 0)};
}
