/* Searches a chunk's pages for NaN. A value in a dictionary counts, so pages of indexes need no reading. */
#include "formats/codec.h"
#include "formats/parquet/parquet_ids.h"

#include <endian.h>

enum {
    MAX_EXPANDED_LEN = 64 * 1024 * 1024 /* of all pages together */
};

/* A false from the functions below means "not proved". */
struct search {
    const struct parquet_column *column;
    const struct codec *codec;
    struct buf plain;
    size_t allowance;
    bool has_dictionary;
    int64_t value_count; /* of the pages so far, nulls included */
    int64_t searched;    /* of those, the values that were looked at or are in the dictionary */
};

/* A page without its header. */
struct page {
    struct slice bytes;
    int64_t plain_len; /* that the header gives for them, uncompressed */
};

static bool are_numbers(struct slice values, bool are_doubles)
{
    size_t width = are_doubles ? sizeof(uint64_t) : sizeof(uint32_t);
    uint64_t infinity = are_doubles ? UINT64_C(0x7ff0000000000000) : UINT64_C(0x7f800000);
    uint64_t without_sign = are_doubles ? INT64_MAX : INT32_MAX;
    bool has_nan = values.len % width;
    for (size_t at = 0; !has_nan && at < values.len; at += width) {
        uint64_t bits = 0;
        memcpy(&bits, values.data + at, width);
        has_nan = (le64toh(bits) & without_sign) > infinity;
    }
    return !has_nan;
}

static bool skip(struct slice *bytes, int64_t len)
{
    struct slice skipped;
    return len >= 0 && slice_take(bytes, (size_t)len, &skipped);
}

/* Readers go by the header's length, so a page of another has not been seen as they will see it. */
static bool expand(struct search *search, struct page *page, bool is_compressed)
{
    if (is_compressed) {
        search->plain.len = 0;
        if (!codec_expand(search->codec, page->bytes, search->allowance, &search->plain))
            return false;
        search->allowance -= search->plain.len;
        page->bytes = (struct slice){search->plain.data, search->plain.len};
    }
    return (int64_t)page->bytes.len == page->plain_len;
}

static size_t value_width(const struct search *search)
{
    return search->column->leaf->type.physical == PARQUET_DOUBLE ? sizeof(double) : sizeof(float);
}

static bool has_only_numbers(const struct search *search, struct slice values)
{
    return are_numbers(values, value_width(search) == sizeof(double));
}

static bool search_values(struct search *search, struct slice values)
{
    return !__builtin_add_overflow(search->searched, values.len / value_width(search), &search->searched) &&
           has_only_numbers(search, values);
}

static bool pass_indexes(struct search *search, struct thrift count)
{
    return search->has_dictionary &&
           !__builtin_add_overflow(search->searched, thrift_integer(count, 0), &search->searched);
}

static bool count_values(struct search *search, struct thrift count)
{
    return !__builtin_add_overflow(search->value_count, thrift_integer(count, 0), &search->value_count);
}

static bool holds_indexes(struct thrift encoding)
{
    int64_t number = thrift_integer(encoding, -1);
    return number == ENCODING_DICTIONARY || number == ENCODING_OLD_DICTIONARY;
}

/* Which values are null comes first, after its length. */
static bool skip_levels(struct slice *bytes, struct thrift encoding)
{
    struct slice prefix;
    uint32_t len;
    if (thrift_integer(encoding, -1) != ENCODING_RLE || !slice_take(bytes, sizeof len, &prefix))
        return false;
    memcpy(&len, prefix.data, sizeof len);
    return skip(bytes, le32toh(len));
}

static bool search_data(struct search *search, struct thrift header, struct page page)
{
    struct thrift fields[DATA_FIELDS];
    thrift_split(header, fields, COUNT_OF(fields));
    if (!count_values(search, fields[DATA_VALUES]))
        return false;
    if (holds_indexes(fields[DATA_ENCODING]))
        return pass_indexes(search, fields[DATA_VALUES]);
    return thrift_integer(fields[DATA_ENCODING], -1) == ENCODING_PLAIN && expand(search, &page, true) &&
           (search->column->is_never_null || skip_levels(&page.bytes, fields[DATA_LEVEL_ENCODING])) &&
           search_values(search, page.bytes);
}

/* In a page of version 2, the levels are never compressed. */
static bool skip_plain_levels(struct page *page, struct thrift given_len)
{
    int64_t len = thrift_integer(given_len, -1);
    if (len > page->plain_len || !skip(&page->bytes, len))
        return false;
    page->plain_len -= len;
    return true;
}

static bool search_data_v2(struct search *search, struct thrift header, struct page page)
{
    struct thrift fields[V2_FIELDS];
    thrift_split(header, fields, COUNT_OF(fields));
    if (!count_values(search, fields[V2_VALUES]))
        return false;
    if (holds_indexes(fields[V2_ENCODING]))
        return pass_indexes(search, fields[V2_VALUES]);
    return thrift_integer(fields[V2_ENCODING], -1) == ENCODING_PLAIN &&
           skip_plain_levels(&page, fields[V2_REPETITIONS_LEN]) &&
           skip_plain_levels(&page, fields[V2_DEFINITIONS_LEN]) &&
           expand(search, &page, page.bytes.len && thrift_integer(fields[V2_IS_COMPRESSED], true)) &&
           search_values(search, page.bytes);
}

static bool search_page(struct search *search, struct slice *pages)
{
    struct thrift header, fields[HEADER_FIELDS];
    if (!thrift_parse(*pages, &header) || !skip(pages, (int64_t)header.bytes.len))
        return false;
    thrift_split(header, fields, COUNT_OF(fields));
    struct page page = {.plain_len = thrift_integer(fields[HEADER_PLAIN_SIZE], -1)};
    if (!slice_take(pages, (size_t)thrift_integer(fields[HEADER_SIZE], -1), &page.bytes))
        return false;
    switch (thrift_integer(fields[HEADER_KIND], -1)) {
    case KIND_DICTIONARY:
        search->has_dictionary = true;
        return expand(search, &page, true) && has_only_numbers(search, page.bytes);
    case KIND_DATA:
        return search_data(search, fields[HEADER_DATA], page);
    case KIND_DATA_V2:
        return search_data_v2(search, fields[HEADER_DATA_V2], page);
    default:
        return false;
    }
}

bool parquet_rule_out_nan(struct arena *scratch, const struct parquet_column *column,
                          struct parquet_chunk *chunk, struct slice pages, struct error *err)
{
    struct error trouble = {0};
    struct search search = {column, codec_numbered(chunk->codec), buf_start(scratch, &trouble),
                            MAX_EXPANDED_LEN};
    bool is_clean = search.codec;
    while (is_clean && pages.len)
        is_clean = search_page(&search, &pages);
    chunk->lacks_nan = is_clean && search.value_count == chunk->value_count &&
                       search.searched >= chunk->value_count - MAX(chunk->null_count, 0);
    if (trouble.kind == ERR_UNAVAILABLE)
        *err = trouble;
    return trouble.kind != ERR_UNAVAILABLE;
}
