// Names, and text for people.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// In a function like printf: the text that its arguments make, to free.
#define format_arguments(format)                                                                                       \
    __extension__({                                                                                                    \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        char *formatted = g_strdup_vprintf(format, arguments);                                                         \
        va_end(arguments);                                                                                             \
        formatted;                                                                                                     \
    })

// What a typed name comes to once letter case, full-width forms and surrounding space are set aside.
char *text_fold(const char *text);
bool text_same(const char *a, const char *b);

// The index of a name as it is spelled, or else as it folds; or -1. The names end with NULL.
int text_find(const char *name, const char *const *names);

// Full-width letters, digits and punctuation as ASCII, without surrounding space. Unlike Unicode's compatibility
// forms it leaves superscripts alone, which would turn 10⁶ into 106.
char *text_narrow(const char *text);

// The index of the name that a wrong one was most likely meant to be; or -1 if none is near. The names end with NULL.
int text_nearest(const char *wrong, const char *const *names);

// Help with a wrong name: "did you mean 'players'?", or else the choices. The names end with NULL.
char *text_suggest(const char *wrong, const char *const *names);

// Whether text comes to a name with one letter added, dropped, changed or swapped, or none.
bool text_is_slip(const char *text, const char *name);

// At most one line of it, for quoting in a message.
char *text_excerpt(const char *text);

// Control characters written out as escapes, so that the text is safe in a terminal and stays on its line.
char *text_printable(const char *text);

int text_width(const char *text); // in terminal columns

void text_append_json(GString *out, const char *text); // as a JSON string

// Appends a space and a word for the shell, quoted if it needs to be, after an option that may be NULL.
void text_append_shell(GString *out, const char *option, const char *word);

// The command that does something with an experiment, given overrides like --seed=2, which end with NULL.
GString *command_line(const char *command, const char *file, const char *const *arguments);

// digits.c: short text that needs no freeing.
typedef struct {
    char text[40];
} Digits;

Digits digits_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
Digits digits_whole(int64_t number);
Digits digits_rounded(double value, int precision); // as %.*g
Digits digits_grouped(int64_t count);               // 1,000,000
Digits digits_shortest(double value);               // the fewest that read back as the same double
Digits digits_longest(double value); // more than a 64-bit fraction holds, so that they do not read back as exact

static inline const char *plural(int64_t count) { return count == 1 ? "" : "s"; }
