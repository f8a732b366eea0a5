#include "base/arena.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

enum {
    CHUNK_SIZE = 4096,
    HEADROOM_PER_BYTE = 16,
    BUDGET_PER_GAP = 8,
#ifdef GROWLER_SANITIZED
    LARGEST_SHARED = 0, /* every allocation is its own malloc, so that an overrun cannot hide */
#else
    LARGEST_SHARED = 1024, /* anything larger gets a block of its own, which can grow in place */
#endif
};

struct block {
    LIST_ENTRY(block) link;
    alignas(max_align_t) char data[];
};

struct deferred {
    struct deferred *next;
    void (*release)(void *);
    void *object;
};

struct arena {
    struct budget *budget;
    size_t size;
    LIST_HEAD(, block) blocks;
    char *spare; /* the unused end of the newest chunk */
    size_t spare_size;
    struct deferred *deferred;
};

struct arena *arena_new(struct budget *budget, struct error *err)
{
    struct arena *arena = calloc(1, sizeof *arena);
    if (arena)
        arena->budget = budget;
    else
        (void)fail_out_of_memory(err);
    return arena;
}

struct arena *arena_new_scratch(const struct arena *sibling, struct error *err)
{
    return arena_new(sibling->budget, err);
}

/*
 * Freed memory stays in the heap as gaps, which large blocks do not reuse, so a process could come to hold
 * twice its budget. Whenever the budget's use has fallen far, the gaps go back to the system.
 */
static void return_gaps(struct budget *budget, size_t freed)
{
    size_t used = budget->used, earlier_peak = budget->peak, peak = MAX(earlier_peak, used + freed);
    bool has_fallen_far = peak - used > budget->limit / BUDGET_PER_GAP;
    if (has_fallen_far || peak > earlier_peak)
        budget->peak = has_fallen_far ? used : peak;
#ifdef __GLIBC__
    if (has_fallen_far)
        malloc_trim(0);
#endif
}

void arena_free(struct arena *arena)
{
    if (!arena)
        return;
    for (struct deferred *call = arena->deferred; call; call = call->next)
        call->release(call->object);
    for (struct block *block = LIST_FIRST(&arena->blocks), *next; block; block = next) {
        next = LIST_NEXT(block, link);
        free(block);
    }
    arena_unreserve(arena, arena->size);
    free(arena);
}

void arena_leave_budget(struct arena *arena)
{
    if (arena->budget)
        atomic_fetch_sub(&arena->budget->used, arena->size);
    arena->budget = NULL;
}

size_t arena_size(const struct arena *arena)
{
    return arena->size;
}

/* The larger an arena, the more it must leave, so a crowd of any one size leaves room for smaller ones. */
static size_t headroom_left_by(const struct budget *budget, size_t arena_size)
{
    return MIN(arena_size, budget->headroom / HEADROOM_PER_BYTE) * HEADROOM_PER_BYTE;
}

static size_t usable_after(const struct arena *arena, size_t size)
{
    const struct budget *budget = arena->budget;
    return budget ? budget->limit - headroom_left_by(budget, arena->size + MIN(size, budget->limit))
                  : SIZE_MAX / 2;
}

static bool check_fits_alone(const struct arena *arena, size_t size, size_t usable, struct error *err)
{
    return (size <= usable && arena->size <= usable - size) ||
           fail(err, ERR_TOO_LARGE,
                "The request needs more memory than the limit of %zu bytes (--memory-budget)", usable);
}

static bool fail_spent(const struct budget *budget, struct error *err)
{
    return fail_for_memory(err, "Requests in flight have used up the %zu bytes of --memory-budget",
                           budget->limit);
}

bool arena_check_room(const struct arena *arena, size_t size, struct error *err)
{
    const struct budget *budget = arena->budget;
    size_t usable = usable_after(arena, size);
    return check_fits_alone(arena, size, usable, err) &&
           (!budget || budget->used + size <= usable || fail_spent(budget, err));
}

bool arena_reserve(struct arena *arena, size_t size, struct error *err)
{
    struct budget *budget = arena->budget;
    size_t usable = usable_after(arena, size);
    if (!check_fits_alone(arena, size, usable, err))
        return false;
    if (budget && atomic_fetch_add(&budget->used, size) + size > usable) {
        atomic_fetch_sub(&budget->used, size);
        return fail_spent(budget, err);
    }
    arena->size += size;
    return true;
}

void arena_unreserve(struct arena *arena, size_t size)
{
    arena->size -= size;
    if (arena->budget) {
        atomic_fetch_sub(&arena->budget->used, size);
        return_gaps(arena->budget, size);
    }
}

/* Allocates a block, or enlarges one. Returns its data. */
static void *resize_block(struct arena *arena, struct block *old, size_t old_size, size_t new_size,
                          struct error *err)
{
    if (!arena_reserve(arena, new_size - old_size, err))
        return NULL;
    if (old)
        LIST_REMOVE(old, link);
    struct block *block = realloc(old, sizeof *block + new_size);
    if (!block) {
        if (old)
            LIST_INSERT_HEAD(&arena->blocks, old, link);
        (void)fail_out_of_memory(err);
        return NULL;
    }
    LIST_INSERT_HEAD(&arena->blocks, block, link);
    return block->data;
}

static void *allocate(struct arena *arena, size_t size, struct error *err)
{
    size = MAX(size, 1);
    if (size > LARGEST_SHARED)
        return resize_block(arena, NULL, 0, size, err);

    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > arena->spare_size) {
        char *chunk = resize_block(arena, NULL, 0, CHUNK_SIZE, err);
        if (!chunk)
            return NULL;
        arena->spare = chunk;
        arena->spare_size = CHUNK_SIZE;
    }
    void *memory = arena->spare;
    arena->spare += size;
    arena->spare_size -= size;
    return memory;
}

static size_t saturating_product(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

void *arena_calloc(struct arena *arena, size_t count, size_t item_size, struct error *err)
{
    size_t size = saturating_product(count, item_size);
    void *memory = allocate(arena, size, err);
    return memory ? memset(memory, 0, size) : NULL;
}

void *arena_grow(struct arena *arena, void *memory, size_t old_size, size_t new_size, struct error *err)
{
    if (old_size > LARGEST_SHARED)
        return resize_block(arena, CONTAINER_OF(memory, struct block, data), old_size, new_size, err);
    void *grown = allocate(arena, new_size, err);
    return grown && old_size ? memcpy(grown, memory, old_size) : grown;
}

void arena_discard(struct arena *arena, void *memory, size_t size)
{
    if (size <= LARGEST_SHARED)
        return;
    struct block *block = CONTAINER_OF(memory, struct block, data);
    LIST_REMOVE(block, link);
    free(block);
    arena_unreserve(arena, size);
}

void *arena_copy(struct arena *arena, const void *data, size_t size, struct error *err)
{
    void *copy = allocate(arena, size, err);
    return copy && size ? memcpy(copy, data, size) : copy;
}

char *arena_strndup(struct arena *arena, const char *text, size_t len, struct error *err)
{
    char *copy = allocate(arena, len + 1, err);
    if (!copy)
        return NULL;
    if (len)
        memcpy(copy, text, len);
    copy[len] = '\0';
    return copy;
}

char *arena_strdup(struct arena *arena, const char *text, struct error *err)
{
    return arena_strndup(arena, text, strlen(text), err);
}

char *arena_printf(struct arena *arena, struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = allocate(arena, size, err);
    if (!text)
        return NULL;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

bool arena_defer(struct arena *arena, void (*release)(void *), void *object, struct error *err)
{
    struct deferred *call = allocate(arena, sizeof *call, err);
    if (!call) {
        release(object);
        return false;
    }
    *call = (struct deferred){arena->deferred, release, object};
    arena->deferred = call;
    return true;
}

bool arena_make_room(struct arena *arena, void *items_address, size_t count, size_t *capacity,
                     size_t item_size, struct error *err)
{
    if (count < *capacity)
        return true;

    void *items;
    memcpy(&items, items_address, sizeof items);
    size_t new_capacity = count + count / 2 + 4;
    bool borrowed = *capacity == 0;
    void *grown = arena_grow(arena, borrowed ? NULL : items, *capacity * item_size,
                             saturating_product(new_capacity, item_size), err);
    if (!grown)
        return false;
    if (borrowed && count)
        memcpy(grown, items, count * item_size);
    memcpy(items_address, &grown, sizeof grown);
    *capacity = new_capacity;
    return true;
}
