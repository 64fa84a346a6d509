#include "runner/bots/learned/practice/court.h"

#include "runner/bots/learned/adviser/adviser.h"
#include "runner/bots/learned/practice/gains.h"
#include "runner/bots/learned/scene/limits.h"
#include "runner/lua/sandbox/play/bot.h"
#include "runner/lua/session/aim_fault.h"
#include "runner/table/endings.h"

enum { MOST_DESKS = 64, MOST_TERMS_IN_A_GAME = 1 << 22 };

// The game that is being played.
typedef struct {
    const Match *match;
    Episodes *episodes;
    const Policy *policies[MAX_PLAYERS]; // by seat from 0; NULL for random play
    uint64_t own_seats;
    guint first_sample, first_end;
    uint32_t first_term;
    int64_t decisions[MAX_PLAYERS], all_decisions;
    bool is_endless;
} Round;

// A table with its pupils. It is the onlooker where they watch.
typedef struct {
    Onlooker onlooker;
    Round *round;
    Table *table;
    Adviser *advisers[MAX_PLAYERS];
} Side;

// A point with pupils in some seats, or with none and so watching, in the runtime and in the interpreter.
typedef struct {
    const Plan *original;
    uint64_t seats;
    Plan plan;
    Player players[MAX_PLAYERS];
    Side quick, own;
} Desk;

struct Court {
    Compilation *compilation;
    GPtrArray *desks;
    Round round;
};

// --- Pupils

static void record(Round *round, Adviser *adviser, const Question *question, const Advice *advice, int place) {
    const Match *match = round->match;
    int seat = adviser->encoder.seat;
    Sample sample = {.chosen = place,
                     seat,
                     false,
                     advice->chances[advice->best] > 0.97F,
                     advice->chances[place],
                     (float)advice->value};
    if (adviser->table->plan->game->aim.is_declared) sample.reward = table_gain(adviser->table, seat);
    if (match->guide_sign)
        sample.guide = match->guide_sign * table_guide(adviser->table, match->guide, seat, match->are_rivals);
    episodes_add(round->episodes, question, sample);
}

// `taught` is the teacher's choice, or LEFT_TO_BOT.
static int take_turn(Side *side, Seat *seat, const Message *view, int taught) {
    Round *round = side->round;
    Adviser *adviser = side->advisers[seat->number - 1];
    int actions = view->actions, place = 0;
    round->decisions[seat->number - 1] += actions > 1;
    if (++round->all_decisions > LONGEST_GAME ||
        round->episodes->terms.count - round->first_term > MOST_TERMS_IN_A_GAME) {
        round->is_endless = true;
        table_stop(seat->table);
    } else if (!round->policies[seat->number - 1] || adviser->surveyor) {
        if (adviser->surveyor) adviser_look(adviser, view);
        place = seat_below(seat, actions);
    } else if (!adviser->novelties || actions == 1) {
        place = adviser_choose(adviser, view);
    } else if (adviser_look(adviser, view)) {
        Question question = adviser_question(adviser);
        Advice advice = adviser_weigh(adviser, &question);
        place = taught == LEFT_TO_BOT ? adviser_draw(adviser, &advice, STYLE_EXPLORING) : taught;
        record(round, adviser, &question, &advice, place);
        adviser_note(adviser, place);
    }
    return place;
}

static void show(Side *side, int seat, const Message *event) {
    if (side->round->policies[seat - 1]) adviser_see_message(side->advisers[seat - 1], event);
}

static void start_round(Side *side) {
    Round *round = side->round;
    Episodes *episodes = round->episodes;
    episodes->samples->len = round->first_sample;
    episodes->ends->len = round->first_end;
    episodes->terms.count = round->first_term;
    round->is_endless = false;
    round->all_decisions = 0;
    memset(round->decisions, 0, side->table->plan->players * sizeof *round->decisions);
}

static void start(Seat *seat) { start_round(seat->memory); }

static void see(Seat *seat, const Event *event) { show(seat->memory, seat->number, &(Message){.packed = event}); }

static int choose(Seat *seat, const View *view) {
    return ((const ScriptView *)view)
        ->legal.at[take_turn(seat->memory, seat, (Message[]){packed_view(view)}, LEFT_TO_BOT)];
}

static void see_directly(Seat *seat, Runtime *rt, RtValue event) {
    show(seat->memory, seat->number, &(Message){rt, NULL, event});
}

static int choose_directly(Seat *seat, Runtime *rt, const RtTable *legal, RtValue fields) {
    return take_turn(seat->memory, seat, (Message[]){runtime_view(rt, legal, fields)}, LEFT_TO_BOT);
}

static const Bot pupil_bot = {"learned", .start = start, see, choose,
                              .direct = &(const DirectBot){see_directly, choose_directly}};

static void start_watching(Onlooker *onlooker) { start_round((Side *)onlooker); }

static void watch_event(Onlooker *onlooker, int only, const Event *event) {
    Side *side = (Side *)onlooker;
    for (int seat = 1; seat <= side->table->plan->players; seat++)
        if (only == EVERY_SEAT || seat == only) show(side, seat, &(Message){.packed = event});
}

static void watch_choice(Onlooker *onlooker, Seat *seat, const View *view, int place) {
    take_turn((Side *)onlooker, seat, (Message[]){packed_view(view)}, place);
}

// --- Tables

static void open_side(Side *side, Court *court, const Desk *desk, Table *table, const Policy *policy) {
    *side = (Side){{start_watching, watch_event, watch_choice}, &court->round, table};
    if (!desk->seats) table->onlooker = &side->onlooker;
    for (int at = 0; at < desk->plan.players; at++) {
        if (desk->seats >> at & 1) table->chairs[at].seat.memory = side;
        if (desk->seats >> at & 1 || !desk->seats) side->advisers[at] = adviser_new(policy, table, at + 1);
    }
}

static void close_side(Side *side) {
    if (!side->table) return;
    for (int at = 0; at < MAX_PLAYERS; at++) g_clear_pointer(&side->advisers[at], adviser_free);
    side->table->onlooker = NULL;
    table_free(side->table);
}

static void free_desk(void *data) {
    Desk *desk = data;
    close_side(&desk->quick);
    close_side(&desk->own);
    g_free(desk);
}

static Desk *find_desk(Court *court, const Plan *plan, uint64_t seats, const Policy *policy) {
    for (guint at = 0; at < court->desks->len; at++) {
        Desk *desk = court->desks->pdata[at];
        if (desk->original == plan && desk->seats == seats) return desk;
    }
    if (court->desks->len == MOST_DESKS) g_ptr_array_remove_index(court->desks, 0);
    Desk *desk = g_new(Desk, 1);
    *desk = (Desk){plan, seats, *plan};
    for (int at = 0; at < plan->players; at++)
        desk->players[at] = seats >> at & 1 ? (Player){pupil_bot.name, &pupil_bot} : plan->seats[at];
    desk->plan.seats = desk->players;
    desk->plan.open_onlooker = NULL;
    Compilation *compilation = court->compilation;
    SessionOptions options = {UINT64_MAX, .program = compilation ? compilation->program : NULL, compilation};
    open_side(&desk->quick, court, desk, session_new(&desk->plan, options)->table, policy);
    g_ptr_array_add(court->desks, desk);
    return desk;
}

Court *court_new(Compilation *compilation) {
    Court *court = g_new(Court, 1);
    *court = (Court){compilation, g_ptr_array_new_with_free_func(free_desk)};
    return court;
}

void court_free(Court *court) {
    g_ptr_array_unref(court->desks);
    g_free(court);
}

// --- Games

static bool play_at(Side *side, uint64_t trial) {
    const Round *round = side->round;
    for (int at = 0; at < side->table->plan->players; at++) {
        Adviser *adviser = side->advisers[at];
        if (!adviser || !round->policies[at]) continue;
        adviser_turn_to(adviser, round->policies[at]);
        adviser->surveyor = round->match->surveyor;
        adviser->novelties = round->match->records && round->own_seats >> at & 1 ? &round->episodes->novelties : NULL;
    }
    return table_play(side->table, round->match->seed, trial) || round->is_endless;
}

static bool seats_teacher(Seating seating) { return seating == SEATING_WATCHING || seating == SEATING_AGAINST_TEACHER; }

static Halt explain(const Side *side) {
    const Table *table = side->table;
    for (int at = 0; at < table->plan->players; at++) {
        if (side->advisers[at] && side->advisers[at]->is_past_limit)
            return (Halt){HALT_DECLINED, g_strdup(table->failure)};
        if (seats_teacher(side->round->match->seating) && table->plan->seats[at].bot->kind == BOT_SCRIPT &&
            bot_has_failed(&table->chairs[at].seat))
            return (Halt){HALT_DECLINED, g_strdup_printf("its teacher fails: %s", table->failure)};
    }
    return (Halt){HALT_FAULT, g_strdup_printf("%s\n  in a game that learned played for practice", table->failure)};
}

// Gives the table that has the game's totals; or NULL, with the halt set.
static Table *play_game(Court *court, Desk *desk, uint64_t trial) {
    Round *round = &court->round;
    Episodes *episodes = round->episodes;
    round->first_sample = episodes->samples->len;
    round->first_end = episodes->ends->len;
    round->first_term = episodes->terms.count;
    episodes->novelties.game++;
    if (play_at(&desk->quick, trial)) return desk->quick.table;
    if (!desk->own.table) open_side(&desk->own, court, desk, table_new(&desk->plan), round->match->policy);
    if (play_at(&desk->own, trial)) return desk->own.table;
    episodes->halt = explain(&desk->own);
    return NULL;
}

// Turns the totals of the game's samples into rewards.
static void close_samples(const Round *round, double *gains, double *guides) {
    uint64_t met = 0;
    for (guint left = round->episodes->samples->len; left > round->first_sample; left--) {
        Sample *sample = episodes_sample(round->episodes, left - 1);
        int at = sample->seat - 1;
        double gain = sample->reward, guide = sample->guide;
        sample->reward = gains[at] - gain;
        sample->guide = guides[at] - guide;
        sample->is_last = !(met >> at & 1);
        gains[at] = gain;
        guides[at] = guide;
        met |= UINT64_C(1) << at;
    }
}

// Gives the mean of the aim over the policy's seats.
static double count_game(const Round *round, Table *table) {
    const Match *match = round->match;
    const Plan *plan = table->plan;
    Outcome *outcome = &round->episodes->outcome;
    bool is_for_wins = plays_to_win(plan->game);
    uint64_t winners = is_for_wins ? winners_of_trial(plan, &table->totals) : 0;
    double gains[MAX_PLAYERS], guides[MAX_PLAYERS] = {0}, total = 0, own = 0;
    double consolation = is_for_wins && !winners ? no_winner_worth(plan, match->are_rivals) : 0;
    int64_t decisions = 0;
    for (int at = 0; at < plan->players; at++) {
        gains[at] = table_gain(table, at + 1) + consolation;
        if (match->guide_sign)
            guides[at] = match->guide_sign * table_guide(table, match->guide, at + 1, match->are_rivals);
        outcome->has_rivals |= is_for_wins ? winners_leave_out(plan, winners) : gains[at] != gains[0];
        if (!round->is_endless) outcome->longest = MAX(outcome->longest, round->decisions[at]);
        if (!(round->own_seats >> at & 1)) continue;
        spread_add(&outcome->gains, gains[at]);
        spread_add(&outcome->guides, guides[at]);
        decisions += round->decisions[at];
        total += gains[at] - (match->baseline ? 0 : consolation);
        own++;
    }
    outcome->games++;
    outcome->decisions += MAX(decisions, 1);
    outcome->wins += (winners & round->own_seats) != 0 || (match->seating == SEATING_TABLE && consolation > 0);
    outcome->endless += round->is_endless;
    if (match->surveyor)
        outcome->has_chance |= table->chance.counter != stream_open(table->seed, table->trial, STREAM_RULES).counter;
    close_samples(round, gains, guides);
    return total / own;
}

// `turn` is the seat from 0 that the policy has, where it has only one.
static double play_turn(Court *court, const PracticePoint *point, const Policy *policy, int turn, uint64_t trial) {
    Round *round = &court->round;
    const Match *match = round->match;
    Seating seating = match->seating;
    const Plan *plan = seats_teacher(seating) ? point->taught : point->plan;
    uint64_t every = plan_every_seat(plan);
    round->own_seats = seating == SEATING_TABLE           ? point->seats
                       : seating >= SEATING_AGAINST_RIVAL ? UINT64_C(1) << turn
                                                          : every;
    for (int at = 0; at < plan->players; at++) round->policies[at] = round->own_seats >> at & 1 ? policy : match->rival;
    uint64_t pupils = seating == SEATING_WATCHING ? 0 : seating == SEATING_AGAINST_RIVAL ? every : round->own_seats;
    Table *table = play_game(court, find_desk(court, plan, pupils, policy), trial);
    char *fault =
        table && (match->surveyor || round->episodes->outcome.games == 0) ? aim_fault(table, pupil_bot.name) : NULL;
    if (fault) round->episodes->halt = (Halt){HALT_DECLINED, fault};
    return round->episodes->halt.kind ? 0 : count_game(round, table);
}

void court_play(Court *court, const Match *match, const PracticePoint *point, int task, Episodes *episodes) {
    court->round = (Round){match, episodes};
    int turns = match->seating >= SEATING_AGAINST_RIVAL ? point->plan->players : 1;
    // The first trials have their states checked, which takes time, and the run's own trials see to that.
    uint64_t trial = (uint64_t)(task + 1) << 32;
    for (; episodes->outcome.decisions < match->decisions && !episodes->halt.kind; trial++) {
        double score = 0;
        for (int turn = 0; turn < turns && !episodes->halt.kind; turn++) {
            score += play_turn(court, point, match->policy, turn, trial);
            if (match->baseline && !episodes->halt.kind) score -= play_turn(court, point, match->baseline, turn, trial);
        }
        spread_add(&episodes->outcome.scores, score / turns);
    }
}
