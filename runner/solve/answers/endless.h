// Chains in which play can go on for ever.
#pragma once

#include "runner/solve/answers/answers.h"
#include "runner/solve/model/components.h"

// Opens each loop that nothing leads out of, so that play ends after one round of it, and finds the components anew.
// Gives, by state, whether it lay in such a loop; or NULL if there is none.
bool *chain_cut_endless(Chain *chain, Components *components);

// For a chain that was cut so. Notes the chance of endless play, and declines each metric that such play adds to. Gives
// what is still wanted, by series.
bool *answers_note_endless(Answers *answers, const Chain *chain, const Components *components, const bool *is_endless);
