/*
 * Metadata under change: the part that tables and views have in common.
 *
 * A draft lives in a scratch arena and borrows from its base and from the request. Writing it copies
 * what the result needs. After an error it is good only for discarding.
 */
#pragma once

#include "iceberg/metadata/properties_draft.h"
#include "iceberg/metadata/section_draft.h"
#include "iceberg/metadata/stamp.h"
#include "iceberg/types/schema.h"

/* In an update, the id that stands for the last one added by the same request. */
enum {
    LAST_ADDED = -1
};

struct draft {
    struct arena *arena;
    const struct stamp *stamp; /* NULL when reading a file */
    bool creates;
    bool changed;

    const char *uuid;
    const char *location;
    struct properties_draft properties;
    struct section_draft sections[SECTION_COUNT];
    struct slice unknown;

    struct {
        bool any;
        int32_t id;
    } last_added[SECTION_COUNT];
};

/* `sections` is NULL for a draft that starts from nothing. */
void draft_start(struct draft *draft, struct arena *arena, const struct section *sections,
                 const struct stamp *stamp);

/* Finishes `text` and adds it to the section. */
bool draft_add(struct draft *draft, enum section_id section, struct entry entry, struct buf *text) MUST_CHECK;

/* Removes every element with the key. */
bool draft_remove(struct draft *draft, enum section_id section, struct key key, struct error *err) MUST_CHECK;

/* Finds an element that must exist. */
bool draft_require(struct draft *draft, enum section_id section, int64_t id, size_t *position,
                   struct error *err) MUST_CHECK;

/* The same, as a tree in the draft's arena. */
const json_t *draft_load(struct draft *draft, enum section_id section, int64_t id, struct error *err)
    MUST_CHECK;

/* Replaces LAST_ADDED by what it stands for, and requires the element. */
bool draft_resolve(struct draft *draft, enum section_id section, int32_t *id, struct error *err) MUST_CHECK;

struct numbering {
    int32_t id;
    bool is_new; /* the caller is to add the element */
};

/*
 * Chooses the id for a schema, spec, order or view version: that of an equal one, or else the next,
 * which is at least `lowest`. Either becomes the last added. A NULL fingerprint is an error already set.
 */
bool draft_number(struct draft *draft, enum section_id section, const char *fingerprint, int32_t lowest,
                  struct numbering *numbering, struct error *err) MUST_CHECK;

/* Adds the schema unless an equal one is there. Either way, `last_added` has its id. */
bool draft_add_schema(struct draft *draft, const struct schema *schema, struct error *err) MUST_CHECK;

/* Sets each member of `object` (which may be NULL) but those in `reserved` (which ends in NULL). */
bool draft_set_properties(struct draft *draft, const json_t *object, const char *const *reserved,
                          struct error *err) MUST_CHECK;

/* Appends {"timestamp-ms": ..., <id_key>: ...} to the snapshot log or the version log. */
bool draft_log(struct draft *draft, enum section_id log, const char *id_key, int64_t id, int64_t timestamp_ms,
               struct error *err) MUST_CHECK;

/*
 * Cuts a log through its last entry whose subject is no longer in `subjects`. Removing that entry alone
 * would make its predecessor seem to have been current in its time.
 */
bool draft_cut_log(struct draft *draft, enum section_id log, enum section_id subjects, struct error *err)
    MUST_CHECK;
