#include "catalog/commit/publish.h"

#include "catalog/commit/doubles.h"
#include "catalog/files/manifest_audit.h"
#include "catalog/warehouse.h"
#include "iceberg/manifest/inheritance.h"
#include "iceberg/manifest/new_snapshot.h"
#include "iceberg/table/divergence.h"

#include <inttypes.h>

/* One of the branch's appends, on its way to main. */
struct replay {
    struct revision *revision;
    const struct snapshot *source;
    struct snapshot *copy;
    struct snapshot_builder builder;
    struct totals added;
    struct hash_set *files; /* of all appends so far */
};

static bool is_written_by_source(void *context, const struct manifest_file *listed)
{
    return listed->added_snapshot_id == ((const struct replay *)context)->source->id;
}

/* A writer that merges manifests lists older files beside the new ones, and those stay behind. */
static bool take_added_files(const struct replay *replay, const struct reading *reading,
                             struct manifest_builder *builder, struct error *err)
{
    const struct manifest *manifest = reading->manifest;
    for (size_t i = 0; i < manifest->entries.count; i++) {
        const struct manifest_entry *entry = &manifest->entries.items[i];
        if (entry->status == ENTRY_EXISTING ||
            entry_snapshot_id(entry, reading->listed) != replay->source->id)
            continue;
        if (entry->status != ENTRY_ADDED || entry->content != CONTENT_DATA)
            return fail(err, ERR_CONFLICT,
                        "the branch's snapshot %" PRId64 " calls itself an append, but deletes rows",
                        replay->source->id);
        if (!doubles_note_file(replay->files, builder->scratch, entry->path, err) ||
            !manifest_builder_add_anew(builder, manifest, entry, err))
            return false;
    }
    return true;
}

static bool copy_manifest(void *context, const struct reading *reading, struct error *err)
{
    struct replay *replay = context;
    struct revision *revision = replay->revision;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(revision->arena, err);
    int32_t spec_id = manifest_spec_id(reading->manifest, reading->listed);
    const struct manifest_format *format =
        scratch ? manifest_format_of(scratch, revision->base->table, spec_id, err) : NULL;
    struct manifest_builder builder = {revision->arena, scratch, format, replay->copy->id};
    if (!format || !take_added_files(replay, reading, &builder, err))
        return false;
    if (!builder.rows.count)
        return true;

    struct new_manifest manifest;
    struct new_file file = {0};
    if (!manifest_builder_finish(&builder, &manifest, &file.content, err) ||
        !(file.content.data = arena_copy(revision->arena, file.content.data, file.content.len, err)) ||
        !revision_name_file(revision, "avro", &file.location, err))
        return false;
    manifest.listed.path = file.location.text;
    totals_add(&replay->added, &manifest.totals[ENTRY_ADDED]);
    return array_append(revision->arena, &revision->files, file, err) &&
           snapshot_builder_add(&replay->builder, &manifest, err);
}

static bool copy_manifests(struct replay *replay, struct error *err)
{
    struct revision *revision = replay->revision;
    const struct snapshot *source = replay->source;
    SCOPED(arena_free) struct arena *holder = arena_new_scratch(revision->arena, err);
    struct manifest_list list;
    struct manifest_walk walk = {is_written_by_source, copy_manifest, replay, FROM_STORAGE};
    if (!holder || !list_read_audited(revision->env, holder, revision->base, source->id, &list, err) ||
        !manifests_walk(revision->env, revision->base, &list, &walk, err))
        return false;
    int64_t found = replay->added.of[MEASURE_DATA_FILES];
    return (source->manifest_list &&
            snapshot_count(source, measure_keys[MEASURE_DATA_FILES].added, 0) <= found) ||
           fail(err, ERR_CONFLICT,
                "the manifests of the branch's snapshot %" PRId64 " do not show all that it added",
                source->id);
}

/* Its own summary stays behind, since streaming sinks look there for what they have committed to a branch. */
static bool mark_origin(struct arena *arena, struct snapshot *copy, const struct snapshot *source,
                        const char *branch, struct error *err)
{
    const struct property marks[] = {
        {SOURCE_SNAPSHOT_KEY, arena_strdup(arena, NUMBER(snapshot_origin(source)), err)},
        {PUBLISHED_FROM_KEY, branch},
    };
    size_t count = copy->summary.count;
    struct property *summary = arena_array(arena, struct property, count + COUNT_OF(marks), err);
    if (!summary || !marks[0].value)
        return false;
    for (size_t i = 0; i < count + COUNT_OF(marks); i++)
        summary[i] = i < count ? copy->summary.items[i] : marks[i - count];
    copy->summary = (struct properties){summary, count + COUNT_OF(marks)};
    return true;
}

/* Leaves the builder with the copy as its parent. */
static bool replay_append(struct replay *replay, const char *branch, struct error *err)
{
    struct revision *revision = replay->revision;
    struct snapshot_builder *builder = &replay->builder;
    int32_t format_version = revision->base->table->format_version;
    struct new_file file = {0};
    struct manifest_list list;
    replay->added = (struct totals){0};
    if (!copy_manifests(replay, err) || !revision_name_file(revision, "list.avro", &file.location, err))
        return false;
    replay->copy->manifest_list = file.location.text;
    if (!snapshot_builder_finish(builder, format_version, (struct property){0}, replay->copy, &list, err) ||
        !mark_origin(revision->arena, replay->copy, replay->source, branch, err) ||
        !manifest_list_write(revision->arena, format_version, replay->copy, &list, &file.content, err))
        return false;
    *builder = (struct snapshot_builder){revision->arena, list, builder->parent_totals};
    totals_add(&builder->parent_totals, &replay->added);
    return array_append(revision->arena, &revision->files, file, err);
}

/* Fills `copies`, oldest first. */
static bool replay_appends(struct revision *revision, const struct divergence *divergence, const char *branch,
                           struct snapshot *copies, struct error *err)
{
    const struct table_metadata *table = revision->base->table;
    int64_t main_id = table_current_snapshot_id(table);
    SCOPED(hash_set_free) struct hash_set files = {0};
    struct replay replay = {revision, .builder.arena = revision->arena, .files = &files};
    struct manifest_list of_main;
    size_t head, count = divergence->appends.count;
    if (!table_find_parent(revision->arena, table, MAIN_BRANCH, &head, err) ||
        !list_read_audited(revision->env, revision->arena, revision->base, main_id, &of_main, err) ||
        !totals_read(revision->arena, table, main_id, &replay.builder.parent_totals, err))
        return false;
    replay.builder.parent = of_main;
    for (size_t i = 0; i < count; i++) {
        copies[i] = (struct snapshot){new_snapshot_id(), .has_schema_id = true,
                                      .schema_id = table->state.current_schema_id, .operation = "append"};
        if (i)
            snapshot_place_after(&copies[i], &copies[i - 1]);
        else
            snapshot_place(copies, table, head, clock_now_ms());
        replay.source = &divergence->appends.items[count - 1 - i];
        replay.copy = &copies[i];
        if (!replay_append(&replay, branch, err))
            return false;
    }
    return doubles_check_files(revision, divergence, &of_main, &files, err);
}

static bool find_head(const struct publishing *publishing, const struct revision *revision, int64_t *head_id,
                      struct error *err)
{
    struct snapshot_ref ref = {publishing->branch, REF_BRANCH, NO_SNAPSHOT_ID};
    if (!table_read_ref(revision->arena, revision->base->table, ref.name, &ref, err))
        return false;
    *head_id = ref.snapshot_id;
    if (ref.snapshot_id == NO_SNAPSHOT_ID)
        return fail(err, ERR_NOT_FOUND, "The table has no branch named %s", ref.name);
    if (ref.type != REF_BRANCH)
        return fail(err, ERR_BAD_REQUEST, "%s is a tag, not a branch", ref.name);
    return publishing->audited_id == NO_SNAPSHOT_ID || publishing->audited_id == ref.snapshot_id ||
           fail(err, ERR_CONFLICT, "Cannot publish %s: it is at the snapshot %" PRId64 ", not at %" PRId64,
                ref.name, ref.snapshot_id, publishing->audited_id);
}

static bool explain(const char *branch, struct error *err)
{
    return err->kind == ERR_CONFLICT &&
           fail(err, ERR_CONFLICT, "Cannot publish %s: main has moved, and %s", branch, err->message);
}

bool publishing_make_change(struct proposal *proposal, struct revision *revision,
                            const struct table_commit **commit, struct error *err)
{
    const struct publishing *publishing = CONTAINER_OF(proposal, struct publishing, proposal);
    const struct table_metadata *table = revision->base->table;
    struct arena *arena = revision->arena;
    struct snapshot_ref main_ref = {MAIN_BRANCH, REF_BRANCH};
    struct divergence divergence;
    if (!table_read_ref(arena, table, MAIN_BRANCH, &main_ref, err) ||
        !find_head(publishing, revision, &main_ref.snapshot_id, err))
        return false;
    if (!divergence_find(arena, table, main_ref.snapshot_id, &divergence, err))
        return explain(publishing->branch, err);
    size_t count = divergence.appends.count;
    if (!count && !divergence.can_fast_forward)
        return true;

    SCOPED(env_vacate_worker) struct env *occupant = env_occupy_worker(revision->env, err);
    struct snapshot *copies = occupant ? arena_array(arena, struct snapshot, count, err) : NULL;
    if (!copies || (count && !(doubles_check_loads(revision, &divergence, err) &&
                               replay_appends(revision, &divergence, publishing->branch, copies, err))))
        return explain(publishing->branch, err);
    if (count)
        main_ref.snapshot_id = copies[count - 1].id;
    const json_t *request = branch_move_request(arena, copies, count, &main_ref, err);
    *commit = request ? table_commit_parse(arena, request, err) : NULL;
    return *commit != NULL;
}
