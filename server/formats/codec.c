#include "formats/codec.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <endian.h>
#include <limits.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    STEP = 16 * 1024
};

struct codec {
    const char *name;
    bool (*expand)(struct slice block, size_t max_len, struct buf *out);
};

DEFINE_CLEANUP(z_stream *, inflateEnd)
DEFINE_CLEANUP(z_stream *, deflateEnd)
DEFINE_CLEANUP(bz_stream *, BZ2_bzDecompressEnd)
DEFINE_CLEANUP(ZSTD_DCtx *, ZSTD_freeDCtx)

static bool fail_damaged(struct buf *out)
{
    return fail(out->err, ERR_BAD_REQUEST, "a block cannot be decompressed");
}

static bool check_length(size_t len, size_t max_len, struct error *err)
{
    return len <= max_len || fail(err, ERR_TOO_LARGE, "its blocks expand beyond the limit");
}

static char *make_room(struct buf *out, size_t max_len)
{
    return check_length(out->len, max_len, out->err) ? buf_reserve(out, STEP) : NULL;
}

static bool copy_plain(struct slice block, size_t max_len, struct buf *out)
{
    (void)max_len;
    buf_append_slice(out, block);
    return !out->failed;
}

/* Takes one stream off the front of the block. */
static bool inflate_stream(struct slice *block, int window_bits, size_t max_len, struct buf *out)
{
    z_stream state = {.next_in = (const Bytef *)block->data, .avail_in = (uInt)block->len};
    if (inflateInit2(&state, window_bits) != Z_OK)
        return fail_out_of_memory(out->err);
    SCOPED(inflateEnd) z_stream *stream = &state;
    int status = Z_OK;
    while (status == Z_OK) {
        if (!(stream->next_out = (Bytef *)make_room(out, max_len)))
            return false;
        stream->avail_out = STEP;
        status = inflate(stream, Z_NO_FLUSH);
        out->len += STEP - stream->avail_out;
    }
    *block = (struct slice){(const char *)stream->next_in, stream->avail_in};
    return status == Z_STREAM_END ||
           (status == Z_MEM_ERROR ? fail_out_of_memory(out->err) : fail_damaged(out));
}

/*
 * Python's writers leave part of zlib's checksum after the stream, so what follows it is ignored. The count
 * of the block's records shows whether any are missing.
 */
static bool expand_deflate(struct slice block, size_t max_len, struct buf *out)
{
    return inflate_stream(&block, -MAX_WBITS, max_len, out);
}

/* Its content is that of all its members. */
static bool expand_gzip(struct slice block, size_t max_len, struct buf *out)
{
    const int with_gzip_header = 16;
    do {
        if (!inflate_stream(&block, MAX_WBITS + with_gzip_header, max_len, out))
            return false;
    } while (block.len);
    return true;
}

static bool expand_bare_snappy(struct slice block, size_t max_len, struct buf *out)
{
    size_t len;
    if (snappy_validate_compressed_buffer(block.data, block.len) != SNAPPY_OK ||
        snappy_uncompressed_length(block.data, block.len, &len) != SNAPPY_OK)
        return fail_damaged(out);
    char *room = check_length(out->len + len, max_len, out->err) ? buf_reserve(out, len) : NULL;
    if (!room)
        return false;
    if (snappy_uncompress(block.data, block.len, room, &len) != SNAPPY_OK)
        return fail_damaged(out);
    out->len += len;
    return true;
}

static bool expand_snappy(struct slice block, size_t max_len, struct buf *out)
{
    uint32_t checksum;
    size_t start = out->len;
    if (block.len < sizeof checksum)
        return fail_damaged(out);
    block.len -= sizeof checksum;
    memcpy(&checksum, block.data + block.len, sizeof checksum);
    return expand_bare_snappy(block, max_len, out) &&
           (crc32_z(0, (const Bytef *)out->data + start, out->len - start) == be32toh(checksum) ||
            fail_damaged(out));
}

static bool expand_zstandard(struct slice block, size_t max_len, struct buf *out)
{
    SCOPED(ZSTD_freeDCtx) ZSTD_DCtx *stream = ZSTD_createDCtx();
    if (!stream)
        return fail_out_of_memory(out->err);
    for (ZSTD_inBuffer input = {block.data, block.len};;) {
        ZSTD_outBuffer output = {make_room(out, max_len), STEP};
        if (!output.dst)
            return false;
        size_t wanted = ZSTD_decompressStream(stream, &output, &input);
        if (ZSTD_isError(wanted))
            return ZSTD_getErrorCode(wanted) == ZSTD_error_memory_allocation ? fail_out_of_memory(out->err)
                                                                             : fail_damaged(out);
        out->len += output.pos;
        if (input.pos == input.size && (!wanted || output.pos < output.size))
            return !wanted || fail_damaged(out);
    }
}

/* Takes one stream off the front of the block. */
static bool expand_bzip2_stream(struct slice *block, size_t max_len, struct buf *out)
{
    bz_stream state = {.next_in = (char *)block->data, .avail_in = (unsigned)block->len};
    if (BZ2_bzDecompressInit(&state, 0, false) != BZ_OK)
        return fail_out_of_memory(out->err);
    SCOPED(BZ2_bzDecompressEnd) bz_stream *stream = &state;
    int status;
    do {
        if (!(stream->next_out = make_room(out, max_len)))
            return false;
        stream->avail_out = STEP;
        status = BZ2_bzDecompress(stream);
        out->len += STEP - stream->avail_out;
    } while (status == BZ_OK && !stream->avail_out);
    *block = (struct slice){stream->next_in, stream->avail_in};
    return status == BZ_STREAM_END ||
           (status == BZ_MEM_ERROR ? fail_out_of_memory(out->err) : fail_damaged(out));
}

static bool expand_bzip2(struct slice block, size_t max_len, struct buf *out)
{
    do {
        if (!expand_bzip2_stream(&block, max_len, out))
            return false;
    } while (block.len);
    return true;
}

static const struct codec codecs[] = {
    {"null", copy_plain},    {"deflate", expand_deflate},     {"snappy", expand_snappy},
    {"bzip2", expand_bzip2}, {"zstandard", expand_zstandard},
};

const struct codec *codec_named(struct slice name)
{
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (slice_is(name, codecs[i].name))
            return &codecs[i];
    return NULL;
}

const struct codec *codec_numbered(int64_t number)
{
    static const struct codec of_parquet[] = {{"uncompressed", copy_plain},
                                              {"snappy", expand_bare_snappy},
                                              {"gzip", expand_gzip},
                                              [6] = {"zstd", expand_zstandard}};
    return (uint64_t)number < COUNT_OF(of_parquet) && of_parquet[number].name ? &of_parquet[number] : NULL;
}

bool codec_expand(const struct codec *codec, struct slice block, size_t max_len, struct buf *out)
{
    return check_length(block.len, UINT_MAX, out->err) && codec->expand(block, max_len, out) &&
           check_length(out->len, max_len, out->err);
}

bool codec_deflate(struct slice content, struct buf *out)
{
    const int usual_memory_level = 8;
    z_stream state = {.next_in = (const Bytef *)content.data, .avail_in = (uInt)content.len};
    if (deflateInit2(&state, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -MAX_WBITS, usual_memory_level,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return fail_out_of_memory(out->err);
    SCOPED(deflateEnd) z_stream *stream = &state;
    stream->avail_out = (uInt)deflateBound(stream, content.len);
    if (!(stream->next_out = (Bytef *)buf_reserve(out, stream->avail_out)))
        return false;
    if (deflate(stream, Z_FINISH) != Z_STREAM_END || stream->total_in != content.len)
        return fail(out->err, ERR_INTERNAL, "a block cannot be compressed");
    out->len += stream->total_out;
    return true;
}
