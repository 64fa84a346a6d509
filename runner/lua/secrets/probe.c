#include "runner/lua/secrets/probe.h"

#include "runner/lua/runtime/arguments.h"
#include "runner/lua/runtime/hashing.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"

enum { MOST_FUEL = 4000000, LONGEST_SCOUTING = 2000, MOST_SORTED = 1024, WORK_OF_A_MOVE = 20, WORK_OF_A_PLAY = 100 };

// --- Moves

typedef struct {
    uint64_t hash;
    uint32_t place;
    RtSlot slot;
} Lot;

static gint compare_lots(gconstpointer a, gconstpointer b) {
    const Lot *one = a, *other = b;
    return (one->hash > other->hash) - (one->hash < other->hash);
}

// Its entries in an order that depends only on what they are.
static const Lot *sorted_lots(Probe *probe, const RtTable *list) {
    Lot *lots = (Lot *)(void *)g_array_set_size(probe->lots, list->size)->data;
    for (uint32_t at = 0; at < list->size; at++)
        lots[at] = (Lot){value_hash(probe->rt, rt_load(&list->array[at])), at, list->array[at]};
    g_array_sort(probe->lots, compare_lots);
    probe->work += 8 * list->size;
    return lots;
}

// Each entry draws a number, and the highest wins; so other entries may come and go, and the winner mostly stays.
static int draw_lots(Probe *probe, const RtTable *list, uint64_t luck, int barred) {
    const Lot *lots = sorted_lots(probe, list);
    uint64_t highest = 0, bar = barred < 0 ? 0 : value_hash(probe->rt, rt_load(&list->array[barred]));
    int winner = barred;
    for (uint32_t at = 0, copy = 0; at < list->size; at++) {
        copy = at > 0 && lots[at].hash == lots[at - 1].hash ? copy + 1 : 0;
        uint64_t drawn = rt_stir(rt_stir(luck, lots[at].hash), copy);
        if (drawn < highest || lots[at].hash == bar) continue;
        highest = drawn;
        winner = (int)lots[at].place;
    }
    return winner;
}

static uint64_t share_of(uint64_t luck, uint64_t count) { return (uint64_t)((WideUnsigned)luck * count >> 64); }

static int draw_weighted(int count, const uint64_t *weights, uint64_t luck) {
    if (!weights) return (int)share_of(luck, (uint64_t)count);
    uint64_t total = 0;
    for (int at = 0; at < count; at++) total += weights[at];
    int picked = 0;
    for (uint64_t drawn = share_of(luck, total); drawn >= weights[picked]; picked++) drawn -= weights[picked];
    return picked;
}

// Any other outcome that can happen, however rare it is.
static int draw_other(int count, const uint64_t *weights, uint64_t luck, int barred) {
    int picked = (int)(((uint64_t)barred + 1 + share_of(luck, (uint64_t)count - 1)) % (uint64_t)count);
    for (int tries = 0; weights && tries < count; tries++, picked = (picked + 1) % count)
        if (weights[picked] && picked != barred) return picked;
    return weights ? barred : picked;
}

// The outcomes are the entries of the list, if there is one.
static int make_move(Probe *probe, int seat, int count, const uint64_t *weights, const RtTable *list) {
    const Course *course = &probe->course;
    const Frame *frame = host_of(probe->rt)->frame;
    int step = probe->is_imagining ? -1 : probe->progress.step;
    uint64_t id = rt_stir(rt_stir((uint64_t)step, (uint64_t)seat), (uint64_t)probe->counts[seat]++);
    uint64_t seed = seat && seat == probe->seat ? course->own_seed : course->seed;
    if (!course->changed && course->other_seed && seed == course->seed && rt_stir(id, course->other_seed) & 1)
        seed = course->other_seed;
    if (probe->watch->moves && count > 1 && frame > host_of(probe->rt)->frames)
        g_array_append_vals(probe->watch->moves,
                            &(Move){id, step, count, seat, probe->role, frame->function, frame->at}, 1);
    probe->work += WORK_OF_A_MOVE;
    if (count > MOST_SORTED) list = NULL;
    int outcome =
        list ? draw_lots(probe, list, rt_stir(seed, id), -1) : draw_weighted(count, weights, rt_stir(seed, id));
    if (id != course->changed) return outcome;
    uint64_t luck = rt_stir(course->other_seed, id);
    return list ? draw_lots(probe, list, luck, outcome) : draw_other(count, weights, luck, outcome);
}

static Probe *probe_of(ChanceSource *source) { return (Probe *)(void *)((char *)source - offsetof(Probe, source)); }

// The last entry fills the gap of one that is taken, as it does in t:deal.
static int pick(ChanceSource *source, int count, const uint64_t *weights) {
    Probe *probe = probe_of(source);
    GArray *untaken = probe->untaken;
    if ((int)untaken->len != count) return make_move(probe, 0, count, weights, NULL);
    int taken = make_move(probe, 0, count, weights, &(RtTable){(RtSlot *)(void *)untaken->data, .size = untaken->len});
    g_array_remove_index_fast(untaken, (guint)taken);
    return taken;
}

static void add(ChanceSource *source, Key key, Ratio amount) {
    Probe *probe = probe_of(source);
    if (key.series == probe->session->game.aim.metric)
        totals_add(&probe->session->table->totals, key, fine_parts(amount.num, amount.den));
}

// --- What the game does

// A list is sorted before it is shuffled, which changes no chance.
static bool note_call(Overseer *overseer, int builtin) {
    Probe *probe = (Probe *)overseer;
    Runtime *rt = probe->rt;
    const Frame *frame = host_of(rt)->frame;
    if (probe->watch->calls) probe->watch->calls(probe->watch->context);
    probe->role = rt_role_of((uint64_t)builtin);
    probe->untaken->len = 0;
    if ((probe->role != ROLE_TAKES && probe->role != ROLE_SHUFFLES) || frame->at->b < 2) return false;
    RtTable *list = rt_check_writable(rt, frame->registers[frame->at->a + 2]);
    if (!rt_is_list(list) || list->size > MOST_SORTED) return false;
    if (probe->role == ROLE_TAKES) {
        g_array_append_vals(probe->untaken, list->array, list->size);
        return false;
    }
    const Lot *lots = sorted_lots(probe, list);
    for (uint32_t at = 0; at < list->size; at++) list->array[at] = lots[at].slot;
    return false;
}

static bool is_own(const Probe *probe, int seat) {
    return seat == probe->seat || seat == EVERY_SEAT || probe->seat == EVERY_SEAT;
}

static void see(Probe *probe, int seat, const RtTable *legal, RtValue fields) {
    Runtime *rt = probe->rt;
    Progress *progress = &probe->progress;
    if (probe->is_imagining) rt_fault(rt);
    if (probe->watch->sees) probe->watch->sees(probe->watch->context, seat, legal, fields);
    if (!is_own(probe, seat)) return;
    uint64_t hash = legal ? rt_hash_view(rt, legal, fields) : ~rt_hash(rt, fields);
    progress->seen = rt_stir(rt_stir(progress->seen, (uint64_t)(probe->seat == EVERY_SEAT ? seat : 0)), hash);
    progress->sightings++;
}

static void note_event(Overseer *overseer, int seat, RtValue event) { see((Probe *)overseer, seat, NULL, event); }

static void go_on(Probe *probe) {
    if (++probe->progress.span == probe->watch->span) session_leave(probe->session);
}

static int decide(Overseer *overseer, int seat, const RtTable *legal, RtValue fields) {
    Probe *probe = (Probe *)overseer;
    const Watch *watch = probe->watch;
    Progress *progress = &probe->progress;
    see(probe, seat, legal, fields);
    if (is_own(probe, seat) && ++progress->decisions == watch->decision) {
        if (!watch->arrives) session_leave(probe->session);
        watch->arrives(watch->context);
    }
    if (is_own(probe, seat) && watch->decisions && legal->size > 1)
        g_array_append_vals(watch->decisions, &(Decision){progress->step, progress->decisions, watch->moves->len}, 1);
    go_on(probe);
    int place = make_move(probe, seat, (int)legal->size, NULL, legal);
    RtValue action = rt_load(&legal->array[place]);
    if (legal->size > 1) progress->chosen = rt_stir(progress->chosen, value_hash(probe->rt, action));
    if (is_own(probe, seat) && watch->chose) watch->chose(watch->context, action);
    return place;
}

// --- Plays

Probe *probe_new(const Plan *plan) {
    g_autoptr(Session) session = session_new(plan, (SessionOptions){.imagines = true});
    if (session->obstacle) return NULL;
    Probe *probe = arena_zeros(session->arena, Probe, 1);
    *probe = (Probe){{.pauses = note_call, .decides = decide, .shown = note_event},
                     {.kind = SOURCE_REAL_DICE, .pick = pick, .add = add},
                     .rt = session->rt,
                     .scratch = outline_new(session)};
    probe->session = g_steal_pointer(&session);
    probe->start = bookmark_new(probe);
    probe->untaken = probe_array(probe, RtSlot);
    probe->lots = probe_array(probe, Lot);
    probe->session->table->source = &probe->source;
    session_oversee(probe->session, &probe->overseer, 0);
    probe->rt->full_fuel = MIN(probe->rt->full_fuel, MOST_FUEL);
    return probe;
}

void probe_renew(Probe *probe, int seat) {
    session_restart(probe->session);
    rt_forget_passing_texts(probe->rt);
    probe->rt->steps_left = INT64_MAX;
    probe->seat = seat;
    probe->progress = (Progress){0};
    probe_bookmark(probe, &probe->start);
}

void probe_bookmark(Probe *probe, Bookmark *bookmark) {
    rt_take_snapshot(probe->rt, &bookmark->snapshot);
    bookmark->progress = probe->progress;
}

void probe_return(Probe *probe, const Bookmark *bookmark, Course course) {
    session_rewind(probe->session, &bookmark->snapshot);
    table_begin(probe->session->table, 0, 0);
    probe->progress = bookmark->progress;
    probe->course = course;
    probe->work += WORK_OF_A_PLAY + (int64_t)bookmark->snapshot.bytes->len / 64;
}

TryEnd probe_try(Probe *probe, void (*run)(void *context), void *context) {
    Runtime *rt = probe->rt;
    rt->fuel = rt->full_fuel;
    TryEnd end = session_try(probe->session, run, context);
    probe->work += rt->full_fuel - MAX(rt->fuel, 0);
    return end;
}

// Before a step, or `imagine`.
static void begin_call(Probe *probe) {
    Runtime *rt = probe->rt;
    memset(probe->counts, 0, ((size_t)probe->session->plan.players + 1) * sizeof *probe->counts);
    probe->work += rt->full_fuel - rt->fuel;
    rt->fuel = rt->full_fuel;
}

static void play_steps(void *context) {
    Probe *probe = context;
    int64_t most_work = probe->work + 4 * MOST_FUEL;
    for (;;) {
        if (probe->work > most_work) rt_out_of_fuel(probe->rt);
        begin_call(probe);
        if (session_step(probe->session)) return;
        if (probe->watch->calls) probe->watch->calls(probe->watch->context);
        if (++probe->progress.step == probe->watch->step) {
            rt_collect(probe->rt);
            session_leave(probe->session);
        }
        go_on(probe);
    }
}

TryEnd probe_play(Probe *probe, const Watch *watch) {
    // A game that has gone another way may never come to the decision that is looked for.
    Watch bounded = *watch;
    if (!bounded.span) bounded.span = probe->progress.span + 2 * LONGEST_SCOUTING;
    probe->watch = &bounded;
    TryEnd end = probe_try(probe, play_steps, probe);
    probe->watch = NULL;
    return end;
}

static void call_imagine(void *context) {
    Probe *probe = context;
    begin_call(probe);
    session_imagine(probe->session, probe->seat);
}

bool probe_imagine(Probe *probe) {
    static const Watch nothing;
    probe->watch = &nothing;
    probe->is_imagining = true;
    bool has_ended = probe_try(probe, call_imagine, probe) == TRY_ENDED;
    probe->is_imagining = false;
    return has_ended;
}

static void choose_depth(Probe *probe) {
    probe->work_at_depth[probe->depth] += probe->work - probe->scouted_at;
    probe->scouted_at = probe->work;
    probe->depth = 0;
    for (int depth = 1; depth < DEPTHS; depth++)
        if (probe->work_at_depth[depth] < probe->work_at_depth[probe->depth]) probe->depth = depth;
}

bool probe_scout(Probe *probe, uint64_t seed, int first_step, GArray *moves, Decision *decision) {
    g_autoptr(GArray) decisions = g_array_new(false, false, sizeof(Decision));
    moves->len = 0;
    choose_depth(probe);
    probe_return(probe, &probe->start, course_of(seed));
    probe_play(probe, &(Watch){.decision = 1 + (2 << probe->depth),
                               .span = LONGEST_SCOUTING,
                               .moves = moves,
                               .decisions = decisions});
    guint first = 0;
    while (first < decisions->len && g_array_index(decisions, Decision, first).step < first_step) first++;
    if (first == decisions->len) return false;
    *decision = g_array_index(decisions, Decision, first + rt_stir(seed, 2) % (decisions->len - first));
    return true;
}

typedef struct {
    Probe *probe;
    int first_step;
    uint64_t last, all;
} PublicHistory;

static void note_public(void *context) {
    PublicHistory *history = context;
    Probe *probe = history->probe;
    if (probe->progress.step < history->first_step) return;
    outline_state(&probe->scratch);
    probe->work += 4 * probe->scratch.parts->len;
    uint64_t hash = outline_public_hash(&probe->scratch);
    if (hash != history->last) history->all = rt_stir(history->all, hash);
    history->last = hash;
}

uint64_t probe_public_history(Probe *probe, Course course, int step, int decision) {
    PublicHistory history = {probe, step};
    if (!probe->session->game.aim.public_names) return 0;
    probe_return(probe, &probe->start, course);
    probe_play(probe, &(Watch){.decision = decision, .calls = note_public, .context = &history});
    return history.all;
}

char *move_place(const Move *move) { return g_strdup_printf("%s:%d", move->function->path, move->site->line); }
