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
} RandomScripts;

// The same seed always gives the same program.
RandomScripts *random_scripts_new(uint32_t seed);
void random_scripts_free(RandomScripts *program);

// Writes game.lua, bot.lua and e.yaml into a folder, which is made if need be.
void random_scripts_write(const RandomScripts *program, const char *folder);
