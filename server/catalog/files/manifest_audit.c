#include "catalog/files/manifest_audit.h"

#include "iceberg/manifest/list_audit.h"

struct auditor {
    struct env *env;
    struct document *table;
    enum batch_source source;
    struct arena *arena;
};

/* Leaves `parent->list` NULL if the parent has expired, or its list cannot be read. */
static bool read_parent(const struct auditor *auditor, int64_t id, struct listed_snapshot *parent,
                        struct error *err)
{
    const struct table_metadata *table = auditor->table->table;
    size_t position = table_find(table, SECTION_SNAPSHOTS, id);
    if (position == NOWHERE)
        return true;
    struct snapshot_outline *outline = arena_make(auditor->arena, struct snapshot_outline, err);
    struct manifest_batch batch = {0};
    if (!outline || !table_read_snapshot(auditor->arena, table, position, outline, err) ||
        !batch_add_list(&batch, outline) ||
        !batch_read(&batch, auditor->env, auditor->arena, auditor->table, auditor->source, err))
        return false;
    *parent = (struct listed_snapshot){outline, batch.readings->list};
    return true;
}

static bool count_manifests(const struct auditor *auditor, struct list_audit *audit, bool *has_all,
                            struct error *err)
{
    *has_all = true;
    for (size_t first = 0, next = 0; *has_all && first < audit->differing.count; first = next) {
        SCOPED(arena_free) struct arena *holder = arena_new_scratch(auditor->arena, err);
        struct manifest_batch batch = {0};
        while (next < audit->differing.count && batch_add_manifest(&batch, audit->differing.items[next]))
            next++;
        if (!holder || !batch_read(&batch, auditor->env, holder, auditor->table, auditor->source, err))
            return false;
        for (size_t i = 0; i < batch.count; i++) {
            if (batch.readings[i].fault)
                *has_all = false;
            else
                list_audit_count(audit, first + i, batch.readings[i].manifest);
        }
    }
    return true;
}

bool audit_list(struct env *env, struct document *table, const struct reading *reading,
                enum batch_source source, struct error *err)
{
    if (!reading->list->may_be_cut_short)
        return true;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(env->arena, err);
    struct auditor auditor = {env, table, source, scratch};
    struct listed_snapshot snapshot = {reading->snapshot, reading->list}, parent = {0};
    struct list_audit audit;
    bool has_all;
    if (!scratch || !read_parent(&auditor, reading->snapshot->parent_id, &parent, err) ||
        !list_audit_start(scratch, table->table, snapshot, parent.list ? &parent : NULL, &audit, err) ||
        !count_manifests(&auditor, &audit, &has_all, err))
        return false;

    /* A manifest that cannot be read shows nothing, and fails whoever needs it. */
    const char *gap = has_all ? list_audit_find_gap(&audit) : NULL;
    return !gap || fail(err, ERR_INTERNAL,
                        "The manifest list %s is cut short: %s. Restore the file, or roll the table back",
                        reading->snapshot->manifest_list, gap);
}

bool list_read_audited(struct env *env, struct arena *holder, struct document *table, int64_t snapshot_id,
                       struct manifest_list *list, struct error *err)
{
    size_t position = table_find(table->table, SECTION_SNAPSHOTS, snapshot_id);
    struct snapshot_outline outline;
    struct reading reading;
    if (!table_read_snapshot(holder, table->table, position, &outline, err) ||
        !list_read(env, holder, table, &outline, FROM_STORAGE, &reading, err) ||
        !audit_list(env, table, &reading, FROM_STORAGE, err))
        return false;
    *list = *reading.list;
    return true;
}
