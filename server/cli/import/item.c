#include "cli/import/item.h"

#include "iceberg/names.h"

/* One that Growler cannot have might lead to another object once it is in a path. */
static bool check_names(const struct object *object, struct error *err)
{
    for (size_t i = 0; i < object->levels.count; i++)
        if (!name_check(slice_of(object->levels.items[i]), "namespace", err))
            return false;
    return !object->name || name_check(slice_of(object->name), object->kind, err);
}

bool import_item_fetch(struct import_item *item, struct error *err)
{
    const struct object *object = &item->object;
    const struct import_source *source = item->import->source;
    struct client from = client_within(&source->client, item->arena), *to = &item->target;
    if (!check_names(object, err)) {
        item->result.remedy = "Rename it in the source.";
        return false;
    }
    if (!(item->theirs = client_call(&from, "GET", import_source_path(source, item->arena, object, "", err),
                                     NULL, err))) {
        item->result.remedy = "Check that the source's own clients can load it, with the same credential.";
        return fail_within(err, "The source");
    }

    const char *query = text_equals(object->kind, "table") ? "?snapshots=refs" : "";
    item->ours = client_call(
        to, "GET", object->name ? object_path(to, object, query, err) : object_route(to, object, "", err),
        NULL, err);
    return item->ours || to->reply_status == REPLY_NOT_FOUND;
}

bool import_item_foresee_location(struct import_item *item, const char *text, const char *consequence,
                                  struct error *err)
{
    const struct import *import = item->import;
    struct location location;
    if (!text)
        return true;
    if (!location_parse(item->arena, text, &location, err))
        return false;
    bool is_allowed = !import->allowed.count;
    for (size_t i = 0; i < import->allowed.count; i++)
        is_allowed |= location_contains(&import->allowed.items[i], &location);
    return is_allowed || (item->result.message = arena_printf(
                              item->arena, err, "%s, unless --allow-location covers %s", consequence, text));
}
