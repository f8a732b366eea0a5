/* Reading a table's metadata file, in any of the forms that the three format versions allow. */
#include "iceberg/members.h"
#include "iceberg/metadata/document_read.h"
#include "iceberg/table/table_draft.h"
#include "iceberg/table/table_update.h"

#include <inttypes.h>

static const enum section_id table_sections[] = {
    SECTION_SCHEMAS,      SECTION_SPECS,        SECTION_SORT_ORDERS, SECTION_ENCRYPTION_KEYS,
    SECTION_REFS,         SECTION_SNAPSHOTS,    SECTION_STATISTICS,  SECTION_PARTITION_STATISTICS,
    SECTION_SNAPSHOT_LOG, SECTION_METADATA_LOG,
};

static const char *const table_members[] = {
    "format-version",
    "table-uuid",
    "location",
    "last-sequence-number",
    "last-updated-ms",
    "last-column-id",
    "schema",
    "current-schema-id",
    "partition-spec",
    "default-spec-id",
    "last-partition-id",
    "default-sort-order-id",
    "properties",
    "current-snapshot-id",
    "next-row-id",
    NULL,
};

static const struct document_form table_form = {table_sections, COUNT_OF(table_sections), table_members};

static bool read_counters(struct table_draft *table, const json_t *head, struct error *err)
{
    struct table_state *state = &table->state;
    if (!json_get_int32(head, "format-version", REQUIRED, &table->format_version, err) ||
        !table_check_format_version(table->format_version, err))
        return false;

    enum presence since_v2 = table->format_version >= 2 ? REQUIRED : OPTIONAL;
    return members_get_uuid(head, "table-uuid", since_v2, &table->common.uuid, err) &&
           json_get_int64(head, "last-updated-ms", REQUIRED, &state->last_updated_ms, err) &&
           json_get_int32(head, "last-column-id", REQUIRED, &state->last_column_id, err) &&

           (table->format_version < 2 ||
            json_get_int64(head, "last-sequence-number", REQUIRED, &state->last_sequence_number, err)) &&
           (table->format_version < 3 ||
            json_get_int64(head, "next-row-id", REQUIRED, &state->next_row_id, err));
}

/* What an early v1 file has in place of the section: one schema, a spec's bare fields, or nothing. */
static const json_t *early_element(struct arena *arena, const json_t *head, enum section_id section,
                                   struct error *err)
{
    json_t *value;
    if (section == SECTION_SCHEMAS)
        return json_get_object(head, "schema", REQUIRED, &value, err) ? value : NULL;
    if (section == SECTION_SORT_ORDERS)
        return json_adopt(arena, json_pack("{s:i,s:[]}", "order-id", UNSORTED_ORDER_ID, "fields"), err);
    if (!json_get_array(head, "partition-spec", REQUIRED, &value, err))
        return NULL;
    return json_adopt(arena, json_pack("{s:i,s:O}", "spec-id", 0, "fields", value), err);
}

static bool read_current_id(struct table_draft *table, const json_t *head, enum section_id section,
                            const char *key, int32_t *id, struct error *err)
{
    struct draft *draft = &table->common;
    if (table->format_version >= 2 || json_member(head, section_key(section))) {
        size_t position;
        return document_require(head, section, err) && json_get_int32(head, key, REQUIRED, id, err) &&
               (draft_require(draft, section, *id, &position, err) || fail_within(err, "%s", key));
    }

    struct element element;
    const json_t *json = early_element(draft->arena, head, section, err);
    if (!json)
        return false;
    if (!element_parse(draft->arena, section, NULL, json, &element, err))
        return fail_within(err, "%s", section_noun(section));
    *id = (int32_t)element.entry.id;
    return section_draft_add(&draft->sections[section], element, err);
}

static bool read_last_partition_id(struct table_draft *table, const json_t *head, struct error *err)
{
    if (table->format_version >= 2 || json_member(head, "last-partition-id"))
        return json_get_int32(head, "last-partition-id", REQUIRED, &table->state.last_partition_id, err);

    struct draft *draft = &table->common;
    const struct section_draft *specs = &draft->sections[SECTION_SPECS];
    for (size_t position = 0; position < section_draft_end(specs); position++) {
        struct partition_spec spec;
        const json_t *json = json_parse(draft->arena, section_draft_text(specs, position), err);
        if (!json || !partition_spec_parse(draft->arena, json, REQUIRED, &spec, err))
            return false;
        int32_t last_id = partition_spec_last_field_id(&spec);
        table->state.last_partition_id = MAX(table->state.last_partition_id, last_id);
    }
    return true;
}

static bool read_layout(struct table_draft *table, const json_t *head, struct error *err)
{
    struct table_state *state = &table->state;
    return read_current_id(table, head, SECTION_SCHEMAS, "current-schema-id", &state->current_schema_id,
                           err) &&
           read_current_id(table, head, SECTION_SPECS, "default-spec-id", &state->default_spec_id, err) &&
           read_current_id(table, head, SECTION_SORT_ORDERS, "default-sort-order-id",
                           &state->default_sort_order_id, err) &&
           read_last_partition_id(table, head, err);
}

/* Files from before branches have only current-snapshot-id, which then gives main. */
static bool read_current_snapshot(struct table_draft *table, const json_t *head, struct error *err)
{
    struct draft *draft = &table->common;
    struct section_draft *refs = &draft->sections[SECTION_REFS];
    int64_t id = NO_SNAPSHOT_ID;
    size_t position;
    if (!json_get_int64(head, "current-snapshot-id", OPTIONAL, &id, err) ||
        !section_draft_find(refs, key_of_name(MAIN_BRANCH), &position, err))
        return false;

    if (position != NOWHERE) {
        int64_t main_id = section_draft_entry(refs, position)->id;
        return (id == main_id && id != NO_SNAPSHOT_ID) ||
               fail(err, ERR_BAD_REQUEST, "'current-snapshot-id' is %" PRId64 ", but main points at %" PRId64,
                    id, main_id);
    }
    if (id == NO_SNAPSHOT_ID)
        return true;
    struct buf text = buf_start(draft->arena, err);
    snapshot_ref_write(&text, &(struct snapshot_ref){MAIN_BRANCH, REF_BRANCH, id});
    return draft_add(draft, SECTION_REFS, (struct entry){id, .name = MAIN_BRANCH}, &text);
}

static bool check_snapshots(struct table_draft *table, struct error *err)
{
    const struct section_draft *refs = &table->common.sections[SECTION_REFS];
    for (size_t i = 0; i < section_draft_end(refs); i++) {
        const struct entry *ref = section_draft_entry(refs, i);
        size_t position;
        if (!draft_require(&table->common, SECTION_SNAPSHOTS, ref->id, &position, err))
            return fail_within(err, "ref '%.200s'", ref->name);
    }

    int64_t highest = table_draft_highest_sequence_number(table);
    return highest <= table->state.last_sequence_number ||
           fail(err, ERR_BAD_REQUEST,
                "'last-sequence-number' is %" PRId64 ", but must be at least %" PRId64
                ", as the snapshots have it",
                table->state.last_sequence_number, highest);
}

static bool same_text(const struct section *a, const struct section *b)
{
    return slice_equals((struct slice){a->text, section_size(a)}, (struct slice){b->text, section_size(b)});
}

static bool same_layout(const struct table_metadata *a, const struct table_metadata *b)
{
    return a->state.current_schema_id == b->state.current_schema_id &&
           a->state.default_spec_id == b->state.default_spec_id &&
           a->state.default_sort_order_id == b->state.default_sort_order_id &&
           same_text(&a->sections[SECTION_SCHEMAS], &b->sections[SECTION_SCHEMAS]) &&
           same_text(&a->sections[SECTION_SPECS], &b->sections[SECTION_SPECS]) &&
           same_text(&a->sections[SECTION_SORT_ORDERS], &b->sections[SECTION_SORT_ORDERS]);
}

const struct table_metadata *table_metadata_parse(struct arena *arena, struct arena *scratch,
                                                  struct slice text, const struct table_metadata *earlier,
                                                  struct error *err)
{
    SCOPED(arena_free) struct arena *work = arena_new_scratch(scratch, err);
    if (!work)
        return NULL;
    struct table_draft table;
    table_draft_start(&table, work, NULL, NULL);

    const json_t *head =
        document_read(&table.common, &table_form, text, earlier ? earlier->sections : NULL, err);
    if (!head || !read_counters(&table, head, err) || !read_layout(&table, head, err) ||
        !read_current_snapshot(&table, head, err) || !check_snapshots(&table, err) ||
        !table_draft_check_logs(&table, err))
        return NULL;

    const struct table_metadata *metadata = table_draft_write(&table, arena, err);
    if (!metadata || (earlier && same_layout(metadata, earlier)))
        return metadata;
    return table_draft_check_layout(&table, err) ? metadata : NULL;
}
