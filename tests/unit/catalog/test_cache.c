#include "catalog/cache.h"

#include "unit.h"

enum {
    DOCUMENT_SIZE = 100000
};

static struct budget budget = {.limit = SIZE_MAX / 2};

static void keep(struct cache *cache, const struct pointer *pointer)
{
    struct error err;
    SCOPED(document_release) struct document *document = document_new(&budget, &err);
    assert_ok(arena_reserve(document->arena, DOCUMENT_SIZE, &err), err);
    assert_ok(document_seal(document, NULL, NULL, &err), err);
    document->pointer = *pointer;
    cache_keep(cache, document);
}

static bool holds(struct cache *cache, const struct pointer *pointer)
{
    SCOPED(document_release) struct document *document = cache_find(cache, pointer);
    return document != NULL;
}

static struct pointer new_pointer(void)
{
    return (struct pointer){uuid_random(), RELATION_TABLE, 1, "/first"};
}

static void the_least_recently_used_goes_when_the_bytes_run_out(void **state)
{
    struct error err;
    struct cache *cache = cache_new(*state, DOCUMENT_SIZE * 5 / 2, &err);
    struct pointer a = new_pointer(), b = new_pointer(), c = new_pointer();
    keep(cache, &a);
    keep(cache, &b);
    assert_true(holds(cache, &a));
    keep(cache, &c);
    assert_true(holds(cache, &a) && holds(cache, &c));
    assert_false(holds(cache, &b));
}

static void a_document_larger_than_the_cache_is_not_kept(void **state)
{
    struct error err;
    struct cache *cache = cache_new(*state, DOCUMENT_SIZE - 1, &err);
    struct pointer pointer = new_pointer();
    keep(cache, &pointer);
    assert_false(holds(cache, &pointer));
}

static void a_version_replaces_older_ones_and_is_told_from_its_twin_after_a_restore(void **state)
{
    struct error err;
    struct cache *cache = cache_new(*state, DOCUMENT_SIZE * 10, &err);
    struct pointer first = new_pointer();
    struct pointer second = {first.id, RELATION_TABLE, 2, "/second"},
                   twin = {first.id, RELATION_TABLE, 2, "/other"};
    keep(cache, &first);
    keep(cache, &second);
    assert_false(holds(cache, &first));
    assert_false(holds(cache, &twin));
    keep(cache, &first);
    assert_true(holds(cache, &second));
}

static void an_evicted_document_counts_against_the_budget_while_it_is_held(void **state)
{
    struct error err;
    struct cache *cache = cache_new(*state, DOCUMENT_SIZE * 3 / 2, &err);
    struct pointer a = new_pointer(), b = new_pointer();
    keep(cache, &a);
    struct document *held = cache_find(cache, &a);
    assert_int_equal(budget.used, 0);
    keep(cache, &b);
    assert_true(budget.used >= DOCUMENT_SIZE);
    document_release(held);
    assert_int_equal(budget.used, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(the_least_recently_used_goes_when_the_bytes_run_out),
        arena_test(a_document_larger_than_the_cache_is_not_kept),
        arena_test(a_version_replaces_older_ones_and_is_told_from_its_twin_after_a_restore),
        arena_test(an_evicted_document_counts_against_the_budget_while_it_is_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
