// Improves a policy from a batch of games, by proximal policy optimisation, or by copying what was chosen in them.
#pragma once

#include "runner/base/crew.h"
#include "runner/bots/learned/practice/episodes.h"

// What changes over a practice.
typedef struct {
    bool copies;
    float rate;
    float curiosity;     // the weight of the policy's entropy
    float pull;          // towards even chances, which unlike entropy does not fade as a chance nears zero
    float credit;        // the lambda of generalised advantage estimation: how far back a surprise is credited
    double guide_weight; // of the samples' guide, in units of the aim
    double usual_guide;  // of a game. Only the rest counts, so that values do not all sink as the guide fades.
    uint64_t seed;
} Lesson;

// What one decision teaches.
typedef struct {
    Question question;
    int chosen;
    float chance;            // that it had when it was chosen
    float advantage, target; // both scaled
    bool was_sure;
} Example;

// Of the value's squared error, against the policy's objective.
#define VALUE_WEIGHT 3

// Fills how steeply the objective rises with each score, and gives the same for the value.
float example_slopes(const Example *example, const Answer *answer, const Lesson *lesson, float *slopes);

typedef struct Trainer Trainer;

// Gives the policy, which has its survey and its vocabulary, a new network. The policy must outlive it.
Trainer *trainer_new(Policy *policy, uint64_t seed);
void trainer_free(Trainer *trainer);

// Gives the policy a row for each new key of its vocabulary.
void trainer_grow(Trainer *trainer);

// Leaves the scores only this share of their differences, so that the policy tries again what it had given up.
void trainer_soften(Trainer *trainer, float share);

void trainer_learn(Trainer *trainer, int threads, const Episodes *batch, const Lesson *lesson);

// With the policy's network. Restoring comes after that of the vocabulary.
void trainer_save(const Trainer *trainer, GString *out);
void trainer_restore(Trainer *trainer, Saved *saved);
