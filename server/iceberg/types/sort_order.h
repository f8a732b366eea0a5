/* Sort orders: from JSON and back, and whether one suits a table and its schema. */
#pragma once

#include "base/json/read.h"
#include "iceberg/types/transform.h"

enum {
    UNSORTED_ORDER_ID = 0
};

enum sort_direction {
    ASCENDING,
    DESCENDING,
};

enum null_order {
    NULLS_FIRST,
    NULLS_LAST,
};

struct sort_field {
    int32_t source_id;
    struct transform transform;
    enum sort_direction direction;
    enum null_order null_order;
    struct slice unknown; /* the members that we do not know */
};

struct sort_order {
    int32_t id;
    struct sort_field *fields;
    size_t field_count;
    struct slice unknown;
};

/* The order borrows from the tree. */
bool sort_order_parse(struct arena *arena, const json_t *json, enum presence id_presence,
                      struct sort_order *order, struct error *err) MUST_CHECK;

void sort_order_write(struct buf *out, const struct sort_order *order, int32_t id);

/* Shared by orders with the same fields. */
const char *sort_order_fingerprint(struct arena *arena, const struct sort_order *order, struct error *err)
    MUST_CHECK;

/* What an order needs to join a table: known transforms. */
bool sort_order_check_new(const struct sort_order *order, struct error *err) MUST_CHECK;

bool sort_order_check_schema(const struct sort_order *order, const struct schema *schema, struct error *err)
    MUST_CHECK;
