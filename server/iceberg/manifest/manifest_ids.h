/* The field ids of manifests and manifest lists, for their readers and writers. */
#pragma once

#include "iceberg/manifest/manifest_list.h"

enum manifest_field_id {
    ID_STATUS = 0,
    ID_SNAPSHOT = 1,
    ID_FILE = 2,
    ID_SEQUENCE_NUMBER = 3,
    ID_FILE_SEQUENCE_NUMBER = 4,
    ID_PATH = 100,
    ID_FORMAT = 101,
    ID_PARTITION = 102,
    ID_RECORD_COUNT = 103,
    ID_SIZE = 104,
    ID_BLOCK_SIZE = 105,
    ID_KEY_METADATA = 131,
    ID_SPLIT_OFFSETS = 132,
    ID_CONTENT = 134,
    ID_EQUALITY_IDS = 135,
    ID_SORT_ORDER = 140,
    ID_FIRST_ROW = 142,
    ID_REFERENCED_PATH = 143,
    ID_CONTENT_OFFSET = 144,
    ID_CONTENT_SIZE = 145,
};

/* The maps of statistics: the counts and then the bounds, each in the order of its enum. */
static const struct {
    int32_t id, key_id, value_id;
    const char *name;
} stats_maps[STATS_MAP_COUNT] = {
    {108, 117, 118, "column_sizes"},      {109, 119, 120, "value_counts"},
    {110, 121, 122, "null_value_counts"}, {137, 138, 139, "nan_value_counts"},
    {125, 126, 127, "lower_bounds"},      {128, 129, 130, "upper_bounds"},
};

enum list_field_id {
    LIST_ID_PATH = 500,
    LIST_ID_LENGTH = 501,
    LIST_ID_SPEC = 502,
    LIST_ID_ADDED_SNAPSHOT = 503,
    LIST_ID_PARTITIONS = 507,
    LIST_ID_CONTAINS_NULL = 509,
    LIST_ID_LOWER_BOUND = 510,
    LIST_ID_UPPER_BOUND = 511,
    LIST_ID_SEQUENCE_NUMBER = 515,
    LIST_ID_MIN_SEQUENCE_NUMBER = 516,
    LIST_ID_CONTENT = 517,
    LIST_ID_CONTAINS_NAN = 518,
    LIST_ID_KEY_METADATA = 519,
    LIST_ID_FIRST_ROW = 520,
};

static const struct {
    int32_t files, rows;
} list_count_ids[ENTRY_STATUS_COUNT] = {
    [ENTRY_EXISTING] = {505, 513}, [ENTRY_ADDED] = {504, 512}, [ENTRY_DELETED] = {506, 514}};
