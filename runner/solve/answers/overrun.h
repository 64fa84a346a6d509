// Holds the totals that loops add to against their declared ranges.
#pragma once

#include "runner/solve/answers/answers.h"
#include "runner/solve/model/chain.h"

// After chain_bounds. Returns a fault to free if games end outside a range often enough to show in an exact row.
char *chain_find_overrun(const Chain *chain, const Answers *answers);
