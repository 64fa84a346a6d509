// Makes every choice of a game that is played at random, to look ahead. As a rule each possible outcome is
// as likely as any other, which spreads the games more widely than their real chances would. A copy repeats the same
// choices.
#pragma once

#include "games/core/stream.h"

#include <glib.h>
#include <stdbool.h>

enum { GUIDE_PLACES = 4 };

// Long games of even choices all stay near the mean. Games that lean to one end, each by strengths of its own, fan out.
typedef enum { LEAN_NOWHERE, LEAN_TO_LAST, LEAN_TO_FIRST, LEAN_EITHER_WAY } Lean;

typedef struct Guide {
    Stream stream;
    bool takes_whole_steps; // the positions within a step are not wanted
    Lean lean;
    uint32_t strengths[2][GUIDE_PLACES]; // by the turn, and by the choice's place in its step; in units of 2^-32
    int turn;                            // the seat that last chose, or that has its turn if steps alternate
    bool goes_by_chance;                 // by the real ones; it must not lean
    int choices;                         // in this step
    double ways;                         // if it does not lean, the choices so far had a chance of at most 1 in this
} Guide;

static inline Guide guide_new(uint64_t game, bool takes_whole_steps, Lean lean) {
    Guide guide = {stream_open(0, game, STREAM_RULES), takes_whole_steps, lean, .ways = 1};
    for (int at = 0; lean && at < 2 * GUIDE_PLACES; at++)
        guide.strengths[at % 2][at / 2] = (uint32_t)stream_next(&guide.stream);
    return guide;
}

static inline int guide_choose(Guide *guide, int count) {
    uint32_t strength = guide->strengths[guide->turn & 1][MIN(guide->choices, GUIDE_PLACES - 1)];
    guide->choices++;
    guide->ways *= count;
    if (strength && (uint32_t)stream_next(&guide->stream) < strength)
        return guide->lean == LEAN_TO_LAST || (guide->lean == LEAN_EITHER_WAY && strength & 1) ? count - 1 : 0;
    return (int)stream_below(&guide->stream, (uint64_t)count);
}

// From 0 up to 1.
static inline double guide_real(Guide *guide) {
    guide->choices++;
    return (double)(stream_next(&guide->stream) >> 11) * 0x1p-53;
}

static inline int guide_decide(Guide *guide, int seat, int action_count) {
    guide->turn = seat;
    return guide_choose(guide, action_count);
}

// Whether play goes on through a position within a step. A step may have no end, so it does not for ever.
static inline bool guide_passes(const Guide *guide) {
    enum { MANY_CHOICES = 1000 };
    return guide && guide->takes_whole_steps && guide->choices < MANY_CHOICES;
}
