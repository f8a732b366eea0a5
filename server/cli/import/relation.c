/* Importing a table or a view: registering it, and on later runs telling which catalog has the newer one. */
#include "base/json/read.h"
#include "cli/import/item.h"
#include "cli/typed.h"
#include "iceberg/metadata/draft.h"

/* What differs between tables and views. */
struct lineage {
    const char *uuid_key;
    /* Whether `earlier` is among the past states that `later` remembers. Both are replies to a load. */
    bool (*descends)(const json_t *later, const json_t *earlier);
    bool (*catch_up)(struct import_item *item, struct error *err);
    const char *remedy; /* for when neither descends from the other */
};

static const char *file_of(const json_t *reply)
{
    return json_string_value(json_object_get(reply, "metadata-location"));
}

static json_t *member_of(const json_t *reply, const char *key)
{
    return json_member(json_member(reply, "metadata"), key);
}

/* Sends a change that holds only while Growler is at the file that was compared. Takes over `request`. */
static bool post_if_unmoved(struct import_item *item, const char *path, json_t *request, struct error *err)
{
    if (!json_adopt(item->arena, request, err) ||
        !typed_member(request, "expected-metadata-location", file_of(item->ours), err))
        return false;
    if (client_call(&item->target, "POST", path, request, err))
        return true;
    if (!item->ours || item->target.reply_status != REPLY_CONFLICT)
        return false;
    item->result.remedy = "Import again, to compare the two anew.";
    return fail_within(err, "It changed in Growler meanwhile, and is left alone");
}

static bool register_file(struct import_item *item, struct error *err)
{
    if (item->import->is_dry_run)
        return import_item_foresee_location(item, file_of(item->theirs), "It will fail", err) &&
               import_item_foresee_location(item, json_string_value(member_of(item->theirs, "location")),
                                            "It will fail", err);

    const char *route = text_equals(item->object.kind, "view") ? "/register-view" : "/register";
    const char *path = object_route(&item->target, &item->object, route, err);
    json_t *request = json_pack("{sssssb}", "name", item->object.name, "metadata-location",
                                file_of(item->theirs), "overwrite", item->ours != NULL);
    if (post_if_unmoved(item, path, request, err))
        return true;
    if (item->target.reply_status == REPLY_BAD_REQUEST ||
        (!item->ours && item->target.reply_status == REPLY_CONFLICT))
        item->result.remedy =
            "Check that the warehouse's storage settings reach it, and that nothing here has its name or location.";
    return false;
}

static bool table_descends(const json_t *later, const json_t *earlier)
{
    size_t index;
    json_t *entry;
    json_array_foreach (member_of(later, "metadata-log"), index, entry)
        if (json_equal(json_object_get(entry, "metadata-file"),
                       json_object_get(earlier, "metadata-location")))
            return true;
    return false;
}

static json_t *find_by_id(const json_t *items, const char *id_key, const json_t *id)
{
    size_t index;
    json_t *item;
    json_array_foreach (items, index, item)
        if (json_equal(json_object_get(item, id_key), id))
            return item;
    return NULL;
}

static json_t *current_version(const json_t *reply)
{
    return find_by_id(member_of(reply, "versions"), "version-id", member_of(reply, "current-version-id"));
}

/* A view has no log of its files, and each catalog numbers its versions by itself. */
static bool is_same_version(const json_t *a, const json_t *b)
{
    return json_equal(json_object_get(a, "timestamp-ms"), json_object_get(b, "timestamp-ms")) &&
           json_equal(json_object_get(a, "representations"), json_object_get(b, "representations"));
}

/* How often a view remembers having been at a version. Each return to it counts. */
static size_t count_visits(const json_t *reply, const json_t *wanted)
{
    size_t index, visits = 0;
    json_t *version, *entry;
    json_array_foreach (member_of(reply, "versions"), index, version) {
        if (!is_same_version(version, wanted))
            continue;
        size_t position;
        json_array_foreach (member_of(reply, "version-log"), position, entry)
            if (json_equal(json_object_get(entry, "version-id"), json_object_get(version, "version-id")))
                visits++;
        return MAX(visits, 1);
    }
    return 0;
}

/* Setting a view back is a commit too, so it is not enough that `later` once had that version. */
static bool view_descends(const json_t *later, const json_t *earlier)
{
    const json_t *wanted = current_version(earlier);
    size_t visits = count_visits(later, wanted);
    return is_same_version(current_version(later), wanted) ||
           (visits && visits >= count_visits(earlier, wanted));
}

/* The API cannot register a view over another, and dropping it first would lose its grants. */
static bool replace_view(struct import_item *item, struct error *err)
{
    json_t *version = current_version(item->theirs), *properties = member_of(item->theirs, "properties");
    json_t *schema =
        find_by_id(member_of(item->theirs, "schemas"), "schema-id", json_object_get(version, "schema-id"));
    if (!schema)
        return fail(err, ERR_UNPROCESSABLE,
                    "The source's metadata lacks its current version, or that version's schema");
    if (item->import->is_dry_run)
        return true;
    if (json_object_set_new(version, "schema-id", json_integer(LAST_ADDED)) != 0)
        return fail_out_of_memory(err);

    const char *path = object_path(&item->target, &item->object, "", err);
    // clang-format off
    json_t *request = json_pack("{s[{sssO}{sssO}{sssi}{ssso}]}", "updates",
        "action", "add-schema", "schema", schema,
        "action", "add-view-version", "view-version", version,
        "action", "set-current-view-version", "view-version-id", LAST_ADDED,
        "action", "set-properties", "updates", properties ? json_incref(properties) : json_object());
    // clang-format on
    return post_if_unmoved(item, path, request, err);
}

static bool reconcile(struct import_item *item, const struct lineage *lineage, struct error *err)
{
    if (!json_equal(member_of(item->ours, lineage->uuid_key), member_of(item->theirs, lineage->uuid_key))) {
        item->result.remedy = "Rename or drop the one in Growler, and import again.";
        return fail(err, ERR_CONFLICT, "Growler has another %s of that name", item->object.kind);
    }
    if (lineage->descends(item->ours, item->theirs)) {
        item->result.outcome = IMPORT_AHEAD;
        return true;
    }
    if (lineage->descends(item->theirs, item->ours)) {
        item->result.outcome = IMPORT_UPDATED;
        return lineage->catch_up(item, err);
    }
    item->result.remedy = lineage->remedy;
    return fail(
        err, ERR_CONFLICT,
        "It has changed in both catalogs, or in one more often than it remembers. The source is at %s",
        file_of(item->theirs));
}

static bool fetch(struct import_item *item, struct error *err)
{
    return import_item_fetch(item, err) &&
           (file_of(item->theirs) ||
            fail(err, ERR_UNPROCESSABLE,
                 "The source names no metadata file, so there is nothing to register"));
}

static bool import_relation(struct import_item *item, const struct lineage *lineage, struct error *err)
{
    if (!item->ours) {
        item->result.outcome = IMPORT_NEW;
        return register_file(item, err);
    }
    item->result.outcome = IMPORT_UNCHANGED;
    return json_equal(json_object_get(item->ours, "metadata-location"),
                      json_object_get(item->theirs, "metadata-location")) ||
           reconcile(item, lineage, err);
}

bool import_table(struct import_item *item, struct error *err)
{
    static const struct lineage lineage = {
        "table-uuid", table_descends, register_file,
        "To give up Growler's changes, pass that file to `growler table register --overwrite`."};
    return fetch(item, err) && import_relation(item, &lineage, err);
}

bool import_view(struct import_item *item, struct error *err)
{
    static const struct lineage lineage = {
        "view-uuid", view_descends, replace_view,
        "To give up Growler's changes, drop the view there and import again."};
    if (!fetch(item, err) || !import_relation(item, &lineage, err))
        return false;

    /* Once it has been replaced, Growler's view has a file of its own for the same version. */
    if (item->result.outcome == IMPORT_AHEAD &&
        is_same_version(current_version(item->ours), current_version(item->theirs))) {
        item->result.outcome = IMPORT_UNCHANGED;
        const json_t *properties = member_of(item->theirs, "properties");
        if (json_object_size(properties) && !json_equal(properties, member_of(item->ours, "properties")))
            item->result.message = "Its properties differ, and Growler keeps its own.";
    }
    return true;
}
