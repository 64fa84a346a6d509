// Nodes to values, typed by the parameter that they are for.
#pragma once

#include "runner/base/exact.h"
#include "runner/experiment/node.h"

// Errors call the value by `name`.
bool value_read(Arena *arena, const Param *param, const char *name, const Node *node, Value *value, GError **error);

// Checks that a number is in the parameter's range and of its kind.
bool value_from_fraction(const Param *param, const char *name, const Node *node, mpq_srcptr number, Value *value,
                         GError **error);

// The number of a value; of a rounded one, the shortest decimal that gives its double.
Fraction value_fraction(const Value *value);

// For the file's own keys, which have no table.
bool read_count(const Node *node, const char *name, int64_t least, int64_t most, int64_t *count, GError **error);
bool read_real(const Node *node, const char *name, double *real, GError **error);

// What a parameter accepts, such as "a whole number from 1 to 64".
char *param_describe(const Param *param);

// The names in a table of parameters, ending with NULL. Only the list is to be freed.
const char **param_names(const Param *table);

// A word's first spelling.
char *param_word(const Param *param, int word);

typedef enum {
    STYLE_JSON, // numbers as the nearest double, and a card list as no more than a name for it
    STYLE_YAML, // exact, so that equal text means equal values; it reads back
} ValueStyle;

void value_append(GString *out, const Param *param, const Value *value, ValueStyle style);
char *value_text(const Param *param, const Value *value, ValueStyle style);

char *text_as_yaml(const char *text); // in quotes only where it needs them
bool value_equal(const Value *a, const Value *b);
