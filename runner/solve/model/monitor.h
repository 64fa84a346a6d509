// Lets another thread follow a solver's progress, cancel it, and learn why it halted.
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    PHASE_NONE,
    PHASE_EXPLORING,
    PHASE_MEANS,
    PHASE_FRACTIONS,
    PHASE_RANGES,
    PHASE_DISTRIBUTIONS,
    PHASE_BEST_PLAY,
    PHASE_PROOF,
    PHASE_BALANCING, // a game of hidden information; `gap` tells how far it has come
    PHASE_PRACTICE,  // of a bot that learns; `seconds_left` is an estimate, or 0
} Phase;

// All zeros is a fresh one. One thread at a time reports to it.
typedef struct {
    atomic_bool cancelled;
    int threads;    // that the work may use; 0 stands for 1
    char apart[64]; // every worker reads those, and one writes these all the time, so they share no line of the cache
    _Atomic int64_t positions; // followed so far
    _Atomic Phase phase;
    _Atomic double share; // of the phase that is done, where that is known; else 0
    _Atomic double gap, seconds_left;
} Monitor;

static inline bool monitor_going(const Monitor *monitor) {
    return !atomic_load_explicit(&monitor->cancelled, memory_order_relaxed);
}

static inline void monitor_count_position(Monitor *monitor) {
    atomic_store_explicit(&monitor->positions, atomic_load_explicit(&monitor->positions, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

static inline void monitor_set_share(Monitor *monitor, int done, int total) {
    atomic_store_explicit(&monitor->share, (double)done / total, memory_order_relaxed);
}

static inline void monitor_set_phase(Monitor *monitor, Phase phase) {
    monitor->phase = phase;
    monitor->share = 0;
}

// Why a game could not be explored to its end.
typedef struct {
    enum {
        HALT_NONE,
        HALT_FAULT,    // the game is broken
        HALT_DECLINED, // it is sound, but cannot be solved
        HALT_CANCELLED,
    } kind;
    char *message;
} Halt;

static inline void halt_clear(Halt *halt) { g_clear_pointer(&halt->message, g_free); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Halt, halt_clear)
