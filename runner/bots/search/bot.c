#include "runner/bots/search/bot.h"

#include "runner/base/text.h"
#include "runner/bots/search/circling.h"
#include "runner/bots/search/halving.h"
#include "runner/lua/secrets/secrets.h"
#include "runner/lua/session/aim_fault.h"
#include "runner/lua/session/tape.h"
#include "runner/table/endings.h"

#define CANNOT_SEARCH "search cannot look ahead"

typedef struct {
    World world;
    Deals deals;
    Playouts playouts;
    Circling circling;
    bool are_rivals; // by the rehearsal
} Searcher;

static bool check_plan(Plan *plan, uint64_t seats) {
    const Aim *aim = &plan->game->aim;
    return !seats || aim->is_open || aim->can_imagine ||
           plan_refuse(plan, SEATS_PARAM, WHOLE_VALUE,
                       "search must be told what a seat of %s may know. If nothing is hidden, add this to the game:\n"
                       "    open = true,\n"
                       "  Otherwise add a function that deals anew, in the state, all that the seat cannot know:\n"
                       "    function game.imagine(state, seat, t)\n"
                       "      t:shuffle(state.deck)\n"
                       "    end\n"
                       "  If all that is hidden is dealt or chosen within one step, leave that function empty.",
                       plan->game->name);
}

static void open_seat(Seat *seat) {
    Searcher *searcher = seat->memory = g_new0(Searcher, 1);
    world_init(&searcher->world, seat->table);
    deals_init(&searcher->deals, &searcher->world, seat->number);
    playouts_init(&searcher->playouts, &searcher->world, seat->plan->game->aim.is_open ? NULL : &searcher->deals,
                  seat->number);
    searcher->are_rivals =
        no_winner_needs_rivalry(seat->plan) && rehearse_wins(searcher->world.session->original, false).has_rivals;
}

static void close_seat(Seat *seat) {
    Searcher *searcher = seat->memory;
    circling_clear(&searcher->circling);
    tree_clear(&searcher->playouts.tree);
    world_clear(&searcher->world);
    g_free(searcher);
}

// Judges by the playout that has just ended.
static void check_aim(World *world) {
    char *fault = aim_fault(world->session->table, search_bot.name);
    if (fault) world_fail(world, "%s", (char *)arena_own(world->session->arena, fault));
}

// Gives the place of an action, or -1 if the world has failed.
static int look_ahead(Searcher *searcher, int actions, int playouts, Stream stream) {
    if (_setjmp(searcher->world.failed)) return -1;
    world_catch_up(&searcher->world);
    playouts_value_draws(&searcher->playouts, searcher->are_rivals);
    int place = halving_choose(&searcher->playouts, actions, playouts, stream);
    // Wins can be too rare for the rehearsal. What a search learns is not kept, or a trial would depend on others.
    if (searcher->playouts.has_met_rivals) {
        playouts_value_draws(&searcher->playouts, true);
        place = halving_choose(&searcher->playouts, actions, playouts, stream);
    }
    check_aim(&searcher->world);
    return place;
}

// The same search is made again in the machine, which knows its line, and on tape.
static void explain(Searcher *searcher, int actions, int playouts, Stream stream) {
    World *world = &searcher->world;
    if (world->session->rt->steps_left < 0) {
        table_fail(world->follower.followed,
                   "%s: search plays the game out at random, and it was not over after %s steps; limit the rounds, or "
                   "raise `limits: steps`",
                   world->session->plan.game->name, digits_grouped(world->session->plan.limits.steps).text);
        return;
    }
    g_autoptr(Tape) tape = tape_new(world->session);
    look_ahead(searcher, actions, playouts, stream);
    g_autofree char *refusal = session_refusal(world->session, CANNOT_SEARCH), *error = tape_play(tape);
    if (error)
        table_fail(world->follower.followed, "%s\n  in a game that search imagined", error);
    else
        table_fail(world->follower.followed, "%s", refusal);
}

static int choose(Seat *seat, const View *view) {
    Searcher *searcher = seat->memory;
    Ints legal = ((const ScriptView *)view)->legal;
    if (searcher->world.session->obstacle) {
        g_autofree char *refusal = session_refusal(searcher->world.session, CANNOT_SEARCH);
        table_fail(seat->table, "%s", refusal);
    }
    if (legal.count > 1)
        circling_check(&searcher->circling, searcher->world.session->original, seat, (const ScriptView *)view);
    if (legal.count == 1 || seat->table->stopped) return legal.at[0];
    Stream stream = stream_split(seat_stream(seat));
    int playouts = (int)seat->options[0].number.num, place = look_ahead(searcher, legal.count, playouts, stream);
    if (place >= 0) return legal.at[place];
    if (!seat->table->stopped) explain(searcher, legal.count, playouts, stream);
    return legal.at[0];
}

static const Param options[] = {
    {"playouts", "Games that it plays out before each choice", "1000", PARAM_COUNT, .min = 1, .max = 1e8}, {0}};

const Bot search_bot = {
    "search",          "Looks ahead by playing the game out many times. The game needs `open` or `imagine`.",
    options,           .choose = choose,
    .open = open_seat, .close = close_seat};

const BotFamily search_family = {(const Bot *const[]){&search_bot, NULL}, .revision = 1, .needs_general_code = true,
                                 .check_plan = check_plan, .check_rules = secrets_check};
