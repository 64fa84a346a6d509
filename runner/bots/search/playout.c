#include "runner/bots/search/playout.h"

#include "runner/lua/runtime/hashing.h"
#include "runner/table/endings.h"

#include <math.h>

void playouts_init(Playouts *playouts, World *world, Deals *deals, int seat) {
    *playouts = (Playouts){.world = world, deals, seat};
}

void playouts_value_draws(Playouts *playouts, bool are_rivals) {
    const Plan *plan = &playouts->world->session->plan;
    bool is_undecided = !winners_of_trial(plan, &playouts->world->follower.followed->totals);
    playouts->draw = is_undecided ? plan->game->aim.sign * no_winner_worth(plan, are_rivals) * (double)FINE_PARTS : 0;
    playouts->seeks_rivals = is_undecided && !are_rivals && no_winner_needs_rivalry(plan);
    playouts->has_met_rivals = false;
}

void playouts_begin(Playouts *playouts, int count) {
    tree_reset(&playouts->tree, playouts->deals ? count * MIN(playouts->world->session->plan.players, 4) : count);
    playouts->count = playouts->sum = playouts->squares = 0;
    playouts->spread = 1;
}

static uint64_t *history_of(Playouts *playouts, int seat) { return &playouts->histories[playouts->deals ? seat : 0]; }

static void leave_tree(Playouts *playouts, int seat) {
    uint64_t everyone = UINT64_MAX >> (MAX_PLAYERS - playouts->world->session->plan.players);
    playouts->strays |= playouts->deals ? UINT64_C(1) << (seat - 1) : everyone;
    session_oversee(playouts->world->session, playouts->strays == everyone ? NULL : &playouts->overseer,
                    playouts->strays);
}

static int find_node(Playouts *playouts, int seat, const RtTable *legal, RtValue fields) {
    Runtime *rt = playouts->world->session->rt;
    Tree *tree = &playouts->tree;
    int *link = playouts->link_draws == rt->chance->counter ? playouts->link : NULL;
    if (link && *link != NO_NODE && tree->nodes[*link].seat == seat && tree->nodes[*link].actions == (int)legal->size)
        return *link;
    uint64_t seen = playouts->deals ? rt_hash_view(rt, legal, fields) : rt_hash_position(rt, legal, fields);
    int node = seen ? tree_find(tree, rt_stir(*history_of(playouts, seat), seen), seat, (int)legal->size) : NO_NODE;
    if (link) *link = node;
    return node;
}

static int follow_tree(Overseer *overseer, int seat, const RtTable *legal, RtValue fields) {
    Playouts *playouts = (Playouts *)overseer;
    Stream *chance = playouts->world->session->rt->chance;
    if (playouts->strays >> (seat - 1) & 1) return LEFT_TO_BOT;
    int found = playouts->depth < DEEPEST_PATH ? find_node(playouts, seat, legal, fields) : NO_NODE;
    if (found == NO_NODE) {
        leave_tree(playouts, seat);
        return LEFT_TO_BOT;
    }
    // The draw is made either way, so that the dice stay in step with playouts that choose at random here.
    int any = (int)stream_below(chance, legal->size);
    TreeNode *node = &playouts->tree.nodes[found];
    if (node->visits == 0) {
        node->first_action = any;
        leave_tree(playouts, seat);
    }
    Branch *branch = tree_select(&playouts->tree, node, playouts->spread);
    playouts->path[playouts->depth++] = (Visit){branch, seat, session_gain(playouts->world->session, seat)};
    playouts->link = playouts->deals ? NULL : &branch->next;
    playouts->link_draws = chance->counter;
    int action = tree_action(&playouts->tree, node, branch);
    uint64_t *history = history_of(playouts, seat);
    *history = rt_stir(playouts->deals ? node->key : *history, (uint64_t)action);
    return action;
}

static void note_event(Overseer *overseer, int only, RtValue event) {
    Playouts *playouts = (Playouts *)overseer;
    uint64_t seen = rt_hash(playouts->world->session->rt, event);
    for (int seat = 1; seat <= playouts->world->session->plan.players; seat++)
        if (only == EVERY_SEAT || only == seat) playouts->histories[seat] = rt_stir(playouts->histories[seat], seen);
}

// The stream's count of draws goes on, since it tells whether there has been chance.
static inline void renew_dice(Playouts *playouts) {
    Stream *chance = playouts->world->session->rt->chance;
    uint64_t draws = chance->counter - playouts->link_draws;
    *chance = stream_split(&playouts->future);
    playouts->link_draws = chance->counter - draws;
}

// The real dice end here.
static int take_over(Overseer *overseer, int seat, const RtTable *legal G_GNUC_UNUSED, RtValue fields G_GNUC_UNUSED) {
    Playouts *playouts = (Playouts *)overseer;
    memset(playouts->histories, 0, ((size_t)playouts->world->session->plan.players + 1) * sizeof *playouts->histories);
    *history_of(playouts, seat) = 1 + (uint64_t)playouts->action;
    playouts->overseer = (Overseer){.decides = follow_tree, .shown = playouts->deals ? note_event : NULL};
    session_oversee(playouts->world->session, &playouts->overseer, 0);
    renew_dice(playouts);
    return playouts->action;
}

static void play_game(void *context) {
    Playouts *playouts = context;
    playouts->overseer = (Overseer){.decides = take_over};
    if (playouts->deals)
        deals_rewind(playouts->deals, playouts->round, &playouts->overseer);
    else
        world_rewind(playouts->world, &playouts->overseer);
    for (; !session_step(playouts->world->session); playouts->steps++) {
        playouts->histories[0] = 0;
        renew_dice(playouts);
    }
}

// Gives what the game that has just ended adds to each seat's gain, beside its total.
static double judge_ending(Playouts *playouts) {
    if (playouts->draw == 0 && !playouts->seeks_rivals) return 0;
    const World *world = playouts->world;
    uint64_t winners = winners_of_trial(&world->session->plan, &world->session->table->totals);
    playouts->has_met_rivals |= playouts->seeks_rivals && winners_leave_out(&world->session->plan, winners);
    return winners ? 0 : playouts->draw;
}

static void learn(Playouts *playouts, double own_gain, double ending) {
    double gains[MAX_PLAYERS + 1];
    uint64_t known = UINT64_C(1) << (playouts->seat - 1);
    gains[playouts->seat] = own_gain;
    for (const Visit *visit = playouts->path; visit < playouts->path + playouts->depth; visit++) {
        if (!(known >> (visit->seat - 1) & 1))
            gains[visit->seat] = session_gain(playouts->world->session, visit->seat) + ending;
        known |= UINT64_C(1) << (visit->seat - 1);
        visit->branch->mean += (gains[visit->seat] - visit->gain - visit->branch->mean) / visit->branch->visits;
    }
    if (playouts->count++ == 0) playouts->first_gain = own_gain;
    double offset = own_gain - playouts->first_gain;
    playouts->sum += offset;
    playouts->squares += offset * offset;
    double variance = (playouts->squares - playouts->sum * playouts->sum / playouts->count) / playouts->count;
    playouts->spread = sqrt(MAX(variance, 1));
}

PlayoutResult playouts_play(Playouts *playouts, int action, int round, Stream future) {
    playouts->action = action;
    playouts->round = round;
    playouts->future = future;
    playouts->strays = 0;
    playouts->link = NULL;
    playouts->depth = 0;
    playouts->steps = 0;
    world_try(playouts->world, play_game, playouts);
    double ending = judge_ending(playouts), gain = session_gain(playouts->world->session, playouts->seat) + ending;
    learn(playouts, gain, ending);
    return (PlayoutResult){gain, playouts->steps};
}
