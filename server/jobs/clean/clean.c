/* Deleting the old files that writers have left in a table's folders, and that nothing names. */
#include "jobs/clean/clean.h"

#include "catalog/shared.h"
#include "jobs/clean/orphan_kinds.h"
#include "jobs/deletion/folders.h"
#include "jobs/deletion/report.h"
#include "jobs/deletion/sweeper.h"
#include "jobs/deletion/upkeep.h"
#include "jobs/deletion/witness.h"
#include "storage/pattern.h"

struct cleaning {
    struct sweeper *sweeper;
    int64_t cutoff_ms;
    struct writers_folders folders;
};

static bool belongs_to_others(const char *name)
{
    struct slice rest = slice_of(name), segment;
    while (slice_split(&rest, '/', &segment))
        if (segment_is_hidden(segment, rest.data))
            return true;
    return text_ends_with(name, "version-hint.text");
}

static bool consider(void *context, const struct location *folder, const struct listed_file *listed,
                     struct error *err)
{
    const struct cleaning *cleaning = context;
    struct run *run = cleaning->sweeper->walk.run;
    if (listed->modified_ms >= cleaning->cutoff_ms || listed->modified_ms <= 0 ||
        belongs_to_others(listed->name))
        return true;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->env.arena, err);
    const char *path = scratch ? arena_printf(scratch, err, "%s%s", folder->key, listed->name) : NULL;
    if (!path)
        return false;
    if (is_left_by_a_writer(&cleaning->folders, path))
        return sweeper_offer(cleaning->sweeper, &(struct named_file){FILE_ORPHAN, path, listed->size}, err);
    return kept_has_name(cleaning->sweeper->kept, listed->name) ||
           path_list_add(run, &run->progress.unrecognised, path, err);
}

static bool run_clean(struct run *run, struct error *err)
{
    SCOPED(kept_end) struct kept kept = kept_start(run, TRUST_NO_PATH);
    SCOPED(sweeper_end) struct sweeper sweeper = sweeper_start(run, &kept, TOLERATE_NOTHING);
    struct cleaning cleaning = {&sweeper, clock_now_ms() - run->env.catalog->options.orphan_age_ms};
    if (!kept_refresh(&kept, err))
        return false;
    run->progress.phase = "listing";
    return witness_check_everywhere(run, err) &&
           writers_folders_find(&run->env, run->env.arena, run->document, &cleaning.folders, err) &&
           claims_visit(run, consider, &cleaning, &run->progress.skipped, err) &&
           sweeper_flush(&sweeper, err);
}

const struct job_kind clean_job = {
    .name = "clean",
    .privilege = PRIVILEGE_MANAGE,
    .check_request = upkeep_check_request,
    .read_request = upkeep_read_request,
    .check_table = upkeep_check_allowed,
    .write_progress = deletion_write_progress,
    .deletes_unnamed_files = true,
    .run = run_clean,
    .max_attempts = 20,
};
