#include "runner/solve/model/rewards.h"

// False if they are for different keys, or their sum overflows.
static bool merge_reward(Reward *into, const Reward *other) {
    if (!key_equal(into->key, other->key) || !ratio_add(into->amount, other->amount, &into->amount)) return false;
    into->inexact += other->inexact;
    return true;
}

void rewards_append(GArray *rewards, Reward reward) {
    if (rewards->len == 0 || !merge_reward(&g_array_index(rewards, Reward, rewards->len - 1), &reward))
        g_array_append_val(rewards, reward);
}

static gint compare_rewards(gconstpointer a, gconstpointer b) {
    return key_compare(&((const Reward *)a)->key, &((const Reward *)b)->key);
}

void rewards_sum(GArray *rewards) {
    if (rewards->len < 2) return;
    g_array_sort(rewards, compare_rewards);
    Reward *list = &g_array_index(rewards, Reward, 0);
    guint last = 0;
    for (guint at = 1; at < rewards->len; at++)
        if (!merge_reward(&list[last], &list[at])) list[++last] = list[at];
    rewards->len = last + 1;
}
