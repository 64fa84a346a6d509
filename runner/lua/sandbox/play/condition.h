// A Lua expression on the metrics of one trial, such as `turns > 12 and win(2) == 1`.
#pragma once

#include "runner/base/error.h"
#include "runner/table/table.h"

typedef struct Condition Condition;

// Errors start with the origin.
Condition *condition_new(const char *expression, const char *origin, const Game *game, GError **error);
void condition_free(Condition *condition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Condition, condition_free)

// For the trial that the table has just played. After an error it gives false, and can only be freed.
bool condition_holds(Condition *condition, const Table *table, GError **error);

// Something that the condition asked for and that none of those trials had, such as "seen(Baer)", to free; or NULL.
char *condition_never_seen(const Condition *condition);
