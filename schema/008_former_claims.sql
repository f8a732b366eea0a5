-- Whose files lie in a location that nothing claims, and who may lift protection.

-- Whether the holders manage a namespace, or with an empty path the warehouse. NULL holders are an administrator.
CREATE FUNCTION manages(holders uuid[], warehouse uuid, path text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN holders IS NULL
        OR EXISTS (SELECT FROM grants WHERE grantee_id = ANY (holders) AND warehouse_id = warehouse
                                        AND relation_id IS NULL AND privilege = 'manage'
                                        AND (namespace IS NULL OR is_within(path, namespace)));
END $$;

-- Former claims

ALTER TABLE staged_creates ADD COLUMN began_at timestamptz NOT NULL DEFAULT now();

-- The last relation that claimed each location, and the staged creates that did. Their files can lie there long after
-- their own rows have gone.
CREATE TABLE former_claims (
    location_key text COLLATE "C" NOT NULL,
    began_at     timestamptz NOT NULL, -- -infinity for a relation, which takes over all that lay there
    ended_at     timestamptz NOT NULL,
    warehouse_id uuid NOT NULL REFERENCES warehouses ON DELETE CASCADE,
    namespace    text COLLATE "C" NOT NULL,
    name         text COLLATE "C" NOT NULL,
    dropped_at   timestamptz NOT NULL,
    relation_id  uuid, -- this and the next are NULL for a staged create
    kind         text,
    managers     uuid[] NOT NULL, -- by a grant on the relation itself, or as the principal that staged it
    PRIMARY KEY (location_key, began_at)
);
CREATE INDEX former_claims_by_name ON former_claims (warehouse_id, namespace, name);
CREATE INDEX former_claims_by_relation ON former_claims (relation_id);

CREATE FUNCTION record_former_claim(former former_claims) RETURNS void LANGUAGE sql AS $$
    INSERT INTO former_claims SELECT (former).*
    ON CONFLICT (location_key, began_at) DO UPDATE
    SET (ended_at, warehouse_id, namespace, name, dropped_at, relation_id, kind, managers)
        = (excluded.ended_at, excluded.warehouse_id, excluded.namespace, excluded.name, excluded.dropped_at,
           excluded.relation_id, excluded.kind, excluded.managers)
$$;

CREATE FUNCTION remember_released_claim() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM record_former_claim((OLD.location_key, '-infinity'::timestamptz, now(), warehouse_id, dropped_from, name,
                                 dropped_at, id, kind,
                                 array(SELECT grantee_id FROM grants
                                       WHERE relation_id = OLD.relation_id AND privilege = 'manage')))
    FROM relations WHERE id = OLD.relation_id AND dropped_at IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER remember_released_claim AFTER DELETE ON claims
    FOR EACH ROW WHEN (OLD.relation_id IS NOT NULL) EXECUTE FUNCTION remember_released_claim();

-- Runs before the cascade removes the claims. Those that a commit has adopted are no longer the staged create's.
CREATE FUNCTION remember_staged_claims() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    ended_at timestamptz := least(OLD.expires_at, now());
BEGIN
    PERFORM record_former_claim((location_key, OLD.began_at, ended_at, OLD.warehouse_id, OLD.namespace, OLD.name,
                                 ended_at, NULL, NULL, array(SELECT id FROM grantees WHERE name = OLD.principal)))
    FROM claims WHERE staged_uuid = OLD.table_uuid AND EXISTS (SELECT FROM warehouses WHERE id = OLD.warehouse_id);
    RETURN OLD;
END $$;
CREATE TRIGGER remember_staged_claims BEFORE DELETE ON staged_creates
    FOR EACH ROW EXECUTE FUNCTION remember_staged_claims();

CREATE FUNCTION adopt_staged_claims(asker claimant) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM FROM staged_creates
    WHERE table_uuid = asker.table_uuid AND warehouse_id = asker.warehouse_id AND principal = asker.principal
      AND namespace = asker.namespace AND expires_at > now() FOR UPDATE;
    IF FOUND THEN
        UPDATE claims SET relation_id = asker.relation_id, staged_uuid = NULL WHERE staged_uuid = asker.table_uuid;
        DELETE FROM staged_creates WHERE table_uuid = asker.table_uuid;
    END IF;
END $$;

CREATE FUNCTION overlapping_former_claims(key text) RETURNS SETOF former_claims LANGUAGE sql STABLE AS $$
    SELECT * FROM former_claims WHERE location_key = ANY (enclosing_keys(key))
    UNION ALL
    SELECT * FROM former_claims WHERE location_key >= key AND location_key < key_after(key)
$$;

-- What a dropped relation would inherit, and manage for those who held it.
CREATE FUNCTION privileges_on_former(former former_claims, holders uuid[]) RETURNS text[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    owner relations;
BEGIN
    owner.warehouse_id := former.warehouse_id;
    owner.dropped_from := former.namespace;
    owner.dropped_at := former.dropped_at;
    RETURN privileges_on(owner, holders) || CASE WHEN former.managers && holders THEN '{manage}'::text[] END;
END $$;

-- What was put in a location after its claim had ended is not the owner's. The margin is for the store's clock.
CREATE FUNCTION last_write_of(former former_claims) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT former.ended_at + interval '15 minutes'
$$;

-- A staged create has no grant that could be revoked, so it must not take over the files of an earlier relation. This
-- is the time from which files are the staged create's own, or NULL if no relation came before it.
CREATE FUNCTION first_write_of_stage(key text, staged_at timestamptz) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT max(least(staged_at, last_write_of(former))) FROM overlapping_former_claims(key) AS former
    WHERE relation_id IS NOT NULL AND ended_at <= staged_at
$$;

-- Which of the files in a location a claim may give the asker. A row covers the files under its prefix, except those
-- from before `written_from`. The first that covers a file decides: the file is the asker's if it was written by
-- `written_by`, and never if that is NULL.
CREATE FUNCTION rights_to_files(key text, asker claimant)
RETURNS TABLE (prefix text, written_by timestamptz, written_from timestamptz) LANGUAGE plpgsql STABLE AS $$
DECLARE
    -- Files of which there is no record belong to whoever manages the warehouse that they lie in.
    ground uuid := coalesce((SELECT id FROM warehouses WHERE location_key = ANY (enclosing_keys(key) || key)
                             ORDER BY location_key DESC LIMIT 1), asker.warehouse_id);
    owns_ground boolean := manages(asker.grantees, ground, '');
BEGIN
    RETURN QUERY
    SELECT claim.location_key::text COLLATE "default", CASE WHEN claim.relation_id = asker.relation_id
        OR EXISTS (SELECT FROM relations WHERE id = claim.relation_id AND gives_way(relations, asker))
        OR EXISTS (SELECT FROM staged_creates WHERE table_uuid = claim.staged_uuid
                   AND (principal = asker.principal OR manages(asker.grantees, warehouse_id, '')))
        THEN 'infinity'::timestamptz END,
        (SELECT first_write_of_stage(claim.location_key, began_at) FROM staged_creates
         WHERE table_uuid = claim.staged_uuid)
    FROM overlapping_claims(key) AS claim;

    RETURN QUERY
    SELECT former.location_key::text COLLATE "default", CASE
        WHEN NOT 'manage' = ANY (privileges_on_former(former, asker.grantees)) THEN NULL
        WHEN owns_ground THEN 'infinity'
        ELSE last_write_of(former) END,
        first_write_of_stage(former.location_key, former.began_at)
    FROM overlapping_former_claims(key) AS former ORDER BY former.ended_at DESC;

    RETURN QUERY SELECT '', 'infinity'::timestamptz, NULL::timestamptz WHERE owns_ground;
END $$;

-- A table that came and went since storage was asked may have left files that the answer did not show.
CREATE FUNCTION expect_no_release_since(key text, asked_at timestamptz) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_location(key);
    PERFORM expect_one(0) FROM overlapping_former_claims(key) WHERE ended_at >= asked_at AND ended_at <> now();
END $$;

-- Whatever was put into a namespace inside a claim would be handed to that claim's owner.
CREATE FUNCTION is_claimed(key text) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM claims WHERE location_key = ANY (enclosing_keys(key) || key))
$$;

CREATE FUNCTION keep_namespaces_unclaimed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM lock_location(NEW.location_key);
    IF is_claimed(NEW.location_key) THEN
        PERFORM expect_one(0);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER keep_new_namespaces_unclaimed AFTER INSERT ON namespaces
    FOR EACH ROW EXECUTE FUNCTION keep_namespaces_unclaimed();
CREATE TRIGGER keep_moved_namespaces_unclaimed AFTER UPDATE OF location_key ON namespaces
    FOR EACH ROW WHEN (OLD.location_key <> NEW.location_key) EXECUTE FUNCTION keep_namespaces_unclaimed();

-- Grants on dropped relations

CREATE INDEX relations_by_last_name ON relations (warehouse_id, dropped_from, name) WHERE dropped_at IS NOT NULL;

-- A grant of manage outlasts its relation's row, as the right to the files that it left.
CREATE VIEW lasting_grants AS
    SELECT relation_id, grantee_id, privilege FROM grants
    UNION
    SELECT relation_id, grantee_id, 'manage' FROM former_claims, unnest(managers) AS grantee_id;

-- The version rises, so that an undrop or purge which rests on the grant is authorised again.
CREATE FUNCTION revoke_on_dropped(relation uuid, holder uuid, revoked text) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    is_back boolean;
BEGIN
    UPDATE relations SET version = version + 1 WHERE id = relation RETURNING dropped_at IS NULL INTO is_back;
    IF is_back THEN
        PERFORM expect_one(0);
    END IF;
    DELETE FROM grants WHERE relation_id = relation AND grantee_id = holder AND privilege = revoked;
    UPDATE former_claims SET managers = array_remove(managers, holder)
    WHERE relation_id = relation AND revoked = 'manage';
END $$;

-- Protection

-- A setting of protection is as strong as whoever made it. Its authority is the outermost thing around its object that
-- they managed: a namespace's path, empty for the warehouse, or NULL for no more than the relation itself.
ALTER TABLE policies ADD COLUMN authority text COLLATE "C";

CREATE FUNCTION authority_over(holders uuid[], warehouse uuid, path text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT CASE WHEN holders IS NULL THEN '' ELSE (
        SELECT min(coalesce(namespace, '')) FROM grants
        WHERE grantee_id = ANY (holders) AND warehouse_id = warehouse AND relation_id IS NULL AND privilege = 'manage'
          AND (namespace IS NULL OR is_within(path, namespace))) END
$$;

CREATE FUNCTION is_as_strong(authority text, other text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT other IS NULL OR coalesce(authority = '' OR is_within(other, authority), false)
$$;

-- The settings that protect an object, nearest first: each that is on, unless a nearer one as strong is off.
CREATE FUNCTION protections(warehouse uuid, path text, relation uuid) RETURNS SETOF policies
LANGUAGE plpgsql STABLE AS $$
DECLARE
    levels text[] := string_to_array(coalesce(path, ''), chr(31));
    around text[] := array(SELECT array_to_string(levels[1:depth], chr(31))
                           FROM generate_series(0, cardinality(levels)) AS depth);
    exemptions text[] := '{}';
    policy policies;
BEGIN
    FOR policy IN SELECT * FROM (
        SELECT * FROM policies WHERE relation_id = relation AND setting = 'protect'
        UNION ALL
        SELECT * FROM policies WHERE warehouse_id = warehouse AND relation_id IS NULL AND setting = 'protect'
                                 AND coalesce(namespace, '') = ANY (around)) AS settings
        ORDER BY relation_id IS NULL, namespace DESC NULLS LAST
    LOOP
        IF policy.value = 0 THEN
            exemptions := array_append(exemptions, policy.authority);
        ELSIF NOT EXISTS (SELECT FROM unnest(exemptions) AS exemption
                          WHERE is_as_strong(exemption, policy.authority)) THEN
            RETURN NEXT policy;
        END IF;
    END LOOP;
END $$;

-- The setting that decides, which for protection need not be the nearest.
CREATE FUNCTION deciding_policy(wanted text, warehouse uuid, path text, relation uuid) RETURNS policies
LANGUAGE sql STABLE AS $$
    SELECT coalesce((SELECT policy FROM protections(warehouse, path, relation) AS policy
                     WHERE wanted = 'protect' LIMIT 1),
                    governing_policy(wanted, warehouse, path, relation))
$$;

CREATE OR REPLACE FUNCTION refuse_if_protected(warehouse uuid, path text, relation uuid, relation_name text)
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM protections(warehouse, path, relation)) THEN
        RAISE '% is protected from drops; see `growler policy show`',
            concat_ws('.', replace(path, chr(31), '.'), relation_name) USING ERRCODE = 'GR004';
    END IF;
END $$;

-- `deed` begins the message, as in "Cannot overwrite it".
CREATE FUNCTION require_right_to_lift(protection policies, holders uuid[], deed text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    IF protection.authority IS NOT NULL AND NOT manages(holders, protection.warehouse_id, protection.authority) THEN
        RAISE '%: it is protected from drops, and only whoever manages the % may lift that', deed,
            coalesce('namespace ' || replace(nullif(protection.authority, ''), chr(31), '.'), 'warehouse')
            USING ERRCODE = 'GR004';
    END IF;
END $$;

-- `wanted` is 1 for on, 0 for off, and NULL to inherit.
CREATE FUNCTION set_protection(warehouse uuid, path text, relation uuid, wanted bigint, holders uuid[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    deed CONSTANT text := 'Cannot lift the protection';
    strength text := authority_over(holders, warehouse, path);
    earlier policies;
BEGIN
    IF relation IS NULL THEN
        DELETE FROM policies WHERE warehouse_id = warehouse AND relation_id IS NULL AND setting = 'protect'
                               AND coalesce(namespace, '') = coalesce(path, '') RETURNING * INTO earlier;
    ELSE
        DELETE FROM policies WHERE relation_id = relation AND setting = 'protect' RETURNING * INTO earlier;
    END IF;

    IF earlier.value = wanted AND NOT is_as_strong(strength, earlier.authority) THEN
        strength := earlier.authority; -- repeating a setting does not weaken it
    ELSIF earlier.value > 0 THEN
        PERFORM require_right_to_lift(earlier, holders, deed);
    END IF;
    INSERT INTO policies (warehouse_id, namespace, relation_id, setting, value, authority)
    SELECT warehouse, CASE WHEN relation IS NULL THEN path END, relation, 'protect', wanted, strength
    WHERE wanted IS NOT NULL;

    PERFORM require_right_to_lift(policy, holders, deed) FROM protections(warehouse, path, relation) AS policy
    WHERE wanted = 0;
END $$;

-- A rename lifts each protection for which the destination has none as strong.
CREATE FUNCTION keep_protection(warehouse uuid, source text, destination text, relation uuid, holders uuid[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM require_right_to_lift(policy, holders, 'Cannot move it to that namespace')
    FROM protections(warehouse, source, relation) AS policy
    WHERE NOT EXISTS (SELECT FROM protections(warehouse, destination, relation) AS there
                      WHERE is_as_strong(there.authority, policy.authority));
END $$;

-- An existing setting gets the authority that its author has now, if the history still says who that was. Otherwise it
-- gets that of its object, which its author must have managed.
UPDATE policies SET authority = CASE WHEN relation_id IS NULL THEN coalesce(namespace, '') END
WHERE setting = 'protect';
WITH authors AS (
    SELECT DISTINCT ON (policy.id) policy.id, change.principal, change.namespace
    FROM policies AS policy
    JOIN history AS change ON change.warehouse_id = policy.warehouse_id
     AND coalesce(change.relation_id::text, change.namespace, '')
       = coalesce(policy.relation_id::text, policy.namespace, '')
    WHERE policy.setting = 'protect' AND change.action = 'set-policy' AND change.detail ? 'protected'
    ORDER BY policy.id, change.at DESC
), signed_in AS (
    SELECT authors.*, array(SELECT id FROM grantees WHERE name = principal
                            UNION ALL
                            SELECT role_id FROM memberships JOIN grantees ON id = member_id
                            WHERE name = principal) AS holders
    FROM authors
)
UPDATE policies SET authority = CASE
    WHEN principal = 'anonymous' OR (SELECT id FROM grantees WHERE name = 'catalog-admin') = ANY (holders) THEN ''
    ELSE coalesce(authority_over(holders, warehouse_id, signed_in.namespace), authority) END
FROM signed_in WHERE signed_in.id = policies.id;
-- In a catalog that has never had a principal, everyone was an administrator.
UPDATE policies SET authority = '' WHERE setting = 'protect' AND (SELECT revision IS NULL FROM access);
