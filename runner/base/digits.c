// Numbers as text. A large table is mostly reals, on which printf and strtod are slow, so those of everyday size are
// worked out in whole numbers, to the same digits. The program never leaves the C locale, so the decimal mark is a
// point.
#include "runner/base/text.h"

#include <math.h>
#include <stdlib.h>

__extension__ typedef unsigned __int128 Unsigned128;

enum { MOST_DIGITS = 17, MOST_PLACES = 27 }; // of a double; and so that 5^places has 63 bits

Digits digits_printf(const char *format, ...) {
    Digits digits;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(digits.text, sizeof digits.text, format, arguments);
    va_end(arguments);
    return digits;
}

// Writes backwards, and gives the start.
static char *put_before(char *end, uint64_t number) {
    do *--end = (char)('0' + number % 10);
    while (number /= 10);
    return end;
}

Digits digits_whole(int64_t number) {
    char room[2 * sizeof(Digits)] = {0},
                  *start = put_before(room + sizeof(Digits), number < 0 ? -(uint64_t)number : (uint64_t)number);
    if (number < 0) *--start = '-';
    Digits digits;
    memcpy(&digits, start, sizeof digits);
    return digits;
}

Digits digits_grouped(int64_t count) {
    Digits plain = digits_whole(count), digits = {0};
    for (int from = 0, to = 0, length = (int)strlen(plain.text); from < length; from++) {
        if (from && g_ascii_isdigit(plain.text[from - 1]) && (length - from) % 3 == 0) digits.text[to++] = ',';
        digits.text[to++] = plain.text[from];
    }
    return digits;
}

static uint64_t power(uint64_t base, int exponent) {
    uint64_t product = 1;
    for (; exponent; exponent /= 2, base *= base)
        if (exponent % 2) product *= base;
    return product;
}

// A double's size × 10^places is exactly scaled / 2^shift, which has 17 digits before its point.
typedef struct {
    Unsigned128 scaled;
    int places, shift;
    uint64_t step; // to the next double, in the units of `scaled`
    bool is_power_of_two, is_negative;
} Expansion;

// False for 0, and for a size below about 1e-11 or above about 1e15.
static bool expand(double value, Expansion *expansion) {
    if (!(fabs(value) > 1e-12 && fabs(value) < 1e16)) return false;
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(fabs(value), &exponent) * 0x1p53);
    // The first guess may be one too many.
    for (int places = MOST_DIGITS - 1 - (int)floor((exponent - 1) * (G_LN2 / G_LN10));; places--) {
        int shift = 53 - exponent - places;
        if (places > MOST_PLACES || shift < 0) return false;
        uint64_t step = power(5, places);
        *expansion =
            (Expansion){(Unsigned128)mantissa * step, places, shift, step, mantissa == UINT64_C(1) << 52, value < 0};
        if (expansion->scaled >> shift < power(10, MOST_DIGITS)) return true;
    }
}

// The 17 digits, with all but the first `precision` rounded away. A tie goes to the even one.
static uint64_t round_to(const Expansion *expansion, int precision) {
    uint64_t unit = power(10, MOST_DIGITS - precision),
             units = (uint64_t)(expansion->scaled >> expansion->shift) / unit;
    Unsigned128 whole = (Unsigned128)unit << expansion->shift, twice_left = 2 * (expansion->scaled - units * whole);
    return (units + (twice_left > whole || (twice_left == whole && units % 2))) * unit;
}

// The step is odd, so no decimal lies just half way to a neighbour. Below a power of two, doubles are twice as close.
static bool reads_back(const Expansion *expansion, uint64_t rounded) {
    Unsigned128 decimal = (Unsigned128)rounded << expansion->shift;
    return (decimal >= expansion->scaled
                ? 2 * (decimal - expansion->scaled)
                : (expansion->is_power_of_two ? 4 : 2) * (expansion->scaled - decimal)) < expansion->step;
}

// In the form of %g.
static Digits spell(const Expansion *expansion, uint64_t rounded, int precision) {
    char room[MOST_DIGITS + 1], *end = room + sizeof room, *figure = put_before(end, rounded);
    int exponent = (int)(end - figure) - 1 - expansion->places;
    while (end > figure + 1 && end[-1] == '0') end--;
    bool is_plain = exponent >= -4 && exponent < precision;
    Digits digits = {"-"};
    char *to = digits.text + expansion->is_negative;
    for (int first = is_plain ? exponent : 0, place = MAX(first, 0); place >= 0 || figure < end; place--) {
        if (place == -1) *to++ = '.';
        *to++ = (char)(place <= first && figure < end ? *figure++ : '0');
    }
    if (!is_plain)
        memcpy(
            to,
            (char[]){'e', exponent < 0 ? '-' : '+', (char)('0' + abs(exponent) / 10), (char)('0' + abs(exponent) % 10)},
            4);
    return digits;
}

Digits digits_rounded(double value, int precision) {
    Expansion expansion;
    if (precision < 1 || precision > MOST_DIGITS || !expand(value, &expansion))
        return digits_printf("%.*g", precision, value);
    return spell(&expansion, round_to(&expansion, precision), precision);
}

Digits digits_shortest(double value) {
    Expansion expansion;
    int precision = 15;
    if (expand(value, &expansion)) {
        while (precision < MOST_DIGITS && !reads_back(&expansion, round_to(&expansion, precision))) precision++;
        return spell(&expansion, round_to(&expansion, precision), precision);
    }
    for (;; precision++) {
        Digits digits = digits_printf("%.*g", precision, value);
        if (precision == MOST_DIGITS || !isfinite(value) || strtod(digits.text, NULL) == value) return digits;
    }
}

Digits digits_longest(double value) { return digits_printf("%.25g", value); }
