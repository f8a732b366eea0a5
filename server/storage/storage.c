/* Opens the drivers, and hands each call to the one that its location needs. */
#include "storage/dispatch.h"

#include "base/json/read.h"
#include "storage/metrics.h"
#include "storage/scope_cache.h"

#include <assert.h>

enum {
    MAX_VENDED_SCOPES = 2048
};

static const struct driver *const drivers[LOCATION_KIND_COUNT] = {
    [LOCATION_FILE] = &file_driver,
    [LOCATION_S3] = &s3_driver,
    [LOCATION_GCS] = &gcs_driver,
    [LOCATION_AZURE] = &azure_driver,
};

static const struct option common_rows[] = {
    {"storage.timeout", OPTION_DURATION, offsetof(struct storage, timeout_ms), .fallback = "20s",
     .least = "100ms", .most = "10m"},
    {"storage.part-size", OPTION_SIZE, offsetof(struct storage, part_size), .fallback = "16MB",
     .least = "5MB", .most = "512MB"},
    {"storage.ca-certificates", OPTION_TEXT, offsetof(struct storage, trust.ca_pem)},
};

static const struct option_table common_options = {common_rows, COUNT_OF(common_rows)};

static const struct option *find_option(const char *key)
{
    const struct option *option = options_find(common_options, key);
    for (size_t kind = 0; !option && kind < LOCATION_KIND_COUNT; kind++)
        option = options_find(drivers[kind]->options, key);
    return option;
}

bool storage_setting_is_secret(const char *key)
{
    const struct option *option = find_option(key);
    return option && option->type == OPTION_SECRET;
}

static bool read_common_settings(struct arena *arena, const json_t *settings, struct storage *storage,
                                 struct error *err)
{
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)settings, key, value)
        if (!find_option(key))
            return fail(err, ERR_BAD_REQUEST, "There is no storage setting named '%.100s'", key);
    if (!options_read(arena, common_options, settings, storage, err))
        return false;
    if (storage->part_size % (1024 * 1024))
        return fail(err, ERR_BAD_REQUEST, "Invalid storage.part-size: it is not a whole number of MB");
    return !storage->trust.ca_pem || strstr(storage->trust.ca_pem, "-----BEGIN CERTIFICATE-----") ||
           fail(err, ERR_BAD_REQUEST, "Invalid storage.ca-certificates: it is not the text of a PEM file");
}

struct storage *storage_new(struct arena *arena, const json_t *settings, struct error *err)
{
    struct storage *storage = arena_make(arena, struct storage, err);
    if (!storage || !read_common_settings(arena, settings, storage, err) ||
        !(storage->vended = scope_cache_new(arena, MAX_VENDED_SCOPES, err)))
        return NULL;
    for (size_t kind = 0; kind < LOCATION_KIND_COUNT; kind++)
        if (drivers[kind]->open &&
            !drivers[kind]->open(arena, settings, &storage->trust, &storage->stores[kind], err))
            return NULL;
    return storage;
}

void storage_write_client_properties(const struct storage *storage, enum location_kind kind, struct buf *out)
{
    if (drivers[kind]->write_client_properties)
        drivers[kind]->write_client_properties(storage->stores[kind], out);
}

void storage_write_address(const struct storage *storage, const struct location *location, struct buf *out)
{
    if (drivers[location->kind]->write_address)
        drivers[location->kind]->write_address(storage->stores[location->kind], location, out);
}

const struct driver *driver_for(enum location_kind kind)
{
    return drivers[kind];
}

struct driver_call driver_call_start(const struct storage *storage, enum location_kind kind,
                                     struct arena *arena)
{
    return (struct driver_call){storage->stores[kind], arena, deadline_in_ms(storage->timeout_ms)};
}

bool fail_in_store(const char *verb, const struct location *location, struct error *err)
{
    return fail_within(err, "%s cannot %s %s", drivers[location->kind]->name, verb, location->text);
}

static bool read_file(struct storage *storage, struct arena *arena, const struct location *file,
                      const struct byte_range *range, size_t max_len, struct slice *content,
                      struct file_version *version, struct error *err)
{
    assert(max_len > 0);
    if (file->kind != LOCATION_FILE && !*file->path)
        return fail(err, ERR_BAD_REQUEST, "%s is a bucket, not a file", file->text);
    struct driver_call call = driver_call_start(storage, file->kind, arena);
    call.version = version;
    struct storage_timer timer = storage_timer_start(file->kind, STORAGE_READ);
    if (storage_timer_stop(&timer, drivers[file->kind]->read(&call, file, range, max_len, content, err),
                           err)) {
        storage_count_bytes(&timer, content->len);
        return true;
    }
    return err->kind == ERR_NOT_FOUND ? fail(err, ERR_NOT_FOUND, "No such file: %s", file->text)
                                      : fail_in_store("read", file, err);
}

bool storage_read(struct storage *storage, struct arena *arena, const struct location *file, size_t max_len,
                  struct slice *content, struct error *err)
{
    return read_file(storage, arena, file, NULL, max_len, content, NULL, err);
}

bool storage_read_range(struct storage *storage, struct arena *arena, const struct location *file,
                        struct byte_range range, struct slice *content, struct file_version *version,
                        struct error *err)
{
    if (range.offset < 0 || !range.len || range.len > (uint64_t)(INT64_MAX - range.offset))
        return fail(err, ERR_BAD_REQUEST, "The range to read of %s is empty or out of bounds", file->text);
    return read_file(storage, arena, file, &range, range.len, content, version, err);
}

bool storage_stat(struct storage *storage, struct arena *arena, const struct location *file,
                  struct file_version *version, struct error *err)
{
    struct slice first_byte;
    return storage_read_range(storage, arena, file, (struct byte_range){0, 1}, &first_byte, version, err);
}

bool storage_list(struct storage *storage, struct arena *arena, const struct location *folder,
                  const char *token, size_t page_size, struct file_page *page, struct error *err)
{
    struct driver_call call = driver_call_start(storage, folder->kind, arena);
    struct file_page found = {0};
    page_size = MAX(1, folder->kind == LOCATION_FILE ? page_size : MIN(page_size, STORAGE_MAX_PAGE_SIZE));
    struct storage_timer timer = storage_timer_start(folder->kind, STORAGE_LIST);
    if (!storage_timer_stop(&timer, drivers[folder->kind]->list(&call, folder, token, page_size, &found, err),
                            err))
        return fail_in_store("list", folder, err);
    *page = found;
    return true;
}

bool storage_remove(struct storage *storage, const struct location *file, struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new(NULL, err);
    if (!scratch)
        return false;
    if (!*file->path) /* the same request would remove a bucket */
        return fail(err, ERR_BAD_REQUEST, "%s is not a file", file->text);
    struct driver_call call = driver_call_start(storage, file->kind, scratch);
    struct storage_timer timer = storage_timer_start(file->kind, STORAGE_REMOVE);
    return storage_timer_stop(&timer, drivers[file->kind]->remove(&call, file, err), err) ||
           fail_in_store("remove", file, err);
}

static bool stays_below(const char *name)
{
    struct slice rest = slice_of(name), segment;
    while (slice_split(&rest, '/', &segment))
        if (slice_is(segment, ".") || slice_is(segment, ".."))
            return false;
    return true;
}

bool storage_remove_many(struct storage *storage, const struct location *folder, const char *const *names,
                         size_t count, struct error *err)
{
    for (size_t i = 0; i < count; i++)
        if (!stays_below(names[i]) || (!*names[i] && !*folder->path))
            return fail(err, ERR_BAD_REQUEST, "'%.200s' names no file below %s", names[i], folder->text);

    const struct driver *driver = drivers[folder->kind];
    for (size_t done = 0; done < count; done += driver->max_removals) {
        SCOPED(arena_free) struct arena *scratch = arena_new(NULL, err);
        if (!scratch)
            return false;
        struct driver_call call = driver_call_start(storage, folder->kind, scratch);
        struct storage_timer timer = storage_timer_start(folder->kind, STORAGE_REMOVE);
        size_t batch = MIN(count - done, driver->max_removals);
        if (!storage_timer_stop(&timer, driver->remove_many(&call, folder, names + done, batch, err), err))
            return fail_in_store("remove files from", folder, err);
    }
    return true;
}
