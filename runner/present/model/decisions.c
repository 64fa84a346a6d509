// Puts a decision's view and actions into words.
#include "runner/present/model/composer.h"

// Labels in a list follow the order of the script's own list of actions, which the store does not have.
const char *action_name(const Composer *composer, const char *column) {
    return compose(composer,
                   "ifnull(view ->> ('$.labels.\"' || %s || '\"'), iif(typeof(%s) = 'text', %s, 'action ' || %s))",
                   column, column, column, column);
}

const char *table_in_words(const Composer *composer, const char *json) {
    return compose(composer,
                   "iif(length(%s) = 2, 'none', '(' || replace(replace(replace(substr(%s, 2, length(%s) - 2), "
                   "'\":', ' '), ',', ', '), '\"', '') || ')')",
                   json, json, json);
}

// Single values come before the tables, which may be cut short.
const char *view_in_words(Composer *composer, const char *rows) {
    bool one_question = ask(composer, "SELECT count(DISTINCT view ->> 'ask') < 2 %s", rows)->whole;
    return compose(composer,
                   "(SELECT ifnull(group_concat(key || ' ' || CASE WHEN type IN ('true', 'false') THEN type WHEN atom "
                   "NOT NULL THEN atom\n          ELSE %s END, ', '), 'any')\n"
                   "        FROM (SELECT * FROM json_each(view) WHERE key NOT IN ('labels'%s) AND value <> '' ORDER BY "
                   "atom IS NULL, id))",
                   table_in_words(composer, "value"), one_question ? ", 'ask'" : "");
}

const char *labels_remark(Composer *composer, const char *rows) {
    const Datum *labels = ask(composer, "SELECT view -> 'labels' %s LIMIT 1", rows);
    g_autofree char *list = labels->text && *labels->text == '[' ? datum_display(labels, 0) : NULL;
    return list ? compose(composer, " The game's labels for its actions are: %s.", list) : "";
}
