#include "runner/experiment/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 2000, MOST_EXPONENT = 400 };

// Whether the text starts like 12,345,678: with one to three digits, then groups of three. Sets how many groups.
static bool is_grouped(const char *text, char separator, int *groups) {
    size_t lead = strspn(text, G_CSET_DIGITS);
    if (lead < 1 || lead > 3 || *text == '0') return false;
    for (text += lead, *groups = 0; *text == separator; text += 4, ++*groups)
        if (strspn(text + 1, G_CSET_DIGITS) != 3) return false;
    return *groups > 0;
}

static NumberFault read_exponent(const char **at, long *exponent) {
    const char *digits = *at + (**at == '-' || **at == '+');
    size_t length = strspn(digits, G_CSET_DIGITS);
    if (length == 0) return NUMBER_MALFORMED;
    *exponent = length > 4 ? MOST_EXPONENT + 1 : strtol(*at, NULL, 10);
    *at = digits + length;
    return labs(*exponent) > MOST_EXPONENT ? NUMBER_EXTREME : NUMBER_OK;
}

static void raise_to(mpq_ptr value, long exponent) {
    mpz_pow_ui(mpq_numref(value), mpq_numref(value), (unsigned long)labs(exponent));
    mpz_pow_ui(mpq_denref(value), mpq_denref(value), (unsigned long)labs(exponent));
    if (exponent < 0) mpq_inv(value, value);
}

// Digits with their separators and decimal mark, as a whole number and a count of decimal places.
static NumberFault read_digits(const char **at, bool whole, mpz_ptr number, long *places) {
    const char *text = *at;
    int groups = 0;
    char separator = '_';
    for (const char *kind = ", '."; *kind && separator == '_'; kind++)
        if (is_grouped(text, *kind, &groups)) separator = *kind;
    if (groups == 1 && (separator == '.' || separator == ',')) {
        const char *after = text + strspn(text, G_CSET_DIGITS) + 4;
        bool plain_decimal = separator == '.' && *after != ',' && (!whole || *after);
        if (plain_decimal)
            separator = '_';
        else if (separator == '.' ? !*after : !whole && *after != '.')
            return NUMBER_AMBIGUOUS;
    }
    char digits[LONGEST + 1];
    size_t count = 0;
    bool after_mark = false;
    for (*places = 0;; text++) {
        if (g_ascii_isdigit(*text)) {
            digits[count++] = *text;
            *places += after_mark;
        } else if (*text == separator && count && g_ascii_isdigit(text[1]) && (!after_mark || separator == '_')) {
            continue;
        } else if (!after_mark && (*text == '.' || (*text == ',' && count && g_ascii_isdigit(text[1])))) {
            after_mark = true;
        } else {
            break;
        }
    }
    digits[count] = '\0';
    *at = text;
    return mpz_set_str(number, digits, 10) == 0 ? NUMBER_OK : NUMBER_MALFORMED;
}

// A decimal with an optional exponent or power.
static NumberFault read_term(const char **at, bool whole, mpq_ptr value) {
    long places, exponent = 0;
    mpq_set_ui(value, 0, 1);
    NumberFault fault = read_digits(at, whole, mpq_numref(value), &places);
    char mark = g_ascii_tolower(**at);
    if (!fault && (mark == 'e' || mark == '^')) {
        ++*at;
        fault = read_exponent(at, &exponent);
    }
    if (fault) return fault;
    g_auto(Fraction) scale = fraction_of((Ratio){10, 1});
    raise_to(scale.q, (mark == 'e' ? exponent : 0) - places);
    mpq_mul(value, value, scale.q);
    if (mark == '^' && mpq_sgn(value) == 0 && exponent <= 0) return NUMBER_MALFORMED;
    if (mark == '^') raise_to(value, exponent);
    *at += strspn(*at, " ");
    return NUMBER_OK;
}

NumberFault number_parse(const char *text, bool whole, mpq_ptr value) {
    if (strlen(text) > LONGEST) return NUMBER_EXTREME;
    bool negative = *text == '-';
    text += negative || *text == '+';
    NumberFault fault = read_term(&text, whole, value);
    if (!fault && (*text == '/' || *text == '%')) {
        g_auto(Fraction) divisor = fraction_of((Ratio){100, 1});
        if (*text++ == '/') {
            text += strspn(text, " ");
            fault = read_term(&text, true, divisor.q);
        }
        if (!fault && mpq_sgn(divisor.q) == 0) return NUMBER_MALFORMED;
        if (!fault) mpq_div(value, value, divisor.q);
    }
    if (negative) mpq_neg(value, value);
    return fault ? fault : *text ? NUMBER_MALFORMED : NUMBER_OK;
}

bool number_fits_ratio(const char *text) {
    g_auto(Fraction) number = fraction_of((Ratio){0, 1});
    Ratio ratio;
    return number_parse(text, false, number.q) == NUMBER_OK && exact_get_ratio(number.q, &ratio);
}

// Takes the first convergent of its continued fraction that is near enough.
bool number_as_ratio(double real, Ratio *ratio) {
    g_auto(Fraction) rest = fraction_of((Ratio){0, 1}), whole = fraction_of((Ratio){0, 1});
    mpq_set_d(rest.q, fabs(real));
    for (Ratio last = {0, 1}, latest = {1, 0};; mpq_inv(rest.q, rest.q)) {
        mpz_fdiv_q(mpq_numref(whole.q), mpq_numref(rest.q), mpq_denref(rest.q));
        mpq_sub(rest.q, rest.q, whole.q);
        Ratio term;
        if (!exact_get_ratio(whole.q, &term)) return false;
        Wide num = (Wide)term.num * latest.num + last.num, den = (Wide)term.num * latest.den + last.den;
        if (num > INT64_MAX || den > INT64_MAX) return false;
        last = latest;
        latest = (Ratio){(int64_t)num, (int64_t)den};
        *ratio = (Ratio){real < 0 ? -latest.num : latest.num, latest.den};
        if (exact_ratio_real(*ratio) == real) return true;
    }
}
