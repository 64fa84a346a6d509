// The bar that a long run shows on a terminal.
#pragma once

#include "runner/run/run.h"

void progress_show(const Progress *progress);
void progress_clear(void);
