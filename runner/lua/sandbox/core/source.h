// What can be read from a script's text, where Lua keeps no record: the order of declarations, and their lines.
#pragma once

// A copy of the text, to free, with spaces in place of its comments and of what its strings hold. Lines and columns
// stay as they were.
char *source_code(const char *text);

// Where code first has `name =`, other than as a field of something else, such as `a.name =`; or else its end.
const char *source_find_assignment(const char *code, const char *name);

// Narrows code to the keys of the table that it gives this name, as in `metrics = {...}`: blanks the tables nested in
// that one, and returns its start. If there is no such table, it returns the code as it is.
const char *source_narrow_to_table(char *code, const char *name);

// How a text may call a method with a name as its first argument, from the least sure to the surest.
typedef enum { CALLS_NEVER, CALLS_WITH_ANY_NAME, CALLS_WITH_THIS_NAME } Calls;
Calls source_calls(const char *text, const char *code, const char *method, const char *name);

int source_line_at(const char *code, const char *place); // from 1

// The first line whose code matches a regular expression, or 0. A text that lacks the word is spared the search.
int source_find_line(const char *text, const char *word, const char *pattern);
