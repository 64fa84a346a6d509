#include "runner/lua/secrets/belief.h"

enum { MOST_TRIES = 2000, MOST_FEATURES = 2000, MOST_LEVELS = 16, WORK_OF_A_PART = 8 };

Belief belief_new(Probe *probe) {
    return (Belief){probe, .bookmark = bookmark_new(probe), .real = outline_new(probe->session),
                    .imagined = outline_new(probe->session)};
}

static void take_outline(Probe *probe, Outline *outline) {
    outline_state(outline);
    probe->work += WORK_OF_A_PART * outline->parts->len;
}

// From the start of the decision's step.
static bool comes_to_decision(const Belief *belief) {
    Probe *probe = belief->probe;
    Watch watch = {.step = belief->decision.step + 1, .decision = belief->decision.number};
    return probe_play(probe, &watch) == TRY_LEFT && probe->progress.decisions == belief->decision.number;
}

bool belief_reach(Belief *belief, Course course, Decision decision) {
    Probe *probe = belief->probe;
    belief->course = course;
    belief->decision = decision;
    probe_return(probe, &probe->start, course);
    if (probe_play(probe, &(Watch){.step = decision.step, .decision = decision.number}) != TRY_LEFT ||
        probe->progress.step != decision.step)
        return false;
    probe_bookmark(probe, &belief->bookmark);
    take_outline(probe, &belief->real);
    bool has_come = comes_to_decision(belief);
    belief->arrival = probe->progress;
    return has_come;
}

bool belief_scout(Belief *belief, uint64_t seed, GArray *moves) {
    Decision decision;
    return probe_scout(belief->probe, seed, 1, moves, &decision) && belief_reach(belief, course_of(seed), decision);
}

// The seat has its real seed, so in a deal that fits it chooses as it did.
static bool imagine(Belief *belief) {
    probe_return(belief->probe, &belief->bookmark, (Course){belief->deal, belief->course.own_seed});
    return probe_imagine(belief->probe);
}

bool belief_deal(Belief *belief, uint64_t seed) {
    Probe *probe = belief->probe;
    int64_t most_work = probe->work + 1000 * MOST_TRIES;
    for (int tries = 0; tries < MOST_TRIES && probe->work < most_work; tries++) {
        belief->deal = rt_stir(seed, (uint64_t)tries);
        if (!imagine(belief)) return false;
        if (!comes_to_decision(belief) || probe->progress.seen != belief->arrival.seen) continue;
        imagine(belief);
        take_outline(probe, &belief->imagined);
        return true;
    }
    return false;
}

Future future_new(const Probe *probe) { return (Future){probe_array(probe, Feature)}; }

typedef struct {
    Probe *probe;
    const Playing *playing;
    Future *future;
    bool has_begun;
    int sightings[MAX_PLAYERS + 1];
} Recording;

static void alter(void *context) {
    const Recording *recording = context;
    take_outline(recording->probe, &recording->probe->scratch);
    recording->playing->alter(&recording->probe->scratch, recording->playing->context);
}

// What was gained before the decision is the same for every action.
static void begin_future(void *context) {
    Recording *recording = context;
    recording->has_begun = true;
    recording->probe->course = (Course){recording->playing->seed, recording->playing->policy};
    probe_forget_gains(recording->probe);
}

static void record(void *context, int seat, const RtTable *legal, RtValue fields) {
    Recording *recording = context;
    Probe *probe = recording->probe;
    Future *future = recording->future;
    if (!recording->has_begun) return;
    bool is_own = seat == probe->seat || seat == EVERY_SEAT;
    uint64_t sighting = rt_stir((uint64_t)seat, (uint64_t)recording->sightings[seat]++);
    outline_sighting(&probe->scratch, legal, fields);
    probe->work += WORK_OF_A_PART * probe->scratch.parts->len;
    bool has_room = future->features->len < MOST_FEATURES;
    FOR_EACH_PART (part, &probe->scratch) {
        uint64_t key = rt_stir(rt_stir(sighting, is_own ? part->place : part->field), part->hash);
        future->hash += key;
        if (has_room) features_add(future->features, key, 0);
    }
}

void belief_play(Belief *belief, const Playing *playing, Future *future) {
    Probe *probe = belief->probe;
    Recording recording = {probe, playing, future};
    Watch watch = {.decision = belief->decision.number,
                   .span = belief->arrival.span + playing->horizon,
                   .sees = record,
                   .arrives = begin_future,
                   .context = &recording};
    future->features->len = 0;
    future->hash = 0;
    future->has_failed = !imagine(belief) || (playing->alter && probe_try(probe, alter, &recording) != TRY_ENDED) ||
                         probe_play(probe, &watch) == TRY_GAVE_UP;
    future->gain = probe_gain(probe, probe->seat);
    future->hash += rt_stir(0, rt_float(future->gain).bits);
}

FutureTest future_test_new(void) { return (FutureTest){evidence_new(), g_array_new(false, false, sizeof(double))}; }

void future_test_clear(FutureTest *test) {
    evidence_clear(&test->evidence);
    g_clear_pointer(&test->levels, g_array_unref);
}

static void add_gain(const FutureTest *test, Future *future) {
    features_add(future->features, rt_stir(1, rt_float(future->gain).bits), 0);
    for (guint at = 0; at < test->levels->len; at++)
        if (future->gain >= g_array_index(test->levels, double, at)) features_add(future->features, rt_stir(2, at), 0);
}

bool future_test_tells(FutureTest *test, Future *one, Future *other) {
    if (one->hash == other->hash || one->has_failed || other->has_failed) return false;
    add_gain(test, one);
    add_gain(test, other);
    evidence_weigh(&test->evidence, one->features, other->features);
    if (test->levels->len < MOST_LEVELS) g_array_append_vals(test->levels, &(double){MAX(one->gain, other->gain)}, 1);
    return evidence_tells(&test->evidence);
}
