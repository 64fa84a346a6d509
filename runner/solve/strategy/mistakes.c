#include "runner/solve/strategy/mistakes.h"

#include "runner/base/arena.h"
#include "runner/base/text.h"

#include <pthread.h>

enum { MOST_MISTAKES_OF_A_SEAT = 100 };

// Where more mistakes than this can be made, the keys of all trials might not fit. Only the first trials then count.
enum { MOST_KINDS = 4000000, COUNTED_TRIALS = 10000 };

// From its highest bits down, item2 has the action that was chosen, the best one, the start's tag, and what is counted.
enum { ACTION_BITS = 17, LOW_BITS = START_TAG_BITS + 1 };
enum { MISTAKE_TIMES, MISTAKE_LOSS };

struct Examples {
    pthread_mutex_t lock;
    Interner *looks;
    GPtrArray *positions; // of GBytes, by those
};

Examples *examples_new(void) {
    Examples *examples = g_new(Examples, 1);
    *examples = (Examples){.looks = interner_new(), g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
    pthread_mutex_init(&examples->lock, NULL);
    return examples;
}

void examples_free(Examples *examples) {
    pthread_mutex_destroy(&examples->lock);
    interner_free(examples->looks);
    g_ptr_array_unref(examples->positions);
    g_free(examples);
}

static void add_example(Examples *examples, Look look, Position position) {
    pthread_mutex_lock(&examples->lock);
    if (interner_number(examples->looks, &look, sizeof look) == (int)examples->positions->len)
        g_ptr_array_add(examples->positions, g_bytes_new(position.bytes, position.size));
    pthread_mutex_unlock(&examples->lock);
}

// With no bytes if there is none.
static Position find_example(Examples *examples, Look look) {
    Position position = {0};
    pthread_mutex_lock(&examples->lock);
    int number = interner_find(examples->looks, &look, sizeof look);
    if (number >= 0) position.bytes = g_bytes_get_data(examples->positions->pdata[number], &position.size);
    pthread_mutex_unlock(&examples->lock);
    return position;
}

static bool counts_every_trial(const Strategy *judge) {
    return !judge->solution || judge->solution->options - judge->solution->decisions <= MOST_KINDS;
}

int mistake_count(const Lineup *lineup, Turn *turn, int action, double loss, Reward *rewards) {
    if (turn->trial >= COUNTED_TRIALS && !counts_every_trial(lineup->judge)) return 0;
    const Decision *decision = &turn->decision;
    if (!turn->has_mistake) {
        turn->has_mistake = true;
        turn->look = look_of(decision->seat, decision->view, decision->view_size);
        turn->best_action = situation_best_action(lineup->judge, turn->judged);
    }
    Look look = turn->look;
    int tag = turn->judged->start_tag;
    if (lineup->judge->solution && !tag) {
        add_example(lineup->whole->examples, look, locate_in_game(turn->locator, decision));
        if (turn->locator.get_start) tag = start_tag(turn->locator.get_start(turn->locator.context));
    }
    int64_t actions = (int64_t)action << ACTION_BITS | turn->best_action,
            item2 = actions << LOW_BITS | (int64_t)tag << 1;
    int series = lineup->plan->game->aim.mistakes;
    rewards[0] = (Reward){{series, look, item2 | MISTAKE_TIMES}, {1, 1}};
    rewards[1] = (Reward){{series, look, item2 | MISTAKE_LOSS}, {0, 1}, loss};
    return 2;
}

bool *wanted_with_mistakes(const Game *game, const bool *wanted) {
    bool *copy = g_memdup2(wanted, (size_t)series_reported(game));
    if (game->aim.mistakes) copy[game->aim.mistakes] = true;
    return copy;
}

// A row has no history, so decisions with the same view are joined.
typedef struct {
    Look look;
    int64_t actions;
    int start_tag;     // of one of them
    double amounts[2]; // in a game: MISTAKE_TIMES and MISTAKE_LOSS
} Mistake;

// Sets `trials` to those that the rows are means over; 0 for exact ones.
static GArray *take_mistakes(int series, ResultSet *results, int64_t *trials) {
    GArray *mistakes = g_array_new(false, false, sizeof(Mistake));
    guint first = results_seek(results, (Key){series, NO_ITEM, NO_ITEM}),
          end = results_seek(results, (Key){series + 1, NO_ITEM, NO_ITEM});
    Mistake *last = NULL;
    for (guint at = first; at < end; at++) {
        const Row *row = results_row(results, at);
        if (row->key.item == NO_ITEM) continue;
        Mistake mistake = {row->key.item, row->key.item2 >> LOW_BITS, (int)(row->key.item2 % (1 << LOW_BITS) >> 1)};
        if (!last || last->look != mistake.look || last->actions != mistake.actions)
            last = &g_array_index(g_array_append_val(mistakes, mistake), Mistake, mistakes->len - 1);
        last->amounts[row->key.item2 & 1] += row->value;
        *trials = row->kind == ROW_EXACT ? 0 : row->trials;
    }
    g_array_remove_range(results->rows, first, end - first);
    g_clear_pointer(&results->notes[series].reason, g_free);
    return mistakes;
}

static gint compare_costs(int seat, double cost, int other_seat, double other_cost) {
    return seat != other_seat ? seat - other_seat : (other_cost > cost) - (other_cost < cost);
}

static gint compare_mistakes(gconstpointer a, gconstpointer b) {
    const Mistake *one = a, *other = b;
    return compare_costs(look_seat(one->look), one->amounts[MISTAKE_LOSS], look_seat(other->look),
                         other->amounts[MISTAKE_LOSS]);
}

static gint compare_rows(gconstpointer a, gconstpointer b) {
    const MistakeRow *one = a, *other = b;
    gint order = compare_costs(one->seat, one->per_game, other->seat, other->per_game);
    if (!order) order = strcmp(one->view, other->view);
    return order ? order : strcmp(one->chose, other->chose);
}

static void keep_costliest(GArray *mistakes) {
    g_array_sort(mistakes, compare_mistakes);
    int listed[MAX_PLAYERS + 1] = {0};
    guint kept = 0;
    FOR_EACH (const Mistake, mistake, mistakes)
        if (mistake->amounts[MISTAKE_LOSS] > 0 && listed[look_seat(mistake->look)]++ < MOST_MISTAKES_OF_A_SEAT)
            g_array_index(mistakes, Mistake, kept++) = *mistake;
    mistakes->len = kept;
}

// --- Finding examples

typedef struct {
    Examples *examples;
    Interner *looks, *tags; // that are sought
} Search;

static void offer(const Search *search, Look look, Position position) {
    if (interner_find(search->looks, &look, sizeof look) >= 0) add_example(search->examples, look, position);
}

static void search_graph(const Search *search, const Graph *graph) {
    for (int at = 0; at < graph_size(graph); at++) {
        const GraphNode *node = graph_node(graph, at);
        if (!node->seat) continue;
        Position view = position_at(graph->views, node->view);
        offer(search, look_of(node->seat, view.bytes, view.size), graph_game_position(graph, at));
    }
}

static void meet(Survey *survey, const Met *met) { offer(survey->context, met->look, met->position); }

static void search_steps(Search *search, Survey survey) {
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(int));
    for (int start = 1; start <= interner_count(survey.solution->starts); start++) {
        int tag = start_tag(position_at(survey.solution->starts, start - 1));
        if (interner_find(search->tags, &tag, sizeof tag) >= 0) g_array_append_val(starts, start);
    }
    survey.starts = starts;
    survey.meet = meet;
    survey.context = search;
    survey_take(&survey);
}

static void complete_examples(const Lineup *lineup, const GArray *mistakes, Stepper *stepper, Monitor *monitor) {
    g_autoptr(Interner) looks = interner_new(), tags = interner_new();
    FOR_EACH (const Mistake, mistake, mistakes) {
        if (find_example(lineup->examples, mistake->look).bytes) continue;
        interner_number(looks, &mistake->look, sizeof mistake->look);
        interner_number(tags, &mistake->start_tag, sizeof mistake->start_tag);
    }
    Search search = {lineup->examples, looks, tags};
    if (interner_count(looks) == 0) return;
    if (lineup->judge->solution)
        search_steps(&search, survey_of(lineup->judge->solution, lineup->plan, stepper, monitor));
    else
        search_graph(&search, lineup->judge->graph);
}

static const char *keep(ResultSet *results, Stepper *stepper, Subject subject, int64_t nth) {
    g_autofree char *text = stepper->describe(stepper, subject, (int)nth);
    return g_string_chunk_insert(results->texts, text);
}

void list_mistakes(const Lineup *lineup, Monitor *monitor, ResultSet *results) {
    int64_t trials = 0;
    g_autoptr(GArray) mistakes = take_mistakes(lineup->plan->game->aim.mistakes, results, &trials);
    keep_costliest(mistakes);
    bool is_sampled = trials > COUNTED_TRIALS && !counts_every_trial(lineup->judge);
    if (is_sampled)
        results_add_caveat(
            results, (Caveat){CAVEAT_NOTE, "mistakes", 0},
            "the game has so many decisions that `mistakes` lists those of the first %s trials; the loss "
            "counts them all",
            digits_grouped(COUNTED_TRIALS).text);
    g_autoptr(Stepper) stepper = lineup->open_stepper(lineup, JUDGES_SEAT);
    complete_examples(lineup, mistakes, stepper, monitor);
    FOR_EACH (const Mistake, mistake, mistakes) {
        Position position = find_example(lineup->examples, mistake->look);
        if (!position.bytes) {
            results->fault = g_strdup_printf(UNMET_DECISION, lineup->plan->game->name, look_seat(mistake->look));
            return;
        }
        stepper->enter(stepper, &position);
        double per_game = mistake->amounts[MISTAKE_LOSS];
        MistakeRow row = {look_seat(mistake->look),
                          keep(results, stepper, DESCRIBE_VIEW, 0),
                          keep(results, stepper, DESCRIBE_ACTION, mistake->actions >> ACTION_BITS),
                          keep(results, stepper, DESCRIBE_ACTION, mistake->actions % (1 << ACTION_BITS)),
                          per_game / mistake->amounts[MISTAKE_TIMES],
                          is_sampled ? per_game * ((double)trials / COUNTED_TRIALS) : per_game};
        g_array_append_val(results->mistakes, row);
    }
    g_array_sort(results->mistakes, compare_rows);
}
