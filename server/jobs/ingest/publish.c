/* A load's last step: its manifests, and the commit. */
#include "jobs/ingest/job.h"

#include "catalog/files/manifest_audit.h"
#include "catalog/places.h"
#include "jobs/ingest/recount.h"

#include <assert.h>

/* A new manifest, which deletes all files of one of the parent's. */
struct deletion {
    struct new_manifest manifest;
    struct own_file *file; /* NULL if there was nothing to delete */
};

/* Manifests are written once and serve every attempt at the commit. Only the list is new each time. */
struct publication {
    struct proposal proposal;
    struct load_job *load;
    const char *folder;
    struct new_manifest additions;
    ARRAY(struct deletion) deletions;
    struct map deletion_positions; /* by the path of the parent's manifest */
    struct recount recount;
};

/* A manifest without entries is not stored, and `*file` is then NULL. */
static bool store_manifest(const struct publication *publication, struct manifest_builder *builder,
                           struct new_manifest *manifest, struct own_file **file, struct error *err)
{
    struct load_job *load = publication->load;
    struct slice bytes;
    *file = NULL;
    if (!manifest_builder_finish(builder, manifest, &bytes, err))
        return false;
    if (!bytes.len)
        return true;

    *file = load_name_file(load, publication->folder, "avro", err);
    if (!*file)
        return false;
    (*file)->is_begun = true;
    manifest->listed.path = (*file)->location.text;
    return storage_create(load->run->env.warehouse->storage, &(*file)->location, bytes, FOLDER_MAY_BE_NEW,
                          err);
}

static bool write_additions(struct publication *publication, struct error *err)
{
    struct load_job *load = publication->load;
    struct arena *arena = load->run->env.arena;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(arena, err);
    if (!scratch)
        return false;
    struct manifest_builder builder = {arena, scratch, &load->format, load->snapshot.id};
    for (size_t i = 0; i < load->rows.count; i++)
        if (!manifest_builder_add(&builder, &load->rows.items[i], err))
            return false;
    struct own_file *file;
    return store_manifest(publication, &builder, &publication->additions, &file, err);
}

static bool remember_deletion(struct publication *publication, const struct deletion *deletion,
                              struct error *err)
{
    struct arena *arena = publication->load->run->env.arena;
    const char *path = deletion->manifest.sources.items->path;
    size_t *position = map_place(arena, &publication->deletion_positions, key_of_name(path), err);
    if (!position)
        return false;
    *position = publication->deletions.count;
    return array_append(arena, &publication->deletions, *deletion, err);
}

static bool write_deletion(struct publication *publication, const struct table_metadata *table,
                           const struct reading *reading, struct error *err)
{
    struct load_job *load = publication->load;
    struct arena *arena = load->run->env.arena;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(arena, err);
    const struct manifest *source = reading->manifest;
    struct partitioning partitioning;
    struct manifest_format format = {table->format_version, load->format.schema, &partitioning};
    struct manifest_builder builder = {arena, scratch, &format, load->snapshot.id};
    int32_t spec_id = manifest_spec_id(source, reading->listed);
    if (!scratch || !table_read_partitioning(scratch, table, format.schema, spec_id, &partitioning, err) ||
        !manifest_builder_set_source(&builder, source, reading->listed, err))
        return false;
    for (size_t i = 0; i < source->entries.count; i++)
        if (!manifest_builder_delete(&builder, &source->entries.items[i], err))
            return false;

    struct deletion deletion;
    return store_manifest(publication, &builder, &deletion.manifest, &deletion.file, err) &&
           remember_deletion(publication, &deletion, err);
}

static size_t find_deletion(const struct publication *publication, const struct manifest_file *listed)
{
    return map_get(&publication->deletion_positions, key_of_name(listed->path));
}

static bool write_missing_deletions(struct publication *publication, struct document *base,
                                    const struct manifest_list *list, struct error *err)
{
    struct run *run = publication->load->run;
    for (size_t next = 0; next < list->files.count;) {
        SCOPED(arena_free) struct arena *holder = arena_new_scratch(run->env.arena, err);
        struct manifest_batch batch = {0};
        while (next < list->files.count && (find_deletion(publication, &list->files.items[next]) != NOWHERE ||
                                            batch_add_manifest(&batch, &list->files.items[next])))
            next++;
        if (!holder || !batch_read(&batch, &run->env, holder, base, FROM_STORAGE, err) ||
            !batch_check(&batch, err))
            return false;
        for (size_t i = 0; i < batch.count; i++)
            if (!run_carry_on(run, err) || !write_deletion(publication, base->table, &batch.readings[i], err))
                return false;
    }
    return true;
}

/* Each file gets a deleted entry, from which engines' incremental reads and expiry learn that it has gone. */
static bool delete_all(struct publication *publication, struct document *base,
                       struct snapshot_builder *builder, struct error *err)
{
    const struct manifest_list *list = &builder->parent;
    if (!write_missing_deletions(publication, base, list, err))
        return false;
    /* Some may have been written for an earlier parent, and are not needed for this one. */
    for (size_t i = 0; i < publication->deletions.count; i++)
        if (publication->deletions.items[i].file)
            publication->deletions.items[i].file->is_superseded = true;

    for (size_t i = 0; i < list->files.count; i++) {
        size_t position = find_deletion(publication, &list->files.items[i]);
        assert(position < publication->deletions.count);
        const struct deletion *deletion = &publication->deletions.items[position];
        if (deletion->file && !deletion->file->is_superseded)
            continue; /* the list names this manifest twice */
        if (deletion->file)
            deletion->file->is_superseded = false;
        if (!snapshot_builder_add(builder, &deletion->manifest, err))
            return false;
    }
    return true;
}

/* Fills an empty builder for a commit on top of `base`. */
static bool build_on(struct publication *publication, struct document *base, struct snapshot_builder *builder,
                     struct error *err)
{
    struct load_job *load = publication->load;
    struct arena *scratch = builder->arena;
    size_t position;
    if (!snapshot_builder_add(builder, &publication->additions, err) ||
        !table_find_parent(scratch, base->table, load->request.branch, &position, err))
        return false;
    if (position != NOWHERE) {
        struct snapshot_outline parent;
        struct manifest_batch batch = {0};
        if (!table_read_snapshot(scratch, base->table, position, &parent, err) ||
            !batch_add_list(&batch, &parent) ||
            !batch_read(&batch, &load->run->env, scratch, base, FROM_STORAGE, err) ||
            !batch_check(&batch, err) ||
            !audit_list(&load->run->env, base, batch.readings, FROM_STORAGE, err))
            return false;
        if (!load->request.replaces)
            return load_recount(load, &publication->recount, base, batch.readings, builder, err);
        builder->parent = *batch.readings->list;
    }
    return !load->request.replaces || delete_all(publication, base, builder, err);
}

static struct slice text_of(const struct table_metadata *table, enum section_id section, int64_t id)
{
    size_t position = table_find(table, section, id);
    return position == NOWHERE ? slice_of("") : section_text_at(&table->sections[section], position);
}

/*
 * Whether files that were written for one version of the table fit the other. Schemas and specs are compared
 * by their text, since an id can be reused after a register or a removal.
 */
static bool has_same_shape(const struct table_metadata *a, const struct table_metadata *b)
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

static bool make_change(struct proposal *proposal, struct arena *scratch, struct document *draft,
                        struct table_change *change, struct error *err)
{
    struct publication *publication = CONTAINER_OF(proposal, struct publication, proposal);
    struct load_job *load = publication->load;
    if (!run_carry_on(load->run, err))
        return false;
    if (!has_same_shape(draft->table, load->run->document->table))
        return fail(err, ERR_UNAVAILABLE,
                    "The table's columns, partitioning or format version changed meanwhile");
    struct snapshot_builder builder = {scratch};
    if (!load_check_replaceable(load, scratch, draft, err) ||
        !load_confirm_skips(load, scratch, draft, err) || !build_on(publication, draft, &builder, err))
        return false;

    const struct own_file *list = load_name_file(load, publication->folder, "list.avro", err);
    if (!list)
        return false;
    change->file.location = list->location;
    const json_t *request = new_snapshot_request(&load->snapshot, &builder, draft->table, list->location.text,
                                                 clock_now_ms(), &change->file.content, err);
    change->commit = request ? table_commit_parse(scratch, request, err) : NULL;
    return change->commit != NULL;
}

static void end_job(struct change *change, const struct proposal *proposal)
{
    const struct load_job *load = CONTAINER_OF(proposal, struct publication, proposal)->load;
    struct run ended = *load->run;
    ended.progress.phase = NULL;
    ended.progress.snapshot_id = load->snapshot.id;
    struct job_outcome outcome = {ATTEMPT_DONE, run_describe_progress(&ended, change->arena, change->err)};
    change->failed |= !outcome.progress;
    change_add_loaded_files(change, &ended.lease.relation_id, &load->loaded);
    change_end_lease(change, &ended.lease, &outcome);
}

/* Writes deletions and recounts before the commit joins the table's queue, where other writers would wait. */
static bool prepare_commit(struct publication *publication, struct error *err)
{
    struct run *run = publication->load->run;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->env.arena, err);
    struct snapshot_builder builder = {scratch};
    return scratch && build_on(publication, run->document, &builder, err);
}

bool load_publish(struct load_job *load, struct error *err)
{
    struct run *run = load->run;
    struct publication publication = {{.make_change = make_change, .add_to_swap = end_job},
                                      load,
                                      place_for_metadata(run->env.arena, run->document, err)};
    run->progress.phase = "committing";
    return publication.folder && write_additions(&publication, err) && prepare_commit(&publication, err) &&
           run_commit(run, &publication.proposal, err);
}
