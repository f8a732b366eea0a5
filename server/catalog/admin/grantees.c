#include "catalog/admin/grantees.h"

#include "auth/secret.h"
#include "base/json/read.h"
#include "catalog/admin/members.h"
#include "catalog/shared.h"
#include "db/access/mappings.h"
#include "iceberg/names.h"

struct draft {
    struct grantee grantee;
    const json_t *roles;
    const char *secret; /* if the request gives one */
    const char *secret_hash;
    bool is_dry_run;
};

static const char *noun_for(enum grantee_kind kind)
{
    return kind == GRANTEE_ROLE ? "role" : "principal";
}

bool grantee_require(struct env *env, struct arena *arena, const char *name, struct grantee *grantee,
                     struct error *err)
{
    return name_check(slice_of(name), "principal or role", err) &&
           db_find_grantee(env->db, arena, name, grantee, err) &&
           (uuid_is_set(&grantee->id) ||
            fail(err, ERR_NOT_FOUND, "Principal or role does not exist: %s", name));
}

bool grantee_expect(struct env *env, struct change *change, const char *name, struct grantee *grantee)
{
    if (grantee_require(env, change->arena, name, grantee, change->err))
        return true;
    if (change->err->kind != ERR_NOT_FOUND || !auth_could_sign_in(env->catalog->auth, name))
        return false;
    *grantee = (struct grantee){uuid_timed(), name, GRANTEE_EXTERNAL};
    change_create_grantee(change, grantee, NULL);
    return true;
}

bool grantee_check_kind(const struct grantee *grantee, enum grantee_kind kind, struct error *err)
{
    return (grantee->kind == GRANTEE_ROLE) == (kind == GRANTEE_ROLE) ||
           fail(err, ERR_BAD_REQUEST, "%s is a %s, not a %s", grantee->name, noun_for(grantee->kind),
                noun_for(kind));
}

bool grantee_require_kind(struct env *env, struct arena *arena, const char *name, enum grantee_kind kind,
                          struct grantee *grantee, struct error *err)
{
    return grantee_require(env, arena, name, grantee, err) && grantee_check_kind(grantee, kind, err);
}

/* The reply is ready before the change, so that no secret is stored that could not be shown. */
static bool prepare_secret(struct call *call, struct draft *draft, struct error *err)
{
    const char *secret = draft->secret ? draft->secret : secret_generate(call->env.arena, err);
    draft->secret_hash = secret ? secret_hash(call->env.arena, secret, err) : NULL;
    if (!draft->secret_hash)
        return false;
    struct buf out = buf_start(call->env.arena, err);
    json_open_object(&out, NULL);
    json_write_string(&out, "name", draft->grantee.name);
    json_write_string(&out, "client-id", draft->grantee.name);
    member_write_string(&out, "client-secret", draft->secret ? NULL : secret);
    json_close_object(&out);
    return (call->result.json = buf_finish(&out)) != NULL;
}

static bool attempt_create(struct actor *actor, struct arena *scratch, void *context, struct error *err)
{
    const struct draft *draft = context;
    struct grantee other;
    if (!db_find_grantee(actor->env->db, scratch, draft->grantee.name, &other, err))
        return false;
    if (uuid_is_set(&other.id))
        return fail(err, ERR_ALREADY_EXISTS, "A %s named %s already exists", noun_for(other.kind),
                    other.name);

    struct change change = change_start(scratch, actor->principal, NULL, err);
    change_create_grantee(&change, &draft->grantee, draft->secret_hash);
    for (size_t i = 0; i < json_array_size(draft->roles); i++) {
        if (!grantee_require_kind(actor->env, scratch, json_string_value(json_array_get(draft->roles, i)),
                                  GRANTEE_ROLE, &other, err))
            return false;
        change_set_membership(&change, &other, &draft->grantee, true);
    }
    return actor_apply(actor, &change);
}

static bool read_name(const json_t *request, struct grantee *grantee, struct error *err)
{
    return json_get_string(request, "name", REQUIRED, &grantee->name, err) &&
           grantee_name_check(grantee->name, noun_for(grantee->kind), err);
}

bool catalog_create_principal(struct call *call, const json_t *request, struct error *err)
{
    struct draft draft = {{uuid_timed(), .kind = GRANTEE_PRINCIPAL}};
    json_t *roles = NULL;
    if (!JSON_EXPECT_ONLY(request, err, "name", "roles", "secret") ||
        !read_name(request, &draft.grantee, err) ||
        !json_get_string(request, "secret", OPTIONAL, &draft.secret, err) ||
        (draft.secret && !given_secret_check(draft.secret, err)) ||
        !json_get_string_array(request, "roles", OPTIONAL, &roles, err))
        return false;
    draft.roles = roles;
    return prepare_secret(call, &draft, err) && actor_retry(&call->actor, attempt_create, &draft, err);
}

bool catalog_create_role(struct call *call, const json_t *request, struct error *err)
{
    struct draft draft = {{uuid_timed(), .kind = GRANTEE_ROLE}};
    if (!JSON_EXPECT_ONLY(request, err, "name") || !read_name(request, &draft.grantee, err))
        return false;
    call->result.json = json_to_text(call->env.arena, request, err);
    return call->result.json && actor_retry(&call->actor, attempt_create, &draft, err);
}

static bool require_own_principal(struct env *env, struct arena *arena, const char *name,
                                  struct grantee *principal, struct error *err)
{
    return grantee_require_kind(env, arena, name, GRANTEE_PRINCIPAL, principal, err) &&
           (principal->kind != GRANTEE_EXTERNAL ||
            fail(err, ERR_BAD_REQUEST, "%s signs in with its OIDC provider, and has no secret here", name));
}

static bool attempt_rotate(struct actor *actor, struct arena *scratch, void *context, struct error *err)
{
    const struct draft *draft = context;
    struct grantee principal;
    if (!require_own_principal(actor->env, scratch, draft->grantee.name, &principal, err))
        return false;
    struct change change = change_start(scratch, actor->principal, NULL, err);
    change_set_secret(&change, &principal, draft->secret_hash);
    return actor_apply(actor, &change);
}

bool catalog_rotate_secret(struct call *call, const char *name, struct error *err)
{
    struct draft draft = {.grantee.name = name};
    return prepare_secret(call, &draft, err) && actor_retry(&call->actor, attempt_rotate, &draft, err);
}

bool catalog_set_secret(struct call *call, const char *name, const json_t *request, struct error *err)
{
    struct arena *arena = call->env.arena;
    struct draft draft = {0};
    bool is_same;
    if (!JSON_EXPECT_ONLY(request, err, "secret", "dry-run") ||
        !json_get_string(request, "secret", REQUIRED, &draft.secret, err) ||
        !json_get_bool(request, "dry-run", OPTIONAL, &draft.is_dry_run, err) ||
        !require_own_principal(&call->env, arena, name, &draft.grantee, err) ||
        !secret_check(arena, draft.secret, draft.grantee.secret_hash, &is_same, err) ||
        (!is_same && !given_secret_check(draft.secret, err)))
        return false;
    call->result.json = is_same ? "{\"changed\":false}" : "{\"changed\":true}";
    return is_same || draft.is_dry_run ||
           ((draft.secret_hash = secret_hash(arena, draft.secret, err)) &&
            actor_retry(&call->actor, attempt_rotate, &draft, err));
}

static bool list_grantees(struct call *call, enum grantee_kind kind, struct error *err)
{
    struct grantee_rows grantees;
    if (!db_list_grantees(call->env.db, call->env.arena, kind, &grantees, err))
        return false;
    struct buf out = buf_start(call->env.arena, err);
    json_open_object(&out, NULL);
    json_open_array(&out, kind == GRANTEE_ROLE ? "roles" : "principals");
    for (size_t i = 0; i < grantees.count; i++) {
        const struct grantee_row *grantee = &grantees.items[i];
        json_open_object(&out, NULL);
        json_write_string(&out, "name", grantee->name);
        member_write_string(&out, "display-name", grantee->display_name);
        json_write_strings(&out, kind == GRANTEE_ROLE ? "members" : "roles", grantee->related.names,
                           grantee->related.count);
        member_write_time(&out, "created-at", grantee->created_at_us);
        json_close_object(&out);
    }
    json_close_array(&out);
    json_close_object(&out);
    call->result.json = buf_finish(&out);
    return call->result.json != NULL;
}

bool catalog_list_principals(struct call *call, struct error *err)
{
    return list_grantees(call, GRANTEE_PRINCIPAL, err);
}

bool catalog_list_roles(struct call *call, struct error *err)
{
    return list_grantees(call, GRANTEE_ROLE, err);
}

static bool attempt_delete(struct actor *actor, struct arena *scratch, void *context, struct error *err)
{
    const struct grantee *wanted = context;
    struct grantee found;
    if (!grantee_require_kind(actor->env, scratch, wanted->name, wanted->kind, &found, err))
        return false;
    if (text_equals(found.name, ADMIN_ROLE))
        return fail(err, ERR_CONFLICT, "The role " ADMIN_ROLE " cannot be deleted");
    struct change change = change_start(scratch, actor->principal, NULL, err);
    change_delete_grantee(&change, &found);
    return actor_apply(actor, &change);
}

bool catalog_delete_principal(struct actor *actor, const char *name, struct error *err)
{
    return actor_retry(actor, attempt_delete, &(struct grantee){.name = name, .kind = GRANTEE_PRINCIPAL},
                       err);
}

bool catalog_delete_role(struct actor *actor, const char *name, struct error *err)
{
    return actor_retry(actor, attempt_delete, &(struct grantee){.name = name, .kind = GRANTEE_ROLE}, err);
}

bool catalog_list_mappings(struct call *call, struct error *err)
{
    const struct issuers *issuers = &call->env.catalog->options.auth.oidc.issuers;
    struct mappings mappings;
    if (!db_list_mappings(call->env.db, call->env.arena, &mappings, err))
        return false;
    struct buf out = buf_start(call->env.arena, err);
    json_open_object(&out, NULL);
    json_open_array(&out, "mappings");
    for (size_t i = 0; i < mappings.count; i++) {
        json_open_object(&out, NULL);
        json_write_string(&out, "issuer", mappings.items[i].issuer);
        json_write_string(&out, "group", mappings.items[i].group);
        json_write_string(&out, "role", mappings.items[i].role);
        json_close_object(&out);
    }
    json_close_array(&out);
    json_open_array(&out, "issuers");
    for (size_t i = 0; i < issuers->count; i++)
        json_write_string(&out, NULL, issuers->items[i].name);
    json_close_array(&out);
    json_close_object(&out);
    return (call->result.json = buf_finish(&out)) != NULL;
}
