#include "runner/script/numbers.h"

#include "runner/base/exact.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool find_parameter(const Value *values, int count, double real, Ratio *exact) {
    for (const Value *value = values; value < values + count; value++) {
        if (value->is_list && find_parameter(value->items, value->count, real, exact)) return true;
        if (value->is_list || value->number.den < 2 || exact_ratio_real(value->number) != real) continue;
        *exact = value->number;
        return true;
    }
    return false;
}

// Lua prints 14 digits. Fewer are kept of a number so small that they would pass 18 decimal places.
static bool read_decimal(double real, Ratio *exact) {
    enum { DIGITS = 14, FEWEST_DIGITS = 10, MOST_PLACES = 18 };
    char text[32];
    g_snprintf(text, sizeof text, "%.*e", DIGITS - 1, fabs(real));
    text[1] = text[0];
    char *end;
    *exact = (Ratio){strtoll(text + 1, &end, 10), 1};
    long places = DIGITS - 1 - strtol(end + 1, NULL, 10);
    for (int digits = DIGITS; places > 0 && (exact->num % 10 == 0 || (places > MOST_PLACES && digits > FEWEST_DIGITS));
         places--, digits--)
        exact->num = (exact->num + 5) / 10;
    if (places > MOST_PLACES || places < 0) return false;
    for (; places > 0; places--) exact->den *= 10;
    if (real < 0) exact->num = -exact->num;
    return true;
}

bool exact_decimal(NumberReader *reader, const Plan *plan, double real, Ratio *exact) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    __typeof__(&reader->decimals[0]) known = &reader->decimals[(bits * 0x9e3779b97f4a7c15 >> 32) % REMEMBERED_DECIMALS];
    if (known->real != real || known->exact.den == 0) {
        if (!find_parameter(plan->params, param_count(plan->game->params), real, exact) && !read_decimal(real, exact))
            return false;
        known->real = real;
        known->exact = *exact;
    }
    *exact = known->exact;
    return true;
}
