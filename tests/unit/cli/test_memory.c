#include "base/process/cgroup.h"
#include "cli/daemon/memory.h"

#include "unit.h"

#define MB (INT64_C(1) << 20)

static struct daemon_settings unset_under(int64_t limit, const char *database_url)
{
    struct daemon_settings settings = {.database_url = database_url, .memory_limit = limit};
    memory_unset_settings(&settings);
    return settings;
}

static int64_t sum_of_sizes(int64_t limit, const char *database_url)
{
    struct daemon_settings settings = unset_under(limit, database_url);
    memory_fit_settings(&settings);
    return (int64_t)(settings.memory_budget + settings.catalog.cache_size +
                     settings.catalog.manifest_cache_size);
}

static void with_room_enough_the_defaults_are_the_documented_ones(void **state)
{
    (void)state;
    const int64_t limits[] = {NO_MEMORY_LIMIT, 4096 * MB};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        struct daemon_settings settings = unset_under(limits[i], NULL);
        memory_fit_settings(&settings);
        assert_int_equal(settings.memory_budget, 1024 * MB);
        assert_int_equal(settings.catalog.cache_size, 256 * MB);
        assert_int_equal(settings.catalog.manifest_cache_size, 256 * MB);
        assert_int_equal(settings.catalog.max_metadata_size, 256 * MB);
        assert_int_equal(settings.server.max_connections, 10000);
        assert_int_equal(settings.catalog.max_workers, 1024);
        assert_int_equal(memory_for_shared_buffers(limits[i]), 0);
    }
}

static void under_a_limit_they_leave_room_and_more_for_a_private_postgres(void **state)
{
    (void)state;
    for (int64_t limit = 128 * MB; limit < 2048 * MB; limit *= 2) {
        int64_t alone = sum_of_sizes(limit, "postgresql://"), buffers = memory_for_shared_buffers(limit);
        assert_in_range(alone, limit / 4, limit * 3 / 4);
        assert_in_range(buffers, MB, limit / 8);
        assert_in_range(sum_of_sizes(limit, NULL), MB, alone - buffers);
    }
}

static void a_tiny_limit_still_gives_settings_that_work(void **state)
{
    (void)state;
    struct daemon_settings settings = unset_under(MB, NULL);
    memory_fit_settings(&settings);
    assert_true(settings.memory_budget >= MB && settings.server.max_connections >= 4 &&
                settings.catalog.max_workers >= 2);
}

static void what_the_user_has_set_stays(void **state)
{
    (void)state;
    struct daemon_settings settings = unset_under(256 * MB, NULL);
    settings.catalog.cache_size = 0;
    settings.memory_budget = 400 * MB;
    memory_fit_settings(&settings);
    assert_int_equal(settings.catalog.cache_size, 0);
    assert_int_equal(settings.memory_budget, 400 * MB);
    assert_int_equal(settings.catalog.max_metadata_size, 100 * MB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_room_enough_the_defaults_are_the_documented_ones),
        cmocka_unit_test(under_a_limit_they_leave_room_and_more_for_a_private_postgres),
        cmocka_unit_test(a_tiny_limit_still_gives_settings_that_work),
        cmocka_unit_test(what_the_user_has_set_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
