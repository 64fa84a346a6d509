// Writes a set of files, all or none.
#pragma once

#include "runner/base/error.h"
#include "runner/present/report/page.h"

typedef struct Files Files;

// What was not put in place is removed with the arena.
Files *files_new(Arena *arena, const char *folder);

// Writes the text under a temporary name.
bool files_stage(Files *files, const char *name, const char *text, GError **error);

// As HTML and as Markdown, with its pictures and numbers.
bool files_stage_page(Files *files, const Page *page, GError **error);

bool files_commit(Files *files, GError **error);
