/* A table's metadata under change, whether by a commit, a create or the reading of a file. */
#pragma once

#include "iceberg/metadata/draft.h"
#include "iceberg/table/table_metadata.h"

struct table_draft {
    struct draft common;
    const struct table_metadata *base; /* or NULL */
    int32_t format_version;
    struct table_state state;

    /* What is left for table_draft_finish to do. */
    bool layout_changed; /* another schema, spec or order became current */
    bool snapshots_removed;

    ARRAY(const struct schema *) schemas; /* those parsed so far */
    struct map schema_positions;          /* there, by fingerprint */
};

static inline struct table_draft *table_of(struct draft *common)
{
    return CONTAINER_OF(common, struct table_draft, common);
}

/* Without a base, the draft is empty and has the default format version. */
void table_draft_start(struct table_draft *table, struct arena *arena, const struct table_metadata *base,
                       const struct stamp *stamp);

/* Parses the current schema when it is first needed. */
const struct schema *table_draft_schema(struct table_draft *table, struct error *err) MUST_CHECK;

/* Spares the parsing of a schema that is in the draft under `id`. */
bool table_draft_remember_schema(struct table_draft *table, int32_t id, const struct schema *schema,
                                 struct error *err) MUST_CHECK;

/* The snapshot that main points at, or NO_SNAPSHOT_ID. */
bool table_draft_current_snapshot(struct table_draft *table, int64_t *id, struct error *err) MUST_CHECK;

/* The current schema, default spec and default order exist and suit each other, and old specs still load. */
bool table_draft_check_layout(struct table_draft *table, struct error *err) MUST_CHECK;

/* Among the live snapshots; 0 if there are none. */
int64_t table_draft_highest_sequence_number(const struct table_draft *table);

/* Sets ERR_COMMIT_FAILED, and is false. */
bool table_fail_stale_sequence_number(const struct table_draft *table, int64_t number, struct error *err);

/* Neither log steps back in time by more than Java tolerates, nor ends too far after last-updated-ms. */
bool table_draft_check_logs(const struct table_draft *table, struct error *err) MUST_CHECK;

/* Brings the logs up to date, validates what changed, and writes. Returns the base if nothing changed. */
const struct table_metadata *table_draft_finish(struct table_draft *table, struct arena *arena,
                                                struct error *err) MUST_CHECK;

/* Writes the draft as it is. */
const struct table_metadata *table_draft_write(struct table_draft *table, struct arena *arena,
                                               struct error *err) MUST_CHECK;
