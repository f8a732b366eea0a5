#include "auth/token.h"

#include "base/base64.h"
#include "base/crypto.h"

#include <inttypes.h>

#define VERSION "gt2"
#define FIRST_VERSION "gt1"

const char *token_make(struct arena *arena, const struct token_claims *claims, struct slice key,
                       struct error *err)
{
    struct buf token = buf_start(arena, err);
    struct sha256 signature;
    buf_printf(&token, "%s.%s.%" PRId64 ".", claims->signed_in_at_ms ? VERSION : FIRST_VERSION,
               claims->principal_id.text, claims->expires_at_ms);
    if (claims->signed_in_at_ms)
        buf_printf(&token, "%" PRId64 ".", claims->signed_in_at_ms);
    if (token.failed || !hmac_sha256(key, (struct slice){token.data, token.len}, &signature, err))
        return NULL;
    buf_append_base64(&token, BASE64_URL, signature.bytes, sizeof signature.bytes);
    return buf_finish(&token);
}

static bool take_time(struct slice *rest, int64_t *time_ms)
{
    struct slice digits;
    return slice_split(rest, '.', &digits) && slice_to_int64(digits, time_ms);
}

bool token_parse(const char *token, struct token_claims *claims)
{
    struct slice rest = slice_of(token), version, id;
    char id_text[sizeof claims->principal_id.text] = "";
    if (!slice_split(&rest, '.', &version) || !slice_split(&rest, '.', &id) || id.len >= sizeof id_text)
        return false;
    memcpy(id_text, id.data, id.len);
    *claims = (struct token_claims){0};
    if (!uuid_parse(id_text, &claims->principal_id) || !take_time(&rest, &claims->expires_at_ms))
        return false;
    return slice_is(version, VERSION) ? take_time(&rest, &claims->signed_in_at_ms)
                                      : slice_is(version, FIRST_VERSION);
}

bool token_check(struct arena *arena, const char *token, const struct token_claims *claims, struct slice key,
                 struct error *err)
{
    const char *genuine = key.len ? token_make(arena, claims, key, err) : "";
    return genuine &&
           (secrets_equal(slice_of(token), slice_of(genuine)) ||
            fail(err, ERR_UNAUTHENTICATED,
                 "The token is not valid: it is not this catalog's, or its principal was deleted or has a new"
                 " secret"));
}
