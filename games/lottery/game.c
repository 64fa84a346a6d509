// Parameters, metrics, and the checks across them.
#include "games/lottery/lottery.h"

enum { MAX_DECIMAL_SIDES = 9 };

static const Param params[] = {
    [PEOPLE] = {"people", "People in the draw, who hold the tickets from 0 up", "135", PARAM_COUNT, .min = 1,
                .max = MAX_PEOPLE},
    [SIDES] = {"sides", "Sides of the die", "6", PARAM_COUNT, .min = 2, .max = 1000},
    [THROWS] = {"throws", "Throws of the die; auto takes throws_needed, and the fair encoding ignores it", "6",
                PARAM_COUNT, .min = 1, .max = 10000, .words = (const char *const[]){"auto", NULL}},
    [ENCODING] = {"encoding",
                  "The ticket is the remainder of the faces read as a decimal number, read less one in the die's "
                  "base, or summed; fair throws until it can pick exactly fairly",
                  "decimal", PARAM_CHOICE, .words = (const char *const[]){"decimal", "base", "sum", "fair", NULL}},
    [TOLERANCE] = {"tolerance", "The spread that throws_needed must get under", "1%", PARAM_CHANCE},
    {0},
};

static const Metric metrics[] = {
    [WIN] = {"win", "Chance that this ticket wins", METRIC_CHANCE, "ticket"},
    [THROWS_USED] = {"throws_used", "Throws in a draw", METRIC_COUNT},
    [WAYS] = {"ways", "Sequences of throws that pick this ticket", METRIC_FACT, "ticket"},
    [WAYS_BY_LAST_FACE] = {"ways_by_last_face", "Sequences that pick this ticket and end on this face", METRIC_FACT,
                           "ticket", "face"},
    [SPREAD] = {"spread", "The most ways of any ticket less the fewest, as a share of the most", METRIC_FACT},
    [THROWS_NEEDED] = {"throws_needed", "Fewest throws that give the base encoding a spread under the tolerance",
                       METRIC_FACT},
    {0},
};

// The base encoding deals its outcomes round the tickets in turn, so their ways differ by at most one.
static int throws_needed(int people, int sides, Ratio tolerance) {
    int throws = 0;
    for (Wide outcomes = 1; outcomes % people && (outcomes / people + 1) * tolerance.num <= tolerance.den; throws++)
        outcomes *= sides;
    return throws;
}

// Fewer outcomes than there are people stay undecided, however many the throws.
static int most_fair_throws(const Lottery *game) {
    int throws = 0;
    for (double undecided = game->people; undecided >= 1e-25; throws++) undecided /= game->sides;
    return throws;
}

static void shape_metrics(Plan *plan, const Lottery *game) {
    bool fair = game->encoding == ENCODING_FAIR;
    Items tickets = {0, game->people};
    Shape *shapes = plan->shapes;
    shapes[WIN].items = shapes[WAYS].items = shapes[WAYS_BY_LAST_FACE].items = tickets;
    shapes[WAYS_BY_LAST_FACE].items2 = (Items){1, game->sides};
    shapes[THROWS_USED] =
        fair ? (Shape){.most = most_fair_throws(game)} : (Shape){.least = game->throws, .most = game->throws};
    shapes[WAYS].absent = shapes[SPREAD].absent = fair;
    shapes[WAYS_BY_LAST_FACE].absent = fair || game->throws == 0;
}

static void size_handful(Lottery *game) {
    Handful *hand = &game->handful;
    int most = game->encoding == ENCODING_FAIR ? MOST_IN_HAND : MAX(game->throws, 1);
    hand->outcomes[0] = 1;
    for (; hand->dice < most && hand->outcomes[hand->dice] * game->sides <= MOST_OUTCOMES; hand->dice++)
        hand->outcomes[hand->dice + 1] = hand->outcomes[hand->dice] * game->sides;
}

static void read_handfuls(Plan *plan, Lottery *game) {
    Handful *hand = &game->handful;
    uint32_t people = game->people, *readings = plan_memory(plan, hand->outcomes[hand->dice] * sizeof *readings);
    for (uint32_t earlier = 0; earlier < hand->outcomes[hand->dice - 1]; earlier++) {
        uint32_t reading = readings[earlier] * game->radix % people;
        for (int digit = 0; digit < game->sides; digit++, reading = reading + 1 == people ? 0 : reading + 1)
            readings[earlier * game->sides + digit] = reading;
    }
    hand->readings = readings;
    hand->shift = 1;
    for (int die = 0; die < hand->dice; die++) hand->shift = hand->shift * game->radix % people;
    for (int nth = 0; nth < game->throws; nth++)
        hand->all_ones = (hand->all_ones * game->radix + game->first_digit) % people;
}

// Each call of the kernel ends by tallying every ticket, so it asks for batches that dwarf that work.
static const Kernel *fit_kernel(Plan *plan, const Lottery *game) {
    enum { HANDFULS_FOR_A_TICKET = 32 };
    int handfuls = game->encoding == ENCODING_FAIR ? 2 : 1 + (game->throws - 1) / game->handful.dice;
    uint64_t blocks = 1 + HANDFULS_FOR_A_TICKET * game->people / MAX(handfuls, 1) / KERNEL_BLOCK;
    Kernel *kernel = plan_memory(plan, sizeof *kernel);
    *kernel = (Kernel){KERNEL_VARIANTS(lottery_kernel), blocks * KERNEL_BLOCK};
    return kernel;
}

static bool prepare(Plan *plan) {
    const Value *values = plan->params;
    int people = value_int(&values[PEOPLE]), sides = value_int(&values[SIDES]);
    Encoding encoding = (Encoding)values[ENCODING].word;
    if (encoding == ENCODING_DECIMAL && sides > MAX_DECIMAL_SIDES)
        return plan_refuse(plan, SIDES, WHOLE_VALUE,
                           "the decimal encoding reads each face as one digit, so it takes up to 9 sides, not %d; the "
                           "encodings base and fair take any die",
                           sides);
    if (values[TOLERANCE].number.num == 0)
        return plan_refuse(plan, TOLERANCE, WHOLE_VALUE,
                           "tolerance must be above 0, since no spread is under 0; the encoding fair has no spread");

    int needed = throws_needed(people, sides, values[TOLERANCE].number);
    Lottery *game = plan_memory(plan, sizeof *game);
    *game = (Lottery){
        .people = people,
        .sides = sides,
        .encoding = encoding,
        .radix = encoding == ENCODING_DECIMAL ? 10
                 : encoding == ENCODING_SUM   ? 1
                                              : sides,
        .first_digit = encoding == ENCODING_DECIMAL || encoding == ENCODING_SUM,
        .throws = values[THROWS].word == NO_WORD ? value_int(&values[THROWS]) : needed,
        .throws_needed = needed,
    };
    plan->config = game;
    shape_metrics(plan, game);
    if (plan->checking || !plan->simulating) return true;

    size_handful(game);
    if (encoding != ENCODING_FAIR) read_handfuls(plan, game);
    plan->kernel = fit_kernel(plan, game);
    return true;
}

const Game dice_lottery_game = {
    .name = "dice_lottery",
    .help = "Throws of a die pick one of many tickets, more or less fairly.",
    .revision = 1,
    .params = params,
    .metrics = metrics,
    .prepare = prepare,
    .play = lottery_play,
    .solve = lottery_solve,
    .small_points =
        (const char *const[]){
            "{throws: 4}",
            "{people: 1, throws: auto}",
            "{people: 2, sides: 9, throws: 1}",
            "{people: 7, sides: 20, throws: 2, encoding: base}",
            "{people: 10, throws: auto, encoding: base}",
            "{people: 11, throws: 30, encoding: sum}",
            "{people: 40, throws: 3, encoding: sum}",
            "{people: 1, encoding: fair}",
            "{people: 9, encoding: fair}",
            "{people: 20, sides: 2, encoding: fair}",
            "{people: 7, sides: 100, encoding: fair}",
            NULL,
        },
    .edge_points =
        (const char *const[]){
            "{throws: 7}",
            "{throws: 12}",
            "{throws: 100}",
            "{sides: 2, throws: 16, people: 99}",
            "{sides: 2, throws: 17, people: 99}",
            "{sides: 256, throws: 3, encoding: base, people: 11}",
            "{sides: 257, throws: 3, encoding: base, people: 11}",
            "{sides: 1000, throws: 110, encoding: sum, people: 3}",
            "{encoding: fair}",
            "{encoding: fair, sides: 3, people: 19997}",
            "{encoding: fair, sides: 257, people: 300}",
            "{encoding: fair, sides: 1000, people: 1019}",
            NULL,
        },
};
