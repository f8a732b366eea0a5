/* The records of an Avro file, one after another. One thread uses a reader at a time. */
#pragma once

#include "formats/avro/container.h"
#include "formats/avro/datum.h"

struct records;

/*
 * Lives as long as the arena, and borrows the container. A fault in the file is ERR_BAD_REQUEST, and blocks
 * that expand to more than `max_len` bytes together are ERR_TOO_LARGE.
 */
struct records *records_open(struct arena *arena, struct container *container, size_t max_len,
                             enum fixed_form form, struct error *err) MUST_CHECK;

/* The record lasts until the next call, and has no shape at the end. After a failure, ask no further. */
bool records_next(struct records *records, struct datum *record, struct error *err) MUST_CHECK;
