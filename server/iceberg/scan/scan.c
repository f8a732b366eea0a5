#include "iceberg/scan/scan.h"

#include "base/json/write.h"
#include "iceberg/scan/delete_index.h"
#include "iceberg/scan/extent.h"
#include "iceberg/scan/projection.h"

/* A spec, and what was found of the last partition met in it, since neighbours tend to share theirs. */
struct layout {
    struct partitioning partitioning;
    const struct projection *projection;
    struct cell *cells;
    bool is_admitted;
    struct buf json, key, residual;
};

struct scan {
    struct arena *arena;
    const struct table_metadata *table;
    const struct scan_request *request;
    const struct schema *current_schema;
    size_t page_size;
    struct map layout_positions;
    ARRAY(struct layout *) layouts;

    struct delete_index deletes;
    size_t *references; /* for each of those, its place in `delete_files` plus 1; NULL until it is sealed */
    size_t reference_count;
    struct positions found;
    struct buf page, delete_files, key_stats;
    bool has_tasks;
};

struct scan *scan_new(struct arena *arena, const struct table_metadata *table,
                      const struct scan_request *request, size_t page_size, struct error *err)
{
    struct scan *scan = arena_make(arena, struct scan, err);
    if (!scan)
        return NULL;
    *scan = (struct scan){arena,
                          table,
                          request,
                          request->schema,
                          page_size,
                          .page = buf_start(arena, err),
                          .delete_files = buf_start(arena, err),
                          .key_stats = buf_start(arena, err)};
    json_open_object(&scan->page, NULL);
    json_open_array(&scan->page, "file-scan-tasks");
    json_open_array(&scan->delete_files, NULL);
    int32_t current_id = table->state.current_schema_id;
    if (request->pins.schema_id != current_id)
        scan->current_schema = table_read_schema(arena, table, current_id, err);
    return scan->current_schema && !scan->page.failed && !scan->delete_files.failed ? scan : NULL;
}

static struct layout *find_layout(struct scan *scan, int32_t spec_id, struct error *err)
{
    struct arena *arena = scan->arena;
    size_t *place = map_place(arena, &scan->layout_positions, key_of_id(spec_id), err);
    if (!place || *place != NOWHERE)
        return place ? scan->layouts.items[*place] : NULL;

    struct layout *layout = arena_make(arena, struct layout, err);
    if (!layout ||
        !table_read_partitioning(arena, scan->table, scan->current_schema, spec_id, &layout->partitioning,
                                 err) ||
        !(layout->projection = projection_new(arena, scan->request->filter, &layout->partitioning, err)) ||
        !(layout->cells = arena_array(arena, struct cell, layout->partitioning.spec.field_count, err)) ||
        !array_append(arena, &scan->layouts, layout, err))
        return NULL;
    layout->json = layout->key = layout->residual = buf_start(arena, err);
    *place = scan->layouts.count - 1;
    return layout;
}

bool scan_admits(struct scan *scan, const struct manifest_file *file, bool *admits, struct error *err)
{
    const struct layout *layout = file->summaries ? find_layout(scan, file->spec_id, err) : NULL;
    *admits = layout ? projection_admits_manifest(layout->projection, file)
                     : scan->request->filter->test.operation != NEVER;
    return layout || !file->summaries;
}

/* One pass through a manifest. */
struct pass {
    struct scan *scan;
    const struct scan_source *source;
    const struct manifest *manifest;
    struct layout *layout;
    const struct manifest_entry *previous; /* whose partition the layout holds */
};

static bool pass_start(struct pass *pass, struct error *err)
{
    const struct manifest_file *file = &pass->source->file;
    int32_t spec_id = file->length == UNKNOWN_COUNT ? pass->manifest->spec_id : file->spec_id;
    return (pass->layout = find_layout(pass->scan, spec_id, err)) != NULL;
}

static bool shares_partition(const struct pass *pass, const struct manifest_entry *entry)
{
    for (size_t i = 0; pass->previous && i < pass->manifest->partition_ids.count; i++) {
        struct slice a = pass->previous->partition[i], b = entry->partition[i];
        if (a.data && b.data ? !slice_equals(a, b) : a.data != b.data)
            return false;
    }
    return pass->previous != NULL;
}

static bool enter_partition(struct pass *pass, const struct manifest_entry *entry, struct error *err)
{
    struct layout *layout = pass->layout;
    if (shares_partition(pass, entry))
        return true;
    pass->previous = entry;
    if (!partition_read(&layout->partitioning, pass->manifest, entry, layout->cells, err))
        return false;
    layout->is_admitted = projection_admits_partition(layout->projection, layout->cells);
    layout->json.len = layout->key.len = layout->residual.len = 0;
    return true;
}

static bool is_in_scan(const struct pass *pass, const struct manifest_entry *entry)
{
    if (!pass->scan->request->is_incremental)
        return entry->status != ENTRY_DELETED;
    int64_t added_by =
        entry->snapshot_id == INHERITED ? pass->source->file.added_snapshot_id : entry->snapshot_id;
    return entry->status == ENTRY_ADDED && added_by == pass->source->snapshot_id;
}

/* An equality delete file may have columns beside its keys, which say nothing of the rows that go. */
static struct slice stats_that_count(struct scan *scan, const struct manifest_entry *entry)
{
    if (entry->content != CONTENT_EQUALITY_DELETES)
        return entry->stats;
    struct column_stats stats;
    scan->key_stats.len = 0;
    for (struct slice rest = entry->stats; column_stats_next(&rest, &stats);)
        if (entry_has_key(entry, stats.id))
            column_stats_pack(&scan->key_stats, &stats);
    return (struct slice){scan->key_stats.data, scan->key_stats.failed ? 0 : scan->key_stats.len};
}

static bool might_have_rows(struct scan *scan, const struct manifest_entry *entry)
{
    const struct filter *filter = scan->request->filter;
    return filter->test.operation == ALWAYS || entry->record_count < 0 ||
           (entry->record_count && filter_might_match(filter, stats_that_count(scan, entry)));
}

static void write_partition(const struct scan *scan, struct layout *layout)
{
    if (scan->request->avoids_nulls && partition_has_null(&layout->partitioning, layout->cells))
        buf_append_text(&layout->json, "[]");
    else
        partition_write(&layout->json, NULL, &layout->partitioning, layout->cells);
}

/* Leaves `file->entry` NULL if the entry is not wanted. The file borrows from the layout. */
static bool examine(struct pass *pass, const struct manifest_entry *entry, struct scanned_file *file,
                    struct error *err)
{
    const struct manifest_file *listed = &pass->source->file;
    struct layout *layout = pass->layout;
    *file = (struct scanned_file){0};
    if (!is_in_scan(pass, entry))
        return true;
    if ((entry->content != CONTENT_DATA) != listed->holds_deletes)
        return fail(err, ERR_BAD_REQUEST, "the content of %s is not that of its manifest", entry->path);
    if (entry->sequence_number == INHERITED && entry->status != ENTRY_ADDED && listed->sequence_number)
        return fail(err, ERR_BAD_REQUEST, "%s has no sequence number", entry->path);
    if (!enter_partition(pass, entry, err))
        return false;
    if (!layout->is_admitted || !might_have_rows(pass->scan, entry))
        return true;

    if (!layout->json.len) {
        write_partition(pass->scan, layout);
        partition_append_key(&layout->key, &layout->partitioning, layout->cells);
        projection_write_residual(&layout->residual, NULL, layout->projection, layout->cells);
    }
    *file = (struct scanned_file){
        .entry = entry,
        .partitioning = &layout->partitioning,
        .sequence_number =
            entry->sequence_number == INHERITED ? listed->sequence_number : entry->sequence_number,
        .first_row_id =
            listed->first_row_id == NO_ROW_ID || listed->holds_deletes ? NO_ROW_ID : entry->first_row_id,
        .partition_json = {layout->json.data, layout->json.len},
        .partition_key = {layout->key.data, layout->key.len},
    };
    if (listed->first_row_id != NO_ROW_ID && !listed->holds_deletes && entry->first_row_id == INHERITED &&
        __builtin_add_overflow(listed->first_row_id, entry->rows_before, &file->first_row_id))
        return fail(err, ERR_BAD_REQUEST, "the row ids of %s do not fit in 64 bits", entry->path);
    return !layout->json.failed && !layout->key.failed && !layout->residual.failed;
}

static bool keep_slice(struct arena *arena, struct slice *slice, struct error *err)
{
    return (slice->data = arena_copy(arena, slice->data, slice->len, err)) != NULL;
}

bool scan_add_deletes(struct scan *scan, const struct scan_source *source, const struct manifest *manifest,
                      struct error *err)
{
    struct pass pass = {scan, source, manifest};
    if (!pass_start(&pass, err))
        return false;
    for (size_t i = 0; i < manifest->entries.count; i++) {
        struct scanned_file file;
        if (!examine(&pass, &manifest->entries.items[i], &file, err) ||
            (file.entry && !(keep_slice(scan->arena, &file.partition_json, err) &&
                             keep_slice(scan->arena, &file.partition_key, err) &&
                             array_append(scan->arena, &scan->deletes.files, file, err))))
            return false;
    }
    return true;
}

/* A page lists the delete files that its own tasks refer to. */
static void write_references(struct scan *scan)
{
    json_open_array(&scan->page, "delete-file-references");
    for (size_t i = 0; i < scan->found.count; i++) {
        size_t position = scan->found.items[i];
        if (!scan->references[position]) {
            scan->references[position] = ++scan->reference_count;
            scanned_file_write(&scan->delete_files, NULL, &scan->deletes.files.items[position],
                               &scan->request->stats_fields);
        }
        json_write_int(&scan->page, NULL, (int64_t)scan->references[position] - 1);
    }
    json_close_array(&scan->page);
}

static bool write_task(struct scan *scan, const struct layout *layout, const struct scanned_file *file,
                       struct error *err)
{
    struct buf *page = &scan->page;
    if (!delete_index_find(scan->arena, &scan->deletes, scan->current_schema, file, &scan->found, err))
        return false;
    json_open_object(page, NULL);
    scanned_file_write(page, "data-file", file, &scan->request->stats_fields);
    if (scan->found.count)
        write_references(scan);
    json_write_raw(page, "residual-filter", (struct slice){layout->residual.data, layout->residual.len});
    json_close_object(page);
    scan->has_tasks = true;
    return !page->failed && !scan->delete_files.failed;
}

bool scan_add_data(struct scan *scan, const struct scan_source *source, const struct manifest *manifest,
                   size_t *position, struct error *err)
{
    struct pass pass = {scan, source, manifest};
    if (!pass_start(&pass, err) ||
        (!scan->references &&
         !(delete_index_seal(scan->arena, &scan->deletes, err) &&
           (scan->references = arena_array(scan->arena, size_t, scan->deletes.files.count, err)))))
        return false;

    for (; *position < manifest->entries.count; ++*position) {
        struct scanned_file file;
        if (!examine(&pass, &manifest->entries.items[*position], &file, err))
            return false;
        if (!file.entry)
            continue;
        /* Delete files do not count, or each task that shares many would get a page of its own. */
        if (scan->has_tasks && scan->page.len >= scan->page_size)
            break;
        if (!write_task(scan, pass.layout, &file, err))
            return false;
    }
    return true;
}

struct buf *scan_finish(struct scan *scan)
{
    json_close_array(&scan->page);
    json_close_array(&scan->delete_files);
    scan->page.failed |= scan->delete_files.failed || scan->key_stats.failed;
    json_write_raw(&scan->page, "delete-files",
                   (struct slice){scan->delete_files.data, scan->delete_files.len});
    return &scan->page;
}
