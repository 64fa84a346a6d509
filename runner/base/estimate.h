// Numbers with no more digits than they have earned.
#pragma once

#include "runner/base/text.h"

// With this many digits; but a large number keeps its whole part, and its decimals if it has only one or two.
Digits real_text(double value, int digits);

// Whether two values are further apart than rounding could have put them.
bool reals_differ(double least, double most);

// The usual digits, or more if values between these two would all print alike.
int digits_between(double least, double most, int usual);

// "0.5012 ± 0.0010", or "0 (0 to 0.0000038)" where the interval is lopsided. The bounds are NAN where there are none.
char *estimate_text(double value, double low, double high);

// Enough digits to hold against an estimate with this half-width, which may be NAN; and the fraction if it is short.
char *exact_text(double value, const char *fraction, double half_width);

// A value that may be off by this much, without the digits that the error could reach.
char *bounded_text(double value, double error);
