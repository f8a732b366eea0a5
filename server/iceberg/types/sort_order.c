#include "iceberg/types/sort_order.h"

#include "iceberg/fingerprint.h"
#include "iceberg/members.h"

static const char *const directions[] = {[ASCENDING] = "asc", [DESCENDING] = "desc"};
static const char *const null_orders[] = {[NULLS_FIRST] = "nulls-first", [NULLS_LAST] = "nulls-last"};

static const char *const order_members[] = {"order-id", "fields", NULL};
static const char *const field_members[] = {
    "transform", "source-id", "source-ids", "direction", "null-order", NULL,
};

static bool read_field(struct arena *arena, const json_t *json, struct sort_field *field, struct error *err)
{
    size_t direction, null_order;
    if (!json_expect_object(json, "a sort field", err) ||
        !transform_parse(arena, json, &field->transform, &field->source_id, err) ||
        !members_get_choice(json, "direction", REQUIRED, directions, COUNT_OF(directions), &direction, err) ||
        !members_get_choice(json, "null-order", REQUIRED, null_orders, COUNT_OF(null_orders), &null_order,
                            err))
        return false;
    field->direction = (enum sort_direction)direction;
    field->null_order = (enum null_order)null_order;
    return members_get_unknown(arena, json, field_members, &field->unknown, err);
}

bool sort_order_parse(struct arena *arena, const json_t *json, enum presence id_presence,
                      struct sort_order *order, struct error *err)
{
    json_t *fields;
    if (!json_expect_object(json, "the sort order", err) ||
        !json_get_array(json, "fields", REQUIRED, &fields, err))
        return false;

    size_t count = json_array_size(fields);
    *order =
        (struct sort_order){.id = count ? UNSORTED_ORDER_ID + 1 : UNSORTED_ORDER_ID, .field_count = count};
    if (!json_get_int32(json, "order-id", id_presence, &order->id, err))
        return false;
    if (count && order->id == UNSORTED_ORDER_ID)
        return fail(err, ERR_BAD_REQUEST, "'order-id' 0 is reserved for the order without fields");
    if (!count && order->id != UNSORTED_ORDER_ID)
        return fail(err, ERR_BAD_REQUEST, "an order without fields must have 'order-id' 0, not %d",
                    order->id);

    order->fields = arena_array(arena, struct sort_field, count, err);
    if (!order->fields)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_field(arena, json_array_get(fields, i), &order->fields[i], err))
            return fail_within(err, "fields[%zu]", i);
    return members_get_unknown(arena, json, order_members, &order->unknown, err);
}

static void write_known_members(struct buf *out, const struct sort_field *field)
{
    json_write_string(out, "transform", field->transform.name);
    json_write_int(out, "source-id", field->source_id);
    json_write_string(out, "direction", directions[field->direction]);
    json_write_string(out, "null-order", null_orders[field->null_order]);
}

void sort_order_write(struct buf *out, const struct sort_order *order, int32_t id)
{
    json_open_object(out, NULL);
    json_write_int(out, "order-id", id);
    json_open_array(out, "fields");
    for (size_t i = 0; i < order->field_count; i++) {
        json_open_object(out, NULL);
        write_known_members(out, &order->fields[i]);
        members_write_unknown(out, order->fields[i].unknown);
        json_close_object(out);
    }
    json_close_array(out);
    members_write_unknown(out, order->unknown);
    json_close_object(out);
}

const char *sort_order_fingerprint(struct arena *arena, const struct sort_order *order, struct error *err)
{
    struct buf description = buf_start(arena, err);
    for (size_t i = 0; i < order->field_count; i++)
        write_known_members(&description, &order->fields[i]);
    return fingerprint_finish(&description);
}

bool sort_order_check_new(const struct sort_order *order, struct error *err)
{
    for (size_t i = 0; i < order->field_count; i++)
        if (!transform_check_known(&order->fields[i].transform, err))
            return fail_within(err, "sort field %zu", i);
    return true;
}

bool sort_order_check_schema(const struct sort_order *order, const struct schema *schema, struct error *err)
{
    for (size_t i = 0; i < order->field_count; i++)
        if (!transform_check_source(&order->fields[i].transform, schema, order->fields[i].source_id, err))
            return fail_within(err, "sort field %zu", i);
    return true;
}
