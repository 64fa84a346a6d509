// An operation's *wave* comes after those of the operations that it must follow. The waves are done in turn, and the
// operations of one side by side.
#include "runner/solve/equations/backlog.h"

#include "runner/base/array.h"
#include "runner/solve/model/jobs.h"

enum { CAPACITY = 1024 };
enum { WORTH_SHARING = 24 }; // the mean cost of an operation, where it takes about a microsecond

typedef struct {
    Operation operation;
    int wave;
} Waiting;

// Two workers' lie on different lines of the cache.
typedef struct {
    Fraction product, factors;
    char gap[64];
} Scratch;

struct Backlog {
    const Monitor *monitor;
    int64_t most_work, told_work;
    _Atomic int64_t work;
    int count;       // of operations since it was last worked off
    bool is_sharing; // else each is done at once
    int64_t first_wave;
    GArray *waiting;
    GPtrArray *dropped;
    Scratch *scratches; // by worker
};

Operand *operand_new(void) {
    Operand *operand = g_new(Operand, 1);
    *operand = (Operand){.is_reduced = true};
    mpq_init(operand->fraction.q);
    return operand;
}

static void operand_free(gpointer operand) {
    fraction_clear(&((Operand *)operand)->fraction);
    g_free(operand);
}

Backlog *backlog_new(const Monitor *monitor, int64_t work) {
    Backlog *backlog = g_new(Backlog, 1);
    *backlog = (Backlog){monitor,
                         work,
                         .first_wave = 1,
                         array_of(sizeof(Waiting)),
                         g_ptr_array_new_with_free_func(operand_free),
                         g_new(Scratch, count_workers(monitor))};
    for (int worker = 0; worker < count_workers(monitor); worker++)
        mpq_inits(backlog->scratches[worker].product.q, backlog->scratches[worker].factors.q, NULL);
    return backlog;
}

void backlog_free(Backlog *backlog) {
    for (int worker = 0; worker < count_workers(backlog->monitor); worker++)
        mpq_clears(backlog->scratches[worker].product.q, backlog->scratches[worker].factors.q, NULL);
    g_free(backlog->scratches);
    g_array_unref(backlog->waiting);
    g_ptr_array_unref(backlog->dropped);
    g_free(backlog);
}

void backlog_lift_limit(Backlog *backlog) { backlog->most_work = INT64_MAX; }

void backlog_drop(Backlog *backlog, Operand *operand) {
    if (backlog->waiting->len)
        g_ptr_array_add(backlog->dropped, operand);
    else
        operand_free(operand);
}

// --- One operation

// Over the least common denominator.
static void add_unreduced(mpq_ptr sum, mpq_srcptr term, mpq_ptr factors) {
    mpz_ptr of_sum = mpq_numref(factors), of_term = mpq_denref(factors);
    if (mpz_cmp(mpq_denref(sum), mpq_denref(term)) == 0) {
        mpz_add(mpq_numref(sum), mpq_numref(sum), mpq_numref(term));
        return;
    }
    mpz_gcd(of_term, mpq_denref(sum), mpq_denref(term));
    mpz_divexact(of_sum, mpq_denref(term), of_term);
    mpz_divexact(of_term, mpq_denref(sum), of_term);
    mpz_mul(mpq_numref(sum), mpq_numref(sum), of_sum);
    mpz_addmul(mpq_numref(sum), mpq_numref(term), of_term);
    mpz_mul(mpq_denref(sum), mpq_denref(sum), of_sum);
}

// Where one denominator is far the shorter, lowest terms cost little now and much later.
static void add(Operand *target, mpq_srcptr term, Scratch *scratch) {
    enum { FAR_SHORTER = 4 };
    mpq_ptr sum = target->fraction.q;
    size_t own = mpz_size(mpq_denref(sum)), other = mpz_size(mpq_denref(term));
    if (target->is_reduced && mpq_sgn(sum) == 0) {
        mpq_set(sum, term);
    } else if (target->is_reduced && MAX(own, other) > FAR_SHORTER * MIN(own, other)) {
        mpq_add(sum, sum, term);
    } else {
        add_unreduced(sum, term, scratch->factors.q);
        target->is_reduced = false;
    }
}

// Gives its cost. Each takes a gcd, whose time grows faster than the numbers' length.
static int64_t operate(Operation operation, Scratch *scratch) {
    static const int QUARTERS[] = {[OPERATION_ADD] = 3, [OPERATION_DIVIDE] = 4, [OPERATION_REDUCE] = 2};
    mpq_ptr target = operation.target->fraction.q;
    if (operation.kind == OPERATION_REDUCE) {
        if (operation.target->is_reduced) return 0;
        mpq_canonicalize(target);
        operation.target->is_reduced = true;
    } else if (operation.kind == OPERATION_DIVIDE) {
        mpq_div(target, target, operation.one->fraction.q);
    } else if (operation.other) {
        mpq_mul(scratch->product.q, operation.one->fraction.q, operation.other->fraction.q);
        add(operation.target, scratch->product.q, scratch);
    } else {
        add(operation.target, operation.one->fraction.q, scratch);
    }
    int64_t limbs = (int64_t)(mpz_size(mpq_numref(target)) + mpz_size(mpq_denref(target)));
    return QUARTERS[operation.kind] * (8 + limbs) * (32 + limbs) / 128;
}

// --- Many

static int find_wave(const Backlog *backlog, Operation operation) {
    Operand *sources[] = {operation.one, operation.other};
    int64_t wave = MAX(backlog->first_wave, 1 + MAX(operation.target->written, operation.target->read));
    for (int at = 0; at < 2 && sources[at]; at++) wave = MAX(wave, 1 + sources[at]->written);
    for (int at = 0; at < 2 && sources[at]; at++) sources[at]->read = MAX(sources[at]->read, wave);
    operation.target->written = wave;
    return (int)(wave - backlog->first_wave);
}

bool backlog_put(Backlog *backlog, Operation operation) {
    int64_t work = atomic_load_explicit(&backlog->work, memory_order_relaxed);
    if (backlog->is_sharing)
        g_array_append_vals(backlog->waiting, &(Waiting){operation, find_wave(backlog, operation)}, 1);
    else if (work <= backlog->most_work)
        atomic_store_explicit(&backlog->work, work + operate(operation, backlog->scratches), memory_order_relaxed);
    return ++backlog->count >= CAPACITY;
}

typedef struct {
    Backlog *backlog;
    const Waiting *order[CAPACITY]; // by wave
    int firsts[CAPACITY + 1];       // by wave: its first place in that
    atomic_int done;
} Waves;

static void operate_in_wave(void *context, int worker, int place) {
    Waves *waves = context;
    Backlog *backlog = waves->backlog;
    crew_await(&waves->done, waves->firsts[waves->order[place]->wave]);
    if (backlog->work <= backlog->most_work)
        backlog->work += operate(waves->order[place]->operation, &backlog->scratches[worker]);
    waves->done++;
}

static void share_out(Backlog *backlog) {
    const Waiting *waiting = &g_array_index(backlog->waiting, Waiting, 0);
    int count = (int)backlog->waiting->len;
    Waves waves = {backlog};
    for (int at = 0; at < count; at++) waves.firsts[waiting[at].wave]++;
    for (int wave = 0; wave < count; wave++) waves.firsts[wave + 1] += waves.firsts[wave];
    for (int at = count - 1; at >= 0; at--) waves.order[--waves.firsts[waiting[at].wave]] = &waiting[at];
    crew_run(backlog->monitor->threads, count, operate_in_wave, &waves);
    backlog->first_wave += count;
    backlog->waiting->len = 0;
    g_ptr_array_set_size(backlog->dropped, 0);
}

int64_t backlog_work_off(Backlog *backlog) {
    if (backlog->waiting->len) share_out(backlog);
    int64_t cost = backlog->work - backlog->told_work;
    backlog->is_sharing = count_workers(backlog->monitor) > 1 && cost > (int64_t)WORTH_SHARING * CAPACITY;
    backlog->told_work += cost;
    backlog->count = 0;
    return cost;
}
