// Views and reports show an experiment's latest finished run, which may not be the one that its reader has in mind.
#pragma once

#include "runner/store/store.h"

// Says which experiments have a later run that did not finish: those that the text names, or all for NULL.
void note_unfinished(Store *store, const char *text);
