/* The frame of an Avro file: a header, then blocks of records. It borrows the file's bytes. */
#pragma once

#include "formats/codec.h"

#define CONTAINER_SIGNATURE "Obj\x01"

enum {
    CONTAINER_MARKER_LEN = 16
};

struct container_property {
    struct slice key;
    struct slice value;
};

struct container {
    ARRAY(struct container_property) properties;
    const struct codec *codec;
    struct slice marker; /* follows the header and every block */
    struct slice rest;   /* the blocks that have yet to be taken */
};

/* The list of properties is in the arena. A fault in the file is ERR_BAD_REQUEST, here and below. */
bool container_open(struct arena *arena, struct slice file, struct container *container, struct error *err)
    MUST_CHECK;

/* Without data if the header has no such property. */
struct slice container_property(const struct container *container, const char *key);

/* While `rest` is not empty. The block is still compressed. */
bool container_take_block(struct container *container, struct slice *block, int64_t *record_count,
                          struct error *err) MUST_CHECK;
