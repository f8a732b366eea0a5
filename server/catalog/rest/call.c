#include "catalog/rest/call.h"

#include "catalog/commit/commit.h"

void call_begin(struct call *call, struct catalog *catalog, struct arena *arena)
{
    *call = (struct call){env_begin(catalog, arena), {&call->env}};
}

void call_begin_own(struct call *call, struct catalog *catalog, struct arena *arena)
{
    *call = (struct call){env_begin_own(catalog, arena), actor_own(&call->env)};
}

void call_end(struct call *call)
{
    document_release(TAKE(call->result.document));
    env_end(&call->env);
}

void call_return_document(struct call *call, struct document *document)
{
    struct document *previous = call->result.document;
    call->result.document = document_retain(document);
    document_release(previous);
}

bool call_commit(struct call *call, struct proposal *proposal, struct error *err)
{
    if (!commit_one(proposal, err))
        return false;
    call_return_document(call, proposal->outcome);
    proposal_end(proposal);
    return true;
}

struct retry {
    call_attempt *attempt;
    void *context;
};

static bool attempt_for_call(struct actor *actor, struct arena *scratch, void *context, struct error *err)
{
    const struct retry *retry = context;
    return retry->attempt(CONTAINER_OF(actor, struct call, actor), scratch, retry->context, err);
}

bool call_retry(struct call *call, call_attempt *attempt, void *context, struct error *err)
{
    return actor_retry(&call->actor, attempt_for_call, &(struct retry){attempt, context}, err);
}
