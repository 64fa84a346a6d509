// Has the crew play the positions that are waiting in a queue, while the walk takes in those before them. The walk
// gets just what its own stepper would have given.
#pragma once

#include "runner/solve/walk/walk.h"

typedef struct Preplay Preplay;

// It borrows the walk. If that has a sharer, it must be named, and its cells may change only after preplay_stop.
Preplay *preplay_new(Walk *walk, Sharer *sharer);
void preplay_free(Preplay *preplay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Preplay, preplay_free)

// As walk_enter, for one who enters all of the queue's positions in their order.
void preplay_enter(Preplay *preplay, Queue queue);

// Before the queue is emptied or left for another.
void preplay_stop(Preplay *preplay);
