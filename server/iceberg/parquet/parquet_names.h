/* Which of a table's fields a Parquet column's name stands for, alike for matching and for extending. */
#pragma once

#include "formats/parquet/parquet.h"
#include "iceberg/types/schema.h"

/* Sets ERR_BAD_REQUEST with the column's path before the message, and is false. */
#define refuse_column(node, err, ...) \
    (error_set(err, ERR_BAD_REQUEST, __VA_ARGS__), fail_in_column(node, err))

/*
 * For each of a struct's children, the position of its field in `type`, or NOWHERE; in `scratch`. The exact
 * spelling wins. Then come other letter cases, and then the escaped names that Iceberg's writers store. A
 * name that fits several fields alike is refused.
 */
const size_t *parquet_pair_by_name(struct arena *scratch, const struct parquet_node *node,
                                   const struct type *type, struct error *err) MUST_CHECK;

/* What pandas writes for an index that has no name, such as the row numbers that a filter leaves. */
bool parquet_is_unnamed_index(const struct parquet_node *node);
