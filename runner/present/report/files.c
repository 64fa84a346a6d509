#include "runner/present/report/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <unistd.h>

// A file that goes has no staged one.
typedef struct {
    const char *staged, *target;
} Change;

struct Files {
    Arena *arena;
    const char *folder;
    GArray *changes;
};

// One that was put in place is gone already.
static void remove_staged(gpointer path) {
    g_unlink(path);
    g_free(path);
}

Files *files_new(Arena *arena, const char *folder) {
    return arena_copy(arena, Files, arena, folder, arena_array(arena, sizeof(Change)));
}

bool files_stage(Files *files, const char *name, const char *text, GError **error) {
    if (g_mkdir_with_parents(files->folder, 0777) != 0)
        return fail(error, ERROR_FAILED, "%s: %s", files->folder, g_strerror(errno));
    char *staged = g_strdup_printf("%s/.staged-%d-%u", files->folder, (int)getpid(), files->changes->len);
    arena_keep(files->arena, staged, remove_staged);
    const char *target = arena_own(files->arena, g_build_filename(files->folder, name, NULL));
    g_array_append_vals(files->changes, &(Change){staged, target}, 1);
    if (g_file_test(target, G_FILE_TEST_IS_DIR)) return fail(error, ERROR_FAILED, "%s: %s", target, g_strerror(EISDIR));
    return g_file_set_contents_full(staged, text, -1,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, error);
}

// Notes that a file must go. False if there is none.
static bool retire(Files *files, const char *name) {
    const char *path = arena_own(files->arena, g_build_filename(files->folder, name, NULL));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return false;
    g_array_append_vals(files->changes, &(Change){NULL, path}, 1);
    return true;
}

// Pictures and numbers that an earlier page had, and this one lacks, are removed.
static bool stage_attachments(Files *files, const Page *page, GError **error) {
    int pictures = 0, csvs = 0;
    FOR_EACH (const Block, block, page->blocks) {
        if (block->csv && !files_stage(files, csv_file(page, ++csvs), block->csv->str, error)) return false;
        for (guint nth = 0; block->figure && nth < figure_files(block->figure)->len; nth++) {
            const char *svg = g_array_index(figure_files(block->figure), char *, nth);
            if (!files_stage(files, picture_file(page, ++pictures), arena_format(page->arena, "%s\n", svg), error))
                return false;
        }
    }
    while (retire(files, picture_file(page, ++pictures))) continue;
    while (retire(files, csv_file(page, ++csvs))) continue;
    return true;
}

bool files_stage_page(Files *files, const Page *page, GError **error) {
    g_autofree char *html = page_html(page), *markdown = page_markdown(page);
    return stage_attachments(files, page, error) &&
           files_stage(files, arena_format(page->arena, "%s.html", page->name), html, error) &&
           files_stage(files, arena_format(page->arena, "%s.md", page->name), markdown, error);
}

bool files_commit(Files *files, GError **error) {
    FOR_EACH (const Change, change, files->changes)
        if (change->staged && g_rename(change->staged, change->target) != 0)
            return fail(error, ERROR_FAILED, "%s: %s", change->target, g_strerror(errno));
    FOR_EACH (const Change, change, files->changes)
        if (!change->staged) g_unlink(change->target);
    return true;
}
