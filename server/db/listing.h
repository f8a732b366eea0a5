/* Names in byte order, and the part of them that is asked for. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct listing_range {
    const char *after; /* empty for the beginning */
    int64_t limit;
};

struct listing {
    const char **names;
    size_t count;
};
