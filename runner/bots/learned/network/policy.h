// What practice has learnt. Once finished it is constant, and threads share it.
#pragma once

#include "runner/base/saved.h"
#include "runner/bots/learned/network/network.h"
#include "runner/bots/learned/network/vocabulary.h"
#include "runner/bots/learned/scene/survey.h"

typedef enum {
    STYLE_EXPLORING, // draws by the network's chances, as in practice
    STYLE_FIRM,      // takes the likeliest action
    STYLE_MIXED,     // draws, but never an action that the network has all but given up
    STYLE_VARIED,    // draws among the actions that are about as likely as the likeliest
} Style;

typedef struct {
    uint32_t style;
    // A seat that has made more decisions than this in one game may be going round in circles, and so explores.
    uint32_t patience;
    uint32_t row_count;              // later rows of the vocabulary are unknown to it
    float value_offset, value_scale; // turn the network's value into the aim
} PolicySettings;

typedef struct {
    // The finished policy owns these two. Those of a practice share them.
    Survey *survey;
    Vocabulary *vocabulary;
    Weights *rows;
    PolicySettings settings;
} Policy;

void policy_free(Policy *policy);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Policy, policy_free)

GBytes *policy_save(const Policy *policy);
Policy *policy_load(GBytes *bytes); // NULL if they are no policy

// Gives it the weights and the settings of another.
void policy_copy_network(Policy *policy, const Policy *from);

// Moves its weights this share of the way to those of a later state of the same network, and takes that one's settings.
void policy_blend_network(Policy *policy, const Policy *later, float share);

// --- The parts of saved bytes

void vocabulary_save(const Vocabulary *vocabulary, GString *out);
void vocabulary_restore(Vocabulary *empty, Saved *saved);
void policy_save_network(const Policy *policy, GString *out);
void policy_restore_network(Policy *policy, Saved *saved); // after its vocabulary
