#include "iceberg/table/table_update.h"

#include "iceberg/members.h"
#include "iceberg/table/table_history.h"

static const char *const reserved_properties[] = {
    "format-version",           "uuid",
    "snapshot-count",           "current-snapshot-id",
    "current-snapshot-summary", "current-snapshot-timestamp-ms",
    "current-schema",           "default-partition-spec",
    "default-sort-order",       NULL,
};

bool table_check_format_version(int32_t format_version, struct error *err)
{
    return (format_version >= 1 && format_version <= TABLE_MAX_FORMAT_VERSION) ||
           fail(err, ERR_BAD_REQUEST, "'format-version' %d is not supported: it must be from 1 to %d",
                format_version, TABLE_MAX_FORMAT_VERSION);
}

bool table_add_schema(struct table_draft *table, const struct schema *schema, struct error *err)
{
    struct draft *draft = &table->common;
    if (!schema_check_for_table(schema, table->format_version, err) || !draft_add_schema(draft, schema, err))
        return false;
    if (schema->highest_field_id > table->state.last_column_id) {
        table->state.last_column_id = schema->highest_field_id;
        draft->changed = true;
    }
    return table_draft_remember_schema(table, draft->last_added[SECTION_SCHEMAS].id, schema, err);
}

bool table_add_spec(struct table_draft *table, const struct partition_spec *spec, struct error *err)
{
    struct draft *draft = &table->common;
    if (spec->field_count) {
        const struct schema *schema = table_draft_schema(table, err);
        if (!schema || !partition_spec_check_schema(spec, schema, SPEC_IN_USE, err))
            return false;
    }

    struct numbering numbering;
    const char *fingerprint = partition_spec_fingerprint(draft->arena, spec, err);
    if (!draft_number(draft, SECTION_SPECS, fingerprint, 0, &numbering, err))
        return false;
    if (!numbering.is_new)
        return true;
    if (!partition_spec_check_new(draft->arena, spec, table->format_version, err))
        return false;

    int32_t last_id = partition_spec_last_field_id(spec);
    table->state.last_partition_id = MAX(table->state.last_partition_id, last_id);
    struct buf text = buf_start(draft->arena, err);
    partition_spec_write(&text, spec, numbering.id);
    return draft_add(draft, SECTION_SPECS, (struct entry){numbering.id, .name = fingerprint}, &text);
}

bool table_add_sort_order(struct table_draft *table, const struct sort_order *order, struct error *err)
{
    struct draft *draft = &table->common;
    if (order->field_count) {
        const struct schema *schema = table_draft_schema(table, err);
        if (!schema || !sort_order_check_schema(order, schema, err))
            return false;
    }

    struct numbering numbering;
    const char *fingerprint = sort_order_fingerprint(draft->arena, order, err);
    if (!draft_number(draft, SECTION_SORT_ORDERS, fingerprint, UNSORTED_ORDER_ID + 1, &numbering, err))
        return false;
    if (!numbering.is_new)
        return true;
    if (!sort_order_check_new(order, err))
        return false;

    if (!order->field_count)
        draft->last_added[SECTION_SORT_ORDERS].id = numbering.id = UNSORTED_ORDER_ID;
    struct buf text = buf_start(draft->arena, err);
    sort_order_write(&text, order, numbering.id);
    return draft_add(draft, SECTION_SORT_ORDERS, (struct entry){numbering.id, .name = fingerprint}, &text);
}

bool table_set_properties(struct table_draft *table, const json_t *object, struct error *err)
{
    return draft_set_properties(&table->common, object, reserved_properties, err);
}

/* Readers. */

static bool read_format_version(struct arena *arena, const json_t *json, struct update *update,
                                struct error *err)
{
    return update_read_number(arena, json, update, err) && table_check_format_version(update->number, err);
}

static bool read_text(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    (void)arena;
    return json_get_string(json, update->kind->member, REQUIRED, &update->text, err);
}

static bool read_snapshot_id(struct arena *arena, const json_t *json, struct update *update,
                             struct error *err)
{
    (void)arena;
    return json_get_int64(json, update->kind->member, REQUIRED, &update->snapshot_id, err);
}

static bool read_ids(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    (void)arena;
    int bits = update->kind->section == SECTION_SNAPSHOTS ? 64 : 32;
    return members_get_integers(json, update->kind->member, REQUIRED, bits, &update->values, err);
}

static bool read_spec(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    json_t *object;
    return json_get_object(json, update->kind->member, REQUIRED, &object, err) &&
           partition_spec_parse(arena, object, OPTIONAL, &update->spec, err);
}

static bool read_sort_order(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    json_t *object;
    return json_get_object(json, update->kind->member, REQUIRED, &object, err) &&
           sort_order_parse(arena, object, OPTIONAL, &update->order, err);
}

static bool read_snapshot(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    json_t *object;
    return json_get_object(json, update->kind->member, REQUIRED, &object, err) &&
           snapshot_parse(arena, object, &update->snapshot, err);
}

static bool read_element(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    json_t *object;
    return json_get_object(json, update->kind->member, REQUIRED, &object, err) &&
           element_parse(arena, update->kind->section, NULL, object, &update->element, err);
}

static bool read_ref(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    const char *name;
    if (!json_get_string(json, update->kind->member, REQUIRED, &name, err) ||
        !snapshot_ref_parse(arena, name, json, &update->ref, err))
        return false;
    update->ref.unknown = (struct slice){0}; /* the other members are the update's */
    return true;
}

/* Appliers. */

static bool upgrade_format_version(struct draft *draft, const struct update *update, struct error *err)
{
    struct table_draft *table = table_of(draft);
    if (update->number < table->format_version)
        return fail(err, ERR_BAD_REQUEST, "Cannot downgrade v%d table to v%d", table->format_version,
                    update->number);
    draft->changed |= update->number > table->format_version;
    table->format_version = update->number;
    return true;
}

static bool add_schema(struct draft *draft, const struct update *update, struct error *err)
{
    return table_add_schema(table_of(draft), update->schema, err);
}

static bool add_spec(struct draft *draft, const struct update *update, struct error *err)
{
    return table_add_spec(table_of(draft), &update->spec, err);
}

static bool add_sort_order(struct draft *draft, const struct update *update, struct error *err)
{
    return table_add_sort_order(table_of(draft), &update->order, err);
}

static bool set_properties(struct draft *draft, const struct update *update, struct error *err)
{
    return table_set_properties(table_of(draft), update->values, err);
}

/* The current schema's id, or the default spec's or order's. */
static int32_t *id_in_use(struct draft *draft, enum section_id section)
{
    struct table_state *state = &table_of(draft)->state;
    if (section == SECTION_SCHEMAS)
        return &state->current_schema_id;
    return section == SECTION_SPECS ? &state->default_spec_id : &state->default_sort_order_id;
}

static bool put_in_use(struct draft *draft, const struct update *update, struct error *err)
{
    int32_t id = update->number, *current = id_in_use(draft, update->kind->section);
    if (!draft_resolve(draft, update->kind->section, &id, err))
        return false;
    if (id != *current) {
        *current = id;
        draft->changed = table_of(draft)->layout_changed = true;
    }
    return true;
}

static bool remove_unused(struct draft *draft, const struct update *update, struct error *err)
{
    enum section_id section = update->kind->section;
    size_t index;
    json_t *item;
    json_array_foreach (update->values, index, item) {
        int32_t id = (int32_t)json_integer_value(item);
        if (id == *id_in_use(draft, section))
            return fail(err, ERR_BAD_REQUEST, "Cannot remove the %s %s, %d",
                        section == SECTION_SCHEMAS ? "current" : "default", section_noun(section), id);
        if (!draft_remove(draft, section, key_of_id(id), err))
            return false;
        draft->changed = true;
    }
    return true;
}

static bool remove_named(struct draft *draft, const struct update *update, struct error *err)
{
    return draft_remove(draft, update->kind->section, key_of_name(update->text), err);
}

static bool set_statistics(struct draft *draft, const struct update *update, struct error *err)
{
    draft->changed = true;
    return draft_remove(draft, update->kind->section, key_of_id(update->element.entry.id), err) &&
           section_draft_add(&draft->sections[update->kind->section], update->element, err);
}

static bool remove_statistics(struct draft *draft, const struct update *update, struct error *err)
{
    return draft_remove(draft, update->kind->section, key_of_id(update->snapshot_id), err);
}

static bool add_encryption_key(struct draft *draft, const struct update *update, struct error *err)
{
    struct section_draft *keys = &draft->sections[SECTION_ENCRYPTION_KEYS];
    size_t position;
    if (!section_draft_find(keys, key_of_name(update->element.entry.name), &position, err))
        return false;
    if (position != NOWHERE)
        return true;
    draft->changed = true;
    return section_draft_add(keys, update->element, err);
}

static const struct update_kind kinds[] = {
    {"assign-uuid", "uuid", update_read_uuid, update_assign_uuid},
    {"upgrade-format-version", "format-version", read_format_version, upgrade_format_version},
    {"set-location", "location", update_read_location, update_set_location},
    {"set-properties", "updates", update_read_properties, set_properties},
    {"remove-properties", "removals", update_read_removals, update_remove_properties},

    {"add-schema", "schema", update_read_schema, add_schema},
    {"set-current-schema", "schema-id", update_read_number, put_in_use, SECTION_SCHEMAS},
    {"remove-schemas", "schema-ids", read_ids, remove_unused, SECTION_SCHEMAS},
    {"add-spec", "spec", read_spec, add_spec},
    {"set-default-spec", "spec-id", update_read_number, put_in_use, SECTION_SPECS},
    {"remove-partition-specs", "spec-ids", read_ids, remove_unused, SECTION_SPECS},
    {"add-sort-order", "sort-order", read_sort_order, add_sort_order},
    {"set-default-sort-order", "sort-order-id", update_read_number, put_in_use, SECTION_SORT_ORDERS},

    {"add-snapshot", "snapshot", read_snapshot, update_add_snapshot},
    {"remove-snapshots", "snapshot-ids", read_ids, update_remove_snapshots, SECTION_SNAPSHOTS},
    {"set-snapshot-ref", "ref-name", read_ref, update_set_snapshot_ref},
    {"remove-snapshot-ref", "ref-name", read_text, remove_named, SECTION_REFS},

    {"set-statistics", "statistics", read_element, set_statistics, SECTION_STATISTICS},
    {"remove-statistics", "snapshot-id", read_snapshot_id, remove_statistics, SECTION_STATISTICS},
    {"set-partition-statistics", "partition-statistics", read_element, set_statistics,
     SECTION_PARTITION_STATISTICS},
    {"remove-partition-statistics", "snapshot-id", read_snapshot_id, remove_statistics,
     SECTION_PARTITION_STATISTICS},

    {"add-encryption-key", "encryption-key", read_element, add_encryption_key, SECTION_ENCRYPTION_KEYS},
    {"remove-encryption-key", "key-id", read_text, remove_named, SECTION_ENCRYPTION_KEYS},
};

const struct updates *table_updates_parse(struct arena *arena, const json_t *request, struct error *err)
{
    return updates_parse(arena, request, "table", kinds, COUNT_OF(kinds), err);
}

int32_t table_updates_first_version(const struct updates *updates)
{
    for (size_t i = 0; i < updates->count; i++)
        if (updates->items[i].kind->apply == upgrade_format_version)
            return updates->items[i].number;
    return TABLE_DEFAULT_FORMAT_VERSION;
}
