// Copies one store into another, as for the shards of a run.
#pragma once

#include "runner/base/arena.h"
#include "runner/store/store.h"

// Fails if the two stores give one name, in different letter case, to different things.
bool store_can_absorb(Store *store, Store *other, GError **error);

// Copies the runs and the work that this store lacks, in one transaction.
bool store_absorb(Store *store, Store *other, GError **error);

// The shards of one file, cut one way.
typedef struct {
    int64_t run; // one of them
    int shards;
    bool has_rival;  // the experiment has other shards that do not belong with these
    GArray *present; // of int, ascending: those that ran to their end
} ShardSet;

// Of ShardSet: those that no whole run has followed.
GArray *store_open_shard_sets(Store *store, Arena *arena);
