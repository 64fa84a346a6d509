#include "runner/solve/model/jobs.h"

typedef struct {
    const int *starts; // by component, as in Components
    int first, end;
    WorkerSpan *span;
    void *context;
} ComponentJobs;

static int first_from_place(const ComponentJobs *jobs, int place) {
    int low = jobs->first;
    for (int high = jobs->end; low < high;) {
        int middle = low + (high - low) / 2;
        if (jobs->starts[middle] < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Loops of one level differ widely in size, so a job has a stretch of places, and takes the components that begin
// there.
static void take_places(void *context, int worker, int first_place, int end_place) {
    const ComponentJobs *jobs = context;
    int first = first_from_place(jobs, first_place), end = first_from_place(jobs, end_place);
    if (first < end) jobs->span(jobs->context, worker, first, end);
}

void jobs_share_components(const Monitor *monitor, const Components *components, int first, int end, int states,
                           WorkerSpan *span, void *context) {
    const int *starts = components->starts;
    if (starts[end] - starts[first] <= states || end - first == 1)
        span(context, 0, first, end);
    else
        jobs_share(monitor, starts[first], starts[end], MAX(states, 1), take_places,
                   &(ComponentJobs){starts, first, end, span, context});
}
