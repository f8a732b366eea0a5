/* The functions that the route table names. Each decodes its request and calls the catalog. */
#pragma once

#include "http/request.h"

typedef bool handler(struct request *request, struct error *err);
typedef bool load_describer(struct request *request, struct load *load, struct error *err);

/* handle_relations.c */
load_describer describe_load_table, describe_table_exists, describe_load_view, describe_view_exists;
handler handle_create_table, handle_update_table, handle_commit_transaction, handle_report_metrics;
handler handle_register_table, handle_unregister_table, handle_rename_table, handle_drop_table;
handler handle_load_credentials, handle_sign_request;
handler handle_create_view, handle_replace_view, handle_register_view, handle_rename_view, handle_drop_view;

/* handle_listings.c */
handler handle_list_namespaces, handle_list_tables, handle_list_views, handle_list_functions;
handler handle_list_history, handle_list_events, handle_list_dropped, handle_list_jobs;

/* handle_plans.c */
handler handle_plan_scan, handle_fetch_plan, handle_cancel_plan, handle_fetch_scan_tasks;

/* handle_upkeep.c */
handler handle_undrop, handle_purge, handle_show_policy, handle_set_policy, handle_expire, handle_clean;
handler handle_load_files, handle_infer_schema, handle_count_rows;
handler handle_show_job, handle_resume_jobs;

/* handle_namespaces.c */
handler handle_create_namespace, handle_load_namespace, handle_namespace_exists, handle_update_namespace;
handler handle_drop_namespace;

/* handle_functions.c */
handler handle_load_function, handle_put_function, handle_delete_function;

/* handle_warehouses.c */
handler handle_create_warehouse, handle_list_warehouses, handle_show_warehouse, handle_update_warehouse;
handler handle_delete_warehouse;

/* handle_access.c */
handler handle_create_principal, handle_list_principals, handle_rotate_secret, handle_delete_principal;
handler handle_create_role, handle_list_roles, handle_delete_role, handle_assign_role, handle_unassign_role;
handler handle_grant, handle_revoke, handle_list_grants;

/* handle_tokens.c */
handler handle_get_token;

/* handle_console.c */
handler handle_get_console;

/* metrics.c */
handler handle_get_metrics;

/* handle_service.c */
handler handle_get_config, handle_check_live, handle_check_ready;
