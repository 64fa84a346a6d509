// Lets another thread follow a solver's progress, and cancel it.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

// All zeros is a fresh one.
typedef struct {
    atomic_bool cancelled;
    _Atomic int64_t positions; // found so far
} Monitor;

static inline bool monitor_going(const Monitor *monitor) {
    return !atomic_load_explicit(&monitor->cancelled, memory_order_relaxed);
}
