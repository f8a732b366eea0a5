/* Importing a namespace and its properties. */
#include "base/json/read.h"
#include "cli/import/item.h"

#define LOCATION_KEY "location"

/* A copy without nulls, which some catalogs send. */
static json_t *read_properties(const struct import_item *item, struct error *err)
{
    const char *key;
    void *next;
    json_t *sent = json_member(item->theirs, "properties"), *value;
    json_t *properties = json_adopt(item->arena, json_is_object(sent) ? json_copy(sent) : json_object(), err);
    json_object_foreach_safe (properties, next, key, value)
        if (json_is_null(value))
            json_object_del(properties, key);
    return properties;
}

static bool try_create(struct import_item *item, json_t *properties, struct error *err)
{
    if (item->import->is_dry_run)
        return import_item_foresee_location(item,
                                            json_string_value(json_object_get(properties, LOCATION_KEY)),
                                            "It will not keep its location", err);
    struct client *client = &item->target;
    json_t *request = json_adopt(item->arena, json_pack("{sO}", "properties", properties), err);
    return request && object_add_members(request, &item->object, err) &&
           client_call(client, "POST", client_path(client, err, "/v1/%s/namespaces", item->object.warehouse),
                       request, err);
}

/* Its location only says where new tables go, so one that Growler refuses need not keep its tables out. */
static bool create(struct import_item *item, json_t *properties, struct error *err)
{
    item->result.outcome = IMPORT_NEW;
    if (try_create(item, properties, err))
        return true;
    enum reply_status status = item->target.reply_status;
    bool is_refused = item->import->is_dry_run || status == REPLY_BAD_REQUEST || status == REPLY_FORBIDDEN;
    return is_refused && json_object_del(properties, LOCATION_KEY) == 0 &&
           (item->result.message =
                arena_printf(item->arena, err, "It does not keep its location. %s", err->message)) &&
           try_create(item, properties, err);
}

/* Nothing tells which of two values is the newer, so Growler's stays. It always has a location. */
static bool complete(struct import_item *item, json_t *properties, struct error *err)
{
    struct buf differing = buf_start(item->arena, err);
    const char *key;
    json_t *value;
    json_object_del(properties, LOCATION_KEY);
    json_object_foreach (json_member(item->ours, "properties"), key, value) {
        if (json_object_get(properties, key) && !json_equal(json_object_get(properties, key), value))
            buf_printf(&differing, "%s%s", differing.len ? ", " : "Growler keeps its own value of: ", key);
        json_object_del(properties, key);
    }
    if (!buf_finish(&differing))
        return false;
    item->result = (struct import_result){json_object_size(properties) ? IMPORT_UPDATED : IMPORT_UNCHANGED,
                                          differing.len ? differing.data : NULL};
    if (item->result.outcome == IMPORT_UNCHANGED || item->import->is_dry_run)
        return true;
    const json_t *request = json_adopt(item->arena, json_pack("{sO}", "updates", properties), err);
    return request &&
           client_call(&item->target, "POST", object_route(&item->target, &item->object, "/properties", err),
                       request, err);
}

bool import_namespace(struct import_item *item, struct error *err)
{
    json_t *properties = import_item_fetch(item, err) ? read_properties(item, err) : NULL;
    return (properties && (item->ours ? complete : create)(item, properties, err)) ||
           fail_within(err, "Nothing in it is imported");
}
