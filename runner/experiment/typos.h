// Slips of the keyboard that YAML reads as something else, or reports in its own terms.
#pragma once

#include "runner/experiment/node.h"

// What is wrong with the indent at the start of this text, or NULL. Sets the column, from 0.
const char *typo_in_indent(const char *text, int *column);

// Why this text, which looks like `key: value`, is not one; or NULL.
const char *typo_in_pair(const char *text);

// Fails if numbers in a list could as well be one number with a comma in it, as in [1,000] or [0,5, 0,7].
bool typo_check_commas(const Node *list, GError **error);
