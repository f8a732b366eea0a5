/* Deleting the old files that writers have left in a table's folders, and that nothing names. */
#include "jobs/deletion/sweeper.h"

#include "catalog/shared.h"
#include "jobs/deletion/folders.h"
#include "jobs/clean/orphan_kinds.h"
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
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(run->call.arena, err);
    const char *path = scratch ? arena_printf(scratch, err, "%s%s", folder->key, listed->name) : NULL;
    if (!path)
        return false;
    if (is_left_by_a_writer(&cleaning->folders, path))
        return sweeper_offer(cleaning->sweeper, &(struct named_file){FILE_ORPHAN, path, listed->size}, err);
    return kept_has_name(cleaning->sweeper->kept, listed->name) ||
           path_list_add(run, &run->progress.unrecognised, path, err);
}

bool run_clean(struct run *run, struct error *err)
{
    SCOPED(kept_end) struct kept kept = kept_start(run, TRUST_NO_PATH);
    SCOPED(sweeper_end) struct sweeper sweeper = sweeper_start(run, &kept, TOLERATE_NOTHING);
    struct cleaning cleaning = {&sweeper, clock_now_ms() - run->call.catalog->options.orphan_age_ms};
    if (!kept_refresh(&kept, err))
        return false;
    run->progress.phase = "listing";
    return witness_check_everywhere(run, err) &&
           writers_folders_find(&run->call, run->call.arena, run->document, &cleaning.folders, err) &&
           claims_visit(run, consider, &cleaning, &run->progress.skipped, err) &&
           sweeper_flush(&sweeper, err);
}
