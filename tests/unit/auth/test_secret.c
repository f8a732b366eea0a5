#include "auth/secret.h"

#include "unit.h"

#define STRONG "0123456789abcdef0123456789ABCDEF0123456789abcdef"
#define OTHER_STRONG "1123456789abcdef0123456789ABCDEF0123456789abcdef"
#define CHOSEN "correct horse"

/* Of STRONG, by Python's hashlib.pbkdf2_hmac. */
#define SLOW_HASH                                           \
    "pbkdf2-sha256-100000$00112233445566778899aabbccddeeff" \
    "$3b9e9c0a83db499f0f7e84d0588985f16b3904d5916eca3243fc934f4bf1ed80"

typedef bool check_fn(struct arena *arena, const char *secret, const char *hash, bool *matches,
                      struct error *err);

static bool passes(check_fn *check, struct arena *arena, const char *secret, const char *hash)
{
    struct error err;
    bool matches = true;
    assert_ok(check(arena, secret, hash, &matches, &err), err);
    return matches;
}

static const char *hash_of(struct arena *arena, const char *secret)
{
    const char *hash = secret_hash(arena, secret, &(struct error){0});
    assert_non_null(hash);
    return hash;
}

static void a_strong_secret_is_checked_by_its_digest_alone(void **state)
{
    const char *hash = hash_of(*state, STRONG);
    assert_true(secret_has_digest(hash));
    assert_true(passes(secret_check, *state, STRONG, hash));
    assert_true(passes(secret_check_digest, *state, STRONG, hash));
    assert_false(passes(secret_check, *state, OTHER_STRONG, hash));
    assert_false(passes(secret_check_slowly, *state, STRONG, hash));
}

static void any_other_has_no_digest(void **state)
{
    const char *hash = hash_of(*state, CHOSEN);
    assert_false(secret_has_digest(hash));
    assert_true(passes(secret_check, *state, CHOSEN, hash));
    assert_false(passes(secret_check, *state, CHOSEN "s", hash));
    assert_false(passes(secret_check_digest, *state, CHOSEN, hash));
}

static void setting_a_secret_again_changes_the_key_to_its_tokens(void **state)
{
    struct slice key = secret_token_key(hash_of(*state, STRONG));
    assert_true(key.len >= 64);
    assert_false(slice_equals(key, secret_token_key(hash_of(*state, STRONG))));
}

static void a_slow_hash_takes_a_digest_and_keeps_its_key(void **state)
{
    assert_true(passes(secret_check, *state, STRONG, SLOW_HASH));
    const char *hash = secret_add_digest(*state, STRONG, SLOW_HASH, &(struct error){0});
    assert_true(passes(secret_check_digest, *state, STRONG, hash));
    assert_false(passes(secret_check, *state, OTHER_STRONG, hash));
    assert_true(slice_equals(secret_token_key(hash), slice_of(SLOW_HASH)));
}

static void nothing_matches_a_hash_that_is_missing_or_cut_short(void **state)
{
    const char *hashes[] = {NULL, "", "sha256$", "pbkdf2-sha256-100000$"};
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        assert_false(passes(secret_check, *state, "", hashes[i]));
        assert_false(passes(secret_check_digest, *state, "", hashes[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(a_strong_secret_is_checked_by_its_digest_alone),
        arena_test(any_other_has_no_digest),
        arena_test(setting_a_secret_again_changes_the_key_to_its_tokens),
        arena_test(a_slow_hash_takes_a_digest_and_keeps_its_key),
        arena_test(nothing_matches_a_hash_that_is_missing_or_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
