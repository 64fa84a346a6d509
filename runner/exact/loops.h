// How often each state of a loop is visited. Both ways take how often each member is entered from outside, and leave
// the visits in its place. They fail when their work runs out, and then change nothing. In doubles, visits
// past 1e308 come out as infinity or NAN.
#pragma once

#include "runner/exact/arithmetic.h"
#include "runner/exact/components.h"

// `chances` are the chain's, as numbers.
bool loop_eliminate(const Component *component, const Number *chances, Arithmetic *arithmetic, Number *visits);

// In doubles, for loops so tangled that elimination fills in too much.
bool loop_iterate(const Component *component, const Number *chances, Arithmetic *arithmetic, Number *visits);
