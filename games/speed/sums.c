#include "games/speed/sums.h"

const char *const speed_rules_words[] = {"mod13", "classic", NULL};
const char *const speed_operation_words[] = {"add", "subtract", "multiply", "divide", NULL};

bool speed_read_sums(Plan *plan, Sums *sums) {
    const Value *operations = &plan->params[OPERATIONS];
    *sums = (Sums){(Rules)plan->params[RULES].word};
    if (operations->count == 0)
        return plan_refuse(plan, OPERATIONS, WHOLE_VALUE,
                           "operations is empty; list one or more of add, subtract, multiply and divide");
    for (int at = 0; at < operations->count; at++) {
        int operation = operations->items[at].word;
        if (sums->allows[operation])
            return plan_refuse(plan, OPERATIONS, at, "operations lists %s twice", speed_operation_words[operation]);
        sums->allows[operation] = true;
    }
    return true;
}

static int rank_of(int number) { return (number + RANKS - 1) % RANKS + 1; }

// The rank that a sum comes to, or 0 for a division by the king.
static int work_out(Operation operation, int left, int right) {
    if (operation == ADD) return rank_of(left + right);
    if (operation == SUBTRACT) return rank_of(left - right);
    if (operation == MULTIPLY) return rank_of(left * right);
    if (right == RANKS) return 0;
    while (left % right) left += RANKS;
    return rank_of(left / right);
}

RankSet speed_takes(const Sums *sums, int pile, int other) {
    if (sums->rules == RULES_CLASSIC) return rank_set(rank_of(pile - 1)) | rank_set(rank_of(pile + 1));
    RankSet ranks = 0;
    for (Operation operation = ADD; operation < OPERATION_COUNT; operation++)
        if (sums->allows[operation])
            ranks |= rank_set(work_out(operation, pile, other)) | rank_set(work_out(operation, other, pile));
    return ranks & ~rank_set(0);
}

static Reason spell_out(Operation operation, int left, int right) {
    static const char *const signs[] = {"+", "−", "×"};
    int rank = work_out(operation, left, right);
    int plain = operation == ADD ? left + right : operation == SUBTRACT ? left - right : left * right;
    Reason reason;
    char *text = reason.text;
    if (operation == DIVIDE && rank * right == left)
        g_snprintf(text, sizeof reason, "%d ÷ %d = %d", left, right, rank);
    else if (operation == DIVIDE)
        g_snprintf(text, sizeof reason, "%d ÷ %d ≡ %d ÷ %d = %d", left, right, rank * right, right, rank);
    else if (plain == rank)
        g_snprintf(text, sizeof reason, "%d %s %d = %d", left, signs[operation], right, rank);
    else
        g_snprintf(text, sizeof reason, "%d %s %d = %s%d ≡ %d", left, signs[operation], right, plain < 0 ? "−" : "",
                   ABS(plain), rank);
    return reason;
}

Reason speed_reason(const Sums *sums, int rank, int a, int b) {
    for (Operation operation = ADD; operation < OPERATION_COUNT && sums->rules == RULES_MOD13; operation++) {
        if (sums->allows[operation] && work_out(operation, a, b) == rank) return spell_out(operation, a, b);
        if (sums->allows[operation] && work_out(operation, b, a) == rank) return spell_out(operation, b, a);
    }
    Reason reason;
    g_snprintf(reason.text, sizeof reason, "%d is next to %d", rank, ranks_hold(speed_takes(sums, a, b), rank) ? a : b);
    return reason;
}
