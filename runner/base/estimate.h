// Numbers with no more digits than they have earned.
#pragma once

// "0.5012 ± 0.0010", or "0 (0 to 0.0000038)" where the interval is lopsided. The bounds are NAN where there are none.
char *estimate_text(double value, double low, double high);

// Enough digits to hold against an estimate with this half-width, which may be NAN; and the fraction if it is short.
char *exact_text(double value, const char *fraction, double half_width);
