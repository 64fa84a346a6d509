#include "runner/base/estimate.h"

#include <math.h>

// The decimal places that show this many digits of a number.
static int places_for(double number, int digits) { return digits - 1 - (int)floor(log10(fabs(number))); }

Digits real_text(double value, int digits) {
    bool large = fabs(value) >= 1e4 && fabs(value) < 1e15;
    Digits text = digits_shortest(value);
    if (large && strlen(text.text + strcspn(text.text, ".")) <= strlen(".00")) return text;
    return large && places_for(value, digits) <= 0 ? digits_printf("%.0f", value) : digits_rounded(value, digits);
}

bool reals_differ(double least, double most) { return most - least > fmax(fmax(most, -least) * 1e-13, 1e-300); }

int digits_between(double least, double most, int usual) {
    if (!reals_differ(least, most) || isinf(most - least)) return usual;
    int shared = places_for(most - least, 1) - places_for(fmax(most, -least), 1);
    return shared < usual ? usual : MIN(shared + 3, 15);
}

static Digits rounded(double value, int places) {
    enum { MOST_PLACES = 10 };
    double step = pow(10, -places), nearest = round(value / step) * step;
    if (nearest == 0) return digits_printf("%.*f", places > MOST_PLACES || value == 0 ? 0 : MAX(places, 0), 0.0);
    if (fabs(nearest) >= 1e15 || (places > MOST_PLACES && fabs(nearest) < 1e-4))
        return digits_printf("%.*e", CLAMP(places - places_for(nearest, 1), 0, 15), nearest);
    return digits_printf("%.*f", CLAMP(places, 0, 15), nearest);
}

char *estimate_text(double value, double low, double high) {
    double half = (high - low) / 2;
    if (!(half > 0)) return g_strconcat(real_text(value, 10).text, isnan(half) ? "" : " ± 0", NULL);
    int places = places_for(half, 2);
    if (fabs(low + half - value) <= half / 4)
        return g_strdup_printf("%s ± %s", rounded(value, places).text, rounded(half, places).text);
    // The nearer end must be told from the value, and the farther one needs no more than three digits of its distance.
    double nearer = fmin(value - low, high - value);
    int fine = nearer > 0 && reals_differ(value, value + nearer) ? MAX(places, places_for(nearer, 1)) : places,
        coarse = MIN(fine, places + 1);
    return g_strdup_printf("%s (%s to %s)", rounded(value, fine).text,
                           rounded(low, value - low < half ? fine : coarse).text,
                           rounded(high, value - low < half ? coarse : fine).text);
}

char *bounded_text(double value, double error) { return g_strdup(rounded(value, places_for(error, 1) - 1).text); }

char *exact_text(double value, const char *fraction, double half_width) {
    enum { LONGEST_FRACTION = 17 };
    bool is_short = fraction && strlen(fraction) <= LONGEST_FRACTION;
    if (is_short && !strchr(fraction, '/')) return g_strdup(fraction);
    if (value == 0) return g_strdup("0");
    int places = half_width > 0 ? MAX(places_for(half_width, 3), places_for(value, 3)) : places_for(value, 7);
    Digits digits = rounded(value, fabs(value) < 1e15 ? MAX(places, 1) : places);
    return is_short ? g_strdup_printf("%s = %s", digits.text, fraction) : g_strdup(digits.text);
}
