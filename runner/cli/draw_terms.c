#include "runner/cli/draw.h"

#include "games/lottery/lottery.h"
#include "runner/base/text.h"
#include "runner/cli/cli.h"
#include "runner/solve/answers/answers.h"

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
    int earlier, repeat = names_find_repeat(names, &earlier);
    if (repeat >= 0)
        say("note: tickets %d and %d have the same name, %s; each line holds a ticket", earlier, repeat,
            (const char *)names->pdata[repeat]);
}

static void describe_method(const Lottery *game) {
    if (game->encoding == ENCODING_FAIR)
        printf("Throw a die with %d sides until a ticket can be picked fairly.\n", game->sides);
    else
        printf("Throw a die with %d sides %d time%s.\n", game->sides, game->throws, plural(game->throws));
    if (game->first_digit == 0)
        printf("The faces, each less one, are read as a number in base %d.\n", game->radix);
    else
        puts(game->encoding == ENCODING_SUM ? "The faces are added up." : "The faces are read as a decimal number.");
    printf("Divide by %d, and the remainder is the winning ticket.\n\n", game->people);
}

static void describe_bias(const Lottery *game, const ResultSet *results, double spread) {
    const Row *best = results_find(results, (Key){WIN, 0, NO_ITEM}), *worst = best;
    int hopeless = 0;
    for (const Row *row = best, *end = row + game->people; row < end; row++) {
        if (row->value > best->value) best = row;
        if (row->value < worst->value) worst = row;
        hopeless += strcmp(row->fraction, "0") == 0;
    }
    printf("This draw is unfair: the worst chance is %.3g%% below the best.\n", 100 * spread);
    printf("Ticket %d wins %.4g%% of the time, and ", (int)best->key.item, 100 * best->value);
    if (hopeless)
        printf("%s ticket%s cannot win at all.\n", digits_grouped(hopeless).text, plural(hopeless));
    else
        printf("ticket %d wins %.4g%%.\n", (int)worst->key.item, 100 * worst->value);
    puts("With --encoding fair everyone has the same chance.");
}

static void describe_fairness(const Plan *plan) {
    const Lottery *game = plan->config;
    bool fair = game->encoding == ENCODING_FAIR;
    g_autofree bool *wanted = g_new0(bool, series_reported(plan->game));
    wanted[THROWS_USED] = wanted[SPREAD] = true;
    wanted[WIN] = !fair;
    g_autoptr(ResultSet) results = exact_solve(plan, wanted, NULL);
    const Row *spread = results_find(results, (Key){SPREAD, NO_ITEM, NO_ITEM});
    if (fair || (spread && strcmp(spread->fraction, "0") == 0))
        printf("This draw is exactly fair: every ticket has 1 chance in %s.\n", digits_grouped(game->people).text);
    else if (!spread)
        puts("This draw may be unfair: it has too many throws to work out by how much.");
    else if (spread->value < 1e-5)
        puts("This draw is all but fair: the worst chance is within 0.001% of the best.");
    else
        describe_bias(game, results, spread->value);
    if (fair)
        printf("On average, the number of throws is %.3g.\n",
               results_find(results, (Key){THROWS_USED, NO_ITEM, NO_ITEM})->value);
    putchar('\n');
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
    describe_method(game);
    describe_fairness(plan);
}
