#include "db/grantees.h"

#include "db/pool.h"
#include "db/values.h"

static const char *const kind_names[] = {
    [GRANTEE_PRINCIPAL] = "principal", [GRANTEE_EXTERNAL] = "external", [GRANTEE_ROLE] = "role"};

STATEMENT(find_grantee, "SELECT id, kind FROM grantees WHERE name = $1");

// clang-format off
#define DESCRIBE(plural, condition, related, own_side, other_side)                                        \
    "SELECT json_build_object('" plural "', array(SELECT json_build_object('name', name,"                 \
    " '" related "', array(SELECT other.name FROM memberships JOIN grantees AS other"                     \
    "  ON other.id = " other_side " WHERE " own_side " = grantees.id ORDER BY other.name),"               \
    " 'created-at', " ISO_TIME("created_at") ") FROM grantees WHERE " condition " ORDER BY name))"
// clang-format on
STATEMENT(describe_principals, DESCRIBE("principals", "kind <> 'role'", "roles", "member_id", "role_id"));
STATEMENT(describe_roles, DESCRIBE("roles", "kind = 'role'", "members", "role_id", "member_id"));

STATEMENT(insert_grantee, "INSERT INTO grantees (id, name, kind, secret_hash) VALUES ($1, $2, $3, $4)");
STATEMENT(set_secret, ON_EXACTLY_ONE_ROW("UPDATE grantees SET secret_hash = $2 WHERE id = $1"));
STATEMENT(delete_grantee, ON_EXACTLY_ONE_ROW("DELETE FROM grantees WHERE id = $1"));
STATEMENT(forget_outcomes, "DELETE FROM idempotency WHERE principal = $1");
STATEMENT(forget_staged_creates, "DELETE FROM staged_creates WHERE principal = $1");

STATEMENT(insert_membership,
          "INSERT INTO memberships (role_id, member_id) VALUES ($1, $2) ON CONFLICT DO NOTHING");
STATEMENT(delete_membership, "DELETE FROM memberships WHERE role_id = $1 AND member_id = $2");

bool db_find_grantee(struct db *db, struct arena *arena, const char *name, struct grantee *grantee,
                     struct error *err)
{
    const PGresult *rows = db_query(db, arena, &QUERY(find_grantee, name), err);
    if (!rows)
        return false;
    *grantee = (struct grantee){.name = name};
    if (!PQntuples(rows))
        return true;
    grantee->id = cell_uuid(rows, 0, 0);
    while (grantee->kind < GRANTEE_ROLE && !text_equals(kind_names[grantee->kind], cell_text(rows, 0, 1)))
        grantee->kind++;
    return true;
}

const char *db_describe_principals(struct db *db, struct arena *arena, struct error *err)
{
    return only_cell(db_query(db, arena, &(struct query){&describe_principals}, err));
}

const char *db_describe_roles(struct db *db, struct arena *arena, struct error *err)
{
    return only_cell(db_query(db, arena, &(struct query){&describe_roles}, err));
}

void change_create_grantee(struct change *change, const struct grantee *grantee, const char *secret_hash)
{
    const char *action = grantee->kind == GRANTEE_ROLE ? "create-role" : "create-principal";
    change_add_history(change, &(struct history_entry){action, .name = grantee->name});
    change_add(change, &QUERY(insert_grantee, grantee->id.text, grantee->name, kind_names[grantee->kind],
                              secret_hash));
}

void change_set_secret(struct change *change, const struct grantee *principal, const char *secret_hash)
{
    change_add_history(change, &(struct history_entry){"rotate-secret", .name = principal->name});
    change_add(change, &QUERY(set_secret, principal->id.text, secret_hash));
}

void change_delete_grantee(struct change *change, const struct grantee *grantee)
{
    const char *action = grantee->kind == GRANTEE_ROLE ? "delete-role" : "delete-principal";
    change_add_history(change, &(struct history_entry){action, .name = grantee->name});
    change_add(change, &QUERY(forget_outcomes, grantee->name));
    change_add(change, &QUERY(forget_staged_creates, grantee->name));
    change_add(change, &QUERY(delete_grantee, grantee->id.text));
}

void change_set_membership(struct change *change, const struct grantee *role, const struct grantee *member,
                           bool is_member)
{
    change_add_history(change, &(struct history_entry){is_member ? "assign-role" : "unassign-role",
                                                       .name = role->name,
                                                       .detail = DETAIL(change, "member", member->name)});
    const struct statement *statement = is_member ? &insert_membership : &delete_membership;
    change_add(change, &QUERY(*statement, role->id.text, member->id.text));
}
