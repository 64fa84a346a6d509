// A user's files.
#pragma once

#include "runner/base/error.h"

// A file that the user named, or standard input for NULL. One larger than the limit is refused without being read
// further.
GBytes *file_read(const char *path, size_t limit, GError **error);

// Likewise, as the text that decode_text makes of it where no encoding can be stated.
char *file_read_text(const char *path, size_t limit, GError **error);

// Whether a file that exists lies in this folder or below it, once links and ".." are followed.
bool file_lies_within(const char *path, const char *folder);

bool file_is_yaml(const char *path); // by its name
// A path from the folder of another file. The working folder is left unnamed.
char *file_beside(const char *other, const char *name);

// The text of a module, which must lie within the folder of this script. NULL with no error if there is no such file.
char *file_read_module(const char *path, const char *script, GError **error);

// How to name a file from within a folder that exists, to free. A path from the root stays one.
char *file_path_from(const char *folder, const char *path);

// decode.c: the one place where the bytes of a user's file become text. Nothing is guessed.
// Whether this names an encoding of text, such as shift_jis or windows-1251.
bool encoding_is_known(const char *name);

#define ENCODING_EXAMPLES "shift_jis, gbk, windows-1251 or windows-1252"

// The bytes as UTF-8, with \n for every kind of line end and with no byte-order mark. They are read as such a mark
// says, or else in `encoding`, which is a known one or NULL for UTF-8. If they do not fit, the error gives their
// place. `option` is how the user could state an encoding, or NULL where there is no way to.
char *decode_text(GBytes *bytes, const char *path, const char *encoding, const char *option, GError **error);
