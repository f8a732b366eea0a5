#include "storage/gcs/boundary.h"

#include "base/json/write.h"
#include "storage/driver.h"

enum {
    MAX_RULES = 10 /* Google's limit */
};

/* For the inside of a single-quoted CEL string, which only these characters can end or alter. */
static void append_escaped(struct buf *condition, const char *text)
{
    for (const char *c = text; *c; c++) {
        if (is_control_character(*c))
            buf_printf(condition, "\\x%02x", *c);
        else if (*c == '\'' || *c == '\\')
            buf_printf(condition, "\\%c", *c);
        else
            buf_append_char(condition, *c);
    }
}

/* Ends the argument of a startsWith. The slash is what keeps t1 from t10. */
static void end_with_folder(struct buf *condition, const struct location *prefix)
{
    append_escaped(condition, object_name(prefix));
    buf_append_text(condition, *prefix->path ? "/')" : "')");
}

static void allow_resources(struct buf *condition, const char *collection, const struct location *prefix)
{
    buf_append_text(condition, " || resource.name.startsWith('projects/_/buckets/");
    append_escaped(condition, prefix->authority);
    buf_printf(condition, "/%s/", collection);
    end_with_folder(condition, prefix);
}

static void allow_prefix(struct buf *condition, const struct location *prefix, bool writable)
{
    /* A listing's resource is the bucket, so it is judged by the prefix that it asks for. */
    buf_append_text(condition, condition->len ? " || " : "");
    buf_append_text(condition,
                    "api.getAttribute('storage.googleapis.com/objectListPrefix', '').startsWith('");
    end_with_folder(condition, prefix);
    allow_resources(condition, "objects", prefix);
    if (writable) /* in a hierarchical namespace, writing an object creates the folders above it */
        allow_resources(condition, "folders", prefix);
}

static bool write_rule(struct arena *arena, struct buf *out, const struct access_scope *scope,
                       const char *bucket, struct error *err)
{
    struct buf condition = buf_start(arena, err);
    for (size_t i = 0; i < scope->count; i++)
        if (text_equals(scope->prefixes[i].authority, bucket))
            allow_prefix(&condition, &scope->prefixes[i], scope->writable);
    const char *expression = buf_finish(&condition);
    const char *resource = arena_printf(arena, err, "//storage.googleapis.com/projects/_/buckets/%s", bucket);
    if (!expression || !resource)
        return false;

    json_open_object(out, NULL);
    json_write_string(out, "availableResource", resource);
    json_open_array(out, "availablePermissions");
    json_write_string(
        out, NULL, scope->writable ? "inRole:roles/storage.objectUser" : "inRole:roles/storage.objectViewer");
    json_close_array(out);
    json_open_object(out, "availabilityCondition");
    json_write_string(out, "expression", expression);
    json_close_object(out);
    json_close_object(out);
    return true;
}

static bool is_first_in_its_bucket(const struct access_scope *scope, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (text_equals(scope->prefixes[i].authority, scope->prefixes[index].authority))
            return false;
    return true;
}

static bool write_rules(struct arena *arena, struct buf *out, const struct access_scope *scope,
                        struct error *err)
{
    for (size_t i = 0, rules = 0; i < scope->count; i++) {
        if (!is_first_in_its_bucket(scope, i))
            continue;
        if (++rules > MAX_RULES)
            return fail(err, ERR_BAD_REQUEST, "a token cannot be confined to more than %d buckets",
                        MAX_RULES);
        if (!write_rule(arena, out, scope, scope->prefixes[i].authority, err))
            return false;
    }
    return true;
}

char *access_boundary(struct arena *arena, const struct access_scope *scope, struct error *err)
{
    struct buf out = buf_start(arena, err);
    json_open_object(&out, NULL);
    json_open_object(&out, "accessBoundary");
    json_open_array(&out, "accessBoundaryRules");
    if (!write_rules(arena, &out, scope, err))
        return NULL;
    json_close_array(&out);
    json_close_object(&out);
    json_close_object(&out);
    return buf_finish(&out);
}
