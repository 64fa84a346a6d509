#include "runner/base/items.h"

#include "runner/base/text.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

// Names are found through a hash table with linear probing, which is never half full. A slot holds a place in `names`,
// from 1, or 0 while it is free. Both are written once, under the lock and the name first, so reading takes no lock.
enum { SLOT_BITS = 21 };
static _Atomic uint32_t slots[1 << SLOT_BITS];
static const char *names[MOST_NAMES_IN_A_RUN];
static uint32_t name_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Gives the name's place from 1 and its slot, or else 0 and the free slot where it belongs.
static uint32_t find_name(const char *text, size_t length, size_t *slot) {
    uint64_t hash = length;
    for (size_t at = 0; at < length; at++) hash = (hash ^ (uint8_t)text[at]) * 0x9e3779b97f4a7c15;
    for (*slot = hash >> (64 - SLOT_BITS);; *slot = (*slot + 1) % G_N_ELEMENTS(slots)) {
        uint32_t place = atomic_load_explicit(&slots[*slot], memory_order_acquire);
        if (!place || (strlen(names[place - 1]) == length && memcmp(names[place - 1], text, length) == 0)) return place;
    }
}

// Gives its place from 1, or 0 if there is no room. Another thread may have entered it meanwhile.
static uint32_t enter_name(const char *text, size_t length) {
    pthread_mutex_lock(&lock);
    size_t slot;
    uint32_t place = find_name(text, length, &slot);
    if (!place && name_count < MOST_NAMES_IN_A_RUN) {
        names[name_count] = g_strndup(text, length);
        place = ++name_count;
        atomic_store_explicit(&slots[slot], place, memory_order_release);
    }
    pthread_mutex_unlock(&lock);
    return place;
}

const char *item_of_name(const char *text, size_t length, int64_t *item) {
    if (length > LONGEST_NAME) return "is longer than the limit of 200 bytes";
    size_t slot;
    uint32_t place = find_name(text, length, &slot);
    if (!place && !g_utf8_validate_len(text, length, NULL)) return "is not UTF-8 text";
    if (!place) place = enter_name(text, length);
    if (!place) return "is past the limit of 1,000,000 different names";
    *item = FIRST_NAME_ITEM + place - 1;
    return NULL;
}

const char *item_name(int64_t item) { return names[item - FIRST_NAME_ITEM]; }

int item_compare_names(int64_t a, int64_t b) {
    if (item_is_name(a) && item_is_name(b)) return strcmp(item_name(a), item_name(b));
    return item_is_name(a) ? 1 : -1;
}

void item_append(GString *out, int64_t item) {
    g_autofree char *text =
        item_is_name(item) ? text_printable(item_name(item)) : g_strdup_printf("%" G_GINT64_FORMAT, item);
    g_string_append(out, text);
}
