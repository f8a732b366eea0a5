#include "auth/throttle.h"

#include "unit.h"

enum {
    SECOND_MS = 1000,
    MINUTE_MS = 60 * SECOND_MS,
    REFUSED = -1,
};

/* How long the attempt must wait, or REFUSED. */
static int64_t ask(struct throttle *throttle, struct login_attempt attempt, int64_t now_ms)
{
    struct error err;
    if (throttle_pass(throttle, &attempt, now_ms, &err))
        return attempt.has_turn ? attempt.turn_at_ms - now_ms : 0;
    assert_int_equal(err.kind, ERR_TOO_MANY_ATTEMPTS);
    return REFUSED;
}

static struct login_attempt hopeless(const char *address, const char *id)
{
    return (struct login_attempt){slice_of(address), id};
}

static struct login_attempt hopeful(const char *id)
{
    return (struct login_attempt){slice_of("here"), id, .could_be_right = true};
}

static void fail_times(struct throttle *throttle, const char *id, int times)
{
    for (int i = 0; i < times; i++)
        assert_true(ask(throttle, (struct login_attempt){slice_of("here"), id, .has_failed = true}, 0) == 0);
}

static void ten_failures_spend_one_clients_allowance_for_the_rest_of_the_minute(void **state)
{
    struct throttle *throttle = throttle_new(*state, 4, &(struct error){0});
    fail_times(throttle, "etl", 10);
    assert_true(ask(throttle, hopeless("here", "etl"), MINUTE_MS - 1) == REFUSED);
    assert_true(ask(throttle, hopeless("here", "other"), 10) == 0);
    assert_true(ask(throttle, hopeless("there", "etl"), 10) == 0);
    assert_true(ask(throttle, hopeless("here", "etl"), MINUTE_MS) == 0);
}

static void a_hundred_failures_spend_the_allowance_of_the_address(void **state)
{
    struct throttle *throttle = throttle_new(*state, 4, &(struct error){0});
    for (int i = 0; i < 100; i++)
        fail_times(throttle, NUMBER(i), 1);
    assert_true(ask(throttle, hopeless("here", "new"), 0) == REFUSED);
    assert_true(ask(throttle, hopeless("there", "new"), 0) == 0);
}

static void successes_are_not_counted(void **state)
{
    struct throttle *throttle = throttle_new(*state, 4, &(struct error){0});
    for (int i = 0; i < 1000; i++)
        assert_true(ask(throttle, hopeful("etl"), 0) == 0);
}

static void beyond_the_allowance_one_guess_a_second_is_checked(void **state)
{
    struct throttle *throttle = throttle_new(*state, 4, &(struct error){0});
    fail_times(throttle, "admin", 10);
    int checked = 0;
    for (int64_t now_ms = 0; now_ms < MINUTE_MS; now_ms++) {
        int64_t wait_ms = ask(throttle, hopeful("admin"), now_ms);
        checked += wait_ms != REFUSED && now_ms + wait_ms < MINUTE_MS;
    }
    assert_int_equal(checked, 60);
}

static void an_id_that_is_guessed_at_fills_only_half_of_the_line(void **state)
{
    struct throttle *throttle = throttle_new(*state, 4, &(struct error){0});
    for (int i = 0; i < 10; i++)
        fail_times(throttle, NUMBER(i), 10);
    const struct {
        const char *id;
        int64_t wait_ms;
    } line[] = {{"0", 0},        {"0", 1000},     {"1", 2000},       {"0", REFUSED},
                {"other", 3000}, {"other", 4000}, {"other", REFUSED}};
    for (size_t i = 0; i < COUNT_OF(line); i++)
        assert_true(ask(throttle, hopeful(line[i].id), 0) == line[i].wait_ms);
}

static void an_attempt_keeps_its_turn(void **state)
{
    struct error err;
    struct throttle *throttle = throttle_new(*state, 0, &err);
    fail_times(throttle, "admin", 10);
    struct login_attempt attempt = hopeful("admin");
    assert_ok(throttle_pass(throttle, &attempt, 0, &err), err);
    assert_true(ask(throttle, hopeful("admin"), 0) == REFUSED);
    assert_true(ask(throttle, attempt, 0) == 0);
}

static struct login_attempt with_secret(const char *secret)
{
    struct login_attempt attempt = hopeful("admin");
    attempt.secret = slice_of(secret);
    attempt.stored_hash = slice_of("hash");
    return attempt;
}

static int64_t tell(struct throttle *throttle, const char *secret, bool is_right)
{
    struct login_attempt attempt = with_secret(secret);
    attempt.has_succeeded = is_right;
    attempt.has_failed = !is_right;
    return ask(throttle, attempt, 0);
}

static void secrets_that_were_checked_before_take_no_place(void **state)
{
    struct throttle *throttle = throttle_new(*state, 4, &(struct error){0});
    assert_true(tell(throttle, "stale", false) == 0);
    fail_times(throttle, "admin", 9);
    for (int i = 0; i < 100; i++)
        assert_true(ask(throttle, with_secret("stale"), 0) == REFUSED);
    assert_true(tell(throttle, "right", true) == 0);
    for (int i = 0; i < 100; i++)
        assert_true(ask(throttle, with_secret("right"), 0) == 0);

    struct login_attempt after_rotation = with_secret("stale");
    after_rotation.stored_hash = slice_of("another");
    assert_true(ask(throttle, after_rotation, 0) == SECOND_MS);
}

static void a_full_line_tells_nothing_about_a_secret(void **state)
{
    struct throttle *throttle = throttle_new(*state, 0, &(struct error){0});
    assert_true(tell(throttle, "right", true) == 0);
    fail_times(throttle, "admin", 10);
    assert_true(ask(throttle, with_secret("guess"), 0) == 0);
    assert_true(ask(throttle, with_secret("right"), 0) == REFUSED);

    assert_true(tell(throttle, "refused", false) == REFUSED);
    assert_true(ask(throttle, with_secret("refused"), SECOND_MS) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(ten_failures_spend_one_clients_allowance_for_the_rest_of_the_minute),
        arena_test(a_hundred_failures_spend_the_allowance_of_the_address),
        arena_test(successes_are_not_counted),
        arena_test(beyond_the_allowance_one_guess_a_second_is_checked),
        arena_test(an_id_that_is_guessed_at_fills_only_half_of_the_line),
        arena_test(an_attempt_keeps_its_turn),
        arena_test(secrets_that_were_checked_before_take_no_place),
        arena_test(a_full_line_tells_nothing_about_a_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
