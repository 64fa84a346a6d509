// The mean of each metric of a chain, from how often each state is visited.
#pragma once

#include "runner/solve/answers/answers.h"
#include "runner/solve/model/components.h"

// In fractions if that is cheap enough, and else in doubles. False if even that is too much work.
bool chain_means(const Chain *chain, const Components *components, Answers *answers);
