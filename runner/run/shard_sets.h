// Finds out which of a store's shards belong together.
#pragma once

#include "runner/store/merge.h"

// The experiment that a stored run was made from.
Experiment *experiment_of_run(Store *store, Arena *arena, int64_t run, const Game *const *games, GError **error);

// Joins sets of shards that do the same work, though their files or command lines are spelt or ordered differently.
bool shard_sets_join(Store *store, const Game *const *games, GError **error);
