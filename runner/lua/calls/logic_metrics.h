// t:add and t:observe.
#pragma once

#include "runner/base/items.h"
#include "runner/base/limits.h"
#include "runner/base/text.h"
#include "runner/lua/calls/adapter.h"
#include "runner/table/plan.h"

enum { METRIC_ARGUMENT = 1, AMOUNT_ARGUMENT, ITEM_ARGUMENT, ITEM2_ARGUMENT };

CALL_INLINE const char *metric_name(Call *call) { return argument_text(call, METRIC_ARGUMENT, &(size_t){0}); }

CALL_INLINE int64_t expect_name(Call *call, int nth) {
    int64_t *item = cached_item(call, nth);
    if (G_LIKELY(*item != NO_ITEM)) return *item;
    size_t length;
    const char *name = argument_text(call, nth, &length),
               *fault = length ? item_of_name(name, length, item) : "is empty";
    if (fault) REFUSE(call, "this item's name %s: %s", fault, describe_argument(call, nth));
    return *item;
}

CALL_INLINE int64_t expect_item(Call *call, int nth) {
    Plain given = argument(call, nth);
    if (given.kind == PLAIN_NIL) return NO_ITEM;
    if (given.kind == PLAIN_TEXT) return expect_name(call, nth);
    int64_t item;
    if (!plain_whole(given, &item))
        REFUSE(call, "an item must be a whole number or text, not %s", describe_argument(call, nth));
    if (!item_can_be_number(item)) REFUSE(call, "the number %lld is reserved, and cannot be an item", (long long)item);
    return item;
}

CALL_INLINE Key expect_key(Call *call) {
    int metric = expect_metric(call);
    int64_t item = expect_item(call, ITEM_ARGUMENT);
    return (Key){metric, item, expect_item(call, ITEM2_ARGUMENT)};
}

CALL_INLINE double expect_amount(Call *call, const char *what) {
    Plain given = argument(call, AMOUNT_ARGUMENT);
    double real = given.kind == PLAIN_FALSE || given.kind == PLAIN_TRUE ? given.kind == PLAIN_TRUE : plain_real(given);
    if (!(fabs(real) <= MAX_AMOUNT))
        REFUSE(call, "the %s for %s must be a finite number of at most 1e12, not %s", what, metric_name(call),
               describe_argument(call, AMOUNT_ARGUMENT));
    return real;
}

// The other call may have come in an earlier trial at this table, so pcall must not be able to tell.
CALL_INLINE void use_metric(Call *call, Key key, MetricUse use) {
    if (G_UNLIKELY(!table_use(call->table, (int)key.series, use)))
        refuse_past_pcall(call, MIXED_USE, metric_name(call));
}

CALL_INLINE Result call_add(Call *call) {
    Key key = expect_key(call);
    if (key.series == call->state->win && !plan_has_item(call->table->plan, (int)key.series, key.item, key.item2))
        REFUSE(call, "in a game with players, win needs a seat as its item; t:win(seat) gives it one");
    double amount = expect_amount(call, "amount");
    use_metric(call, key, USE_ADDED);
    numbers_add(&call->state->reader, call->table, &key, amount);
    note_added(call, key);
    return give_nothing(call);
}

CALL_INLINE Result call_observe(Call *call) {
    Key key = expect_key(call);
    if (key.series == call->state->win)
        REFUSE(call, "in a game with players, win belongs to t:win; observe a metric of another name");
    double value = expect_amount(call, "value");
    const Shape *range = &call->table->plan->shapes[key.series];
    if (!table_can_observe(call->table, (int)key.series, value))
        REFUSE(call, "this observation of %s is %s, outside its range of %s to %s", metric_name(call),
               digits_shortest(value).text, digits_shortest(range->least).text, digits_shortest(range->most).text);
    use_metric(call, key, USE_OBSERVED);
    numbers_observe(&call->state->reader, call->table, &key, value);
    return give_nothing(call);
}
