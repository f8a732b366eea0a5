#include "catalog/rest/load.h"

#include "catalog/access/access.h"
#include "catalog/cache.h"
#include "catalog/files/metadata_files.h"
#include "catalog/rest/delegation.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"

/* The client did not choose this file, so a fault in it is not the request's. */
static void explain_failed_read(struct call *call, const struct pointer *pointer, struct error *err)
{
    struct pointer now;
    if (err->kind == ERR_BAD_REQUEST || err->kind == ERR_TOO_LARGE)
        err->kind = ERR_INTERNAL;
    if (err->kind == ERR_NOT_FOUND && db_find_relation(call->db, call->arena, pointer->id.text, &now, err) &&
        now.version != pointer->version)
        error_set(err, ERR_RACE_LOST, "Later commits have removed the file");
}

static struct document *read_and_keep(struct call *call, const struct pointer *pointer, struct error *err)
{
    SCOPED(call_vacate_worker) struct call *occupant = call_occupy_worker(call, err);
    if (!occupant)
        return NULL;
    struct cache *cache = call->catalog->cache;
    SCOPED(document_release) struct document *earlier = cache_find_any_version(cache, &pointer->id);
    struct document *document = metadata_file_read(call, pointer, earlier, err);
    if (document)
        cache_keep(cache, document);
    else
        explain_failed_read(call, pointer, err);
    return document;
}

static struct document *find_cached(struct call *call, const struct pointer *pointer)
{
    struct document *document = cache_find(call->catalog->cache, pointer);
    tally_add(&call->catalog->metrics.metadata_cache.hits, document != NULL);
    return document;
}

struct document *document_for_pointer(struct call *call, const struct pointer *pointer, struct error *err)
{
    struct document *document = find_cached(call, pointer);
    if (document)
        return document;

    /* The first in the queue reads the file, and the rest find it cached. */
    SCOPED(ticket_return) struct ticket ticket = {0};
    if (!ticket_take(&ticket, call->catalog->queues, TO_READ_INTO_CACHE, pointer->id.text, call->deadline,
                     err))
        return NULL;
    document = find_cached(call, pointer);
    tally_add(&call->catalog->metrics.metadata_cache.misses, !document);
    return document ? document : read_and_keep(call, pointer, err);
}

struct search {
    struct target target;
    struct document *found;
};

static bool attempt_search(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    struct search *search = context;
    return target_look_up(call, scratch, &search->target, err) && target_require(&search->target, err) &&
           (search->found = document_for_pointer(call, &search->target.found.pointer, err));
}

struct document *document_for_table(struct call *call, const struct identifier *identifier, struct error *err)
{
    struct search search = {{*identifier, RELATION_TABLE}};
    return call_retry(call, attempt_search, &search, err) ? search.found : NULL;
}

static bool return_document(struct call *call, const struct pointer *pointer, enum form form,
                            struct error *err)
{
    SCOPED(document_release) struct document *document = document_for_pointer(call, pointer, err);
    /* A client that is handed a location may open it, so the cache must not hide that the file is gone. */
    if (document && storage_has_lost(&document->file)) {
        document_release(document);
        document = read_and_keep(call, pointer, err);
    }
    if (!document)
        return false;

    if (!document_has_form(document, form)) {
        if (!document_make_form(document, form, err))
            return false;
        cache_keep(call->catalog->cache, document);
    }
    call_return_document(call, document);
    return true;
}

static bool return_target(struct call *call, const struct load *load, const struct target *target,
                          struct error *err)
{
    return target_require(target, err) &&
           (load->existence_only || return_document(call, &target->found.pointer, load->form, err));
}

static bool attempt_load(struct call *call, struct arena *scratch, void *context, struct error *err)
{
    const struct load *load = context;
    struct target target = {load->identifier, load->kind};
    return target_look_up(call, scratch, &target, err) && return_target(call, load, &target, err);
}

bool catalog_load(struct call *call, const struct load *load, const struct lookup *found, struct error *err)
{
    if (call->is_confirmed) {
        const struct target target = {load->identifier, load->kind, *found};
        if (authorise_target(call, &target, err) && call_adopt_warehouse(call, found, err) &&
            return_target(call, load, &target, err))
            return true;
        if (err->kind != ERR_RACE_LOST)
            return false;
    }
    return call_retry(call, attempt_load, (void *)load, err);
}

static bool attempt_load_by_id(struct call *call, struct arena *scratch, void *id, struct error *err)
{
    struct pointer pointer;
    if (!db_find_relation(call->db, scratch, id, &pointer, err))
        return false;
    if (!uuid_is_set(&pointer.id))
        return fail(err, ERR_NOT_FOUND, "The table or view is no longer known");
    if (pointer.is_dropped)
        call->rights = 0; /* its grants can no longer be revoked, so they must open no storage */
    return return_document(call, &pointer, FORM_PLAIN, err);
}

bool catalog_load_by_id(struct call *call, const char *id, struct error *err)
{
    return authorise_read_by_id(call, id, err) && call_retry(call, attempt_load_by_id, (void *)id, err);
}

bool catalog_begin_warm_load(struct call *call, const struct load *load, struct pending_lookup *pending,
                             struct error *err)
{
    pending->lookup = target_question(call, call->arena, &(struct target){load->identifier, load->kind});
    return batcher_submit(call->catalog->batcher, pending, err);
}

bool catalog_finish_warm_load(struct call *call, const struct load *load, const struct lookup *found,
                              bool *finished, struct error *err)
{
    *finished = false;
    const struct target target = {load->identifier, load->kind, *found};
    if (!call_confirm_by(call, &found->access_revision) || !authorise_target_quickly(call, &target) ||
        !call_adopt_held_warehouse(call, found))
        return true;
    if (!target_require(&target, err))
        return false;
    if (load->existence_only) {
        *finished = true;
        return true;
    }
    if (load->kind == RELATION_TABLE && call_may_delegate(call))
        return true;

    SCOPED(document_release) struct document *document = cache_find(call->catalog->cache, &found->pointer);
    *finished = document && document_has_form(document, load->form) && !storage_has_lost(&document->file);
    tally_add(&call->catalog->metrics.metadata_cache.hits, *finished);
    if (*finished)
        call_return_document(call, document);
    return true;
}
