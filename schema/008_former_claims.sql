-- Whose files lie in a location that nothing claims, and who may lift protection.

-- Whether the holders manage a namespace, or with an empty path the warehouse. NULL holders are an administrator.
CREATE FUNCTION manages(holders uuid[], warehouse uuid, path text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN holders IS NULL
        OR EXISTS (SELECT FROM grants WHERE grantee_id = ANY (holders) AND warehouse_id = warehouse
                                        AND relation_id IS NULL AND privilege = 'manage'
                                        AND (namespace IS NULL OR is_within(path, namespace)));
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
        ELSIF NOT EXISTS (SELECT FROM unnest(exemptions) AS exemption WHERE is_as_strong(exemption, policy.authority)) THEN
            RETURN NEXT policy;
        END IF;
    END LOOP;
END $$;

-- The setting that decides, which for protection need not be the nearest.
CREATE FUNCTION deciding_policy(wanted text, warehouse uuid, path text, relation uuid) RETURNS policies
LANGUAGE sql STABLE AS $$
    SELECT coalesce((SELECT policy FROM protections(warehouse, path, relation) AS policy WHERE wanted = 'protect' LIMIT 1),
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
UPDATE policies SET authority = CASE WHEN relation_id IS NULL THEN coalesce(namespace, '') END WHERE setting = 'protect';
WITH authors AS (
    SELECT DISTINCT ON (policy.id) policy.id, change.principal, change.namespace
    FROM policies AS policy
    JOIN history AS change ON change.warehouse_id = policy.warehouse_id
     AND coalesce(change.relation_id::text, change.namespace, '') = coalesce(policy.relation_id::text, policy.namespace, '')
    WHERE policy.setting = 'protect' AND change.action = 'set-policy' AND change.detail ? 'protected'
    ORDER BY policy.id, change.at DESC
), signed_in AS (
    SELECT authors.*, array(SELECT id FROM grantees WHERE name = principal
                            UNION ALL
                            SELECT role_id FROM memberships JOIN grantees ON id = member_id WHERE name = principal) AS holders
    FROM authors
)
UPDATE policies SET authority = CASE
    WHEN principal = 'anonymous' OR (SELECT id FROM grantees WHERE name = 'catalog-admin') = ANY (holders) THEN ''
    ELSE coalesce(authority_over(holders, warehouse_id, signed_in.namespace), authority) END
FROM signed_in WHERE signed_in.id = policies.id;
-- In a catalog that has never had a principal, everyone was an administrator.
UPDATE policies SET authority = '' WHERE setting = 'protect' AND (SELECT revision IS NULL FROM access);
