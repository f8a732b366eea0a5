#include "iceberg/manifest/list_audit.h"

#include "iceberg/metadata/snapshot.h"

static bool index_paths(struct arena *arena, const struct manifest_list *list, struct map *paths,
                        struct error *err)
{
    for (size_t i = 0; i < list->files.count; i++)
        if (!map_add(arena, paths, key_of_name(list->files.items[i].path), err))
            return false;
    return true;
}

static bool add_difference(struct arena *arena, struct list_audit *audit, const struct manifest_list *list,
                           const struct manifest_list *other, struct error *err)
{
    struct map paths = {0};
    if (!index_paths(arena, other, &paths, err))
        return false;
    for (size_t i = 0; i < list->files.count; i++) {
        const struct manifest_file *file = &list->files.items[i];
        if (!map_has(&paths, key_of_name(file->path)) && !array_append(arena, &audit->differing, file, err))
            return false;
    }
    return true;
}

static bool add_own_manifests(struct arena *arena, struct list_audit *audit, struct error *err)
{
    const struct manifest_list *list = audit->snapshot.list;
    for (size_t i = 0; i < list->files.count; i++) {
        const struct manifest_file *file = &list->files.items[i];
        bool is_own = file->added_snapshot_id == audit->snapshot.outline->id ||
                      file->added_snapshot_id == NO_SNAPSHOT_ID;
        if (is_own && !array_append(arena, &audit->differing, file, err))
            return false;
    }
    return true;
}

static bool read_summary(struct arena *arena, const struct table_metadata *table, struct list_audit *audit,
                         struct error *err)
{
    size_t position = table_find(table, SECTION_SNAPSHOTS, audit->snapshot.outline->id);
    const json_t *json = table_read_element(arena, table, SECTION_SNAPSHOTS, position, err);
    struct snapshot snapshot;
    if (!json || !snapshot_parse(arena, json, &snapshot, err))
        return false;
    audit->is_compaction = snapshot_has_operation(&snapshot, "replace");
    audit->data.said_added = snapshot_count(&snapshot, "added-data-files", 0);
    audit->data.said_removed = snapshot_count(&snapshot, "deleted-data-files", 0);
    audit->deletes.said_added = snapshot_count(&snapshot, "added-delete-files", 0);
    audit->deletes.said_removed = snapshot_count(&snapshot, "removed-delete-files", 0);
    audit->should_have_files = snapshot_count(&snapshot, "total-data-files", 0) && !audit->data.said_removed;
    return true;
}

bool list_audit_start(struct arena *arena, const struct table_metadata *table,
                      struct listed_snapshot snapshot, const struct listed_snapshot *parent,
                      struct list_audit *audit, struct error *err)
{
    *audit = (struct list_audit){snapshot};
    /* Totals are carried forward, and with them any error. A snapshot that adds none to it is whole. */
    if (parent && snapshot_shortfall(snapshot.outline, snapshot.list) ==
                      snapshot_shortfall(parent->outline, parent->list))
        return true;

    if (!read_summary(arena, table, audit, err) ||
        !(parent ? add_difference(arena, audit, snapshot.list, parent->list, err)
                 : add_own_manifests(arena, audit, err)))
        return false;
    audit->own_count = audit->differing.count;
    if (!parent)
        return true;
    audit->should_have_grown = snapshot.outline->is_append && parent->outline->file_count != UNKNOWN_COUNT &&
                               snapshot.outline->file_count > parent->outline->file_count;
    return add_difference(arena, audit, parent->list, snapshot.list, err);
}

void list_audit_count(struct list_audit *audit, size_t position, const struct manifest *manifest)
{
    const struct manifest_file *listed = audit->differing.items[position];
    struct turnover *turnover = listed->holds_deletes ? &audit->deletes : &audit->data;
    const int64_t *counts = manifest->entry_counts;
    if (position >= audit->own_count) {
        turnover->before += counts[ENTRY_ADDED] + counts[ENTRY_EXISTING];
        return;
    }

    /* Where the list and the entries disagree on a status, either may be right. */
    int64_t live = counts[ENTRY_ADDED] + counts[ENTRY_EXISTING];
    turnover->added += MAX(counts[ENTRY_ADDED], MIN(listed->entry_counts[ENTRY_ADDED], live));
    turnover->kept += MAX(counts[ENTRY_EXISTING], MIN(listed->entry_counts[ENTRY_EXISTING], live));
    turnover->removed += counts[ENTRY_DELETED];
}

static bool lacks_additions(const struct turnover *turnover)
{
    return turnover->said_added && !turnover->added;
}

/* A writer that records no removal at all may just not keep such records, if it had a reason to remove. */
static bool has_lost_files(const struct turnover *turnover, bool may_remove)
{
    int64_t recorded = MAX(turnover->removed, turnover->said_removed);
    return turnover->before - turnover->kept > recorded && (recorded || !may_remove);
}

const char *list_audit_find_gap(const struct list_audit *audit)
{
    const struct turnover *data = &audit->data, *deletes = &audit->deletes;
    if (audit->should_have_files && !audit->snapshot.list->files.count)
        return "it names no manifest";
    if (lacks_additions(data) || lacks_additions(deletes) ||
        (audit->should_have_grown && !data->added && !deletes->added))
        return "it lacks the files that its snapshot added";

    /* Delete files are written in order to leave data files alone. They go with those, or for newer ones. */
    bool removes = !audit->snapshot.outline->is_append;
    bool may_remove_data = audit->is_compaction || (removes && !deletes->added);
    bool may_remove_deletes =
        audit->is_compaction || (removes && (deletes->added || data->before > data->kept));
    if (has_lost_files(data, may_remove_data) || has_lost_files(deletes, may_remove_deletes))
        return "it lacks files of the parent snapshot that were not removed";
    return NULL;
}
