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

static RT_COLD void fill_menu(Runtime *rt, Offers *offers, int nth, const RtTable *legal, int64_t ask) {
    Menu *menu = &offers->menus[nth];
    offers_settle_menu(offers, nth);
    rt_forget_menus(rt);
    menu->list = NULL; // in case a name gives up
    for (uint32_t at = 0; at < legal->size; at++) menu->actions[at] = item_of_action(rt, &legal->array[at]);
    menu->list = legal;
    menu->ask = ask;
    menu->count = (int)legal->size;
}

static G_GNUC_NO_INLINE void count_each(Runtime *rt, Offers *offers, const RtTable *legal, int64_t ask,
                                        uint64_t chosen) {
    for (const RtSlot *action = legal->array; action < legal->array + legal->size; action++)
        offers_count(offers, ask, item_of_action(rt, action), 1, action->bits == chosen);
}

// Gives the counts of the menu that took it, which stay in use until the trial ends or a menu is filled; or NULL.
static uint64_t *count(Runtime *rt, const RtTable *legal, RtValue ask, RtValue action) {
    Offers *offers = host_of(rt)->table->offers;
    if (!offers) return NULL;
    int64_t item = ask.tag == TAG_TEXT ? item_of_text(rt, ask.bits) : NO_ITEM;
    if (!(legal->access.flags & FLAG_ACTIONS) || legal->size > LONGEST_MENU) {
        count_each(rt, offers, legal, item, action.bits);
        return NULL;
    }
    int nth = (int)(((uintptr_t)legal + (uint64_t)item) * 0x9e3779b97f4a7c15 >> 32) & (MENUS - 1);
    Menu *menu = &offers->menus[nth];
    if (RT_UNLIKELY(menu->list != legal || menu->ask != item)) fill_menu(rt, offers, nth, legal, item);
    menu->taken[rt_place_of_action(legal, action)]++;
    offers->used_menus |= 1U << nth;
    return menu->taken;
}

void rt_count_choice(Runtime *rt, const RtTable *legal, RtValue ask, RtValue action) { count(rt, legal, ask, action); }

void rt_count_in_menu(Runtime *rt, RtMenu *menu, const RtTable *legal, RtValue ask, RtValue action) {
    uint64_t *taken = count(rt, legal, ask, action);
    if (taken) *menu = (RtMenu){legal, ask, taken};
}
