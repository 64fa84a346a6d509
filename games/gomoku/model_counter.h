// A model counter: gives the exact chance that none of some lines appears.
#pragma once

#include "games/gomoku/position.h"

typedef struct ModelCounter ModelCounter;

// All the questions to one counter share its budget of states, and what it has counted so far.
ModelCounter *model_counter_new(const Position *position, int64_t states, const Answers *answers);
void model_counter_free(ModelCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelCounter, model_counter_free)

enum { NO_GIVEN_LINE = -1 };

typedef struct {
    int barred[COLOURS]; // so many of the position's first lines must not appear in this colour
    int given_line;      // and this one must appear,
    Colour given_colour; // in this colour
} Question;

// Gives the chance, times the product of all the stones' denominators. False once the budget is spent or the answers
// are cancelled. Ask a cheap question first, since the order of the stones is chosen on it.
bool model_counter_count(ModelCounter *counter, Question question, mpz_ptr ways);
