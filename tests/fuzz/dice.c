// Fuzzes dice notation. An input is an expression; one that is read is also thrown and, if it is small, solved.
#include "games/dice/odds.h"
#include "games/dice/throw.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { FEW_STATES = 3000 };
    Dice dice;
    DiceError error;
    if (!dice_parse((const char *)data, size, &dice, &error)) {
        g_assert(error.place >= 1 && (size_t)error.place <= size + 1);
        g_assert(*error.cause && g_utf8_validate(error.cause, -1, NULL));
        return 0;
    }
    Stream stream = stream_open(1, size, STREAM_RULES);
    int64_t total = dice_throw(&dice, &stream);
    g_assert(dice_within(dice_range(&dice), total));
    if (!dice_solvable(&dice, FEW_STATES)) return 0;
    g_autoptr(DiceOdds) odds = dice_odds(&dice, (Watch){0});
    int64_t nth = total - odds->ways.first;
    g_assert(nth >= 0 && nth < odds->ways.count && mpz_sgn(odds->ways.at[nth]) > 0);
    return 0;
}
