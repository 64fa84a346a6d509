#include "runner/solve/steps/decision_log.h"

#include "runner/base/packed.h"
#include "runner/solve/walk/walk.h"

#include <pthread.h>

// It is kept before anyone knows whether it will be wanted, so it must stay small.
enum { MOST_BYTES = 16 << 20 };

struct DecisionLog {
    pthread_mutex_t lock;
    atomic_bool is_spoiled;
    GString *bytes; // each position behind its size
    GArray *firsts; // of guint, by start
};

DecisionLog *decision_log_new(void) {
    DecisionLog *log = g_new(DecisionLog, 1);
    *log = (DecisionLog){.bytes = g_string_new(NULL), g_array_new(false, false, sizeof(guint))};
    pthread_mutex_init(&log->lock, NULL);
    return log;
}

void decision_log_free(DecisionLog *log) {
    pthread_mutex_destroy(&log->lock);
    g_string_free(log->bytes, true);
    g_array_unref(log->firsts);
    g_free(log);
}

size_t decision_log_memory(const DecisionLog *log) { return log->bytes->len + log->firsts->len * sizeof(guint); }

void decision_log_add(DecisionLog *log, int start, const Tapes *tapes, const Interner *positions, int decisions) {
    if (!decisions || log->is_spoiled) return;
    pthread_mutex_lock(&log->lock);
    if ((guint)start >= log->firsts->len) g_array_set_size(log->firsts, (guint)start + 1);
    g_array_index(log->firsts, guint, start) = (guint)log->bytes->len;
    for (int place = 1; place < tapes->last->size && log->bytes->len <= MOST_BYTES; place++) {
        if (!tapes->last->nodes[place]->seat) continue;
        Position position = position_at(positions, g_array_index(tapes->origins, int, place));
        packed_put_integer(log->bytes, (int64_t)position.size);
        memcpy(packed_extend(log->bytes, position.size), position.bytes, position.size);
        decisions--;
    }
    if (decisions || log->bytes->len > MOST_BYTES) log->is_spoiled = true;
    pthread_mutex_unlock(&log->lock);
}

bool decision_log_is_whole(const DecisionLog *log) { return !log->is_spoiled; }

LogCursor decision_log_open(const DecisionLog *log, int start) {
    return (LogCursor)log->bytes->str + g_array_index(log->firsts, guint, start);
}

Position decision_log_next(LogCursor *cursor) {
    size_t size = (size_t)packed_take_integer(cursor);
    *cursor += size;
    return (Position){*cursor - size, size};
}
