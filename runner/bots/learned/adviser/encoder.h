// Turns a scene into the network's terms.
//
// Inputs come out in the order of their rows, and each action's terms likewise, so sums do not depend on the order in
// which a table was walked.
#pragma once

#include "runner/bots/learned/network/policy.h"

typedef struct {
    Term *at;
    uint32_t count, capacity;
} Terms;

// Gives the end, after which there is room for so many more.
static inline Term *terms_reserve(Terms *terms, uint32_t more) {
    if (G_UNLIKELY(terms->count + more >= terms->capacity))
        terms->at = g_renew(Term, terms->at, terms->capacity = terms->count + more + terms->count / 2 + 64);
    return terms->at + terms->count;
}

enum { MOST_ACTION_TERMS = 23 };

// An action's terms so far, each its row above the bits of its amount, ascending. It keeps the lowest.
typedef struct {
    uint64_t count, terms[MOST_ACTION_TERMS];
} ActionTerms;

// Says that an action has this id, or a word with it.
typedef struct {
    uint64_t id;
    uint32_t action, word; // the word counts from 1; 0 is the whole action
    uint32_t next;         // in the same bucket, from 1
} Mention;

// A term whose row is yet to be looked up. That is done for all at once, so that the look-ups overlap.
typedef struct {
    uint64_t key, field;
    float amount;
    union {
        uint32_t action; // whose term it is, if it is an action's
        uint32_t row;    // of an input, once it is known
    };
} Draft;

typedef struct {
    Draft *at, *next, *end;
} Drafts;

void drafts_grow(Drafts *drafts);

static inline void drafts_add(Drafts *drafts, Draft draft) {
    if (G_UNLIKELY(drafts->next == drafts->end)) drafts_grow(drafts);
    *drafts->next++ = draft;
}

typedef struct {
    Scene scene;
    const Survey *survey;
    const KeyMap *rows;
    uint32_t row_count;
    Novelties *novelties; // optional
    uint64_t field;       // that is being read
    unsigned purpose;     // that all inputs have meanwhile
    int seat, players;

    // The inputs so far: an amount and a bit for each row.
    float *amounts;
    uint64_t *marks;
    uint32_t room, added;
    Drafts inputs;

    // Of the decision that is being read; else there are no actions.
    uint64_t ask;
    const Item *actions;
    uint32_t action_count, action_room;
    bool picks_sets; // from some list
    Drafts action_drafts;
    ActionTerms *action_terms;
    Mention *mentions;
    uint32_t *buckets, bucket_shift, mention_room;
} Encoder;

// Where a value lies.
typedef struct {
    uint64_t path, shape;
} Where;

static inline Where where_next(Where where, uint64_t key) {
    return (Where){key_join(where.path, key), key_join(where.shape, key)};
}

void encoder_clear(Encoder *encoder);
void encoder_turn_to(Encoder *encoder, const Policy *policy);

// 0 if the policy has none.
static inline uint32_t encoder_find_row(const Encoder *encoder, uint64_t key, uint64_t field) {
    uint32_t row = key_map_get(encoder->rows, key);
    if (G_UNLIKELY(!row) && encoder->novelties) novelties_note(encoder->novelties, key, field);
    return row < encoder->row_count ? row : 0;
}

static inline uint32_t encoder_row(const Encoder *encoder, uint64_t key, unsigned purpose) {
    return encoder_find_row(encoder, key_for(key, purpose | encoder->purpose), encoder->field);
}

// Row 0 stands for none, and is dropped later.
static inline void encoder_add_row(Encoder *encoder, uint32_t row, float amount) {
    encoder->amounts[row] += amount;
    encoder->marks[row / 64] |= UINT64_C(1) << row % 64;
    encoder->added++;
}

static inline void encoder_add(Encoder *encoder, uint64_t key, unsigned purpose, float amount) {
    drafts_add(&encoder->inputs, (Draft){key_for(key, purpose | encoder->purpose), encoder->field, amount});
}

// The seat's place after the one that looks, from 0.
static inline uint64_t encoder_relative_seat(const Encoder *encoder, int seat) {
    int after = seat - encoder->seat + (seat < encoder->seat ? encoder->players : 0);
    return (uint64_t)after;
}

// Whether an item is the number of a seat, as far as the survey can tell.
static inline bool encoder_is_seat(const Encoder *encoder, const Item *item, uint64_t shape) {
    return item->kind == ITEM_NUMBER && item->number >= 1 && item->number <= (float)encoder->players &&
           survey_traits(encoder->survey, shape) & TRAIT_SEAT;
}

// inputs.c
void encoder_read(Encoder *encoder, const Item *item, Where where);
void encoder_read_fields(Encoder *encoder, const Item *table, Where where); // leaves out the needless ones
void encoder_take_inputs(Encoder *encoder, Terms *terms);                   // appends them, and starts afresh

// actions.c. Between these two, what is read also tells of the actions. The second appends their terms, and fills
// `ends` by action.
void encoder_open_actions(Encoder *encoder, const Item *legal, uint64_t ask);
void encoder_take_actions(Encoder *encoder, Terms *terms, uint32_t *ends);

// For inputs.c: a table at a path holds a value under a key; a path has so many of an id; and a list may be a board, or
// one from which the actions pick sets.
void actions_note_held(Encoder *encoder, uint64_t path, const Item *value);
void actions_note_equal(Encoder *encoder, uint64_t path, uint64_t id, uint32_t copies);
void actions_note_phrase(Encoder *encoder, uint64_t path, const Item *phrase); // that stands alone, or in a short list
void actions_note_list(Encoder *encoder, const Item *list, Where where);

static inline bool actions_may_mention(const Encoder *encoder, uint64_t id) {
    return encoder->action_count && encoder->buckets[id >> encoder->bucket_shift];
}
