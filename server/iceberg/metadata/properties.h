/* A map of strings that keeps its order: the properties of a table or view, or a summary. */
#pragma once

#include "base/buf.h"

#include <jansson.h>

#define METRICS_COLUMN_PREFIX "write.metadata.metrics.column."

struct property {
    const char *key;
    const char *value;
};

struct properties {
    struct property *items;
    size_t count;
};

/* `object` is NULL or has passed json_get_string_map. The strings stay in the tree. */
bool properties_from_json(struct arena *arena, const json_t *object, struct properties *properties,
                          struct error *err) MUST_CHECK;

bool properties_copy(struct arena *arena, const struct properties *properties, struct properties *copy,
                     struct error *err) MUST_CHECK;

void properties_write(struct buf *out, const char *key, const struct properties *properties);

/* NULL if absent. This scans, which suits the few settings that a request looks up. */
const char *properties_get(const struct properties *properties, const char *key);

/* As in Java, "true" in any letter case is true and all else is false. */
bool properties_get_bool(const struct properties *properties, const char *key, bool fallback);

/* An absent key leaves `*value` as it was. Anything but an integer is ERR_BAD_REQUEST. */
bool properties_get_int32(const struct properties *properties, const char *key, int32_t *value,
                          struct error *err) MUST_CHECK;
bool properties_get_int64(const struct properties *properties, const char *key, int64_t *value,
                          struct error *err) MUST_CHECK;

/* Reads write.metadata.compression-codec. Anything but none or gzip is ERR_BAD_REQUEST. */
bool properties_want_gzip(const struct properties *properties, bool fallback, bool *gzip, struct error *err)
    MUST_CHECK;
