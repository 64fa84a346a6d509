#include "runner/solve/model/sharer.h"

#include "runner/base/crew.h"
#include "runner/base/packed.h"

enum { GRAIN = 1024, JOBS = 256, BATCH = GRAIN * JOBS }; // the first and last are in starts

typedef struct {
    Sharer **sharers; // by worker
    const Interner *starts;
    GString *joined[JOBS]; // each position behind its size
} Joining;

static void join_some(void *context, int worker, int first, int end) {
    Joining *joining = context;
    Sharer *sharer = joining->sharers[worker];
    GString *bytes = joining->joined[first % BATCH / GRAIN] = g_string_new(NULL);
    for (int start = first; start < end; start++) {
        Position position = sharer->join(sharer, interner_bytes(joining->starts, start, NULL));
        packed_put_integer(bytes, (int64_t)position.size);
        memcpy(packed_extend(bytes, position.size), position.bytes, position.size);
    }
}

static void number_joined(Interner *positions, const GString *bytes) {
    for (const uint8_t *at = (const uint8_t *)bytes->str, *end = at + bytes->len; at < end;) {
        size_t size = (size_t)packed_take_integer(&at);
        interner_number(positions, at, size);
        at += size;
    }
}

Interner *sharer_join_all(Sharer *sharer, const Interner *starts, int threads) {
    Interner *positions = interner_new();
    int count = interner_count(starts);
    threads = MIN(threads, 1 + count / GRAIN);
    g_autofree Sharer **sharers = g_new0(Sharer *, threads);
    for (int worker = 0; worker < threads; worker++) sharers[worker] = worker ? sharer->copy(sharer) : sharer;
    for (int first = 0; first < count; first += BATCH) {
        Joining joining = {sharers, starts};
        crew_share(threads, first, first + MIN(BATCH, count - first), GRAIN, join_some, &joining);
        for (int job = 0; job < JOBS && joining.joined[job]; job++) {
            number_joined(positions, joining.joined[job]);
            g_string_free(joining.joined[job], true);
        }
    }
    for (int worker = 1; worker < threads; worker++) sharer_free(sharers[worker]);
    return positions;
}
