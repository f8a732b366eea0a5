#include "catalog/places.h"

#include "base/crypto.h"
#include "base/encoding.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    MAX_FOLDER_NAME_LEN = 48,
    FOLDER_HASH_BYTES = 8,
};

#define METADATA_PATH_KEY "write.metadata.path"

/* The last two are older names for the data path, which Java still honours. */
static const char *const path_keys[MAX_PLACES - 1] = {
    METADATA_PATH_KEY, "write.data.path", "write.object-storage.path", "write.folder-storage.path"};

static struct buf start_below(struct arena *arena, const char *location, struct error *err)
{
    struct buf out = buf_start(arena, err);
    size_t len = strlen(location);
    while (len && location[len - 1] == '/')
        len--;
    /* In `file:///`, the slashes belong to the root. All stay but the last, which the caller adds again. */
    bool is_root = len && location[len - 1] == ':';
    buf_append(&out, location, is_root ? strlen(location) - 1 : len);
    return out;
}

/* Appends a folder name that needs no escaping in any path, URL or policy. False if it had to differ. */
static bool append_safe_folder(struct buf *out, struct slice name)
{
    bool is_faithful = name.len <= MAX_FOLDER_NAME_LEN;
    buf_append_char(out, '/');
    for (size_t i = 0; i < MIN(name.len, MAX_FOLDER_NAME_LEN); i++) {
        char c = name.data[i];
        bool is_safe = isalnum((unsigned char)c) || c == '_' || c == '-';
        buf_append_char(out, (char)(is_safe ? c : '_'));
        is_faithful &= is_safe;
    }
    return is_faithful;
}

const char *place_for_namespace(struct arena *arena, const char *warehouse_location, const char *path,
                                struct error *err)
{
    struct buf out = start_below(arena, warehouse_location, err);
    for (struct slice rest = slice_of(path), level; slice_split(&rest, NAMESPACE_SEPARATOR, &level);) {
        if (append_safe_folder(&out, level))
            continue;
        /* A name that was kept as it is has no dot, so it cannot collide with this one. */
        struct sha256 digest;
        if (!sha256_digest(level, &digest, err))
            return NULL;
        buf_append_char(&out, '.');
        buf_append_hex(&out, digest.bytes, FOLDER_HASH_BYTES);
    }
    return buf_finish(&out);
}

const char *place_for_relation(struct arena *arena, const char *namespace_location, const char *name,
                               struct error *err)
{
    unsigned char unique[16];
    random_bytes(unique, sizeof unique);
    struct buf out = start_below(arena, namespace_location, err);
    append_safe_folder(&out, slice_of(name));
    buf_append_char(&out, '-');
    buf_append_hex(&out, unique, sizeof unique);
    return buf_finish(&out);
}

size_t places_of(const struct document *document, struct place places[MAX_PLACES])
{
    size_t count = 0;
    places[count++] = (struct place){document->location, "location"};
    for (size_t i = 0; i < COUNT_OF(path_keys); i++) {
        const char *path = properties_get(document->properties, path_keys[i]);
        if (path)
            places[count++] = (struct place){path, path_keys[i]};
    }
    return count;
}

bool property_names_place(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(path_keys); i++)
        if (text_equals(key, path_keys[i]))
            return true;
    return false;
}

const char *place_holding_metadata(const struct document *document)
{
    const char *folder = properties_get(document->properties, METADATA_PATH_KEY);
    return folder ? folder : document->location;
}

/* One more than the number that begins the previous file's name, or 0 if there is none to count on from. */
static int64_t next_file_number(const char *previous)
{
    const char *slash = previous ? strrchr(previous, '/') : NULL;
    if (!slash)
        return 0;
    struct slice digits = {slash + 1, strspn(slash + 1, "0123456789")};
    int64_t number;
    return digits.data[digits.len] == '-' && slice_to_int64(digits, &number) && number < INT32_MAX
               ? number + 1
               : 0;
}

const char *place_for_metadata(struct arena *arena, const struct document *document, struct error *err)
{
    const char *home = place_holding_metadata(document);
    struct buf out = start_below(arena, home, err);
    buf_append_text(&out, home == document->location ? "/metadata" : "");
    return buf_finish(&out);
}

const char *place_for_data(struct arena *arena, const struct document *document, struct error *err)
{
    const char *folder = NULL;
    for (size_t i = 1; !folder && i < COUNT_OF(path_keys); i++)
        folder = properties_get(document->properties, path_keys[i]);
    struct buf out = start_below(arena, folder ? folder : document->location, err);
    buf_append_text(&out, folder ? "" : "/data");
    return buf_finish(&out);
}

const char *place_for_metadata_file(struct arena *arena, const struct document *document,
                                    const char *previous, const struct uuid *id, bool gzip, struct error *err)
{
    const char *folder = place_for_metadata(arena, document, err);
    if (!folder)
        return NULL;
    return arena_printf(arena, err, "%s/%05" PRId64 "-%s%s.metadata.json", folder, next_file_number(previous),
                        id->text, gzip ? ".gz" : "");
}
