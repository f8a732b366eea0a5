#include "catalog/rest/load.h"

#include "catalog/access/access.h"
#include "catalog/cache.h"
#include "catalog/files/documents.h"
#include "catalog/files/metadata_files.h"
#include "catalog/rest/delegation.h"
#include "catalog/shared.h"
#include "catalog/warehouse.h"

struct search {
    struct target target;
    struct document *found;
};

static bool attempt_search(struct actor *actor, struct arena *scratch, void *context, struct error *err)
{
    struct search *search = context;
    return target_look_up(actor, scratch, &search->target, err) && target_require(&search->target, err) &&
           (search->found = document_for_pointer(actor->env, &search->target.found.pointer, err));
}

struct document *document_for_table(struct actor *actor, const struct identifier *identifier,
                                    struct error *err)
{
    struct search search = {{*identifier, RELATION_TABLE}};
    return actor_retry(actor, attempt_search, &search, err) ? search.found : NULL;
}

static bool return_document(struct call *call, const struct pointer *pointer, enum form form,
                            struct error *err)
{
    SCOPED(document_release) struct document *document = document_for_pointer(&call->env, pointer, err);
    /* A client that is handed a location may open it, so the cache must not hide that the file is gone. */
    if (document && storage_has_lost(&document->file)) {
        document_release(document);
        document = document_read_afresh(&call->env, pointer, err);
    }
    if (!document)
        return false;

    if (!document_has_form(document, form)) {
        if (!document_make_form(document, form, err))
            return false;
        cache_keep(call->env.catalog->cache, document);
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
    return target_look_up(&call->actor, scratch, &target, err) && return_target(call, load, &target, err);
}

bool catalog_load(struct call *call, const struct load *load, const struct lookup *found, struct error *err)
{
    if (call->actor.is_confirmed) {
        const struct target target = {load->identifier, load->kind, *found};
        if (authorise_target(&call->actor, &target, err) && env_adopt_warehouse(&call->env, found, err) &&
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
    if (!db_find_relation(call->env.db, scratch, id, &pointer, err))
        return false;
    if (!uuid_is_set(&pointer.id))
        return fail(err, ERR_NOT_FOUND, "The table or view is no longer known");
    if (pointer.is_dropped)
        call->actor.rights = 0; /* a dropped table gets no storage access */
    return return_document(call, &pointer, FORM_PLAIN, err);
}

bool catalog_load_by_id(struct call *call, const char *id, struct error *err)
{
    return authorise_read_by_id(&call->actor, id, err) &&
           call_retry(call, attempt_load_by_id, (void *)id, err);
}

bool catalog_begin_warm_load(struct actor *actor, const struct load *load, struct pending_lookup *pending,
                             struct error *err)
{
    pending->lookup =
        target_question(actor, actor->env->arena, &(struct target){load->identifier, load->kind});
    return batcher_submit(actor->env->catalog->batcher, pending, err);
}

bool catalog_finish_warm_load(struct call *call, const struct load *load, const struct lookup *found,
                              bool *finished, struct error *err)
{
    *finished = false;
    const struct target target = {load->identifier, load->kind, *found};
    if (!actor_confirm_by(&call->actor, &found->access_revision) ||
        !authorise_target_quickly(&call->actor, &target) || !env_adopt_held_warehouse(&call->env, found))
        return true;
    if (!target_require(&target, err))
        return false;
    if (load->existence_only) {
        *finished = true;
        return true;
    }
    if (load->kind == RELATION_TABLE && call_may_delegate(call))
        return true;

    SCOPED(document_release)
    struct document *document = cache_find(call->env.catalog->cache, &found->pointer);
    *finished = document && document_has_form(document, load->form) && !storage_has_lost(&document->file);
    tally_add(&call->env.catalog->metrics.metadata_cache.hits, *finished);
    if (*finished)
        call_return_document(call, document);
    return true;
}
