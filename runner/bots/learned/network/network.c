#include "runner/bots/learned/network/network.h"

#include "runner/simulate/isa.h"

const NetworkKernel *network_kernel(void) {
    static const NetworkKernel *(*const variants[ISA_COUNT])(void) = KERNEL_VARIANTS(network_kernel);
    Isa isa;
    return variants[isa_choose(&isa, NULL) ? isa : ISA_PORTABLE]();
}

Weights *weights_grow(Weights *rows, size_t count, size_t new_count) {
    Weights *grown = g_aligned_alloc0(new_count, sizeof *grown, _Alignof(Weights));
    if (count) memcpy(grown, rows, count * sizeof *rows);
    weights_free(rows);
    return grown;
}

void weights_free(Weights *rows) { g_aligned_free(rows); }
