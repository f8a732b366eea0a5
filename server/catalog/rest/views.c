#include "catalog/rest/views.h"

#include "catalog/commit/proposal.h"

bool catalog_create_view(struct call *call, const struct namespace_name *namespace, const json_t *request,
                         struct error *err)
{
    struct proposal proposal = {&call->actor,
                                {.kind = RELATION_VIEW, .needs_on_namespace = call->actor.needs},
                                PROPOSE_NEW_VIEW,
                                .creation = request};
    return identifier_in_namespace(namespace, request, "view", &proposal.target.identifier, err) &&
           call_commit(call, &proposal, err);
}

bool catalog_replace_view(struct call *call, const struct identifier *identifier, const json_t *request,
                          struct error *err)
{
    struct proposal proposal = {&call->actor,
                                {*identifier, RELATION_VIEW},
                                PROPOSE_VIEW_UPDATES,
                                .view_updates = view_commit_parse(call->env.arena, request, err)};
    return proposal.view_updates && target_read_expectation(&proposal.target, request, err) &&
           call_commit(call, &proposal, err);
}
