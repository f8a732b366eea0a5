#include "catalog/rest/tokens.h"

#include "base/json/write.h"
#include "catalog/shared.h"

bool catalog_is_closed(const struct catalog *catalog)
{
    return auth_is_closed(catalog->auth);
}

bool catalog_pass_guard(struct actor *actor, struct error *err)
{
    return auth_pass_guard(actor->env->catalog->auth, actor->env->arena, &actor->visitor, err);
}

bool catalog_issue_token(struct call *call, const struct login *login, struct error *err)
{
    if (!catalog_pass_guard(&call->actor, err))
        return false;
    struct issued_token issued;
    bool ok = login_issue_token(call->env.catalog->auth, call->env.arena, login, &issued, err);
    call->actor.principal = issued.principal;
    if (!ok)
        return false;

    struct buf out = buf_start(call->env.arena, err);
    json_open_object(&out, NULL);
    json_write_string(&out, "access_token", issued.token);
    json_write_string(&out, "token_type", "bearer");
    json_write_int(&out, "expires_in", issued.lifetime_ms / 1000);
    json_write_string(&out, "issued_token_type", "urn:ietf:params:oauth:token-type:access_token");
    json_close_object(&out);
    return (call->result.json = buf_finish(&out)) != NULL;
}
