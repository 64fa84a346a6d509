#include "runner/lua/calls/bans.h"

// Whether the action or the `ask` of a ban stands for this value of a script.
static bool ban_names(const Value *name, const Scalar *value) {
    if (value->tag == PACKED_INTEGER) return name->number.den && name->number.num == value->integer;
    if (value->tag != PACKED_TEXT) return false;
    // Most names differ in their first byte, so this is quicker than the library's calls.
    size_t same = 0;
    while (same < value->length && name->text[same] && name->text[same] == value->text[same]) same++;
    return same == value->length && !name->text[same];
}

bool bans_cover(const Value *bans, const Scalar *ask, const Scalar *action) {
    for (const Value *ban = bans->items; ban < bans->items + bans->count; ban++)
        if (ban_names(ban, action) && (!ban_ask(ban) || ban_names(ban_ask(ban), ask))) return true;
    return false;
}
