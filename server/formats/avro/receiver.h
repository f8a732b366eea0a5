/*
 * A datum as a value that Avro C can read into. Its own generic values are slower to fill and to query.
 *
 * It allocates through Avro C, whose allocator never returns NULL here, and keeps its room between records.
 */
#pragma once

#include "formats/avro/datum.h"

#include <avro.h>

/* `schema` is Avro C's form of the shape. */
void receiver_prepare(struct datum *datum, const struct shape *shape, avro_schema_t schema);

avro_value_t receiver_of(struct datum *datum);
