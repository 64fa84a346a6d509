// Turns a paused game into the bytes of a position, and back.
#pragma once

#include "runner/lua/session/session.h"
#include "runner/solve/model/stepper.h"

#define CANNOT_FOLLOW "the solver cannot follow the game"
#define ASKS_OUT_OF_REACH "it calls t:ask from inside pcall, table.sort, an iterator or a metamethod; ask outside it"

// What it takes to write down the positions of a session.
typedef struct {
    Session *session;
    Runtime *rt;            // the session's
    GArray *texts;          // of uint32_t: the numbers of those that the game starts with, in the order of their bytes
    int32_t *ranks;         // by the number of a lasting text: its place in that list, or -1
    GArray *by_number;      // of RtValue: the image's tables and closures
    GHashTable *box_places; // by the address of a box: its place in the image, from 1
    GArray *objects;        // of RtValue: those met in the position that is being written or read
    guint object_room;
    GString *memories; // of the bots in C, in the position that was read last; empty for the start of a game
    guint known;       // how many of `objects` count as met before a position begins; mostly 0
    bool has_direct_bot, loads_bot; // some seat has one in C; or one whose script is loaded for every game
    // While it seeks, an undecided random number is noted and left out, where it would be refused.
    bool is_seeking_lazy, has_met_lazy;
} Codec;

// It is of no use where the session has an obstacle.
void codec_init(Codec *codec, Session *session);
void codec_clear(Codec *codec);

// Adds an object to those that have been met, and returns it.
static inline RtValue codec_meet(Codec *codec, RtValue object) {
    GArray *objects = codec->objects;
    if (G_UNLIKELY(objects->len >= codec->object_room))
        codec->object_room = g_array_set_size(objects, objects->len + 1)->len--;
    g_array_index(objects, RtValue, objects->len++) = object;
    return object;
}

// The registers of a paused frame that the game may yet read. The newest frame has not made its call yet.
static inline const LiveList *codec_live_registers(Codec *codec, const Frame *frame) {
    return session_live_registers(codec->session, frame, frame != host_of(codec->rt)->frame);
}

// Each of these appends, and may give up. A position is the game's part and then the bots'.
void position_write_game(Codec *codec, GString *bytes);
void position_write_bots(Codec *codec, GString *bytes);
void position_write_value(Codec *codec, RtValue value, GString *bytes);
void position_write_plain_value(Codec *codec, RtValue value, GString *bytes); // as a state must be between steps

// Into a runtime that has just been restored. Gives the size of the game's part.
size_t position_read(Codec *codec, Position position);
void position_read_bots(Codec *codec, Position part);
RtValue position_read_value(Codec *codec, Position bytes);

// A snapshot does not hold what the bots in C remember, so after going back to one this gives them that.
void position_restore_memories(Codec *codec);

// NULL if the seat, from 0, has no bot in C that a stepper can follow.
static inline const DirectBot *codec_direct_bot(const Codec *codec, int at) {
    return codec->session->players[at].bot->direct;
}

// --- describe.c

char *position_describe(Codec *codec); // as for DESCRIBE_POSITION
Blame position_blame(Codec *codec, const Position *sample, size_t count);

// --- The paused call

enum { SEAT_ARGUMENT = 1, LEGAL_ARGUMENT, FIELDS_ARGUMENT }; // of t:ask

// The arguments of the call at which the game is paused, `t` first. The place of one that is not given is NULL.
static inline RtValue *paused_argument_place(Runtime *rt, int nth) {
    const Frame *frame = host_of(rt)->frame;
    if (nth < frame->at->b) return &frame->registers[frame->at->a + 1 + nth];
    return frame->at->takes_open && nth - frame->at->b < rt->result_count ? &rt->results[nth - frame->at->b] : NULL;
}

static inline RtValue paused_argument(Runtime *rt, int nth) {
    const RtValue *place = paused_argument_place(rt, nth);
    return place ? *place : rt_nil();
}

// Takes the list and the fields from a paused t:ask.
static inline void drop_paused_view(Runtime *rt) {
    for (int nth = LEGAL_ARGUMENT; nth <= FIELDS_ARGUMENT && paused_argument_place(rt, nth); nth++)
        *paused_argument_place(rt, nth) = rt_nil();
}
