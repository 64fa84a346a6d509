#include "runner/bots/learned/network/policy.h"

void policy_free(Policy *policy) {
    survey_clear(policy->survey);
    vocabulary_clear(policy->vocabulary);
    weights_free(policy->rows);
    g_free(policy->survey);
    g_free(policy->vocabulary);
    g_free(policy);
}

void policy_copy_network(Policy *policy, const Policy *from) {
    uint32_t count = from->settings.row_count;
    if (count != policy->settings.row_count) policy->rows = weights_grow(policy->rows, 0, count);
    memcpy(policy->rows, from->rows, count * sizeof *policy->rows);
    policy->settings = from->settings;
}

void policy_blend_network(Policy *policy, const Policy *later, float share) {
    uint32_t count = later->settings.row_count;
    if (count != policy->settings.row_count)
        policy->rows = weights_grow(policy->rows, policy->settings.row_count, count);
    for (uint32_t row = 0; row < count; row++) {
        Weights target = later->rows[row];
        for (int at = 0; at < WIDTH; at++)
            policy->rows[row].at[at] += share * (target.at[at] - policy->rows[row].at[at]);
    }
    policy->settings = later->settings;
}

void vocabulary_save(const Vocabulary *vocabulary, GString *out) {
    uint32_t count = vocabulary->keys->len - FIXED_ROWS;
    saved_put(out, &count, sizeof count);
    saved_put(out, &g_array_index(vocabulary->keys, uint64_t, FIXED_ROWS), count * sizeof(uint64_t));
}

void vocabulary_restore(Vocabulary *empty, Saved *saved) {
    uint32_t count;
    saved_take(saved, &count, sizeof count);
    for (uint64_t key; count > 0 && !saved->is_bad; count--) {
        saved_take(saved, &key, sizeof key);
        saved->is_bad |= !vocabulary_add(empty, key);
    }
}

void policy_save_network(const Policy *policy, GString *out) {
    saved_put(out, &policy->settings, sizeof policy->settings);
    if (policy->rows) saved_put(out, policy->rows, policy->settings.row_count * sizeof *policy->rows);
}

void policy_restore_network(Policy *policy, Saved *saved) {
    saved_take(saved, &policy->settings, sizeof policy->settings);
    uint32_t count = policy->settings.row_count;
    saved->is_bad |= count > policy->vocabulary->keys->len || (count && count < FIXED_ROWS);
    g_clear_pointer(&policy->rows, weights_free);
    if (saved->is_bad || !count) return;
    policy->rows = weights_grow(NULL, 0, count);
    saved_take(saved, policy->rows, count * sizeof *policy->rows);
}

GBytes *policy_save(const Policy *policy) {
    GString *out = g_string_new(NULL);
    const KeyMap *traits = &policy->survey->traits;
    saved_put(out, &policy->survey->habits, sizeof policy->survey->habits);
    saved_put(out, &traits->count, sizeof traits->count);
    for (uint32_t at = 0; at <= traits->mask; at++)
        if (traits->entries[at]) saved_put(out, &traits->entries[at], sizeof(uint64_t));
    vocabulary_save(policy->vocabulary, out);
    policy_save_network(policy, out);
    return g_string_free_to_bytes(out);
}

Policy *policy_load(GBytes *bytes) {
    g_autoptr(Policy) policy = g_new(Policy, 1);
    *policy = (Policy){g_new(Survey, 1), g_new(Vocabulary, 1)};
    survey_init(policy->survey);
    vocabulary_init(policy->vocabulary);
    Saved saved = saved_open(bytes);
    uint32_t traits;
    saved_take(&saved, &policy->survey->habits, sizeof policy->survey->habits);
    saved_take(&saved, &traits, sizeof traits);
    for (uint64_t entry; traits > 0 && !saved.is_bad; traits--) {
        saved_take(&saved, &entry, sizeof entry);
        key_map_set(&policy->survey->traits, entry, (uint32_t)(entry % KEY_MAP_VALUES));
    }
    vocabulary_restore(policy->vocabulary, &saved);
    policy_restore_network(policy, &saved);
    return !saved_was_sound(&saved) || !policy->rows ? NULL : g_steal_pointer(&policy);
}
