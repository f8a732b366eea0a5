#include "iceberg/table/table_commit.h"

#include "iceberg/members.h"
#include "iceberg/table/requirement.h"
#include "iceberg/table/table_history.h"
#include "iceberg/table/table_update.h"

#include <assert.h>

static bool find_foundations(struct arena *arena, struct table_commit *commit, struct error *err)
{
    int64_t previous_id = NO_SNAPSHOT_ID;
    for (size_t i = 0; i < commit->updates->count; i++) {
        if (commit->updates->items[i].kind->apply != update_add_snapshot)
            continue;
        const struct snapshot *snapshot = &commit->updates->items[i].snapshot;
        int64_t source_id = snapshot_source(snapshot);
        if ((snapshot->has_parent && snapshot->parent_id != previous_id &&
             !array_append(arena, &commit->foundations, snapshot->parent_id, err)) ||
            (source_id != NO_SNAPSHOT_ID && !array_append(arena, &commit->foundations, source_id, err)))
            return false;
        previous_id = snapshot->id;
    }
    return true;
}

const struct table_commit *table_commit_parse(struct arena *arena, const json_t *request, struct error *err)
{
    const struct requirements *requirements = requirements_parse(arena, request, OF_TABLE, err);
    const struct updates *updates = requirements ? table_updates_parse(arena, request, err) : NULL;
    if (!updates)
        return NULL;
    struct table_commit commit = {requirements->creates, requirements, updates};
    return find_foundations(arena, &commit, err) ? arena_copy(arena, &commit, sizeof commit, err) : NULL;
}

const struct table_metadata *table_commit_apply(struct arena *arena, struct arena *scratch,
                                                const struct table_commit *commit,
                                                const struct table_metadata *base,
                                                const char *default_location, const struct stamp *stamp,
                                                struct error *err)
{
    assert(base || commit->creates);
    SCOPED(arena_free) struct arena *work = arena_new_scratch(scratch, err);
    if (!work)
        return NULL;

    struct table_draft table;
    table_draft_start(&table, work, base, stamp);
    if (!base)
        table.format_version = table_updates_first_version(commit->updates);
    if (!requirements_check(commit->requirements, &table.common, err) ||
        !updates_apply(&table.common, commit->updates, err))
        return NULL;

    if (!table.common.location)
        table.common.location = location_strip_slashes(work, default_location, err);
    return table.common.location ? table_draft_finish(&table, arena, err) : NULL;
}
