// Warns where a simulated interval may not allow for a rare value.
#pragma once

#include "runner/run/findings.h"
#include "runner/run/precision.h"

// Gives each metric one warning at most, and one for its difference. `exact` may be NULL; an interval that is seen to
// cover its exact value needs no warning.
void warn_of_rare_values(Findings *findings, const Point *point, const Sample *sample, const ResultSet *exact);
