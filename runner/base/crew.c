#include "runner/base/crew.h"

#include "runner/platform/system.h"

#include <glib.h>
#include <sched.h>

// Jobs can be as short as the waking of a thread, so one that waits looks so many times before it sleeps.
enum { LOOKS = 2000, TRIES_TO_LOCK = 100 };

static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted, left;
    Jobs *lists; // the oldest first
    atomic_uint postings;
    atomic_int busy; // of its threads
    int size;
} crew = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};

// The lock is held for far less time than it takes to sleep on it.
static void lock(void) {
    for (int tries = 0; tries < TRIES_TO_LOCK; tries++)
        if (pthread_mutex_trylock(&crew.lock) == 0) return;
    pthread_mutex_lock(&crew.lock);
}

static void unlock(void) { pthread_mutex_unlock(&crew.lock); }

static bool wants_help(const Jobs *jobs) { return jobs->threads > 1 && jobs->count > 0; }

static void work(Jobs *jobs, int worker) {
    for (int job; (job = jobs->next_job++) < jobs->count;) jobs->job(jobs->context, worker, job);
}

// These two begin and end with the lock held.

static void await_posting(void) {
    unsigned seen = crew.postings;
    unlock();
    for (int looks = 0; looks < LOOKS && crew.postings == seen; looks++) sched_yield();
    lock();
    while (crew.postings == seen) pthread_cond_wait(&crew.posted, &crew.lock);
}

static void help_with(Jobs *jobs) {
    int worker = ++jobs->helpers;
    jobs->helping++;
    unlock();
    crew.busy++;
    work(jobs, worker);
    crew.busy--;
    lock();
    if (--jobs->helping == 0) pthread_cond_broadcast(&crew.left);
}

static void *serve(void *nothing G_GNUC_UNUSED) {
    for (lock();;) {
        Jobs *jobs = crew.lists;
        while (jobs && (jobs->helpers + 1 == jobs->threads || jobs->next_job >= jobs->count)) jobs = jobs->next;
        if (jobs)
            help_with(jobs);
        else
            await_posting();
    }
    return NULL;
}

// Where the list of lists points to these jobs; for NULL, its end.
static Jobs **link_to(const Jobs *jobs) {
    Jobs **link = &crew.lists;
    while (*link != jobs) link = &(*link)->next;
    return link;
}

// It makes do with as many threads as the system gives it.
void crew_start(Jobs *jobs) {
    if (!wants_help(jobs)) return;
    lock();
    *link_to(NULL) = jobs;
    for (pthread_t thread; crew.size + 1 < MIN(jobs->threads, jobs->count + 1) && start_thread(&thread, serve, NULL);
         crew.size++)
        pthread_detach(thread);
    crew.postings++;
    pthread_cond_broadcast(&crew.posted);
    unlock();
}

void crew_finish(Jobs *jobs) {
    work(jobs, 0);
    if (!wants_help(jobs)) return;
    for (int looks = 0; looks < LOOKS && jobs->helping; looks++) sched_yield();
    lock();
    while (jobs->helping) pthread_cond_wait(&crew.left, &crew.lock);
    *link_to(jobs) = jobs->next;
    unlock();
}

bool crew_has_room(int threads) { return crew.busy + 1 < threads; }

void crew_run(int threads, int count, WorkerJob *job, void *context) {
    Jobs jobs = {MIN(threads, count), count, job, context};
    crew_start(&jobs);
    crew_finish(&jobs);
}

typedef struct {
    WorkerSpan *span;
    void *context;
    int first, end, grain;
} Spans;

static void take_span(void *context, int worker, int job) {
    const Spans *spans = context;
    int first = spans->first + job * spans->grain;
    spans->span(spans->context, worker, first, first + MIN(spans->grain, spans->end - first));
}

void crew_share(int threads, int first, int end, int grain, WorkerSpan *span, void *context) {
    crew_run(threads, (int)(((int64_t)end - first + grain - 1) / grain), take_span,
             &(Spans){span, context, first, end, grain});
}

void crew_await(const atomic_int *done, int count) {
    enum { LOOKS_BEFORE_YIELDING = 1000 };
    for (int looks = 0; *done < count;)
        if (looks < LOOKS_BEFORE_YIELDING)
            looks++;
        else
            sched_yield();
}
