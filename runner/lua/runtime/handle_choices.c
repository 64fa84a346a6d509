// Counts a decision for `choices`, as count_choice does in the interpreter.
#include "runner/base/items.h"
#include "runner/lua/runtime/handle.h"
#include "runner/table/offers.h"

static RT_COLD int64_t name_text(Runtime *rt, RtText *text) {
    int64_t item;
    if (!offers_name_ask(text->bytes, text->length, &item)) rt_fault(rt);
    return text->item = item;
}

RT_INLINE int64_t item_of_text(Runtime *rt, uint64_t number) {
    RtText *text = &rt->texts[number];
    return RT_LIKELY(text->item != NO_ITEM) ? text->item : name_text(rt, text);
}

RT_INLINE int64_t item_of_action(Runtime *rt, const RtSlot *action) {
    return action->tag == TAG_TEXT ? item_of_text(rt, action->bits) : (int64_t)action->bits;
}

static int64_t item_of_ask(Runtime *rt, uint64_t ask) { return ask == UINT64_MAX ? NO_ITEM : item_of_text(rt, ask); }

// Moves its counts to the table's offers.
static void settle_menu(Runtime *rt, RtMenu *menu) {
    const RtSlot *first = menu->legal->array, *end = first + menu->legal->size;
    uint64_t offered = 0;
    for (const RtSlot *action = first; action < end; action++) offered += menu->taken[action->bits % MENU_PLACES];
    for (const RtSlot *action = first; offered && action < end; action++) {
        uint64_t *taken = &menu->taken[action->bits % MENU_PLACES];
        offers_count(host_of(rt)->table->offers, item_of_ask(rt, menu->ask), item_of_action(rt, action), offered,
                     *taken);
        *taken = 0;
    }
}

void rt_settle_menus(Runtime *rt) {
    for (uint32_t left = rt->filled_menus; left; left &= left - 1) settle_menu(rt, &rt->menus[__builtin_ctz(left)]);
}

void rt_forget_menus(Runtime *rt) {
    for (; rt->filled_menus; rt->filled_menus &= rt->filled_menus - 1)
        rt->menus[__builtin_ctz(rt->filled_menus)] = (RtMenu){0};
}

// A text that was made in play may lose its number.
static bool can_be_menu(const Runtime *rt, const RtTable *legal, uint64_t ask) {
    if (!(legal->access.flags & FLAG_ACTIONS) || (ask != UINT64_MAX && ask >= rt->lasting_texts)) return false;
    uint64_t places = 0;
    for (uint32_t at = 0; at < legal->size; at++) places |= UINT64_C(1) << legal->array[at].bits % MENU_PLACES;
    return (uint32_t)__builtin_popcountll(places) == legal->size;
}

// This choice is counted action by action, which finds any name that is at fault. The next may then find a menu.
void rt_count_choice_slowly(Runtime *rt, const RtTable *legal, uint64_t ask, RtValue action) {
    Offers *offers = host_of(rt)->table->offers;
    if (!offers) return;
    int64_t item = item_of_ask(rt, ask);
    for (const RtSlot *slot = legal->array; slot < legal->array + legal->size; slot++)
        offers_count(offers, item, item_of_action(rt, slot), 1, slot->bits == action.bits);
    if (!can_be_menu(rt, legal, ask)) return;
    RtMenu *menu = rt_menu_for(rt, legal, ask);
    if (menu->legal) settle_menu(rt, menu);
    menu->legal = legal;
    menu->ask = ask;
    rt->filled_menus |= 1U << (menu - rt->menus);
}
