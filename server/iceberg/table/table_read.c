#include "iceberg/table/table_read.h"

#include "base/json/read.h"
#include "iceberg/metadata/element.h"
#include "iceberg/metadata/snapshot.h"

size_t table_find(const struct table_metadata *table, enum section_id section, int64_t id)
{
    size_t position = table->sections[section].count;
    while (position--)
        if (table->sections[section].entries[position].id == id)
            return position;
    return NOWHERE;
}

int64_t table_ref_snapshot_id(const struct table_metadata *table, const char *name)
{
    const struct section *refs = &table->sections[SECTION_REFS];
    for (size_t i = 0; i < refs->count; i++)
        if (text_equals(refs->entries[i].name, name))
            return refs->entries[i].id;
    return NO_SNAPSHOT_ID;
}

const json_t *table_read_element(struct arena *arena, const struct table_metadata *table,
                                 enum section_id section, size_t position, struct error *err)
{
    return json_parse(arena, section_text_at(&table->sections[section], position), err);
}

const json_t *table_read_by_id(struct arena *arena, const struct table_metadata *table,
                               enum section_id section, int32_t id, struct error *err)
{
    size_t position = table_find(table, section, id);
    if (position != NOWHERE)
        return table_read_element(arena, table, section, position, err);
    error_set(err, ERR_BAD_REQUEST, "the table has no %s with the id %d", section_noun(section), id);
    return NULL;
}

const struct schema *table_read_schema(struct arena *arena, const struct table_metadata *table, int32_t id,
                                       struct error *err)
{
    const json_t *json = table_read_by_id(arena, table, SECTION_SCHEMAS, id, err);
    return json ? schema_parse(arena, json, err) : NULL;
}

bool table_read_snapshot(struct arena *arena, const struct table_metadata *table, size_t position,
                         struct snapshot_outline *outline, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(arena, err);
    const json_t *json =
        scratch ? table_read_element(scratch, table, SECTION_SNAPSHOTS, position, err) : NULL;
    struct snapshot snapshot;
    if (!json || !snapshot_parse(scratch, json, &snapshot, err))
        return false;

    *outline = (struct snapshot_outline){
        .id = snapshot.id,
        .parent_id = snapshot.has_parent ? snapshot.parent_id : NO_SNAPSHOT_ID,
        .schema_id = snapshot.has_schema_id ? snapshot.schema_id : table->state.current_schema_id,
        .is_append = snapshot_has_operation(&snapshot, "append"),
        .file_count = snapshot_count(&snapshot, "total-data-files", UNKNOWN_COUNT),
    };
    if (outline->file_count != UNKNOWN_COUNT)
        outline->file_count += snapshot_count(&snapshot, "total-delete-files", 0);
    for (size_t i = 0; i < snapshot.manifests.count; i++) {
        const char *path = arena_strdup(arena, snapshot.manifests.items[i], err);
        if (!path || !array_append(arena, &outline->manifests, path, err))
            return false;
    }
    return !snapshot.manifest_list ||
           (outline->manifest_list = arena_strdup(arena, snapshot.manifest_list, err));
}

bool table_read_ref(struct arena *arena, const struct table_metadata *table, const char *name,
                    struct snapshot_ref *ref, struct error *err)
{
    const struct section *refs = &table->sections[SECTION_REFS];
    for (size_t i = 0; i < refs->count; i++)
        if (text_equals(refs->entries[i].name, name))
            return snapshot_ref_load(arena, name, section_text_at(refs, i), ref, err);
    return true;
}

bool table_index_snapshots(struct arena *arena, const struct table_metadata *table, struct map *positions,
                           struct error *err)
{
    const struct section *snapshots = &table->sections[SECTION_SNAPSHOTS];
    for (size_t i = 0; i < snapshots->count; i++) {
        size_t *place = map_place(arena, positions, key_of_id(snapshots->entries[i].id), err);
        if (!place)
            return false;
        *place = i;
    }
    return true;
}

static struct slice text_of(const struct table_metadata *table, enum section_id section, int64_t id)
{
    size_t position = table_find(table, section, id);
    return position == NOWHERE ? slice_of("") : section_text_at(&table->sections[section], position);
}

/* Schemas and specs are compared by their text, since an id can be reused after a register or a removal. */
bool table_has_same_shape(const struct table_metadata *a, const struct table_metadata *b)
{
    return a->format_version == b->format_version &&
           a->state.current_schema_id == b->state.current_schema_id &&
           a->state.last_column_id == b->state.last_column_id &&
           a->state.default_spec_id == b->state.default_spec_id &&
           slice_equals(text_of(a, SECTION_SCHEMAS, a->state.current_schema_id),
                        text_of(b, SECTION_SCHEMAS, b->state.current_schema_id)) &&
           slice_equals(text_of(a, SECTION_SPECS, a->state.default_spec_id),
                        text_of(b, SECTION_SPECS, b->state.default_spec_id)) &&
           (a->uuid && b->uuid ? text_equals(a->uuid, b->uuid) : a->uuid == b->uuid);
}

bool table_descends_from(const struct table_metadata *table, int64_t head_id, int64_t ancestor_id)
{
    const struct section *snapshots = &table->sections[SECTION_SNAPSHOTS];
    /* Counted, because nothing keeps a file from having parents that go in a circle. */
    for (size_t steps = 0; head_id != ancestor_id; steps++) {
        size_t position = table_find(table, SECTION_SNAPSHOTS, head_id);
        if (position == NOWHERE || steps == snapshots->count)
            return false;
        head_id = snapshots->entries[position].parent_id;
    }
    return true;
}

bool table_read_sort_order(struct arena *arena, const struct table_metadata *table, struct sort_order *order,
                           struct error *err)
{
    int32_t id = table->state.default_sort_order_id;
    if (id == UNSORTED_ORDER_ID)
        return true;
    const json_t *json = table_read_by_id(arena, table, SECTION_SORT_ORDERS, id, err);
    return json && sort_order_parse(arena, json, REQUIRED, order, err);
}
