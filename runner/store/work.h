// Work that runs share: result sets of rows, and spans of trials. Both are found by a hash of what they depend on.
#pragma once

#include "runner/engine/results.h"
#include "runner/store/store.h"

typedef struct {
    char text[33]; // empty for none
} Hash;

Hash hash_of(const GString *identity);

bool store_has_results(Store *store, const Hash *key);
ResultSet *store_load_results(Store *store, const Hash *key, const Game *game); // or NULL
void store_put_results(Store *store, const Hash *key, const ResultSet *results);

// The trials from `first` up to but not including `last`.
typedef struct {
    uint64_t first, last;
} Span;

// The longest stored span among those that start earliest within `wanted`; an empty one at its end if there is none.
// Sets `tally` if it starts where `wanted` does.
Span store_find_span(Store *store, const Hash *work, Span wanted, GBytes **tally);

// It replaces the span with the same start that ends at `outgrown`, if that is not 0.
void store_put_span(Store *store, const Hash *work, Span span, uint64_t outgrown, GBytes *tally);
