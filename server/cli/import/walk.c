#include "cli/import/walk.h"

#include "base/json/read.h"
#include "cli/listing.h"
#include "iceberg/names.h"

/* What a listing's visitor knows. */
struct place {
    struct import *import;
    const struct object *namespace;
};

static bool ends_walk(const struct error *err)
{
    return err->kind == ERR_UNAVAILABLE || err->kind == ERR_UNAUTHENTICATED;
}

static struct import_item start_item(const struct import *import, struct arena *scratch, struct object object)
{
    struct import_item item = {import, scratch, object, client_within(import->target, scratch)};
    item.target.reply_status = REPLY_NONE;
    return item;
}

static const char *find_remedy(const struct import_item *item, const struct error *err)
{
    /* The catalog names this flag when it refuses a location, which its status does not single out. */
    if (strstr(err->message, "--allow-location"))
        return "Allow a prefix of it with --allow-location, of `growler warehouse update` or `growler serve`.";
    if (item->target.reply_status == REPLY_FORBIDDEN)
        return "Import as someone who has `manage` on the warehouse.";
    return item->result.remedy;
}

/* If the item has not `succeeded`, `err` comes in with the cause. */
static bool finish_item(struct import *import, struct import_item *item, bool succeeded, struct error *err)
{
    if (!succeeded && ends_walk(err))
        return false;
    if (!succeeded)
        item->result = (struct import_result){IMPORT_FAILED, err->message, find_remedy(item, err)};
    return import_report_add(&import->report, item->arena, &item->object, &item->result, err);
}

static bool visit_relation(const struct place *place, const json_t *identifier, const char *kind,
                           bool (*import_one)(struct import_item *, struct error *), struct error *err)
{
    struct object object = {kind, place->import->warehouse, place->namespace->levels};
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(place->import->target->arena, err);
    if (!scratch || !json_get_string(identifier, "name", REQUIRED, &object.name, err))
        return false;
    struct import_item item = start_item(place->import, scratch, object);
    return finish_item(place->import, &item, import_one(&item, err), err);
}

static bool visit_table(void *place, json_t *identifier, struct error *err)
{
    return visit_relation(place, identifier, "table", import_table, err);
}

static bool visit_view(void *place, json_t *identifier, struct error *err)
{
    return visit_relation(place, identifier, "view", import_view, err);
}

/* A catalog that ignores `parent` would otherwise be walked for ever. */
static bool check_below(const struct object *parent, const struct object *child, struct error *err)
{
    bool is_below = child->levels.count > parent->levels.count;
    for (size_t i = 0; is_below && i < parent->levels.count; i++)
        is_below = text_equals(parent->levels.items[i], child->levels.items[i]);
    if (child->levels.count > NAMESPACE_MAX_DEPTH)
        return fail(err, ERR_TOO_LARGE, "one is nested deeper than the limit of %d levels",
                    NAMESPACE_MAX_DEPTH);
    return is_below || fail(err, ERR_UNPROCESSABLE, "the answer holds one that is not inside it");
}

static bool visit_namespace(void *context, json_t *levels, struct error *err)
{
    const struct place *place = context;
    struct object child = {"namespace", place->import->warehouse};
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(place->import->target->arena, err);
    if (!scratch || !json_expect_array(levels, "a namespace", err))
        return false;
    for (size_t i = 0; i < json_array_size(levels); i++) {
        const char *level;
        if (!json_expect_string(json_array_get(levels, i), "a level", &level, err) ||
            !array_append(scratch, &child.levels, level, err))
            return false;
    }
    return check_below(place->namespace, &child, err) && import_walk(place->import, &child, err);
}

static bool report_unlisted(const struct place *place, struct arena *scratch, const char *what,
                            struct error *err)
{
    if (ends_walk(err))
        return false;
    struct import_item item = start_item(place->import, scratch, *place->namespace);
    error_prefix(err, "Cannot list its %s in the source", what);
    item.result.remedy = "Check that the source's own clients can list them, with the same credential.";
    return finish_item(place->import, &item, false, err);
}

static bool walk_relations(struct place *place, struct arena *scratch, struct error *err)
{
    struct import_source *source = place->import->source;
    const char *tables = import_source_path(source, scratch, place->namespace, "/tables", err);
    const char *views = tables ? import_source_path(source, scratch, place->namespace, "/views", err) : NULL;
    return views &&
           (listing_visit(&source->client, tables, "identifiers", visit_table, place, err) ||
            report_unlisted(place, scratch, "tables", err)) &&
           (source->views == VIEWS_ABSENT ||
            listing_visit(&source->client, views, "identifiers", visit_view, place, err) ||
            import_source_lacks_views(source) || report_unlisted(place, scratch, "views", err));
}

bool import_walk(struct import *import, const struct object *top, struct error *err)
{
    struct place place = {import, top};
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(import->target->arena, err);
    if (!scratch)
        return false;
    if (top->levels.count) {
        struct import_item item = start_item(import, scratch, *top);
        if (!finish_item(import, &item, import_namespace(&item, err), err))
            return false;
        if (item.result.outcome == IMPORT_FAILED)
            return true;
        if (!walk_relations(&place, scratch, err))
            return false;
    }
    const char *children = import_source_children_path(import->source, scratch, top, err);
    return listing_visit(&import->source->client, children, "namespaces", visit_namespace, &place, err) ||
           report_unlisted(&place, scratch, "namespaces", err);
}
