#include "manifests.h"

struct test_table *partitioned_table(struct arena *arena, int format_version)
{
    struct error err;
    struct test_table *table = arena_make(arena, struct test_table, &err);
    assert_ok(table, err);
    struct slice request =
        text_of(arena, "{'schema':%s,'partition-spec':{'fields':[%s]},'properties':{'format-version':'%d'}}",
                STRUCT(USUAL_FIELDS), PARTITION("id", "identity", 1), format_version);
    table->arena = arena;
    table->metadata = table_create(arena, arena, tree_of(arena, request), "file:/t", &test_stamp, &err);
    assert_ok(table->metadata, err);
    const struct schema *schema = table_read_schema(arena, table->metadata, 0, &err);
    assert_ok(schema &&
                  table_read_partitioning(arena, table->metadata, schema, 0, &table->partitioning, &err),
              err);
    table->format = (struct manifest_format){format_version, schema, &table->partitioning};
    return table;
}

struct manifest_row data_row(const struct test_table *table, const char *path, int64_t id, int64_t rows)
{
    struct error err;
    struct cell cell = {.is_known = true, .value.integer = id};
    struct manifest_row row = {manifest_entry_start("parquet", rows),
                               arena_copy(table->arena, &cell, sizeof cell, &err)};
    assert_ok(row.cells, err);
    row.entry.path = path;
    row.entry.size = 100;
    row.entry.snapshot_id = 1;
    return row;
}

void set_bounds(const struct test_table *table, struct manifest_row *row, int32_t field_id,
                struct slice lower, struct slice upper)
{
    struct error err;
    struct buf packed = buf_start(table->arena, &err);
    struct column_stats stats = column_stats_start(field_id);
    stats.counts[COUNT_VALUES] = row->entry.record_count;
    stats.counts[COUNT_NULLS] = 0;
    stats.bounds[BOUND_LOWER] = lower;
    stats.bounds[BOUND_UPPER] = upper;
    column_stats_pack(&packed, &stats);
    assert_ok(buf_finish_slice(&packed, &row->entry.stats), err);
}

const struct manifest *must_read_manifest(struct arena *arena, struct slice bytes)
{
    struct error err;
    const struct manifest *manifest = manifest_read(arena, arena, bytes, SIZE_MAX, &err);
    assert_ok(manifest, err);
    return manifest;
}

struct stored_manifest store_manifest(const struct test_table *table, const char *path, int64_t number,
                                      const struct manifest_row *rows, size_t count)
{
    struct error err;
    struct stored_manifest stored;
    assert_ok(manifest_write(table->arena, table->arena, &table->format, rows, count, &stored.bytes,
                             &stored.listed, &err),
              err);
    stored.content = must_read_manifest(table->arena, stored.bytes);
    stored.listed.path = path;
    stored.listed.added_snapshot_id = number;
    stored.listed.sequence_number = stored.listed.min_sequence_number = number;
    return stored;
}
