#include "catalog/access/securable.h"

#include "base/json/read.h"
#include "catalog/access/access.h"
#include "catalog/namespace_lookup.h"
#include "catalog/warehouse.h"

static const char *const kind_names[] = {"warehouse", "namespace", "table", "view"};

const char *securable_kind_name(enum securable_kind kind)
{
    return kind_names[kind];
}

bool securable_set_kind(struct securable *securable, const char *kind, struct error *err)
{
    enum securable_kind index = 0;
    while (index < COUNT_OF(kind_names) && !text_equals(kind_names[index], kind))
        index++;
    if (index == COUNT_OF(kind_names))
        return fail(err, ERR_BAD_REQUEST, "'on' must be warehouse, namespace, table or view, not '%s'", kind);
    securable->kind = index;

    bool needs_namespace = index >= SECURABLE_NAMESPACE, needs_name = index >= SECURABLE_TABLE;
    if (needs_namespace != (securable->identifier.namespace.path != NULL))
        return fail(err, ERR_BAD_REQUEST, "A %s takes %s 'namespace'", kind, needs_namespace ? "a" : "no");
    if (needs_name != (securable->identifier.name != NULL))
        return fail(err, ERR_BAD_REQUEST, "A %s takes %s 'name'", kind, needs_name ? "a" : "no");
    return !needs_name || name_check(slice_of(securable->identifier.name), kind, err);
}

bool securable_from_json(struct arena *arena, const json_t *request, struct securable *securable,
                         struct error *err)
{
    struct identifier *identifier = &securable->identifier;
    const char *kind;
    *securable = (struct securable){0};
    return json_get_string(request, "on", REQUIRED, &kind, err) &&
           json_get_string(request, "name", OPTIONAL, &identifier->name, err) &&
           (!json_member(request, "namespace") ||
            namespace_from_json(arena, request, &identifier->namespace, err)) &&
           securable_set_kind(securable, kind, err);
}

static struct target target_of(const struct securable *securable)
{
    return (struct target){securable->identifier,
                           securable->kind == SECURABLE_VIEW ? RELATION_VIEW : RELATION_TABLE};
}

bool securable_find(struct actor *actor, struct arena *arena, const struct securable *securable,
                    struct grant_object *object, struct error *err)
{
    const struct identifier *identifier = &securable->identifier;
    const struct namespace_name *namespace = identifier->namespace.path ? &identifier->namespace : NULL;
    struct target target = target_of(securable);
    if (identifier->name ? !target_look_up(actor, arena, &target, err) || !target_require(&target, err)
                         : !authorise_namespace(actor, namespace, actor->needs, err) ||
                               !env_find_warehouse(actor->env, err) ||
                               (namespace && !namespace_require(actor->env, arena, namespace, err)))
        return false;
    *object = (struct grant_object){actor->env->warehouse->id, identifier->namespace.path, identifier->name,
                                    target.found.pointer.id};
    return true;
}

static bool find_dropped(struct actor *actor, struct arena *arena, const struct securable *securable,
                         struct grant_object *object, const char **ids, struct error *err)
{
    const struct identifier *identifier = &securable->identifier;
    const char *kind = securable_kind_name(securable->kind);
    if (!identifier->name)
        return fail(err, ERR_BAD_REQUEST, "'dropped' is for tables and views: a %s's grants go with it",
                    kind);
    if (!actor_enter_warehouse(actor, err))
        return false;

    struct dropped_namesakes namesakes;
    *object = (struct grant_object){actor->env->warehouse->id, identifier->namespace.path, identifier->name};
    if (!db_find_dropped_namesakes(actor->env->db, arena, object, kind, actor->session->grantees, &namesakes,
                                   err))
        return false;
    *ids = namesakes.managed;
    if (namesakes.managed)
        return true;
    if (namesakes.is_any_visible)
        return fail(err, ERR_FORBIDDEN, "%s lacks the privilege %s on the dropped %s %s.%s", actor->principal,
                    privilege_name(actor->needs), kind, IDENTIFIER_ARGS(*identifier));
    if (securable->is_dropped)
        return fail(err, ERR_NOT_FOUND, "No %s was dropped as %s.%s", kind, IDENTIFIER_ARGS(*identifier));
    struct target target = target_of(securable);
    return fail_no_such_target(&target, err);
}

bool securable_find_even_if_dropped(struct actor *actor, struct arena *arena,
                                    const struct securable *securable, struct grant_object *object,
                                    const char **dropped_ids, struct error *err)
{
    *dropped_ids = NULL;
    if (!securable->is_dropped) {
        if (securable_find(actor, arena, securable, object, err))
            return true;
        if (err->kind != ERR_NO_SUCH_TABLE && err->kind != ERR_NO_SUCH_VIEW)
            return false;
    }
    return find_dropped(actor, arena, securable, object, dropped_ids, err);
}
