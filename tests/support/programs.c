// Writes random programs from the rules of program_grammar.h, inside a fixed frame for a game and another for a bot.
//
// Every variable has one kind for life, so most programs run without error. A value reaches the checksum through
// `see`, which the end of each block calls on the block's variables. A bot keeps a checksum of its own, which picks
// its actions, and the game sees those.
#include "tests/support/programs.h"

#include "tests/support/harness.h"
#include "tests/support/program_grammar.h"

enum { MAX_VALUE_DEPTH = 3, MAX_BLOCK_DEPTH = 2, MAX_NAMED = 9, FAULTY_PERCENT = 16, BOT_PERCENT = 35 };

// It uses little of Lua, so that a program tests what its own statements use. A float is scaled, exactly, until all its
// bits make an integer. NaNs are all alike here, and differ only as text.
static const char MIX[] =
    "local function mix(sum, value)\n"
    "  local kind = type(value) == 'number' and math.type(value) or type(value)\n"
    "  if kind == 'integer' then sum = sum ~ value\n"
    "  elseif kind == 'float' and value + value ~= value and value == value then\n"
    "    while math.abs(value) < 0x1p52 do value, sum = value * 256, sum + 1 end\n"
    "    while math.abs(value) > 0x1p62 do value, sum = value / 256, sum - 1 end\n"
    "    sum = sum * 3 ~ value\n"
    "  elseif kind == 'float' then sum = sum + (value > 0 and 1 or value < 0 and 2 or "
    "1 / value > 0 and 3 or value == 0 and 4 or 5)\n"
    "  elseif kind == 'string' then for at = 1, #value do sum = sum * 257 + value:byte(at) end\n"
    "  elseif kind == 'table' then for k, v in pairs(value) do sum = mix(mix(sum, k), v) end\n"
    "  elseif value then sum = sum + 1 end\n"
    "  sum = (sum * 31 + #kind + (kind:byte(2) << 8)) * 0x2545f4914f6cdd1d\n"
    "  return sum ~ sum >> 29\n"
    "end\n"
    "local ACTIONS = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17}\n"
    "local MOVES, FEW = {{1, -1, name = 'a'}, {0, 2, name = 0.5}, {3, 3, {}}}, {4, 'four', true}\n";

static const char GAME_FIELDS[] = "  params = {size = 5, rate = 0.3, name = 'text'},\n"
                                  "  metrics = {low = 'Checksum', high = 'Checksum', amount = 'Any amount',\n"
                                  "    items = {item = 'a', item2 = 'b'}, share = {chance = true}},\n";

typedef struct {
    char kind;
    bool changeable;
    char name[24];
} Variable;

typedef struct {
    GRand *random;
    GString *out;
    GArray *scope; // of Variable, innermost last
    int names;     // made so far
    int value_depth, block_depth;
} Writer;

// One use of a rule.
typedef struct {
    int indent;
    int count, inner_count; // of the named variables, and of those that are in scope only within the rule
    struct {
        Variable variable;
        enum { NAMED_OLD, NAMED_OUTER, NAMED_INNER_WAITING, NAMED_INNER } sort;
    } named[MAX_NAMED];
} Use;

static void write_kind(Writer *writer, char kind);
static void write_block(Writer *writer, int statements, int parameters);

static int below(Writer *writer, int count) { return g_rand_int_range(writer->random, 0, count); }
static bool percent(Writer *writer, int share) { return below(writer, 100) < share; }
static void put(Writer *writer, const char *text) { g_string_append(writer->out, text); }
static void new_line(Writer *writer, int indent) { g_string_append_printf(writer->out, "\n%*s", indent, ""); }

static int current_indent(const Writer *writer) {
    const char *line = strrchr(writer->out->str, '\n');
    return line ? (int)strspn(line + 1, " ") : 0;
}

static Variable *variable_at(const Writer *writer, guint at) { return &g_array_index(writer->scope, Variable, at); }

static void declare(Writer *writer, char kind, const char *name, bool changeable) {
    Variable variable = {kind, changeable};
    g_strlcpy(variable.name, name, sizeof variable.name);
    g_array_append_val(writer->scope, variable);
}

static bool fits(const Variable *variable, char kind, bool changeable) {
    return variable->kind == kind && (variable->changeable || !changeable);
}

static int count_variables(const Writer *writer, char kind, bool changeable) {
    int count = 0;
    for (guint at = 0; at < writer->scope->len; at++) count += fits(variable_at(writer, at), kind, changeable);
    return count;
}

static Variable pick_variable(Writer *writer, char kind, bool changeable) {
    int skipped = below(writer, count_variables(writer, kind, changeable));
    guint at = 0;
    while (!fits(variable_at(writer, at), kind, changeable) || skipped-- > 0) at++;
    return *variable_at(writer, at);
}

static const Rule *first_rule(char kind) {
    for (const Rule *rule = strchr("DXF", kind) ? statement_rules : value_rules; rule->kind; rule++)
        if (rule->kind == kind) return rule;
    return NULL;
}

static bool can_use(const Writer *writer, const Rule *rule) {
    for (const char *hole = rule->text; (hole = strchr(hole, '$')); hole += 2) {
        char mark = hole[1];
        if (mark == 'B') {
            if (writer->block_depth > MAX_BLOCK_DEPTH) return false;
        } else if (mark == '.' || mark == '=') {
            if (count_variables(writer, hole[2], mark == '=') == 0) return false;
        } else if (g_ascii_isalpha(mark) && !first_rule(mark) && count_variables(writer, mark, false) == 0) {
            return false;
        }
    }
    return true;
}

static const Rule *pick_rule(Writer *writer, char kind) {
    const Rule *picked = NULL;
    int total = 0;
    for (const Rule *rule = first_rule(kind); rule->kind == kind; rule++) {
        if (!can_use(writer, rule)) continue;
        total += rule->weight;
        if (below(writer, total) < rule->weight) picked = rule;
    }
    return picked;
}

// Where the alternative that starts here ends: at a semicolon, or at the bracket that closes the choice.
static const char *end_of_alternative(const char *at) {
    for (int depth = 0; depth > 0 || (*at != ';' && *at != ']'); at++) depth += (*at == '[') - (*at == ']');
    return at;
}

static void write_named(Writer *writer, Use *use, char mark, char kind) {
    g_assert(use->count < MAX_NAMED);
    Variable *variable = &use->named[use->count].variable;
    if (mark == '.' || mark == '=') {
        *variable = pick_variable(writer, kind, mark == '=');
    } else {
        *variable = (Variable){kind, .changeable = true};
        g_snprintf(variable->name, sizeof variable->name, "%c%d", kind, ++writer->names);
    }
    use->named[use->count++].sort = mark == '+' ? NAMED_OUTER : mark == '-' ? NAMED_INNER_WAITING : NAMED_OLD;
    put(writer, variable->name);
}

static void end_line(Writer *writer, Use *use) {
    for (int at = 0; at < use->count; at++) {
        if (use->named[at].sort != NAMED_INNER_WAITING) continue;
        use->named[at].sort = NAMED_INNER;
        use->inner_count++;
        g_array_append_val(writer->scope, use->named[at].variable);
    }
    new_line(writer, use->indent);
}

static void write_text(Writer *writer, Use *use, const char *at, const char *end);

// Takes the text after the opening bracket, and gives that after the closing one.
static const char *write_choice(Writer *writer, Use *use, const char *at) {
    const char *picked = at;
    for (int count = 1;; count++) {
        if (below(writer, count) == 0) picked = at;
        at = end_of_alternative(at);
        if (*at++ == ']') break;
    }
    write_text(writer, use, picked, end_of_alternative(picked));
    return at;
}

// Takes the text after the dollar sign, and gives that after the hole.
static const char *write_hole(Writer *writer, Use *use, const char *at) {
    char mark = *at++;
    if (mark == '[') return write_choice(writer, use, at);
    if (mark == '$')
        put(writer, "$");
    else if (mark == 'B')
        write_block(writer, 1 + below(writer, 2), use->inner_count);
    else if (g_ascii_isdigit(mark))
        put(writer, use->named[mark - '1'].variable.name);
    else if (g_ascii_isalpha(mark))
        write_kind(writer, mark);
    else
        write_named(writer, use, mark, *at++);
    return at;
}

static void write_text(Writer *writer, Use *use, const char *at, const char *end) {
    while (at < end) {
        char next = *at++;
        if (next == '$')
            at = write_hole(writer, use, at);
        else if (next == '\n')
            end_line(writer, use);
        else
            g_string_append_c(writer->out, next);
    }
}

static void write_rule(Writer *writer, const char *text) {
    Use use = {.indent = current_indent(writer)};
    write_text(writer, &use, text, text + strlen(text));
    g_array_set_size(writer->scope, writer->scope->len - use.inner_count);
    for (int at = 0; at < use.count; at++)
        if (use.named[at].sort == NAMED_OUTER) g_array_append_val(writer->scope, use.named[at].variable);
}

static void write_kind(Writer *writer, char kind) {
    if (strchr("DXF", kind)) {
        write_rule(writer, pick_rule(writer, kind)->text);
        return;
    }
    const Rule *first = first_rule(kind);
    if (!first || (count_variables(writer, kind, false) > 0 && percent(writer, 15 + 20 * writer->value_depth))) {
        put(writer, pick_variable(writer, kind, false).name);
        return;
    }
    writer->value_depth++;
    write_rule(writer, (writer->value_depth >= MAX_VALUE_DEPTH ? first : pick_rule(writer, kind))->text);
    writer->value_depth--;
}

// Adds the variables from this place in the scope onwards to the checksum; for a function, what it returns.
static void see_variables(Writer *writer, guint from, int indent) {
    if (count_variables(writer, 'S', false) == 0) return;
    bool begun = false;
    for (guint at = from; at < writer->scope->len; at++) {
        const Variable *variable = variable_at(writer, at);
        if (!strchr("ikfnbsalmogh", variable->kind)) continue;
        if (begun) put(writer, " ");
        if (!begun) new_line(writer, indent);
        begun = true;
        const char *use = variable->kind == 'g' ? "(3)" : variable->kind == 'h' ? "(1, 'two')" : "";
        g_string_append_printf(writer->out, variable->kind == 'h' ? "see({%s%s})" : "see(%s%s)", variable->name, use);
    }
}

static void write_statements(Writer *writer, char kind, int count) {
    int indent = current_indent(writer);
    for (int at = 0; at < count; at++) {
        if (at > 0) new_line(writer, indent);
        write_kind(writer, kind);
    }
}

// Its parameters are the last variables in scope, such as those of its loop.
static void write_block(Writer *writer, int statements, int parameters) {
    int indent = current_indent(writer);
    guint outer = writer->scope->len;
    writer->block_depth++;
    write_statements(writer, 'X', statements);
    writer->block_depth--;
    see_variables(writer, outer - parameters, indent);
    g_array_set_size(writer->scope, outer);
}

// A fault comes in every trial, or only in some.
static void write_fault(Writer *writer) {
    new_line(writer, 2);
    write_rule(writer, count_variables(writer, 'T', false)
                           ? "if $[true;$T:roll(4) == 1;$T:roll(40) == 1] then\n  $F\nend"
                           : "if $[true;sum % 8 == 0;sum % 80 == 0] then\n  $F\nend");
}

// What a step finds outside `state` is constant, and so is all that the functions there can reach.
static void write_constants(Writer *writer, int count) {
    for (int at = 0; at < count; at++) {
        write_kind(writer, 'D');
        put(writer, "\n");
        for (guint place = 0; place < writer->scope->len; place++) variable_at(writer, place)->changeable = false;
    }
}

static void write_game(Writer *writer, bool has_players, bool faulty) {
    g_string_append_printf(writer->out, "local game = {\n%s%s}\n", has_players ? "  players = 2,\n" : "", GAME_FIELDS);
    write_constants(writer, below(writer, 4));
    write_rule(writer, "function game.start(params)\n"
                       "  return {sum = 0, steps = 0, count = params.size, real = $f, list = $L, map = {name = $a}}\n"
                       "end\n"
                       "function game.step(state, t)\n"
                       "  local function see(value) state.sum = mix(state.sum, value) end\n"
                       "  ");
    guint constants = writer->scope->len;
    declare(writer, 'i', "state.count", true);
    declare(writer, 'f', "state.real", true);
    declare(writer, 'l', "state.list", true);
    declare(writer, 'm', "state.map", true);
    declare(writer, 'Z', "state", false);
    declare(writer, 'O', "ACTIONS", false);
    declare(writer, 'S', "see", false);
    declare(writer, 'T', "t", false);
    if (has_players) declare(writer, 'P', "t", false);

    // Values that differ from trial to trial, and that no compiler can work out beforehand.
    write_rule(writer, "local $+i, $+f = t:roll(9) - 5 + $[0;0;$i], (t:roll(9) - 5) / $[2;3;$f]\n");
    writer->block_depth++;
    write_statements(writer, 'X', has_players ? 2 + below(writer, 3) : 4 + below(writer, 5));
    if (faulty) write_fault(writer);
    if (has_players) {
        new_line(writer, 2);
        write_rule(writer, "t:show({kind = 'turn', number = $i, more = $l})\n"
                           "see(t:ask(state.steps % 2 + 1, ACTIONS, "
                           "{ask = 'turn', number = $i, text = $s, list = $l, inner = {number = $i}}))");
    }
    see_variables(writer, percent(writer, 50) ? 0 : constants, 2);
    put(writer, "\n  state.steps = state.steps + 1\n"
                "  if state.steps < 4 and t:roll(4) > 1 then return false end\n"
                "  see(t:roll(1000000))\n"
                "  t:add('low', state.sum & 0xffffffff)\n"
                "  t:add('high', state.sum >> 32)\n");
    if (has_players) put(writer, "  if state.sum % 3 == 0 then t:win(1, 2) else t:win(state.sum % 3) end\n");
    put(writer, "  return true\nend\nreturn game\n");
}

static void write_bot_function(Writer *writer, const char *heading, char kind, const char *argument, int statements) {
    guint outer = writer->scope->len;
    g_string_append_printf(writer->out, "function bot.%s\n  ", heading);
    declare(writer, kind, argument, false);
    write_block(writer, statements, 1);
    g_array_set_size(writer->scope, outer);
}

static void write_bot(Writer *writer, bool faulty) {
    put(writer, "local bot, sum, kept = {options = {level = 3}}, 0\n"
                "local function see(value) sum = mix(sum, value) end\n");
    declare(writer, 'S', "see", false);
    // Most bots draw only when they choose, and some already in `start` or while they load.
    enum { WHILE_LOADING, IN_START } first_draw = below(writer, 5);
    if (first_draw == WHILE_LOADING) declare(writer, 'R', "math.random", false);
    write_rule(writer, "local $+i, $+l, $+m = $i, $L, $M\n");
    write_statements(writer, 'D', 1);
    put(writer, "\n");

    if (first_draw == IN_START) declare(writer, 'R', "math.random", false);
    write_bot_function(writer, "start(setup)", 'i', "setup.options.level", 1);
    put(writer, first_draw <= IN_START ? "\n  see(math.random(100))" : "");
    put(writer, "\n  see(setup.seat)\nend\n");

    if (first_draw > IN_START) declare(writer, 'R', "math.random", false);
    if (percent(writer, 70)) {
        write_bot_function(writer, "see(event)", 'E', "event", 1);
        put(writer, "\n  see(event.number)\nend\n");
    }
    write_bot_function(writer, "choose(view)", 'V', "view", 2 + below(writer, 2));
    see_variables(writer, 0, 2);
    if (faulty && percent(writer, 60)) {
        write_fault(writer);
    } else if (faulty) {
        new_line(writer, 2);
        write_rule(writer, "if sum % $[1;8;80] == 0 then return $[99;1.5;nil;'1';{};true;0 / 0;1 << 32 | 1] end");
    }
    put(writer, "\n  return view.legal[sum % #view.legal + 1]\nend\nreturn bot\n");
}

static Writer start_script(GRand *random) {
    Writer writer = {random, g_string_new(MIX), g_array_new(false, false, sizeof(Variable))};
    declare(&writer, 'l', "ACTIONS", false);
    return writer;
}

static char *end_script(Writer *writer) {
    g_array_unref(writer->scope);
    return g_string_free(writer->out, false);
}

RandomScripts *random_scripts_new(uint32_t seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Writer game = start_script(random);
    bool has_bot = percent(&game, BOT_PERCENT);
    enum { NO_FAULT, FAULT_IN_GAME, FAULT_IN_BOT, TIGHT_LIMIT } fault = NO_FAULT;
    if (percent(&game, FAULTY_PERCENT))
        fault = percent(&game, 15) ? TIGHT_LIMIT : has_bot && percent(&game, 60) ? FAULT_IN_BOT : FAULT_IN_GAME;
    int instructions = fault == TIGHT_LIMIT ? 1000 + below(&game, 4000) : 2000000;

    RandomScripts *program = g_new0(RandomScripts, 1);
    program->faulty = fault != NO_FAULT;
    write_game(&game, has_bot, fault == FAULT_IN_GAME);
    program->game = end_script(&game);
    if (has_bot) {
        Writer bot = start_script(random);
        write_bot(&bot, fault == FAULT_IN_BOT);
        program->bot = end_script(&bot);
    }
    program->experiment = g_strdup_printf("game: game.lua\n%slimits: {instructions: %d, steps: 2000, memory: 4}\n",
                                          has_bot ? "params: {seats: bot.lua}\n" : "", instructions);
    return program;
}

void random_scripts_free(RandomScripts *program) {
    g_free(program->game);
    g_free(program->bot);
    g_free(program->experiment);
    g_free(program);
}

void random_scripts_write(const RandomScripts *program, const char *folder) {
    write_file(text("%s/game.lua", folder), program->game);
    if (program->bot) write_file(text("%s/bot.lua", folder), program->bot);
    write_file(text("%s/e.yaml", folder), program->experiment);
}
