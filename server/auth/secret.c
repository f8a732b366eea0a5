#include "auth/secret.h"

#include "base/crypto.h"
#include "base/encoding.h"

#include <openssl/evp.h>

/*
 * A hash is this and, in hex with a '$' between, the salt, the derived key and any digest. Other costs need
 * another name.
 */
#define SCHEME "pbkdf2-sha256-100000$"

enum {
    ITERATIONS = 100 * 1000,
    SECRET_BYTES = 32,
    SALT_DIGITS = 32,
    LEN_WITHOUT_DIGEST = sizeof SCHEME - 1 + SALT_DIGITS + 1 + 2 * sizeof(struct sha256),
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
    buf_printf(&hash, SCHEME "%.*s$", SALT_DIGITS, salt);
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

bool secret_has_digest(const char *hash)
{
    return hash && strlen(hash) > LEN_WITHOUT_DIGEST;
}

static struct slice without_digest(const char *hash)
{
    return hash ? (struct slice){hash, strnlen(hash, LEN_WITHOUT_DIGEST)} : slice_of("");
}

struct slice secret_token_key(const char *hash)
{
    return without_digest(hash);
}

const char *secret_add_digest(struct arena *arena, const char *secret, const char *hash, struct error *err)
{
    struct slice slow_hash = without_digest(hash);
    struct sha256 digest;
    if (!sha256_fingerprint((struct slice[]){slow_hash, slice_of(secret)}, 2, &digest, err))
        return NULL;
    struct buf out = buf_start(arena, err);
    buf_append(&out, slow_hash.data, slow_hash.len);
    buf_append_char(&out, '$');
    buf_append_hex(&out, digest.bytes, sizeof digest.bytes);
    return buf_finish(&out);
}

const char *secret_hash(struct arena *arena, const char *secret, struct error *err)
{
    const char *salt = random_hex(arena, SALT_DIGITS, err);
    const char *hash = salt ? derive(arena, secret, salt, err) : NULL;
    return hash && secret_is_strong(secret) ? secret_add_digest(arena, secret, hash, err) : hash;
}

bool secret_check(struct arena *arena, const char *secret, const char *hash, bool *matches, struct error *err)
{
    static const char no_salt[SALT_DIGITS] = "";
    bool is_usable = hash && strlen(hash) > strlen(SCHEME) + SALT_DIGITS;
    const char *derived = derive(arena, secret, is_usable ? hash + strlen(SCHEME) : no_salt, err);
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
