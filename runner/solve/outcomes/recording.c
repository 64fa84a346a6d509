// A struct is followed by all that it points to. Each part is padded to whole words.
#include "runner/solve/outcomes/recording.h"

#include "runner/base/packed.h"

static inline size_t padded(size_t size) { return (size + 7) / 8 * 8; }

static inline void put(GString *recording, const void *bytes, size_t size) {
    if (size) memcpy(packed_extend(recording, padded(size)), bytes, size);
}

static inline void *take(char **at, size_t size) {
    *at += padded(size);
    return *at - padded(size);
}

static void put_digits(GString *recording, mpz_srcptr number) {
    put(recording, mpz_limbs_read(number), mpz_size(number) * sizeof(mp_limb_t));
}

static void take_digits(char **at, mpz_ptr number) {
    mpz_roinit_n(number, take(at, mpz_size(number) * sizeof(mp_limb_t)), (mp_size_t)mpz_size(number));
}

void record_transition(GString *recording, const Transition *transition) {
    put(recording, transition, sizeof *transition);
    put(recording, transition->rewards, transition->reward_count * sizeof(Reward));
    put(recording, transition->to.bytes, transition->to.size);
    put(recording, transition->sightings, transition->sighting_count * sizeof(Sighting));
    for (size_t nth = 0; nth < transition->sighting_count; nth++)
        put(recording, transition->sightings[nth].bytes, transition->sightings[nth].size);
    if (transition->chance_size == CHANCE_SMALL) return;
    put(recording, transition->large_chance, sizeof(mpq_t));
    put_digits(recording, mpq_numref(transition->large_chance));
    put_digits(recording, mpq_denref(transition->large_chance));
}

char *replay_transition(char *at, Transition *transition) {
    *transition = *(const Transition *)take(&at, sizeof *transition);
    transition->rewards = take(&at, transition->reward_count * sizeof(Reward));
    transition->to.bytes = take(&at, transition->to.size);
    Sighting *sightings = take(&at, transition->sighting_count * sizeof(Sighting));
    for (size_t nth = 0; nth < transition->sighting_count; nth++) sightings[nth].bytes = take(&at, sightings[nth].size);
    transition->sightings = sightings;
    if (transition->chance_size == CHANCE_SMALL) return at;
    mpq_ptr chance = take(&at, sizeof(mpq_t));
    take_digits(&at, mpq_numref(chance));
    take_digits(&at, mpq_denref(chance));
    transition->large_chance = chance;
    return at;
}

void record_decision(GString *recording, const Decision *decision) {
    put(recording, decision, sizeof *decision);
    put(recording, decision->view, decision->view_size);
}

char *replay_decision(char *at, Decision *decision) {
    *decision = *(const Decision *)take(&at, sizeof *decision);
    decision->view = take(&at, decision->view_size);
    return at;
}
