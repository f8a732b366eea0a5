/* The life of a table or a view: how it begins, and then one commit for each further part. */
#include "base/json/read.h"
#include "iceberg/table/table_commit.h"
#include "iceberg/table/table_create.h"
#include "iceberg/view/view_commit.h"

#include "reading_back.h"
#include "surroundings.h"

#define LOCATION "s3://bucket/t"

static const struct stamp first = {FUZZ_NOW_MS, {"9c12d441-03fe-4693-9a96-a0705ddf69c1"}};
static const struct stamp later = {
    FUZZ_NOW_MS + 1, {"00000000-0000-4000-8000-000000000000"}, LOCATION "/0.json"};

static json_t *take_request(struct trial *trial, struct arena *arena)
{
    json_t *request = json_parse(arena, take_part(trial), trial->err);
    return request && json_expect_object(request, "A request", trial->err) ? request : NULL;
}

static void require_no_counter_fell(struct trial *trial, const struct table_state *old,
                                    const struct table_state *new)
{
    REQUIRE(trial, new->last_column_id >= old->last_column_id);
    REQUIRE(trial, new->last_partition_id >= old->last_partition_id);
    REQUIRE(trial, new->last_sequence_number >= old->last_sequence_number);
    REQUIRE(trial, new->next_row_id >= old->next_row_id);
    REQUIRE(trial, new->last_updated_ms >= old->last_updated_ms);
}

/* The request and the scratch are gone on return, so ASan sees a result that borrows from them. */
static const struct table_metadata *commit_to_table(struct trial *trial, const struct table_metadata *base)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(trial->arena, trial->err);
    const json_t *request = take_request(trial, scratch);
    const struct table_commit *commit = request ? table_commit_parse(scratch, request, trial->err) : NULL;
    if (!accepted(trial, commit) || (!base && !commit->creates))
        return base;
    const struct stamp *stamp = base ? &later : &first;
    const struct table_metadata *table =
        table_commit_apply(trial->arena, scratch, commit, base, LOCATION, stamp, trial->err);
    if (!accepted(trial, table))
        return base;

    /* After a lost race, the same commit is applied anew. */
    const struct table_metadata *again =
        table_commit_apply(scratch, scratch, commit, base, LOCATION, stamp, trial->err);
    REQUIRE(trial, again && slice_equals(again->text, table->text));
    return table;
}

static void follow_table(struct trial *trial, const struct table_metadata *base)
{
    if (base)
        require_table_reads_back(trial, base, NULL);
    while (trial->rest.data) {
        const struct table_metadata *table = commit_to_table(trial, base);
        if (table == base)
            continue;
        require_table_reads_back(trial, table, NULL);
        if (base) {
            require_table_reads_back(trial, table, base);
            require_no_counter_fell(trial, &base->state, &table->state);
            REQUIRE(trial, table->format_version >= base->format_version);
        }
        base = table;
    }
}

static const struct table_metadata *create_table(struct trial *trial)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(trial->arena, trial->err);
    const json_t *request = take_request(trial, scratch);
    return request ? table_create(trial->arena, scratch, request, LOCATION, &first, trial->err) : NULL;
}

static void fuzz_created(struct trial *trial)
{
    const struct table_metadata *table = create_table(trial);
    if (accepted(trial, table))
        follow_table(trial, table);
}

static void fuzz_staged(struct trial *trial)
{
    follow_table(trial, NULL);
}

static void fuzz_registered(struct trial *trial)
{
    const struct table_metadata *table =
        table_metadata_parse(trial->arena, trial->arena, take_part(trial), NULL, trial->err);
    if (accepted(trial, table))
        follow_table(trial, table);
}

static const struct view_metadata *change_view(struct trial *trial, const struct view_metadata *base)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(trial->arena, trial->err);
    const json_t *request = take_request(trial, scratch);
    if (request && !base)
        return view_create(trial->arena, scratch, request, LOCATION, &first, trial->err);
    const struct view_commit *commit = request ? view_commit_parse(scratch, request, trial->err) : NULL;
    return commit ? view_commit_apply(trial->arena, scratch, commit, base, &later, trial->err) : NULL;
}

static void fuzz_view(struct trial *trial)
{
    for (const struct view_metadata *base = NULL; trial->rest.data;) {
        const struct view_metadata *view = change_view(trial, base);
        if (accepted(trial, view))
            require_view_reads_back(trial, base = view);
    }
}

const struct parser parsers[] = {
    {"created", fuzz_created},
    {"staged", fuzz_staged},
    {"registered", fuzz_registered},
    {"view", fuzz_view},
    {0},
};
