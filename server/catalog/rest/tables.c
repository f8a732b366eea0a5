#include "catalog/rest/tables.h"

#include "catalog/commit/commit.h"
#include "catalog/files/metadata_files.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"
#include "db/jobs.h"
#include "iceberg/table/metrics_report.h"
#include "iceberg/table/table_commit.h"
#include "iceberg/table/table_create.h"
#include "iceberg/table/table_read.h"

#include <inttypes.h>

/* A copy of the request, with the warehouse's defaults for the properties that it does not set. */
static const json_t *with_defaults(const struct call *call, struct arena *scratch, const json_t *request,
                                   struct error *err)
{
    json_t *own = NULL, *copy;
    if (!json_object_size(call->warehouse->table_defaults))
        return request;
    if (!json_get_string_map(request, "properties", OPTIONAL, &own, err) ||
        !(copy = json_adopt(scratch, json_copy((json_t *)request), err)))
        return NULL;
    json_t *properties = json_copy((json_t *)call->warehouse->table_defaults);
    if (json_object_set_new(copy, "properties", properties) == 0 &&
        (!own || json_object_update(properties, own) == 0))
        return copy;
    (void)fail_out_of_memory(err);
    return NULL;
}

static bool propose_create(struct call *call, struct arena *scratch, struct participant *participant,
                           struct error *err)
{
    const json_t *request = with_defaults(call, scratch, participant->request, err);
    struct stamp stamp = participant_stamp(participant);
    const char *location;
    return request && participant_place_anew(call, scratch, participant, request, &location, err) &&
           document_hold_table(participant->next, table_create(participant->next->arena, scratch, request,
                                                               location, &stamp, err));
}

static bool attempt_staging(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    struct participant *participant = context;
    SCOPED(document_release)
    struct document *staged = participant->next = document_new(call->catalog->options.budget, err);
    struct claims *claims = &participant->claims;
    struct record outcome = {RECORD_STAGED};
    if (!staged || !target_look_up(call, scratch, &participant->target, err) ||
        !propose_create(call, scratch, participant, err) || !commit_check_size(call, staged, err) ||
        !claims_prepare(call, scratch, &participant->target, NULL, staged, NULL, claims, err) ||
        !document_seal(staged, NULL, NULL, err) ||
        !(outcome.content = arena_strndup(scratch, staged->text.data, staged->text.len, err)))
        return false;

    struct change change = call_change(call, scratch, &outcome, err);
    change_stage_create(&change, &claims->claimant, staged->location,
                        call->catalog->options.staged_lifetime_ms);
    change_make_claims(&change, claims);
    if (!call_apply(call, &change))
        return false;
    if (call->needs_folders_made)
        metadata_folder_make(call, scratch, staged);
    call_return_document(call, staged);
    return true;
}

bool catalog_create_table(struct call *call, const struct namespace_name *namespace, const json_t *request,
                          struct error *err)
{
    struct participant participant = {.target = {.kind = RELATION_TABLE, .needs_on_namespace = call->needs},
                                      .propose = propose_create,
                                      .request = request};
    bool staged = false;
    if (!identifier_in_namespace(namespace, request, "table", &participant.target.identifier, err) ||
        !json_get_bool(request, "stage-create", OPTIONAL, &staged, err))
        return false;
    return staged ? call_retry(call, attempt_staging, &participant, err)
                  : commit_one(call, &participant, err);
}

/* A new snapshot takes over the manifests of its forerunner, which no requirement need name. */
static bool check_foundations(struct call *call, const struct table_commit *commit,
                              const struct document *base, struct error *err)
{
    for (size_t i = 0; i < commit->foundations.count; i++) {
        int64_t id = commit->foundations.items[i];
        bool has_expired = false;
        if (table_find(base->table, SECTION_SNAPSHOTS, id) == NOWHERE &&
            !db_has_expired(call->db, &base->pointer.id, id, &has_expired, err))
            return false;
        if (has_expired)
            return fail(err, ERR_COMMIT_FAILED,
                        "Cannot build on the snapshot %" PRId64 ": it has expired, and its files may be gone",
                        id);
    }
    return true;
}

static bool propose_updates(struct call *call, struct arena *scratch, struct participant *participant,
                            struct error *err)
{
    const struct table_commit *commit = participant->request;
    const struct target *target = &participant->target;
    if (commit->creates && target_is_taken(target) && target->found.pointer.kind == RELATION_TABLE)
        return fail(err, ERR_COMMIT_FAILED, "Requirement failed: table already exists: %s.%s",
                    IDENTIFIER_ARGS(target->identifier));

    const char *default_location = NULL;
    if (commit->creates ? !participant_place_anew(call, scratch, participant, NULL, &default_location, err)
                        : !participant_load_base(call, scratch, participant, err))
        return false;

    struct stamp stamp = participant_stamp(participant);
    const struct table_metadata *base = participant->base ? participant->base->table : NULL;
    const struct table_metadata *next =
        table_commit_apply(participant->next->arena, scratch, commit, base, default_location, &stamp, err);
    return next && (!base || check_foundations(call, commit, participant->base, err)) &&
           (next == base || document_hold_table(participant->next, next));
}

static bool read_commit(struct arena *arena, const json_t *request, struct participant *participant,
                        struct error *err)
{
    const struct table_commit *commit = participant->request = table_commit_parse(arena, request, err);
    if (commit && commit->creates)
        participant->target.needs_on_namespace = PRIVILEGE_CREATE;
    return commit != NULL;
}

bool catalog_commit_table(struct call *call, const struct identifier *identifier, const json_t *request,
                          struct error *err)
{
    struct participant participant = {.target = {*identifier, RELATION_TABLE}, .propose = propose_updates};
    return read_commit(call->arena, request, &participant, err) && commit_one(call, &participant, err);
}

/* Among several tables, an error must say whose it is. That goes last, since clients match beginnings. */
static bool propose_updates_among_others(struct call *call, struct arena *scratch,
                                         struct participant *participant, struct error *err)
{
    if (propose_updates(call, scratch, participant, err))
        return true;
    if (err->kind == ERR_COMMIT_FAILED || err->kind == ERR_BAD_REQUEST)
        error_set(err, err->kind, "%s (in table %s.%s)", err->message,
                  IDENTIFIER_ARGS(participant->target.identifier));
    return false;
}

static bool read_table_change(struct arena *arena, const json_t *change, struct participant *participants,
                              size_t index, struct error *err)
{
    struct participant *participant = &participants[index];
    struct identifier *identifier = &participant->target.identifier;
    participant->target.kind = RELATION_TABLE;
    participant->propose = propose_updates_among_others;
    if (!json_expect_object(change, "the change", err) ||
        !identifier_from_json(arena, change, "identifier", "table", identifier, err) ||
        !read_commit(arena, change, participant, err))
        return false;

    for (const struct participant *other = participants; other < participant; other++)
        if (text_equals(other->target.identifier.name, identifier->name) &&
            text_equals(other->target.identifier.namespace.path, identifier->namespace.path))
            return fail(err, ERR_BAD_REQUEST, "the table %s.%s is listed twice",
                        IDENTIFIER_ARGS(*identifier));
    return true;
}

bool catalog_commit_transaction(struct call *call, const json_t *request, struct error *err)
{
    json_t *changes;
    if (!json_get_array(request, "table-changes", REQUIRED, &changes, err))
        return false;
    size_t count = json_array_size(changes);
    if (!count || count > MAX_TABLES_IN_TRANSACTION)
        return fail(err, ERR_BAD_REQUEST,
                    "'table-changes' must list from 1 to the limit of %d tables, not %zu",
                    MAX_TABLES_IN_TRANSACTION, count);

    struct participant *participants = arena_array(call->arena, struct participant, count, err);
    if (!participants)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_table_change(call->arena, json_array_get(changes, i), participants, i, err))
            return fail_within(err, "table-changes[%zu]", i);
    return commit_together(call, participants, count, err);
}

bool catalog_report_metrics(struct call *call, const struct identifier *identifier, const json_t *report,
                            struct error *err)
{
    struct target target = {*identifier, RELATION_TABLE};
    return metrics_report_validate(report, err) && target_look_up(call, call->arena, &target, err) &&
           target_require(&target, err);
}
