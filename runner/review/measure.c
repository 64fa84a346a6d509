#include "runner/review/measure.h"

#include "runner/present/model/margin.h"

#include <math.h>

Row row_scaled(Row row, double scale, double offset) {
    double one = scale * row.low + offset, other = scale * row.high + offset;
    row.value = scale * row.value + offset;
    row.low = fmin(one, other);
    row.high = fmax(one, other);
    row.error *= fabs(scale);
    return row;
}

Row row_sum(Row a, Row b) {
    if (a.kind == ROW_EXACT) return row_scaled(b, 1, a.value);
    if (b.kind == ROW_EXACT) return row_scaled(a, 1, b.value);
    return (Row){ROW_SIMULATED,   .value = a.value + b.value, a.low + b.low,
                 a.high + b.high, a.error + b.error,          .trials = MIN(a.trials, b.trials)};
}

Measure measure_scaled(Measure measure, double scale, double offset) {
    for (int at = 0; at < measure.count; at++) measure.runs[at] = row_scaled(measure.runs[at], scale, offset);
    return measure;
}

Measure measure_sum(Measure a, Measure b) {
    for (int at = 0; at < MIN(a.count, b.count); at++) b.runs[at] = row_sum(a.runs[at], b.runs[at]);
    if (a.count) b.count = MIN(a.count, b.count);
    return b;
}

Row measure_row(Measure measure) {
    if (measure.count == 1 && measure.runs[0].kind == ROW_EXACT) {
        double value = measure.runs[0].value;
        return (Row){ROW_EXACT, .value = value, value, value};
    }
    Row whole = {ROW_SIMULATED, .low = INFINITY, .high = -INFINITY};
    for (const Row *run = measure.runs; run < measure.runs + measure.count; run++) {
        whole.value += run->value / measure.count;
        whole.low = fmin(whole.low, run->low);
        whole.high = fmax(whole.high, run->high);
    }
    return whole;
}

bool measure_is_above(Measure measure, double line, double errors) {
    return measure_is_below(measure_scaled(measure, -1, line), 0, errors);
}

bool measure_is_below(Measure measure, double line, double errors) {
    static const StoredRow zero = {{ROW_EXACT}};
    for (int at = 0; at < measure.count; at++) {
        StoredRow gap = {row_scaled(measure.runs[at], 1, -line), .is_added = true};
        if (!(-gap.row.value > margin_between(&gap, &zero, errors))) return false;
    }
    return measure.count > 0;
}
