// What the files of a practice share.
#pragma once

#include "runner/bots/learned/practice/court.h"
#include "runner/bots/learned/practice/trainer.h"

typedef enum {
    STAGE_NEW,
    STAGE_LEARNING,
    STAGE_ATTACKING, // a copy practises against firm play, to see whether that can be beaten
    STAGE_BALANCING, // it can, so self-play goes on in a way that settles on a mix
    STAGE_OVER,
} Stage;

// Where a practice stands between two batches, apart from its networks. It is saved as it is.
typedef struct {
    uint32_t stage;
    bool are_rivals, has_chance;
    // The batch that has been played and not yet learnt from. It is not saved, since it can be played again.
    uint64_t batch;
    uint32_t seating;
    int64_t later_decisions; // of this stage, if it comes after learning

    int64_t averaged; // batches whose networks the finished one is the mean of
    int64_t wins, longest;
    double win_rate;                 // lately, against the bots that it exploits
    double aim_spread, guide_spread; // the largest of any batch
    double usual_guide;
    PracticeReport report;
} Progress;

struct Practice {
    GArray *points;
    PracticeOptions options;
    int threads;
    Compilation *compilation; // one of the next two, or NULL
    Compilation *lent_compilation, *own_compilation;
    GPtrArray *samples; // that its own code is tuned to
    Court **courts;     // by worker

    bool is_surveyed;
    GHashTable *names; // of keys, for refusals
    Survey survey;
    Vocabulary vocabulary;
    Policy learner;  // which the trainer changes
    Policy actor;    // a copy, which plays meanwhile
    Policy earlier;  // the learner, some way before the end
    Policy finished; // the mean of the learner over the last part of practice
    Trainer *trainer;

    Progress progress;
    Episodes records[3][TASKS];
    Episodes *played, *next, *measured; // one of those each; `played` is NULL after restoring
    Match match;                        // that the crew is playing
    Jobs match_jobs;
    uint64_t match_batch;
    Episodes *match_records;
};

static inline const PracticePoint *practice_point(const Practice *practice, guint at) {
    return &g_array_index(practice->points, PracticePoint, at);
}

// matches.c. The first is false, with the halt set, if the game cannot be practised.
bool practice_survey(Practice *practice, Halt *halt);

// `batch` picks the points, and with the purpose the deals. Finishing is false, with the halt set, if a game failed.
typedef enum { FOR_LEARNING, FOR_THE_CURVE, FOR_COMPARING, FOR_THE_SURVEY, FOR_SHUFFLING } Purpose;
uint64_t practice_seed(const Practice *practice, Purpose purpose, uint64_t batch);
void practice_start_match(Practice *practice, Match match, Purpose purpose, uint64_t batch, Episodes *records);
bool practice_finish_match(Practice *practice, Halt *halt);

// verdicts.c. Each is false with the halt set.
bool practice_add_curve_point(Practice *practice, const Policy *policy, Halt *halt);
bool practice_judge_learning(Practice *practice, Halt *halt); // once it has ended; sets the next stage
bool practice_judge_attack(Practice *practice, Halt *halt);
bool practice_conclude(Practice *practice, Style style, Halt *halt);
