// An action's terms stand for its name, its words, and what the view has to do with them. So what is learnt of one
// card, square or set of dice carries over to the others.
#include "runner/bots/learned/adviser/encoder.h"

#include <math.h>

enum { KEY_RANK = 2, KEY_RANK_SQUARED, KEY_HELD, KEY_EQUAL, KEY_PAIR, KEY_SET, KEY_LINE };

enum { MOST_HELD_FIELDS = 8, MOST_EXACT = 16, MOST_COPIES = 5, MOST_PICKED = 10 };

static inline void add_row(Encoder *encoder, uint32_t action, uint32_t row, float amount) {
    if (!row) return;
    ActionTerms *own = &encoder->action_terms[action];
    uint32_t bits;
    memcpy(&bits, &amount, sizeof bits);
    uint64_t term = (uint64_t)row << 32 | bits, at = own->count;
    if (G_UNLIKELY(at == MOST_ACTION_TERMS) && term >= own->terms[--at]) return;
    own->count = at + 1;
    for (; at > 0 && own->terms[at - 1] > term; at--) own->terms[at] = own->terms[at - 1];
    own->terms[at] = term;
}

static inline void add_term(Encoder *encoder, uint32_t action, uint64_t key, unsigned purpose, float amount) {
    drafts_add(&encoder->action_drafts, (Draft){key_for(key, FOR_ACTION | purpose), encoder->field, amount, {action}});
}

static inline uint32_t *bucket_of(const Encoder *encoder, uint64_t id) {
    return &encoder->buckets[id >> encoder->bucket_shift];
}

static void make_room(Encoder *encoder, const Item *actions, uint32_t count) {
    uint32_t mentions = count;
    for (uint32_t at = 0; at < count; at++) mentions += actions[at].count;
    if (count > encoder->action_room)
        encoder->action_terms = g_renew(ActionTerms, encoder->action_terms, encoder->action_room = count);
    if (mentions > encoder->mention_room) {
        encoder->mentions = g_renew(Mention, encoder->mentions, encoder->mention_room = mentions);
        encoder->buckets = g_renew(uint32_t, encoder->buckets, 32 * (size_t)mentions);
    }
    encoder->bucket_shift = (uint32_t)__builtin_clzll(mentions) - 4;
    memset(encoder->buckets, 0, sizeof *encoder->buckets << (64 - encoder->bucket_shift));
}

static inline void mention(Encoder *encoder, uint32_t *count, uint64_t id, uint32_t action, uint32_t word) {
    encoder->mentions[(*count)++] = (Mention){id, action, word, *bucket_of(encoder, id)};
    *bucket_of(encoder, id) = *count;
}

void encoder_open_actions(Encoder *encoder, const Item *legal, uint64_t ask) {
    const Item *actions = encoder->actions = scene_entries(&encoder->scene, legal);
    uint32_t count = encoder->action_count = legal->count, mentions = 0;
    encoder->ask = ask;
    make_room(encoder, actions, count);
    encoder->picks_sets = false;
    for (uint32_t at = 0; at < count; at++) {
        const Item *action = &actions[at], *words = scene_entries(&encoder->scene, action);
        encoder->action_terms[at].count = 0;
        add_term(encoder, at, key_join(ask, action->id), 0, 1);
        mention(encoder, &mentions, action->id, at, 0);
        for (uint32_t nth = 0; nth < MIN(action->count, MOST_PICKED); nth++) {
            uint64_t path = key_join(ask, words[nth].key) + 1;
            add_term(encoder, at, key_join(path, words[nth].id), 0, 1);
            if (words[nth].kind == ITEM_NUMBER)
                add_term(encoder, at, key_join(path, KEY_RANK), FOR_AMOUNT, words[nth].number);
            mention(encoder, &mentions, words[nth].id, at, nth + 1);
        }
    }
}

// Where an action lies among the numbers gives a smooth hump over them, as bids need.
static void add_ranks(Encoder *encoder) {
    uint32_t rank = encoder_row(encoder, key_join(encoder->ask, KEY_RANK), FOR_ACTION | FOR_EXTRA);
    uint32_t squared = encoder_row(encoder, key_join(encoder->ask, KEY_RANK_SQUARED), FOR_ACTION | FOR_EXTRA);
    for (uint32_t at = 0; at < encoder->action_count; at++) {
        float place = 4 * (float)at / (float)(encoder->action_count - 1) - 2;
        add_row(encoder, at, rank, place);
        add_row(encoder, at, squared, place * place);
    }
}

void encoder_take_actions(Encoder *encoder, Terms *terms, uint32_t *ends) {
    if (encoder->actions->kind == ITEM_NUMBER && encoder->action_count > 3 && !encoder->picks_sets) add_ranks(encoder);
    Draft *drafts = encoder->action_drafts.at, *end = encoder->action_drafts.next;
    for (Draft *draft = drafts; draft != end; draft++) draft->key = encoder_find_row(encoder, draft->key, draft->field);
    for (const Draft *draft = drafts; draft != end; draft++)
        add_row(encoder, draft->action, (uint32_t)draft->key, draft->amount);
    encoder->action_drafts.next = drafts;
    Term *term = terms_reserve(terms, encoder->action_count * MOST_ACTION_TERMS);
    for (uint32_t action = 0; action < encoder->action_count; action++) {
        const ActionTerms *own = &encoder->action_terms[action];
        for (uint64_t at = 0; at < own->count; at++, term++) {
            term->row = (uint32_t)(own->terms[at] >> 32);
            memcpy(&term->amount, &(uint32_t){(uint32_t)own->terms[at]}, sizeof term->amount);
        }
        ends[action] = (uint32_t)(term - terms->at);
    }
    terms->count = (uint32_t)(term - terms->at);
    encoder->action_count = 0;
}

// --- What the view has under an action's name, or equal to it

// The first of an id after another, or after none for NULL.
static inline const Mention *next_mention(const Encoder *encoder, uint64_t id, const Mention *after) {
    uint32_t next = after ? after->next : *bucket_of(encoder, id);
    while (next && encoder->mentions[next - 1].id != id) next = encoder->mentions[next - 1].next;
    return next ? &encoder->mentions[next - 1] : NULL;
}

static inline void add_scalar(Encoder *encoder, uint32_t action, uint64_t path, const Item *value) {
    bool is_number = value->kind == ITEM_NUMBER;
    if (is_number && !(fabsf(value->number) <= MOST_EXACT && value->id == key_of_whole((int)value->number)))
        add_term(encoder, action, path, FOR_AMOUNT, value->number);
    else if (value->kind != ITEM_TABLE)
        add_term(encoder, action, key_join(path, value->id), is_number ? 0 : FOR_EXTRA, 1);
}

void actions_note_held(Encoder *encoder, uint64_t path, const Item *value) {
    path = key_join(encoder->ask, path) + KEY_HELD;
    for (const Mention *found = NULL; (found = next_mention(encoder, value->key, found));) {
        uint64_t own = key_join(path, found->word);
        add_scalar(encoder, found->action, own, value);
        const Item *entries = scene_entries(&encoder->scene, value);
        for (uint32_t at = 0; value->count <= MOST_HELD_FIELDS && at < value->count; at++)
            add_scalar(encoder, found->action, key_join(own, entries[at].key) + 1, &entries[at]);
    }
}

void actions_note_equal(Encoder *encoder, uint64_t path, uint64_t id, uint32_t copies) {
    path = key_join(encoder->ask, path) + KEY_EQUAL;
    for (const Mention *found = NULL; (found = next_mention(encoder, id, found));)
        add_term(encoder, found->action, key_join(path, found->word << 8 | MIN(copies, MOST_COPIES)), FOR_EXTRA, 1);
}

// A card that is played onto another: which two ranks meet, and whether the suits agree. Either word may be the suit.
void actions_note_phrase(Encoder *encoder, uint64_t path, const Item *phrase) {
    const Item *theirs = scene_entries(&encoder->scene, phrase);
    path = key_join(encoder->ask, path) + KEY_PAIR;
    for (uint32_t action = 0; action < encoder->action_count; action++) {
        const Item *own = scene_entries(&encoder->scene, &encoder->actions[action]);
        for (uint64_t suit = 0; encoder->actions[action].count == 2 && suit < 2; suit++) {
            uint64_t suits = (own[suit].number == ANCHORED) + 2 * (theirs[suit].number == ANCHORED);
            uint64_t key =
                key_join(path, own[suit].id == theirs[suit].id ? key_join(own[!suit].id + suit, theirs[!suit].id)
                                                               : suits * 2 + suit);
            add_term(encoder, action, key, FOR_EXTRA, 1);
        }
    }
}

// --- Sets of a list's entries, such as the dice to keep

// A bit for each place that an action names, as 9 or "keep 1 4" does the first and the fourth; or -1.
static int64_t places_named(const Encoder *encoder, const Item *action, uint32_t length) {
    if (action->kind == ITEM_NUMBER) return (int64_t)action->number;
    int64_t places = 0;
    const Item *words = scene_entries(&encoder->scene, action);
    for (const Item *word = words; word < words + action->count; word++) {
        if (word->kind != ITEM_NUMBER) continue;
        if (word->number < 1 || word->number > (float)length || places >> (int)word->number) return -1;
        places |= INT64_C(1) << ((int)word->number - 1);
    }
    return places;
}

// Only where the actions are so many that most sets are among them.
static bool picks_sets(const Encoder *encoder, uint32_t length) {
    const Item *first = encoder->actions, *last = first + encoder->action_count - 1;
    if (length > MOST_PICKED || encoder->action_count < (3U << length) / 4) return false;
    return first->kind != ITEM_NUMBER || (first->number >= 0 && last->number < (float)(1 << length));
}

static void note_sets(Encoder *encoder, const Item *entries, uint32_t length, uint64_t path) {
    uint32_t equals[MOST_PICKED] = {0}; // by place: the places that have the same entry, if it is the first of them
    uint32_t rows[MOST_PICKED][MOST_PICKED];
    uint64_t keys[MOST_PICKED];
    encoder->picks_sets = true;
    for (uint32_t at = 0; at < length; at++) {
        uint32_t first = 0;
        while (entries[first].id != entries[at].id) first++;
        keys[at] = key_join(path, entries[at].id);
        int earlier = __builtin_popcount(equals[first]);
        rows[first][earlier] = encoder_row(encoder, key_join(keys[at], (uint64_t)earlier), FOR_ACTION | FOR_EXTRA);
        equals[first] |= 1U << at;
    }
    for (uint32_t action = 0; action < encoder->action_count; action++) {
        int64_t places = places_named(encoder, &encoder->actions[action], length);
        if (places < 0) continue;
        uint64_t set = 0;
        for (uint32_t at = 0; at < length; at++) {
            uint32_t copies = 0;
            for (uint32_t picked = equals[at] & (uint32_t)places; picked; picked &= picked - 1) copies++;
            set += copies * keys[at];
            if (copies) add_row(encoder, action, rows[at][copies - 1], 1);
        }
        add_term(encoder, action, key_join(path, set), FOR_EXTRA, 1);
    }
}

// --- Boards

typedef struct {
    const Item *entries; // the rows, or else all the squares
    int height, width;
    bool has_rows;
} Board;

static uint64_t square_id(const Encoder *encoder, const Board *board, int row, int column) {
    if (row < 0 || row >= board->height || column < 0 || column >= board->width) return 0;
    if (!board->has_rows) return board->entries[row * board->width + column].id;
    const Item *line = &board->entries[row];
    return (uint32_t)column < line->listed ? scene_entries(&encoder->scene, line)[column].id : 0;
}

// By a number, as in 14; or by the last two words, as in "c4" and "drop 4 3". False if it names no square.
static bool square_named(const Encoder *encoder, const Board *board, const Item *action, int *row, int *column) {
    if (action->kind == ITEM_NUMBER) {
        if (action->number < 1 || action->number > (float)(board->width * board->height)) return false;
        *row = ((int)action->number - 1) / board->width;
        *column = ((int)action->number - 1) % board->width;
        return true;
    }
    if (action->count < 2) return false;
    const Item *words = scene_entries(&encoder->scene, action) + action->count - 2;
    bool is_lettered = words->kind == ITEM_NAME;
    *row = (int)words[is_lettered].number - 1;
    *column = (int)words[!is_lettered].number - 1;
    return words[1].kind == ITEM_NUMBER && square_id(encoder, board, *row, *column);
}

// Each line through the action's square is one term, which is the same all over the board and from either end.
static void note_squares(Encoder *encoder, const Board *board, uint64_t path) {
    static const int ways[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    path = key_join(path, (uint64_t)encoder->seat);
    for (uint32_t action = 0; action < encoder->action_count; action++) {
        int row, column;
        if (!square_named(encoder, board, &encoder->actions[action], &row, &column)) continue;
        for (int way = 0; way < 4; way++) {
            int down = ways[way][0], across = ways[way][1];
            uint64_t line = square_id(encoder, board, row, column);
            for (int side = -1; side <= 1; side += 2)
                line += key_join(square_id(encoder, board, row + side * down, column + side * across),
                                 square_id(encoder, board, row + 2 * side * down, column + 2 * side * across));
            add_term(encoder, action, key_join(path + (way > 1), line), FOR_EXTRA, 1);
        }
    }
}

void actions_note_list(Encoder *encoder, const Item *list, Where where) {
    const Item *entries = scene_entries(&encoder->scene, list);
    uint64_t path = key_join(encoder->ask, where.path), shape = key_join(where.shape, ANY_ENTRY);
    if (picks_sets(encoder, list->listed)) note_sets(encoder, entries, list->listed, path + KEY_SET);
    if (encoder->actions->kind == ITEM_NAME && encoder->actions[encoder->action_count - 1].kind == ITEM_NAME) return;
    int side = (int)sqrtf((float)list->listed);
    Board board = entries->listed > 2 ? (Board){entries, (int)list->listed, (int)entries->listed, true}
                                      : (Board){entries, side, side};
    if (!board.has_rows && (side < 3 || (uint32_t)(side * side) != list->listed)) return;
    if (survey_traits(encoder->survey, where.shape) & TRAIT_FIXED &&
        survey_traits(encoder->survey, board.has_rows ? key_join(shape, ANY_ENTRY) : shape) & TRAIT_FEW)
        note_squares(encoder, &board, path + KEY_LINE);
}
