#include "auth/login.h"

#include "auth/auth_state.h"
#include "auth/secret.h"
#include "auth/throttle.h"
#include "base/clock.h"
#include "base/process/log.h"

enum {
    LIFETIMES_PER_SIGN_IN = 24
};

static bool wait_for_throttle(struct auth *auth, struct login_attempt *attempt, struct error *err)
{
    int64_t now_ms = clock_steady_us() / 1000;
    if (!throttle_pass(auth->throttle, attempt, now_ms, err))
        return false;
    if (attempt->has_turn && attempt->turn_at_ms > now_ms)
        clock_sleep_us((attempt->turn_at_ms - now_ms) * 1000);
    return true;
}

/* The throttle is asked again after the hash, so that guesses sent all at once learn no more than others. */
static bool check_slowly(struct auth *auth, struct arena *arena, const struct login *login, const char *hash,
                         struct error *err)
{
    struct login_attempt attempt = {
        login->address, login->client_id, .could_be_right = hash && !secret_has_digest(hash),
        .secret = slice_of(login->secret_as_sent ? login->secret_as_sent : login->client_secret),
        .stored_hash = slice_of(hash ? hash : "")};
    bool matches;
    if (!wait_for_throttle(auth, &attempt, err) ||
        !secret_check_slowly(arena, login->client_secret, hash, &matches, err) ||
        (!matches && login->secret_as_sent &&
         !secret_check_slowly(arena, login->secret_as_sent, hash, &matches, err)))
        return false;
    attempt.has_succeeded = matches;
    attempt.has_failed = !matches;
    if (!wait_for_throttle(auth, &attempt, err))
        return false;
    if (matches)
        return true;
    return attempt.has_turn ? throttle_fail(err)
                            : fail(err, ERR_UNAUTHENTICATED, "The client id or the secret is wrong");
}

/* Version 0.1 stored no digests, and only a login shows the secret to make one from. */
static void store_digest(struct auth *auth, struct arena *arena, const char *secret,
                         const struct caller_row *caller)
{
    struct error err;
    const char *hash = secret_add_digest(arena, secret, caller->secret_hash, &err);
    if (!hash || !db_replace_secret_hash(auth->db, caller, hash, &err))
        log_event(LOG_WARNING, "the digest of a secret is not stored, and the next login tries again",
                  LOG_TEXT("principal", caller->name), LOG_CAUSE(&err));
}

/* A strong secret cannot be guessed and its digest is cheap, so a right one never meets the throttle. */
static bool check_client(struct auth *auth, struct arena *arena, const struct login *login,
                         struct caller_row *caller, struct error *err)
{
    bool matches;
    if (!db_find_caller_by_name(auth->db, arena, login->client_id, NULL, caller, err) ||
        !secret_check_digest(arena, login->client_secret, caller->secret_hash, &matches, err))
        return false;
    if (matches)
        return true;
    if (!check_slowly(auth, arena, login, caller->secret_hash, err))
        return false;
    if (!login->secret_as_sent && secret_is_strong(login->client_secret))
        store_digest(auth, arena, login->client_secret, caller);
    return true;
}

/*
 * The last exchange is refused, not answered with a shorter token. Java retries a refusal for three seconds
 * before it sends its credential, and has only the last tenth of its token's life in which to do that.
 */
static bool exchange(struct auth *auth, struct arena *arena, const char *token, struct token_claims *claims,
                     struct caller_row *caller, struct error *err)
{
    if (!auth_verify_own_token(auth, arena, token, claims, caller, err))
        return false;
    int64_t now_ms = clock_now_ms(), lifetime_ms = auth->options.token_lifetime_ms;
    if (!claims->signed_in_at_ms)
        claims->signed_in_at_ms = MIN(claims->expires_at_ms - lifetime_ms, now_ms);
    claims->expires_at_ms = now_ms + lifetime_ms;
    return claims->expires_at_ms - LIFETIMES_PER_SIGN_IN * lifetime_ms <= claims->signed_in_at_ms ||
           fail(err, ERR_UNAUTHENTICATED,
                "Exchanges end %d token lifetimes after the sign-in. Send the client id and secret again",
                LIFETIMES_PER_SIGN_IN);
}

/* Finds who asks, and what the new token is to claim. */
static bool identify(struct auth *auth, struct arena *arena, const struct login *login,
                     struct caller_row *caller, struct token_claims *claims, struct error *err)
{
    if (login->subject_token && !token_parse(login->subject_token, claims))
        return fail(err, ERR_UNAUTHENTICATED, "Only a token that this catalog gave out can be exchanged");
    if (login->subject_token && !login->client_id)
        return exchange(auth, arena, login->subject_token, claims, caller, err);
    if (!login->client_id)
        return fail(err, ERR_UNAUTHENTICATED, "The request has no client id and secret");

    /* Java sends its credential along with the token once an exchange was refused. That is a new sign-in. */
    if (!check_client(auth, arena, login, caller, err))
        return false;
    if (login->subject_token && !uuid_equals(&claims->principal_id, &caller->id))
        return fail(err, ERR_UNAUTHENTICATED, "The token to be exchanged is another principal's");
    int64_t now_ms = clock_now_ms();
    *claims = (struct token_claims){caller->id, now_ms + auth->options.token_lifetime_ms, now_ms};
    return true;
}

bool login_issue_token(struct auth *auth, struct arena *arena, const struct login *login,
                       struct issued_token *issued, struct error *err)
{
    *issued = (struct issued_token){ANONYMOUS, ANONYMOUS, auth->options.token_lifetime_ms};
    if (!auth->is_closed)
        return true;

    struct caller_row caller = {0};
    struct token_claims claims = {0};
    bool is_identified = identify(auth, arena, login, &caller, &claims, err);
    issued->principal = caller.name;
    if (!is_identified)
        return false;
    issued->token = token_make(arena, &claims, secret_token_key(caller.secret_hash), err);
    return issued->token != NULL;
}
