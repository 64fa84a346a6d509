#include "runner/base/common_interner.h"

#include <pthread.h>

typedef struct CommonStrings {
    pthread_mutex_t lock;
    Interner *all;
} CommonStrings;

static void clear_strings(gpointer data) {
    CommonStrings *common = data;
    pthread_mutex_destroy(&common->lock);
    interner_free(common->all);
}

void common_interner_clear(CommonInterner *interner) {
    if (!interner->own) return;
    g_clear_pointer(&interner->own, interner_free);
    g_atomic_rc_box_release_full(interner->common, clear_strings);
}

void common_interner_begin(CommonInterner *interner, const CommonInterner *other) {
    common_interner_clear(interner);
    *interner = (CommonInterner){interner_new(),
                                 other ? g_atomic_rc_box_acquire(other->common) : g_atomic_rc_box_new0(CommonStrings)};
    if (other) return;
    pthread_mutex_init(&interner->common->lock, NULL);
    interner->common->all = interner_new();
}

// Adds a string, unless it is NULL, and takes in those that the partners have added.
static void catch_up(const CommonInterner *interner, const void *added, size_t added_size) {
    CommonStrings *common = interner->common;
    pthread_mutex_lock(&common->lock);
    if (added) interner_number(common->all, added, added_size);
    while (interner_count(interner->own) < interner_count(common->all)) {
        size_t size;
        const void *bytes = interner_bytes(common->all, interner_count(interner->own), &size);
        interner_number(interner->own, bytes, size);
    }
    pthread_mutex_unlock(&common->lock);
}

int common_interner_number(CommonInterner *interner, const void *bytes, size_t size) {
    int number;
    while ((number = interner_find(interner->own, bytes, size)) < 0) catch_up(interner, bytes, size);
    return number;
}

const void *common_interner_bytes(const CommonInterner *interner, int number, size_t *size) {
    if (number >= interner_count(interner->own)) catch_up(interner, NULL, 0);
    return interner_bytes(interner->own, number, size);
}
