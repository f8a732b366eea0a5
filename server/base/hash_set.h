/*
 * A set of 64-bit hashes, for collections too large to keep by name. A zeroed one is empty.
 *
 * It may claim to hold something that it does not, so it suits only questions where that errs on the safe
 * side.
 */
#pragma once

#include "base/arena.h"

#include <stdint.h>

struct hash_set {
    struct arena *arena; /* its own, replaced as it grows */
    uint64_t *slots;
    size_t count;
    size_t capacity; /* a power of two */
};

/* Its memory counts against the budget of `sibling`. */
bool hash_set_add(struct hash_set *set, const struct arena *sibling, uint64_t hash, struct error *err)
    MUST_CHECK;
bool hash_set_has(const struct hash_set *set, uint64_t hash);

void hash_set_free(struct hash_set *set);
#define hash_set_free_scoped hash_set_free
