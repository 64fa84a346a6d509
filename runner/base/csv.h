// Writes a line of CSV, field by field.
#pragma once

#include <glib.h>
#include <stdbool.h>

// `column` is the name of the field's column, or "" in the header.
void csv_append_text(GString *line, const char *text, const char *column);
void csv_end_field(GString *line, bool is_last);
