/* Rows that are listed newest first, each as the management API shows it. */
#pragma once

#include "base/uuid.h"
#include "db/audience.h"

/* A place in that order. */
struct timeline_cursor {
    int64_t at_us;
    struct uuid id;
    int64_t ordinal;
};

struct timeline_range {
    struct timeline_cursor after; /* its id is unset to begin with the newest */
    int64_t limit;
};

struct timeline_row {
    struct timeline_cursor cursor;
    const char *json;
};

struct timeline {
    struct timeline_row *rows;
    struct audience *audiences; /* of each row */
    size_t count;
};
