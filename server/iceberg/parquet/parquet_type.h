/* Which Parquet columns every engine reads rightly as which of Iceberg's types. Refusals name a remedy. */
#pragma once

#include "formats/parquet/parquet.h"
#include "iceberg/types/value.h"

/* The type for a new column, without its fields. A column that has no type becomes a string. */
bool parquet_natural_type(const struct parquet_node *node, struct type *type, struct error *err) MUST_CHECK;

/* Whether the node's values can stay as they are in a column of that type. Its fields are not looked at. */
bool parquet_check_type(const struct parquet_node *node, const struct type *type, struct error *err)
    MUST_CHECK;

/* How a writer of Iceberg would store a type. False for those whose pages differ even without values. */
bool parquet_type_for_nulls(const struct type *type, struct parquet_type *stored) MUST_CHECK;

/*
 * From a statistic's bytes, which the value borrows, in the unit of a type that has passed the check. False
 * if they hold no such value.
 */
bool parquet_read_value(const struct parquet_type *stored, const struct type *type, struct slice bytes,
                        struct value *value) MUST_CHECK;
