// Random Lua programs, for holding one way of running scripts against another. Their metrics are a checksum of every
// value that they compute and of every draw, so two ways that differ in anything give different rows.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *game;       // game.lua
    char *bot;        // bot.lua, for both seats; NULL in a game without players
    char *experiment; // names those two, and sets small limits; the trials are left to the caller
    bool faulty;      // it has a planted fault or a tight limit, which some or all trials may meet
} Program;

// The same seed always gives the same program.
Program *program_generate(uint32_t seed);
void program_free(Program *program);

// Writes game.lua, bot.lua and e.yaml into a folder, which is made if need be.
void program_write(const Program *program, const char *folder);
