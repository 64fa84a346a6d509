// A kernel plays many trials at once. It is written once, on games/core/lanes.h, in a file named kernel*.c, and
// compiled for each instruction set.
#pragma once

#include "games/core/metric.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 WideUnsigned;

// Tallies are whole numbers, so that merging is exact in any order. Shares and reals count in this many parts of 1,
// which every split between up to 16 seats and every decimal of up to seven places divides.
#define FINE_PARTS INT64_C(90090000000)

typedef struct Tally Tally;

// Counts `times` trials in each of which the metric came to `amount` (in FINE_PARTS for a share or a real).
// Trials that are never counted came to 0.
void tally_repeat(Tally *tally, int metric, int64_t item, Wide amount, uint64_t times);

// Counts some trials by the sum of their amounts and the sum of the squares.
void tally_moments(Tally *tally, int metric, int64_t item, Wide sum, WideUnsigned squares);

// An amount in FINE_PARTS, rounded as the rules' table rounds it.
Wide fine_parts(int64_t num, int64_t den);

typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;

// The trials from `first` up to but not including `last`, counted from 0.
typedef struct {
    uint64_t seed, first, last;
} Batch;

// Tallies every metric of the batch. A trial's value depends on the seed, the config and its number alone: not on
// the instruction set, nor on where the batch starts or ends.
typedef void KernelRun(const void *config, Batch batch, Tally *tally);

typedef struct {
    KernelRun *run[ISA_COUNT];
    uint64_t block; // batches that start and end on multiples of this waste no work
} Kernel;

// KERNEL_DECLARE(name) goes in the game's header, KERNEL_VARIANTS(name) fills Kernel.run, and the kernel's file
// defines `void KERNEL_NAME(name)(...)`. The build defines LANES_ISA as portable, avx2 or avx512.
#define KERNEL_NAME(name) KERNEL_PASTE(name, LANES_ISA)
#define KERNEL_PASTE(name, isa) KERNEL_PASTE_EXPANDED(name, isa)
#define KERNEL_PASTE_EXPANDED(name, isa) name##_##isa
#define KERNEL_DECLARE(name) KernelRun name##_portable, name##_avx2, name##_avx512
#if defined(__x86_64__)
#define KERNEL_VARIANTS(name)                                                                                          \
    { name##_portable, name##_avx2, name##_avx512 }
#else
#define KERNEL_VARIANTS(name)                                                                                          \
    { name##_portable, name##_portable, name##_portable }
#endif
