// One batch is read while the next is played. A position that fails, or has very many transitions, is not recorded, and
// the walk plays it itself.
#include "runner/solve/walk/preplay.h"

#include "runner/base/array.h"
#include "runner/solve/model/jobs.h"
#include "runner/solve/model/sharer.h"
#include "runner/solve/outcomes/recording.h"

// In transitions. A helper's stepper costs about as much to make as the first.
enum { WORK_FOR_A_HELPER = 3000, JOB_WORK = 100, LEAST_BATCH = 4 * JOB_WORK, BATCH_FOR_A_WORKER = 24 * JOB_WORK };
enum { MOST_RECORDED = 16384, MOST_BYTES_IN_A_JOB = 8 << 20 };

typedef struct {
    Position position;
    bool is_recorded, is_decision;
    size_t first, end; // in its job's recording
    uint64_t read;     // by a sharer
} Entry;

typedef struct {
    Preplay *preplay;
    int first, end, grain; // in positions
    GArray *entries;
    GPtrArray *recordings; // by job
    Jobs jobs;
} PositionBatch;

struct Preplay {
    Walk *walk;
    Sharer *sharer;      // or NULL
    GPtrArray *steppers; // of the helpers
    PositionBatch batches[2], *ready, *coming;
    int64_t positions, transitions; // that have been entered, and of those
    bool has_entered;               // the walk is at one of them
    atomic_bool is_stopping;
};

static void free_recording(gpointer recording) { g_string_free(recording, true); }
static void free_stepper(gpointer stepper) { stepper_free(stepper); }

Preplay *preplay_new(Walk *walk, Sharer *sharer) {
    Preplay *preplay = g_new(Preplay, 1);
    *preplay = (Preplay){walk, sharer, g_ptr_array_new_with_free_func(free_stepper), .ready = preplay->batches,
                         preplay->batches + 1};
    for (int at = 0; at < 2; at++)
        preplay->batches[at] = (PositionBatch){preplay, .entries = array_of(sizeof(Entry)),
                                               g_ptr_array_new_with_free_func(free_recording)};
    return preplay;
}

void preplay_free(Preplay *preplay) {
    preplay_stop(preplay);
    for (int at = 0; at < 2; at++) {
        g_array_unref(preplay->batches[at].entries);
        g_ptr_array_unref(preplay->batches[at].recordings);
    }
    g_ptr_array_unref(preplay->steppers);
    g_free(preplay);
}

static bool record(Stepper *stepper, Entry *entry, GString *recording) {
    Decision decision;
    stepper->enter(stepper, &entry->position);
    entry->is_decision = stepper->decision && stepper->decision(stepper, &decision);
    if (entry->is_decision) record_decision(recording, &decision);
    g_auto(Halt) halt = {0};
    Transition transition;
    for (int count = 1; stepper->next(stepper, &transition, &halt); count++) {
        if (MAX(count, transition.outcomes) > MOST_RECORDED || recording->len > MOST_BYTES_IN_A_JOB) return false;
        record_transition(recording, &transition);
    }
    return halt.kind == HALT_NONE;
}

// The first worker joins in only between two positions, so it can use the walk's stepper.
static void play_job(void *context, int worker, int job) {
    const PositionBatch *batch = context;
    const Preplay *preplay = batch->preplay;
    Stepper *stepper = worker ? preplay->steppers->pdata[worker - 1] : preplay->walk->stepper;
    GString *recording = g_string_truncate(batch->recordings->pdata[job], 0);
    Entry *entry = &g_array_index(batch->entries, Entry, (size_t)job * batch->grain);
    for (const Entry *end = entry + MIN(batch->grain, batch->end - batch->first - job * batch->grain); entry < end;
         entry++) {
        if (preplay->is_stopping || !monitor_going(preplay->walk->monitor)) return;
        entry->first = recording->len;
        entry->is_recorded = record(stepper, entry, recording);
        entry->end = recording->len;
        if (preplay->sharer) entry->read = ((const Sharer *)stepper)->read;
        if (!entry->is_recorded) return;
    }
}

static void ready_helpers(const Preplay *preplay, int count) {
    const Stepper *own = preplay->walk->stepper;
    const Sharer *sharer = preplay->sharer;
    for (int at = 0; at < count; at++) {
        if (at == (int)preplay->steppers->len)
            g_ptr_array_add(preplay->steppers, sharer ? &sharer->copy(sharer)->base : own->copy(own));
        Stepper *stepper = preplay->steppers->pdata[at];
        stepper->may_omit_views = own->may_omit_views;
        if (sharer) ((Sharer *)stepper)->cells = sharer->cells;
    }
}

// It leaves some of those that wait, so that there is a batch to begin when this one is done.
static void begin_batch(Preplay *preplay, const Interner *positions, int first) {
    int workers = (int)MIN(count_workers(preplay->walk->monitor), 1 + preplay->transitions / WORK_FOR_A_HELPER);
    int64_t weight = 1 + preplay->transitions / (preplay->positions + 1), waiting = interner_count(positions) - first;
    if (waiting < 2 || waiting * weight < LEAST_BATCH || weight > MOST_RECORDED / 2 || !crew_has_room(workers)) return;
    int count = (int)MIN((waiting + 1) / 2, workers * (2 + BATCH_FOR_A_WORKER / weight));
    PositionBatch *batch = preplay->coming;
    batch->first = first;
    batch->end = first + count;
    batch->grain = (int)(1 + JOB_WORK / weight);
    batch->jobs = (Jobs){workers, (count + batch->grain - 1) / batch->grain, play_job, batch};
    g_array_set_size(batch->entries, (guint)count);
    for (int at = 0; at < count; at++)
        g_array_index(batch->entries, Entry, at) = (Entry){position_at(positions, first + at)};
    while ((int)batch->recordings->len < batch->jobs.count) g_ptr_array_add(batch->recordings, g_string_new(NULL));
    ready_helpers(preplay, workers - 1);
    crew_start(&batch->jobs);
}

static void finish_batch(Preplay *preplay) {
    PositionBatch *done = preplay->coming;
    crew_finish(&done->jobs);
    preplay->coming = preplay->ready;
    preplay->ready = done;
    preplay->coming->first = preplay->coming->end = 0;
}

static void count_last(Preplay *preplay) {
    if (!preplay->has_entered) return;
    preplay->has_entered = false;
    preplay->positions++;
    preplay->transitions += preplay->walk->outcomes;
}

void preplay_stop(Preplay *preplay) {
    count_last(preplay);
    preplay->is_stopping = true;
    if (preplay->coming->end) finish_batch(preplay);
    preplay->is_stopping = false;
    preplay->ready->first = preplay->ready->end = 0;
}

void preplay_enter(Preplay *preplay, Queue queue) {
    Walk *walk = preplay->walk;
    if (count_workers(walk->monitor) == 1 || !(walk->stepper->copy || preplay->sharer) || walk_is_metering(walk)) {
        walk_enter(walk, queue.positions, queue.current);
        return;
    }
    count_last(preplay);
    preplay->has_entered = true;
    if (preplay->coming->end && preplay->coming->first == queue.current) finish_batch(preplay);
    const PositionBatch *batch = preplay->ready;
    if (!preplay->coming->end) begin_batch(preplay, queue.positions, MAX(batch->end, queue.current + 1));
    int place = queue.current - batch->first;
    const Entry *entry = place >= 0 && queue.current < batch->end ? &g_array_index(batch->entries, Entry, place) : NULL;
    if (entry && entry->is_recorded) {
        char *bytes = ((GString *)batch->recordings->pdata[place / batch->grain])->str;
        walk_enter_recorded(walk, entry->position, entry->is_decision, bytes + entry->first, bytes + entry->end);
        if (preplay->sharer) preplay->sharer->read = entry->read;
    } else {
        walk_enter(walk, queue.positions, queue.current);
    }
}
