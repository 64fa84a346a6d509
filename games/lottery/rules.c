#include "games/lottery/lottery.h"

#include <inttypes.h>

// Below this the next throw's arithmetic still fits a pocket calculator.
#define LONG_NUMBER INT64_C(1000000000)

// Throws the die, and gives the number with its digit added.
static int64_t throw_die(const Lottery *game, Table *table, int nth, int64_t number) {
    int face = 1 + table_below(table, game->sides);
    int64_t longer = number * game->radix + face - 1 + game->first_digit;
    if (game->encoding == ENCODING_SUM)
        table_say(table, "Throw %d is %d:  %" PRId64 " + %d = %" PRId64, nth, face, number, face, longer);
    else
        table_say(table, "Throw %d is %d:  %" PRId64 " × %d + %d%s = %" PRId64, nth, face, number, game->radix, face,
                  game->first_digit ? "" : " − 1", longer);
    return longer;
}

static int64_t take_remainder(const Lottery *game, Table *table, const char *lead, int64_t number) {
    int64_t rest = number % game->people;
    table_say(table, "%s %" PRId64 " = %" PRId64 " × %d + %" PRId64 ".", lead, number, number / game->people,
              game->people, rest);
    return rest;
}

static int64_t read_fixed(const Lottery *game, Table *table) {
    struct {
        int64_t thrown, number;
    } state = {0, 0};
    while (state.thrown < game->throws && table_at(table, &state, sizeof state)) {
        if (state.number >= LONG_NUMBER)
            state.number = take_remainder(game, table, "  Only the remainder matters:", state.number);
        state.number = throw_die(game, table, (int)++state.thrown, state.number);
    }
    table_add(table, THROWS_USED, NO_ITEM, game->throws);
    return state.number;
}

static int64_t read_fairly(const Lottery *game, Table *table) {
    struct {
        int64_t number, range; // it is one of `range` equally likely numbers
    } state = {0, 1};
    for (int nth = 1; game->people > 1 && table_at(table, &state, sizeof state); nth++) {
        state.number = throw_die(game, table, nth, state.number);
        state.range *= game->sides;
        table_add(table, THROWS_USED, NO_ITEM, 1);
        int64_t shared = state.range - state.range % game->people;
        if (shared == 0) {
            table_say(table, "  It is one of %" PRId64 " equally likely numbers: too few for %d people.", state.range,
                      game->people);
            continue;
        }
        table_say(table, "  It is one of %" PRId64 " equally likely numbers; those below %" PRId64 " share out evenly.",
                  state.range, shared);
        if (state.number < shared) break;
        state.number -= shared;
        state.range -= shared;
        table_say(table,
                  "  It is among the %" PRId64 " left over, so go on from %" PRId64 " − %" PRId64 " = %" PRId64 ".",
                  state.range, state.number + shared, shared, state.number);
    }
    return state.number;
}

void lottery_play(const void *config, Table *table) {
    const Lottery *game = config;
    int64_t number = game->encoding == ENCODING_FAIR ? read_fairly(game, table) : read_fixed(game, table);
    int64_t ticket = take_remainder(game, table, "The draw reads", number);
    table_say(table, "The remainder picks ticket %" PRId64 ".", ticket);
    table_add(table, WIN, ticket, 1);
}
