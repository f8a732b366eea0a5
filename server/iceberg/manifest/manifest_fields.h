/*
 * Reading the fields of a manifest's or manifest list's records, by id.
 *
 * Like a struct buf, a reading remembers its first failure, so a run of calls needs one check.
 */
#pragma once

#include "base/json/read.h"
#include "formats/avro/records.h"

struct field_reading {
    struct arena *arena; /* for what is kept */
    struct error *err;
    bool failed;
};

/* Records that a field is missing or not as the specification has it. */
void reading_reject(struct field_reading *reading, int32_t id);

/* The first gives `fallback` for a null. */
int64_t read_optional_number(struct field_reading *reading, struct datum record, int32_t id,
                             int64_t fallback);
int64_t read_number(struct field_reading *reading, struct datum record, int32_t id);

/* Each gives a copy, or no data for a null. Text is UTF-8 without NUL. */
struct slice read_bytes(struct field_reading *reading, struct datum record, int32_t id);
const char *read_text(struct field_reading *reading, struct datum record, int32_t id, enum presence presence);

/* An array, or a null, which has no items. */
struct datum read_array(struct field_reading *reading, struct datum record, int32_t id);

/* Zeroed room for what is kept. NULL after a failure. */
void *reading_allocate(struct field_reading *reading, size_t count, size_t size);
