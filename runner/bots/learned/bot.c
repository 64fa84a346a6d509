// A seat's memory is its Adviser.
#include "runner/bots/learned/bot.h"

#include "runner/bots/learned/adviser/adviser.h"

// NULL if the table has failed.
static Adviser *adviser_of(Seat *seat) {
    const Policy *policy = seat->memory ? NULL : learned_policy_of(seat);
    if (policy) adviser_keep_memo(seat->memory = adviser_new(policy, seat->table, seat->number));
    return seat->memory;
}

static void start(Seat *seat) { adviser_of(seat); }

static void leave(Seat *seat) {
    if (seat->memory) adviser_free(seat->memory);
}

static void see(Seat *seat, const Event *event) {
    if (seat->memory) adviser_see(seat->memory, event);
}

static int choose(Seat *seat, const View *view) {
    return ((const ScriptView *)view)
        ->legal.at[seat->memory ? adviser_choose(seat->memory, (Message[]){packed_view(view)}) : 0];
}

static void see_directly(Seat *seat, Runtime *rt, RtValue event) {
    if (seat->memory) adviser_see_message(seat->memory, &(Message){rt, NULL, event});
}

static int choose_directly(Seat *seat, Runtime *rt, const RtTable *legal, RtValue fields) {
    return seat->memory ? adviser_choose(seat->memory, (Message[]){runtime_view(rt, legal, fields)}) : 0;
}

static void save(Seat *seat, GString *bytes) {
    const Adviser *adviser = seat->memory;
    if (adviser) recollection_save(&adviser->memory, bytes);
}

static void restore(Seat *seat, const uint8_t **at) {
    Adviser *adviser = adviser_of(seat);
    if (adviser) adviser_begin_game(adviser);
    if (adviser && at) recollection_restore(&adviser->memory, at);
}

const Bot learned_bot = {"learned",
                         "Teaches itself the game by playing it, from what its seat may know.",
                         learned_options,
                         start,
                         see,
                         choose,
                         .close = leave,
                         .direct = &(const DirectBot){see_directly, choose_directly, save, restore}};
