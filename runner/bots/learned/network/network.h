// The network. Every weight lies in a row, and every layer is a sum of rows:
//
//   first  = relu(the rows of the inputs, each times its amount)
//   top    = first + relu(the rows of the first layer's units, each times that unit), with 1 in its first place
//   score  = top · the rows of an action, each times its amount
//   value  = top · the row of the value
//
// Sums go in a fixed order at every vector width, so every instruction set gives the same bits.
#pragma once

#include "games/core/kernel.h"

#include <stddef.h>

enum { WIDTH = 64 };

typedef struct {
    _Alignas(64) float at[WIDTH];
} Weights;

// The rows that every network has, after those of the units. The last two have no weights: in a gradient they add up
// the layers themselves.
enum { ROW_FIRST_BIAS = WIDTH, ROW_SECOND_BIAS, ROW_VALUE, ROW_FIRST_SUM, ROW_TOP_SUM, FIXED_ROWS = WIDTH + 8 };

typedef struct {
    uint32_t row;
    float amount;
} Term;

// A decision. Its terms are the inputs' and then each action's; ends[0] ends the former, and ends[N] the Nth action's.
typedef struct {
    const Term *terms;
    const uint32_t *ends;
    int actions;
} Question;

// Lists of floats by action need room for so many more.
enum { ACTION_PADDING = 16 };

typedef struct {
    Weights first, second, top;
    float value;
    float *chances, *logarithms; // the caller's, by action
} Answer;

// Only the rows that are marked are other than zero.
typedef struct {
    Weights *rows;
    uint8_t *marks;
} Gradient;

// How a row has been used, which sets the size of its steps.
typedef struct {
    float mean;     // of its amount, over all decisions
    float reach;    // the inverse of how much that amount varies; 0 until that is known
    float pace;     // is larger for an action's row that is seldom used, and smaller for a detail's
    float square;   // a running mean of its gradient's square
    float settled;  // the share of that mean which is not its start at zero
    uint32_t layer; // a Layer
} RowState;

typedef enum { LAYER_FIRST, LAYER_SECOND, LAYER_TOP, LAYERS } Layer;

// One step along the sum of some gradients. Each layer steps as if its inputs were centred on their means, which is
// what lets sparse inputs that are mostly on learn quickly.
typedef struct {
    Weights *rows;
    RowState *states;
    const Gradient *gradients;
    int gradient_count;
    float rates[LAYERS], damping;
    Weights bias_slopes[2]; // the gradients of the two biases
    Weights mean_top;
} Step;

typedef struct {
    void (*answer)(const Weights *rows, const Question *question, Answer *answer);
    // Adds the gradient of something that rises so steeply with each score, and with the value. `columns` are those
    // of the units' rows.
    void (*add_gradient)(const Weights *rows, const Weights *columns, const Question *question, const Answer *answer,
                         const float *slopes, float value_slope, Gradient gradient);
    // Moves a row out of the gradients, into their sum.
    void (*take_gradient)(const Step *step, uint32_t row, Weights *sum);
    // Steps a row by such a sum. What the two biases must give back for that is added to `drifts`.
    void (*step_row)(const Step *step, uint32_t row, const Weights *sum, Weights drifts[2]);
    // Both, for the marked rows from `first` up to `end`, which are multiples of 8.
    void (*step_rows)(const Step *step, uint32_t first, uint32_t end, Weights drifts[2]);
} NetworkKernel;

const NetworkKernel *network_kernel_portable(void), *network_kernel_avx2(void), *network_kernel_avx512(void);

// For the instruction set that kernels run on.
const NetworkKernel *network_kernel(void);

// Zeroed. Growing keeps the first `count`.
Weights *weights_grow(Weights *rows, size_t count, size_t new_count);
void weights_free(Weights *rows);
