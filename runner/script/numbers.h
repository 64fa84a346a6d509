// Reads a script's floating-point numbers as the fractions that they stand for. It does not use Lua.
#pragma once

#include "games/game.h"

enum { REMEMBERED_DECIMALS = 16 };

// Remembers the latest numbers. All zeros is a fresh one.
typedef struct {
    struct {
        double real;
        Ratio exact;
    } decimals[REMEMBERED_DECIMALS];
} NumberReader;

// A number as the decimal that it prints as, or as the fraction that a parameter of that value was given as.
bool exact_decimal(NumberReader *reader, const Plan *plan, double real, Ratio *exact);
