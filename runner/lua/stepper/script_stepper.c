// A position is the beginning of a step, or the game paused just before a call of `t`. Entering it reads its bytes into
// the runtime and takes a snapshot. Each transition starts from that snapshot, lets the enumerator decide one call, and
// plays on to the next position:
//
//   - the end of the step;
//   - a decision that the options ask for;
//   - or the next call that may be chance.
//
// The machine can pause only where all that the game is doing is in its frames: not inside a bot, and not inside a
// function that the library or a metamethod has called. Chance events there are all decided in one transition.
#include "runner/lua/stepper/machine_stepper.h"

#include "runner/lua/runtime/arguments.h"
#include "runner/lua/runtime/memory.h"
#include "runner/lua/runtime/messages.h"
#include "runner/lua/runtime/snapshots.h"
#include "runner/lua/runtime/tables.h"
#include "runner/lua/runtime/texts.h"
#include "runner/lua/sandbox/play/bot.h"
#include "runner/solve/answers/answers.h"

enum { MANY_ACTIONS = 64 };

static bool has_seat(uint64_t seats, int seat) { return seats >> (seat - 1) & 1; }

static bool stops_for(const MachineStepper *stepper, int seat) {
    return stepper->options.stop_at_bots || has_seat(stepper->options.caller_seats, seat);
}

// Of the paused t:ask; 0 if the call is going to fail.
static int paused_seat(Runtime *rt) {
    RtValue given = paused_argument(rt, SEAT_ARGUMENT);
    int64_t seat = 0;
    if (given.tag == TAG_TEXT) given = rt_parse_number(rt_as_text(rt, given));
    return rt_read_whole(given, &seat) && seat >= 1 && seat <= rt->players ? (int)seat : 0;
}

// Likewise wherever the game is paused, and 0 for any other place.
static int asked_seat(Runtime *rt) {
    const Frame *frame = host_of(rt)->frame;
    if (frame == host_of(rt)->frames || frame->at->op != OP_CALL) return 0;
    RtValue function = frame->registers[frame->at->a];
    return function.tag == TAG_BUILTIN && function.bits == BUILTIN_handle_ask ? paused_seat(rt) : 0;
}

int machine_callers_seat(const MachineStepper *stepper) {
    int seat = asked_seat(stepper->codec.rt);
    return seat && has_seat(stepper->options.caller_seats, seat) ? seat : 0;
}

static bool has_many_actions(Runtime *rt) {
    RtValue legal = paused_argument(rt, LEGAL_ARGUMENT);
    return legal.tag == TAG_TABLE && rt_as_table(legal)->size >= MANY_ACTIONS;
}

// Whether each action is tried in turn, and no script needs to be shown them.
static bool tries_every_action(const MachineStepper *stepper, int seat) {
    return stepper->codec.rt->seats[seat - 1].kind == SEAT_RANDOM;
}

// No position can hold an undecided t:random(), so the game plays on through other chance until it is spent.
static bool holds_lazy(MachineStepper *stepper) {
    Codec *codec = &stepper->codec;
    codec->is_seeking_lazy = true;
    codec->has_met_lazy = false;
    position_write_game(codec, stepper->reached);
    codec->is_seeking_lazy = false;
    stepper->reached->len = 0;
    return codec->has_met_lazy;
}

static void copy_rewards(GArray *to, const GArray *from) {
    to->len = 0;
    if (from->len) g_array_append_vals(to, from->data, from->len);
}

static void consider_shortcut(MachineStepper *stepper) {
    enum { LEAST_SAVING = 100 }; // instructions
    Runtime *rt = stepper->codec.rt;
    if (stepper->has_shortcut || stepper->snapshot.frames > 0 || stepper->enumerator.paths.depth > 0 ||
        rt->full_fuel - rt->fuel < LEAST_SAVING || stepper->sharer || stepper->enumerator.guide ||
        stepper->sightings->len || stepper->codec.memories->len)
        return;
    rt_take_snapshot(rt, &stepper->shortcut);
    copy_rewards(stepper->early_rewards, stepper->enumerator.rewards);
    stepper->early_action = stepper->action;
    stepper->has_shortcut = true;
}

static bool pauses(Overseer *overseer, int builtin) {
    MachineStepper *stepper = stepper_of(overseer);
    bool has_moved = stepper->has_moved, has_drawn_lazily = stepper->has_drawn_lazily;
    stepper->has_drawn_lazily |= builtin == BUILTIN_handle_random;
    stepper->has_moved = true;
    if (!has_moved || guide_passes(stepper->enumerator.guide)) return false;
    int seat = builtin == BUILTIN_handle_ask ? paused_seat(stepper->codec.rt) : 0;
    if (seat && stops_for(stepper, seat)) return true;
    // Else a long list would be built again for each choice.
    if (seat && has_seat(stepper->chance_seats, seat) && has_many_actions(stepper->codec.rt)) return true;
    bool may_be_chance = rt_role_of((uint64_t)builtin) >= ROLE_DRAWS ||
                         (seat && has_seat(stepper->chance_seats, seat)) ||
                         (builtin == BUILTIN_handle_show && stepper->chance_seats && stepper->at == AT_DECISION);
    if (may_be_chance && !has_drawn_lazily) consider_shortcut(stepper);
    return may_be_chance && (stepper->enumerator.paths.depth > 0 || stepper->at == AT_DECISION || stepper->has_read) &&
           !(has_drawn_lazily && holds_lazy(stepper));
}

static bool takes_whole_steps(const MachineStepper *stepper) {
    return stepper->enumerator.guide && stepper->enumerator.guide->takes_whole_steps;
}

static int decides(Overseer *overseer, int seat, const RtTable *legal, RtValue fields G_GNUC_UNUSED) {
    MachineStepper *stepper = stepper_of(overseer);
    if (stops_for(stepper, seat) && (stepper->at != AT_DECISION || stepper->action >= 0)) {
        if (!takes_whole_steps(stepper)) rt_give_up(stepper->codec.rt, ASKS_OUT_OF_REACH);
        return guide_decide(stepper->enumerator.guide, seat, (int)legal->size);
    }
    if (stepper->is_lightened && stepper->action < 0) return 0;
    return has_seat(stepper->options.caller_seats, seat) ? stepper->next_action - 1 : LEFT_TO_BOT;
}

static void decided(Overseer *overseer, int place) {
    MachineStepper *stepper = stepper_of(overseer);
    if (stepper->action < 0) stepper->action = stepper->is_lightened ? stepper->lone_action : place;
}

// The bytes may yet move, so the sighting is pointed at them later.
static void shown(Overseer *overseer, int seat, RtValue event) {
    MachineStepper *stepper = stepper_of(overseer);
    size_t start = stepper->events->len;
    if (stepper->base.may_omit_views) return;
    rt_pack(stepper->codec.rt, event, stepper->events);
    Sighting sighting = {seat == EVERY_SEAT ? UINT64_MAX : UINT64_C(1) << (seat - 1), NULL,
                         stepper->events->len - start};
    g_array_append_val(stepper->sightings, sighting);
}

static const Scalar *action_at(MachineStepper *stepper, int place) {
    if (stepper->actions->len == 0) script_key_actions(stepper->view->str, stepper->fields_size, stepper->actions);
    return &g_array_index(stepper->actions, Scalar, place);
}

// Every transition would copy and check the whole list of actions, which is quadratic work. So the position is written
// and read once more, without the list and the fields.
static void lighten(MachineStepper *stepper) {
    drop_paused_view(stepper->codec.rt);
    stepper->reached->len = 0;
    position_write_game(&stepper->codec, stepper->reached);
    position_write_bots(&stepper->codec, stepper->reached);
    session_restart(stepper->session);
    position_read(&stepper->codec, (Position){stepper->reached->str, stepper->reached->len});
    stepper->is_lightened = true;
}

static void give_lone_action(MachineStepper *stepper) {
    Runtime *rt = stepper->codec.rt;
    stepper->lone_action = is_left_to_caller(stepper)
                               ? stepper->next_action - 1
                               : table_below(stepper->enumerator.table, stepper->decision.action_count);
    const Scalar *action = action_at(stepper, stepper->lone_action);
    RtTable *legal = rt_table_with_room(rt, 1, 0);
    rt_store(&legal->array[legal->size++],
             action->tag == PACKED_TEXT ? rt_intern(rt, action->text, action->length) : rt_integer(action->integer));
    *paused_argument_place(rt, LEGAL_ARGUMENT) = rt_object(TAG_TABLE, legal);
}

static void find_decision(MachineStepper *stepper, size_t game_size) {
    Runtime *rt = stepper->codec.rt;
    int seat = asked_seat(rt);
    bool has_many = seat && !stepper->sharer && tries_every_action(stepper, seat) && has_many_actions(rt);
    if (!seat || !(has_many || stops_for(stepper, seat))) return;
    RtValue fields = paused_argument(rt, FIELDS_ARGUMENT);
    const RtTable *legal = rt_as_table(rt_offer(rt, seat, paused_argument(rt, LEGAL_ARGUMENT), fields));
    if (fields.tag != TAG_NIL) rt_check_message(rt, fields);
    if (has_many || !stepper->base.may_omit_views) {
        ScriptView view = rt_pack_view(rt, legal, fields);
        script_view_key(&view, stepper->view);
        stepper->fields_size = view.size;
    }
    stepper->decision = (Decision){seat,
                                   (int)legal->size,
                                   has_seat(stepper->options.caller_seats, seat) ? DECIDER_CALLER : DECIDER_BOT,
                                   stepper->view->str,
                                   stepper->view->len,
                                   game_size};
    if (stops_for(stepper, seat)) stepper->at = AT_DECISION;
    if (has_many) lighten(stepper);
}

static void read_position(void *context) {
    MachineStepper *stepper = context;
    stepper->at = stepper->position ? AT_CHANCE : AT_START;
    session_restart(stepper->session);
    stepper->codec.memories->len = 0;
    if (stepper->sharer) sharer_read_position(stepper->sharer);
    if (stepper->position)
        find_decision(stepper, stepper->sharer ? 0 : position_read(&stepper->codec, *stepper->position));
    rt_take_snapshot(stepper->codec.rt, &stepper->snapshot);
}

static void forget_failure(Table *table) {
    table->stopped = false;
    g_clear_pointer(&table->failure, g_free);
}

static void enter(Stepper *base, const Position *position) {
    MachineStepper *stepper = (MachineStepper *)base;
    Session *session = stepper->session;
    enumerator_restart(&stepper->enumerator);
    stepper->position = position;
    stepper->next_action = 0;
    stepper->actions->len = 0;
    stepper->is_lightened = stepper->has_shortcut = base->is_metered = false;
    forget_failure(session->table);
    if (session->obstacle || session_try(session, read_position, stepper) != TRY_ENDED) stepper->at = AT_FAULT;
}

// A step that begins has its fuel filled up.
static int count_instructions(Runtime *rt, const Snapshot *from) {
    int64_t spent = (from->frames ? from->fuel : rt->full_fuel) - rt->fuel + host_of(rt)->bots_fuel;
    return (int)CLAMP(spent, 0, INT_MAX);
}

static void play_transition(void *context) {
    MachineStepper *stepper = context;
    Transition *transition = stepper->transition;
    Runtime *rt = stepper->codec.rt;
    const Snapshot *snapshot = stepper->has_shortcut ? &stepper->shortcut : &stepper->snapshot;
    rt_rewind(rt, snapshot);
    host_of(rt)->bots_fuel = 0;
    if (stepper->has_shortcut) copy_rewards(stepper->enumerator.rewards, stepper->early_rewards);
    stepper->has_moved = snapshot->frames == 0;
    stepper->has_drawn_lazily = stepper->has_read = stepper->codec.is_seeking_lazy = false;
    if (stepper->sharer) sharer_begin_transition(stepper->sharer);
    stepper->action = stepper->has_shortcut ? stepper->early_action : -1;
    stepper->events->len = stepper->reached->len = stepper->sightings->len = 0;
    if (stepper->at == AT_START) rt_start_bots(rt);
    if (stepper->at == AT_START || stepper->codec.memories->len) position_restore_memories(&stepper->codec);
    if (stepper->is_lightened) give_lone_action(stepper);
    RtValue result = stepper->at == AT_START ? rt_nil() : session_resume(stepper->session);
    bool ends_game = result.tag != TAG_PAUSED && rt_is_over(rt, result);
    if (is_left_to_caller(stepper) && stepper->enumerator.paths.depth > 0 && !takes_whole_steps(stepper))
        rt_give_up(
            rt,
            "chance follows a decision from inside pcall, table.sort, an iterator or a metamethod; draw outside it");
    if (!ends_game && stepper->sharer) {
        sharer_write_position(stepper->sharer, result.tag == TAG_PAUSED, stepper->reached);
    } else if (!ends_game) {
        position_write_game(&stepper->codec, stepper->reached);
        position_write_bots(&stepper->codec, stepper->reached);
    }
    enumerator_describe(&stepper->enumerator, transition);
    if (stepper->base.is_metered) transition->instructions = count_instructions(rt, snapshot);
    transition->ends_game = ends_game;
    transition->to = (Position){stepper->reached->str, stepper->reached->len};
    transition->within_step = result.tag == TAG_PAUSED;
    transition->action = stepper->action;
    Sighting *sightings = (Sighting *)(void *)stepper->sightings->data;
    for (size_t at = 0, start = 0; at < stepper->sightings->len; start += sightings[at++].size)
        sightings[at].bytes = stepper->events->str + start;
    transition->sightings = sightings;
    transition->sighting_count = stepper->sightings->len;
}

static char *describe_refusal(const Session *session) {
    const Runtime *rt = session->rt;
    if (session->table->declined) {
        g_autofree char *place = session_place(session);
        return g_strconcat(place, ": ", session->table->failure, NULL);
    }
    if (session->obstacle || rt->side != SIDE_BOT) return session_refusal(session, CANNOT_FOLLOW);
    g_autofree char *verdict =
        g_strdup_printf("the bot %s cannot be solved", session->players[rt->seat - rt->seats].name);
    return session_refusal(session, verdict);
}

static Halt explain(MachineStepper *stepper) {
    const Session *session = stepper->session;
    if (session->tape || stepper->sharer) return (Halt){HALT_FAULT};
    g_autofree char *refusal = describe_refusal(session);
    char *fault = session->table->declined ? NULL : retrace_fault(stepper);
    return fault ? (Halt){HALT_FAULT, fault} : (Halt){HALT_DECLINED, g_steal_pointer(&refusal)};
}

// Finishers count their fuel a little otherwise, and come only when the compiler is done.
static void keep_to_machine(MachineStepper *stepper) {
    host_of(stepper->codec.rt)->finishers = NULL;
    if (!stepper->was_metered) stepper->has_shortcut = false;
}

// Where it has to play again, a guide is put back as it was at first.
static inline bool play(MachineStepper *stepper, Transition *transition, const Guide *at_first) {
    stepper->transition = transition;
    if (stepper->base.is_metered && stepper->at != AT_FAULT) keep_to_machine(stepper);
    stepper->was_metered = stepper->base.is_metered;
    while (stepper->at != AT_FAULT) {
        if (session_try(stepper->session, play_transition, stepper) == TRY_ENDED) {
            if (!stepper->sharer)
                finishing_note_part(&stepper->finishing, stepper->codec.rt->full_fuel - stepper->codec.rt->fuel);
            return true;
        }
        if (!host_of(stepper->codec.rt)->may_retry && !finishing_steps_back(&stepper->finishing)) break;
        stepper->has_shortcut = false; // it may hold compiled closures, or a view that is no longer lent
        rt_unwind(stepper->codec.rt);
        enumerator_repeat(&stepper->enumerator);
        if (at_first) *stepper->enumerator.guide = *at_first;
    }
    return false;
}

static bool play_guided(MachineStepper *stepper, Guide *guide, Transition *transition) {
    enumerator_repeat(&stepper->enumerator);
    stepper->enumerator.guide = guide;
    Guide at_first = *guide;
    bool has_played = play(stepper, transition, &at_first);
    stepper->enumerator.guide = NULL;
    return has_played;
}

// A fault is told when its own path has its turn.
static bool probe(void *context, Guide *guide) {
    MachineStepper *stepper = context;
    if (play_guided(stepper, guide, &(Transition){0})) return true;
    rt_unwind(stepper->codec.rt);
    forget_failure(stepper->session->table);
    return false;
}

static bool next(Stepper *base, Transition *transition, Halt *halt) {
    MachineStepper *stepper = (MachineStepper *)base;
    if (is_left_to_caller(stepper)) {
        if (stepper->next_action == stepper->decision.action_count) return false;
        stepper->next_action++;
        enumerator_restart(&stepper->enumerator);
    }
    if (enumerator_wants_probes(&stepper->enumerator) && !stepper->sharer)
        enumerator_probe(&stepper->enumerator, probe, stepper);
    if (!enumerator_advance(&stepper->enumerator)) return false;
    if (play(stepper, transition, NULL)) return true;
    *halt = explain(stepper);
    return false;
}

static bool wander(Stepper *base, Guide *guide, Transition *transition) {
    MachineStepper *stepper = (MachineStepper *)base;
    if (is_left_to_caller(stepper))
        stepper->next_action = 1 + guide_decide(guide, stepper->decision.seat, stepper->decision.action_count);
    bool has_played = play_guided(stepper, guide, transition);
    guide->turn += has_played && !transition->within_step && stepper->codec.rt->players > 1;
    return has_played;
}

static bool get_decision(Stepper *base, Decision *decision) {
    *decision = ((MachineStepper *)base)->decision;
    return ((MachineStepper *)base)->at == AT_DECISION;
}

static void skip(Stepper *base, int count) {
    MachineStepper *stepper = (MachineStepper *)base;
    *(is_left_to_caller(stepper) ? &stepper->next_action : &stepper->enumerator.to_skip) += count;
}

static char *describe(Stepper *base, Subject subject, int nth) {
    MachineStepper *stepper = (MachineStepper *)base;
    if (subject == DESCRIBE_POSITION) {
        rt_rewind(stepper->codec.rt, &stepper->snapshot);
        return position_describe(&stepper->codec);
    }
    if (subject == DESCRIBE_VIEW) return script_fields_json(stepper->view->str);
    if (subject == DESCRIBE_SIGHTING) return script_fields_json(g_array_index(stepper->sightings, Sighting, nth).bytes);
    GString *json = g_string_new(NULL);
    scalar_append_json(json, action_at(stepper, nth));
    return g_string_free(json, false);
}

static Blame blame(Stepper *base, const Position *sample, size_t count) {
    MachineStepper *stepper = (MachineStepper *)base;
    if (stepper->session->obstacle || _setjmp(host_of(stepper->codec.rt)->escape)) return (Blame){0};
    return position_blame(&stepper->codec, sample, count);
}

static void free_stepper(Stepper *base) {
    MachineStepper *stepper = (MachineStepper *)base;
    enumerator_clear(&stepper->enumerator);
    codec_clear(&stepper->codec);
    snapshot_clear(&stepper->snapshot);
    snapshot_clear(&stepper->shortcut);
    g_array_unref(stepper->early_rewards);
    session_free(stepper->session);
    g_string_free(stepper->view, true);
    g_array_unref(stepper->actions);
    g_string_free(stepper->reached, true);
    g_string_free(stepper->events, true);
    g_array_unref(stepper->sightings);
    g_free(stepper);
}

static Stepper *copy(const Stepper *base) {
    const MachineStepper *stepper = (const MachineStepper *)base;
    Stepper *other = script_stepper_new(stepper->session->original, &stepper->options);
    other->may_omit_views = base->may_omit_views;
    return other;
}

// A bot in C that cannot be followed is not even opened.
static Session *open_session(const Plan *plan, uint64_t caller_seats) {
    SessionOptions options = {0};
    const Player *native = NULL;
    for (int seat = plan->players; seat > 0; seat--) {
        const Player *player = &plan->seats[seat - 1];
        if (has_seat(caller_seats, seat)) continue;
        if (player->bot->kind == BOT_SCRIPT || player->bot == &random_bot || player->bot->direct)
            options.bot_seats |= UINT64_C(1) << (seat - 1);
        else
            native = player;
    }
    Session *session = session_new(plan, options);
    if (native && !session->obstacle) session->obstacle = g_strdup_printf("the bot %s cannot be solved", native->name);
    return session;
}

static bool may_draw(const Session *session, int at) {
    const Program *program = host_of(session->rt)->program;
    const Bot *bot = session->original->seats[at].bot;
    return session->options.bot_seats >> at & 1 &&
           (bot->kind != BOT_SCRIPT || unit_mentions(program, program_find_unit(program, bot_script(bot)), "random"));
}

Stepper *script_stepper_new(const Plan *plan, const StepperOptions *options) {
    bool stops = options->caller_seats || options->stop_at_bots;
    MachineStepper *stepper = g_new(MachineStepper, 1);
    *stepper = (MachineStepper){{enter, next, stops ? get_decision : NULL, stops ? describe : NULL, blame, free_stepper,
                                 skip, copy, script_sharer_new, options->stop_at_bots ? NULL : wander},
                                {pauses, decides, decided, stops ? shown : NULL},
                                open_session(plan, options->caller_seats),
                                .options = *options,
                                .early_rewards = g_array_new(false, false, sizeof(Reward)),
                                .view = g_string_new(NULL),
                                .actions = g_array_new(false, false, sizeof(Scalar)),
                                .reached = g_string_new(NULL),
                                .events = g_string_new(NULL),
                                .sightings = g_array_new(false, false, sizeof(Sighting))};
    codec_init(&stepper->codec, stepper->session);
    stepper->finishing.session = stepper->session;
    enumerator_init(&stepper->enumerator, stepper->session->table, options->wanted);
    if (stepper->session->obstacle) return &stepper->base;
    for (int at = 0; at < plan->players; at++) stepper->chance_seats |= (uint64_t)may_draw(stepper->session, at) << at;
    session_oversee(stepper->session, &stepper->overseer, 0);
    return &stepper->base;
}

void script_solve(const Plan *plan, Answers *answers) {
    g_autoptr(Stepper) stepper = script_stepper_new(plan, &(StepperOptions){answers->wanted});
    answers_from_stepper(answers, stepper);
}
