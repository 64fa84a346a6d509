// Whether a simulated mean is too far from a claimed one to be chance. docs/numbers.md gives the method.
#pragma once

#include "runner/engine/results.h"

typedef enum { VERDICT_PASSED, VERDICT_MISSED, VERDICT_UNCHECKED } Verdict;

typedef struct {
    double value, within; // the true mean is said to be this near to this value
    double least, most;   // the range of one trial's value
    double risk;          // the most that a true claim may be missed
} Claim;

Verdict tolerance_judge(const Row *simulated, Claim claim);
