// Builds the win table without taking a sine. The step is replaced by the simplest fraction of half a turn that gives
// the same table: for three hands, 2rad becomes 2/3. Every hand then stands on one of a few evenly spaced marks, and
// whole numbers decide each pair.
#include "games/janken/circle.h"

const char *const circle_units[] = {"rad|radian|radians", "deg|°|degree|degrees", NULL};

// A step has at most 19 digits above and below its line, so no multiple of one comes within 1e-50 of a multiple of pi.
static const char PI_DIGITS[] = "31415926535897932384626433832795028841971693993751058209749445923078164062862090";

// The step as a fraction of half a turn.
static void read_step(const Value *step, mpz_ptr num, mpz_ptr den) {
    if (step->word == UNIT_DEGREES) {
        mpz_set_ui(num, 1);
        mpz_set_ui(den, 180);
    } else {
        mpz_ui_pow_ui(num, 10, strlen(PI_DIGITS) - 1);
        mpz_set_str(den, PI_DIGITS, 10);
    }
    mpz_mul_si(num, num, step->number.num);
    mpz_mul_si(den, den, step->number.den);
}

// Two hands change places in the win table only where the step passes a fraction of half a turn whose denominator is
// below the number of hands. So walk down the Stern-Brocot tree until no such fraction is left between the bounds.
static Ratio simplest_step(const Value *step, int hands) {
    mpz_t whole, above_low, below_high;
    mpz_inits(whole, above_low, below_high, NULL);
    read_step(step, above_low, below_high);
    mpz_fdiv_qr(whole, above_low, above_low, below_high);
    mpz_sub(below_high, below_high, above_low);

    Ratio low = {mpz_odd_p(whole), 1}, high = {low.num + 1, 1}, middle = low;
    for (int side = mpz_sgn(above_low); side && middle.den < hands;) {
        middle = (Ratio){low.num + high.num, low.den + high.den};
        side = mpz_cmp(above_low, below_high);
        *(side > 0 ? &low : &high) = middle;
        if (side > 0)
            mpz_sub(above_low, above_low, below_high);
        else
            mpz_sub(below_high, below_high, above_low);
    }
    mpz_clears(whole, above_low, below_high, NULL);
    return middle;
}

static int mark_of(const Circle *circle, int hand) { return (hand - 1) * circle->stride % (2 * circle->half); }

static void fill_results(Circle *circle) {
    // Among the hands up to this far after a hand, or before it, how many it beats.
    int after[MAX_HANDS] = {0}, before[MAX_HANDS] = {0};
    for (int apart = 1; apart < circle->hands; apart++) {
        int mark = mark_of(circle, 1 + apart), result = mark == 0 || mark == circle->half ? 0
                                                        : mark < circle->half             ? 1
                                                                                          : -1;
        circle->results[MAX_HANDS + apart] = (int8_t)result;
        circle->results[MAX_HANDS - apart] = (int8_t)-result;
        after[apart] = after[apart - 1] + (result > 0);
        before[apart] = before[apart - 1] + (result < 0);
    }
    for (int hand = 1; hand <= circle->hands; hand++)
        circle->beaten[hand] = after[circle->hands - hand] + before[hand - 1];
}

char *hand_name_fold(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1), *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL_COMPOSE);
    return g_utf8_casefold(g_strstrip(plain), -1);
}

// A list longer than the hands is cut short, so that one list serves a sweep over their number.
static bool check_names(Plan *plan, int hands) {
    const Value *names = &plan->params[NAMES];
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int at = 0; at < MIN(names->count, hands); at++) {
        char *folded = hand_name_fold(names->items[at].text);
        bool blank = !*folded, fresh = g_hash_table_add(taken, folded);
        if (blank) return plan_refuse(plan, NAMES, at, "name %d is blank", at + 1);
        if (!fresh) return plan_refuse(plan, NAMES, at, "name %d is taken by an earlier hand", at + 1);
    }
    return true;
}

static void name_hands(Plan *plan, Circle *circle) {
    const Value *names = &plan->params[NAMES];
    circle->named = MIN(names->count, circle->hands);
    circle->names = plan_memory(plan, (circle->hands + 1) * sizeof *circle->names);
    char(*numbered)[16] = plan_memory(plan, (circle->hands + 1) * sizeof *numbered);
    for (int hand = 1; hand <= circle->hands; hand++) {
        g_snprintf(numbered[hand], sizeof *numbered, "hand %d", hand);
        circle->names[hand] = hand <= circle->named ? names->items[hand - 1].text : numbered[hand];
    }
}

bool circle_prepare(Plan *plan, Circle *circle) {
    int hands = value_int(&plan->params[HANDS]);
    Ratio step = simplest_step(&plan->params[STEP], hands);
    if (step.den == 1)
        return plan_refuse(plan, STEP, WHOLE_VALUE,
                           "these hands can never break a tie: a step that is a multiple of 180deg makes every two of "
                           "them equal or opposite");
    if (!check_names(plan, hands)) return false;

    *circle = (Circle){.hands = hands, .half = (int)step.den, .stride = (int)step.num};
    circle->period = circle->stride % 2 ? 2 * circle->half : circle->half;
    fill_results(circle);
    if (!plan->checking) name_hands(plan, circle);
    return true;
}

static void mix_add(Mix *mix, int hand) {
    if (mix->count == 0)
        mix->first = hand;
    else if (hand != mix_hand(*mix, mix->count))
        *mix = (Mix){mix->first, mix->count, .before_gap = mix->count, .gap = hand - mix->first - mix->count};
    mix->count++;
}

// Any third hand beats one of two opposite hands and loses to the other, so where hands stand opposite, those are a
// mix. Otherwise, going round, runs of hands alternate with runs of their opposite marks. The first hand of a run beats
// the rest of it and does as they do against all others, and each of these first hands beats exactly half of its
// fellows.
//
// By the three-gap theorem the hands fall into three ranges of numbers, in each of which all see the same behind them.
// So the leaders, being some of those ranges, have one gap at most.
Mix circle_equilibrium(const Circle *circle) {
    int marks = 2 * circle->half, first_twins = MIN(circle->hands, circle->period);
    bool taken[2 * MAX_HALF] = {0};
    for (int hand = 1; hand <= first_twins; hand++) taken[mark_of(circle, hand)] = true;

    Mix opposed = {0}, run_leaders = {0};
    for (int hand = 1; hand <= first_twins; hand++) {
        int mark = mark_of(circle, hand);
        if (taken[(mark + circle->half) % marks]) mix_add(&opposed, hand);
        do mark = (mark + marks - 1) % marks;
        while (!taken[mark] && !taken[(mark + circle->half) % marks]);
        if (!taken[mark]) mix_add(&run_leaders, hand);
    }
    return opposed.count ? opposed : run_leaders;
}

Ratio mix_share(Mix mix, const Circle *circle, int hand) {
    for (int nth = 0; nth < mix.count; nth++)
        if ((hand - mix_hand(mix, nth)) % circle->period == 0)
            return (Ratio){1, mix.count * circle_twins(circle, hand)};
    return (Ratio){0, 1};
}
