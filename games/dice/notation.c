// Reads dice notation by recursive descent, one character ahead. notation.h has the grammar.
#include "games/dice/notation.h"

#include <string.h>

// What the reader sees where there is no character. Both lie beyond Unicode.
enum { END = 0x110000, NOT_UTF8 };

// Stands for no bound in a comparison, and for any number that passes every limit.
#define HUGE_NUMBER INT64_C(1000000000000)

typedef struct {
    const char *text, *end;
    const char *at;        // the next character, which is never a space
    const char *taken_end; // just past the last character that was taken
    int place;             // of `at`, as in DiceError
    int dice;              // so far
    DiceError *error;
} Reader;

// --- Characters

static gunichar as_typed(const Reader *reader) {
    if (reader->at == reader->end) return END;
    if (!(*reader->at & 0x80)) return (gunichar)*reader->at;
    gunichar character = g_utf8_get_char_validated(reader->at, reader->end - reader->at);
    return character < END ? character : NOT_UTF8;
}

// The next character, with capitals, full-width forms, dashes and invisible spaces as their plain selves.
static gunichar peek(const Reader *reader) {
    enum { FULL_WIDTH_FIRST = 0xff01, FULL_WIDTH_LAST = 0xff5e, ZERO_WIDTH_SPACE = 0x200b, BYTE_ORDER_MARK = 0xfeff };
    gunichar character = as_typed(reader);
    if (character >= FULL_WIDTH_FIRST && character <= FULL_WIDTH_LAST) character -= FULL_WIDTH_FIRST - '!';
    if (character < 0x80) return g_ascii_isspace(character) ? ' ' : (gunichar)g_ascii_tolower((char)character);
    switch (character) {
    case U'−':
    case U'–':
    case U'‐':
    case U'‑': return '-';
    case U'≧': return U'≥';
    case U'≦': return U'≤';
    case ZERO_WIDTH_SPACE:
    case BYTE_ORDER_MARK: return ' ';
    default: return g_unichar_isspace(character) ? ' ' : character;
    }
}

static void advance(Reader *reader) {
    reader->at = g_utf8_next_char(reader->at);
    reader->place++;
}

static void skip_spaces(Reader *reader) {
    while (peek(reader) == ' ') advance(reader);
}

static bool take(Reader *reader, gunichar wanted) {
    if (peek(reader) != wanted) return false;
    advance(reader);
    reader->taken_end = reader->at;
    skip_spaces(reader);
    return true;
}

static bool at_one_of(const Reader *reader, const char *characters) {
    gunichar next = peek(reader);
    return next && next < END && g_utf8_strchr(characters, -1, next);
}

static bool at_digit(const Reader *reader) { return peek(reader) - '0' <= 9; }

static bool at_comparison(const Reader *reader) { return at_one_of(reader, "<>=≤≥"); }

// --- Errors

static bool refuse(Reader *reader, int place, const char *cause) {
    reader->error->place = place;
    g_strlcpy(reader->error->cause, cause, sizeof reader->error->cause);
    return false;
}

static bool expected(Reader *reader, const char *what) {
    gunichar next = as_typed(reader);
    if (next == NOT_UTF8) return refuse(reader, reader->place, "the text is not UTF-8");
    char found[16] = "the end", letter[8] = {0};
    if (next != END && g_unichar_isgraph(next)) {
        g_unichar_to_utf8(next, letter);
        g_snprintf(found, sizeof found, "'%s'", letter);
    } else if (next != END) {
        g_snprintf(found, sizeof found, "U+%04X", next);
    }
    reader->error->place = reader->place;
    g_snprintf(reader->error->cause, sizeof reader->error->cause, "expected %s, but found %s", what, found);
    return false;
}

// Names what people are likely to have meant by a character that has no place in the grammar.
static bool refuse_stray(Reader *reader, const char *wanted) {
    const char *cause = at_one_of(reader, "*×·/÷") ? "dice can be added and subtracted, but not multiplied or divided"
                        : at_one_of(reader, "()[]")
                            ? "there are no brackets; write the terms one after another, as in 2d6 - d4 - 1"
                        : at_one_of(reader, ".,") ? "numbers are whole, and have no point or comma"
                                                  : NULL;
    return cause ? refuse(reader, reader->place, cause) : expected(reader, wanted);
}

// --- The grammar

// The number that stands here, or else the default.
static int64_t read_number(Reader *reader, int64_t absent) {
    if (!at_digit(reader)) return absent;
    int64_t number = 0;
    for (; at_digit(reader); advance(reader)) number = MIN(10 * number + (peek(reader) - '0'), HUGE_NUMBER);
    reader->taken_end = reader->at;
    skip_spaces(reader);
    return number;
}

static int read_sign(Reader *reader) { return take(reader, '+') || !take(reader, '-') ? 1 : -1; }

// A comparison, or a bare face.
static bool read_faces(Reader *reader, DiceRange *faces) {
    bool inclusive = at_one_of(reader, "≤≥");
    bool above = take(reader, '>') || take(reader, U'≥'), below = !above && (take(reader, '<') || take(reader, U'≤'));
    if (!above && !below) take(reader, '=');
    int strict = !(inclusive || take(reader, '=')), sign = read_sign(reader);
    if (!at_digit(reader)) return expected(reader, "a face, as in ro1, ro<=2 or >=8");
    int64_t face = sign * read_number(reader, 0);
    *faces = above   ? (DiceRange){face + strict, HUGE_NUMBER}
             : below ? (DiceRange){-HUGE_NUMBER, face - strict}
                     : (DiceRange){face, face};
    return true;
}

static bool read_sides(Reader *reader, DiceTerm *term) {
    int place = reader->place;
    term->lowest = peek(reader) == 'f' ? -1 : 1;
    int64_t sides = take(reader, 'f') ? 3 : take(reader, '%') ? 100 : read_number(reader, -1);
    if (sides < 0) return expected(reader, "the sides of the die, as in d6, d% or dF");
    if (sides < 1 || sides > DICE_MAX_SIDES) return refuse(reader, place, "a die has from 1 to 1,000,000 sides");
    term->sides = (int)sides;
    return true;
}

static bool read_reroll(Reader *reader, DiceTerm *term) {
    int place = reader->place;
    term->rerolled = (DiceRange){1, 0};
    if (!take(reader, 'r')) return true;
    if (!take(reader, 'o')) return refuse(reader, place, "a face can be thrown again only once, as in ro1 or ro<=2");
    return read_faces(reader, &term->rerolled);
}

static bool read_explosion(Reader *reader, DiceTerm *term) {
    int place = reader->place;
    if (!take(reader, '!')) return true;
    term->explosion = take(reader, '!') ? EXPLODE_INTO_DIE : EXPLODE_INTO_POOL;
    if (term->sides == 1)
        return refuse(reader, place, "a die with one side would explode for ever; it needs at least 2 sides");
    return !at_digit(reader) ||
           refuse(reader, reader->place, "only the highest face explodes, so no number follows the !");
}

// The fewer dice are selected, the quicker the term is thrown.
static void select_fewer(DiceTerm *term) {
    static const DiceSelection opposites[] = {[KEEP_HIGHEST] = DROP_LOWEST,
                                              [KEEP_LOWEST] = DROP_HIGHEST,
                                              [DROP_HIGHEST] = KEEP_LOWEST,
                                              [DROP_LOWEST] = KEEP_HIGHEST};
    if (term->explosion != EXPLODE_INTO_POOL && 2 * term->selected > term->count) {
        term->selection = opposites[term->selection];
        term->selected = MAX(term->count - term->selected, 0);
    }
    if (term->selected == 0 && (term->selection == DROP_HIGHEST || term->selection == DROP_LOWEST))
        term->selection = KEEP_ALL;
}

static bool read_selection(Reader *reader, DiceTerm *term) {
    int place = reader->place;
    bool keeps = take(reader, 'k');
    if (!keeps && !take(reader, 'd')) return true;
    bool high = take(reader, 'h'), low = !high && take(reader, 'l');
    if (!high && !low && !keeps)
        return refuse(reader, place, "more dice need a + or - before them, and dice are dropped with dl1 or dh1");
    if (!high && !low && !at_digit(reader)) return expected(reader, "h or l, as in kh3 or kl1");
    term->selection = keeps ? (low ? KEEP_LOWEST : KEEP_HIGHEST) : (low ? DROP_LOWEST : DROP_HIGHEST);
    int64_t selected = read_number(reader, 1);
    term->selected = (int)MIN(selected, DICE_MAX_NUMBER);
    select_fewer(term);
    return true;
}

static bool read_modifiers(Reader *reader, DiceTerm *term) {
    if (!read_reroll(reader, term) || !read_explosion(reader, term) || !read_selection(reader, term)) return false;
    term->scoring = at_comparison(reader) ? SCORE_COUNT : SCORE_SUM;
    if (term->scoring == SCORE_COUNT && !read_faces(reader, &term->counted)) return false;
    if (at_one_of(reader, "r!kd") || at_comparison(reader))
        return refuse(reader, reader->place,
                      "a term takes at most one of each, in this order: ro; ! or !!; kh, kl, dh or dl; a comparison");
    return true;
}

static bool add_constant(Reader *reader, int place, int64_t number, Dice *dice) {
    dice->constant += number;
    if (ABS(number) > DICE_MAX_NUMBER || ABS(dice->constant) > DICE_MAX_NUMBER)
        return refuse(reader, place, "plain numbers, and their sum, have a limit of 1,000,000,000");
    return !at_comparison(reader) ||
           refuse(reader, reader->place,
                  "a comparison counts dice, as in 6d10>=8, and cannot follow a plain number or test the total");
}

static bool read_part(Reader *reader, int sign, Dice *dice) {
    int place = reader->place;
    DiceTerm term = {.sign = sign, .start = (int)(reader->at - reader->text)};
    if (!at_digit(reader) && peek(reader) != 'd') return refuse_stray(reader, "a number, or dice such as 3d6");
    int64_t number = read_number(reader, 1);
    if (!take(reader, 'd')) return add_constant(reader, place, sign * number, dice);

    if (reader->dice + number > DICE_MAX_DICE) return refuse(reader, place, "an expression has a limit of 10,000 dice");
    if (dice->term_count == DICE_MAX_TERMS)
        return refuse(reader, place, "an expression has a limit of 32 terms with dice");
    reader->dice += term.count = (int)number;
    if (!read_sides(reader, &term) || !read_modifiers(reader, &term)) return false;
    term.end = (int)(reader->taken_end - reader->text);
    dice->terms[dice->term_count++] = term;
    return true;
}

bool dice_parse(const char *text, size_t length, Dice *dice, DiceError *error) {
    enum { LONGEST = 10000 };
    Reader reader = {.text = text, .end = text + length, .at = text, .place = 1, .error = error};
    if (length > LONGEST) return refuse(&reader, 1, "an expression has a limit of 10,000 bytes");
    dice->constant = dice->term_count = 0;
    skip_spaces(&reader);
    // A second sign lets a script join "d20 + " to a negative number.
    for (int joint = 1; read_part(&reader, joint * read_sign(&reader), dice); joint = read_sign(&reader)) {
        if (peek(&reader) == END) return true;
        if (!at_one_of(&reader, "+-")) return refuse_stray(&reader, "+ or -");
    }
    return false;
}
