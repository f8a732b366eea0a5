#include "iceberg/table/divergence.h"

#include <inttypes.h>

#define refuse(err, ...) fail(err, ERR_CONFLICT, __VA_ARGS__)

enum {
    /* The table's writers wait while these are read, and the appends written again. */
    MAX_APPENDS = 200,
    MAX_REMOVALS = 2000,
};

struct main_line {
    struct arena *arena;
    const struct table_metadata *table;
    struct map positions; /* of all the table's snapshots */
    struct map ancestors; /* of main, with the first that has expired */
    struct map repeated;  /* the origins of those */
    struct map published; /* those origins up to which a whole branch was published */
    struct map logged;    /* snapshots that have been main's head */
    bool is_whole;        /* none of the ancestors has expired */
};

static bool read_snapshot(struct arena *arena, const struct table_metadata *table, size_t position,
                          struct snapshot *snapshot, struct error *err)
{
    const json_t *json = table_read_element(arena, table, SECTION_SNAPSHOTS, position, err);
    return json && snapshot_parse(arena, json, snapshot, err);
}

/* Few snapshots repeat another, so most are never parsed. */
static bool note_origin(struct main_line *line, size_t position, struct error *err)
{
    struct slice text = section_text_at(&line->table->sections[SECTION_SNAPSHOTS], position);
    if (!memmem(text.data, text.len, SOURCE_SNAPSHOT_KEY, strlen(SOURCE_SNAPSHOT_KEY)))
        return true;
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(line->arena, err);
    struct snapshot snapshot;
    if (!scratch || !read_snapshot(scratch, line->table, position, &snapshot, err))
        return false;
    struct key origin = key_of_id(snapshot_origin(&snapshot));
    return map_add(line->arena, &line->repeated, origin, err) &&
           (!properties_get(&snapshot.summary, PUBLISHED_FROM_KEY) ||
            map_add(line->arena, &line->published, origin, err));
}

static bool trace_main(struct main_line *line, struct error *err)
{
    const struct section *sections = line->table->sections;
    if (!table_index_snapshots(line->arena, line->table, &line->positions, err))
        return false;
    for (size_t i = 0; i < sections[SECTION_SNAPSHOT_LOG].count; i++)
        if (!map_add(line->arena, &line->logged, key_of_id(sections[SECTION_SNAPSHOT_LOG].entries[i].id),
                     err))
            return false;

    for (int64_t id = table_current_snapshot_id(line->table); id != NO_SNAPSHOT_ID;) {
        size_t position = map_get(&line->positions, key_of_id(id));
        bool is_cycle;
        if (!map_mark(line->arena, &line->ancestors, key_of_id(id), &is_cycle, err))
            return false;
        if (position == NOWHERE || is_cycle)
            return true;
        if (!note_origin(line, position, err))
            return false;
        id = sections[SECTION_SNAPSHOTS].entries[position].parent_id;
    }
    line->is_whole = true;
    return true;
}

/* An expiry cuts the log short, and what came before its first entry may have been on main unseen. */
static bool is_within_log(const struct main_line *line, size_t position)
{
    const struct section *snapshots = &line->table->sections[SECTION_SNAPSHOTS],
                         *log = &line->table->sections[SECTION_SNAPSHOT_LOG];
    bool has_lost_none = (int64_t)snapshots->count >= line->table->state.last_sequence_number;
    if (!log->count || has_lost_none ||
        snapshots->entries[position].timestamp_ms >= log->entries->timestamp_ms)
        return true;
    /* Writers' clocks differ. An entry with its snapshot's own time was made with it, and then order tells.
     */
    size_t first = map_get(&line->positions, key_of_id(log->entries->id));
    return first < position && snapshots->entries[first].timestamp_ms == log->entries->timestamp_ms;
}

/* Publishing must not bring back what somebody has removed on purpose. */
static bool check_never_on_main(const struct main_line *line, size_t position, struct error *err)
{
    int64_t id = line->table->sections[SECTION_SNAPSHOTS].entries[position].id;
    if (map_has(&line->logged, key_of_id(id)))
        return refuse(
            err, "the branch builds on the snapshot %" PRId64 ", which a rollback or a replace took off main",
            id);
    return is_within_log(line, position) ||
           refuse(err, "the snapshots that show whether a rollback took %" PRId64 " off main have expired",
                  id);
}

/* Unless main has it already, as an engine's cherry-pick. */
static bool add_append(const struct main_line *line, size_t position, struct divergence *divergence,
                       struct error *err)
{
    struct snapshot snapshot;
    if (!read_snapshot(line->arena, line->table, position, &snapshot, err))
        return false;
    struct key origin = key_of_id(snapshot_origin(&snapshot));
    if (map_has(&line->repeated, origin) || map_has(&line->ancestors, origin))
        return true;
    if (!snapshot_has_operation(&snapshot, "append"))
        return refuse(err, "the branch's snapshot %" PRId64 " is no append (its operation is %s)",
                      snapshot.id, snapshot.operation ? snapshot.operation : "unknown");
    if (divergence->appends.count == MAX_APPENDS)
        return refuse(err, "the branch has more appends than the limit of %d", MAX_APPENDS);
    return array_append(line->arena, &divergence->appends, snapshot, err);
}

/* Goes back until the branch meets main, or what was published of it before. */
static bool trace_branch(const struct main_line *line, int64_t id, struct divergence *divergence,
                         struct error *err)
{
    for (size_t steps = 0; steps <= line->positions.count; steps++) {
        struct key key = key_of_id(id);
        size_t position = map_get(&line->positions, key);
        if (map_has(&line->ancestors, key) || map_has(&line->published, key) ||
            (id == NO_SNAPSHOT_ID && line->is_whole))
            return true;
        if (position == NOWHERE)
            break;
        if (!check_never_on_main(line, position, err) ||
            (!divergence->can_fast_forward && !add_append(line, position, divergence, err)))
            return false;
        id = line->table->sections[SECTION_SNAPSHOTS].entries[position].parent_id;
    }
    /* A table that has had nothing on main has nothing to lose. */
    return divergence->can_fast_forward ||
           refuse(err, "the snapshots that show where the branch left it have expired");
}

static bool mark_ancestors(const struct main_line *line, int64_t id, struct map *ancestors, struct error *err)
{
    for (size_t position; (position = map_get(&line->positions, key_of_id(id))) != NOWHERE &&
                          !map_has(ancestors, key_of_id(id));) {
        if (!map_add(line->arena, ancestors, key_of_id(id), err))
            return false;
        id = line->table->sections[SECTION_SNAPSHOTS].entries[position].parent_id;
    }
    return true;
}

/* Those that only add delete files come by the thousand, so they are told apart. */
static bool may_remove_data_files(const struct snapshot *snapshot)
{
    return !snapshot_has_operation(snapshot, "append") &&
           (snapshot_count(snapshot, "deleted-data-files", 0) > 0 ||
            snapshot_count(snapshot, "added-delete-files", 0) == 0);
}

/* Goes back until main meets the branch, or what was published of it last. */
static bool find_removals(const struct main_line *line, struct divergence *divergence, struct error *err)
{
    struct map of_branch = {0};
    if (!mark_ancestors(line, divergence->head_id, &of_branch, err))
        return false;
    int64_t id = table_current_snapshot_id(line->table);
    for (size_t steps = 0; steps < line->ancestors.count; steps++) {
        size_t position = map_get(&line->positions, key_of_id(id));
        if (position == NOWHERE || map_has(&of_branch, key_of_id(id)))
            break;
        SCOPED(arena_free) struct arena *scratch = arena_new_scratch(line->arena, err);
        struct snapshot snapshot;
        if (!scratch || !read_snapshot(scratch, line->table, position, &snapshot, err))
            return false;
        if (properties_get(&snapshot.summary, PUBLISHED_FROM_KEY) &&
            map_has(&of_branch, key_of_id(snapshot_origin(&snapshot))))
            break;
        if (may_remove_data_files(&snapshot) &&
            !array_append(line->arena, &divergence->removals, position, err))
            return false;
        id = line->table->sections[SECTION_SNAPSHOTS].entries[position].parent_id;
    }
    return divergence->removals.count <= MAX_REMOVALS ||
           refuse(err, "it has been rewritten more often since than the limit of %d times", MAX_REMOVALS);
}

bool divergence_find(struct arena *arena, const struct table_metadata *table, int64_t head_id,
                     struct divergence *divergence, struct error *err)
{
    int64_t main_id = table_current_snapshot_id(table);
    struct main_line line = {arena, table};
    *divergence = (struct divergence){head_id, main_id == NO_SNAPSHOT_ID ||
                                                   table_descends_from(table, head_id, main_id)};
    return trace_main(&line, err) && trace_branch(&line, head_id, divergence, err) &&
           (!divergence->appends.count || find_removals(&line, divergence, err));
}
