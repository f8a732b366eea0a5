/* The end of a commit or a create: what follows from the updates as a whole. */
#include "base/json/write.h"
#include "iceberg/table/table_draft.h"

enum {
    DEFAULT_PREVIOUS_VERSIONS = 100
};

/* A snapshot that was added, made current and superseded within one commit was never current to a reader. */
static bool drop_intermediate_entries(struct table_draft *table, struct error *err)
{
    struct section_draft *log = &table->common.sections[SECTION_SNAPSHOT_LOG];
    struct section_draft *snapshots = &table->common.sections[SECTION_SNAPSHOTS];
    int64_t current;
    if (!table_draft_current_snapshot(table, &current, err))
        return false;

    for (size_t position = log->base.count; position < section_draft_end(log); position++) {
        int64_t id = section_draft_entry(log, position)->id;
        size_t snapshot = NOWHERE;
        if (id != current && !section_draft_find(snapshots, key_of_id(id), &snapshot, err))
            return false;
        if (snapshot != NOWHERE && section_draft_is_added(snapshots, snapshot) &&
            !section_draft_remove(log, position, err))
            return false;
    }
    return true;
}

static bool log_previous_file(struct table_draft *table, struct error *err)
{
    struct draft *draft = &table->common;
    int32_t limit = DEFAULT_PREVIOUS_VERSIONS;
    if (!properties_get_int32(properties_draft_settle(&draft->properties),
                              "write.metadata.previous-versions-max", &limit, err))
        return false;
    if (!table->base || !draft->stamp->base_location)
        return true;

    struct entry entry = {.timestamp_ms = table->base->state.last_updated_ms,
                          .name = draft->stamp->base_location};
    struct buf text = buf_start(draft->arena, err);
    json_open_object(&text, NULL);
    json_write_int(&text, "timestamp-ms", entry.timestamp_ms);
    json_write_string(&text, "metadata-file", entry.name);
    json_close_object(&text);
    if (!draft_add(draft, SECTION_METADATA_LOG, entry, &text))
        return false;

    struct section_draft *log = &draft->sections[SECTION_METADATA_LOG];
    for (size_t oldest = 0; log->live_count > (size_t)MAX(limit, 1); oldest++)
        if (!section_draft_remove(log, oldest, err))
            return false;
    return true;
}

/*
 * A snapshot without a parent may reuse a sequence number, as when two writers replace a table at once.
 * But the newest snapshot must not come before one that stays, whose deletes would then apply to it.
 */
static bool check_newest_snapshot(const struct table_draft *table, struct error *err)
{
    const struct section_draft *snapshots = &table->common.sections[SECTION_SNAPSHOTS];
    if (!snapshots->added.count)
        return true;

    int64_t newest = section_draft_entry(snapshots, section_draft_end(snapshots) - 1)->sequence_number;
    if (newest == table->state.last_sequence_number || newest >= table_draft_highest_sequence_number(table))
        return true;
    return table_fail_stale_sequence_number(table, newest, err);
}

const struct table_metadata *table_draft_finish(struct table_draft *table, struct arena *arena,
                                                struct error *err)
{
    struct draft *draft = &table->common;
    if (!draft->changed)
        return table->base;
    if (!draft->uuid)
        draft->uuid = draft->stamp->new_uuid.text;

    bool ok =
        (!table->layout_changed || table_draft_check_layout(table, err)) &&
        check_newest_snapshot(table, err) && drop_intermediate_entries(table, err) &&
        (!table->snapshots_removed || draft_cut_log(draft, SECTION_SNAPSHOT_LOG, SECTION_SNAPSHOTS, err)) &&
        log_previous_file(table, err) && table_draft_check_logs(table, err);
    return ok ? table_draft_write(table, arena, err) : NULL;
}
