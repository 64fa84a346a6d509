// Solves a loop by taking its members out one by one, in their order.
#pragma once

#include "runner/solve/equations/loops.h"

typedef struct Elimination Elimination;

// NULL if the arithmetic's work runs out, to which each term adds as its turn comes. The arithmetic must outlive it.
Elimination *elimination_new(const Loop *loop, Arithmetic *arithmetic, int work_for_a_term);
void elimination_free(Elimination *elimination);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elimination, elimination_free)

// As loop_visits, and as one column of loop_values. Fractions stop where their work runs out.
void elimination_visits(const Elimination *elimination, Number *visits);
void elimination_values(const Elimination *elimination, double *values, int stride);
