/* Files as the database records them: by 64-bit digests. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct digests {
    int64_t *items;
    size_t count;
    size_t capacity;
};
