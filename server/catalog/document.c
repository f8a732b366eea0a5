#include "catalog/document.h"

#include "base/crypto.h"
#include "base/encoding.h"
#include "base/json/write.h"

#include <stdlib.h>

struct rendition {
    struct arena *arena;
    struct slice text;     /* the metadata, in a form that is not compressed */
    struct gzip_head head; /* the opening and the metadata, in one that is */
};

struct document *document_new(struct budget *budget, struct error *err)
{
    SCOPED(arena_free) struct arena *arena = arena_new(budget, err);
    struct document *document = arena ? arena_make(arena, struct document, err) : NULL;
    if (!document)
        return NULL;
    document->arena = TAKE(arena);
    document->budget = budget;
    atomic_init(&document->references, 1);
    pthread_mutex_init(&document->rendering, NULL);
    return document;
}

struct document *document_retain(struct document *document)
{
    atomic_fetch_add(&document->references, 1);
    return document;
}

void document_release(struct document *document)
{
    if (!document || atomic_fetch_sub(&document->references, 1) > 1)
        return;
    document_charge(document, 0);
    for (enum form form = FORM_PLAIN; form < FORM_COUNT; form++)
        if (document->renditions[form])
            arena_free(document->renditions[form]->arena);
    free(document->claims);
    arena_free(document->arena);
}

bool document_hold_table(struct document *document, const struct table_metadata *table)
{
    if (!table)
        return false;
    document->table = table;
    document->text = table->text;
    document->uuid = table->uuid;
    document->location = table->location;
    document->properties = &table->properties;
    return true;
}

bool document_hold_view(struct document *document, const struct view_metadata *view)
{
    if (!view)
        return false;
    document->view = view;
    document->text = view->text;
    document->uuid = view->uuid;
    document->location = view->location;
    document->properties = &view->properties;
    return true;
}

bool document_parse(struct document *document, struct arena *scratch, enum relation_kind kind,
                    struct slice text, const struct document *earlier, struct error *err)
{
    if (kind == RELATION_VIEW)
        return document_hold_view(document, view_metadata_parse(document->arena, scratch, text, err));
    return document_hold_table(
        document, table_metadata_parse(document->arena, scratch, text, earlier ? earlier->table : NULL, err));
}

static bool set_identity(struct document *document, const struct pointer *pointer,
                         const struct location *file, struct error *err)
{
    if (!location_copy(document->arena, file, &document->file, err) ||
        !(document->pointer.location = arena_strdup(document->arena, pointer->location, err)))
        return false;
    document->pointer.id = pointer->id;
    document->pointer.kind = pointer->kind;
    document->pointer.version = pointer->version;

    struct slice identity[] = {slice_of(pointer->id.text), slice_of(NUMBER(pointer->version)),
                               slice_of(pointer->location)};
    struct sha256 digest;
    if (!sha256_fingerprint(identity, COUNT_OF(identity), &digest, err))
        return false;
    hex_encode(digest.bytes, sizeof document->digest / 2, document->digest);
    return true;
}

bool document_seal(struct document *document, const struct pointer *pointer, const struct location *file,
                   struct error *err)
{
    if (pointer && !set_identity(document, pointer, file, err))
        return false;
    struct buf opening = buf_start(document->arena, err);
    json_open_object(&opening, NULL);
    if (pointer)
        json_write_string(&opening, "metadata-location", pointer->location);
    json_write_raw(&opening, "metadata", slice_of(""));
    if (!buf_finish_slice(&opening, &document->opening))
        return false;
    arena_leave_budget(document->arena);
    document_charge(document, document_size(document));
    return true;
}

size_t document_size(const struct document *document)
{
    size_t size = arena_size(document->arena);
    for (enum form form = FORM_PLAIN; form < FORM_COUNT; form++) {
        const struct rendition *rendition = document->renditions[form];
        size += rendition ? arena_size(rendition->arena) : 0;
    }
    return size;
}

void document_charge(struct document *document, size_t size)
{
    if (document->budget && size != document->charge)
        atomic_fetch_add(&document->budget->used, size - document->charge); /* wraps around to subtract */
    document->charge = size;
}

bool document_has_form(const struct document *document, enum form form)
{
    return form == FORM_PLAIN || document->renditions[form];
}

/* Builds the form in a scratch arena and copies the result, so that the cache holds no unused memory. */
static bool render(const struct document *document, enum form form, struct rendition *rendition,
                   struct error *err)
{
    SCOPED(arena_free) struct arena *scratch = arena_new(document->budget, err);
    rendition->text = document->text;
    if (!scratch ||
        (form & FORM_REFS_ONLY && !table_metadata_refs_text(scratch, document->table, &rendition->text, err)))
        return false;

    struct slice plain[] = {document->opening, rendition->text}, *kept = &rendition->text;
    if (form & FORM_GZIP) {
        if (!gzip_begin(scratch, plain, COUNT_OF(plain), &rendition->head, err))
            return false;
        rendition->text = (struct slice){0};
        kept = &rendition->head.bytes;
    }
    return (kept->data = arena_copy(rendition->arena, kept->data, kept->len, err)) != NULL;
}

bool document_make_form(struct document *document, enum form form, struct error *err)
{
    if (document_has_form(document, form))
        return true;
    LOCK(&document->rendering);
    if (document_has_form(document, form))
        return true;

    SCOPED(arena_free) struct arena *arena = arena_new(NULL, err);
    struct rendition *rendition = arena ? arena_make(arena, struct rendition, err) : NULL;
    if (!rendition)
        return false;
    rendition->arena = arena;
    if (!render(document, form, rendition, err))
        return false;
    rendition->arena = TAKE(arena);
    document->renditions[form] = rendition;
    return true;
}

/* Copied with one malloc, since an arena of its own would be larger than many documents. */
bool document_keep_claims(struct document *document, const struct listing *keys, struct error *err)
{
    size_t size = sizeof *keys + keys->count * sizeof *keys->names;
    for (size_t i = 0; i < keys->count; i++)
        size += strlen(keys->names[i]) + 1;
    struct listing *kept = malloc(size), *none = NULL;
    if (!kept)
        return fail_out_of_memory(err);

    *kept = (struct listing){(const char **)(kept + 1), keys->count};
    char *text = (char *)(kept->names + keys->count);
    for (size_t i = 0; i < keys->count; i++) {
        kept->names[i] = text;
        text = mempcpy(text, keys->names[i], strlen(keys->names[i]) + 1);
    }
    if (!atomic_compare_exchange_strong(&document->claims, &none, kept))
        free(kept);
    return true;
}

size_t document_pieces(const struct document *document, struct arena *arena, enum form form,
                       struct slice ending, struct slice pieces[DOCUMENT_MAX_PIECES], struct error *err)
{
    const struct rendition *rendition = document->renditions[form];
    if (form & FORM_GZIP) {
        struct buf tail = buf_start(arena, err);
        buf_append_gzip_tail(&tail, &rendition->head, ending);
        pieces[0] = rendition->head.bytes;
        return buf_finish_slice(&tail, &pieces[1]) ? 2 : 0;
    }
    pieces[0] = document->opening;
    pieces[1] = rendition ? rendition->text : document->text;
    pieces[2] = ending;
    return 3;
}
