/* What a change takes from outside, since this layer reads no clock and makes no UUIDs. */
#pragma once

#include "base/uuid.h"

struct stamp {
    int64_t now_ms;
    struct uuid new_uuid;      /* for a new table or view that assigns none, or an old table that has none */
    const char *base_location; /* the base's metadata file, for metadata-log; NULL without a base */
};
