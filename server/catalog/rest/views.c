#include "catalog/rest/views.h"

#include "catalog/commit/commit.h"
#include "iceberg/view/view_commit.h"

static bool propose_create(struct call *call, struct arena *scratch, struct participant *participant,
                           struct error *err)
{
    const json_t *request = participant->request;
    struct stamp stamp = participant_stamp(participant);
    const char *location;
    return participant_place_anew(call, scratch, participant, request, &location, err) &&
           document_hold_view(participant->next,
                              view_create(participant->next->arena, scratch, request, location, &stamp, err));
}

bool catalog_create_view(struct call *call, const struct namespace_name *namespace, const json_t *request,
                         struct error *err)
{
    struct participant participant = {.target = {.kind = RELATION_VIEW, .needs_on_namespace = call->needs},
                                      .propose = propose_create,
                                      .request = request};
    return identifier_in_namespace(namespace, request, "view", &participant.target.identifier, err) &&
           commit_one(call, &participant, err);
}

static bool propose_updates(struct call *call, struct arena *scratch, struct participant *participant,
                            struct error *err)
{
    if (!participant_load_base(call, scratch, participant, err) ||
        !target_check_expectation(&participant->target, err))
        return false;
    struct stamp stamp = participant_stamp(participant);
    const struct view_metadata *base = participant->base->view;
    const struct view_metadata *next =
        view_commit_apply(participant->next->arena, scratch, participant->request, base, &stamp, err);
    return next && (next == base || document_hold_view(participant->next, next));
}

bool catalog_replace_view(struct call *call, const struct identifier *identifier, const json_t *request,
                          struct error *err)
{
    struct participant participant = {.target = {*identifier, RELATION_VIEW},
                                      .propose = propose_updates,
                                      .request = view_commit_parse(call->arena, request, err)};
    return participant.request && target_read_expectation(&participant.target, request, err) &&
           commit_one(call, &participant, err);
}
