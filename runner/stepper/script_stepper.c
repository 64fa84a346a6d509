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
#include "runner/stepper/machine_stepper.h"

#include "runner/script/bot.h"

static bool has_seat(uint64_t seats, int seat) { return seats >> (seat - 1) & 1; }

static bool stops_for(const MachineStepper *stepper, int seat) {
    return stepper->options.stop_at_bots || has_seat(stepper->options.caller_seats, seat);
}

// Of the paused t:ask; 0 if the call is going to fail.
static int paused_seat(Runtime *rt) {
    RtValue given = paused_argument(rt, 1);
    int64_t seat = 0;
    if (given.tag == TAG_TEXT) given = rt_parse_number(rt_as_text(rt, given));
    return rt_read_whole(given, &seat) && seat >= 1 && seat <= rt->players ? (int)seat : 0;
}

static bool is_chance(int builtin) {
    return builtin == BUILTIN_handle_roll || builtin == BUILTIN_handle_dice || builtin == BUILTIN_handle_chance ||
           builtin == BUILTIN_handle_pick || builtin == BUILTIN_handle_draw || builtin == BUILTIN_handle_shuffle ||
           builtin == BUILTIN_handle_take;
}

static bool pauses(Overseer *overseer, int builtin) {
    MachineStepper *stepper = stepper_of(overseer);
    bool has_moved = stepper->has_moved;
    stepper->has_moved = true;
    if (!has_moved) return false;
    int seat = builtin == BUILTIN_handle_ask ? paused_seat(stepper->codec.rt) : 0;
    bool is_decision = seat && stops_for(stepper, seat);
    bool may_be_chance = is_chance(builtin) || (seat && has_seat(stepper->chance_seats, seat)) ||
                         (builtin == BUILTIN_handle_show && stepper->chance_seats && stepper->at == AT_DECISION);
    return is_decision || (may_be_chance && (stepper->enumerator.paths.depth > 0 || stepper->at == AT_DECISION));
}

static int decides(Overseer *overseer, int seat, const RtTable *legal G_GNUC_UNUSED, RtValue fields G_GNUC_UNUSED) {
    MachineStepper *stepper = stepper_of(overseer);
    if (stops_for(stepper, seat) && (stepper->at != AT_DECISION || stepper->action >= 0))
        rt_give_up(stepper->codec.rt, "it calls t:ask from inside pcall, table.sort, an iterator or a metamethod");
    return has_seat(stepper->options.caller_seats, seat) ? stepper->next_action - 1 : LEFT_TO_BOT;
}

static void decided(Overseer *overseer, int place) {
    if (stepper_of(overseer)->action < 0) stepper_of(overseer)->action = place;
}

// The bytes may yet move, so the sighting is pointed at them later.
static void shown(Overseer *overseer, int seat, RtValue event) {
    MachineStepper *stepper = stepper_of(overseer);
    size_t start = stepper->events->len;
    rt_pack(stepper->codec.rt, event, stepper->events);
    Sighting sighting = {seat == EVERY_SEAT ? UINT64_MAX : UINT64_C(1) << (seat - 1), NULL,
                         stepper->events->len - start};
    g_array_append_val(stepper->sightings, sighting);
}

static void find_decision(MachineStepper *stepper, size_t game_size) {
    Runtime *rt = stepper->codec.rt;
    const Frame *frame = host_of(rt)->frame;
    bool asks = frame > host_of(rt)->frames && frame->registers[frame->at->a].bits == BUILTIN_handle_ask;
    int seat = asks ? paused_seat(rt) : 0;
    if (!seat || !stops_for(stepper, seat)) return;
    const RtTable *legal = rt_as_table(rt_check_actions(rt, paused_argument(rt, 2)));
    if (paused_argument(rt, 3).tag != TAG_NIL) rt_check_message(rt, paused_argument(rt, 3));
    ScriptView view = rt_pack_view(rt, legal, paused_argument(rt, 3));
    script_view_key(&view, stepper->view);
    stepper->decision = (Decision){seat,
                                   (int)legal->size,
                                   has_seat(stepper->options.caller_seats, seat) ? DECIDER_CALLER : DECIDER_BOT,
                                   stepper->view->str,
                                   stepper->view->len,
                                   game_size};
    stepper->at = AT_DECISION;
}

static void enter(Stepper *base, const Position *position) {
    MachineStepper *stepper = (MachineStepper *)base;
    Runtime *rt = stepper->codec.rt;
    enumerator_restart(&stepper->enumerator);
    stepper->next_action = 0;
    stepper->at = AT_FAULT;
    if (stepper->obstacle) return;
    stepper->enumerator.table->stopped = false;
    g_clear_pointer(&stepper->enumerator.table->failure, g_free);
    rt_unwind(rt);
    rt_restore(rt);
    rt->fuel = rt->full_fuel;
    rt->steps_left = stepper->plan->limits.steps;
    host_of(rt)->state = stepper->codec.first_state;
    if (_setjmp(host_of(rt)->escape)) {
        stepper->at = AT_FAULT;
        return;
    }
    stepper->at = position ? AT_CHANCE : AT_START;
    if (position) find_decision(stepper, position_read(&stepper->codec, *position));
    rt_take_snapshot(rt, &stepper->snapshot);
}

static void play_transition(MachineStepper *stepper, Transition *transition) {
    Runtime *rt = stepper->codec.rt;
    rt_rewind(rt, &stepper->snapshot);
    stepper->has_moved = stepper->snapshot.frames == 0;
    stepper->action = -1;
    stepper->events->len = stepper->reached->len = stepper->sightings->len = 0;
    if (stepper->at == AT_START) rt_start_bots(rt);
    RtValue result = stepper->at == AT_START ? rt_nil() : play_on(rt);
    bool ends_game = result.tag != TAG_PAUSED && rt_is_over(rt, result);
    if (is_left_to_caller(stepper) && stepper->enumerator.paths.depth > 0)
        rt_give_up(rt, "chance follows a decision from inside pcall, table.sort, an iterator or a metamethod");
    if (!ends_game) {
        position_write_game(&stepper->codec, stepper->reached);
        position_write_bots(&stepper->codec, stepper->reached);
    }
    enumerator_describe(&stepper->enumerator, transition);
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

static Halt explain(MachineStepper *stepper) {
    Runtime *rt = stepper->codec.rt;
    const Table *table = stepper->enumerator.table;
    if (stepper->is_retracing) return (Halt){HALT_FAULT};
    g_autofree char *place = stepper->obstacle ? NULL : rt_place(rt);
    g_autofree char *bot =
        place && rt->side == SIDE_BOT
            ? g_strdup_printf("the bot %s cannot be solved: ", stepper->plan->seats[rt->seat - rt->seats].name)
            : NULL;
    const char *reason = stepper->obstacle ? stepper->obstacle : table->declined ? table->failure : host_of(rt)->reason;
    Halt halt = {HALT_DECLINED,
                 g_strconcat(place ? place : stepper->plan->game->name, ": ", bot ? bot : "", reason, NULL),
                 !table->declined};
    char *fault = table->declined ? NULL : retrace_fault(stepper);
    if (!fault) return halt;
    halt_clear(&halt);
    return (Halt){HALT_FAULT, fault};
}

static bool next(Stepper *base, Transition *transition, Halt *halt) {
    MachineStepper *stepper = (MachineStepper *)base;
    if (is_left_to_caller(stepper)) {
        if (stepper->next_action == stepper->decision.action_count) return false;
        stepper->next_action++;
        enumerator_restart(&stepper->enumerator);
    }
    if (!enumerator_advance(&stepper->enumerator)) return false;
    while (stepper->at != AT_FAULT) {
        RtHost *host = host_of(stepper->codec.rt);
        if (_setjmp(host->escape) == 0) {
            play_transition(stepper, transition);
            return true;
        }
        if (!host_of(stepper->codec.rt)->may_retry) break;
        rt_unwind(stepper->codec.rt);
        enumerator_repeat(&stepper->enumerator);
    }
    *halt = explain(stepper);
    return false;
}

static bool get_decision(Stepper *base, Decision *decision) {
    *decision = ((MachineStepper *)base)->decision;
    return ((MachineStepper *)base)->at == AT_DECISION;
}

static void skip(Stepper *base, int count) { ((MachineStepper *)base)->next_action += count; }

static char *describe(Stepper *base, Subject subject, int nth) {
    MachineStepper *stepper = (MachineStepper *)base;
    if (subject == DESCRIBE_POSITION) {
        rt_rewind(stepper->codec.rt, &stepper->snapshot);
        return position_describe(&stepper->codec);
    }
    const void *bytes =
        subject == DESCRIBE_SIGHTING ? g_array_index(stepper->sightings, Sighting, nth).bytes : stepper->view->str;
    return subject == DESCRIBE_ACTION ? script_action_json(bytes, nth) : script_fields_json(bytes);
}

static char *blame(Stepper *base, const Position *sample, size_t count) {
    MachineStepper *stepper = (MachineStepper *)base;
    if (stepper->obstacle || _setjmp(host_of(stepper->codec.rt)->escape)) return NULL;
    return position_blame(&stepper->codec, sample, count);
}

static void free_stepper(Stepper *base) {
    MachineStepper *stepper = (MachineStepper *)base;
    enumerator_clear(&stepper->enumerator);
    codec_clear(&stepper->codec);
    snapshot_clear(&stepper->snapshot);
    g_free(stepper->obstacle);
    g_string_free(stepper->view, true);
    g_string_free(stepper->reached, true);
    g_string_free(stepper->events, true);
    g_array_unref(stepper->sightings);
    g_free(stepper);
}

static void survey_seats(MachineStepper *stepper) {
    const Program *program = stepper->codec.program;
    for (int at = 0; at < stepper->plan->players && !stepper->obstacle; at++) {
        const Player *player = &stepper->plan->seats[at];
        RtSeatKind kind = stepper->codec.rt->seats[at].kind;
        if (kind == SEAT_NATIVE) stepper->obstacle = g_strdup_printf("the bot %s cannot be solved", player->name);
        if (kind == SEAT_RANDOM ||
            (kind == SEAT_SCRIPT &&
             unit_mentions(program, program_find_unit(program, bot_script(player->bot)), "random")))
            stepper->chance_seats |= UINT64_C(1) << at;
    }
}

Stepper *script_stepper_new(const Plan *plan, const StepperOptions *options) {
    bool stops = options->caller_seats || options->stop_at_bots;
    MachineStepper *stepper = g_new(MachineStepper, 1);
    *stepper = (MachineStepper){
        {enter, next, stops ? get_decision : NULL, stops ? describe : NULL, blame, free_stepper, stops ? skip : NULL},
        {pauses, decides, decided, stops ? shown : NULL},
        .plan = plan,
        .options = *options,
        .view = g_string_new(NULL),
        .reached = g_string_new(NULL),
        .events = g_string_new(NULL),
        .sightings = g_array_new(false, false, sizeof(Sighting))};
    codec_init(&stepper->codec, plan);
    enumerator_init(&stepper->enumerator, &stepper->codec.plan, options->wanted);
    stepper->obstacle = codec_load(&stepper->codec, plan, stepper->enumerator.table, options->caller_seats);
    survey_seats(stepper);
    if (!stepper->obstacle) host_of(stepper->codec.rt)->overseer = &stepper->overseer;
    return &stepper->base;
}
