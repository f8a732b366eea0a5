#include "formats/parquet/thrift.h"

#include "base/varint.h"

enum {
    WIRE_FALSE = 2,
    /* Stands for a count that does not fit beside the type; also the longest step between ids that does. */
    LONG_FORM = 15,
    MAX_DEPTH = 16,
};

static bool take_value(struct slice *rest, unsigned type, int depth, struct thrift *value);

static bool take_byte(struct slice *rest, unsigned *byte)
{
    struct slice taken;
    if (!slice_take(rest, 1, &taken))
        return false;
    *byte = (unsigned char)*taken.data;
    return true;
}

/* Leaves `*value` absent at the end of the struct. */
static bool take_field(struct slice *rest, int depth, int64_t *id, struct thrift *value)
{
    unsigned header;
    *value = (struct thrift){THRIFT_ABSENT};
    if (!take_byte(rest, &header))
        return false;
    if (!header)
        return true;
    unsigned step = header >> 4, type = header & 0xf;
    *id += step;
    if ((!step && !slice_take_zigzag(rest, id)) || *id != (int16_t)*id)
        return false;
    if (type != THRIFT_BOOL && type != WIRE_FALSE)
        return take_value(rest, type, depth, value);
    *value = (struct thrift){THRIFT_BOOL, type == THRIFT_BOOL};
    return true;
}

static bool take_list_header(struct slice *rest, unsigned *type, uint64_t *count)
{
    unsigned header;
    if (!take_byte(rest, &header))
        return false;
    *type = header & 0xf;
    *count = header >> 4;
    return *count != LONG_FORM || slice_take_varint(rest, count);
}

/* Every item takes at least a byte, so a false count ends with the input. */
static bool skip_parts(struct slice *rest, unsigned type, int depth)
{
    struct thrift part;
    uint64_t count = 0;
    unsigned types = 0;
    if (type == THRIFT_STRUCT) {
        for (int64_t id = 0; take_field(rest, depth, &id, &part);)
            if (!part.type)
                return true;
        return false;
    }
    if (type == THRIFT_MAP ? !slice_take_varint(rest, &count) || (count && !take_byte(rest, &types))
                           : !take_list_header(rest, &types, &count))
        return false;
    for (; count; count--)
        if ((type == THRIFT_MAP && !take_value(rest, types >> 4, depth, &part)) ||
            !take_value(rest, types & 0xf, depth, &part))
            return false;
    return true;
}

static bool take_value(struct slice *rest, unsigned type, int depth, struct thrift *value)
{
    const char *start = rest->data;
    unsigned byte = 0;
    uint64_t len;
    *value = (struct thrift){type == WIRE_FALSE ? THRIFT_BOOL : (enum thrift_type)type};
    switch (value->type) {
    case THRIFT_BOOL:
    case THRIFT_BYTE:
        if (!take_byte(rest, &byte))
            return false;
        value->integer = value->type == THRIFT_BOOL ? byte == THRIFT_BOOL : (int64_t)byte;
        return true;
    case THRIFT_I16:
    case THRIFT_I32:
    case THRIFT_I64:
        return slice_take_zigzag(rest, &value->integer);
    case THRIFT_DOUBLE:
        return slice_take(rest, sizeof(double), &value->bytes);
    case THRIFT_BINARY:
        return slice_take_varint(rest, &len) && slice_take(rest, len, &value->bytes);
    case THRIFT_LIST:
    case THRIFT_SET:
    case THRIFT_MAP:
    case THRIFT_STRUCT:
        if (depth == MAX_DEPTH || !skip_parts(rest, type, depth + 1))
            return false;
        value->bytes = (struct slice){start, (size_t)(rest->data - start)};
        return true;
    default:
        return false;
    }
}

bool thrift_parse(struct slice bytes, struct thrift *structure)
{
    return take_value(&bytes, THRIFT_STRUCT, 0, structure);
}

void thrift_split(struct thrift structure, struct thrift *fields, size_t count)
{
    memset(fields, 0, count * sizeof *fields);
    struct thrift field;
    int64_t id = 0;
    while (structure.type == THRIFT_STRUCT && take_field(&structure.bytes, 0, &id, &field) && field.type)
        if ((uint64_t)id < count)
            fields[id] = field;
}

struct thrift_items thrift_items(struct thrift list)
{
    struct thrift_items items = {list.bytes};
    uint64_t count;
    if (list.type == THRIFT_LIST && take_list_header(&items.rest, &items.wire_type, &count))
        items.count = count;
    return items;
}

struct thrift thrift_next(struct thrift_items *items)
{
    struct thrift item;
    if (!items->count || !take_value(&items->rest, items->wire_type, 0, &item))
        return (struct thrift){THRIFT_ABSENT};
    items->count--;
    return item;
}

static void write_header(struct thrift_writer *writer, int id, unsigned type)
{
    unsigned step = (unsigned)(id - writer->last_id);
    buf_append_char(writer->out, (char)((step <= LONG_FORM ? step << 4 : 0) | type));
    if (step > LONG_FORM)
        buf_append_zigzag(writer->out, id);
    writer->last_id = id;
}

void thrift_write_item(struct buf *out, struct thrift value)
{
    if (value.type == THRIFT_BYTE)
        buf_append_char(out, (char)value.integer);
    else if (value.type >= THRIFT_I16 && value.type <= THRIFT_I64)
        buf_append_zigzag(out, value.integer);
    else if (value.type == THRIFT_BINARY)
        buf_append_varint(out, value.bytes.len);
    buf_append_slice(out, value.bytes);
}

void thrift_write(struct thrift_writer *writer, int id, struct thrift value)
{
    if (!value.type)
        return;
    write_header(writer, id, value.type == THRIFT_BOOL && !value.integer ? WIRE_FALSE : value.type);
    thrift_write_item(writer->out, value);
}

void thrift_write_i32(struct thrift_writer *writer, int id, int32_t value)
{
    thrift_write(writer, id, (struct thrift){THRIFT_I32, value});
}

struct thrift_writer thrift_open_struct(struct thrift_writer *writer, int id)
{
    write_header(writer, id, THRIFT_STRUCT);
    return (struct thrift_writer){writer->out};
}

void thrift_close_struct(const struct thrift_writer *writer)
{
    buf_append_char(writer->out, 0);
}

void thrift_open_list(struct thrift_writer *writer, int id, enum thrift_type type, size_t count)
{
    write_header(writer, id, THRIFT_LIST);
    buf_append_char(writer->out, (char)(MIN(count, LONG_FORM) << 4 | type));
    if (count >= LONG_FORM)
        buf_append_varint(writer->out, count);
}
