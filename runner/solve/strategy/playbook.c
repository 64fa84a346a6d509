#include "runner/solve/strategy/playbook.h"

#include "runner/base/saved.h"
enum { VARIES = -1 };

typedef struct {
    Look look;
    int choice; // or VARIES
    int start_tag;
    size_t first_number;
} Entry;

typedef struct {
    size_t slot_count, entry_count, number_count; // the first is a power of two, and more than the second
    size_t is_whole, has_losses;
    size_t forecast_size; // the best value, and the outlook by side; or 0
} Heading;

// Trials wait for each look-up, so the entries lie in the slots of a hash table with linear probing.
struct Playbook {
    Heading heading;
    Entry *slots;    // a free one has no tag
    double *numbers; // for each entry, its forecast and then its losses
};

bool playbook_pays(const Solution *solution, double trials) {
    enum { ORACLES_WORK = 300, MOST_OPTIONS = 30000000 }; // the first is in a usual trial, in transitions
    return trials > 1 && solution->options <= MOST_OPTIONS && survey_work(solution) <= ORACLES_WORK * trials;
}

// The look's slot, or the free one where it belongs.
static Entry *slot_of(const Playbook *playbook, Look look) {
    for (size_t at = (size_t)look / MAX_PLAYERS + (size_t)look_seat(look);; at++) {
        Entry *slot = &playbook->slots[at & (playbook->heading.slot_count - 1)];
        if (!slot->start_tag || slot->look == look) return slot;
    }
}

static void resize(Playbook *playbook, size_t slot_count) {
    g_autofree Entry *old = playbook->slots;
    size_t old_count = playbook->heading.slot_count;
    playbook->slots = g_new0(Entry, playbook->heading.slot_count = slot_count);
    for (size_t at = 0; old && at < old_count; at++)
        if (old[at].start_tag) *slot_of(playbook, old[at].look) = old[at];
}

typedef struct {
    Playbook *playbook;
    GArray *numbers;
    int64_t met, in_vain;
    int start, start_tag; // of the last entry
} Writer;

static bool losses_agree(const Writer *writer, const Entry *entry, const Situation *situation, const Gains *gains) {
    const Heading *heading = &writer->playbook->heading;
    size_t first = entry->first_number + heading->forecast_size;
    for (int action = 0; heading->has_losses && action < situation->action_count; action++) {
        const Option *option = &situation->own_options[action];
        if (fabs(option->loss - g_array_index(writer->numbers, double, first + (size_t)action)) >
            gains_tolerance(gains, gains->side_of[situation->seat], option->value))
            return false;
    }
    return true;
}

static void write_forecast(const Situation *situation, size_t size, double *forecast) {
    if (!size) return;
    forecast[0] = -INFINITY;
    for (int action = 0; action < situation->action_count; action++)
        forecast[0] = fmax(forecast[0], situation->own_options[action].value);
    memcpy(forecast + 1, situation->outlook, (size - 1) * sizeof *forecast);
}

static bool forecasts_agree(const Writer *writer, const Entry *entry, const double *forecast) {
    for (size_t at = 0; at < writer->playbook->heading.forecast_size; at++)
        if (forecast[at] != g_array_index(writer->numbers, double, entry->first_number + at)) return false;
    return true;
}

static void meet(Survey *survey, const Met *met) {
    Writer *writer = survey->context;
    Playbook *playbook = writer->playbook;
    const Situation *situation = met->situation;
    // The route may have passed over others with the same view.
    if (playbook->heading.forecast_size && situation->action_count == 1 && survey->route != ROUTE_EVERYWHERE) return;
    int choice = situation_choice(situation);
    Entry *entry = slot_of(playbook, met->look);
    double forecast[1 + MAX_PLAYERS];
    write_forecast(situation, playbook->heading.forecast_size, forecast);
    writer->met++;
    if (entry->start_tag) {
        if (entry->choice == choice && forecasts_agree(writer, entry, forecast) &&
            losses_agree(writer, entry, situation, &survey->solution->gains))
            return;
        entry->choice = VARIES;
        writer->in_vain++;
        return;
    }
    if (writer->start != met->start)
        writer->start_tag = start_tag(position_at(survey->solution->starts, met->start - 1));
    writer->start = met->start;
    *entry = (Entry){met->look, choice, writer->start_tag, writer->numbers->len};
    g_array_append_vals(writer->numbers, forecast, (guint)playbook->heading.forecast_size);
    for (int action = 0; playbook->heading.has_losses && action < situation->action_count; action++)
        g_array_append_val(writer->numbers, situation->own_options[action].loss);
    if (++playbook->heading.entry_count > playbook->heading.slot_count / 4 * 3)
        resize(playbook, 2 * playbook->heading.slot_count);
}

static bool is_in_vain(const Survey *survey) {
    const Writer *writer = survey->context;
    return writer->in_vain > writer->met / 2;
}

Playbook *playbook_new(Survey survey, Extras extras) {
    enum { FEWEST_SLOTS = 16 };
    Playbook *playbook = g_new0(Playbook, 1);
    resize(playbook, FEWEST_SLOTS);
    playbook->heading.has_losses = extras.losses;
    playbook->heading.forecast_size = extras.forecasts ? 1 + (size_t)survey.solution->gains.sides : 0;
    Writer writer = {playbook, g_array_new(false, false, sizeof(double))};
    survey.meet = meet;
    survey.has_enough = is_in_vain;
    survey.context = &writer;
    int taken = survey_take(&survey);
    playbook->heading.is_whole = writer.in_vain == 0 && (!extras.forecasts || survey.route == ROUTE_EVERYWHERE);
    playbook->heading.number_count = writer.numbers->len;
    playbook->numbers = (double *)(void *)g_array_free(writer.numbers, false);
    if (taken == interner_count(survey.solution->starts)) return playbook;
    playbook_free(playbook);
    if (taken < 0) return NULL;
    playbook = g_new0(Playbook, 1);
    playbook->heading.forecast_size = extras.forecasts;
    resize(playbook, 1);
    return playbook;
}

void playbook_free(Playbook *playbook) {
    g_free(playbook->slots);
    g_free(playbook->numbers);
    g_free(playbook);
}

size_t playbook_memory(const Playbook *playbook) {
    return playbook->heading.slot_count * sizeof(Entry) + playbook->heading.number_count * sizeof(double);
}

// The bytes are the heading, the entries and the numbers.
void playbook_write(const Playbook *playbook, GString *bytes) {
    saved_put(bytes, &playbook->heading, sizeof(Heading));
    for (const Entry *slot = playbook->slots; slot < playbook->slots + playbook->heading.slot_count; slot++)
        if (slot->start_tag) saved_put(bytes, slot, sizeof *slot);
    if (playbook->numbers) saved_put(bytes, playbook->numbers, playbook->heading.number_count * sizeof(double));
}

Playbook *playbook_read(GBytes *bytes) {
    Saved saved = saved_open(bytes);
    size_t size = g_bytes_get_size(bytes);
    Heading heading;
    saved_take(&saved, &heading, sizeof heading);
    if (heading.entry_count > size || heading.number_count > size || heading.slot_count <= heading.entry_count ||
        heading.slot_count > size)
        return NULL;
    const char *entries = saved_borrow(&saved, heading.entry_count * sizeof(Entry));
    const void *numbers = saved_borrow(&saved, heading.number_count * sizeof(double));
    if (!saved_was_sound(&saved)) return NULL;
    Playbook *playbook = g_new(Playbook, 1);
    *playbook = (Playbook){heading, g_new0(Entry, heading.slot_count)};
    for (size_t at = 0; at < heading.entry_count; at++) {
        Entry entry;
        memcpy(&entry, entries + at * sizeof entry, sizeof entry);
        *slot_of(playbook, entry.look) = entry;
    }
    playbook->numbers = g_memdup2(numbers, heading.number_count * sizeof(double));
    return playbook;
}

bool playbook_is_whole(const Playbook *playbook) { return playbook->heading.is_whole; }

// A survey may pass over an ask with one legal action, so that is looked up only for its forecast.
const Situation *playbook_find(const Playbook *playbook, Oracle *oracle, const Decision *decision) {
    const Heading *heading = &playbook->heading;
    const Entry *entry = decision->action_count == 1 && !heading->forecast_size
                             ? NULL
                             : slot_of(playbook, look_of(decision->seat, decision->view, decision->view_size));
    if (entry && (!entry->start_tag || entry->choice == VARIES)) return NULL;
    Situation *situation = oracle_blank(oracle, decision->seat, decision->action_count);
    situation->view_says_all = true;
    situation->start_tag = entry ? entry->start_tag : 0;
    situation->own_options[entry ? entry->choice : 0].weight = WHOLE_WEIGHT;
    if (entry && heading->forecast_size) {
        situation->own_options[entry->choice].value = playbook->numbers[entry->first_number];
        situation->outlook = &playbook->numbers[entry->first_number + 1];
    }
    for (int action = 0; entry && heading->has_losses && action < decision->action_count; action++)
        situation->own_options[action].loss =
            playbook->numbers[entry->first_number + heading->forecast_size + (size_t)action];
    return situation;
}
