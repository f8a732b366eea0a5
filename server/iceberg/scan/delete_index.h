/* The delete files of a scan, and which of them apply to a data file. */
#pragma once

#include "iceberg/scan/scanned_file.h"

struct positions {
    size_t *items;
    size_t count;
    size_t capacity;
};

/* A zeroed one is empty. Files are appended, and then it is sealed. */
struct delete_index {
    ARRAY(struct scanned_file) files;
    struct map places; /* in `groups` */
    ARRAY(struct positions) groups;
};

/* Reorders the files. Two deletion vectors for one data file are ERR_BAD_REQUEST. */
bool delete_index_seal(struct arena *arena, struct delete_index *index, struct error *err) MUST_CHECK;

/* Replaces `found` with positions in `files`. `schema` gives the types of equality deletes' keys. */
bool delete_index_find(struct arena *arena, const struct delete_index *index, const struct schema *schema,
                       const struct scanned_file *data, struct positions *found, struct error *err)
    MUST_CHECK;
