#include "catalog/commit/commit.h"

#include "catalog/access/access.h"
#include "catalog/cache.h"
#include "catalog/commit/cleaned_files.h"
#include "catalog/commit/lineage.h"
#include "catalog/epoch.h"
#include "catalog/files/metadata_files.h"
#include "catalog/rest/load.h"
#include "catalog/rest/namespaces.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"
#include "db/relations.h"
#include "iceberg/table/table_commit.h"

struct commit {
    struct participant *participants; /* in the request's order */
    struct target **targets;          /* in lock order */
    size_t count;
    bool returns_document;
    struct file_list retired; /* to be removed once the swap is durable */
};

static bool is_changed(const struct participant *participant)
{
    return participant->next && participant->next->text.data;
}

bool participant_load_base(struct call *call, struct arena *scratch, struct participant *participant,
                           struct error *err)
{
    /* The next document will be about as large, and outlives any budgeted arena, so it is counted here. */
    return target_require(&participant->target, err) &&
           (participant->base = document_for_pointer(call, &participant->target.found.pointer, err)) &&
           arena_reserve(scratch, participant->base->text.len, err);
}

bool participant_place_anew(struct call *call, struct arena *scratch, struct participant *participant,
                            const json_t *request, const char **location, struct error *err)
{
    const struct identifier *identifier = &participant->target.identifier;
    const char *namespace_location;
    *location = NULL;
    if (!json_get_string(request, "location", OPTIONAL, location, err) ||
        !target_require_free(&participant->target, err) ||
        !namespace_find_location(call, scratch, &identifier->namespace, &namespace_location, err))
        return false;
    if (!*location || !**location)
        *location = participant->target.made_up_location =
            place_for_relation(scratch, namespace_location, identifier->name, err);
    return *location != NULL;
}

static struct stamp stamp_after(const struct document *base)
{
    return (struct stamp){.now_ms = clock_now_ms(),
                          .new_uuid = uuid_random(),
                          .base_location = base ? base->pointer.location : NULL};
}

struct stamp participant_stamp(const struct participant *participant)
{
    return stamp_after(participant->base);
}

const struct table_metadata *commit_apply_own(struct arena *arena, struct arena *scratch,
                                              const struct document *base, const json_t *request,
                                              struct error *err)
{
    const struct table_commit *commit = request ? table_commit_parse(scratch, request, err) : NULL;
    struct stamp stamp = stamp_after(base);
    return commit ? table_commit_apply(arena, scratch, commit, base->table, NULL, &stamp, err) : NULL;
}

bool commit_check_size(const struct call *call, const struct document *document, struct error *err)
{
    size_t limit = call->catalog->options.max_metadata_size;
    return document->text.len <= limit ||
           fail(err, ERR_TOO_LARGE,
                "The metadata would be larger than the limit of %zu bytes (--max-metadata-size)", limit);
}

/*
 * That the base names a place proves nothing: its writers can edit its file, or make a symbolic link. So a
 * file goes only where the database has, or will have, a claim of its relation.
 */
static bool claim_for_file(struct call *call, struct arena *scratch, struct participant *participant,
                           const struct location *file, struct error *err)
{
    const struct listing *held = &(struct listing){0};
    if (participant->base && !(held = claims_of_document(call, participant->base, err)))
        return false;
    if (claims_cover(held, file))
        return participant->claims.count || document_keep_claims(participant->next, held, err);

    /* A job has an administrator's rights, and must not lend them to whoever edited the file. */
    if (call->is_own)
        return fail(err, ERR_FORBIDDEN, "The table's metadata would go to %s, outside its locations",
                    file->text);
    struct location home;
    if (!warehouse_check_location(call->warehouse, scratch, place_holding_metadata(participant->next), &home,
                                  err))
        return false;
    if (!location_contains(&home, file))
        return fail(err, ERR_BAD_REQUEST, "Cannot use the location %s: a symbolic link leads out of it",
                    home.text);
    return claims_add(call, scratch, &participant->claims, home.text, err);
}

/* Everything that can refuse a participant, before any file is written. */
static bool prepare(struct call *call, struct arena *scratch, struct participant *participant,
                    struct error *err)
{
    if (!(participant->next = document_new(call->catalog->options.budget, err)) ||
        !participant->propose(call, scratch, participant, err))
        return false;
    if (!is_changed(participant))
        return true;

    struct document *next = participant->next;
    const struct pointer *found = &participant->target.found.pointer;
    struct pointer pointer = {.id = participant->base ? found->id : uuid_timed(),
                              .kind = participant->target.kind,
                              .version = found->version + 1};
    struct uuid file_id = epoch_new_uuid(call->catalog, &pointer.id);
    struct location file;
    bool gzip;
    return commit_check_size(call, next, err) &&
           (!found->was_cleaned ||
            cleaned_files_refuse(call, scratch, participant->base, next->table, err)) &&
           properties_want_gzip(next->properties, pointer.kind == RELATION_VIEW, &gzip, err) &&
           claims_prepare(call, scratch, &participant->target, &pointer.id, next, participant->base,
                          &participant->claims, err) &&
           (pointer.location =
                place_for_metadata_file(scratch, next, found->location, &file_id, gzip, err)) &&
           warehouse_check_location(call->warehouse, scratch, pointer.location, &file, err) &&
           claim_for_file(call, scratch, participant, &file, err) &&
           document_seal(next, &pointer, &file, err);
}

static bool write_files(struct call *call, struct arena *scratch, const struct commit *commit,
                        struct error *err)
{
    for (size_t i = 0; i < commit->count; i++) {
        struct participant *participant = &commit->participants[i];
        if (!is_changed(participant))
            continue;
        if (!metadata_file_write(call, scratch, participant->next, participant->base, err))
            return false;
        participant->file_written = true;
    }
    return true;
}

static bool swap(struct call *call, struct arena *scratch, const struct commit *commit, struct error *err)
{
    struct record outcome = {RECORD_EMPTY};
    if (commit->returns_document)
        outcome = (struct record){RECORD_RELATION, commit->participants->next->pointer.id.text};
    struct change change = call_change(call, scratch, &outcome, err);

    for (size_t i = 0; i < commit->count; i++) {
        const struct participant *participant = CONTAINER_OF(commit->targets[i], struct participant, target);
        if (is_changed(participant))
            change_set_pointer(&change, &participant->target.found, &participant->next->pointer,
                               POINTER_WRITTEN);
        else
            change_hold_pointer(&change, &participant->target.found);
        if (is_changed(participant) && participant->add_to_swap)
            participant->add_to_swap(&change, participant);
        if (is_changed(participant))
            change_keep_lineage(&change, call, participant->base, participant->next);
        if (!participant->base)
            change_credit_creator(&change, call, participant->target.found.namespace,
                                  &participant->next->pointer.id);
    }
    for (size_t i = 0; i < commit->retired.count; i++)
        change_doom_file(&change, commit->retired.items[i].key);

    /* Names before locations, as that is the order in which their errors are due. */
    size_t claim_count = 0;
    for (size_t i = 0; i < commit->count; i++)
        claim_count += commit->participants[i].claims.count;
    change_expect_claims(&change, claim_count);
    for (size_t i = 0; i < commit->count; i++) {
        const struct participant *participant = CONTAINER_OF(commit->targets[i], struct participant, target);
        if (!participant->base)
            change_adopt_staged_claims(&change, &participant->claims.claimant);
        change_make_claims(&change, &participant->claims);
    }
    bool is_applied = call_apply(call, &change);
    tally_add(&call->catalog->metrics.commits, is_applied);
    tally_add(&call->catalog->metrics.lost_races, !is_applied && err->kind == ERR_RACE_LOST);
    return is_applied;
}

static void forget_attempt(const struct commit *commit)
{
    for (size_t i = 0; i < commit->count; i++) {
        struct participant *participant = &commit->participants[i];
        document_release(TAKE(participant->base));
        document_release(TAKE(participant->next));
        participant->claims.count = 0;
        participant->file_written = false;
    }
}

static bool attempt(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    struct commit *commit = context;
    forget_attempt(commit);
    commit->retired.count = 0;

    bool changes_any = false;
    for (size_t i = 0; i < commit->count; i++) {
        struct participant *participant = &commit->participants[i];
        if (!prepare(call, scratch, participant, err) ||
            !metadata_files_find_retired(call, participant->base, participant->next, &commit->retired, err))
            return false;
        changes_any |= is_changed(participant);
    }
    if (!changes_any)
        return true;

    bool ok = write_files(call, scratch, commit, err) && swap(call, scratch, commit, err);
    for (size_t i = 0; i < commit->count; i++) {
        struct participant *participant = &commit->participants[i];
        if (!participant->file_written)
            continue;
        /* Cached within our turn, for the next in the queue. A file stays if a pointer might name it. */
        if (ok)
            cache_keep(call->catalog->cache, participant->next);
        else if (err->kind != ERR_COMMIT_STATE_UNKNOWN)
            metadata_file_discard(call, &participant->next->file);
    }
    return ok;
}

static bool run(struct call *call, struct participant *participants, size_t count, bool returns_document,
                struct error *err)
{
    struct commit commit = {participants, arena_array(call->arena, struct target *, count, err), count,
                            returns_document};
    if (!commit.targets)
        return false;
    for (size_t i = 0; i < count; i++)
        commit.targets[i] = &participants[i].target;

    bool ok = targets_change(call, commit.targets, count, attempt, &commit, err);
    tally_add(&call->catalog->metrics.conflicts, !ok && err->kind == ERR_COMMIT_FAILED);
    for (size_t i = 0; ok && i < commit.retired.count; i++)
        metadata_file_discard(call, &commit.retired.items[i]);
    if (ok && returns_document)
        call_return_document(call, is_changed(participants) ? participants->next : participants->base);
    forget_attempt(&commit);
    return ok;
}

bool commit_one(struct call *call, struct participant *participant, struct error *err)
{
    return run(call, participant, 1, true, err);
}

bool commit_together(struct call *call, struct participant *participants, size_t count, struct error *err)
{
    return run(call, participants, count, false, err);
}
