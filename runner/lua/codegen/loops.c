// In tuned code the first turn of a busy inner loop is written out before the loop. It makes all the tests that later
// turns would only repeat, such as of a table's size, so the C compiler can drop them from the loop itself. Labels in
// that copy start with `k`, and all others with `l`.
#include "runner/lua/codegen/writer.h"

enum { LONGEST_PEELED = 64, FEWEST_TURNS = 2, SHARE_OF_PROFILE = 100 };

// The place of the last jump back to `head`, if the loop holds no other loop and is entered only there; else 0.
static int end_of_inner_loop(const Function *function, int head) {
    int end = 0;
    for (int place = head; place < MIN(function->length, head + LONGEST_PEELED); place++)
        if (function->code[place].target == head) end = place;
    for (int place = 0; end && place < function->length; place++) {
        int target = function->code[place].target;
        bool is_inside = place >= head && place <= end;
        if (is_inside ? target >= 0 && target != head && target <= place : target > head && target <= end) return 0;
        if (place > end && target == head) return 0;
    }
    return end;
}

static bool is_busy(const Writer *writer, int head, int end) {
    const Habit *habits = writer->profile->habits[writer->function->index];
    int64_t runs = 0;
    for (int place = head; place <= end; place++) runs += habits[place].runs;
    return runs > writer->profile->instructions / SHARE_OF_PROFILE &&
           (head == 0 || habits[head].runs >= FEWEST_TURNS * habits[head - 1].runs);
}

int *find_peeled_loops(const Writer *writer) {
    int *ends = arena_zeros(writer->arena, int, writer->function->length);
    bool has_run = writer->profile && writer->profile->habits[writer->function->index];
    for (int head = 0; has_run && head < writer->function->length; head++) {
        int end = writer->is_target[head] ? end_of_inner_loop(writer->function, head) : 0;
        if (end && is_busy(writer, head, end)) ends[head] = end;
    }
    return ends;
}

const char *label_phrase(const Writer *writer, char copy, int place) {
    Turn turn = writer->turn;
    bool is_in_turn = turn.list && place >= turn.first && place <= turn.last;
    return is_in_turn ? phrase(writer, "%c%d_%u", copy, place, turn.place + 1) : phrase(writer, "%c%d", copy, place);
}

void write_jump(Writer *writer, const Instruction *jump) {
    bool is_forward = jump->target > place_of(writer, jump);
    char copy = is_forward && (writer->loop_ends[jump->target] || jump->target <= writer->peeling_until) ? 'k' : 'l';
    if (jump->cost > 0) emit(writer, "{ rt_spend_credit(rt, &credit, %d); ", jump->cost);
    if (jump->cost < 0) emit(writer, "{ credit += %d; ", -jump->cost);
    emit(writer, "goto %s;%s\n", label_phrase(writer, copy, jump->target), jump->cost ? " }" : "");
}
