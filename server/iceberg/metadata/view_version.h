/* The versions of a view. */
#pragma once

#include "iceberg/metadata/properties.h"

struct view_representation {
    const char *dialect; /* in lower case; NULL if this is not SQL */
    const json_t *json;
};

struct view_version {
    int32_t id;
    int32_t schema_id;
    int64_t timestamp_ms;
    struct properties summary;
    const char *default_catalog; /* or NULL */
    const json_t *default_namespace;
    ARRAY(struct view_representation) representations;
    struct slice unknown; /* the members that we do not know */
};

/* The version borrows from the tree. */
bool view_version_parse(struct arena *arena, const json_t *json, struct view_version *version,
                        struct error *err) MUST_CHECK;

void view_version_write(struct buf *out, const struct view_version *version);

/* Shared by versions that differ only in id, timestamp and members that we do not know. */
const char *view_version_fingerprint(struct arena *arena, const struct view_version *version,
                                     struct error *err) MUST_CHECK;

/* Refuses two queries for one dialect, with ERR_ILLEGAL_ARGUMENT. A file may hold such a version. */
bool view_version_check_new(struct arena *arena, const struct view_version *version, struct error *err)
    MUST_CHECK;

/* Refuses a version that lacks a dialect of the one that it replaces. */
bool view_version_check_dialects_kept(struct arena *arena, const struct view_version *previous,
                                      const struct view_version *version, struct error *err) MUST_CHECK;
