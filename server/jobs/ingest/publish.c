/* A load's last step: its manifests, and the commit. */
#include "jobs/ingest/job.h"

#include "catalog/files/manifest_audit.h"
#include "catalog/places.h"
#include "jobs/ingest/recount.h"

#include <assert.h>

/* A manifest of ours that deletes what one of the table's has. */
struct deletion {
    struct own_manifest manifest;
    struct own_file *file; /* NULL if there was nothing to delete */
};

/* What is written once serves every try at the commit. Only the list is new each time. */
struct publication {
    struct proposal proposal;
    struct load_job *load;
    const char *folder;
    size_t addition_count; /* at the head of the snapshot's own manifests */
    ARRAY(struct deletion) deletions;
    struct map deletion_positions; /* by the path of the manifest that each is for */
    struct recount recount;
};

static bool write_file(const struct load_job *load, struct own_file *file, struct slice bytes,
                       struct error *err)
{
    file->is_begun = true;
    return storage_create(load->run->env.warehouse->storage, &file->location, bytes, FOLDER_MAY_BE_NEW, err);
}

static bool write_manifest(const struct publication *publication, const struct manifest_format *format,
                           const struct manifest_row *rows, size_t count, struct own_manifest *manifest,
                           struct own_file **file, struct error *err)
{
    struct load_job *load = publication->load;
    struct arena *arena = load->run->env.arena;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(arena, err);
    struct slice bytes;
    if (!scratch || !(*file = load_name_file(load, publication->folder, "avro", err)) ||
        !manifest_write(arena, scratch, format, rows, count, &bytes, &manifest->listed, err))
        return false;
    manifest->listed.path = (*file)->location.text;
    own_manifest_measure(manifest, rows, count);
    return write_file(load, *file, bytes, err);
}

static bool write_additions(struct publication *publication, struct error *err)
{
    struct load_job *load = publication->load;
    struct own_manifest manifest = {0};
    struct own_file *file;
    publication->addition_count = load->rows.count > 0;
    return !load->rows.count || (write_manifest(publication, &load->format, load->rows.items,
                                                load->rows.count, &manifest, &file, err) &&
                                 array_append(load->run->env.arena, &load->snapshot.own, manifest, err));
}

static bool write_deletion(struct publication *publication, struct arena *scratch,
                           const struct table_metadata *table, const struct reading *reading,
                           struct error *err)
{
    struct load_job *load = publication->load;
    struct arena *arena = load->run->env.arena;
    struct partitioning partitioning;
    struct manifest_format format = {table->format_version, load->format.schema, &partitioning};
    struct deletion deletion = {0};
    struct manifest_row *rows;
    size_t count, *position;
    const char *path;
    int32_t spec_id = reading->listed->length < 0 ? reading->manifest->spec_id : reading->listed->spec_id;
    if (!table_read_partitioning(scratch, table, format.schema, spec_id, &partitioning, err) ||
        !manifest_rows_deleted(scratch, reading->manifest, reading->listed, &partitioning, load->snapshot.id,
                               &rows, &count, err) ||
        (count &&
         !write_manifest(publication, &format, rows, count, &deletion.manifest, &deletion.file, err)) ||
        !(path = arena_strdup(arena, reading->listed->path, err)) ||
        !(position =
              map_place(arena, &publication->deletion_positions, (struct key){0, slice_of(path)}, err)))
        return false;
    *position = publication->deletions.count;
    return array_append(arena, &publication->deletions, deletion, err);
}

static size_t find_deletion(const struct publication *publication, const struct manifest_file *listed)
{
    return map_get(&publication->deletion_positions, (struct key){0, slice_of(listed->path)});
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
            if (!run_carry_on(run, err) ||
                !write_deletion(publication, holder, base->table, &batch.readings[i], err))
                return false;
    }
    return true;
}

/* Engines' incremental reads and their own expiry learn from these which files went. */
static bool delete_all(struct publication *publication, struct document *base,
                       const struct manifest_list *list, struct error *err)
{
    struct load_job *load = publication->load;
    if (!write_missing_deletions(publication, base, list, err))
        return false;
    for (size_t i = 0; i < publication->deletions.count; i++)
        if (publication->deletions.items[i].file)
            publication->deletions.items[i].file->is_superseded = true;

    load->snapshot.own.count = publication->addition_count;
    for (size_t i = 0; i < list->files.count; i++) {
        size_t position = find_deletion(publication, &list->files.items[i]);
        assert(position < publication->deletions.count);
        const struct deletion *deletion = &publication->deletions.items[position];
        if (!deletion->file || !deletion->file->is_superseded)
            continue;
        deletion->file->is_superseded = false;
        if (!array_append(load->run->env.arena, &load->snapshot.own, deletion->manifest, err))
            return false;
    }
    return true;
}

/* Reads the list of the snapshot that the load would follow, and sets the new snapshot's own manifests. */
static bool build_on(struct publication *publication, struct arena *scratch, struct document *base,
                     struct manifest_list *inherited, struct error *err)
{
    struct load_job *load = publication->load;
    struct snapshot_outline parent;
    struct manifest_batch batch = {0};
    size_t position;
    *inherited = (struct manifest_list){0};
    load->snapshot.earlier = (struct totals){0};
    if (!table_find_parent(scratch, base->table, load->request.branch, &position, err))
        return false;
    if (position != NOWHERE) {
        if (!table_read_snapshot(scratch, base->table, position, &parent, err) ||
            !batch_add_list(&batch, &parent) ||
            !batch_read(&batch, &load->run->env, scratch, base, FROM_STORAGE, err) ||
            !batch_check(&batch, err) ||
            !audit_list(&load->run->env, base, batch.readings, FROM_STORAGE, err))
            return false;
        if (!load->request.replaces)
            return load_recount(load, &publication->recount, scratch, base, batch.readings, inherited, err);
        *inherited = *batch.readings->list;
    }
    return !load->request.replaces || delete_all(publication, base, inherited, err);
}

static struct slice text_of(const struct table_metadata *table, enum section_id section, int64_t id)
{
    size_t position = table_find(table, section, id);
    return position == NOWHERE ? slice_of("") : section_text_at(&table->sections[section], position);
}

/* The files were matched to these. After a register or a removal, an id may stand for something else. */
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
    struct manifest_list inherited;
    if (!load_check_replaceable(load, scratch, draft, err) ||
        !load_confirm_skips(load, scratch, draft, err) ||
        !build_on(publication, scratch, draft, &inherited, err))
        return false;

    const struct own_file *list = load_name_file(load, publication->folder, "list.avro", err);
    if (!list)
        return false;
    change->file.location = list->location;
    const json_t *request =
        new_snapshot_request(scratch, &load->snapshot, draft->table, &inherited, list->location.text,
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

/* Most of a replacement's or a recount's work is done here, so that other writers do not wait for it. */
static bool prepare_commit(struct publication *publication, struct error *err)
{
    struct run *run = publication->load->run;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->env.arena, err);
    struct manifest_list inherited;
    return scratch && build_on(publication, scratch, run->document, &inherited, err);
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
