/*
 * Memory grouped by lifetime.
 *
 * A function that returns memory takes an arena, and nobody frees the pieces. One thread uses an arena
 * at a time. Arenas may share a budget; an allocation beyond it fails with ERR_UNAVAILABLE, or with
 * ERR_TOO_LARGE when that arena alone would exceed it.
 */
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stddef.h>

struct budget {
    size_t limit;
    size_t headroom; /* the part of it that large arenas leave to small ones */
    atomic_size_t used;
    atomic_size_t peak; /* roughly the most that was used since memory last went back to the system */
};

struct arena;

/* `budget` may be NULL, for no limit; otherwise it outlives the arena. */
struct arena *arena_new(struct budget *budget, struct error *err);

/* A new arena on the same budget, for memory that should go sooner. The caller frees it. */
struct arena *arena_new_scratch(const struct arena *sibling, struct error *err);

/* Runs the deferred calls, newest first, then releases all memory. Accepts NULL. */
void arena_free(struct arena *arena);
DEFINE_CLEANUP(struct arena *, arena_free)

/* Takes the arena off its budget, for memory that a cache accounts for from now on. */
void arena_leave_budget(struct arena *arena);

/* The bytes that the arena holds or has reserved. */
size_t arena_size(const struct arena *arena);

/* Zeroed room for `count` items, aligned for any type. Never NULL on success, even for none. */
void *arena_calloc(struct arena *arena, size_t count, size_t item_size, struct error *err) MUST_CHECK;
#define arena_make(arena, type, err) ((type *)arena_calloc(arena, 1, sizeof(type), err))
#define arena_array(arena, type, count, err) ((type *)arena_calloc(arena, count, sizeof(type), err))

/*
 * Enlarges `memory`, an allocation of exactly `old_size` bytes from this arena (or NULL and 0). The new
 * part is not zeroed, and the old pointer is void. On failure the old allocation stays.
 */
void *arena_grow(struct arena *arena, void *memory, size_t old_size, size_t new_size, struct error *err)
    MUST_CHECK;

/* Ends the life of such an allocation early. A large one goes back to the budget at once. */
void arena_discard(struct arena *arena, void *memory, size_t size);

void *arena_copy(struct arena *arena, const void *data, size_t size, struct error *err) MUST_CHECK;
char *arena_strndup(struct arena *arena, const char *text, size_t len, struct error *err) MUST_CHECK;
char *arena_strdup(struct arena *arena, const char *text, struct error *err) MUST_CHECK;
char *arena_printf(struct arena *arena, struct error *err, const char *format, ...) PRINTF_LIKE(3, 4)
    MUST_CHECK;

/* Counts memory that a library allocates for the arena's lifetime against its budget. */
bool arena_reserve(struct arena *arena, size_t size, struct error *err) MUST_CHECK;

/* Gives back a part of that early. */
void arena_unreserve(struct arena *arena, size_t size);

/* Fails as arena_reserve would at this moment, but takes nothing. */
bool arena_check_room(const struct arena *arena, size_t size, struct error *err) MUST_CHECK;

/* Calls `release(object)` when the arena is freed, or at once if this fails. */
bool arena_defer(struct arena *arena, void (*release)(void *), void *object, struct error *err) MUST_CHECK;

/* A growing array in an arena. A zeroed one is empty; appending may move the items. */
#define ARRAY(type)                                           \
    struct {                                                  \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count;                                         \
        size_t capacity;                                      \
    }

/* Appends one item, and is false on failure. Evaluates `array` more than once. */
#define array_append(arena, array, item, err)                                                            \
    (arena_make_room(arena, &(array)->items, (array)->count, &(array)->capacity, sizeof *(array)->items, \
                     err) &&                                                                             \
     ((array)->items[(array)->count] = (item), (array)->count++, true))

/* For array_append. An array with items but no capacity borrows them, and gets a copy. */
bool arena_make_room(struct arena *arena, void *items_address, size_t count, size_t *capacity,
                     size_t item_size, struct error *err) MUST_CHECK;
