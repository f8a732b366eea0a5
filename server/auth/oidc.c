#include "auth/oidc.h"

#include "auth/oidc_keys.h"
#include "base/clock.h"

enum {
    MAX_SUBJECT_LEN = 255 /* of ASCII, by OpenID Connect Core, section 2 */
};

struct oidc {
    struct oidc_options options;
    struct oidc_keys *keys;
};

struct oidc *oidc_new(struct arena *arena, const struct oidc_options *options, struct error *err)
{
    /* Otherwise a token that the provider made for any other service would pass. */
    if (!options->issuer || !options->audience || !*options->audience) {
        error_set(err, ERR_BAD_REQUEST, "--oidc-issuer and --oidc-audience must be set together");
        return NULL;
    }
    struct oidc *oidc = arena_make(arena, struct oidc, err);
    if (!oidc)
        return NULL;
    oidc->options = *options;
    oidc->keys = oidc_keys_new(arena, options->issuer, options->max_waiting, err);
    return oidc->keys ? oidc : NULL;
}

bool oidc_is_subject(const char *subject)
{
    size_t len = 0;
    while (subject[len] >= ' ' && subject[len] <= '~')
        len++;
    return subject[len] == '\0' && len >= 1 && len <= MAX_SUBJECT_LEN;
}

static bool read_subject(const json_t *claims, const char **subject, struct error *err)
{
    *subject = json_string_value(json_member(claims, "sub"));
    return (*subject && oidc_is_subject(*subject)) ||
           fail(err, ERR_UNAUTHENTICATED,
                "The token's claim 'sub' must be 1 to %d printable ASCII characters", MAX_SUBJECT_LEN);
}

/* The whole name is tried before the path, since some providers name their claims by URLs. */
static bool find_claim(struct arena *arena, const json_t *claims, const char *name, const json_t **claim,
                       struct error *err)
{
    *claim = json_member(claims, name);
    if (*claim)
        return true;

    *claim = claims;
    for (struct slice rest = slice_of(name), step; slice_split(&rest, '.', &step);) {
        const char *key = arena_strndup(arena, step.data, step.len, err);
        if (!key)
            return false;
        *claim = json_member(*claim, key);
    }
    return true;
}

static bool add_role(struct arena *arena, struct slice name, struct text_list *roles, struct error *err)
{
    if (name.len == 0)
        return true;
    const char *copy = arena_strndup(arena, name.data, name.len, err);
    return copy && array_append(arena, roles, copy, err);
}

/* Only OAuth's scopes are lists in one string. Elsewhere a space is part of a name, as in "former admin". */
static bool holds_scopes(const char *claim_name)
{
    return text_equals(claim_name, "scope") || text_equals(claim_name, "scp");
}

/* An array of names, or a string. Anything else names no role. */
static bool read_roles(struct arena *arena, const char *claim_name, const json_t *claim,
                       struct text_list *roles, struct error *err)
{
    for (size_t i = 0; i < json_array_size(claim); i++) {
        const char *name = json_string_value(json_array_get(claim, i));
        if (name && !add_role(arena, slice_of(name), roles, err))
            return false;
    }
    if (!json_is_string(claim))
        return true;
    struct slice text = slice_of(json_string_value(claim));
    if (!holds_scopes(claim_name))
        return add_role(arena, text, roles, err);
    for (struct slice name; slice_split(&text, ' ', &name);)
        if (!add_role(arena, name, roles, err))
            return false;
    return true;
}

bool oidc_verify(struct oidc *oidc, struct arena *arena, const char *token, struct oidc_identity *identity,
                 struct error *err)
{
    const struct oidc_options *options = &oidc->options;
    struct jwt jwt;
    if (!jwt_parse(arena, token, &jwt, err))
        return false;
    SCOPED(EVP_PKEY_free) EVP_PKEY *key = oidc_keys_find(oidc->keys, &jwt, err);
    if (!key || !jwks_check_signature(key, &jwt, err))
        return false;

    struct oidc_identity found = {0};
    const json_t *roles;
    if (!jwt_check_parties(&jwt, options->issuer, options->audience, err) ||
        !jwt_check_time(&jwt, clock_now_ms(), &found.expires_at_ms, err) ||
        !read_subject(jwt.claims, &found.subject, err) ||
        !find_claim(arena, jwt.claims, options->roles_claim, &roles, err) ||
        !read_roles(arena, options->roles_claim, roles, &found.roles, err))
        return false;
    *identity = found;
    return true;
}
