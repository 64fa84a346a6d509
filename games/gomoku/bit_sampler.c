// Finds the cheapest way to draw a chance. For each number of binary digits, it tries the rough chance just below and
// the one just above. With 1/3, for example, the rough chance 5/16 takes four random words, and corrections must then
// set 1 in 33 of the clear bits. More digits cost more words, and leave fewer corrections.
#include "games/gomoku/bit_sampler.h"

enum {
    DIGIT_COST = 32, // a digit costs the kernel about as much as this many corrections
    MAX_MEAN = 128,  // so many corrections on average reach MAX_CORRECTIONS with a chance below 1e-20
    MAX_DIGITS = 8,  // enough to bring every chance within MAX_MEAN
};

// Corrections for each bit, on average, so that this share of the bits gets any: -log(1 - share). C libraries differ
// in the last bit of log, and the share is small, so this sums the series.
static double rate_for(double share) {
    double sum = 0;
    for (int power = 16; power >= 1; power--) sum = (sum + 1.0 / power) * share;
    return sum;
}

static void tabulate_poisson(double mean, uint64_t *more_than) {
    double weights[MAX_CORRECTIONS] = {1}, total = 0, above = 0;
    for (int count = 1; count < MAX_CORRECTIONS; count++) {
        // Negligible weights stop here, since arithmetic on denormal numbers is slow.
        weights[count] = weights[count - 1] > 1e-30 ? weights[count - 1] * mean / count : 0;
    }
    for (int count = MAX_CORRECTIONS - 1; count >= 0; count--) total += weights[count];
    for (int count = MAX_CORRECTIONS - 1; count >= 0; count--) {
        more_than[count] = (uint64_t)(above / total * 0x1p63);
        above += weights[count];
    }
}

const BitSampler *bit_sampler_for(Plan *plan, Ratio chance) {
    BitSampler *sampler = plan_memory(plan, sizeof *sampler);
    double least_cost = G_MAXDOUBLE, best_mean = 0;
    for (int digits = 0; digits <= MAX_DIGITS; digits++) {
        int whole = 1 << digits, below = (int)((Wide)chance.num * whole / chance.den);
        for (int rough = below; rough <= MIN(below + 1, whole); rough++) {
            Wide lack = (Wide)chance.num * whole - (Wide)rough * chance.den;
            // Only a correction that meets the other value changes anything.
            double share = lack ? (double)lack / (double)chance.den / (lack > 0 ? whole - rough : -rough) : 0;
            double mean = SAMPLER_BITS * rate_for(share), cost = digits * DIGIT_COST + mean;
            if (mean > MAX_MEAN || cost >= least_cost) continue;
            *sampler = (BitSampler){.digits = digits, .rough = rough, .raises = lack > 0};
            least_cost = cost;
            best_mean = mean;
        }
    }
    tabulate_poisson(best_mean, sampler->more_than);
    return sampler;
}
