#pragma once

#include <glib.h>
#include <stdbool.h>

// An array that grows without clearing, and whose data is never NULL.
static inline GArray *array_of(size_t element_size) { return g_array_sized_new(false, false, (guint)element_size, 1); }
