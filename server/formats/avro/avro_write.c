#include "formats/avro/avro_write.h"

#include "base/crypto.h"
#include "base/json/write.h"
#include "base/varint.h"

#include <stdio.h>

enum {
    BLOCK_LEN = 256 * 1024
};

void avro_open_array(struct buf *out, size_t count)
{
    if (count)
        buf_append_zigzag(out, (int64_t)count);
}

void avro_close_array(struct buf *out)
{
    buf_append_char(out, 0);
}

void avro_append_bytes(struct buf *out, struct slice bytes)
{
    buf_append_zigzag(out, (int64_t)bytes.len);
    buf_append_slice(out, bytes);
}

static void open_field(struct buf *out, struct avro_field field)
{
    json_open_object(out, NULL);
    json_write_string(out, "name", field.name);
    json_write_int(out, "field-id", field.id);
}

bool avro_begin_field(struct avro_writer *writer, struct avro_field field, const char *type, bool has_value)
{
    struct buf *out = writer->out;
    bool is_optional = field.presence == OPTIONAL;
    if (!writer->describes) {
        if (is_optional)
            buf_append_zigzag(out, has_value);
        return has_value || !is_optional;
    }
    open_field(out, field);
    if (is_optional) {
        json_write_null(out, "default");
        json_open_array(out, "type");
        json_write_string(out, NULL, "null");
    }
    json_write_raw(out, is_optional ? NULL : "type", slice_of(type));
    if (is_optional)
        json_close_array(out);
    json_close_object(out);
    return false;
}

void avro_write_int(struct avro_writer *writer, struct avro_field field, int64_t value)
{
    if (avro_begin_field(writer, field, "\"int\"", value >= 0))
        buf_append_zigzag(writer->out, value);
}

void avro_write_long(struct avro_writer *writer, struct avro_field field, int64_t value)
{
    if (avro_begin_field(writer, field, "\"long\"", value >= 0))
        buf_append_zigzag(writer->out, value);
}

void avro_write_bytes(struct avro_writer *writer, struct avro_field field, struct slice value)
{
    if (avro_begin_field(writer, field, "\"bytes\"", value.data))
        avro_append_bytes(writer->out, value);
}

void avro_write_text(struct avro_writer *writer, struct avro_field field, const char *value)
{
    if (avro_begin_field(writer, field, "\"string\"", value))
        avro_append_bytes(writer->out, slice_of(value ? value : ""));
}

static void open_record_type(struct buf *out, const char *key, const char *name)
{
    json_open_object(out, key);
    json_write_string(out, "type", "record");
    json_write_string(out, "name", name);
    json_open_array(out, "fields");
}

static void close_record_type(struct buf *out)
{
    json_close_array(out);
    json_close_object(out);
}

void avro_open_record(struct avro_writer *writer, struct avro_field field)
{
    if (!writer->describes)
        return;
    char name[16];
    snprintf(name, sizeof name, "r%d", field.id);
    open_field(writer->out, field);
    open_record_type(writer->out, "type", name);
}

void avro_close_record(struct avro_writer *writer)
{
    if (!writer->describes)
        return;
    close_record_type(writer->out);
    json_close_object(writer->out);
}

static bool write_header(struct buf *out, const struct avro_file *file, struct buf *schema)
{
    open_record_type(schema, NULL, file->record_name);
    file->layout(&(struct avro_writer){schema, true}, file->context, 0);
    close_record_type(schema);

    const struct container_property own[] = {{slice_of("avro.schema"), {schema->data, schema->len}},
                                             {slice_of("avro.codec"), slice_of("deflate")}};
    buf_append_text(out, CONTAINER_SIGNATURE);
    avro_open_array(out, COUNT_OF(own) + file->property_count);
    for (size_t i = 0; i < COUNT_OF(own) + file->property_count; i++) {
        const struct container_property *property =
            i < COUNT_OF(own) ? &own[i] : &file->properties[i - COUNT_OF(own)];
        avro_append_bytes(out, property->key);
        avro_append_bytes(out, property->value);
    }
    avro_close_array(out);
    return !schema->failed;
}

bool avro_write_file(struct arena *arena, const struct avro_file *file, struct slice *bytes,
                     struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new_scratch(arena, err);
    struct buf out = buf_start(arena, err), plain = buf_start(scratch, err), packed = plain;
    char marker[CONTAINER_MARKER_LEN];
    random_bytes(marker, sizeof marker);
    if (!scratch || !write_header(&out, file, &plain))
        return false;
    buf_append(&out, marker, sizeof marker);

    for (size_t first = 0, next = 0; first < file->record_count; first = next) {
        plain.len = packed.len = 0;
        while (next < file->record_count && plain.len < BLOCK_LEN)
            file->layout(&(struct avro_writer){&plain}, file->context, next++);
        if (plain.failed || !codec_deflate((struct slice){plain.data, plain.len}, &packed))
            return false;
        buf_append_zigzag(&out, (int64_t)(next - first));
        avro_append_bytes(&out, (struct slice){packed.data, packed.len});
        buf_append(&out, marker, sizeof marker);
    }
    return buf_finish_slice(&out, bytes);
}
