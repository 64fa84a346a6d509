// What a run has to say beside its rows, kept short however many points say it.
#pragma once

#include "runner/experiment/point.h"
#include "runner/store/runs.h"

typedef struct Findings Findings;

Findings *findings_new(void);
void findings_free(Findings *findings);

// Said of one point, or of the whole run where the point is NULL.
void findings_add(Findings *findings, FindingKind kind, const Point *point, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

// Said once, however many points it holds for.
void findings_add_once(Findings *findings, FindingKind kind, const Point *point, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

// Said once for a topic, in the words of the point that gave it the most weight.
void findings_add_weighed(Findings *findings, FindingKind kind, const Point *point, const char *topic, double weight,
                          const char *text);

// Of Finding, by kind and then by point.
GArray *findings_list(Findings *findings, int points);
