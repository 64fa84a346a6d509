// Applies a policy for one seat at a table: remembers what the seat is shown, and weighs its actions. It is given only
// the seat's own views and events, and looks further only in an open game.
#pragma once

#include "runner/bots/learned/adviser/recollection.h"
#include "runner/bots/learned/scene/surroundings.h"

// A view or an event: either the runtime's own values, or what bots in C are given.
typedef struct {
    Runtime *rt;
    const RtTable *legal;
    RtValue fields;
    const void *packed; // a ScriptView or a ScriptEvent, if there is no runtime
    int actions;        // of a view
} Message;

static inline Message packed_view(const View *view) {
    return (Message){.packed = view, ((const ScriptView *)view)->legal.count};
}

static inline Message runtime_view(Runtime *rt, const RtTable *legal, RtValue fields) {
    return (Message){rt, legal, fields, NULL, (int)legal->size};
}

typedef struct {
    const float *chances; // the network's, by the place of each legal action; good until the next call. NULL if the
                          // table failed.
    int best;             // the place of the likeliest
    double value;         // what the seat expects yet to add to its aim; for `win`, its chance to
} Advice;

typedef struct {
    const Policy *policy;
    const NetworkKernel *kernel;
    Table *table;
    uint64_t play; // the table's count of them, for the game that it remembers
    Recollection memory;
    uint32_t decisions; // in that game
    Encoder encoder;
    Shadow *shadow;
    GArray *settings; // of Item: the swept ones

    // Of the pending decision.
    uint64_t ask;
    int action_count;
    Terms terms;
    uint32_t *ends;
    Answer answer;
    uint64_t *weights;
    int room; // in those lists

    uint64_t *memo; // firm choices in small views: a hash, with the place plus 1 in the bits that chose the entry

    // For practice.
    Surveyor *surveyor; // while there is one, it is only told what is seen
    Novelties *novelties;
    bool is_past_limit; // which is why it failed the table
} Adviser;

// Before the first choice of a trial. The policy must outlive it.
Adviser *adviser_new(const Policy *policy, Table *table, int seat);
void adviser_free(Adviser *adviser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Adviser, adviser_free)

// To advise a seat that someone else plays: each event that it is shown, each of its decisions, and what it chose
// there.
void adviser_see(Adviser *adviser, const Event *event);
Advice adviser_ask(Adviser *adviser, const View *view);
void adviser_note(Adviser *adviser, int place);

// To play a seat. A choice is a place among the legal actions.
void adviser_see_message(Adviser *adviser, const Message *event);
int adviser_choose(Adviser *adviser, const Message *view);
void adviser_keep_memo(Adviser *adviser); // for a policy that will not change

// The parts of a choice. Looking is false, with the table failed, past a limit.
void adviser_begin_game(Adviser *adviser);
bool adviser_look(Adviser *adviser, const Message *view);
Question adviser_question(Adviser *adviser); // its terms are in `terms`, and its ends in `ends`
Advice adviser_weigh(Adviser *adviser, const Question *question);
int adviser_draw(Adviser *adviser, const Advice *advice, Style style);

// Between games, for another policy with the same survey.
static inline void adviser_turn_to(Adviser *adviser, const Policy *policy) {
    adviser->policy = policy;
    encoder_turn_to(&adviser->encoder, policy);
}
