// Text that nobody reads, as that of t:say. It is checked as if it were built, and its length is bounded.
#pragma once

#include "runner/lua/program/builtins.h"
#include "runner/lua/runtime/operations.h"

enum { LONGEST_NUMBER = 48, LONGEST_FREE_TEXT = 512 };

RT_INLINE bool rt_is_joinable(RtValue part) {
    return part.tag - TAG_INTEGER <= TAG_TEXT - TAG_INTEGER || part.tag == TAG_UNBUILT;
}

RT_INLINE uint64_t rt_length_bound(const Runtime *rt, RtValue part) {
    if (RT_LIKELY(rt_is_number(part))) return LONGEST_NUMBER;
    return part.tag == TAG_TEXT ? rt->texts[part.bits].length : part.tag == TAG_UNBUILT ? part.bits : LONGEST_NUMBER;
}

// A short text is covered by what each slot of the stack is reckoned at.
RT_INLINE RtValue rt_unbuilt(Runtime *rt, uint64_t length) {
    if (RT_UNLIKELY(length > LONGEST_FREE_TEXT)) rt_count_memory(rt, length);
    return rt_value(TAG_UNBUILT, length);
}

// Whether a value turns into text without a metamethod.
RT_INLINE bool rt_fits_text(RtValue value) {
    return rt_is_scalar(value) || value.tag == TAG_UNBUILT || (value.tag == TAG_TABLE && !rt_as_table(value)->meta);
}

RT_INLINE bool rt_meets(const Runtime *rt, RtValue value, RtNeed need) {
    if (need == NEED_JOINABLE) return rt_is_joinable(value);
    if (need == NEED_INTEGER || need == NEED_NUMBER)
        return need == NEED_INTEGER ? value.tag == TAG_INTEGER : rt_is_number(value);
    if (need == NEED_ANY_TEXT || value.tag != TAG_TEXT) return rt_fits_text(value);
    return __builtin_strlen(rt->texts[value.bits].bytes) == rt->texts[value.bits].length;
}

RT_INLINE RtValue rt_skip_tostring(Runtime *rt, RtValue value) {
    return rt_fits_text(value) ? rt_unbuilt(rt, rt_length_bound(rt, value))
                               : rt_globals_tostring(rt, (RtValue[]){value}, 1);
}

RtValue rt_skip_table_concat(Runtime *rt, const RtValue *arguments, int count);
