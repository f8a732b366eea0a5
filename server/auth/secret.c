#include "auth/secret.h"

#include "base/crypto.h"
#include "base/encoding.h"

#include <openssl/evp.h>

/*
 * A hash is the name of its scheme, and fields in hex with a '$' between. Other costs need another name.
 * The slow scheme has a salt, the derived key and perhaps a digest. The quick one has a salt and a digest.
 */
#define SLOW_SCHEME "pbkdf2-sha256-100000$"
#define QUICK_SCHEME "sha256$"

enum {
    ITERATIONS = 100 * 1000,
    SECRET_BYTES = 32,
    SALT_DIGITS = 32,
    QUICK_SALT_DIGITS = 2 * SECRET_BYTES, /* since it is all that keys the principal's tokens */
    SLOW_LEN = sizeof SLOW_SCHEME - 1 + SALT_DIGITS + 1 + 2 * sizeof(struct sha256), /* without a digest */
    QUICK_LEN = sizeof QUICK_SCHEME - 1 + QUICK_SALT_DIGITS,
    STRONG_DIGITS = 48, /* more than the MD5 or SHA-1 of a password has */
};

static const char *random_hex(struct arena *arena, size_t digits, struct error *err)
{
    unsigned char bytes[SECRET_BYTES];
    random_bytes(bytes, sizeof bytes);
    struct buf text = buf_start(arena, err);
    buf_append_hex(&text, bytes, digits / 2);
    return buf_finish(&text);
}

static const char *derive(struct arena *arena, const char *secret, const char *salt, struct error *err)
{
    struct sha256 key;
    if (!PKCS5_PBKDF2_HMAC(secret, (int)strlen(secret), (const unsigned char *)salt, SALT_DIGITS, ITERATIONS,
                           EVP_sha256(), sizeof key.bytes, key.bytes)) {
        (void)fail_out_of_memory(err);
        return NULL;
    }
    struct buf hash = buf_start(arena, err);
    buf_printf(&hash, SLOW_SCHEME "%.*s$", SALT_DIGITS, salt);
    buf_append_hex(&hash, key.bytes, sizeof key.bytes);
    return buf_finish(&hash);
}

const char *secret_generate(struct arena *arena, struct error *err)
{
    return random_hex(arena, (size_t)2 * SECRET_BYTES, err);
}

bool secret_is_strong(const char *secret)
{
    size_t digits = strspn(secret, "0123456789abcdefABCDEF");
    return digits >= STRONG_DIGITS && !secret[digits];
}

static struct slice without_digest(const char *hash)
{
    if (!hash)
        return slice_of("");
    return (struct slice){hash, strnlen(hash, text_starts_with(hash, QUICK_SCHEME) ? QUICK_LEN : SLOW_LEN)};
}

bool secret_has_digest(const char *hash)
{
    return hash && hash[without_digest(hash).len];
}

struct slice secret_token_key(const char *hash)
{
    return without_digest(hash);
}

const char *secret_add_digest(struct arena *arena, const char *secret, const char *hash, struct error *err)
{
    struct slice salted = without_digest(hash);
    struct sha256 digest;
    if (!sha256_fingerprint((struct slice[]){salted, slice_of(secret)}, 2, &digest, err))
        return NULL;
    struct buf out = buf_start(arena, err);
    buf_append(&out, salted.data, salted.len);
    buf_append_char(&out, '$');
    buf_append_hex(&out, digest.bytes, sizeof digest.bytes);
    return buf_finish(&out);
}

const char *secret_hash(struct arena *arena, const char *secret, struct error *err)
{
    bool is_strong = secret_is_strong(secret);
    const char *salt = random_hex(arena, is_strong ? QUICK_SALT_DIGITS : SALT_DIGITS, err);
    if (!salt)
        return NULL;
    if (!is_strong)
        return derive(arena, secret, salt, err);
    const char *salted = arena_printf(arena, err, QUICK_SCHEME "%s", salt);
    return salted ? secret_add_digest(arena, secret, salted, err) : NULL;
}

bool secret_check_slowly(struct arena *arena, const char *secret, const char *hash, bool *matches,
                         struct error *err)
{
    static const char no_salt[SALT_DIGITS] = "";
    bool is_usable = hash && text_starts_with(hash, SLOW_SCHEME) && strlen(hash) >= SLOW_LEN;
    const char *derived = derive(arena, secret, is_usable ? hash + strlen(SLOW_SCHEME) : no_salt, err);
    if (derived)
        *matches = is_usable && secrets_equal(slice_of(derived), without_digest(hash));
    return derived != NULL;
}

bool secret_check_digest(struct arena *arena, const char *secret, const char *hash, bool *matches,
                         struct error *err)
{
    const char *derived = secret_add_digest(arena, secret, hash, err);
    if (derived)
        *matches = hash && secrets_equal(slice_of(derived), slice_of(hash));
    return derived != NULL;
}

bool secret_check(struct arena *arena, const char *secret, const char *hash, bool *matches, struct error *err)
{
    return secret_has_digest(hash) ? secret_check_digest(arena, secret, hash, matches, err)
                                   : secret_check_slowly(arena, secret, hash, matches, err);
}
