#include "iceberg/manifest/metrics_mode.h"

#include "iceberg/types/transform_apply.h"

/* As in Java, a mode that is not understood counts as unset. */
static struct metrics_mode parse_mode(const char *text, struct metrics_mode fallback)
{
    static const char opening[] = "truncate(";
    struct slice name = slice_trim(slice_of(text ? text : ""));
    int64_t width;
    if (slice_is_nocase(name, "none") || slice_is_nocase(name, "counts"))
        return (struct metrics_mode){slice_is_nocase(name, "counts")};
    if (slice_is_nocase(name, "full"))
        return (struct metrics_mode){true, SIZE_MAX};
    bool truncates =
        name.len > strlen(opening) && name.data[name.len - 1] == ')' &&
        slice_is_nocase((struct slice){name.data, strlen(opening)}, opening) &&
        slice_to_int64((struct slice){name.data + strlen(opening), name.len - sizeof opening}, &width);
    return truncates && width > 0 ? (struct metrics_mode){true, (size_t)width} : fallback;
}

bool metrics_modes_read(struct arena *arena, const struct properties *properties, const struct schema *schema,
                        struct metrics_modes *modes, struct error *err)
{
    *modes = (struct metrics_modes){properties, .usual = {true, 16}};
    modes->usual = parse_mode(properties_get(properties, "write.metadata.metrics.default"), modes->usual);
    for (size_t i = 0; i < properties->count; i++) {
        const char *key = properties->items[i].key;
        const struct field *field = text_starts_with(key, METRICS_COLUMN_PREFIX)
                                        ? schema_find_name(schema, key + strlen(METRICS_COLUMN_PREFIX))
                                        : NULL;
        if (!field)
            continue;
        size_t *place = map_place(arena, &modes->positions, key_of_id(field->id), err);
        if (!place)
            return false;
        *place = i;
    }
    return true;
}

struct metrics_mode metrics_mode_of(const struct metrics_modes *modes, int32_t field_id)
{
    size_t position = map_get(&modes->positions, key_of_id(field_id));
    return position == NOWHERE ? modes->usual
                               : parse_mode(modes->properties->items[position].value, modes->usual);
}

/*
 * Raises the last byte that can be raised, and cuts what follows it. In text, it must end a character and
 * stay within its range.
 */
static size_t raise_last(unsigned char *bytes, size_t len, bool is_text)
{
    for (size_t end = len; end; end--) {
        unsigned char last = bytes[end - 1];
        bool ends_character = end == len || (bytes[end] & 0xc0) != 0x80;
        if (is_text ? ends_character && last != 0x7f && last != 0xbf : last != 0xff) {
            bytes[end - 1]++;
            return end;
        }
    }
    return 0;
}

bool metrics_shorten_bounds(struct arena *arena, const struct type *type, size_t width,
                            struct slice bounds[BOUND_KIND_COUNT], struct error *err)
{
    if (!bounds[BOUND_LOWER].data || (type->kind != TYPE_STRING && type->kind != TYPE_BINARY))
        return true;
    bounds[BOUND_LOWER] = bytes_truncate(type, bounds[BOUND_LOWER], width);
    struct slice upper = bytes_truncate(type, bounds[BOUND_UPPER], width);
    if (upper.len == bounds[BOUND_UPPER].len)
        return true;
    unsigned char *raised = arena_copy(arena, upper.data, upper.len, err);
    size_t len = raised ? raise_last(raised, upper.len, type->kind == TYPE_STRING) : 0;
    bounds[BOUND_UPPER] = (struct slice){len ? (const char *)raised : NULL, len};
    return raised != NULL;
}
