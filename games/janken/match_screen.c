// A match in the terminal.
#include "games/janken/match.h"

enum { LINE_WIDTH = 78, MOST_LISTED_AGAIN = 7 };

// Such as "1 rock", or just "4" for a hand without a name.
static void append_hand(GString *out, const Circle *circle, int hand) {
    g_string_append_printf(out, "%d", hand);
    if (hand <= circle->named) g_string_append_printf(out, " %s", circle->names[hand]);
}

// Lists the marked hands on a line of their own, with runs of unnamed ones as "4 to 9".
static void append_hands(GString *out, const char *heading, const Circle *circle, const bool *marked) {
    gsize line = out->len;
    g_string_append(out, heading);
    int listed = 0;
    for (int hand = 1; hand <= circle->hands; hand++) {
        if (!marked[hand]) continue;
        gsize gap = g_string_append(out, listed++ ? "," : "")->len;
        append_hand(g_string_append_c(out, ' '), circle, hand);
        int last = hand;
        while (hand > circle->named && marked[last + 1]) last++;
        if (last > hand + 1) g_string_append_printf(out, " to %d", hand = last);
        if (g_utf8_strlen(out->str + line, -1) <= LINE_WIDTH) continue;
        g_string_insert(out, (gssize)gap, "\n   ");
        line = gap + 1;
    }
    if (!listed) g_string_append(out, " nothing");
}

static void draw(const Seat *seat, const View *base, GString *out) {
    const Match *match = seat->plan->config;
    const MatchView *view = (const MatchView *)base;
    const Circle *circle = &match->circle;
    if (view->number == 1 || circle->named <= MOST_LISTED_AGAIN) {
        bool every[MAX_HANDS + 2] = {0};
        memset(every + 1, true, circle->hands * sizeof *every);
        append_hands(out, "Hands:", circle, every);
        g_string_append_c(out, '\n');
    }
    if (match->first_to)
        g_string_append_printf(out, "Throw %d, first to %d.", view->number, match->first_to);
    else
        g_string_append_printf(out, "Throw %d of %d.", view->number, match->throws);
    g_string_append_printf(out, " You have won %d and lost %d.\nYour hand: ", view->won, view->lost);
}

// By its number, its name, or a start that only its name has. Otherwise NO_HAND, with the reason in the reply.
static int find_hand(const Circle *circle, const char *typed, GString *reply) {
    gint64 number;
    if (g_ascii_string_to_signed(typed, 10, 1, circle->hands, &number, NULL)) return (int)number;

    g_autofree char *wanted = hand_name_fold(typed);
    bool fits[MAX_HANDS + 2] = {0};
    int found = NO_HAND, count = 0;
    for (int hand = 1; hand <= circle->hands && *wanted; hand++) {
        g_autofree char *name = hand_name_fold(circle->names[hand]);
        if (strcmp(name, wanted) == 0) return hand;
        fits[hand] = hand <= circle->named && g_str_has_prefix(name, wanted);
        found = fits[hand] ? hand : found;
        count += fits[hand];
    }
    if (count > 1)
        append_hands(reply, "That could be any of:", circle, fits);
    else if (count == 0)
        g_string_append_printf(reply, "Type a hand's name or its number, from 1 to %d. ?%d tells what hand %d beats.",
                               circle->hands, circle->hands, circle->hands);
    return count == 1 ? found : NO_HAND;
}

static void describe_hand(const Circle *circle, int hand, GString *reply) {
    static const char *const headings[] = {"  beats", "  loses to", "  ties with"};
    static const int results[] = {1, -1, 0};
    append_hand(g_string_append(reply, "Hand "), circle, hand);
    for (size_t at = 0; at < G_N_ELEMENTS(results); at++) {
        bool marked[MAX_HANDS + 2] = {0}, worth_a_line = results[at] != 0;
        for (int other = 1; other <= circle->hands; other++) {
            marked[other] = other != hand && circle_result(circle, hand, other) == results[at];
            worth_a_line = worth_a_line || marked[other];
        }
        if (worth_a_line) append_hands(g_string_append_c(reply, '\n'), headings[at], circle, marked);
    }
}

static bool read_hand(const Seat *seat, const View *view G_GNUC_UNUSED, const char *line, int *action, GString *reply) {
    const Circle *circle = &((const Match *)seat->plan->config)->circle;
    g_autofree char *typed = hand_name_fold(line);
    bool asks = typed[0] == '?';
    *action = find_hand(circle, g_strchug(typed + asks), reply);
    if (asks && *action != NO_HAND) describe_hand(circle, *action, reply);
    return !asks && *action != NO_HAND;
}

const Screen match_screen = {
    .guide = "Show a hand by typing its number, its name or the start of its name. Whoever wins more throws wins the "
             "match. ?2 lists what hand 2 beats and loses to. For a short match, start with --set first_to=3.",
    .draw = draw,
    .read = read_hand,
};
