/* Partition specs as people write them: "day(ts), bucket(16, id), region". */
#pragma once

#include "iceberg/types/partition_spec.h"

/* The fields get the names and ids that Iceberg's Java library gives those of a new table. */
bool partitions_parse(struct arena *arena, const char *text, const struct schema *schema,
                      struct partition_spec *spec, struct error *err) MUST_CHECK;

/* The reverse, without the void fields that stand for dropped ones. */
void partitions_append(struct buf *out, const struct partition_spec *spec, const struct schema *schema);
