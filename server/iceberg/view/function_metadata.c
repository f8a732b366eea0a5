#include "iceberg/view/function_metadata.h"

#include "base/map.h"
#include "iceberg/members.h"
#include "iceberg/types/type.h"

enum {
    FUNCTION_FORMAT_VERSION = 1
};

struct checker {
    struct arena *arena;
    struct error *err;
    struct map definition_ids;
    struct map specific_names;

    /* Of the definition or version being checked. */
    struct buf signature;
    struct map parameter_names;
    struct map version_ids;
    struct map dialects;
};

/* Checks each item of a required array of objects. */
static bool check_each(struct checker *checker, const json_t *json, const char *key,
                       bool (*check)(struct checker *checker, const json_t *item))
{
    size_t index;
    json_t *items, *item;
    if (!json_get_array(json, key, REQUIRED, &items, checker->err))
        return false;
    json_array_foreach (items, index, item)
        if (!json_expect_object(item, "the item", checker->err) || !check(checker, item))
            return fail_within(checker->err, "%s[%zu]", key, index);
    return true;
}

static bool check_unique(struct checker *checker, struct map *seen, struct key key, const char *member)
{
    bool repeated;
    return map_mark(checker->arena, seen, key, &repeated, checker->err) &&
           (!repeated || fail(checker->err, ERR_BAD_REQUEST, "an earlier item has the same '%s'", member));
}

/* The document is served as it was given, so its words must have the specification's own spelling. */
static bool check_either(const json_t *json, const char *key, enum presence presence, const char *first,
                         const char *second, struct error *err)
{
    const char *word = first;
    if (!json_get_string(json, key, presence, &word, err))
        return false;
    return text_equals(word, first) || text_equals(word, second) ||
           fail(err, ERR_BAD_REQUEST, "'%s' must be %s or %s, not '%s'", key, first, second, word);
}

static void separate(struct buf *signature)
{
    if (signature->len && signature->data[signature->len - 1] != '<')
        buf_append_char(signature, ',');
}

static bool check_type(struct checker *checker, const json_t *json, const char *key);

static bool check_struct_field(struct checker *checker, const json_t *json)
{
    const char *name;
    if (!json_get_string(json, "name", REQUIRED, &name, checker->err))
        return false;
    separate(&checker->signature);
    buf_printf(&checker->signature, "%s:", name);
    return check_type(checker, json, "type");
}

static bool check_nested_type(struct checker *checker, const json_t *json)
{
    const char *kind;
    if (!json_get_string(json, "type", REQUIRED, &kind, checker->err))
        return false;
    buf_printf(&checker->signature, "%s<", kind);

    if (text_equals(kind, "struct"))
        return check_each(checker, json, "fields", check_struct_field);
    if (text_equals(kind, "list"))
        return check_type(checker, json, "element");
    if (!text_equals(kind, "map"))
        return fail(checker->err, ERR_BAD_REQUEST, "a nested 'type' must be struct, list or map, not '%s'",
                    kind);
    if (!check_type(checker, json, "key"))
        return false;
    separate(&checker->signature);
    return check_type(checker, json, "value");
}

/* Also appends the type to the signature, spelt as in a definition-id. */
static bool check_type(struct checker *checker, const json_t *json, const char *key)
{
    if (json_is_object(json_member(json, key))) {
        if (!check_nested_type(checker, json_member(json, key)))
            return false;
        buf_append_char(&checker->signature, '>');
        return true;
    }

    const char *name;
    struct type type;
    if (!json_get_string(json, key, REQUIRED, &name, checker->err) ||
        !type_from_name(name, &type, checker->err))
        return false;
    if (strpbrk(name, " \"'"))
        return fail(checker->err, ERR_BAD_REQUEST, "the type '%s' must be written without spaces or quotes",
                    name);
    buf_append_text(&checker->signature, name);
    return true;
}

static bool check_parameter(struct checker *checker, const json_t *json)
{
    const char *name, *doc;
    if (!json_get_string(json, "name", REQUIRED, &name, checker->err) ||
        !json_get_string(json, "doc", OPTIONAL, &doc, checker->err) ||
        !check_unique(checker, &checker->parameter_names, key_of_name(name), "name"))
        return false;
    separate(&checker->signature);
    return check_type(checker, json, "type");
}

static bool check_representation(struct checker *checker, const json_t *json)
{
    const char *type, *dialect, *sql;
    if (!json_get_string(json, "type", REQUIRED, &type, checker->err))
        return false;
    if (!text_equals(type, "sql"))
        return fail(checker->err, ERR_BAD_REQUEST, "'type' must be sql, not '%s'", type);
    if (!json_get_string(json, "dialect", REQUIRED, &dialect, checker->err) ||
        !json_get_string(json, "sql", REQUIRED, &sql, checker->err))
        return false;
    const char *lower_case = lower_case_copy(checker->arena, dialect, checker->err);
    return lower_case && check_unique(checker, &checker->dialects, key_of_name(lower_case), "dialect");
}

static bool check_version(struct checker *checker, const json_t *json)
{
    struct error *err = checker->err;
    int32_t id;
    int64_t timestamp_ms;
    bool deterministic;
    checker->dialects = (struct map){0};
    return json_get_int32(json, "version-id", REQUIRED, &id, err) &&
           check_unique(checker, &checker->version_ids, key_of_id(id), "version-id") &&
           json_get_int64(json, "timestamp-ms", REQUIRED, &timestamp_ms, err) &&
           json_get_bool(json, "deterministic", OPTIONAL, &deterministic, err) &&
           check_either(json, "on-null-input", OPTIONAL, "call", "return-null", err) &&
           check_each(checker, json, "representations", check_representation);
}

static bool check_signature(struct checker *checker, const json_t *json)
{
    struct error *err = checker->err;
    const char *id;
    struct slice signature;
    checker->signature = buf_start(checker->arena, err);
    checker->parameter_names = (struct map){0};
    if (!json_get_string(json, "definition-id", REQUIRED, &id, err) ||
        !check_each(checker, json, "parameters", check_parameter) ||
        !buf_finish_slice(&checker->signature, &signature))
        return false;
    if (!slice_is(signature, id))
        return fail(err, ERR_BAD_REQUEST,
                    "'definition-id' must list the parameters' types: '%.400s', not '%.400s'", signature.data,
                    id);
    return check_unique(checker, &checker->definition_ids, key_of_name(id), "definition-id");
}

static bool check_result(struct checker *checker, const json_t *json)
{
    struct error *err = checker->err;
    bool nullable;
    checker->signature = buf_start(checker->arena, err);
    if (!check_either(json, "function-type", REQUIRED, "udf", "udtf", err) ||
        !json_get_bool(json, "return-nullable", OPTIONAL, &nullable, err) ||
        !check_type(checker, json, "return-type"))
        return false;

    const char *type = buf_finish(&checker->signature);
    if (type && text_equals(json_string_value(json_member(json, "function-type")), "udtf") &&
        !text_starts_with(type, "struct<"))
        return fail(err, ERR_BAD_REQUEST, "the 'return-type' of a udtf must be a struct, not %s", type);
    return type;
}

static bool check_definition(struct checker *checker, const json_t *json)
{
    struct error *err = checker->err;
    const char *name = NULL, *doc;
    int32_t current;
    checker->version_ids = (struct map){0};
    return check_signature(checker, json) && check_result(checker, json) &&
           json_get_string(json, "doc", OPTIONAL, &doc, err) &&
           json_get_string(json, "specific-name", OPTIONAL, &name, err) &&
           (!name || check_unique(checker, &checker->specific_names, key_of_name(name), "specific-name")) &&
           check_each(checker, json, "versions", check_version) &&
           json_get_int32(json, "current-version-id", REQUIRED, &current, err) &&
           (map_has(&checker->version_ids, key_of_id(current)) ||
            fail(err, ERR_BAD_REQUEST, "'current-version-id' %d is not among the versions", current));
}

/* The log may name definitions and versions that have since been dropped. */
static bool check_logged_version(struct checker *checker, const json_t *json)
{
    const char *definition_id;
    int32_t version_id;
    return json_get_string(json, "definition-id", REQUIRED, &definition_id, checker->err) &&
           json_get_int32(json, "version-id", REQUIRED, &version_id, checker->err);
}

static bool check_log_entry(struct checker *checker, const json_t *json)
{
    int64_t timestamp_ms;
    return json_get_int64(json, "timestamp-ms", REQUIRED, &timestamp_ms, checker->err) &&
           check_each(checker, json, "definition-versions", check_logged_version);
}

bool function_metadata_validate(struct arena *scratch, const json_t *metadata, struct error *err)
{
    int32_t format_version;
    if (!json_expect_object(metadata, "the function's metadata", err) ||
        !json_get_int32(metadata, "format-version", REQUIRED, &format_version, err))
        return false;
    if (format_version != FUNCTION_FORMAT_VERSION)
        return fail(err, ERR_BAD_REQUEST, "'format-version' %d is not supported: a function's must be %d",
                    format_version, FUNCTION_FORMAT_VERSION);

    struct checker checker = {.arena = scratch, .err = err};
    const char *text;
    json_t *properties;
    bool secure;
    return members_get_uuid(metadata, "function-uuid", REQUIRED, &text, err) &&
           json_get_string(metadata, "location", OPTIONAL, &text, err) &&
           json_get_string(metadata, "doc", OPTIONAL, &text, err) &&
           json_get_string_map(metadata, "properties", OPTIONAL, &properties, err) &&
           json_get_bool(metadata, "secure", OPTIONAL, &secure, err) &&
           check_each(&checker, metadata, "definitions", check_definition) &&
           check_each(&checker, metadata, "definition-log", check_log_entry);
}
