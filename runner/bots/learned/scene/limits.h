// The stated limits of the bot `learned`.
#pragma once

enum {
    MOST_VALUES = 4096,   // in a view or an event, at any depth
    MOST_CHOICES = 4096,  // legal actions at one decision
    MOST_INPUTS = 65536,  // different ones that views and events give
    MOST_NAMES = 65536,   // likewise of actions
    MOST_EXTRAS = 16384,  // combinations that the bot adds by itself; it does without any more
    LONGEST_GAME = 20000, // in decisions; practice gives a longer one up, as having no winner
};
