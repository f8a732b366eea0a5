#include "catalog/admin/page_token.h"

#include "base/base64.h"
#include "base/keyring.h"

#include <inttypes.h>

#define CONTEXT "page token"

static const struct keyring *read_keyring(struct env *env, struct error *err)
{
    const char *text = db_read_cursor_keyring(env->db, env->arena, err);
    return text ? keyring_parse(env->arena, text, err) : NULL;
}

const char *page_token_make(struct env *env, const struct timeline_cursor *cursor, struct error *err)
{
    const char *plain =
        SHORT_TEXT("%" PRId64 "_%" PRId64 "_%s", cursor->at_us, cursor->ordinal, cursor->id.text);
    const struct keyring *keyring = read_keyring(env, err);
    const char *sealed = keyring ? keyring_seal(keyring, env->arena, plain, CONTEXT, err) : NULL;
    return sealed ? base64_encode(env->arena, BASE64_URL, sealed, strlen(sealed), err) : NULL;
}

static bool parse_cursor(const char *text, struct timeline_cursor *cursor)
{
    struct slice rest = slice_of(text), at, ordinal;
    return slice_split(&rest, '_', &at) && slice_to_int64(at, &cursor->at_us) &&
           slice_split(&rest, '_', &ordinal) && slice_to_int64(ordinal, &cursor->ordinal) && rest.data &&
           uuid_parse(rest.data, &cursor->id);
}

bool page_token_read(struct env *env, const char *token, struct timeline_cursor *cursor, struct error *err)
{
    const struct keyring *keyring = read_keyring(env, err);
    if (!keyring)
        return false;
    struct slice sealed;
    const char *plain = base64_decode(env->arena, BASE64_URL, slice_of(token), &sealed, err)
                            ? keyring_open(keyring, env->arena, sealed.data, CONTEXT, err)
                            : NULL;
    if (!plain && err->lacks_memory)
        return false;
    return (plain && parse_cursor(plain, cursor)) ||
           fail(err, ERR_BAD_REQUEST, "'pageToken' is not one that this catalog gave out");
}
