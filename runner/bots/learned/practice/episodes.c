#include "runner/bots/learned/practice/episodes.h"

void episodes_init(Episodes *episodes) {
    *episodes = (Episodes){g_array_new(false, false, sizeof(Sample)), g_array_new(false, false, sizeof(uint32_t))};
    novelties_init(&episodes->novelties);
}

void episodes_clear(Episodes *episodes) {
    g_array_unref(episodes->samples);
    g_array_unref(episodes->ends);
    g_free(episodes->terms.at);
    novelties_clear(&episodes->novelties);
    halt_clear(&episodes->halt);
}

void episodes_empty(Episodes *episodes) {
    episodes->samples->len = episodes->ends->len = episodes->terms.count = 0;
    episodes->outcome = (Outcome){0};
    novelties_clear(&episodes->novelties);
    novelties_init(&episodes->novelties);
}

void episodes_add(Episodes *episodes, const Question *question, Sample sample) {
    uint32_t terms = question->ends[question->actions];
    sample.first_term = episodes->terms.count;
    sample.first_end = episodes->ends->len;
    sample.actions = question->actions;
    memcpy(terms_reserve(&episodes->terms, terms), question->terms, terms * sizeof(Term));
    episodes->terms.count += terms;
    g_array_append_vals(episodes->ends, question->ends, (guint)question->actions + 1);
    g_array_append_val(episodes->samples, sample);
}

Outcome batch_outcome(const Episodes *batch) {
    Outcome total = {0};
    for (const Episodes *episodes = batch; episodes < batch + TASKS; episodes++) {
        const Outcome *more = &episodes->outcome;
        total.games += more->games;
        total.decisions += more->decisions;
        total.wins += more->wins;
        total.endless += more->endless;
        total.longest = MAX(total.longest, more->longest);
        total.has_rivals |= more->has_rivals;
        total.has_chance |= more->has_chance;
        spread_join(&total.gains, more->gains);
        spread_join(&total.guides, more->guides);
        spread_join(&total.scores, more->scores);
    }
    return total;
}
