// How low and how high dice can come.
#include "games/dice/notation.h"

enum { MOST_THROWS = DICE_MAX_EXPLOSIONS + 1 };

DiceRange dice_die_range(const DiceTerm *term) {
    return (DiceRange){term->lowest, dice_highest_face(term) * (term->explosion == EXPLODE_INTO_DIE ? MOST_THROWS : 1)};
}

DiceRange dice_term_range(const DiceTerm *term) {
    DiceRange score = term->scoring == SCORE_COUNT ? (DiceRange){0, 1} : dice_die_range(term);
    int fewest = dice_kept(term, term->count);
    int most = dice_kept(term, term->count * (term->explosion == EXPLODE_INTO_POOL ? MOST_THROWS : 1));
    // A die can score below 0 only with its last throw, since the throws before it showed the highest face.
    return (DiceRange){score.least * (score.least < 0 ? MIN(most, term->count) : fewest), score.most * most};
}

DiceRange dice_range(const Dice *dice) {
    DiceRange sum = {dice->constant, dice->constant};
    for (const DiceTerm *term = dice->terms; term < dice->terms + dice->term_count; term++) {
        DiceRange range = dice_term_range(term);
        sum.least += term->sign > 0 ? range.least : -range.most;
        sum.most += term->sign > 0 ? range.most : -range.least;
    }
    return sum;
}
