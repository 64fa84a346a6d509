// Perfect bots on a real deck, one game at a time and with no branch on a card: for decks too large for byte lanes,
// and for the naive shuffle.
#include "games/concentration/totals.h"
#include "games/core/stream.h"

typedef struct {
    const Concentration *game;
    uint16_t *new_deck, *deck; // groups, by position
    uint8_t *known;            // by group: whether one of its cards is known. A game leaves all false.
    int *taken;                // by turn: the pairs taken by its end
    TurnTotals *turns;
    Sums pairs[MAX_PLAYERS], lucky;
    uint64_t gap_squares, ties, first_matches;
    uint64_t *wins; // by the number of other winners, then by seat
} Games;

static inline void sums_add(Sums *sums, int amount) {
    sums->sum += (uint64_t)amount;
    sums->squares += (uint64_t)(amount * amount);
}

static void shuffle(const Games *games, Stream stream) {
    uint16_t *deck = games->deck;
    int cards = games->game->cards;
    bool naive = games->game->shuffle == SHUFFLE_NAIVE_SWAP;
    memcpy(deck, games->new_deck, cards * sizeof *deck);
    for (int position = 0; position < cards; position++) {
        uint64_t other = stream_below(&stream, (uint64_t)(naive ? cards : position + 1));
        uint16_t card = deck[position];
        deck[position] = deck[other];
        deck[other] = card;
    }
}

// Shows the cards in order, fills `taken`, and gives the number of turns.
LANES_INLINE int play_cards(Games *games, bool extra_turn) {
    const uint16_t *deck = games->deck;
    uint8_t *known = games->known;
    int *taken = games->taken, turn = 0, pairs = 0, lucky = 0, second = 0, last_group = 0;
    for (int position = 0, cards = games->game->cards; position < cards; position++) {
        int group = deck[position], mate_known = known[group], matched = second & (group == last_group);
        known[group] = (uint8_t)(mate_known ^ 1);
        taken[turn] = pairs;
        turn += second ^ matched;
        // A card with a known mate makes a pair at once, for the mover or, after a miss, for the next player.
        pairs += mate_known;
        if (!extra_turn) {
            taken[turn] = pairs;
            turn += mate_known;
        }
        lucky += matched;
        second = (second | mate_known) ^ 1;
        last_group = group;
    }
    taken[turn] = pairs;
    sums_add(&games->lucky, lucky);
    return turn + extra_turn;
}

static void count_game(Games *games, int turns) {
    int players = games->game->players, scores[MAX_PLAYERS];
    memset(scores, 0, MAX(players, 2) * sizeof *scores);
    for (int turn = 0, seat = 0, before = 0; turn < turns; turn++, seat = seat + 1 == players ? 0 : seat + 1) {
        int gained = games->taken[turn] - before;
        sums_add(&games->turns[turn].pairs, gained);
        games->turns[turn].reached++;
        scores[seat] += gained;
        before += gained;
    }
    bool wins[MAX_PLAYERS], tied;
    int sharing = concentration_winners(games->game, scores, wins, &tied) - 1, gap = scores[0] - scores[1];
    for (int seat = 0; seat < players; seat++) {
        sums_add(&games->pairs[seat], scores[seat]);
        games->wins[sharing * players + seat] += wins[seat];
    }
    games->gap_squares += (uint64_t)(gap * gap);
    games->ties += tied;
    games->first_matches += games->taken[0] > 0;
}

static void tally_games(const Games *games, Tally *tally) {
    int players = games->game->players;
    for (int seat = 0; seat < players; seat++) {
        tally_moments(tally, PAIRS, seat + 1, games->pairs[seat].sum, games->pairs[seat].squares);
        for (int sharing = 0; sharing < players; sharing++)
            tally_repeat(tally, WIN, seat + 1, fine_parts(1, sharing + 1), games->wins[sharing * players + seat]);
    }
    if (players > 1)
        tally_moments(tally, LEAD, NO_ITEM, (Wide)games->pairs[0].sum - games->pairs[1].sum, games->gap_squares);
    tally_repeat(tally, TIE, NO_ITEM, 1, games->ties);
    tally_repeat(tally, FIRST_MOVE_MATCH, NO_ITEM, 1, games->first_matches);
    tally_moments(tally, LUCKY, NO_ITEM, games->lucky.sum, games->lucky.squares);
    tally_turns(games->game, games->turns, tally);
}

void KERNEL_NAME(concentration_dealt_kernel)(const void *config, Batch batch, Tally *tally) {
    const Concentration *game = config;
    g_autofree uint16_t *decks = g_new(uint16_t, 2 * (gsize)game->cards);
    g_autofree uint8_t *known = g_new0(uint8_t, game->groups + 1);
    g_autofree int *taken = g_new(int, game->cards);
    g_autofree TurnTotals *turns = g_new0(TurnTotals, game->cards);
    g_autofree uint64_t *wins = g_new0(uint64_t, (gsize)game->players * game->players);
    Games games = {game, decks, decks + game->cards, known, taken, turns, .wins = wins};
    for (int card = 0; card < game->cards; card++) games.new_deck[card] = (uint16_t)card_group(game->new_deck[card]);

    for (uint64_t trial = batch.first; trial < batch.last; trial++) {
        shuffle(&games, stream_open(batch.seed, trial, STREAM_KERNEL));
        count_game(&games, game->extra_turn ? play_cards(&games, true) : play_cards(&games, false));
    }
    tally_games(&games, tally);
}
