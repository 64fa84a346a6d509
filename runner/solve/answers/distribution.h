// The chance of each value of a metric of a chain.
#pragma once

#include "runner/solve/answers/answers.h"
#include "runner/solve/model/components.h"

// Answers or declines the metric's distribution. Returns a fault to free if its values are not whole numbers.
char *chain_distribution(const Chain *chain, const Components *components, int metric, Answers *answers);
