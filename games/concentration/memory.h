// The cards that a bot remembers, by group. Every operation takes constant time, whatever the deck.
#pragma once

#include "games/concentration/concentration.h"

// Position 0 and group 0 stand for none.
typedef struct {
    struct {
        int group, previous, next;
    } * cards;   // by position: the remembered cards of a group form a list
    int *latest; // by group: the head of its list
    int *paired; // a stack of groups that have had two remembered cards
    int paired_count;
    int turned_group; // of the card shown last
    int seen_up_to;   // no card up to this position is unseen
} Memory;

static inline void memory_start(Memory *memory, Seat *seat) {
    const Concentration *game = seat->plan->config;
    memory->cards = table_memory(seat->table, (game->cards + 1) * sizeof *memory->cards);
    memory->latest = table_memory(seat->table, (game->groups + 1) * sizeof *memory->latest);
    memory->paired = table_memory(seat->table, game->cards * sizeof *memory->paired);
}

static inline bool memory_holds(const Memory *memory, int position) { return memory->cards[position].group; }

static inline void memory_learn(Memory *memory, int position, int group) {
    int next = memory->latest[group];
    memory->cards[position].group = group;
    memory->cards[position].next = next;
    memory->cards[next].previous = position;
    memory->latest[group] = position;
    memory->paired[memory->paired_count] = group;
    memory->paired_count += next != 0;
}

// For a remembered card that has left the table.
static inline void memory_drop(Memory *memory, int position) {
    int previous = memory->cards[position].previous, next = memory->cards[position].next;
    *(previous ? &memory->cards[previous].next : &memory->latest[memory->cards[position].group]) = next;
    memory->cards[next].previous = previous;
}

// One card of a remembered pair, or 0.
static inline int memory_pair(Memory *memory) {
    for (; memory->paired_count; memory->paired_count--) {
        int position = memory->latest[memory->paired[memory->paired_count - 1]];
        if (memory->cards[position].next) return position;
    }
    return 0;
}

// A remembered mate of the card just turned, or 0.
static inline int memory_mate(const Memory *memory, int turned) {
    int latest = memory->latest[memory->turned_group];
    return latest == turned ? memory->cards[latest].next : latest;
}

// The card to turn for a sure pair, or 0.
static inline int memory_sure_card(Memory *memory, const ConcentrationView *view) {
    return view->base.ask == ASK_FIRST ? memory_pair(memory) : memory_mate(memory, view->first);
}

// For a memory of everything.
static inline int memory_first_unseen(Memory *memory) {
    while (memory_holds(memory, memory->seen_up_to + 1)) memory->seen_up_to++;
    return memory->seen_up_to + 1;
}

// Remembers everything.
static inline void memory_see(Memory *memory, const Event *event) {
    if (event->kind == EVENT_SHOW) {
        const ShowEvent *shown = (const ShowEvent *)event;
        memory->turned_group = shown->group;
        if (!memory_holds(memory, shown->position)) memory_learn(memory, shown->position, shown->group);
    } else {
        memory_drop(memory, ((const TakeEvent *)event)->first);
        memory_drop(memory, ((const TakeEvent *)event)->second);
    }
}
