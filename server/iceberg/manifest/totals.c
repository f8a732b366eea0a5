#include "iceberg/manifest/totals.h"

#include "iceberg/metadata/snapshot.h"

const struct measure_keys measure_keys[MEASURE_COUNT] = {
    {"added-data-files", "deleted-data-files", "total-data-files"},
    {"added-records", "deleted-records", "total-records"},
    {"added-files-size", "removed-files-size", "total-files-size"},
    {"added-delete-files", "removed-delete-files", "total-delete-files"},
    {"added-position-deletes", "removed-position-deletes", "total-position-deletes"},
    {"added-equality-deletes", "removed-equality-deletes", "total-equality-deletes"},
};

int64_t count_sum(int64_t a, int64_t b)
{
    int64_t sum;
    if (a < 0 || b < 0)
        return UNKNOWN_COUNT;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static void add_to(int64_t *sum, int64_t count)
{
    *sum = count_sum(*sum, count);
}

struct totals totals_unknown(void)
{
    struct totals totals;
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
        totals.of[measure] = UNKNOWN_COUNT;
    return totals;
}

void totals_add(struct totals *totals, const struct totals *more)
{
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
        add_to(&totals->of[measure], more->of[measure]);
}

void totals_add_file(struct totals *totals, const struct manifest_entry *entry)
{
    static const enum measure rows_count_as[] = {
        [CONTENT_DATA] = MEASURE_RECORDS, MEASURE_POSITION_DELETES, MEASURE_EQUALITY_DELETES};
    add_to(&totals->of[entry->content == CONTENT_DATA ? MEASURE_DATA_FILES : MEASURE_DELETE_FILES], 1);
    add_to(&totals->of[rows_count_as[entry->content]], entry->record_count);
    add_to(&totals->of[MEASURE_BYTES], entry_is_deletion_vector(entry) ? entry->content_size : entry->size);
}

bool totals_read(struct arena *scratch, const struct table_metadata *table, int64_t snapshot_id,
                 struct totals *totals, struct error *err)
{
    size_t position = table_find(table, SECTION_SNAPSHOTS, snapshot_id);
    const json_t *json = table_read_element(scratch, table, SECTION_SNAPSHOTS, position, err);
    struct snapshot snapshot;
    if (!json || !snapshot_parse(scratch, json, &snapshot, err))
        return false;
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
        totals->of[measure] = snapshot_count(&snapshot, measure_keys[measure].total, UNKNOWN_COUNT);
    return true;
}

bool totals_agree(const struct totals *totals, const struct manifest_list *list)
{
    struct {
        int64_t files, rows;
    } data = {0}, deletes = {0};
    for (size_t i = 0; i < list->files.count; i++) {
        const struct manifest_file *file = &list->files.items[i];
        add_to(file->holds_deletes ? &deletes.files : &data.files, manifest_file_live_count(file));
        add_to(file->holds_deletes ? &deletes.rows : &data.rows,
               count_sum(file->row_counts[ENTRY_ADDED], file->row_counts[ENTRY_EXISTING]));
    }

    /* Writers leave out the totals of the kinds of delete that they do not write. */
    const int64_t *said = totals->of;
    int64_t deleted_rows =
        count_sum(MAX(said[MEASURE_POSITION_DELETES], 0), MAX(said[MEASURE_EQUALITY_DELETES], 0));
    return data.files != UNKNOWN_COUNT && data.files == said[MEASURE_DATA_FILES] &&
           data.rows != UNKNOWN_COUNT && data.rows == said[MEASURE_RECORDS] &&
           deletes.files == MAX(said[MEASURE_DELETE_FILES], 0) && deletes.rows == deleted_rows;
}

struct manifest_tally manifest_tally(const struct manifest *manifest)
{
    struct manifest_tally tally = {manifest->length, manifest->spec_id};
    for (size_t i = 0; i < manifest->entries.count; i++) {
        const struct manifest_entry *entry = &manifest->entries.items[i];
        tally.entry_counts[entry->status]++;
        add_to(&tally.row_counts[entry->status], MAX(entry->record_count, 0));
        if (entry->status != ENTRY_DELETED)
            totals_add_file(&tally.live, entry);
    }
    return tally;
}

void manifest_file_correct(struct manifest_file *file, const struct manifest_tally *tally)
{
    if (file->length == UNKNOWN_COUNT)
        file->spec_id = tally->spec_id;
    file->length = tally->length;
    memcpy(file->entry_counts, tally->entry_counts, sizeof file->entry_counts);
    memcpy(file->row_counts, tally->row_counts, sizeof file->row_counts);
}
