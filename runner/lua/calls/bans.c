#include "runner/lua/calls/bans.h"

// Whether the action or the `ask` of a ban stands for this value of a script.
static bool ban_names(const Value *name, const Scalar *value) {
    if (value->tag == PACKED_INTEGER) return name->number.den && name->number.num == value->integer;
    return value->tag == PACKED_TEXT && strlen(name->text) == value->length &&
           memcmp(name->text, value->text, value->length) == 0;
}

bool bans_cover(const Value *bans, const Scalar *ask, const Scalar *action) {
    for (const Value *ban = bans->items; ban < bans->items + bans->count; ban++)
        if (ban_names(ban, action) && (!ban_ask(ban) || ban_names(ban_ask(ban), ask))) return true;
    return false;
}
