// The cards that a bot remembers, by group. Bots take the pairs that they know, so a group's list stays short.
#pragma once

#include "games/concentration/concentration.h"

// Position 0 and group 0 stand for none.
typedef struct {
    int group;   // it stays when the card is taken
    int earlier; // the remembered cards of a group form a list
} Remembered;

typedef struct {
    Remembered *cards; // by position
    int *latest;       // by group: the head of its list
    int *paired;       // the top of a stack of groups that have had two remembered cards. The top one still has.
    int mate;          // a remembered mate of the card shown last
    int unseen;        // for a memory of everything: the first unseen position
} Memory;

static inline void memory_start(Memory *memory, Seat *seat) {
    const Concentration *game = seat->plan->config;
    memory->cards = table_memory(seat->table, (game->cards + 2) * sizeof *memory->cards);
    memory->latest = table_memory(seat->table, (game->groups + 1) * sizeof *memory->latest);
    memory->paired = table_memory(seat->table, (game->cards + 1) * sizeof *memory->paired);
    memory->unseen = 1;
}

static inline bool memory_holds(const Memory *memory, int position) { return memory->cards[position].group; }

// Looks at a card without learning it.
static inline void memory_glance(Memory *memory, const ShowEvent *shown) {
    int latest = memory->latest[shown->group];
    memory->mate = latest == shown->position ? memory->cards[latest].earlier : latest;
}

static inline void memory_learn(Memory *memory, const ShowEvent *shown) {
    int position = shown->position, group = shown->group, earlier = memory->latest[group];
    memory->mate = earlier;
    memory->cards[position] = (Remembered){group, earlier};
    memory->latest[group] = position;
    if (earlier) *++memory->paired = group;
}

static inline void memory_unlink(Memory *memory, int position) {
    int *link = &memory->latest[memory->cards[position].group];
    while (*link != position) link = &memory->cards[*link].earlier;
    *link = memory->cards[position].earlier;
}

static inline void memory_drop_pair(Memory *memory, const TakeEvent *taken) {
    // Mostly they head their list, and then unlinking the later one first needs no search.
    int later = memory->cards[taken->first].earlier == taken->second ? taken->first : taken->second;
    int other = taken->first + taken->second - later;
    if (memory_holds(memory, later)) memory_unlink(memory, later);
    if (memory_holds(memory, other)) memory_unlink(memory, other);
    while (*memory->paired && !memory->cards[memory->latest[*memory->paired]].earlier) memory->paired--;
}

// The card to turn for a sure pair, or 0.
static inline int memory_sure_card(const Memory *memory, const View *view) {
    return view->ask == ASK_FIRST ? memory->latest[*memory->paired] : memory->mate;
}

// Remembers everything.
static inline void memory_see(Memory *memory, const Event *event) {
    const ShowEvent *shown = (const ShowEvent *)event;
    if (event->kind == EVENT_TAKE) {
        memory_drop_pair(memory, (const TakeEvent *)event);
    } else if (memory_holds(memory, shown->position)) {
        memory_glance(memory, shown);
    } else {
        memory_learn(memory, shown);
        if (shown->position != memory->unseen) return;
        int unseen = shown->position + 1;
        while (memory_holds(memory, unseen)) unseen++;
        memory->unseen = unseen;
    }
}
