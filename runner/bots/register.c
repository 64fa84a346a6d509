#include "runner/bots/register.h"

#include "runner/bots/learned/bot.h"
#include "runner/bots/optimal/bots.h"
#include "runner/bots/search/bot.h"
#include "runner/lua/session/session.h"
#include "runner/lua/stepper/script_stepper.h"

const BotFamily *const bot_families[] = {&solved_family, &search_family, &learned_family, NULL};

const BotFamily *family_of(const Bot *bot) {
    for (const BotFamily *const *family = bot_families; *family; family++)
        for (const Bot *const *member = (*family)->bots; *member; member++)
            if (*member == bot) return *family;
    return NULL;
}

uint64_t family_seats(const BotFamily *family, const Plan *plan) {
    uint64_t seats = 0;
    for (int at = 0; at < plan->players; at++) seats |= (uint64_t)(family_of(plan->seats[at].bot) == family) << at;
    return seats;
}

const Game *load_game_with_bots(Arena *arena, const Script *script, Limits limits, GError **error) {
    GArray *bots = g_array_append_vals(arena_array(arena, sizeof(Bot *)), &(const Bot *){&random_bot}, 1);
    for (const BotFamily *const *family = bot_families; *family; family++)
        for (const Bot *const *bot = (*family)->bots; *bot; bot++) g_array_append_vals(bots, bot, 1);
    Game *game = script_load_game(arena, script, &g_array_index(bots, const Bot *, 0), limits, error);
    if (game) game->solve = script_solve;
    return game;
}

Plan *plan_new_with_bots(const Plan *given, const Player *players, int player_count, Refusal *refusal) {
    g_autoptr(Plan) plan = plan_new(given, players, player_count, refusal);
    if (plan && plan->game->kind == GAME_SCRIPT) plan->open_quick_table = session_open_quick_table;
    for (const BotFamily *const *family = bot_families; plan && *family; family++)
        if ((*family)->check_plan && !(*family)->check_plan(plan, family_seats(*family, plan))) return NULL;
    return g_steal_pointer(&plan);
}
