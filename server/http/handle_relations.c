/* The routes of tables and views. */
#include "http/handlers.h"

#include "catalog/rest/delegation.h"
#include "catalog/rest/relations.h"
#include "catalog/rest/tables.h"
#include "catalog/rest/views.h"

static struct load load_of(const struct request *request, enum relation_kind kind)
{
    return (struct load){request->match.identifier, kind,
                         .form = request_accepts_gzip(request) ? FORM_GZIP : FORM_PLAIN};
}

bool describe_load_table(struct request *request, struct load *load, struct error *err)
{
    const char *snapshots;
    if (!request_parameter(request, "snapshots", &snapshots, err))
        return false;
    *load = load_of(request, RELATION_TABLE);
    if (snapshots && slice_is_nocase(slice_of(snapshots), "refs"))
        load->form |= FORM_REFS_ONLY;
    else if (snapshots && *snapshots && !slice_is_nocase(slice_of(snapshots), "all"))
        return fail(err, ERR_BAD_REQUEST, "'snapshots' must be all or refs, not '%s'", snapshots);
    return true;
}

bool describe_load_view(struct request *request, struct load *load, struct error *err)
{
    (void)err;
    *load = load_of(request, RELATION_VIEW);
    return true;
}

bool describe_table_exists(struct request *request, struct load *load, struct error *err)
{
    (void)err;
    *load = (struct load){request->match.identifier, RELATION_TABLE, .existence_only = true};
    return true;
}

bool describe_view_exists(struct request *request, struct load *load, struct error *err)
{
    (void)err;
    *load = (struct load){request->match.identifier, RELATION_VIEW, .existence_only = true};
    return true;
}

bool handle_create_table(struct request *request, struct error *err)
{
    const char *client = request_header(request, MHD_HTTP_HEADER_USER_AGENT);
    request->call.client.needs_folders_made = client && strcasestr(client, "duckdb");
    return catalog_create_table(&request->call, &request->match.identifier.namespace, request->json, err);
}

bool handle_update_table(struct request *request, struct error *err)
{
    return catalog_commit_table(&request->call, &request->match.identifier, request->json, err);
}

bool handle_commit_transaction(struct request *request, struct error *err)
{
    return catalog_commit_transaction(&request->call.actor, request->json, err);
}

bool handle_report_metrics(struct request *request, struct error *err)
{
    return catalog_report_metrics(&request->call.actor, &request->match.identifier, request->json, err);
}

bool handle_load_credentials(struct request *request, struct error *err)
{
    return catalog_load_credentials(&request->call, &request->match.identifier, err);
}

bool handle_sign_request(struct request *request, struct error *err)
{
    return catalog_sign(&request->call, &request->match.identifier, request->json, err);
}

bool handle_register_table(struct request *request, struct error *err)
{
    return catalog_register(&request->call, RELATION_TABLE, &request->match.identifier.namespace,
                            request->json, err);
}

bool handle_unregister_table(struct request *request, struct error *err)
{
    return catalog_drop(&request->call, RELATION_TABLE, &request->match.identifier, DROP_RELEASING_CLAIMS,
                        err);
}

bool handle_rename_table(struct request *request, struct error *err)
{
    return catalog_rename(&request->call.actor, RELATION_TABLE, request->json, err);
}

bool handle_drop_table(struct request *request, struct error *err)
{
    bool purge = false;
    return request_flag(request, "purgeRequested", &purge, err) &&
           catalog_drop(&request->call, RELATION_TABLE, &request->match.identifier,
                        purge ? DROP_TO_PURGE : DROP_KEEPING_FILES, err);
}

bool handle_create_view(struct request *request, struct error *err)
{
    return catalog_create_view(&request->call, &request->match.identifier.namespace, request->json, err);
}

bool handle_replace_view(struct request *request, struct error *err)
{
    return catalog_replace_view(&request->call, &request->match.identifier, request->json, err);
}

bool handle_register_view(struct request *request, struct error *err)
{
    return catalog_register(&request->call, RELATION_VIEW, &request->match.identifier.namespace,
                            request->json, err);
}

bool handle_rename_view(struct request *request, struct error *err)
{
    return catalog_rename(&request->call.actor, RELATION_VIEW, request->json, err);
}

bool handle_drop_view(struct request *request, struct error *err)
{
    return catalog_drop(&request->call, RELATION_VIEW, &request->match.identifier, DROP_KEEPING_FILES, err);
}
