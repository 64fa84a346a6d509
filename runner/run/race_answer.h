// Puts the outcome of `find` into words.
#pragma once

#include "runner/store/runs.h"

// Takes over the places, of which there is at least one. `trials` is what the race took in all.
Ranking *race_answer(const Experiment *experiment, GArray *places, double trials);
