#include "runner/script/dice_rolls.h"

#include "games/dice/throw.h"

bool dice_roll(Table *table, const char *text, size_t length, DiceRoll *roll, DiceError *error) {
    Dice dice;
    if (!dice_parse(text, length, &dice, error)) return false;
    *roll = (DiceRoll){dice_throw_at(&dice, table)};
    for (int at = 0; at < dice.term_count; at++) roll->dice += dice.terms[at].count;
    return true;
}
