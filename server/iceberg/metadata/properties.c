#include "iceberg/metadata/properties.h"

#include "base/json/write.h"

bool properties_from_json(struct arena *arena, const json_t *object, struct properties *properties,
                          struct error *err)
{
    struct properties read = {.items = arena_array(arena, struct property, json_object_size(object), err)};
    if (!read.items)
        return false;

    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value)
        read.items[read.count++] = (struct property){key, json_string_value(value)};
    *properties = read;
    return true;
}

bool properties_copy(struct arena *arena, const struct properties *properties, struct properties *copy,
                     struct error *err)
{
    size_t size = 0;
    for (size_t i = 0; i < properties->count; i++)
        size += strlen(properties->items[i].key) + strlen(properties->items[i].value) + 2;

    struct property *items = arena_array(arena, struct property, properties->count, err);
    char *strings = items ? arena_array(arena, char, size, err) : NULL;
    if (!strings)
        return false;
    for (size_t i = 0; i < properties->count; i++) {
        items[i].key = strings;
        strings = stpcpy(strings, properties->items[i].key) + 1;
        items[i].value = strings;
        strings = stpcpy(strings, properties->items[i].value) + 1;
    }
    *copy = (struct properties){items, properties->count};
    return true;
}

void properties_write(struct buf *out, const char *key, const struct properties *properties)
{
    json_open_object(out, key);
    for (size_t i = 0; i < properties->count; i++)
        json_write_string(out, properties->items[i].key, properties->items[i].value);
    json_close_object(out);
}

const char *properties_get(const struct properties *properties, const char *key)
{
    for (size_t i = 0; i < properties->count; i++)
        if (text_equals(properties->items[i].key, key))
            return properties->items[i].value;
    return NULL;
}

bool properties_get_bool(const struct properties *properties, const char *key, bool fallback)
{
    const char *value = properties_get(properties, key);
    return value ? slice_is_nocase(slice_of(value), "true") : fallback;
}

static bool get_integer(const struct properties *properties, const char *key, int bits, int64_t *value,
                        struct error *err)
{
    const char *text = properties_get(properties, key);
    if (!text)
        return true;

    int64_t number;
    const char *digits = text[0] == '+' && text[1] != '-' ? text + 1 : text;
    if (!slice_to_int64(slice_of(digits), &number) || (bits == 32 && number != (int32_t)number))
        return fail(err, ERR_BAD_REQUEST, "Property %s must be a %d-bit integer, not '%s'", key, bits, text);
    *value = number;
    return true;
}

bool properties_get_int32(const struct properties *properties, const char *key, int32_t *value,
                          struct error *err)
{
    int64_t number = *value;
    bool ok = get_integer(properties, key, 32, &number, err);
    *value = (int32_t)number;
    return ok;
}

bool properties_get_int64(const struct properties *properties, const char *key, int64_t *value,
                          struct error *err)
{
    return get_integer(properties, key, 64, value, err);
}

bool properties_want_gzip(const struct properties *properties, bool fallback, bool *gzip, struct error *err)
{
    static const char key[] = "write.metadata.compression-codec";
    const char *codec = properties_get(properties, key);
    bool is_gzip = codec ? slice_is_nocase(slice_of(codec), "gzip") : fallback;
    if (codec && !is_gzip && !slice_is_nocase(slice_of(codec), "none"))
        return fail(err, ERR_BAD_REQUEST, "Property %s must be none or gzip, not '%s'", key, codec);
    *gzip = is_gzip;
    return true;
}
