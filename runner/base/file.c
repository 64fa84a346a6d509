#include "runner/base/file.h"

#include "runner/base/limits.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// g_file_get_contents has no limit, and a pipe or a device has no size to check beforehand.
GBytes *file_read(const char *path, size_t limit, GError **error) {
    g_autofree char *bytes = g_malloc(limit + 1);
    FILE *file = path ? fopen(path, "rb") : stdin;
    size_t size = file ? fread(bytes, 1, limit + 1, file) : 0;
    int cause = !file || ferror(file) ? errno : 0;
    if (file && path) fclose(file);
    if (!path) path = "standard input";
    if (cause) return fail_null(error, ERROR_INPUT, "%s: %s", path, g_strerror(cause));
    if (size <= limit) return g_bytes_new(bytes, size);
    return fail_null(error, ERROR_INPUT, "%s: the file is larger than the limit of %zu MiB", path, limit >> 20);
}

char *file_read_text(const char *path, size_t limit, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, limit, error);
    return bytes ? decode_text(bytes, path ? path : "standard input", NULL, NULL, error) : NULL;
}

bool file_lies_within(const char *path, const char *folder) {
    g_autofree char *file = realpath(path, NULL), *root = realpath(folder, NULL);
    return file && root && g_str_has_prefix(file, root) && (strcmp(root, "/") == 0 || file[strlen(root)] == '/');
}

char *file_path_from(const char *folder, const char *path) {
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path),
                    *from = realpath(folder, NULL), *to = realpath(parent, NULL);
    if (g_path_is_absolute(path) || !from || !to) return g_canonicalize_filename(path, NULL);
    GString *route = g_string_new(NULL);
    while (!file_lies_within(to, from) && strcmp(to, from) != 0) {
        g_string_append(route, "../");
        *MAX(strrchr(from, '/'), from + 1) = '\0';
    }
    const char *below = to + strlen(from);
    below += *below == '/';
    g_string_append_printf(route, "%s%s%s", below, *below ? "/" : "", name);
    return g_string_free(route, false);
}

bool file_is_yaml(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".yaml") || g_str_has_suffix(lower, ".yml");
}

char *file_beside(const char *other, const char *name) {
    g_autofree char *folder = g_path_get_dirname(other);
    return strcmp(folder, ".") == 0 || g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

char *file_read_module(const char *path, const char *script, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return NULL;
    g_autofree char *folder = g_path_get_dirname(script);
    if (file_lies_within(path, folder)) return file_read_text(path, MAX_FILE_BYTES, error);
    return fail_null(error, ERROR_INPUT,
                     "a link takes %s outside the script's folder; require reads only from there and below", path);
}
