#pragma once

#include "runner/store/store.h"

// Removes an experiment's runs and the work that no other run shares, and shrinks the file. Returns how many runs.
int64_t store_forget(Store *store, const char *experiment, GError **error);
