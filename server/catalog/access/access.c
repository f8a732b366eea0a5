#include "catalog/access/access.h"

#include "catalog/rest/namespaces.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"

static void release_session(void *session)
{
    session_release(session);
}

/* A session that is replaced stays until the call ends, since its names may have been borrowed. */
static bool adopt(struct call *call, struct session *session, struct error *err)
{
    if (!arena_defer(call->arena, release_session, session, err))
        return false;
    call->caller = session;
    call->principal = call->key.principal = session->principal;
    return true;
}

bool call_recognise(struct call *call, struct error *err)
{
    struct session *session;
    return auth_recognise(call->catalog->auth, &call->visitor, &session, err) &&
           (!session || adopt(call, session, err));
}

bool call_sign_in(struct call *call, struct error *err)
{
    struct session *session = auth_sign_in(call->catalog->auth, call->arena, &call->visitor, err);
    return session && adopt(call, session, err);
}

bool call_confirm_by(struct call *call, const struct uuid *revision)
{
    return call->is_confirmed = call->is_own || auth_is_current(call->catalog->auth, call->caller, revision);
}

bool call_confirm(struct call *call, struct error *err)
{
    call->is_confirmed |= call->is_own;
    if (!call->is_confirmed &&
        !auth_check_current(call->catalog->auth, call->arena, call->caller, &call->is_confirmed, err))
        return false;
    return call->is_confirmed = call->is_confirmed || call_sign_in(call, err);
}

unsigned call_rights_in(const struct call *call, struct slice path)
{
    return session_rights(call->caller, call->warehouse_name, path);
}

static bool permit(struct call *call, unsigned rights)
{
    call->rights = rights;
    return call->is_authorised = true;
}

bool authorise_admin(struct call *call, struct error *err)
{
    if (!call_confirm(call, err))
        return false;
    if (!session_is_admin(call->caller))
        return fail(err, ERR_FORBIDDEN, "%s is not a member of the role " ADMIN_ROLE, call->principal);
    return permit(call, privilege_rights(PRIVILEGE_ADMIN));
}

bool authorise_anyone(struct call *call, struct error *err)
{
    return call_confirm(call, err) && permit(call, 0);
}

bool call_can_see_warehouse(struct call *call, const char *name, const struct uuid *id, bool *is_visible,
                            struct error *err)
{
    *is_visible = session_is_admin(call->caller) || text_equals(name, DEFAULT_WAREHOUSE);
    return *is_visible || db_has_grant_within(call->db, call->caller->grantees, id, NULL, is_visible, err);
}

static bool require_visible_warehouse(struct call *call, struct uuid *id, struct error *err)
{
    struct warehouse_row row;
    bool is_visible;
    if (!call_find_warehouse_row(call, call->arena, &row, err) ||
        !call_can_see_warehouse(call, row.name, &row.id, &is_visible, err))
        return false;
    *id = row.id;
    return is_visible || fail_no_such_warehouse(call->warehouse_name, err);
}

/* For a caller who inherits nothing there. */
static bool require_way_through(struct call *call, const struct namespace_name *namespace, struct error *err)
{
    struct uuid warehouse_id;
    bool leads_on = true;
    if (!require_visible_warehouse(call, &warehouse_id, err) ||
        (namespace && !db_has_grant_within(call->db, call->caller->grantees, &warehouse_id, namespace->path,
                                           &leads_on, err)))
        return false;
    return leads_on || fail_no_such_namespace(namespace, err);
}

bool fail_forbidden_in(const struct call *call, const struct namespace_name *namespace, enum privilege needs,
                       struct error *err)
{
    return fail(err, ERR_FORBIDDEN, "%s lacks the privilege %s on the %s %s", call->principal,
                privilege_name(needs), namespace ? "namespace" : "warehouse",
                namespace ? namespace->dotted : call->warehouse_name);
}

/* The outermost grant that gives the privilege. */
static bool require_grant(struct call *call, const char *path, enum privilege privilege, struct error *err)
{
    static const char separator[] = {NAMESPACE_SEPARATOR, '\0'};
    if (session_is_admin(call->caller) || privilege < PRIVILEGE_CREATE)
        return true;
    size_t len = 0;
    while (!(call_rights_in(call, (struct slice){path, len}) & privilege))
        len += 1 + strcspn(path + len + 1, separator);
    struct required_grant required_grant = {len ? arena_strndup(call->arena, path, len, err) : NULL,
                                            privilege};
    return (!len || required_grant.namespace) &&
           array_append(call->arena, &call->required_grants, required_grant, err);
}

bool authorise_namespace(struct call *call, const struct namespace_name *namespace, enum privilege needs,
                         struct error *err)
{
    if (!call_confirm(call, err))
        return false;
    const char *path = namespace ? namespace->path : "";
    unsigned rights = call_rights_in(call, slice_of(path));
    if (rights & needs)
        return require_grant(call, path, needs, err) && permit(call, rights);
    if (rights ? namespace && !namespace_require(call, call->arena, namespace, err)
               : !require_way_through(call, namespace, err))
        return false;
    return needs == PRIVILEGE_LIST ? permit(call, rights) : fail_forbidden_in(call, namespace, needs, err);
}

bool call_enter_warehouse(struct call *call, struct error *err)
{
    return authorise_namespace(call, NULL, PRIVILEGE_LIST, err) && call_find_warehouse(call, err);
}

static unsigned rights_on(const struct call *call, const struct target *target)
{
    return call_rights_in(call, slice_of(target->identifier.namespace.path)) |
           privileges_parse(target->found.granted);
}

bool authorise_target_quickly(struct call *call, const struct target *target)
{
    unsigned rights = rights_on(call, target);
    return (rights & call->needs) && permit(call, rights);
}

bool authorise_target(struct call *call, const struct target *target, struct error *err)
{
    if (target->needs_on_namespace)
        return authorise_namespace(call, &target->identifier.namespace, target->needs_on_namespace, err) &&
               permit(call, privilege_rights(PRIVILEGE_MANAGE));
    if (authorise_target_quickly(call, target))
        return true;
    if (!rights_on(call, target))
        return require_way_through(call, NULL, err) && fail_no_such_target(target, err);
    return target_require(target, err) &&
           fail(err, ERR_FORBIDDEN, "%s lacks the privilege %s on the %s %s.%s", call->principal,
                privilege_name(call->needs), relation_kind_name(target->kind),
                IDENTIFIER_ARGS(target->identifier));
}

bool authorise_read_by_id(struct call *call, const char *id, struct error *err)
{
    if (session_is_admin(call->caller))
        return permit(call, privilege_rights(PRIVILEGE_ADMIN));
    const char *names = db_find_privileges(call->db, call->arena, id, call->caller->grantees, err);
    if (!names)
        return false;
    unsigned rights = privileges_parse(names);
    return rights & PRIVILEGE_READ
               ? permit(call, rights)
               : fail(err, ERR_FORBIDDEN, "%s may no longer read the table or view", call->principal);
}

void change_credit_creator(struct change *change, const struct call *call, const char *namespace,
                           const struct uuid *relation_id)
{
    struct grant_object object = {call->warehouse->id, namespace};
    if (relation_id)
        object.relation_id = *relation_id;
    if (uuid_is_set(&call->caller->id))
        change_grant_to_creator(change, &object, &call->caller->id);
}
