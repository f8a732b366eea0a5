/*
 * When an allocation fails, jansson's lexer carries on without the character that it could not keep. It may
 * then return another text than it was given, or write beyond a buffer. So the parser is never told: our
 * allocator jumps out of it, and a ledger says what it had allocated by then.
 */
#include "base/json/load.h"

#include <setjmp.h>
#include <stdlib.h>

enum {
    FIRST_CAPACITY = 128
};

/* An address is entered when it is allocated and again when it is freed. */
struct ledger {
    void **entries;
    size_t count;
    size_t promised; /* two for each allocation, since freeing cannot fail */
    size_t capacity;
    jmp_buf escape;
};

static _Thread_local struct ledger *open_ledger;

static bool promise_entries(struct ledger *ledger)
{
    ledger->promised += 2;
    if (ledger->promised <= ledger->capacity)
        return true;
    ledger->capacity = MAX(2 * ledger->capacity, FIRST_CAPACITY);
    void **grown = realloc(ledger->entries, ledger->capacity * sizeof *grown);
    if (grown)
        ledger->entries = grown;
    return grown != NULL;
}

static void *allocate(size_t size)
{
    struct ledger *ledger = open_ledger;
    if (!ledger)
        return malloc(size);
    void *memory = promise_entries(ledger) ? malloc(size) : NULL;
    if (!memory)
        longjmp(ledger->escape, 1);
    return ledger->entries[ledger->count++] = memory;
}

static void release(void *memory)
{
    if (open_ledger)
        open_ledger->entries[open_ledger->count++] = memory;
    free(memory);
}

__attribute__((constructor)) static void install_allocator(void)
{
    json_set_alloc_funcs(allocate, release);
}

static int compare_addresses(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)(*(void *const *)left), b = (uintptr_t)(*(void *const *)right);
    return (a > b) - (a < b);
}

/* What was entered an odd number of times is still allocated. */
static void free_outstanding(struct ledger *ledger)
{
    if (ledger->count)
        qsort(ledger->entries, ledger->count, sizeof *ledger->entries, compare_addresses);
    for (size_t i = 0; i < ledger->count; i++) {
        if (i + 1 < ledger->count && ledger->entries[i] == ledger->entries[i + 1])
            i++;
        else
            free(ledger->entries[i]);
    }
}

/* Apart from its caller, because the locals of a function that calls setjmp do not survive the jump. */
static bool load(struct ledger *ledger, struct slice text, json_t **tree, json_error_t *fault)
{
    if (setjmp(ledger->escape))
        return false;
    *tree = json_loadb(text.len ? text.data : "", text.len, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, fault);
    return true;
}

bool json_load(struct slice text, json_t **tree, json_error_t *fault)
{
    struct ledger ledger = {0};
    open_ledger = &ledger;
    bool had_memory = load(&ledger, text, tree, fault);
    open_ledger = NULL;
    if (!had_memory)
        free_outstanding(&ledger);
    free(ledger.entries);
    return had_memory;
}
