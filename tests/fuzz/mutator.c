/*
 * Mutates the JSON in an input as a tree. Changes to bytes seldom leave a document well-formed, and so
 * seldom reach the code behind the JSON parser.
 */
#include "fuzz.h"

#include "base/json/read.h"

#include <stdlib.h>

enum {
    MAX_PARTS = 64,
    MAX_TEXT_LEN = 256,
};

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/* A member of an object, or an item of an array. */
struct place {
    json_t *parent;
    const char *key;
    size_t index;
    json_t *value;
};

static size_t below(unsigned *seed, size_t bound)
{
    return (size_t)rand_r(seed) % bound;
}

static void consider(unsigned *seed, struct place candidate, size_t *seen, struct place *chosen);

/* Gives every place below `parent` the same chance. */
static void choose_below(unsigned *seed, json_t *parent, size_t *seen, struct place *chosen)
{
    const char *key;
    json_t *value;
    size_t index;
    json_object_foreach (parent, key, value)
        consider(seed, (struct place){parent, key, 0, value}, seen, chosen);
    json_array_foreach (parent, index, value)
        consider(seed, (struct place){parent, NULL, index, value}, seen, chosen);
}

static void consider(unsigned *seed, struct place candidate, size_t *seen, struct place *chosen)
{
    if (below(seed, ++*seen) == 0)
        *chosen = candidate;
    choose_below(seed, candidate.value, seen, chosen);
}

static struct place choose(unsigned *seed, json_t *root)
{
    struct place chosen = {0};
    choose_below(seed, root, &(size_t){0}, &chosen);
    return chosen;
}

static json_t *mutated_text(const json_t *value)
{
    char text[MAX_TEXT_LEN];
    size_t len = MIN(json_string_length(value), sizeof text);
    if (len)
        memcpy(text, json_string_value(value), len);
    return json_stringn(text, LLVMFuzzerMutate((uint8_t *)text, len, sizeof text));
}

static json_t *mutated(unsigned *seed, const json_t *value)
{
    static const json_int_t numbers[] = {
        -2,
        -1,
        0,
        1,
        2,
        3,
        4,
        999,
        1000,
        INT32_MAX - 200,
        INT32_MAX - 1,
        INT32_MAX,
        INT32_MIN,
        INT64_MAX - 1,
        INT64_MAX,
        INT64_MIN,
    };
    static const char *const others[] = {"null", "true", "false", "0.5", "1e308", "-0.0", "\"\"", "[]", "{}"};
    if (below(seed, 8) == 0)
        return json_loads(others[below(seed, COUNT_OF(others))], JSON_DECODE_ANY, NULL);
    if (json_is_boolean(value))
        return json_boolean(json_is_false(value));
    return json_is_string(value) ? mutated_text(value)
                                 : json_integer(numbers[below(seed, COUNT_OF(numbers))]);
}

/* Takes over `value`. jansson refuses NULL, which leaves the place as it was. */
static void replace(struct place place, json_t *value)
{
    if (place.key)
        json_object_set_new(place.parent, place.key, value);
    else
        json_array_set_new(place.parent, place.index, value);
}

/* Puts a copy of what is at `source` beside `place`. */
static void insert(struct place place, struct place source)
{
    if (!place.key)
        json_array_insert_new(place.parent, place.index, json_deep_copy(source.value));
    else if (source.key)
        json_object_set_new(place.parent, source.key, json_deep_copy(source.value));
}

static void mutate_tree(unsigned *seed, json_t *root, json_t *donor)
{
    struct place place = choose(seed, root), source = choose(seed, donor);
    if (!place.value || !source.value)
        return;
    switch (below(seed, 8)) {
    case 0:
        (void)(place.key ? json_object_del(place.parent, place.key)
                         : json_array_remove(place.parent, place.index));
        break;
    case 1:
        replace(place, json_deep_copy(source.value));
        break;
    case 2:
        insert(place, source);
        break;
    case 3:
        insert(place, place);
        break;
    default:
        replace(place, mutated(seed, place.value));
    }
}

/* Returns the new size, or 0 if the parts that it chose are not JSON or the result does not fit. */
static size_t mutate_part(unsigned *seed, char *data, size_t size, size_t max_size)
{
    struct slice rest = {data, size}, name, parts[MAX_PARTS];
    size_t count = 0;
    slice_split(&rest, '\n', &name);
    while (count < MAX_PARTS && cut_part(&rest, &parts[count]))
        count++;
    if (!count)
        return 0;

    struct slice part = parts[below(seed, count)], other = parts[below(seed, count)];
    SCOPED(json_decref) json_t *root = json_loadb(part.data, part.len, 0, NULL);
    SCOPED(json_decref) json_t *donor = root ? json_loadb(other.data, other.len, 0, NULL) : NULL;
    if (!root)
        return 0;
    mutate_tree(seed, root, donor ? donor : root);

    size_t start = (size_t)(part.data - data), tail_len = size - start - part.len;
    size_t len = json_dumpb(root, NULL, 0, JSON_COMPACT);
    if (!len || start + len + tail_len > max_size)
        return 0;
    memmove(data + start + len, data + start + part.len, tail_len);
    return start + json_dumpb(root, data + start, len, JSON_COMPACT) + tail_len;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
    size_t new_size = below(&seed, 4) ? mutate_part(&seed, (char *)data, size, max_size) : 0;
    return new_size ? new_size : LLVMFuzzerMutate(data, size, max_size);
}
