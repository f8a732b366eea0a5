#include "iceberg/parquet/parquet_names.h"

#include "iceberg/members.h"

#include <ctype.h>

/* In the order in which they are tried. */
enum spelling {
    AS_WRITTEN,
    IN_LOWER_CASE,
    ESCAPED,
    ESCAPED_AS_UTF16, /* as Java does it, which differs beyond U+FFFF */
    SPELLING_COUNT
};

#define AMBIGUOUS (NOWHERE - 1)

static uint32_t take_code_point(struct slice *rest)
{
    size_t len = MAX(utf8_character_length(*rest), 1);
    uint32_t code = (unsigned char)rest->data[0] & (len == 1 ? 0xffU : 0xffU >> (len + 1));
    for (size_t i = 1; i < len; i++)
        code = code << 6 | ((unsigned char)rest->data[i] & 0x3fU);
    *rest = (struct slice){rest->data + len, rest->len - len};
    return code;
}

/*
 * Iceberg's writers store a name as one that Avro allows: "two words" as "two_x20words", and "1st" as "_1st".
 * They leave letters beyond ASCII alone. Here all of those are escaped, in both of the names that are
 * compared.
 */
static const char *escape(struct arena *arena, const char *name, bool as_utf16, struct error *err)
{
    struct buf out = buf_start(arena, err);
    if (isdigit((unsigned char)*name))
        buf_append_char(&out, '_');
    for (struct slice rest = slice_of(name); rest.len;) {
        uint32_t code = take_code_point(&rest);
        if (code < 0x80 && (isalnum((int)code) || code == '_'))
            buf_append_char(&out, (char)tolower((int)code));
        else if (code > 0xffff && as_utf16)
            buf_printf(&out, "_x%x_x%x", 0xd800 + ((code - 0x10000) >> 10), 0xdc00 + (code & 0x3ff));
        else
            buf_printf(&out, "_x%x", code);
    }
    return buf_finish(&out);
}

static bool spell(struct arena *arena, const char *name, enum spelling spelling, struct key *key,
                  struct error *err)
{
    const char *text = spelling == AS_WRITTEN      ? name
                       : spelling == IN_LOWER_CASE ? lower_case_copy(arena, name, err)
                                                   : escape(arena, name, spelling == ESCAPED_AS_UTF16, err);
    if (text)
        *key = (struct key){spelling, slice_of(text)};
    return text != NULL;
}

static bool index_names(struct arena *scratch, const struct type *type, enum spelling spelling,
                        struct map *names, struct error *err)
{
    for (size_t i = 0; i < type->field_count; i++) {
        struct key key;
        if (!spell(scratch, type->fields[i].name, spelling, &key, err))
            return false;
        size_t *place = map_place(scratch, names, key, err);
        if (!place)
            return false;
        *place = *place == NOWHERE ? i : AMBIGUOUS;
    }
    return true;
}

const size_t *parquet_pair_by_name(struct arena *scratch, const struct parquet_node *node,
                                   const struct type *type, struct error *err)
{
    struct map names = {0};
    enum spelling unindexed = AS_WRITTEN; /* most files need no other */
    size_t *positions = arena_array(scratch, size_t, node->child_count, err);
    for (size_t i = 0; positions && i < node->child_count; i++) {
        positions[i] = NOWHERE;
        for (enum spelling spelling = 0; spelling < SPELLING_COUNT && positions[i] == NOWHERE; spelling++) {
            struct key key;
            if (spelling == unindexed && !index_names(scratch, type, unindexed++, &names, err))
                return NULL;
            if (!spell(scratch, node->children[i].name, spelling, &key, err))
                return NULL;
            positions[i] = map_get(&names, key);
        }
        if (positions[i] == AMBIGUOUS) {
            (void)refuse_column(&node->children[i], err,
                                "it could be several of the table's; spell it as one of them");
            return NULL;
        }
    }
    return positions;
}

bool parquet_is_unnamed_index(const struct parquet_node *node)
{
    return node->kind == PARQUET_LEAF && !node->parent->parent &&
           text_starts_with(node->name, "__index_level_");
}
