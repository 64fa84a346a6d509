// Tags each count with the mover and everyone's score. The scores add up to the pairs taken, which a state knows,
// so they are numbered among the ways to share out that many pairs.
#include "games/concentration/solver.h"

#include "games/core/interner.h"

typedef struct {
    int mover;
    int scores[MAX_PLAYERS];
} Standing;

// Where a tag leads, by miss and pair, plus 1. It is worked out once.
typedef struct {
    int tags[2][2];
} Next;

// The tags for one number of pairs taken.
typedef struct {
    Interner *standings;
    Next *next;
} Level;

typedef struct {
    Tagging base;
    const Concentration *game;
    int *widths;   // by pairs taken
    Level *levels; // likewise
    mpq_t wins[MAX_PLAYERS];
    mpz_t ties;
} Wins;

static int width(const Tagging *tagging, int pairs) { return ((const Wins *)tagging)->widths[pairs]; }

static int tag_of(Wins *wins, int pairs, const Standing *standing) {
    return interner_number(wins->levels[pairs].standings, standing, (1 + wins->game->players) * sizeof(int));
}

static Standing standing_of(const Wins *wins, int pairs, int tag) {
    Standing standing = {0};
    size_t size;
    const void *bytes = interner_bytes(wins->levels[pairs].standings, tag, &size);
    memcpy(&standing, bytes, size);
    return standing;
}

static int after(Tagging *tagging, int pairs, int tag, const Reveal *reveal) {
    Wins *wins = (Wins *)tagging;
    int *next = &wins->levels[pairs].next[tag].tags[reveal->miss][reveal->pair];
    if (!*next) {
        Standing standing = standing_of(wins, pairs, tag);
        standing.mover = (standing.mover + reveal->miss) % wins->game->players;
        standing.scores[standing.mover] += reveal->pair;
        standing.mover = (standing.mover + pair_ends_turn(wins->game, pairs, reveal)) % wins->game->players;
        *next = 1 + tag_of(wins, pairs + reveal->pair, &standing);
    }
    return *next - 1;
}

static void finish(Tagging *tagging, int tag, mpz_srcptr count) {
    Wins *wins = (Wins *)tagging;
    if (mpz_sgn(count) == 0) return;
    Standing standing = standing_of(wins, wins->game->cards / 2, tag);
    bool winning[MAX_PLAYERS], tied;
    mpq_t share;
    mpq_init(share);
    mpz_set(mpq_numref(share), count);
    mpz_set_si(mpq_denref(share), concentration_winners(wins->game, standing.scores, winning, &tied));
    mpq_canonicalize(share);
    for (int seat = 0; seat < wins->game->players; seat++)
        if (winning[seat]) mpq_add(wins->wins[seat], wins->wins[seat], share);
    if (tied) mpz_add(wins->ties, wins->ties, count);
    mpq_clear(share);
}

static void answer_wins(Wins *wins, mpz_srcptr orders, Answers *answers) {
    answers_quotient(answers, TIE, NO_ITEM, NO_ITEM, wins->ties, orders);
    for (int seat = 0; seat < wins->game->players; seat++) {
        mpq_ptr win = wins->wins[seat];
        mpz_mul(mpq_denref(win), mpq_denref(win), orders);
        answers_quotient(answers, WIN, seat + 1, NO_ITEM, mpq_numref(win), mpq_denref(win));
    }
}

static void count_wins(Wins *wins, const Reveals *reveals, mpz_srcptr orders, Answers *answers) {
    int players = wins->game->players, pairs = wins->game->cards / 2;
    wins->levels = g_new(Level, pairs + 1);
    for (int taken = 0; taken <= pairs; taken++)
        wins->levels[taken] = (Level){interner_new(), g_new0(Next, wins->widths[taken])};
    for (int seat = 0; seat < players; seat++) mpq_init(wins->wins[seat]);
    mpz_init(wins->ties);
    tag_of(wins, 0, &(Standing){0});
    if (flow_run(reveals, &wins->base, answers)) answer_wins(wins, orders, answers);

    for (int seat = 0; seat < players; seat++) mpq_clear(wins->wins[seat]);
    mpz_clear(wins->ties);
    for (int taken = 0; taken <= pairs; taken++) {
        interner_free(wins->levels[taken].standings);
        g_free(wins->levels[taken].next);
    }
    g_free(wins->levels);
}

void solve_wins(const Plan *plan, const Reveals *reveals, mpz_srcptr orders, Answers *answers) {
    const Concentration *game = plan->config;
    int pairs = game->cards / 2;
    g_autofree int *widths = g_new(int, pairs + 1);
    double sharings = 1;
    for (int taken = 0; taken <= pairs; taken++) {
        widths[taken] = (int)MIN(sharings * game->players, INT32_MAX);
        sharings = MIN(sharings * (taken + game->players) / (taken + 1), INT32_MAX);
    }
    Wins wins = {.base = {width, after, .finish = finish}, .game = game, .widths = widths};
    if (flow_affordable(reveals, &wins.base, plan->limits.states)) {
        count_wins(&wins, reveals, orders, answers);
        return;
    }
    for (int metric = WIN; metric <= TIE; metric++)
        answers_decline(answers, metric,
                        "following every player's score takes more states than `limits: states` allows");
}
