// What bots are asked and shown.
#include "games/concentration/concentration.h"

static int legal(const View *base, int *actions) {
    const ConcentrationView *view = (const ConcentrationView *)base;
    int turned = base->ask == ASK_SECOND ? view->first : 0, count = 0;
    for (int position = 1; position <= view->cards; position++) {
        actions[count] = position;
        count += memory_status(&view->shown, position) != TAKEN && position != turned;
    }
    if (base->ask == ASK_FIRST && view->seen >= 2) actions[count++] = PASS;
    return count;
}

static bool allows(const View *base, int action) {
    const ConcentrationView *view = (const ConcentrationView *)base;
    if (action == PASS) return base->ask == ASK_FIRST && view->seen >= 2;
    return action >= 1 && action <= view->cards && memory_status(&view->shown, action) != TAKEN &&
           (base->ask != ASK_SECOND || action != view->first);
}

static const Field first_fields[] = {
    {"scores", "Pairs taken so far, by seat", FIELD_INTS, offsetof(ConcentrationView, scores)},
    {0},
};

static const Field second_fields[] = {
    {"first", "The position just turned", FIELD_INT, offsetof(ConcentrationView, first)},
    {"scores", "Pairs taken so far, by seat", FIELD_INTS, offsetof(ConcentrationView, scores)},
    {0},
};

const Ask concentration_asks[] = {
    [ASK_FIRST] = {"first", "The position of a card to turn; or 0 to pass, once two cards already shown lie there",
                   first_fields, legal, .may_pass = true, allows},
    [ASK_SECOND] = {"second", "The position of another card to turn", second_fields, legal, .allows = allows},
    {0},
};

static const Field show_fields[] = {
    {"seat", "Who turned it", FIELD_INT, offsetof(ShowEvent, seat)},
    {"position", "Where it lies", FIELD_INT, offsetof(ShowEvent, position)},
    {"group", "Cards of one group match", FIELD_INT, offsetof(ShowEvent, group)},
    {0},
};

static const Field take_fields[] = {
    {"seat", "Who took it", FIELD_INT, offsetof(TakeEvent, seat)},
    {"first", "Where one card lay", FIELD_INT, offsetof(TakeEvent, first)},
    {"second", "Where the other lay", FIELD_INT, offsetof(TakeEvent, second)},
    {0},
};

const EventKind concentration_events[] = {
    [EVENT_SHOW] = {"show", "A card is turned over", show_fields},
    [EVENT_TAKE] = {"take", "A pair leaves the table", take_fields},
    {0},
};
