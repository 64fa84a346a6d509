// Concentration: turn two cards, keep a pair, and remember the rest.
#pragma once

#include "games/concentration/memory.h"
#include "games/game.h"

// Metrics.
enum { PAIRS, WIN, TIE, LEAD, TURNS, MOVES, LUCKY, FIRST_MOVE_MATCH, PAIRS_BY_TURN, TURN_REACHED };

typedef enum { SHUFFLE_UNIFORM, SHUFFLE_NAIVE_SWAP } Shuffle;
typedef enum { TIES_SPLIT, TIES_LAST_SEAT } Ties;

typedef struct Strategy Strategy;

// A card is its group, which counts from 1, above its place in a new deck. Cards of one group match.
enum { PLACE_BITS = 15 };

static inline int card_group(int card) { return card >> PLACE_BITS; }
static inline int card_place(int card) { return card & ((1 << PLACE_BITS) - 1); }

typedef struct {
    int players;
    int ranks, copies;
    int cards, groups, largest_group;
    int *new_deck;
    int *group_size; // by group
    bool extra_turn;
    Shuffle shuffle;
    Ties ties;
    const Player *seats;
    const Strategy *strategy; // where the bot optimal has a seat
} Concentration;

// --- What players see. Positions count from 1.

enum { ASK_FIRST, ASK_SECOND };
enum { EVENT_SHOW, EVENT_TAKE };
enum { PASS = 0 };

typedef struct {
    View base;
    int first;      // the position just turned
    int first_card; // and what lies there
    Ints scores;
    int cards;
    // What anyone who forgets nothing knows. Keeping it here saves such bots a call for every card.
    Memory shown;
    int seen;   // how many of its cards are on the table
    int unseen; // the first position never shown
} ConcentrationView;

// The card to turn for a sure pair, or 0.
static inline int sure_card(const Memory *memory, const ConcentrationView *view) {
    return view->base.ask == ASK_FIRST ? memory_pair(memory)
                                       : memory_mate(memory, view->first, card_group(view->first_card));
}

typedef struct {
    Event base;
    int seat, position, group;
} ShowEvent;

typedef struct {
    Event base;
    int seat, first, second, group;
} TakeEvent;

extern const Ask concentration_asks[];
extern const EventKind concentration_events[];
extern const Screen concentration_screen;

typedef struct {
    char text[24];
} CardName;

CardName concentration_card_name(const Concentration *game, int card);

// --- The parts of the game

void concentration_play(const void *config, Table *table);

// Marks the seats that share the win, and returns how many they are.
int concentration_winners(const Concentration *game, const int *scores, bool *wins, bool *tied);

extern const Bot concentration_perfect, concentration_forgetful, concentration_optimal, concentration_random;

// Whether a bot plays like forgetful with some recall, and with which.
bool concentration_recall(const Player *player, Ratio *recall);

// The first two kernels count cards in bytes.
enum { KERNEL_MAX_CARDS = 254, SMALL_GROUP = 4, KERNEL_MAX_LARGE_GROUPS = 32 };
enum { KERNEL_BLOCK = 8192, FORGETFUL_BLOCK = 1024, WIDE_BLOCK = 32 };
KERNEL_DECLARE(concentration_kernel);
KERNEL_DECLARE(concentration_forgetful_kernel);
KERNEL_DECLARE(concentration_wide_kernel);
KERNEL_DECLARE(concentration_single_kernel);

void concentration_solve(const Plan *plan, Answers *answers);
