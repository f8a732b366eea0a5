#include "cli/setup/steps.h"

#include "base/json/read.h"
#include "cli/policy.h"
#include "cli/print.h"
#include "cli/table/filter_syntax.h"
#include "cli/typed.h"
#include "cli/webhook.h"

#define WAREHOUSE MANAGEMENT "/warehouses/%s"

struct order {
    struct client *client;
    const struct step *step;
    size_t step_count;
    const struct item *item;
    bool removes;
    struct error *err;
};

/* Takes over the reference to the body. */
static bool send_json(const struct order *order, const char *method, const char *path, json_t *body)
{
    return json_adopt(order->client->arena, body, order->err) &&
           client_call(order->client, method, path, body, order->err);
}

static bool send_bare(const struct order *order, const char *method, const char *path)
{
    return client_call(order->client, method, path, NULL, order->err) != NULL;
}

/* The same, for a body that is to name the item's object too. */
static bool send_about(const struct order *order, const char *method, const char *route, json_t *body)
{
    const struct object *object = &order->item->object;
    const char *path =
        arena_printf(order->client->arena, order->err, WAREHOUSE "/%s", object->warehouse, route);
    return json_adopt(order->client->arena, body, order->err) &&
           typed_member(body, "on", object->kind, order->err) &&
           object_add_members(body, object, order->err) &&
           client_call(order->client, method, path, body, order->err);
}

/* A route of the item's table, which ends with one value. */
static const char *table_route(const struct order *order, const char *action, const char *joint,
                               const char *value)
{
    const char *start = object_action(order->client, &order->item->object, action, order->err);
    const char *escaped = start ? client_path(order->client, order->err, "%s", value) : NULL;
    return escaped ? arena_printf(order->client->arena, order->err, "%s%s%s", start, joint, escaped) : NULL;
}

static bool take_role(const struct order *order)
{
    const char *name = order->item->subject;
    return order->removes ? send_bare(order, "DELETE",
                                      client_path(order->client, order->err, MANAGEMENT "/roles/%s", name))
                          : send_json(order, "POST", MANAGEMENT "/roles", json_pack("{ss}", "name", name));
}

/* A secret that the catalog makes is not shown, since a pipeline would log it. */
static bool take_principal(const struct order *order)
{
    struct client *client = order->client;
    const char *name = order->item->subject;
    json_t *secret = order->item->value;
    if (order->removes)
        return send_bare(order, "DELETE", client_path(client, order->err, MANAGEMENT "/principals/%s", name));
    if (order->step->held)
        return send_json(order, "PUT",
                         client_path(client, order->err, MANAGEMENT "/principals/%s/secret", name),
                         json_pack("{sO}", "secret", secret));
    if (!secret)
        print_format(stderr, "Note: %s has no secret in the file. `growler principal rotate %s` shows one.",
                     name, name);
    return send_json(
        order, "POST", MANAGEMENT "/principals",
        json_pack("{ss sO* sO*}", "name", name, "secret", secret, "roles", order->item->request));
}

static bool take_warehouse(const struct order *order)
{
    const char *path = order->step->held
                           ? client_path(order->client, order->err, WAREHOUSE, order->item->object.warehouse)
                           : MANAGEMENT "/warehouses";
    return order->removes ? send_bare(order, "DELETE", path)
                          : send_json(order, order->step->held ? "PATCH" : "POST", path,
                                      json_incref(order->item->request));
}

static bool take_namespace(const struct order *order)
{
    const struct object *object = &order->item->object;
    if (order->removes)
        return send_bare(order, "DELETE", object_route(order->client, object, "", order->err));
    json_t *request = json_adopt(order->client->arena, json_object(), order->err);
    return request && object_add_members(request, object, order->err) &&
           client_call(order->client, "POST",
                       client_path(order->client, order->err, "/v1/%s/namespaces", object->warehouse),
                       request, order->err);
}

static bool take_property(const struct order *order)
{
    const struct item *item = order->item;
    return send_json(order, "POST", object_route(order->client, &item->object, "/properties", order->err),
                     order->removes ? json_pack("{s[s]}", "removals", item->subject)
                                    : json_pack("{s{sO}}", "updates", item->subject, item->value));
}

static bool take_relation(const struct order *order)
{
    const struct object *object = &order->item->object;
    return send_json(order, "POST",
                     object_route(order->client, object, SHORT_TEXT("/%ss", object->kind), order->err),
                     json_incref(order->item->request));
}

static bool take_mask(const struct order *order)
{
    const struct item *item = order->item;
    return order->removes ? send_bare(order, "DELETE", table_route(order, "masks", "?column=", item->subject))
                          : send_json(order, "POST", table_route(order, "masks", "", ""),
                                      json_pack("{ss ss sO*}", "column", item->subject, "mask",
                                                json_text(item->value, "with"), "except",
                                                json_object_get(item->value, "except")));
}

static bool take_filter(const struct order *order)
{
    const struct item *item = order->item;
    if (order->removes)
        return send_bare(order, "DELETE", table_route(order, "filters", "?for=", item->subject));
    json_t *expression = filter_from_text(order->client->arena, json_string_value(item->origin), order->err);
    return expression && send_json(order, "POST", table_route(order, "filters", "", ""),
                                   json_pack("{sO s[s]}", "expression", expression, "for", item->subject));
}

static bool take_policy(const struct order *order)
{
    const struct policy_name *name = policy_names;
    while (!text_equals(name->typed, order->item->subject))
        name++;
    json_t *value = order->removes ? json_null() : order->item->value;
    int64_t interval_ms;
    if (order->removes || !text_ends_with(name->member, "-ms"))
        return send_about(order, "PATCH", "policy", json_pack("{sO}", name->member, value));
    return typed_interval(json_string_value(value), &interval_ms, order->err) &&
           send_about(order, "PATCH", "policy", json_pack("{sI}", name->member, (json_int_t)interval_ms));
}

static json_t *role_change_of(const struct item *item)
{
    if (item->kind == ITEM_MEMBERSHIP)
        return json_pack("{ss ss}", "role", item->detail, "member", item->subject);
    size_t issuer_len = strcspn(item->subject, ":");
    return json_pack("{ss ss% ss}", "role", item->detail, "issuer", item->subject, issuer_len, "group",
                     item->subject + issuer_len + 1);
}

static bool take_role_changes(const struct order *order)
{
    json_t *request =
        json_adopt(order->client->arena, json_pack("{s[] s[]}", "assign", "unassign"), order->err);
    for (const struct step *step = order->step; request && step < order->step + order->step_count; step++)
        if (json_array_append_new(json_object_get(request, step->wanted ? "assign" : "unassign"),
                                  role_change_of(step_item(step))) != 0)
            return fail_out_of_memory(order->err);
    return request && client_call(order->client, "POST", MANAGEMENT "/role-changes", request, order->err);
}

static bool take_grant(const struct order *order)
{
    return send_about(
        order, "POST", order->removes ? "grants/revoke" : "grants",
        json_pack("{ss ss}", "privilege", order->item->detail, "grantee", order->item->subject));
}

static bool take_schedule(const struct order *order)
{
    const struct item *held = order->step->held;
    const char *path =
        table_route(order, "load-schedules", held ? "/" : "", held ? json_text(held->origin, "id") : "");
    return order->removes ? send_bare(order, "DELETE", path)
                          : send_json(order, held ? "PUT" : "POST", path, json_incref(order->item->request));
}

static bool take_webhook(const struct order *order)
{
    const struct item *item = order->item;
    const char *path = client_path(order->client, order->err, WEBHOOKS "/%s", item->subject);
    if (order->removes)
        return send_bare(order, "DELETE", path);
    if (order->step->held)
        return send_json(order, "PATCH", path, json_incref(item->request));
    if (!json_member(item->request, "secret"))
        print_format(
            stderr,
            "Note: %s has no secret in the file. `growler webhook update %s --rotate-secret` shows one.",
            item->subject, item->subject);
    return send_json(order, "POST", WEBHOOKS, json_incref(item->request));
}

bool steps_take(struct client *client, const struct step *steps, size_t count, struct error *err)
{
    static bool (*const takers[ITEM_KIND_COUNT])(const struct order *) = {
        [ITEM_ROLE] = take_role,
        [ITEM_PRINCIPAL] = take_principal,
        [ITEM_WAREHOUSE] = take_warehouse,
        [ITEM_NAMESPACE] = take_namespace,
        [ITEM_PROPERTY] = take_property,
        [ITEM_RELATION] = take_relation,
        [ITEM_MASK] = take_mask,
        [ITEM_FILTER] = take_filter,
        [ITEM_POLICY] = take_policy,
        [ITEM_MEMBERSHIP] = take_role_changes,
        [ITEM_MAPPING] = take_role_changes,
        [ITEM_GRANT] = take_grant,
        [ITEM_SCHEDULE] = take_schedule,
        [ITEM_WEBHOOK] = take_webhook,
    };
    SCOPED(arena_free) struct arena *scratch = arena_new(NULL, err);
    if (!scratch)
        return false;
    struct client sender = client_within(client, scratch);
    const struct item *item = step_item(steps);
    return takers[item->kind](&(struct order){&sender, steps, count, item, !steps->wanted, err});
}
