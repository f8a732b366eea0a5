#include "iceberg/metadata/view_version.h"

#include "base/map.h"
#include "iceberg/fingerprint.h"
#include "iceberg/members.h"

#include <stdlib.h>

static const char *const version_members[] = {
    "version-id",      "schema-id",         "timestamp-ms",    "summary",
    "default-catalog", "default-namespace", "representations", NULL,
};

static bool read_representation(struct arena *arena, const json_t *json, struct view_version *version,
                                struct error *err)
{
    const char *type, *sql, *dialect;
    const char *lower_case = NULL;
    if (!json_expect_object(json, "a representation", err) ||
        !json_get_string(json, "type", REQUIRED, &type, err))
        return false;

    if (slice_is_nocase(slice_of(type), "sql")) {
        if (!json_get_string(json, "sql", REQUIRED, &sql, err) ||
            !json_get_string(json, "dialect", REQUIRED, &dialect, err))
            return false;
        lower_case = lower_case_copy(arena, dialect, err);
        if (!lower_case)
            return false;
    }
    struct view_representation representation = {lower_case, json};
    return array_append(arena, &version->representations, representation, err);
}

bool view_version_parse(struct arena *arena, const json_t *json, struct view_version *version,
                        struct error *err)
{
    json_t *summary, *namespace, *representations;
    *version = (struct view_version){0};
    if (!json_expect_object(json, "the view version", err) ||
        !json_get_int32(json, "version-id", REQUIRED, &version->id, err) ||
        !json_get_int32(json, "schema-id", REQUIRED, &version->schema_id, err) ||
        !json_get_int64(json, "timestamp-ms", REQUIRED, &version->timestamp_ms, err) ||
        !json_get_string_map(json, "summary", REQUIRED, &summary, err) ||
        !json_get_string(json, "default-catalog", OPTIONAL, &version->default_catalog, err) ||
        !json_get_string_array(json, "default-namespace", REQUIRED, &namespace, err) ||
        !json_get_array(json, "representations", REQUIRED, &representations, err))
        return false;

    version->default_namespace = namespace;
    for (size_t i = 0; i < json_array_size(representations); i++)
        if (!read_representation(arena, json_array_get(representations, i), version, err))
            return fail_within(err, "representations[%zu]", i);
    return properties_from_json(arena, summary, &version->summary, err) &&
           members_get_unknown(arena, json, version_members, &version->unknown, err);
}

static void write_representation(struct buf *out, const struct view_representation *representation)
{
    const char *name;
    json_t *value;
    json_open_object(out, NULL);
    json_object_foreach ((json_t *)representation->json, name, value) {
        if (representation->dialect && text_equals(name, "type"))
            json_write_string(out, name, "sql");
        else
            json_write_tree(out, name, value);
    }
    json_close_object(out);
}

void view_version_write(struct buf *out, const struct view_version *version)
{
    json_open_object(out, NULL);
    json_write_int(out, "version-id", version->id);
    json_write_int(out, "timestamp-ms", version->timestamp_ms);
    json_write_int(out, "schema-id", version->schema_id);
    properties_write(out, "summary", &version->summary);
    if (version->default_catalog)
        json_write_string(out, "default-catalog", version->default_catalog);
    json_write_tree(out, "default-namespace", version->default_namespace);
    json_open_array(out, "representations");
    for (size_t i = 0; i < version->representations.count; i++)
        write_representation(out, &version->representations.items[i]);
    json_close_array(out);
    members_write_unknown(out, version->unknown);
    json_close_object(out);
}

static int compare_keys(const void *a, const void *b)
{
    return strcmp(((const struct property *)a)->key, ((const struct property *)b)->key);
}

const char *view_version_fingerprint(struct arena *arena, const struct view_version *version,
                                     struct error *err)
{
    struct properties summary;
    if (!properties_copy(arena, &version->summary, &summary, err))
        return NULL;
    qsort(summary.items, summary.count, sizeof *summary.items, compare_keys);

    struct buf description = buf_start(arena, err);
    json_write_int(&description, NULL, version->schema_id);
    properties_write(&description, NULL, &summary);
    json_write_string(&description, NULL, version->default_catalog);
    json_write_tree(&description, NULL, version->default_namespace);
    for (size_t i = 0; i < version->representations.count; i++) {
        const json_t *json = version->representations.items[i].json;
        if (version->representations.items[i].dialect) {
            json_write_tree(&description, NULL, json_member(json, "dialect"));
            json_write_tree(&description, NULL, json_member(json, "sql"));
        } else {
            json_write_tree(&description, NULL, json);
        }
    }
    return fingerprint_finish(&description);
}

/* Also finds a dialect that occurs twice, if there is one. */
static bool collect_dialects(struct arena *arena, const struct view_version *version, struct map *dialects,
                             const char **duplicate, struct error *err)
{
    for (size_t i = 0; i < version->representations.count; i++) {
        const char *dialect = version->representations.items[i].dialect;
        bool repeated = false;
        if (dialect && !map_mark(arena, dialects, key_of_name(dialect), &repeated, err))
            return false;
        if (repeated)
            *duplicate = dialect;
    }
    return true;
}

bool view_version_check_new(struct arena *arena, const struct view_version *version, struct error *err)
{
    struct map dialects = {0};
    const char *duplicate = NULL;
    if (!collect_dialects(arena, version, &dialects, &duplicate, err))
        return false;
    return !duplicate || fail(err, ERR_ILLEGAL_ARGUMENT,
                              "Invalid view version: Cannot add multiple queries for dialect %s", duplicate);
}

bool view_version_check_dialects_kept(struct arena *arena, const struct view_version *previous,
                                      const struct view_version *version, struct error *err)
{
    struct map dialects = {0};
    const char *duplicate;
    if (!collect_dialects(arena, version, &dialects, &duplicate, err))
        return false;
    for (size_t i = 0; i < previous->representations.count; i++) {
        const char *dialect = previous->representations.items[i].dialect;
        if (dialect && !map_has(&dialects, key_of_name(dialect)))
            return fail(
                err, ERR_BAD_REQUEST,
                "Cannot replace view due to loss of view dialects: the new version has no query for %s, "
                "and replace.drop-dialect.allowed is not true",
                dialect);
    }
    return true;
}
