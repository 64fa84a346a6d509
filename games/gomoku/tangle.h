// The chance that none of some lines appears, counted exactly.
#pragma once

#include "games/gomoku/position.h"

typedef struct Tangle Tangle;

// All the questions to one tangle share its budget of states, and what it has counted so far.
Tangle *tangle_new(const Position *position, int64_t states);
void tangle_free(Tangle *tangle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tangle, tangle_free)

enum { NO_GIVEN_LINE = -1 };

typedef struct {
    int barred[COLOURS]; // so many of the position's first lines must not appear in this colour
    int given_line;      // and this one must appear,
    Colour given_colour; // in this colour
} Question;

// Gives the chance, times the product of all the stones' denominators. False once the budget is spent. Ask a cheap
// question first, since the order of the stones is chosen on it.
bool tangle_count(Tangle *tangle, Question question, mpz_ptr ways);
