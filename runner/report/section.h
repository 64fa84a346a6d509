// A section of a report on a page.
#pragma once

#include "runner/base/section.h"
#include "runner/report/page.h"
#include "runner/store/read_runs.h"

// `number` counts from 1. Errors name the section.
bool section_add(Page *page, Store *store, const Section *section, int number, GError **error);

// Whether the query can run and has the columns that the section names.
bool section_check(Store *store, const Section *section, int number, GError **error);

// Of Section: what to show of a run whose file has no `report`, from the shape of its results.
GArray *default_sections(Arena *arena, Store *store, const StoredRun *run);
