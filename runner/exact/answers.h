// Exact values for one point.
#pragma once

#include "runner/engine/sheet.h"

// `wanted` is by series. A wanted series with no rows has a remark that says why.
Sheet *exact_solve(const Plan *plan, const bool *wanted);

// Likewise, but always by enumerating the rules.
Sheet *exact_enumerate(const Plan *plan, const bool *wanted);

// Each row of a sheet less the baseline's.
Sheet *exact_differences(const Plan *plan, const Sheet *sheet, const Plan *baseline_plan, const Sheet *baseline);

// For the enumerator, whose "metrics" include distributions.
struct Answers {
    const Plan *plan;
    const bool *wanted;
    bool *answered;
    Sheet *sheet;
    GString *digits;
};

// Marks a metric as solved even if it has no rows yet, so that its items are 0.
void answers_cover(Answers *answers, int metric);
