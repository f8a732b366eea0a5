#include "iceberg/view/view_commit.h"

#include "iceberg/members.h"
#include "iceberg/metadata/update.h"
#include "iceberg/table/requirement.h"
#include "iceberg/view/view_draft.h"

#include <stdlib.h>

enum {
    FIRST_VERSION_ID = 1,
    DEFAULT_HISTORY_SIZE = 10,
};

static const char *const no_reserved_properties[] = {NULL};

struct view_commit {
    const struct requirements *requirements;
    const struct updates *updates;
};

/* The id that was sent stands, if it is above all others and no equal version lends its own. */
static bool add_version(struct draft *draft, struct view_version version, struct error *err)
{
    if (!draft_resolve(draft, SECTION_SCHEMAS, &version.schema_id, err))
        return false;

    struct numbering numbering;
    const char *fingerprint = view_version_fingerprint(draft->arena, &version, err);
    if (!draft_number(draft, SECTION_VERSIONS, fingerprint, version.id, &numbering, err))
        return false;
    if (!numbering.is_new)
        return true;
    if (!view_version_check_new(draft->arena, &version, err))
        return false;

    version.id = numbering.id;
    struct buf text = buf_start(draft->arena, err);
    view_version_write(&text, &version);
    struct entry entry = {version.id, version.timestamp_ms, .name = fingerprint};
    return draft_add(draft, SECTION_VERSIONS, entry, &text);
}

static bool read_format_version(struct arena *arena, const json_t *json, struct update *update,
                                struct error *err)
{
    return update_read_number(arena, json, update, err) && view_check_format_version(update->number, err);
}

static bool read_version(struct arena *arena, const json_t *json, struct update *update, struct error *err)
{
    json_t *object;
    return json_get_object(json, update->kind->member, REQUIRED, &object, err) &&
           view_version_parse(arena, object, &update->version, err);
}

/* Views have only one. */
static bool keep_format_version(struct draft *draft, const struct update *update, struct error *err)
{
    (void)draft, (void)update, (void)err;
    return true;
}

static bool set_properties(struct draft *draft, const struct update *update, struct error *err)
{
    return draft_set_properties(draft, update->values, no_reserved_properties, err);
}

static bool add_schema(struct draft *draft, const struct update *update, struct error *err)
{
    return draft_add_schema(draft, update->schema, err);
}

static bool add_view_version(struct draft *draft, const struct update *update, struct error *err)
{
    return add_version(draft, update->version, err);
}

static bool set_current_version(struct draft *draft, const struct update *update, struct error *err)
{
    struct view_draft *view = view_of(draft);
    int32_t id = update->number;
    if (!draft_resolve(draft, SECTION_VERSIONS, &id, err))
        return false;
    if (id != view->current_version_id) {
        view->current_version_id = id;
        draft->changed = view->version_changed = true;
    }
    return true;
}

static const struct update_kind kinds[] = {
    {"assign-uuid", "uuid", update_read_uuid, update_assign_uuid},
    {"upgrade-format-version", "format-version", read_format_version, keep_format_version},
    {"set-location", "location", update_read_location, update_set_location},
    {"set-properties", "updates", update_read_properties, set_properties},
    {"remove-properties", "removals", update_read_removals, update_remove_properties},
    {"add-schema", "schema", update_read_schema, add_schema},
    {"add-view-version", "view-version", read_version, add_view_version},
    {"set-current-view-version", "view-version-id", update_read_number, set_current_version},
};

static bool check_replacement(struct view_draft *view, const struct properties *properties, struct error *err)
{
    struct view_version previous, current;
    if (!view_draft_load_version(view, view->current_version_id, &current, err))
        return false;
    return properties_get_bool(properties, "replace.drop-dialect.allowed", false) ||
           (view_draft_load_version(view, view->base->current_version_id, &previous, err) &&
            view_version_check_dialects_kept(view->common.arena, &previous, &current, err));
}

/* A version from this commit became current when it was made; an older one does now. */
static bool log_current_version(struct view_draft *view, struct error *err)
{
    struct draft *draft = &view->common;
    const struct section_draft *versions = &draft->sections[SECTION_VERSIONS];
    size_t position;
    if (!draft_require(draft, SECTION_VERSIONS, view->current_version_id, &position, err))
        return false;
    int64_t timestamp_ms = section_draft_is_added(versions, position)
                               ? section_draft_entry(versions, position)->timestamp_ms
                               : draft->stamp->now_ms;
    return draft_log(draft, SECTION_VERSION_LOG, "version-id", view->current_version_id, timestamp_ms, err);
}

static int compare_ids(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

/* Removes the lowest ids until `limit` are left, but never the current version or one from this commit. */
static bool expire_versions(struct view_draft *view, size_t limit, struct error *err)
{
    struct draft *draft = &view->common;
    const struct section_draft *versions = &draft->sections[SECTION_VERSIONS];
    if (versions->live_count <= limit)
        return true;

    size_t count = versions->base.count;
    int64_t *ids = arena_array(draft->arena, int64_t, count, err);
    if (!ids)
        return false;
    for (size_t i = 0; i < count; i++)
        ids[i] = versions->base.entries[i].id;
    qsort(ids, count, sizeof *ids, compare_ids);

    for (size_t i = 0; i < count && versions->live_count > limit; i++)
        if (ids[i] != view->current_version_id &&
            !draft_remove(draft, SECTION_VERSIONS, key_of_id(ids[i]), err))
            return false;
    return draft_cut_log(draft, SECTION_VERSION_LOG, SECTION_VERSIONS, err);
}

static bool settle_history(struct view_draft *view, struct error *err)
{
    static const char size_key[] = "version.history.num-entries";
    const struct properties *properties = properties_draft_settle(&view->common.properties);
    int32_t size = DEFAULT_HISTORY_SIZE;
    if (!properties_get_int32(properties, size_key, &size, err))
        return false;
    if (size <= 0)
        return fail(err, ERR_BAD_REQUEST, "%s must be positive but was %d", size_key, size);

    if (view->version_changed &&
        ((view->base && !check_replacement(view, properties, err)) || !log_current_version(view, err)))
        return false;
    return expire_versions(view, (size_t)size, err);
}

static bool take_request(struct view_draft *view, const json_t *request, struct error *err)
{
    struct draft *draft = &view->common;
    json_t *schema_json, *version_json, *properties = NULL;
    if (!json_expect_object(request, "the request", err) || !members_check_lengths(request, err) ||
        !json_get_object(request, "schema", REQUIRED, &schema_json, err) ||
        !json_get_object(request, "view-version", REQUIRED, &version_json, err) ||
        !json_get_string_map(request, "properties", OPTIONAL, &properties, err))
        return false;

    const struct schema *schema = schema_parse(draft->arena, schema_json, err);
    if (!schema)
        return fail_within(err, "schema");
    struct view_version version;
    if (!view_version_parse(draft->arena, version_json, &version, err))
        return fail_within(err, "view-version");

    version.id = view->current_version_id = FIRST_VERSION_ID;
    version.schema_id = LAST_ADDED;
    view->version_changed = true;
    return draft_add_schema(draft, schema, err) && add_version(draft, version, err) &&
           draft_set_properties(draft, properties, no_reserved_properties, err);
}

const struct view_metadata *view_create(struct arena *arena, struct arena *scratch, const json_t *request,
                                        const char *location, const struct stamp *stamp, struct error *err)
{
    SCOPED(arena_free) struct arena *work = arena_new_scratch(scratch, err);
    if (!work)
        return NULL;

    struct view_draft view;
    view_draft_start(&view, work, NULL, stamp);
    view.common.uuid = stamp->new_uuid.text;
    view.common.location = location_strip_slashes(work, location, err);
    if (!view.common.location || !take_request(&view, request, err) || !settle_history(&view, err))
        return NULL;
    return view_draft_write(&view, arena, err);
}

const struct view_commit *view_commit_parse(struct arena *arena, const json_t *request, struct error *err)
{
    struct view_commit commit = {requirements_parse(arena, request, OF_VIEW, err)};
    if (commit.requirements)
        commit.updates = updates_parse(arena, request, "view", kinds, COUNT_OF(kinds), err);
    return commit.updates ? arena_copy(arena, &commit, sizeof commit, err) : NULL;
}

const struct view_metadata *view_commit_apply(struct arena *arena, struct arena *scratch,
                                              const struct view_commit *commit,
                                              const struct view_metadata *base, const struct stamp *stamp,
                                              struct error *err)
{
    SCOPED(arena_free) struct arena *work = arena_new_scratch(scratch, err);
    if (!work)
        return NULL;

    struct view_draft view;
    view_draft_start(&view, work, base, stamp);
    if (!requirements_check(commit->requirements, &view.common, err) ||
        !updates_apply(&view.common, commit->updates, err))
        return NULL;
    if (!view.common.changed)
        return base;
    return settle_history(&view, err) ? view_draft_write(&view, arena, err) : NULL;
}
