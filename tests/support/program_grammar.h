// The grammar of random programs. Everything in a program is of a kind, named by a letter, and a rule gives one way to
// write a kind: Lua text with these holes in it.
//
//     $x        something of kind x: a variable in scope, or the text of a rule
//     $.x       a variable of kind x
//     $=x       one that may be changed, and for a table, whose entries may
//     $+x       a new variable, in scope once the rule ends
//     $-x       a new variable, in scope from the next line until the rule ends
//     $1 .. $9  the first to ninth variable of those four sorts in this rule, again
//     $[a;b;c]  one of a, b and c
//     $B        a block of statements
//     $$        a dollar sign
//
// A rule is used only where the variables that it needs are in scope. That is also how a rule with $T stays inside a
// step, and one with $R inside a bot. The first rule of a kind ends the nesting, and needs no variable.
//
//     Values     i integer   k integer from 1 to 6   d integer but 0   f float   n number   b boolean
//                s string   u valid UTF-8   q string of a number   p pattern   y key   a any scalar or nil
//                v any number of scalars   L new list of integers, never empty   M new map
//     Variables  l list   m map   o object   c class   g function of an integer, to one   h function of any values
//                x of no use to other rules
//     Context    T `t`   P `t`, if there are players   S the function that adds to the checksum   R math.random
//                Z `state`   O a list that a step may not change   V a bot's view   E a bot's event
//     Statements D declaration that can stand outside a step   X any statement   F fault
#pragma once

typedef struct {
    char kind;
    int weight;
    const char *text;
} Rule;

// Each ends with a rule of kind 0.
extern const Rule value_rules[], statement_rules[];
