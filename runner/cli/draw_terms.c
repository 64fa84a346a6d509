#include "runner/cli/draw_terms.h"

#include "games/lottery/lottery.h"
#include "runner/base/text.h"
#include "runner/cli/cli.h"
#include "runner/cli/draw_names.h"
#include "runner/cli/listing.h"
#include "runner/exact/answers.h"

#include <stdio.h>

static void list_names(const GPtrArray *names) {
    enum { MOST_LISTED = 200, AT_EACH_END = 3 };
    int count = (int)names->len, width = snprintf(NULL, 0, "%d", count - 1);
    for (int ticket = 0; ticket < count; ticket++) {
        if (count > MOST_LISTED && ticket == AT_EACH_END) {
            puts("  ...");
            ticket = count - AT_EACH_END;
        }
        printf("  %*d  %s\n", width, ticket, (const char *)names->pdata[ticket]);
    }
    int earlier, twin = names_find_twin(names, &earlier);
    if (twin >= 0)
        say("note: tickets %d and %d have the same name, %s; each line holds a ticket", earlier, twin,
            (const char *)names->pdata[twin]);
}

static void describe_method(const Lottery *game, GString *out) {
    if (game->encoding == ENCODING_FAIR)
        g_string_append_printf(out, "Throw a die with %d sides until a ticket can be picked fairly. ", game->sides);
    else
        g_string_append_printf(out, "Throw a die with %d sides %d time%s. ", game->sides, game->throws,
                               plural(game->throws));
    if (game->first_digit == 0)
        g_string_append_printf(out, "The faces, each less one, are read as a number in base %d.", game->radix);
    else
        g_string_append(out, game->encoding == ENCODING_SUM ? "The faces are added up."
                                                            : "The faces are read as a decimal number.");
    g_string_append_printf(out, " Divide by %d, and the remainder is the winning ticket.", game->people);
}

static void describe_bias(const Lottery *game, const Sheet *sheet, double spread, GString *out) {
    const Row *best = sheet_find(sheet, (Key){WIN, 0, NO_ITEM}), *worst = best;
    int hopeless = 0;
    for (const Row *row = best, *end = row + game->people; row < end; row++) {
        if (row->value > best->value) best = row;
        if (row->value < worst->value) worst = row;
        hopeless += strcmp(row->fraction, "0") == 0;
    }
    if (spread < 1e-5) {
        g_string_append(out, "This draw is all but fair: the spread between the tickets' chances is under 0.001%.");
        return;
    }
    g_string_append_printf(out,
                           "This draw is unfair, with a spread of %.3g%%: ticket %d has the best chance, %.4g%%, and ",
                           100 * spread, (int)best->key.item, 100 * best->value);
    if (hopeless)
        g_string_append_printf(out, "%s ticket%s cannot win at all.", digits_grouped(hopeless).text, plural(hopeless));
    else
        g_string_append_printf(out, "ticket %d the worst, %.4g%%.", (int)worst->key.item, 100 * worst->value);
    g_string_append(out, " With --encoding fair everyone has the same chance.");
}

static void describe_fairness(const Plan *plan, GString *out) {
    const Lottery *game = plan->config;
    bool fair = game->encoding == ENCODING_FAIR;
    g_autofree bool *wanted = g_new0(bool, series_of(plan->game, SERIES_DIFFERENCE, 0));
    wanted[THROWS_USED] = wanted[SPREAD] = true;
    wanted[WIN] = !fair;
    g_autoptr(Sheet) sheet = exact_solve(plan, wanted);
    const Row *spread = sheet_find(sheet, (Key){SPREAD, NO_ITEM, NO_ITEM});
    if (fair || (spread && strcmp(spread->fraction, "0") == 0))
        g_string_append_printf(out, "This draw is exactly fair: every ticket has 1 chance in %s.",
                               digits_grouped(game->people).text);
    else if (spread)
        describe_bias(game, sheet, spread->value, out);
    else
        g_string_append(out, "This draw may be unfair: it has too many throws to work out by how much.");
    if (fair)
        g_string_append_printf(out, " On average, the number of throws is %.3g.",
                               sheet_find(sheet, (Key){THROWS_USED, NO_ITEM, NO_ITEM})->value);
}

void terms_announce(const Plan *plan, const GPtrArray *names) {
    const Lottery *game = plan->config;
    if (game->people == 1)
        puts("One person holds ticket 0.");
    else
        printf("%s people hold tickets 0 to %d.\n", digits_grouped(game->people).text, game->people - 1);
    if (names) list_names(names);
    putchar('\n');
    if (game->people == 1) return;

    g_autoptr(GString) method = g_string_new(NULL), fairness = g_string_new(NULL);
    describe_method(game, method);
    describe_fairness(plan, fairness);
    print_wrapped("", method->str);
    putchar('\n');
    print_wrapped("", fairness->str);
    putchar('\n');
}
