#include "runner/lua/session/finishing.h"

#include "runner/lua/codegen/generate.h"
#include "runner/lua/sandbox/script.h"
#include "runner/lua/session/parts.h"

#include <pthread.h>

// In instructions: some 50 ms of the machine; the same where another solver of this game has paid for the code; and
// what a part must take on average, since most of a short one's time goes to its positions.
enum { LEAST_WORK = 8000000, LEAST_WORK_IF_BUILT = 100000, LEAST_FOR_A_PART = 32 };

enum { FREE_SETBACKS = 100, PARTS_FOR_A_SETBACK = 8 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // of what games keep

// Trials build their tables in other ways than positions do, so only the tags are taken for granted.
static char *generate_tuned(const Session *session) {
    const Program *program = host_of(session->rt)->program;
    g_autoptr(Profile) profile = rehearse_session(session);
    for (int index = 0; index < (int)program->functions->len; index++)
        for (int place = 0; profile->habits[index] && place < program_function(program, index)->length; place++) {
            profile->habits[index][place].manners = MANNER_OTHER;
            profile->habits[index][place].node = NO_USUAL_NODE;
        }
    return generate_finishers(program, profile);
}

// One build serves all the points and threads whose sessions have the same program. NULL if there is nothing to build.
static Build *find_build(const Session *session, bool is_tuned) {
    g_autofree char *general = generate_finishers(host_of(session->rt)->program, NULL);
    if (!general) return NULL;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, general, -1);
    g_autofree char *key = g_strconcat(is_tuned ? "tuned " : "general ", digest, NULL);
    GData **kept = script_game_data(session->original->game);
    pthread_mutex_lock(&lock);
    Build *build = g_datalist_get_data(kept, key);
    if (!build) {
        g_autofree char *tuned = is_tuned ? generate_tuned(session) : NULL;
        build = compilation_start_build(tuned ? tuned : general, NULL);
        g_datalist_set_data_full(kept, key, build, (GDestroyNotify)build_free);
    }
    pthread_mutex_unlock(&lock);
    return build;
}

static bool has_any_build(const Session *session) {
    pthread_mutex_lock(&lock);
    bool has_any = *script_game_data(session->original->game) != NULL;
    pthread_mutex_unlock(&lock);
    return has_any;
}

// Only the machine can work with a t:random() that is undecided.
void finishing_advance(Finishing *finishing) {
    const Session *session = finishing->session;
    bool is_over =
        finishing->stage >= FINISHING_IS_GENERAL || build_is_disabled() || session_mentions(session, "random");
    finishing->stage = is_over ? FINISHING_IS_OVER : finishing->stage + 1;
    finishing->build = is_over ? NULL : find_build(session, finishing->stage == FINISHING_IS_TUNED);
    finishing->code = finishing->build ? build_symbol(finishing->build, FINISHERS_SYMBOL) : NULL;
    finishing->parts = finishing->setbacks = 0;
}

void finishing_consider(Finishing *finishing) {
    int64_t work = finishing->instructions;
    if (finishing->build) finishing->code = build_symbol(finishing->build, FINISHERS_SYMBOL);
    if (finishing->stage == FINISHING_IS_UNTRIED &&
        work >= MAX(LEAST_WORK_IF_BUILT, finishing->parts * LEAST_FOR_A_PART) &&
        (work >= LEAST_WORK || has_any_build(finishing->session)))
        finishing_advance(finishing);
}

bool finishing_steps_back(Finishing *finishing) {
    RtHost *host = host_of(finishing->session->rt);
    if (!host->finishers) return false;
    host->finishers = NULL;
    if (++finishing->setbacks > FREE_SETBACKS + finishing->parts / PARTS_FOR_A_SETBACK) finishing_advance(finishing);
    return true;
}
