// Ctrl-C and SIGTERM, and waiting for a store that another program is writing to.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

// The signal that was caught, or 0.
extern atomic_int stop_signal;

// Between these, a first signal only sets stop_signal. A second ends the process at once; the store is whole either
// way.
void stopping_catch(void);
void stopping_release(void);

// For store_on_waiting. It tells of a long wait unless hushed, and ends it on a signal.
bool stopping_keep_waiting(const char *path, double seconds);
void stopping_hush(void);
