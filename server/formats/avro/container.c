#include "formats/avro/container.h"

#include "base/varint.h"

static bool take_bytes(struct slice *rest, struct slice *bytes)
{
    int64_t len;
    return slice_take_zigzag(rest, &len) && len >= 0 && slice_take(rest, (uint64_t)len, bytes);
}

static bool fail_in_header(struct error *err)
{
    return fail(err, ERR_BAD_REQUEST, "its Avro header is damaged or cut off");
}

/* A map comes in runs. One with a negative count says next how many bytes it has. */
static bool take_properties(struct arena *arena, struct container *container, struct error *err)
{
    for (;;) {
        int64_t count, size;
        if (!slice_take_zigzag(&container->rest, &count) ||
            (count < 0 && !slice_take_zigzag(&container->rest, &size)))
            return fail_in_header(err);
        if (!count)
            return true;
        for (; count; count += count < 0 ? 1 : -1) {
            struct container_property property;
            if (!take_bytes(&container->rest, &property.key) ||
                !take_bytes(&container->rest, &property.value))
                return fail_in_header(err);
            if (!array_append(arena, &container->properties, property, err))
                return false;
        }
    }
}

bool container_open(struct arena *arena, struct slice file, struct container *container, struct error *err)
{
    struct slice beginning;
    *container = (struct container){.rest = file};
    if (!slice_take(&container->rest, strlen(CONTAINER_SIGNATURE), &beginning) ||
        !slice_is(beginning, CONTAINER_SIGNATURE))
        return fail(err, ERR_BAD_REQUEST, "it is not an Avro file, or is encrypted");
    if (!take_properties(arena, container, err))
        return false;
    if (!slice_take(&container->rest, CONTAINER_MARKER_LEN, &container->marker))
        return fail_in_header(err);

    struct slice codec = container_property(container, "avro.codec");
    return (container->codec = codec_named(codec.data ? codec : slice_of("null"))) ||
           fail(err, ERR_BAD_REQUEST, "its Avro codec '%.*s' is not supported", (int)MIN(codec.len, 32),
                codec.data);
}

struct slice container_property(const struct container *container, const char *key)
{
    for (size_t i = 0; i < container->properties.count; i++)
        if (slice_is(container->properties.items[i].key, key))
            return container->properties.items[i].value;
    return (struct slice){0};
}

bool container_take_block(struct container *container, struct slice *block, int64_t *record_count,
                          struct error *err)
{
    struct slice *rest = &container->rest, marker;
    return (slice_take_zigzag(rest, record_count) && *record_count >= 0 && take_bytes(rest, block) &&
            slice_take(rest, CONTAINER_MARKER_LEN, &marker) && slice_equals(marker, container->marker)) ||
           fail(err, ERR_BAD_REQUEST, "a block is damaged or cut off");
}
