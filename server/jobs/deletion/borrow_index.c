#include "jobs/deletion/borrow_index.h"

#include "catalog/files/documents.h"
#include "catalog/warehouse.h"
#include "jobs/deletion/borrow_scan.h"

enum {
    WAIT_US = 50 * 1000,
    MAX_ROUNDS = 3, /* so that tables which never stop changing cannot hold a job up for ever */
};

static bool scan_version(struct run *run, struct env *env, const struct pointer *pointer, bool *is_whole,
                         struct error *err)
{
    env_start_clock(env);
    SCOPED(document_release) struct document *document = document_for_pointer(env, pointer, err);
    if (document)
        return borrow_scan(run, env, document, is_whole, err);
    /* No engine can read a table whose metadata file is gone or damaged. What is on record of it stays. */
    *is_whole = false;
    return err->kind != ERR_UNAVAILABLE && err->kind != ERR_RACE_LOST && !err->lacks_memory;
}

/* A file may be missing because a later commit expired it, and that commit may carry its content on. */
static bool scan_table(struct run *run, struct arena *arena, const struct unread_table *table, bool *is_whole,
                       struct error *err)
{
    SCOPED(env_end) struct env env = env_begin_own(run->env.catalog, arena);
    env.db = run->env.db;
    env.warehouse_name = table->warehouse;
    if (!env_adopt_warehouse(&env, &(struct lookup){.warehouse_id = table->warehouse_id}, err))
        return false;

    struct pointer pointer = table->pointer;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        int64_t version = pointer.version;
        if (!scan_version(run, &env, &pointer, is_whole, err) ||
            (!*is_whole && !db_find_relation(env.db, arena, table->pointer.id.text, &pointer, err)))
            return false;
        if (pointer.version <= version)
            break;
    }
    return true;
}

static bool read_table(struct run *run, struct arena *arena, const struct unread_table *table,
                       struct error *err)
{
    bool is_whole = true;
    if (table->needs_its_files && !scan_table(run, arena, table, &is_whole, err)) {
        /* Ending a table's grace is the way to stop waiting for a store that will never answer. */
        if (!table->is_past_grace || !run_renew(run, err)) {
            run->error_relation_id = table->pointer.id;
            return fail_within(
                err,
                "The table %s in the warehouse %s may need these files, and must be read first, or "
                "else be dropped and purged",
                table->name, table->warehouse);
        }
        is_whole = false;
    }
    return db_finish_reading(run->env.db, &run->lease, table, is_whole, err);
}

/* Reads the tables that have changed so far, or waits while other jobs do. */
static bool catch_up(struct run *run, bool *was_behind, struct error *err)
{
    int64_t position;
    if (!db_note_changed_tables(run->env.db, &position, err))
        return false;
    for (*was_behind = false;; *was_behind = true) {
        SCOPED(arena_free) struct arena *arena = arena_new_scratch(run->env.arena, err);
        struct unread_table table;
        if (!arena || !db_take_unread_table(run->env.db, arena, &run->lease, position, &table, err))
            return false;
        if (!table.must_wait)
            return true;
        run->progress.phase = "reading other tables";
        if (!uuid_is_set(&table.pointer.id))
            clock_sleep_us(WAIT_US);
        else if (!read_table(run, arena, &table, err))
            return false;
        if (!run_carry_on(run, err))
            return false;
    }
}

bool borrow_index_update(struct run *run, struct error *err)
{
    const char *phase = run->progress.phase;
    /* A round may take long, and the next covers the commits that came meanwhile. */
    bool was_behind = true;
    for (int round = 0; was_behind && round < MAX_ROUNDS; round++)
        if (!catch_up(run, &was_behind, err))
            return false;
    run->progress.phase = phase;
    return true;
}
