/*
 * Writing an Avro file whose fields have ids.
 *
 * One function lays out a record. It is called once to describe the schema and then once for each record, so
 * the two cannot disagree.
 */
#pragma once

#include "base/json/read.h"
#include "formats/avro/container.h"

struct avro_writer {
    struct buf *out;
    bool describes; /* the schema is being written, and no value */
};

/* `index` means nothing while the writer describes. */
typedef void avro_layout(struct avro_writer *writer, const void *context, size_t index);

struct avro_file {
    const char *record_name;
    avro_layout *layout;
    const void *context;
    size_t record_count;
    const struct container_property *properties; /* besides the schema and the codec */
    size_t property_count;
};

/* The file is in the arena, and compressed with deflate. Its sync marker is random, so no two are alike. */
bool avro_write_file(struct arena *arena, const struct avro_file *file, struct slice *bytes,
                     struct error *err) MUST_CHECK;

struct avro_field {
    int32_t id;
    const char *name;
    enum presence presence; /* OPTIONAL makes it a union with null */
};

/* `type` is JSON. True if the caller is to write the value now. */
bool avro_begin_field(struct avro_writer *writer, struct avro_field field, const char *type, bool has_value);

/* In an optional field, a negative number is null, and so are bytes without data. */
void avro_write_int(struct avro_writer *writer, struct avro_field field, int64_t value);
void avro_write_long(struct avro_writer *writer, struct avro_field field, int64_t value);
void avro_write_bytes(struct avro_writer *writer, struct avro_field field, struct slice value);
void avro_write_text(struct avro_writer *writer, struct avro_field field, const char *value);

/* A required field that is a record. Its own fields go between the two. */
void avro_open_record(struct avro_writer *writer, struct avro_field field);
void avro_close_record(struct avro_writer *writer);

/* For values that the caller writes. An array's items go between the first two. */
void avro_open_array(struct buf *out, size_t count);
void avro_close_array(struct buf *out);
void avro_append_bytes(struct buf *out, struct slice bytes);
