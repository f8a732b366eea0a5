/* Thrift's compact protocol, in which Parquet's footers are written. Values borrow their bytes. */
#pragma once

#include "base/buf.h"

/* As the protocol numbers them. It has a second number for a boolean that is false. */
enum thrift_type {
    THRIFT_ABSENT,
    THRIFT_BOOL,
    THRIFT_BYTE = 3,
    THRIFT_I16,
    THRIFT_I32,
    THRIFT_I64,
    THRIFT_DOUBLE,
    THRIFT_BINARY,
    THRIFT_LIST,
    THRIFT_SET,
    THRIFT_MAP,
    THRIFT_STRUCT,
};

struct thrift {
    enum thrift_type type;
    int64_t integer;    /* a boolean's or an integer's value */
    struct slice bytes; /* a binary's content, or any other value as it is written */
};

/* Checks the struct that `bytes` begin with to its full depth, so that nothing below can fail. */
bool thrift_parse(struct slice bytes, struct thrift *structure) MUST_CHECK;

/* Puts each field at its id, and passes over ids from `count` on. Anything but a struct has no fields. */
void thrift_split(struct thrift structure, struct thrift *fields, size_t count);

struct thrift_items {
    struct slice rest;
    unsigned wire_type;
    size_t count; /* of those that are left */
};

/* Anything but a list has none. */
struct thrift_items thrift_items(struct thrift list);

/* Absent after the last. */
struct thrift thrift_next(struct thrift_items *items);

static inline int64_t thrift_integer(struct thrift value, int64_t fallback)
{
    return value.type >= THRIFT_BOOL && value.type <= THRIFT_I64 ? value.integer : fallback;
}

/* Without data for anything but a binary. */
static inline struct slice thrift_binary(struct thrift value)
{
    return value.type == THRIFT_BINARY ? value.bytes : (struct slice){0};
}

/* Writes one struct's fields, in the order of their ids. A list's structs each get a new one. */
struct thrift_writer {
    struct buf *out;
    int last_id;
};

/* An absent value writes nothing. */
void thrift_write(struct thrift_writer *writer, int id, struct thrift value);
void thrift_write_i32(struct thrift_writer *writer, int id, int32_t value);

struct thrift_writer thrift_open_struct(struct thrift_writer *writer, int id);
void thrift_close_struct(const struct thrift_writer *writer);

/* That many items follow, none of them a boolean. */
void thrift_open_list(struct thrift_writer *writer, int id, enum thrift_type type, size_t count);
void thrift_write_item(struct buf *out, struct thrift value);
