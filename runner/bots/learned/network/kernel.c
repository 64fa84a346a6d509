// The network's arithmetic, on whole rows.
#include "games/core/lanes.h"
#include "runner/bots/learned/network/network.h"

enum { PARTS = WIDTH / LANE_WORDS };

// A row in registers.
typedef struct {
    Floats part[PARTS];
} Vector;

#define EACH_PART _Pragma("GCC unroll 32") for (int at = 0; at < PARTS; at++)

LANES_INLINE Floats part_of(const Weights *row, int at) { return floats_load(row->at + (ptrdiff_t)at * LANE_WORDS); }

LANES_INLINE Vector load(const Weights *row) {
    Vector vector;
    EACH_PART vector.part[at] = part_of(row, at);
    return vector;
}

LANES_INLINE void store(Weights *row, const Vector *vector) {
    EACH_PART floats_store(row->at + (ptrdiff_t)at * LANE_WORDS, vector->part[at]);
}

LANES_INLINE void add_row(Vector *sum, const Weights *row, float amount) {
    EACH_PART sum->part[at] += part_of(row, at) * amount;
}

LANES_INLINE void add_to_row(Weights *row, const Vector *vector, float amount) {
    EACH_PART floats_store(row->at + (ptrdiff_t)at * LANE_WORDS, part_of(row, at) + vector->part[at] * amount);
}

LANES_INLINE void add_to_gradient(Gradient gradient, uint32_t row, const Vector *vector, float amount) {
    add_to_row(&gradient.rows[row], vector, amount);
    gradient.marks[row] = true;
}

// Keeps the places where the row is above zero.
LANES_INLINE void keep_active(Vector *vector, const Weights *row) {
    EACH_PART vector->part[at] = floats_where(part_of(row, at) > 0, vector->part[at]);
}

LANES_INLINE void rectify(Vector *vector) {
    EACH_PART vector->part[at] = floats_where(vector->part[at] > 0, vector->part[at]);
}

// The places are added up by folding the row in half, over and over, which is one order at every width.
LANES_INLINE float dot(Vector vector, const Weights *row) {
    EACH_PART vector.part[at] *= part_of(row, at);
#pragma GCC unroll 8
    for (int half = PARTS / 2; half > 0; half /= 2) EACH_PART if (at < half) vector.part[at] += vector.part[at + half];
    return floats_total(vector.part[0]);
}

// A bit for each of the 64 places from `first` on that is other than zero.
LANES_INLINE uint64_t used_places(const Weights *row, int first) {
    uint64_t places = 0;
#pragma GCC unroll 16
    for (int at = 0; at < 64; at += LANE_WORDS) places |= floats_bits(floats_load(row->at + first + at) != 0) << at;
    return places;
}

#define EACH_USED(unit, row)                                                                                           \
    for (int block = 0; block < WIDTH; block += 64)                                                                    \
        for (uint64_t left = used_places(row, block), unit; left && ((unit) = block + __builtin_ctzll(left), true);    \
             left &= left - 1)

// For powers from -30 to 0, to about six digits.
LANES_INLINE Floats exponential(Floats power) {
    const float shifter = 0x1.8p23F; // adding it leaves a whole number in the lowest bits
    Floats twos = power * 1.44269504F, shifted = twos + shifter, rest = twos - (shifted - shifter);
    Floats series = 0.00133335581F * rest + 0.00961812911F;
    series = ((series * rest + 0.0555041087F) * rest + 0.240226507F) * rest + 0.693147181F;
    return (Floats)((Words)(series * rest + 1) + ((Words)shifted << 23));
}

// Of a number from 1 up.
static float logarithm(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint32_t twos = (bits - 0x3f3504f3) >> 23; // which leaves a factor within the square root of 2
    bits -= twos << 23;
    memcpy(&number, &bits, sizeof bits);
    float ratio = (number - 1) / (number + 1), square = ratio * ratio;
    return (float)twos * 0.693147181F + ratio * (2 + square * (2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7))));
}

// The scores are in `logarithms`.
static void softmax(Answer *answer, int count, float best) {
    const float least = -30;
    float *logarithms = answer->logarithms, *chances = answer->chances, total = 0;
    for (int at = 0; at < count; at++) logarithms[at] = logarithms[at] - best > least ? logarithms[at] - best : least;
    floats_store(logarithms + count, (Floats){0});
    for (int at = 0; at < count; at += LANE_WORDS)
        floats_store(chances + at, exponential(floats_load(logarithms + at)));
    for (int at = 0; at < count; at++) total += chances[at];
    float share = 1 / total, shift = logarithm(total);
    for (int at = 0; at < count; at += LANE_WORDS) {
        floats_store(chances + at, floats_load(chances + at) * share);
        floats_store(logarithms + at, floats_load(logarithms + at) - shift);
    }
}

static void answer_question(const Weights *rows, const Question *question, Answer *answer) {
    const Term *term = question->terms;
    Vector sum = load(&rows[ROW_FIRST_BIAS]);
    for (; term < question->terms + question->ends[0]; term++) add_row(&sum, &rows[term->row], term->amount);
    rectify(&sum);
    store(&answer->first, &sum);

    sum = load(&rows[ROW_SECOND_BIAS]);
    EACH_USED(unit, &answer->first) add_row(&sum, &rows[unit], answer->first.at[unit]);
    rectify(&sum);
    store(&answer->second, &sum);
    add_row(&sum, &answer->first, 1);
    sum.part[0][0] = 1;
    store(&answer->top, &sum);
    answer->value = dot(sum, &rows[ROW_VALUE]);

    float best = -__builtin_inff();
    for (int action = 0; action < question->actions; action++) {
        sum = (Vector){0};
        for (; term < question->terms + question->ends[action + 1]; term++)
            add_row(&sum, &rows[term->row], term->amount);
        float score = answer->logarithms[action] = dot(sum, &answer->top);
        best = score > best ? score : best;
    }
    softmax(answer, question->actions, best);
}

static void add_gradient(const Weights *rows, const Weights *columns, const Question *question, const Answer *answer,
                         const float *slopes, float value_slope, Gradient gradient) {
    const Term *terms = question->terms;
    Vector top = load(&answer->top);
    add_to_gradient(gradient, ROW_TOP_SUM, &top, 1);
    add_to_gradient(gradient, ROW_VALUE, &top, value_slope);
    for (int action = 0; action < question->actions; action++)
        for (uint32_t at = question->ends[action]; slopes[action] != 0 && at < question->ends[action + 1]; at++)
            add_to_gradient(gradient, terms[at].row, &top, slopes[action] * terms[at].amount);

    Vector slope = {0};
    add_row(&slope, &rows[ROW_VALUE], value_slope);
    for (int action = 0; action < question->actions; action++)
        for (uint32_t at = question->ends[action]; slopes[action] != 0 && at < question->ends[action + 1]; at++)
            add_row(&slope, &rows[terms[at].row], slopes[action] * terms[at].amount);
    slope.part[0][0] = 0;
    Weights top_slope, second_slope;
    store(&top_slope, &slope);

    keep_active(&slope, &answer->second);
    store(&second_slope, &slope);
    add_to_gradient(gradient, ROW_SECOND_BIAS, &slope, 1);
    EACH_USED(unit, &answer->first) add_to_gradient(gradient, (uint32_t)unit, &slope, answer->first.at[unit]);

    slope = load(&top_slope);
    EACH_USED(unit, &second_slope) add_row(&slope, &columns[unit], second_slope.at[unit]);
    keep_active(&slope, &answer->first);
    add_to_gradient(gradient, ROW_FIRST_BIAS, &slope, 1);
    for (uint32_t at = 0, end = question->ends[0]; at < end; at++)
        add_to_gradient(gradient, terms[at].row, &slope, terms[at].amount);
    slope = load(&answer->first);
    add_to_gradient(gradient, ROW_FIRST_SUM, &slope, 1);
}

static void take_gradient(const Step *step, uint32_t row, Weights *total) {
    Vector sum = {0};
    for (const Gradient *gradient = step->gradients; gradient < step->gradients + step->gradient_count; gradient++) {
        if (!gradient->marks[row]) continue;
        gradient->marks[row] = false;
        EACH_PART sum.part[at] += part_of(&gradient->rows[row], at);
        store(&gradient->rows[row], &(Vector){0});
    }
    store(total, &sum);
}

// As in RMSprop, but a row has one running square, which takes no memory and one square root.
static void step_row(const Step *step, uint32_t row, const Weights *sum, Weights drifts[2]) {
    const float forgetting = 0.005F;
    RowState *state = &step->states[row];
    Vector slope = load(sum);
    bool is_top = state->layer == LAYER_TOP;
    add_row(&slope, is_top ? &step->mean_top : &step->bias_slopes[state->layer], is_top ? -sum->at[0] : -state->mean);
    Weights centred;
    store(&centred, &slope);
    float square = dot(slope, &centred) * state->reach * state->reach / WIDTH;
    state->square += forgetting * (square - state->square);
    state->settled += forgetting * (1 - state->settled);
    float rate = step->rates[state->layer] * state->pace, spread = __builtin_sqrtf(state->square / state->settled);
    float size = rate * state->reach * state->reach / (spread + step->damping);
    EACH_PART slope.part[at] *= size;
    if (is_top)
        slope.part[0][0] -= dot(slope, &step->mean_top);
    else
        add_to_row(&drifts[state->layer], &slope, state->mean);
    add_to_row(&step->rows[row], &slope, 1);
}

static void step_rows(const Step *step, uint32_t first, uint32_t end, Weights drifts[2]) {
    for (uint32_t eight = first; eight < end; eight += 8) {
        uint64_t marks = 0;
        for (int nth = 0; nth < step->gradient_count; nth++) {
            uint64_t more;
            memcpy(&more, step->gradients[nth].marks + eight, sizeof more);
            marks |= more;
        }
        for (; marks; marks &= marks - 1) {
            uint32_t row = eight + (uint32_t)__builtin_ctzll(marks) / 8;
            Weights sum;
            take_gradient(step, row, &sum);
            step_row(step, row, &sum, drifts);
        }
    }
}

const NetworkKernel *KERNEL_NAME(network_kernel)(void) {
    static const NetworkKernel kernel = {answer_question, add_gradient, take_gradient, step_row, step_rows};
    return &kernel;
}
