#include "formats/codec.h"

#include "unit.h"

#define BYTES(text)            \
    {                          \
        text, sizeof(text) - 1 \
    }
#define CONTENT "growler"

static void check_codec(struct arena *arena, const struct codec *codec, struct slice block)
{
    struct error err;
    struct buf out = buf_start(arena, &err), limited = out, cut = out;
    assert_non_null(codec);
    assert_ok(codec_expand(codec, block, strlen(CONTENT), &out), err);
    assert_string_equal(buf_finish(&out), CONTENT);
    assert_refused(codec_expand(codec, block, strlen(CONTENT) - 1, &limited), err, ERR_TOO_LARGE, "limit");
    block.len -= 2;
    assert_refused(codec_expand(codec, block, 1000, &cut), err, ERR_BAD_REQUEST, "cannot be decompressed");
}

static void each_codec_expands_a_whole_block_within_the_limit(void **state)
{
    const struct {
        const struct codec *codec;
        struct slice block;
    } rows[] = {
        {codec_named(slice_of("deflate")), BYTES("\x4b\x2f\xca\x2f\xcf\x49\x2d\x02\x00")},
        {codec_named(slice_of("snappy")), BYTES("\x07\x18\x67\x72\x6f\x77\x6c\x65\x72\x9f\x51\xc4\xd0")},
        {codec_named(slice_of("bzip2")),
         BYTES("\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xc6\x5a\xa2\x0e\x00\x00\x00\x81"
               "\x80\x02\x84\x90\x80\x20\x00\x21\x80\x0c\x01\xdc\xa5\xdc\x5d\xc9\x14\xe1"
               "\x42\x43\x19\x6a\x88\x38")},
        {codec_named(slice_of("zstandard")),
         BYTES("\x28\xb5\x2f\xfd\x20\x07\x39\x00\x00\x67\x72\x6f\x77\x6c\x65\x72")},
        {codec_numbered(1), BYTES("\x07\x18\x67\x72\x6f\x77\x6c\x65\x72")},
        {codec_numbered(2), BYTES("\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\x03\x4b\x2f\xca\x2f\xcf\x49\x2d\x02"
                                  "\x00\xd0\xc4\x51\x9f\x07\x00\x00\x00")},
        {codec_numbered(6), BYTES("\x28\xb5\x2f\xfd\x20\x07\x39\x00\x00\x67\x72\x6f\x77\x6c\x65\x72")},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        check_codec(*state, rows[i].codec, rows[i].block);
}

static void what_we_deflate_expands_again(void **state)
{
    struct error err;
    struct buf out = buf_start(*state, &err);
    assert_ok(codec_deflate(slice_of(CONTENT), &out), err);
    check_codec(*state, codec_named(slice_of("deflate")), (struct slice){out.data, out.len});
}

static void other_codecs_are_unknown(void **state)
{
    (void)state;
    assert_null(codec_named(slice_of("xz")));
    assert_null(codec_numbered(-1));
    assert_null(codec_numbered(3));
    assert_null(codec_numbered(7));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        arena_test(each_codec_expands_a_whole_block_within_the_limit),
        arena_test(what_we_deflate_expands_again),
        arena_test(other_codecs_are_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
