// A *bare* strategy is what play needs of one that was found on a whole graph: its situations, and the views and events
// by which a seat finds them. That is a small part of the graph, so it can be kept in the store. It serves trials and
// hints, but no exact answer, no listing, and nothing that looks for the very position.
#pragma once

#include "runner/solve/strategy/strategy.h"

// The options' values and losses are kept only if they are asked for.
void bare_strategy_write(const Strategy *strategy, bool with_values, GString *bytes);

// NULL if the bytes are not such.
Strategy *bare_strategy_read(const Plan *plan, GBytes *bytes);
