#include "runner/bots/search/world.h"

#include "runner/base/text.h"
#include "runner/lua/runtime/texts.h"
#include "runner/lua/session/compilation.h"

enum { SPARE_TEXT_BYTES = 256 << 10 };

void world_init(World *world, Table *followed) {
    // Where the real game is in a session too, the two share their code.
    const Session *real = session_of(followed->plan);
    SessionOptions options = {
        .imagines = true, real ? real->options.program : NULL, real ? real->options.compilation : NULL};
    Session *session = session_new(followed->plan, options);
    *world = (World){session, follower_new(session, followed)};
    for (int at = 0; !session->obstacle && at < session->plan.players; at++)
        session->rt->seats[at].stream = session->rt->chance;
}

void world_clear(World *world) {
    session_free(world->session);
    snapshot_clear(&world->snapshot);
}

void world_try(World *world, void (*play)(void *context), void *context) {
    if (session_try(world->session, play, context) == TRY_GAVE_UP) _longjmp(world->failed, 1);
}

void world_fail(World *world, const char *format, ...) {
    char *message = format_arguments(format);
    table_fail(world->follower.followed, "%s", message);
    g_free(message);
    _longjmp(world->failed, 1);
}

static void return_to_snapshot(World *world, Overseer *successor) {
    session_rewind(world->session, &world->snapshot);
    totals_reset(&world->session->table->totals);
    world->session->table->chance = world->chance;
    world->follower.next_choice = world->first_choice;
    world->follower.successor = successor;
    session_oversee(world->session, &world->follower.overseer, 0);
}

static void rest_here(World *world) {
    rt_collect(world->session->rt);
    rt_take_snapshot(world->session->rt, &world->snapshot);
    world->chance = world->session->table->chance;
    world->first_choice = world->follower.next_choice;
}

typedef struct {
    World *world;
    int64_t steps; // that ended before the pending decision
    bool is_new;   // the trial is played from its start
} Journey;

static void set_out(const Journey *journey) {
    World *world = journey->world;
    if (!journey->is_new) {
        return_to_snapshot(world, NULL);
        return;
    }
    follower_begin(&world->follower);
    rt_forget_passing_texts(world->session->rt);
}

static void count_steps(void *context) {
    Journey *journey = context;
    set_out(journey);
    while (!session_step(journey->world->session)) journey->steps++;
    rt_fault(journey->world->session->rt);
}

static void take_steps(void *context) {
    const Journey *journey = context;
    World *world = journey->world;
    set_out(journey);
    for (int64_t step = 0; step < journey->steps; step++) session_step(world->session);
    rest_here(world);
}

// Only playing a step shows whether it is the last, so the way is gone twice.
static void travel(World *world, bool is_new) {
    Journey journey = {world, 0, is_new};
    world_try(world, count_steps, &journey);
    world_try(world, take_steps, &journey);
    if (is_new) world->most_text = 2 * host_of(world->session->rt)->texts.passing_size + SPARE_TEXT_BYTES;
}

void world_catch_up(World *world) {
    Compilation *compilation = world->session->tape ? NULL : world->session->options.compilation;
    const RtCompiled *code = compilation ? compilation_general_code(compilation) : NULL;
    bool changes_code = code != host_of(world->session->rt)->code;
    if (changes_code) rt_use_code(world->session->rt, code);
    travel(world, changes_code || world->session->tape || !follower_is_in_trial(&world->follower));
}

void world_rewind(World *world, Overseer *successor) {
    RtHost *host = host_of(world->session->rt);
    // A tape must hold the whole game.
    if (RT_UNLIKELY(host->texts.passing_size > world->most_text || world->session->tape)) {
        jmp_buf escape;
        memcpy(escape, host->escape, sizeof escape);
        travel(world, true);
        memcpy(host->escape, escape, sizeof escape);
    }
    return_to_snapshot(world, successor);
}

RT_LEAVES static void refuse_call(World *world) {
    world_fail(world, "%s: imagine may only change the state and use chance; it must not ask, show, add or win",
               (char *)arena_own(world->session->arena, session_imagine_place(world->session)));
}

typedef struct {
    Overseer overseer;
    World *world;
} Warden;

static int refuse_ask(Overseer *overseer, int seat G_GNUC_UNUSED, const RtTable *legal G_GNUC_UNUSED,
                      RtValue fields G_GNUC_UNUSED) {
    refuse_call(((Warden *)overseer)->world);
}

static void refuse_show(Overseer *overseer, int seat G_GNUC_UNUSED, RtValue event G_GNUC_UNUSED) {
    refuse_call(((Warden *)overseer)->world);
}

void world_imagine(World *world, int seat, Stream deal) {
    Warden warden = {{.decides = refuse_ask, .shown = refuse_show}, world};
    session_oversee(world->session, &warden.overseer, 0);
    world->session->table->chance = deal;
    session_imagine(world->session, seat);
    session_oversee(world->session, NULL, 0);
    if (world->session->rt->summed || world->session->table->totals.count) refuse_call(world);
}
