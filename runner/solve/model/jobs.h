// Hands a solver's jobs to the crew, on as many threads as its monitor allows.
#pragma once

#include "runner/base/crew.h"
#include "runner/solve/model/components.h"

// The workers are numbered from 0 up to this.
static inline int count_workers(const Monitor *monitor) { return MAX(monitor->threads, 1); }

static inline void jobs_share(const Monitor *monitor, int first, int end, int grain, WorkerSpan *span, void *context) {
    crew_share(monitor->threads, first, end, grain, span, context);
}

// Likewise for components, of which a job takes about so many states, or one that is larger.
void jobs_share_components(const Monitor *monitor, const Components *components, int first, int end, int states,
                           WorkerSpan *span, void *context);
