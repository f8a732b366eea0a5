#include "storage/gcs/assertion.h"

#include "base/base64.h"
#include "base/json/write.h"

#include <openssl/err.h>
#include <openssl/pem.h>

enum {
    /* Google refuses an assertion from the future, or one that lasts over an hour. */
    CLOCK_SKEW_S = 30,
    LIFETIME_S = 3600,
    MAX_SIGNATURE_LEN = 1024, /* of a key of 8192 bits */
};

DEFINE_CLEANUP(BIO *, BIO_free)
DEFINE_CLEANUP(EVP_PKEY *, EVP_PKEY_free)
DEFINE_CLEANUP(EVP_MD_CTX *, EVP_MD_CTX_free)

static bool append_signature(struct buf *token, const char *pem, struct error *err)
{
    char no_passphrase[] = ""; /* without one, OpenSSL would ask at the terminal */
    SCOPED(BIO_free) BIO *input = BIO_new_mem_buf(pem, -1);
    SCOPED(EVP_PKEY_free)
    EVP_PKEY *key = input ? PEM_read_bio_PrivateKey(input, NULL, NULL, no_passphrase) : NULL;
    SCOPED(EVP_MD_CTX_free) EVP_MD_CTX *signer = EVP_MD_CTX_new();
    unsigned char signature[MAX_SIGNATURE_LEN];
    size_t len = sizeof signature;
    if (!key || !signer || EVP_PKEY_base_id(key) != EVP_PKEY_RSA ||
        EVP_DigestSignInit(signer, NULL, EVP_sha256(), NULL, key) != 1 ||
        EVP_DigestSign(signer, signature, &len, (const unsigned char *)token->data, token->len) != 1) {
        ERR_clear_error(); /* or this thread's next TLS connection would find it */
        return fail(err, ERR_BAD_REQUEST, "private_key is not an unencrypted RSA key in PEM form");
    }
    buf_append_char(token, '.');
    buf_append_base64(token, BASE64_URL, signature, len);
    return true;
}

char *service_account_assertion(struct arena *arena, const struct service_account *account, int64_t now_ms,
                                struct error *err)
{
    struct buf header = buf_start(arena, err);
    json_open_object(&header, NULL);
    json_write_string(&header, "alg", "RS256");
    json_write_string(&header, "typ", "JWT");
    if (account->key_id)
        json_write_string(&header, "kid", account->key_id);
    json_close_object(&header);

    int64_t issued_s = now_ms / 1000 - CLOCK_SKEW_S;
    struct buf claims = buf_start(arena, err);
    json_open_object(&claims, NULL);
    json_write_string(&claims, "iss", account->email);
    json_write_string(&claims, "scope", GOOGLE_SCOPE);
    json_write_string(&claims, "aud", account->token_url);
    json_write_int(&claims, "iat", issued_s);
    json_write_int(&claims, "exp", issued_s + LIFETIME_S);
    json_close_object(&claims);
    if (header.failed || claims.failed)
        return NULL;

    struct buf token = buf_start(arena, err);
    buf_append_base64(&token, BASE64_URL, header.data, header.len);
    buf_append_char(&token, '.');
    buf_append_base64(&token, BASE64_URL, claims.data, claims.len);
    return !token.failed && append_signature(&token, account->private_key, err) ? buf_finish(&token) : NULL;
}
