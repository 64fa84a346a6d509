// Carries the chance of each total through a chain, to the end of the game.
#pragma once

#include "runner/solve/answers/scatter.h"
#include "runner/solve/model/components.h"

// `amounts` are by list of rewards. A chain with loops needs doubles, and then some chance is `lost`: what is left in
// the loops, and totals too unlikely to carry along. False if it is too much work; the scatter is to clear either way.
bool chain_scatter(const Chain *chain, const Components *components, const int64_t *amounts, Arithmetic *arithmetic,
                   Scatter *at_end, double *lost);
