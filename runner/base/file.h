#pragma once

#include "runner/base/error.h"

// A file that the user named, or standard input for NULL. One larger than the limit is refused without being read
// further.
GBytes *file_read(const char *path, size_t limit, GError **error);
