// A product of whole numbers. Most factors are small, so they gather in one word before GMP is called.
#pragma once

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t small;
    mpz_ptr large; // a factor too, once it is used
    bool used;
} Product;

// It starts as 1.
static inline Product product_in(mpz_ptr room) { return (Product){1, room, false}; }

static inline void product_times_large(Product *product, mpz_srcptr factor) {
    if (product->used)
        mpz_mul(product->large, product->large, factor);
    else
        mpz_set(product->large, factor);
    product->used = true;
}

static inline void product_times_small(Product *product, uint64_t factor) {
    mp_limb_t before = product->small;
    if (!__builtin_mul_overflow(before, factor, &product->small)) return;
    mpz_t view;
    product_times_large(product, mpz_roinit_n(view, &before, 1));
    product->small = factor;
}

static inline void product_times(Product *product, mpz_srcptr factor) {
    if (mpz_size(factor) > 1)
        product_times_large(product, factor);
    else
        product_times_small(product, mpz_get_ui(factor));
}

static inline void product_add_to(const Product *product, mpz_ptr sum) {
    if (product->used)
        mpz_addmul_ui(sum, product->large, product->small);
    else
        mpz_add_ui(sum, sum, product->small);
}
