#include "runner/base/items.h"

#include "runner/base/text.h"

#include <string.h>

static GMutex lock;
static GHashTable *numbers; // by name: its place in `names`, from 1
// An entry is set before its item is handed out and never changes, so reading takes no lock.
static const char *names[MOST_NAMES_IN_A_RUN];

const char *item_of_name(const char *text, size_t length, int64_t *item) {
    if (length > LONGEST_NAME) return "is longer than the limit of 200 bytes";
    if (!g_utf8_validate_len(text, length, NULL)) return "is not UTF-8 text";
    g_autofree char *name = g_strndup(text, length);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!numbers) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
    if (!number) {
        number = g_hash_table_size(numbers) + 1;
        if (number > MOST_NAMES_IN_A_RUN) return "is past the limit of 1,000,000 different names";
        names[number - 1] = name;
        g_hash_table_insert(numbers, g_steal_pointer(&name), GUINT_TO_POINTER(number));
    }
    *item = FIRST_NAME_ITEM + number - 1;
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
