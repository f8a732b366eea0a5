#include "catalog/admin/role_changes.h"

#include "base/json/read.h"
#include "catalog/admin/grantees.h"
#include "catalog/shared.h"
#include "db/access/mappings.h"

enum {
    MAX_ROLE_CHANGES = 10000
};

struct role_changes {
    struct role_change *items;
    size_t count, capacity;
};

/* One attempt at them. */
struct staging {
    struct env *env;
    struct change change;
    ARRAY(struct grantee) grantees;
    struct map positions;
};

/* Once for each name, also since an OIDC subject that this change creates cannot be looked up yet. */
static bool find_grantee(struct staging *staging, const char *name, bool may_be_new, struct grantee *grantee)
{
    struct change *change = &staging->change;
    size_t *position = map_place(change->arena, &staging->positions, key_of_name(name), change->err);
    if (!position)
        return false;
    if (*position != NOWHERE) {
        *grantee = staging->grantees.items[*position];
        return true;
    }
    *position = staging->grantees.count;
    return (may_be_new ? grantee_expect(staging->env, change, name, grantee)
                       : grantee_require(staging->env, change->arena, name, grantee, change->err)) &&
           array_append(change->arena, &staging->grantees, *grantee, change->err);
}

static bool stage_membership(struct staging *staging, const struct role_change *wanted,
                             const struct grantee *role)
{
    struct grantee member;
    if (!find_grantee(staging, wanted->member, wanted->is_given, &member) ||
        !grantee_check_kind(&member, GRANTEE_PRINCIPAL, staging->change.err))
        return false;
    change_set_membership(&staging->change, role, &member, wanted->is_given);
    return true;
}

static bool stage_mapping(struct staging *staging, const struct role_change *wanted,
                          const struct grantee *role)
{
    struct error *err = staging->change.err;
    struct mapping mapping = {wanted->issuer, wanted->group, wanted->role};
    bool is_mapped;
    if (!db_has_mapping(staging->env->db, &mapping, role, &is_mapped, err))
        return false;
    if (is_mapped == wanted->is_given)
        return is_mapped || fail(err, ERR_NOT_FOUND, "The group %s of %s is not mapped to %s", mapping.group,
                                 mapping.issuer, mapping.role);
    change_set_mapping(&staging->change, &mapping, role, wanted->is_given);
    return true;
}

static bool attempt_changes(struct actor *actor, struct arena *scratch, void *context, struct error *err)
{
    const struct role_changes *changes = context;
    struct staging staging = {actor->env, change_start(scratch, actor->principal, NULL, err)};
    for (size_t i = 0; i < changes->count; i++) {
        const struct role_change *wanted = &changes->items[i];
        struct grantee role;
        if (!find_grantee(&staging, wanted->role, false, &role) ||
            !grantee_check_kind(&role, GRANTEE_ROLE, err) ||
            !(wanted->member ? stage_membership : stage_mapping)(&staging, wanted, &role))
            return false;
    }
    return !staging.change.history_count || actor_apply(actor, &staging.change);
}

/* A mapping can be removed although its issuer has gone from the settings. */
static bool choose_issuer(const struct env *env, struct role_change *change, struct error *err)
{
    const struct issuers *issuers = &env->catalog->options.auth.oidc.issuers;
    if (!change->issuer && issuers->count == 1)
        change->issuer = issuers->items->name;
    if (change->issuer && (!change->is_given || issuers_find(issuers, slice_of(change->issuer))))
        return true;
    if (!issuers->count)
        return fail(err, ERR_BAD_REQUEST, "The daemon has no OIDC provider; see --issuers");
    struct buf names = buf_start(env->arena, err);
    for (size_t i = 0; i < issuers->count; i++)
        buf_printf(&names, "%s%s", i ? ", " : "", issuers->items[i].name);
    return buf_finish(&names) && fail(err, ERR_BAD_REQUEST, "The issuer must be one of: %s", names.data);
}

static bool settle_holder(const struct env *env, struct role_change *change, struct error *err)
{
    if (change->member)
        return (!change->group && !change->issuer) ||
               fail(err, ERR_BAD_REQUEST, "'member' does not go with 'group' or 'issuer'");
    if (!change->group || !change->role)
        return fail(err, ERR_BAD_REQUEST, "'group' and 'role' are required");
    return name_check(slice_of(change->group), "group", err) && choose_issuer(env, change, err);
}

bool catalog_change_role(struct actor *actor, struct role_change change, struct error *err)
{
    return settle_holder(actor->env, &change, err) &&
           actor_retry(actor, attempt_changes, &(struct role_changes){&change, 1}, err);
}

static bool read_change(const struct env *env, const json_t *json, struct role_change *change,
                        struct error *err)
{
    return json_expect_object(json, "It", err) &&
           JSON_EXPECT_ONLY(json, err, "role", "member", "group", "issuer") &&
           json_get_string(json, "role", REQUIRED, &change->role, err) &&
           json_get_string(json, "member", OPTIONAL, &change->member, err) &&
           json_get_string(json, "group", OPTIONAL, &change->group, err) &&
           json_get_string(json, "issuer", OPTIONAL, &change->issuer, err) &&
           (change->member || change->group ||
            fail(err, ERR_BAD_REQUEST, "'member' or 'group' is required")) &&
           settle_holder(env, change, err);
}

static bool read_changes(const struct env *env, const json_t *request, bool is_given,
                         struct role_changes *changes, struct error *err)
{
    const char *key = is_given ? "assign" : "unassign";
    json_t *list = NULL;
    if (!json_get_array(request, key, OPTIONAL, &list, err))
        return false;
    if (changes->count + json_array_size(list) > MAX_ROLE_CHANGES)
        return fail(err, ERR_TOO_LARGE, "A request can make up to %d changes of roles", MAX_ROLE_CHANGES);
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct role_change change = {.is_given = is_given};
        if (!read_change(env, json_array_get(list, i), &change, err))
            return fail_within(err, "%s[%zu]", key, i);
        if (!array_append(env->arena, changes, change, err))
            return false;
    }
    return true;
}

static bool check_distinct(struct arena *arena, const struct role_changes *changes, struct error *err)
{
    struct map seen = {0};
    for (size_t i = 0; i < changes->count; i++) {
        const struct role_change *change = &changes->items[i];
        const char *holder = change->member ? change->member : change->group;
        const char *key = arena_printf(arena, err, "%s\n%s\n%s", change->role,
                                       change->member ? "" : change->issuer, holder);
        bool is_repeated;
        if (!key || !map_mark(arena, &seen, key_of_name(key), &is_repeated, err))
            return false;
        if (is_repeated)
            return fail(err, ERR_BAD_REQUEST, "The role %.200s is named twice for %.200s", change->role,
                        holder);
    }
    return true;
}

bool catalog_change_roles(struct actor *actor, const json_t *request, struct error *err)
{
    struct role_changes changes = {0};
    /* Giving comes first, so that a new administrator can replace the last one. */
    return JSON_EXPECT_ONLY(request, err, "assign", "unassign") &&
           read_changes(actor->env, request, true, &changes, err) &&
           read_changes(actor->env, request, false, &changes, err) &&
           check_distinct(actor->env->arena, &changes, err) &&
           actor_retry(actor, attempt_changes, &changes, err);
}
