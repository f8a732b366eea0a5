#include "catalog/commit/new_claims.h"

#include "catalog/commit/prior_files.h"
#include "catalog/warehouse.h"

static bool names_place(const struct place *places, size_t count, const char *text)
{
    for (size_t i = 0; i < count; i++)
        if (text_equals(places[i].text, text))
            return true;
    return false;
}

struct claims claims_start(const struct actor *actor, const struct target *target,
                           const struct uuid *relation_id)
{
    return (struct claims){.claimant = {&target->found, actor->principal, actor->session->grantees,
                                        relation_id ? *relation_id : (struct uuid){""}}};
}

/*
 * Where a local path leads, or why it leads nowhere, is told only to a caller who could claim it. So if the
 * path as it is spelt would be refused, that becomes the error. Returns false.
 */
static bool prefer_refusal_as_spelt(struct env *env, struct arena *scratch, const struct claimant *claimant,
                                    const char *text, struct error *err)
{
    struct error refusal;
    const char *key =
        claimant->grantees ? warehouse_key_as_spelt(env->warehouse, scratch, text, &refusal) : NULL;
    if (key && !db_check_claim(env->db, scratch, claimant, key, &refusal))
        *err = refusal;
    return false;
}

static bool is_covered(const struct claims *claims, const struct location *location)
{
    for (size_t i = 0; i < claims->count; i++)
        if (location_contains(&claims->locations[i], location))
            return true;
    return false;
}

bool claims_add(struct actor *actor, struct arena *scratch, struct claims *claims, const char *text,
                struct error *err)
{
    struct location location;
    if (!warehouse_check_location(actor->env->warehouse, scratch, text, &location, err))
        return prefer_refusal_as_spelt(actor->env, scratch, &claims->claimant, text, err);
    if (is_covered(claims, &location))
        return true;
    if (!db_check_claim(actor->env->db, scratch, &claims->claimant, location.key, err))
        return prefer_refusal_as_spelt(actor->env, scratch, &claims->claimant, text, err);
    claims->locations[claims->count++] = location;
    bool is_made_up = claims->made_up_location && text_equals(text, claims->made_up_location);
    return is_made_up || prior_files_check(actor, scratch, &claims->claimant, &location, claims->next,
                                           &claims->asked_at_us, err);
}

bool claims_check_may_read(struct actor *actor, struct arena *scratch, const struct claimant *claimant,
                           const char *text, struct error *err)
{
    struct location file, folder;
    int64_t asked_at_us = 0;
    if (!claimant->grantees)
        return true;
    if (!warehouse_check_location(actor->env->warehouse, scratch, text, &file, err) ||
        !db_check_claim(actor->env->db, scratch, claimant, file.key, err))
        return prefer_refusal_as_spelt(actor->env, scratch, claimant, text, err);
    return location_parent(scratch, &file, &folder, err) &&
           prior_files_check(actor, scratch, claimant, &folder, NULL, &asked_at_us, err);
}

bool claims_prepare(struct actor *actor, struct arena *scratch, const struct target *target,
                    const struct uuid *relation_id, const struct document *next, const struct document *base,
                    struct claims *claims, struct error *err)
{
    *claims = claims_start(actor, target, relation_id);
    claims->next = next;
    claims->made_up_location = target->made_up_location;
    if (next->uuid)
        uuid_parse(next->uuid, &claims->claimant.table_uuid);

    struct place places[MAX_PLACES], claimed[MAX_PLACES];
    size_t count = places_of(next, places), claimed_count = base ? places_of(base, claimed) : 0;
    for (size_t i = 0; i < count; i++)
        if (!names_place(claimed, claimed_count, places[i].text) &&
            !claims_add(actor, scratch, claims, places[i].text, err))
            return fail_within(err, "%s", places[i].source);
    return true;
}

void change_make_claims(struct change *change, const struct claims *claims)
{
    for (size_t i = 0; i < claims->count; i++) {
        if (claims->asked_at_us)
            change_expect_no_release(change, claims->locations[i].key, claims->asked_at_us);
        change_claim(change, &claims->claimant, claims->locations[i].key);
    }
}
