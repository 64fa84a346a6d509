// Owns many small things that all end together.
#pragma once

#include <glib.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena); // the newest first
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

// Takes over an object, and returns it.
void *arena_keep(Arena *arena, void *object, GDestroyNotify destroy);

GString *arena_string(Arena *arena); // empty
const char *arena_format(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Never NULL, so that even an empty array has an end to loop to.
#define arena_zeros(arena, Type, count) ((Type *)arena_keep(arena, g_new0(Type, MAX(count, 1)), g_free))

static inline char *arena_text(Arena *arena, const char *text) { return arena_keep(arena, g_strdup(text), g_free); }

static inline GArray *arena_array(Arena *arena, size_t element_size) {
    return arena_keep(arena, g_array_new(TRUE, TRUE, (guint)element_size), (GDestroyNotify)g_array_unref);
}
