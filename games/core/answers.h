// Where a solver puts exact values. Of a metric that is answered at all, the items left out are 0.
#pragma once

#include "games/core/metric.h"

#include <glib.h>
#include <gmp.h>

typedef struct Answers Answers;

enum { EVERY_METRIC = -1 };

// Answers that nobody wants are dropped, so this only saves work.
bool answers_want(const Answers *answers, int metric);

// The number under which a metric's distribution is wanted, answered and declined, as if it were a metric itself. Its
// item2 is the metric's value, and only values that can come up are given.
int answers_distribution(const Answers *answers, int metric);

// False once the run has been cancelled. A solver that can take long asks now and then, and then just returns.
bool answers_going(const Answers *answers);

// Each metric and item is given at most once, in any order.
void answers_fraction(Answers *answers, int metric, int64_t item, int64_t item2, mpq_srcptr value);
void answers_quotient(Answers *answers, int metric, int64_t item, int64_t item2, mpz_srcptr num, mpz_srcptr den);
void answers_whole(Answers *answers, int metric, int64_t item, int64_t item2, int64_t value);
void answers_real(Answers *answers, int metric, int64_t item, int64_t item2, double value); // good to 1e-9 of itself

// Says why a metric has no exact value, as a clause: "the solver knows only perfect bots". EVERY_METRIC covers all
// that have neither an answer nor a reason yet.
void answers_decline(Answers *answers, int metric, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Answers by playing the rules through every outcome, or declines if there are too many.
void answers_enumerate(Answers *answers);
