#include "catalog/commit/prior_files.h"

#include "catalog/shared.h"
#include "catalog/warehouse.h"
#include "iceberg/table/table_read.h"

enum {
    FILES_PER_PAGE = 10 * 1000
};

struct inspection {
    struct actor *actor;
    const struct location *location;
    struct file_rights rights;

    /*
     * An engine with keys of its own may fill a new folder first and move the table there afterwards, as
     * Trino's CREATE OR REPLACE does. The proof that it did is the new snapshot's manifest list: nobody else
     * could know its random name.
     */
    const char *proof; /* that list's name below the location, or NULL */
    bool needs_proof, has_proof;
};

static bool fail_foreign(const struct inspection *inspection, struct error *err)
{
    return fail(
        err, ERR_BAD_REQUEST,
        "Cannot use the location %s: it holds files that %s has no right to. Choose an empty folder, or"
        " ask someone who manages the warehouse",
        inspection->location->text, inspection->actor->principal);
}

/* Whether the database alone shows that anything there is the claimant's. */
static bool owns_everything(const struct inspection *inspection)
{
    for (size_t i = 0; i < inspection->rights.count; i++) {
        const struct file_right *right = &inspection->rights.items[i];
        if (right->written_by_ms != RIGHT_TO_ALL_FILES)
            return false;
        if (right->written_from_ms == INT64_MIN && text_starts_with(inspection->location->key, right->prefix))
            return true;
    }
    return false;
}

static const struct file_right *find_right(const struct inspection *inspection, const char *key,
                                           int64_t modified_ms)
{
    for (size_t i = 0; i < inspection->rights.count; i++) {
        const struct file_right *right = &inspection->rights.items[i];
        if (text_starts_with(key, right->prefix) && modified_ms >= right->written_from_ms)
            return right;
    }
    return NULL;
}

static bool name_proof(struct inspection *inspection, struct arena *arena, const struct document *next,
                       struct error *err)
{
    if (!next || !next->table)
        return true;
    size_t position = table_find(next->table, SECTION_SNAPSHOTS, table_current_snapshot_id(next->table));
    if (position == NOWHERE)
        return true;
    struct snapshot_outline snapshot;
    if (!table_read_snapshot(arena, next->table, position, &snapshot, err))
        return false;
    const char *folder = inspection->location->text, *list = snapshot.manifest_list;
    if (list && text_starts_with(list, folder) && text_starts_with(list + strlen(folder), "/metadata/snap-"))
        inspection->proof = list + strlen(folder) + 1;
    return true;
}

/* Only a catalog writes metadata files, so one of those shows a table that was there before. */
static bool could_precede_commit(const char *name)
{
    return text_starts_with(name, "data/") ||
           (text_starts_with(name, "metadata/") && !strstr(name, ".metadata.json"));
}

static bool is_proof(const struct inspection *inspection, const struct listed_file *file)
{
    int64_t oldest_ms = clock_now_ms() - inspection->actor->env->catalog->options.staged_lifetime_ms;
    return text_equals(file->name, inspection->proof) && file->modified_ms >= oldest_ms;
}

static bool judge_file(struct inspection *inspection, struct arena *scratch, const struct listed_file *file,
                       struct error *err)
{
    if (!file->size) /* most empty files only mark folders, and none holds data */
        return true;
    const char *key = arena_printf(scratch, err, "%s%s/", inspection->location->key, file->name);
    if (!key)
        return false;
    const struct file_right *right = find_right(inspection, key, file->modified_ms);
    if (right && right->written_by_ms == RIGHT_TO_NO_FILE)
        return fail_foreign(inspection, err);
    if (right && file->modified_ms <= right->written_by_ms)
        return true;
    if (!inspection->proof || !could_precede_commit(file->name))
        return fail_foreign(inspection, err);

    inspection->needs_proof = true;
    /* Credentials for a part of the folder may have written the list, and prove nothing about the rest. */
    if (!right || text_starts_with(inspection->location->key, right->prefix))
        inspection->has_proof |= is_proof(inspection, file);
    return true;
}

static bool judge_folder(struct inspection *inspection, struct arena *arena, struct error *err)
{
    struct actor *actor = inspection->actor;
    const char *token = NULL;
    do {
        if (deadline_passed(actor->env->deadline))
            return fail(
                err, ERR_UNAVAILABLE,
                "Listing %s took longer than --commit-timeout. Whoever manages the warehouse can use it"
                " without that",
                inspection->location->text);
        SCOPED(arena_free) struct arena *scratch = arena_new_scratch(arena, err);
        struct file_page page;
        if (!scratch || !storage_list(actor->env->warehouse->storage, scratch, inspection->location, token,
                                      FILES_PER_PAGE, &page, err))
            return false;
        for (size_t i = 0; i < page.files.count; i++)
            if (!judge_file(inspection, scratch, &page.files.items[i], err))
                return false;
        token = page.next_token ? arena_strdup(arena, page.next_token, err) : NULL;
        if (page.next_token && !token)
            return false;
    } while (token);
    return !inspection->needs_proof || inspection->has_proof || fail_foreign(inspection, err);
}

/* A claim also covers a file of the location's very name, which no listing of it shows. */
static bool refuse_namesake(const struct inspection *inspection, struct arena *scratch, struct error *err)
{
    struct storage *storage = inspection->actor->env->warehouse->storage;
    struct file_version version;
    if (!storage_stat(storage, scratch, inspection->location, &version, err))
        return err->kind == ERR_NOT_FOUND || err->kind == ERR_BAD_REQUEST;
    return !version.size || fail_foreign(inspection, err);
}

bool prior_files_check(struct actor *actor, struct arena *scratch, const struct claimant *claimant,
                       const struct location *location, const struct document *next, int64_t *asked_at_us,
                       struct error *err)
{
    if (!claimant->grantees)
        return true;
    struct inspection inspection = {actor, location};
    if (!db_find_file_rights(actor->env->db, scratch, claimant, location->key, &inspection.rights, err))
        return false;
    if (!*asked_at_us)
        *asked_at_us = inspection.rights.asked_at_us;
    if (owns_everything(&inspection))
        return true;

    SCOPED(env_vacate_worker) struct env *occupant = env_occupy_worker(actor->env, err);
    return occupant && name_proof(&inspection, scratch, next, err) &&
           refuse_namesake(&inspection, scratch, err) && judge_folder(&inspection, scratch, err);
}
