#include "iceberg/scan/row_count.h"

#include "iceberg/manifest/inheritance.h"
#include "iceberg/scan/delete_index.h"

/* A spec, and room for the partition of one file. */
struct layout {
    struct partitioning partitioning;
    struct cell *cells;
    struct buf key;
};

struct row_counter {
    struct arena *arena;
    const struct table_metadata *table;
    const struct schema *schema;
    ARRAY(struct layout *) layouts;
    struct delete_index deletes;
    bool is_sealed;
    struct positions found;
};

struct row_counter *row_counter_new(struct arena *arena, const struct table_metadata *table,
                                    struct error *err)
{
    const struct schema *schema = table_read_schema(arena, table, table->state.current_schema_id, err);
    struct row_counter *counter = schema ? arena_make(arena, struct row_counter, err) : NULL;
    if (counter)
        *counter = (struct row_counter){arena, table, schema};
    return counter;
}

static struct layout *layout_of(struct row_counter *counter, const struct manifest_file *listed,
                                const struct manifest *manifest, struct error *err)
{
    int32_t spec_id = manifest_spec_id(manifest, listed);
    for (size_t i = 0; i < counter->layouts.count; i++)
        if (counter->layouts.items[i]->partitioning.spec.id == spec_id)
            return counter->layouts.items[i];

    struct arena *arena = counter->arena;
    struct layout *layout = arena_make(arena, struct layout, err);
    if (!layout ||
        !table_read_partitioning(arena, counter->table, counter->schema, spec_id, &layout->partitioning, err))
        return NULL;
    layout->key = buf_start(arena, err);
    layout->cells = arena_array(arena, struct cell, layout->partitioning.spec.field_count, err);
    return layout->cells && array_append(arena, &counter->layouts, layout, err) ? layout : NULL;
}

/* The file borrows its partition's key from the layout. */
static bool describe(struct layout *layout, const struct manifest_file *listed,
                     const struct manifest *manifest, const struct manifest_entry *entry,
                     struct scanned_file *file, struct error *err)
{
    if ((entry->content != CONTENT_DATA) != listed->holds_deletes)
        return fail(err, ERR_BAD_REQUEST, "the content of %s is not that of its manifest", entry->path);
    if (!partition_read(&layout->partitioning, manifest, entry, layout->cells, err))
        return false;
    layout->key.len = 0;
    partition_append_key(&layout->key, &layout->partitioning, layout->cells);
    *file = (struct scanned_file){
        .entry = entry,
        .partitioning = &layout->partitioning,
        .sequence_number = entry_sequence_number(entry, listed),
    };
    return buf_finish_slice(&layout->key, &file->partition_key);
}

bool row_counter_add_deletes(struct row_counter *counter, const struct manifest_file *listed,
                             const struct manifest *manifest, struct error *err)
{
    struct layout *layout = layout_of(counter, listed, manifest, err);
    if (!layout)
        return false;
    for (size_t i = 0; i < manifest->entries.count; i++) {
        struct scanned_file file;
        if (manifest->entries.items[i].status == ENTRY_DELETED)
            continue;
        if (!describe(layout, listed, manifest, &manifest->entries.items[i], &file, err))
            return false;
        struct slice *key = &file.partition_key;
        key->data = arena_copy(counter->arena, key->data, key->len, err);
        if (!key->data || !array_append(counter->arena, &counter->deletes.files, file, err))
            return false;
    }
    return true;
}

/*
 * A deletion vector, or a position delete file about this data file alone, removes as many rows as it has
 * records. Two of them may name the same rows, and any other delete file may name none.
 */
static struct row_count count_rows(const struct row_counter *counter, const struct manifest_entry *data)
{
    if (data->record_count < 0)
        return (struct row_count){UNKNOWN_COUNT};
    int64_t surely_deleted = 0;
    bool is_exact = counter->found.count <= 1;
    for (size_t i = 0; i < counter->found.count; i++) {
        const struct manifest_entry *deletes = counter->deletes.files.items[counter->found.items[i]].entry;
        bool is_credible = deletes->record_count >= 0 && deletes->record_count <= data->record_count;
        if (is_credible && entry_referenced_path(deletes).data)
            surely_deleted = MAX(surely_deleted, deletes->record_count);
        else
            is_exact = false;
    }
    int64_t most = data->record_count - surely_deleted;
    return (struct row_count){most, is_exact || !most};
}

bool row_counter_visit(struct row_counter *counter, const struct manifest_file *listed,
                       const struct manifest *manifest, file_visitor *visit, void *context, struct error *err)
{
    struct layout *layout = layout_of(counter, listed, manifest, err);
    if (!layout || (!counter->is_sealed && !delete_index_seal(counter->arena, &counter->deletes, err)))
        return false;
    counter->is_sealed = true;
    for (size_t i = 0; i < manifest->entries.count; i++) {
        const struct manifest_entry *entry = &manifest->entries.items[i];
        struct scanned_file file;
        if (entry->status == ENTRY_DELETED)
            continue;
        if (!describe(layout, listed, manifest, entry, &file, err) ||
            !delete_index_find(counter->arena, &counter->deletes, counter->schema, &file, &counter->found,
                               err) ||
            !visit(context, entry, count_rows(counter, entry), err))
            return false;
    }
    return true;
}
