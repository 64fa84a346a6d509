// Is each seat fair? And where the seats are no rivals: how hard is the game?
#include "runner/review/inquiry.h"

#include "runner/base/separator.h"
#include "runner/table/endings.h"

// Of a fair share. With two players that is a seat which wins over 54%.
static const double NOTABLE_EDGE = 0.08;

static const double HARDLY_EVER = 0.03;

typedef struct {
    int seat;                            // the one that is furthest from its share
    double edge;                         // in units; below 0 for a handicap
    bool is_notable, is_even, is_uneven; // the last says only that some edge is beyond chance
    double fair;
} Balance;

static Balance balance_at(const Inquiry *inquiry, int players) {
    const Game *game = inquiry->subject.game;
    Balance found = {1, .is_even = true};
    for (int seat = 1; seat <= players; seat++)
        found.fair += measure_value(play_worth(inquiry, players, seat)) / players;
    double unit = plays_to_win(game) ? inquiry->unit * inquiry->subject.players / players : inquiry->unit;
    for (int seat = 1; seat <= players; seat++) {
        Measure edge = measure_scaled(measure_scaled(play_worth(inquiry, players, seat), 1, -found.fair),
                                      game->aim.sign / unit, 0);
        double size = measure_value(edge);
        Measure gap = size < 0 ? measure_scaled(edge, -1, 0) : edge;
        bool is_notable = measure_is_above(gap, NOTABLE_EDGE, inquiry->errors);
        found.is_even &= measure_is_below(gap, NOTABLE_EDGE, inquiry->errors);
        found.is_uneven |= measure_is_above(gap, 0, inquiry->errors);
        // Of two seats, one's handicap is the other's advantage.
        bool is_further = fabs(size) + 1e-9 * (size > 0 ? 1 : -1) > fabs(found.edge);
        if (is_notable == found.is_notable ? !is_further : !is_notable) continue;
        found.seat = seat;
        found.edge = size;
        found.is_notable = is_notable;
    }
    return found;
}

static const char *balance_text(const Inquiry *inquiry, int players, Balance balance) {
    const char *lead =
        inquiry->subject.counts->len > 1 ? phrase(inquiry, "With %s, seat", players_text(inquiry, players)) : "Seat";
    return phrase(inquiry, "%s %d %s, where %s would be fair.", lead, balance.seat,
                  worth_phrase(inquiry, play_worth(inquiry, players, balance.seat)),
                  worth_round(inquiry, balance.fair));
}

static const char *only_with(const Inquiry *inquiry, const GArray *counts) {
    GString *text = g_string_append(arena_string(inquiry->arena), "Not with ");
    for (guint at = 0; at < counts->len; at++)
        g_string_append_printf(text, "%s%d", list_separator(at, counts->len, " or "), g_array_index(counts, int, at));
    return g_string_append(text, " players.")->str;
}

static void ask_of_rivals(Inquiry *inquiry) {
    const GArray *counts = inquiry->subject.counts;
    GString *others = arena_string(inquiry->arena), *evidence = arena_string(inquiry->arena);
    GArray *unfair = arena_array(inquiry->arena, sizeof(int));
    Drawing drawing = drawing_of_worth(inquiry, "Seat", "fair share");
    Balance worst = {0};
    bool is_even = true, is_uneven = false;
    FOR_EACH (const int, players, counts) {
        if (*players == 1) continue;
        Balance balance = balance_at(inquiry, *players);
        const char *text = balance_text(inquiry, *players, balance);
        GString *list = balance.is_notable ? evidence : others;
        g_string_append_printf(list, " %s", text);
        if (balance.is_notable) g_array_append_val(unfair, *players);
        if (balance.is_notable && fabs(balance.edge) > fabs(worst.edge)) worst = balance;
        is_even &= balance.is_even;
        is_uneven |= balance.is_uneven;
        for (int seat = 1; seat <= *players; seat++)
            drawing_add(&drawing, counts->len > 1 ? players_text(inquiry, *players) : NULL, datum_whole(seat),
                        play_worth(inquiry, *players, seat), balance.fair);
    }
    if (worst.seat)
        add_flaw(
            inquiry, 0.25 + fabs(worst.edge),
            phrase(inquiry, "Seat %d %s.", worst.seat, worst.edge > 0 ? "has an advantage" : "is at a disadvantage"),
            evidence->str + 1);
    const char *verdict = worst.seat  ? (others->len ? only_with(inquiry, unfair) : "No.")
                          : is_even   ? "Yes, near enough."
                          : is_uneven ? "Not quite."
                                      : "Too close to call.";
    answer_add_drawing(
        inquiry,
        add_answer(inquiry, "Is each seat fair?", phrase(inquiry, "%s%s%s", verdict, evidence->str, others->str)),
        &drawing);
}

static void ask_difficulty(Inquiry *inquiry) {
    const Subject *subject = &inquiry->subject;
    bool is_won = plays_to_win(subject->game);
    GString *all = arena_string(inquiry->arena);
    Drawing drawing = drawing_of_worth(inquiry, "Players", NULL);
    FOR_EACH (const int, players, subject->counts) {
        Measure worth = play_worth(inquiry, *players, 1);
        const char *who = subject->counts->len > 1 ? phrase(inquiry, "A table of %d", *players)
                          : *players > 1           ? "The team"
                                                   : "The player",
                   *text = phrase(inquiry, "%s %s.", who, worth_phrase(inquiry, worth));
        g_string_append_printf(all, "%s%s", all->len ? " " : "", text);
        if (subject->counts->len > 1) drawing_add(&drawing, NULL, datum_whole(*players), worth, 0);
        if (is_won && measure_is_below(worth, HARDLY_EVER, inquiry->errors))
            add_flaw(inquiry, 0.8, "These bots hardly ever win.", text);
        if (is_won && measure_is_above(worth, 1 - HARDLY_EVER, inquiry->errors))
            add_flaw(inquiry, 0.8, "These bots hardly ever lose.", text);
    }
    answer_add_drawing(inquiry, add_answer(inquiry, is_won ? "How hard is it?" : "What is a good score?", all->str),
                       &drawing);
}

void ask_fairness(Inquiry *inquiry) { (inquiry->relation == SEATS_RIVALS ? ask_of_rivals : ask_difficulty)(inquiry); }
