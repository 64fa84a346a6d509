// A step's examples are split into a fixed number of shards, each of which adds up its own gradient. Then each row adds
// up the shards in order. So the threads can share both halves, and never change a bit.
#include "runner/bots/learned/practice/trainer.h"

#include "runner/bots/learned/scene/limits.h"

#include <math.h>

enum { SHARDS = 4, ROW_BLOCK = 64 };

typedef struct {
    Answer answer;
    float *slopes;
    Weights drifts[2];
} Shard;

struct Trainer {
    Weights columns[WIDTH];
    Shard shards[SHARDS];
    Gradient gradients[SHARDS];
    Step step;

    Policy *policy;
    const NetworkKernel *kernel;
    uint64_t seed;
    int64_t batches;
    RowState *states;
    uint32_t room; // in the lists by row; a multiple of ROW_BLOCK

    GArray *examples;
    const Lesson *lesson;
    guint first, end; // the examples of this step
};

// --- Rows

static void make_room(Trainer *trainer, uint32_t kept, uint32_t count) {
    if (count <= trainer->room) return;
    trainer->room = (count + count / 4) / ROW_BLOCK * ROW_BLOCK + ROW_BLOCK;
    trainer->policy->rows = weights_grow(trainer->policy->rows, kept, trainer->room);
    trainer->states = g_renew(RowState, trainer->states, trainer->room);
    for (Gradient *gradient = trainer->gradients; gradient < trainer->gradients + SHARDS; gradient++) {
        g_free(gradient->marks);
        *gradient = (Gradient){weights_grow(gradient->rows, 0, trainer->room), g_malloc0(trainer->room)};
    }
}

static void fill_with_noise(Weights *row, uint64_t seed, uint64_t key, float size) {
    Stream stream = stream_open(seed, key, 0);
    for (int at = 0; at < WIDTH; at++) row->at[at] = size * ((float)(stream_next(&stream) >> 40) * 0x1p-23F - 1);
}

Trainer *trainer_new(Policy *policy, uint64_t seed) {
    Trainer *trainer = g_aligned_alloc0(1, sizeof *trainer, _Alignof(Trainer));
    trainer->policy = policy;
    trainer->kernel = network_kernel();
    trainer->seed = seed;
    trainer->examples = g_array_new(false, false, sizeof(Example));
    for (Shard *shard = trainer->shards; shard < trainer->shards + SHARDS; shard++) {
        shard->slopes = g_new(float, 3 * (MOST_CHOICES + ACTION_PADDING));
        shard->answer.chances = shard->slopes + MOST_CHOICES + ACTION_PADDING;
        shard->answer.logarithms = shard->answer.chances + MOST_CHOICES + ACTION_PADDING;
    }
    make_room(trainer, 0, FIXED_ROWS);
    for (uint32_t row = 0; row < FIXED_ROWS; row++) {
        Layer layer = row == ROW_FIRST_BIAS ? LAYER_FIRST : row == ROW_VALUE ? LAYER_TOP : LAYER_SECOND;
        trainer->states[row] = (RowState){.reach = 1, .pace = row == ROW_VALUE ? 2 : 1, .layer = layer};
        if (row < WIDTH) fill_with_noise(&policy->rows[row], seed, row, sqrtf(6.0F / WIDTH));
    }
    policy->settings = (PolicySettings){STYLE_EXPLORING, LONGEST_GAME, FIXED_ROWS};
    return trainer;
}

void trainer_free(Trainer *trainer) {
    for (int at = 0; at < SHARDS; at++) {
        g_free(trainer->shards[at].slopes);
        g_free(trainer->gradients[at].marks);
        weights_free(trainer->gradients[at].rows);
    }
    g_array_unref(trainer->examples);
    g_free(trainer->states);
    g_aligned_free(trainer);
}

// Noise in the first flags gives the units something to tell apart. A later row starts at zero, and so changes nothing.
void trainer_grow(Trainer *trainer) {
    Policy *policy = trainer->policy;
    uint32_t count = policy->vocabulary->keys->len;
    make_room(trainer, policy->settings.row_count, count);
    for (uint32_t row = policy->settings.row_count; row < count; row++) {
        uint64_t key = vocabulary_key(policy->vocabulary, row);
        trainer->states[row] = (RowState){.reach = key & FOR_AMOUNT ? 0 : 1,
                                          .pace = key & FOR_DETAIL ? 0.25F : 1,
                                          .layer = key & FOR_ACTION ? LAYER_TOP : LAYER_FIRST};
        if (trainer->batches == 0 && key % FOR_DETAIL == 0)
            fill_with_noise(&policy->rows[row], trainer->seed, key, 0.15F * trainer->states[row].pace);
    }
    policy->settings.row_count = count;
}

void trainer_soften(Trainer *trainer, float share) {
    for (uint32_t row = FIXED_ROWS; row < trainer->policy->settings.row_count; row++)
        for (int at = 0; trainer->states[row].layer == LAYER_TOP && at < WIDTH; at++)
            trainer->policy->rows[row].at[at] *= share;
}

// Finds each row's mean, and how far a step may go for the amounts that it meets.
static void measure_rows(Trainer *trainer) {
    uint32_t rows = trainer->policy->settings.row_count;
    g_autofree Spread *spreads = g_new0(Spread, rows);
    for (guint at = 0; at < trainer->examples->len; at++) {
        const Question *question = &g_array_index(trainer->examples, Example, at).question;
        for (const Term *term = question->terms; term < question->terms + question->ends[question->actions]; term++)
            spread_add(&spreads[term->row], term->amount);
    }
    for (uint32_t row = FIXED_ROWS; row < rows; row++) {
        RowState *state = &trainer->states[row];
        Spread all = {trainer->examples->len, spreads[row].sum, spreads[row].squares};
        if (state->layer == LAYER_FIRST) state->mean = (float)spread_mean(all);
        if (state->layer == LAYER_TOP) state->pace = (float)CLAMP(sqrt(all.count / (spreads[row].count + 1)), 1, 4);
        if (!(vocabulary_key(trainer->policy->vocabulary, row) & FOR_AMOUNT) || all.squares < 1e-24) continue;
        double size = sqrt(all.squares / spreads[row].count);
        double spread = state->layer == LAYER_TOP ? size : MAX(spread_deviation(all), MAX(MIN(size, 1), size / 32));
        float reach = (float)(state->layer == LAYER_TOP || spread < 1 ? 1 / spread : MIN(1, 2 / spread));
        state->reach = state->reach > 0 ? MIN(reach, 1.25F * state->reach) : reach;
    }
}

// --- Examples

// By generalised advantage estimation, along each seat's own decisions. Both numbers are left in units of the aim.
static void add_examples(Trainer *trainer, const Episodes *episodes, Spread *advantages, Spread *targets) {
    const Lesson *lesson = trainer->lesson;
    double later[MAX_PLAYERS + 1] = {0};
    for (guint left = episodes->samples->len; left > 0; left--) {
        const Sample *sample = episodes_sample(episodes, left - 1);
        double target = sample->reward + lesson->guide_weight * sample->guide +
                        (sample->is_last ? -lesson->guide_weight * lesson->usual_guide : later[sample->seat]);
        double advantage = target - sample->value;
        later[sample->seat] = sample->value + lesson->credit * advantage;
        Example example = {episodes_question(episodes, sample),
                           sample->chosen,
                           sample->chance,
                           (float)advantage,
                           (float)target,
                           sample->was_sure};
        g_array_append_val(trainer->examples, example);
        spread_add(advantages, advantage);
        spread_add(targets, target);
    }
}

// The value's scale follows the targets slowly, so that the network always has numbers near 1 to learn.
static void gather_examples(Trainer *trainer, const Episodes *batch) {
    PolicySettings *settings = &trainer->policy->settings;
    Spread advantages = {0}, targets = {0};
    trainer->examples->len = 0;
    for (int task = 0; task < TASKS; task++) add_examples(trainer, &batch[task], &advantages, &targets);
    if (targets.count == 0) return;
    double pace = MAX(1.0 / (double)(trainer->batches + 1), 0.02), scale = settings->value_scale,
           deviation = spread_deviation(targets);
    settings->value_offset += (float)(pace * (spread_mean(targets) - settings->value_offset));
    scale = MAX(scale + pace * (deviation - scale), deviation / 3);
    settings->value_scale = (float)(scale = MAX(scale, 1e-15));
    double mean = spread_mean(advantages), spread = MAX(spread_deviation(advantages), scale / 20);
    for (guint at = 0; at < trainer->examples->len; at++) {
        Example *example = &g_array_index(trainer->examples, Example, at);
        example->advantage = (float)((example->advantage - mean) / spread);
        example->target = (float)((example->target - settings->value_offset) / scale);
    }
}

static void shuffle_examples(Trainer *trainer, Stream *stream) {
    Example *examples = (Example *)(void *)trainer->examples->data;
    for (guint left = trainer->examples->len; left > 1; left--) {
        Example *other = &examples[stream_below(stream, left)], taken = *other;
        *other = examples[left - 1];
        examples[left - 1] = taken;
    }
}

// --- Steps

float example_slopes(const Example *example, const Answer *answer, const Lesson *lesson, float *slopes) {
    const float clip = 0.25F, negligible = 1e-4F, largest_miss = 4;
    const float *chances = answer->chances, *logarithms = answer->logarithms;
    float ratio = chances[example->chosen] / example->chance, entropy = 0;
    float pull = lesson->pull, even = pull / (float)example->question.actions;
    bool has_gone_far = example->advantage > 0 ? ratio > 1 + clip : ratio < 1 - clip;
    float push = lesson->copies ? 1 : has_gone_far ? 0 : example->advantage * MIN(ratio, 3);
    for (int at = 0; at < example->question.actions; at++) entropy -= chances[at] * logarithms[at];
    for (int at = 0; at < example->question.actions; at++) {
        float slope = (at == example->chosen ? push : 0) + even -
                      chances[at] * (push + pull + lesson->curiosity * (logarithms[at] + entropy));
        slopes[at] = fabsf(slope) > negligible ? slope : 0;
    }
    return VALUE_WEIGHT * CLAMP(example->target - answer->value, -largest_miss, largest_miss);
}

static void find_gradient(void *context, int worker G_GNUC_UNUSED, int nth) {
    Trainer *trainer = context;
    Shard *shard = &trainer->shards[nth];
    const Weights *rows = trainer->policy->rows;
    const Example *examples = (const Example *)(void *)trainer->examples->data + trainer->first;
    size_t count = trainer->end - trainer->first;
    for (const Example *example = examples + count * nth / SHARDS, *end = examples + count * (nth + 1) / SHARDS;
         example < end; example++) {
        for (int line = 0; example + 1 < end && line < 10; line++)
            __builtin_prefetch((const char *)example[1].question.terms + (ptrdiff_t)64 * line);
        if (example + 1 < end) __builtin_prefetch(example[1].question.ends);
        trainer->kernel->answer(rows, &example->question, &shard->answer);
        float value_slope = example_slopes(example, &shard->answer, trainer->lesson, shard->slopes);
        trainer->kernel->add_gradient(rows, trainer->columns, &example->question, &shard->answer, shard->slopes,
                                      value_slope, trainer->gradients[nth]);
    }
}

static void step_rows(void *context, int worker G_GNUC_UNUSED, int nth) {
    Trainer *trainer = context;
    Weights *drifts = memset(trainer->shards[nth].drifts, 0, sizeof trainer->shards[nth].drifts);
    for (uint32_t row = nth * ROW_BLOCK; row < trainer->policy->settings.row_count; row += SHARDS * ROW_BLOCK)
        trainer->kernel->step_rows(&trainer->step, row, row + ROW_BLOCK, drifts);
}

static void ready_step(Trainer *trainer) {
    Step *step = &trainer->step;
    float rate = trainer->lesson->rate, share = 1 / (float)(trainer->end - trainer->first);
    *step = (Step){trainer->policy->rows, trainer->states, trainer->gradients, SHARDS, {rate, rate, rate}, 0.5F};
    Weights first;
    float first_size = 0, top_size = 0;
    trainer->kernel->take_gradient(step, ROW_FIRST_BIAS, &step->bias_slopes[LAYER_FIRST]);
    trainer->kernel->take_gradient(step, ROW_SECOND_BIAS, &step->bias_slopes[LAYER_SECOND]);
    trainer->kernel->take_gradient(step, ROW_FIRST_SUM, &first);
    trainer->kernel->take_gradient(step, ROW_TOP_SUM, &step->mean_top);
    for (int unit = 0; unit < WIDTH; unit++) {
        trainer->states[unit].mean = first.at[unit] * share;
        step->mean_top.at[unit] *= unit ? share : 0;
        first_size += trainer->states[unit].mean / WIDTH;
        top_size += step->mean_top.at[unit] / WIDTH;
    }
    // The units grow with practice, and the same step would then change ever more.
    step->rates[LAYER_SECOND] /= MAX(first_size / 0.25F, 1);
    step->rates[LAYER_TOP] /= MAX(top_size / 0.25F, 1);
}

static void take_step(Trainer *trainer, int threads) {
    Weights *rows = trainer->policy->rows;
    for (int unit = 0; unit < WIDTH; unit++)
        for (int at = 0; at < WIDTH; at++) trainer->columns[unit].at[at] = rows[at].at[unit];
    crew_run(threads, SHARDS, find_gradient, trainer);
    ready_step(trainer);
    crew_run(threads, SHARDS, step_rows, trainer);
    for (uint32_t layer = LAYER_FIRST; layer <= LAYER_SECOND; layer++) {
        trainer->kernel->step_row(&trainer->step, ROW_FIRST_BIAS + layer, &trainer->step.bias_slopes[layer],
                                  trainer->shards->drifts);
        for (int nth = 0; nth < SHARDS; nth++)
            for (int at = 0; at < WIDTH; at++)
                rows[ROW_FIRST_BIAS + layer].at[at] -= trainer->shards[nth].drifts[layer].at[at];
    }
}

static void go_through_examples(Trainer *trainer, int threads, guint size, Stream *stream) {
    uint64_t count = trainer->examples->len, steps = MAX((count + size / 2) / size, 1);
    shuffle_examples(trainer, stream);
    for (uint64_t nth = 0; count && nth < steps; nth++) {
        trainer->first = (guint)(count * nth / steps);
        trainer->end = (guint)(count * (nth + 1) / steps);
        take_step(trainer, threads);
    }
}

static void drop_sure_examples(Trainer *trainer) {
    Example *examples = (Example *)(void *)trainer->examples->data;
    guint kept = 0;
    for (guint at = 0; at < trainer->examples->len; at++)
        if (!examples[at].was_sure) examples[kept++] = examples[at];
    trainer->examples->len = kept;
}

// It goes through the batch twice, the second time only where the policy was in doubt.
void trainer_learn(Trainer *trainer, int threads, const Episodes *batch, const Lesson *lesson) {
    enum { FIRST_BATCHES = 16, BATCHES_FOR_A_MEASURE = 8, LEAST_STEPS = 4, SMALLEST_STEP = 24, LARGEST_STEP = 320 };
    trainer->lesson = lesson;
    gather_examples(trainer, batch);
    if (trainer->examples->len == 0) return;
    if (trainer->batches < FIRST_BATCHES || trainer->batches % BATCHES_FOR_A_MEASURE == 0) measure_rows(trainer);
    trainer->batches++;
    Stream stream = stream_open(lesson->seed, 0, 0);
    guint size = CLAMP(trainer->examples->len / LEAST_STEPS, SMALLEST_STEP, LARGEST_STEP);
    go_through_examples(trainer, threads, size, &stream);
    drop_sure_examples(trainer);
    go_through_examples(trainer, threads, size, &stream);
}

void trainer_save(const Trainer *trainer, GString *out) {
    policy_save_network(trainer->policy, out);
    saved_put(out, &trainer->batches, sizeof trainer->batches);
    saved_put(out, trainer->states, trainer->policy->settings.row_count * sizeof *trainer->states);
}

void trainer_restore(Trainer *trainer, Saved *saved) {
    policy_restore_network(trainer->policy, saved);
    uint32_t count = trainer->policy->settings.row_count;
    saved->is_bad |= !count;
    if (saved->is_bad) return;
    trainer->room = 0;
    make_room(trainer, count, count);
    saved_take(saved, &trainer->batches, sizeof trainer->batches);
    saved_take(saved, trainer->states, count * sizeof *trainer->states);
    for (uint32_t row = 0; row < count; row++) saved->is_bad |= trainer->states[row].layer >= LAYERS;
}
