// The numbers of series, for solvers in games/, which cannot see how the runner lays them out.
#include "runner/solve/answers/answers.h"

int answers_distribution(const Answers *answers, int metric) {
    return series_of(answers->plan->game, SERIES_DISTRIBUTION, metric);
}
