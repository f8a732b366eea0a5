SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA growler;
CREATE TYPE growler.claimant AS (
	relation_id uuid,
	table_uuid uuid,
	warehouse_id uuid,
	namespace text,
	name text,
	principal text,
	grantees uuid[]
);
CREATE FUNCTION growler.cancel_purge() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE jobs SET state = 'cancelled', lease = NULL, finished_at = now(),
                    error = CASE WHEN NEW.dropped_at IS NULL THEN 'It was brought back'
                                 ELSE 'Another table or view took over its location' END
    WHERE relation_id = NEW.id AND kind = 'purge' AND finished_at IS NULL;
    RETURN NULL;
END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE growler.history (
    operation_id uuid NOT NULL,
    ordinal integer NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    xid xid8 DEFAULT pg_current_xact_id() NOT NULL,
    principal text NOT NULL,
    action text NOT NULL,
    warehouse_id uuid,
    namespace text,
    name text,
    relation_id uuid,
    old_location text,
    new_location text,
    detail jsonb,
    "position" bigint
);
CREATE FUNCTION growler.change_shows_to(change growler.history, holders uuid[]) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    subject relations;
    sufficient text[] := CASE
        WHEN change.action LIKE '%-namespace' THEN '{list,read,write,create,manage}'
        WHEN change.action SIMILAR TO '%-(table|view|function)' THEN '{read,write,manage}'
        WHEN change.action LIKE '%-load' THEN '{write,manage}'
        WHEN change.action SIMILAR TO 'grant|revoke|set-policy|%-(expire|clean|purge)' THEN '{manage}'
    END;
BEGIN
    SELECT * INTO subject FROM relations WHERE id = change.relation_id;
    -- Anything else counts as dropped at that moment, so a later namespace of the same name shows nothing of it.
    IF NOT FOUND THEN
        subject.warehouse_id := change.warehouse_id;
        subject.dropped_from := coalesce(change.detail->>'new-namespace', change.namespace);
        subject.dropped_at := change.at;
    END IF;
    RETURN coalesce(privileges_on(subject, holders) && sufficient, false);
END $$;
CREATE FUNCTION growler.check_location(key text, asker growler.claimant) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    obstacle record;
BEGIN
    IF asker.grantees IS NOT NULL THEN
        PERFORM confine_to_namespace(key, asker);
    END IF;
    PERFORM refuse_warehouse_roots(key);
    SELECT relation.id IS NULL AS is_staged,
           (relation.warehouse_id, relation.namespace, relation.name)
               = (asker.warehouse_id, asker.namespace, asker.name) AS has_taken_name
    INTO obstacle
    FROM overlapping_claims(key) AS claim
    LEFT JOIN LATERAL (SELECT *, gives_way(relations, asker) FROM relations WHERE id = claim.relation_id LIMIT 1)
        AS relation ON true
    WHERE CASE WHEN relation.id IS NULL
               THEN (SELECT NOT gives_way(staged, asker) FROM staged_creates AS staged
                     WHERE table_uuid = claim.staged_uuid)
               ELSE NOT relation.gives_way AND relation.id IS DISTINCT FROM asker.relation_id END
    LIMIT 1;
    IF NOT FOUND THEN
        RETURN;
    ELSIF obstacle.has_taken_name THEN
        -- A taken name is reported before a taken location, so the caller must look again.
        PERFORM expect_one(0);
    ELSIF obstacle.is_staged THEN
        PERFORM refuse_location(key, 'it overlaps the location of a table that is being created');
    END IF;
    PERFORM refuse_location(key, 'it overlaps the location of another table or view');
END $$;
CREATE FUNCTION growler.claim_location(key text, asker growler.claimant) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    own_staged_uuid uuid := CASE WHEN asker.relation_id IS NULL THEN asker.table_uuid END;
BEGIN
    PERFORM lock_location(key);
    PERFORM check_location(key, asker);
    WITH released AS (
        UPDATE relations SET released_at = now(), purge_requested = false, version = version + 1
        WHERE id = ANY (array(SELECT relation_id FROM overlapping_claims(key))) AND gives_way(relations, asker)
        RETURNING id)
    DELETE FROM claims WHERE relation_id = ANY (array(SELECT id FROM released));
    DELETE FROM staged_creates AS staged
    WHERE table_uuid = ANY (array(SELECT staged_uuid FROM overlapping_claims(key)))
      AND table_uuid IS DISTINCT FROM own_staged_uuid AND gives_way(staged, asker);
    INSERT INTO claims VALUES (key, asker.relation_id, own_staged_uuid) ON CONFLICT DO NOTHING;
END $$;
CREATE FUNCTION growler.close_catalog() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE access SET revision = gen_random_uuid() WHERE is_only_row;
    RETURN NULL;
END $$;
CREATE FUNCTION growler.confine_to_namespace(key text, asker growler.claimant) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    around text[] := enclosing_keys(key);
    home text;
BEGIN
    IF EXISTS (SELECT FROM grants WHERE grantee_id = ANY (asker.grantees) AND warehouse_id = asker.warehouse_id
                                    AND namespace IS NULL AND relation_id IS NULL AND privilege = 'manage')
       OR EXISTS (SELECT FROM claims WHERE location_key = ANY (around || key) AND relation_id = asker.relation_id)
    THEN
        RETURN;
    END IF;
    SELECT location_key INTO home FROM namespaces WHERE warehouse_id = asker.warehouse_id AND path = asker.namespace;
    PERFORM expect_one(num_nonnulls(home));
    IF home <> ALL (around) THEN
        PERFORM refuse_location(key, 'without manage on the warehouse, it must lie below ' || left(home, -1));
    END IF;
    PERFORM refuse_foreign_ground(key, asker.warehouse_id, asker.namespace);
END $$;
CREATE FUNCTION growler.database_identity() RETURNS text
    LANGUAGE sql STABLE
    AS $$
    SELECT (SELECT system_identifier FROM pg_control_system()) || '/' || 'jobs'::regclass::oid || '/'
           || (SELECT oid FROM pg_database WHERE datname = current_database())
$$;
CREATE FUNCTION growler.enclosing_keys(key text) RETURNS text[]
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT array(SELECT array_to_string(segments[1:depth], '/') || '/'
                 FROM string_to_array(key, '/') AS segments,
                      generate_series(3, cardinality(segments) - 2) AS depth
                 ORDER BY depth)
$$;
CREATE FUNCTION growler.expect_one(row_count bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF row_count <> 1 THEN
        RAISE 'the row has changed since it was read' USING ERRCODE = 'GR001';
    END IF;
END $$;
CREATE TABLE growler.relations (
    id uuid NOT NULL,
    warehouse_id uuid NOT NULL,
    namespace text COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    metadata_location text NOT NULL,
    version bigint DEFAULT 1 NOT NULL,
    wanted_until timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    dropped_at timestamp with time zone,
    dropped_from text COLLATE pg_catalog."C",
    purge_requested boolean DEFAULT false NOT NULL,
    released_at timestamp with time zone,
    kept_until timestamp with time zone,
    purge_begun boolean DEFAULT false NOT NULL,
    CONSTRAINT relations_check CHECK (((namespace IS NULL) = (dropped_at IS NOT NULL))),
    CONSTRAINT relations_check1 CHECK (((released_at IS NULL) OR (dropped_at IS NOT NULL))),
    CONSTRAINT relations_kind_check CHECK ((kind = ANY (ARRAY['table'::text, 'view'::text])))
)
WITH (fillfactor='70');
CREATE FUNCTION growler.gives_way(dropped growler.relations, asker growler.claimant) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN dropped.dropped_at IS NOT NULL AND NOT dropped.purge_begun
       AND (asker.grantees IS NULL OR 'manage' = ANY (privileges_on(dropped, asker.grantees)));
END $$;
CREATE TABLE growler.staged_creates (
    table_uuid uuid NOT NULL,
    warehouse_id uuid NOT NULL,
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    principal text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE FUNCTION growler.gives_way(staged growler.staged_creates, asker growler.claimant) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT staged.expires_at <= now()
        OR (staged.principal = asker.principal AND staged.warehouse_id = asker.warehouse_id
            AND (staged.table_uuid IS NOT DISTINCT FROM asker.table_uuid
                 OR (staged.namespace, staged.name) = (asker.namespace, asker.name)))
$$;
CREATE TABLE growler.policies (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    warehouse_id uuid NOT NULL,
    namespace text COLLATE pg_catalog."C",
    relation_id uuid,
    setting text NOT NULL,
    value bigint NOT NULL,
    due_at timestamp with time zone,
    reached_namespace text COLLATE pg_catalog."C",
    reached_name text COLLATE pg_catalog."C",
    CONSTRAINT policies_check CHECK (((namespace IS NULL) OR (relation_id IS NULL))),
    CONSTRAINT policies_setting_check CHECK ((setting = ANY (ARRAY['protect'::text, 'expire'::text, 'clean'::text])))
);
CREATE FUNCTION growler.governing_policy(wanted text, warehouse uuid, path text, relation uuid) RETURNS growler.policies
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    levels text[] := string_to_array(coalesce(path, ''), chr(31));
    policy policies;
BEGIN
    SELECT * INTO policy FROM policies WHERE relation_id = relation AND setting = wanted;
    FOR depth IN REVERSE cardinality(levels)..0 LOOP
        EXIT WHEN policy.id IS NOT NULL;
        SELECT * INTO policy FROM policies
        WHERE warehouse_id = warehouse AND relation_id IS NULL AND setting = wanted
          AND coalesce(namespace, '') = array_to_string(levels[1:depth], chr(31));
    END LOOP;
    RETURN policy;
END $$;
CREATE FUNCTION growler.inherit_claims(key text, asker growler.claimant) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM lock_location(key);
    WITH released AS (
        UPDATE relations SET released_at = now(), purge_requested = false, version = version + 1
        WHERE id = ANY (array(SELECT relation_id FROM overlapping_claims(key))) AND released_at IS NULL
          AND warehouse_id = asker.warehouse_id AND gives_way(relations, asker)
        RETURNING id)
    UPDATE claims SET relation_id = asker.relation_id WHERE relation_id = ANY (array(SELECT id FROM released));
END $$;
CREATE FUNCTION growler.is_within(path text, ancestor text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT path COLLATE "C" >= ancestor AND path COLLATE "C" < ancestor || ' '
$$;
CREATE FUNCTION growler.jobs_are_held() RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT identity <> database_identity() FROM confirmed_database
$$;
CREATE FUNCTION growler.keep_an_administrator() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- The lock makes two removals take turns, so that the second sees the first.
    PERFORM FROM access WHERE is_only_row FOR NO KEY UPDATE;
    IF OLD.role_id = (SELECT id FROM grantees WHERE name = 'catalog-admin')
       AND NOT EXISTS (SELECT FROM memberships WHERE role_id = OLD.role_id) THEN
        RAISE 'The last member of the role catalog-admin cannot be removed' USING ERRCODE = 'GR003';
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION growler.keep_claims_apart() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM lock_location(NEW.location_key);
    PERFORM refuse_warehouse_roots(NEW.location_key);
    PERFORM refuse_location(NEW.location_key, 'it overlaps the location of another table or view')
    FROM overlapping_claims(NEW.location_key) AS other
    WHERE (other.relation_id, other.staged_uuid) IS DISTINCT FROM (NEW.relation_id, NEW.staged_uuid);
    RETURN NEW;
END $$;
CREATE FUNCTION growler.keep_roots_unclaimed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM lock_location(NEW.location_key);
    PERFORM refuse_location(NEW.location_key, 'it lies inside the location of a table or view')
    FROM claims WHERE location_key = ANY (enclosing_keys(NEW.location_key) || NEW.location_key);
    RETURN NEW;
END $$;
CREATE FUNCTION growler.key_after(key text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT left(key, -1) || '0'
$$;
CREATE FUNCTION growler.leads_to_grant(warehouse uuid, path text, holders uuid[]) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN EXISTS (SELECT FROM unnest(holders) AS holder,
                   LATERAL (SELECT FROM grants WHERE grantee_id = holder AND warehouse_id = warehouse
                                                 AND is_within(namespace, path)
                            ORDER BY namespace LIMIT 1) AS held);
END $$;
CREATE FUNCTION growler.lock_all_locations() RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('all locations', 0));
    PERFORM set_config('growler.all_locations_locked', 'on', true);
END $$;
CREATE FUNCTION growler.lock_location(key text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF current_setting('growler.all_locations_locked', true) IS DISTINCT FROM 'on' THEN
        PERFORM pg_advisory_xact_lock_shared(hashtextextended(around, 0))
        FROM unnest('all locations'::text || enclosing_keys(key)) AS around;
        PERFORM pg_advisory_xact_lock(hashtextextended(key, 0));
    END IF;
END $$;
CREATE FUNCTION growler.move_grants() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE grants SET namespace = NEW.namespace WHERE relation_id = NEW.id;
    RETURN NULL;
END $$;
CREATE FUNCTION growler.number_history(most integer, is_thorough boolean, OUT newest bigint, OUT lags boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    horizon xid8 := pg_snapshot_xmin(pg_current_snapshot());
    bound xid8;
    is_sound boolean;
    waiting record;
    added bigint := 0;
BEGIN
    SELECT head, CASE WHEN is_thorough THEN '0' ELSE numbered_below END, numbered_below <= horizon
    INTO newest, bound, is_sound FROM feed;
    lags := false;
    IF is_sound AND NOT EXISTS (SELECT FROM history WHERE position IS NULL AND action <> 'aborted' AND xid >= bound) THEN
        RETURN;
    END IF;
    SELECT head INTO newest FROM feed FOR UPDATE;
    -- Row by row, since a join that was planned while the history was short would go on to read all of it.
    FOR waiting IN SELECT operation_id, ordinal FROM history
                   WHERE position IS NULL AND action <> 'aborted' AND xid >= CASE WHEN is_sound THEN bound ELSE '0' END
                   ORDER BY xid, ordinal LIMIT most LOOP
        added := added + 1;
        UPDATE history SET position = newest + added
        WHERE operation_id = waiting.operation_id AND ordinal = waiting.ordinal;
    END LOOP;
    newest := newest + added;
    lags := added = most;
    UPDATE feed SET head = newest, numbered_below = CASE WHEN lags THEN '0' ELSE horizon END;
END $$;
CREATE TABLE growler.claims (
    location_key text NOT NULL COLLATE pg_catalog."C",
    relation_id uuid,
    staged_uuid uuid,
    CONSTRAINT claims_check CHECK ((num_nonnulls(relation_id, staged_uuid) = 1)),
    CONSTRAINT claims_location_key_check CHECK ((location_key ~~ '%/'::text))
);
CREATE FUNCTION growler.overlapping_claims(key text) RETURNS SETOF growler.claims
    LANGUAGE sql STABLE
    AS $$
    SELECT * FROM claims WHERE location_key = ANY (enclosing_keys(key))
    UNION ALL
    SELECT * FROM claims WHERE location_key >= key AND location_key < key_after(key)
$$;
CREATE FUNCTION growler.privileges_on(relation growler.relations, holders uuid[]) RETURNS text[]
    LANGUAGE sql STABLE
    AS $$
    SELECT array(
        SELECT privilege FROM grants WHERE relation_id = relation.id AND grantee_id = ANY (holders)
        UNION ALL
        SELECT privilege FROM grants
        WHERE grantee_id = ANY (holders) AND warehouse_id = relation.warehouse_id AND relation_id IS NULL
          AND (namespace IS NULL
               OR is_within(coalesce(relation.namespace, relation.dropped_from), namespace)
                  AND (SELECT created_at <= coalesce(relation.dropped_at, 'infinity') FROM namespaces
                       WHERE warehouse_id = grants.warehouse_id AND path = grants.namespace)))
$$;
CREATE FUNCTION growler.refuse_foreign_ground(key text, warehouse uuid, namespace text) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    around text[] := enclosing_keys(key);
    root text := (SELECT location_key FROM warehouses WHERE id = warehouse);
BEGIN
    PERFORM refuse_location(key, 'it overlaps the location of another namespace or warehouse')
    FROM (SELECT warehouse_id, path, location_key FROM namespaces WHERE location_key = ANY (around)
          UNION ALL
          SELECT warehouse_id, path, location_key FROM namespaces
          WHERE location_key >= key AND location_key < key_after(key)
          UNION ALL
          SELECT id, '', location_key FROM warehouses WHERE location_key = ANY (around || key)) AS other
    WHERE NOT starts_with(root, other.location_key)
      AND NOT (other.warehouse_id = warehouse AND other.location_key = ANY (around)
               AND is_within(namespace, other.path));
END $$;
CREATE FUNCTION growler.refuse_if_protected(warehouse uuid, path text, relation uuid, relation_name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF (governing_policy('protect', warehouse, path, relation)).value > 0 THEN
        RAISE '% is protected from drops; see `growler policy show`',
            concat_ws('.', replace(path, chr(31), '.'), relation_name) USING ERRCODE = 'GR004';
    END IF;
END $$;
CREATE FUNCTION growler.refuse_location(key text, reason text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE 'Cannot use the location %: %', left(key, -1), reason USING ERRCODE = 'GR002';
END $$;
CREATE FUNCTION growler.refuse_to_forget_purges(warehouse uuid) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF EXISTS (SELECT FROM jobs WHERE warehouse_id = warehouse AND kind = 'purge' AND finished_at IS NULL) THEN
        RAISE 'Dropped tables of the warehouse await their purge; see `growler table dropped` and `growler table purge`'
            USING ERRCODE = 'GR003';
    END IF;
END $$;
CREATE FUNCTION growler.refuse_warehouse_roots(key text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM refuse_location(key, 'it is, or contains, the root of a warehouse')
    FROM warehouses WHERE location_key >= key AND location_key < key_after(key);
END $$;
CREATE FUNCTION growler.revise_access() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE access SET revision = gen_random_uuid() WHERE is_only_row AND revision IS NOT NULL;
    RETURN NULL;
END $$;
CREATE FUNCTION growler.schedule_jobs(step integer, principal text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    policy policies;
    met relations[];
BEGIN
    SELECT * INTO policy FROM policies WHERE due_at <= now() ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN false;
    ELSIF policy.relation_id IS NOT NULL THEN
        met := array(SELECT relations FROM relations WHERE id = policy.relation_id AND dropped_at IS NULL);
    ELSE
        met := array(
            SELECT relation FROM (
                SELECT relations AS relation FROM relations
                WHERE warehouse_id = policy.warehouse_id
                  AND (namespace, name) > (coalesce(policy.reached_namespace, policy.namespace, ''),
                                           coalesce(policy.reached_name, ''))
                ORDER BY namespace, name LIMIT step) AS following
            WHERE policy.namespace IS NULL OR is_within((relation).namespace, policy.namespace));
    END IF;
    INSERT INTO jobs (kind, warehouse_id, relation_id, namespace, name, principal, is_scheduled)
    SELECT policy.setting, r.warehouse_id, r.id, r.namespace, r.name, principal, true FROM unnest(met) AS r
    WHERE r.kind = 'table' AND (governing_policy(policy.setting, r.warehouse_id, r.namespace, r.id)).id = policy.id
      AND NOT EXISTS (SELECT FROM jobs WHERE relation_id = r.id AND kind = policy.setting AND NOT is_dry_run
                                         AND finished_at IS NULL OFFSET 0);
    UPDATE policies SET reached_namespace = (met[step]).namespace, reached_name = (met[step]).name,
                        due_at = now() + CASE WHEN cardinality(met) < step THEN value ELSE 0 END * interval '1 ms'
    WHERE id = policy.id;
    RETURN true;
END $$;
CREATE TABLE growler.access (
    is_only_row boolean DEFAULT true NOT NULL,
    revision uuid,
    CONSTRAINT access_is_only_row_check CHECK (is_only_row)
);
CREATE TABLE growler.confirmed_database (
    is_only_row boolean DEFAULT true NOT NULL,
    identity text DEFAULT growler.database_identity() NOT NULL,
    CONSTRAINT confirmed_database_is_only_row_check CHECK (is_only_row)
);
CREATE TABLE growler.doomed_files (
    location_key text NOT NULL COLLATE pg_catalog."C",
    expires_at timestamp with time zone DEFAULT (now() + '1 day'::interval) NOT NULL
);
CREATE TABLE growler.feed (
    is_only_row boolean DEFAULT true NOT NULL,
    head bigint DEFAULT 0 NOT NULL,
    pruned_through bigint DEFAULT 0 NOT NULL,
    numbered_below xid8 DEFAULT '0'::xid8 NOT NULL,
    CONSTRAINT feed_is_only_row_check CHECK (is_only_row)
);
CREATE TABLE growler.functions (
    warehouse_id uuid NOT NULL,
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    metadata text NOT NULL
);
CREATE TABLE growler.grantees (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL,
    secret_hash text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT grantees_check CHECK (((secret_hash IS NULL) OR (kind = 'principal'::text))),
    CONSTRAINT grantees_kind_check CHECK ((kind = ANY (ARRAY['principal'::text, 'external'::text, 'role'::text])))
);
CREATE TABLE growler.grants (
    grantee_id uuid NOT NULL,
    warehouse_id uuid NOT NULL,
    namespace text COLLATE pg_catalog."C",
    relation_id uuid,
    privilege text NOT NULL,
    CONSTRAINT grants_privilege_check CHECK ((privilege = ANY (ARRAY['list'::text, 'read'::text, 'write'::text, 'create'::text, 'manage'::text])))
);
CREATE TABLE growler.idempotency (
    principal text NOT NULL COLLATE pg_catalog."C",
    key uuid NOT NULL,
    fingerprint text NOT NULL,
    outcome text NOT NULL,
    error_kind text,
    content text,
    expires_at timestamp with time zone NOT NULL,
    CONSTRAINT idempotency_outcome_check CHECK ((outcome = ANY (ARRAY['empty'::text, 'json'::text, 'relation'::text, 'staged'::text, 'error'::text])))
);
CREATE TABLE growler.jobs (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    kind text NOT NULL,
    state text DEFAULT 'queued'::text NOT NULL,
    warehouse_id uuid NOT NULL,
    relation_id uuid NOT NULL,
    namespace text NOT NULL,
    name text NOT NULL,
    principal text NOT NULL,
    is_scheduled boolean DEFAULT false NOT NULL,
    is_dry_run boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    lease uuid,
    attempts integer DEFAULT 0 NOT NULL,
    progress jsonb DEFAULT '{}'::jsonb NOT NULL,
    remainder text,
    expired_ids bigint[],
    error text,
    finished_at timestamp with time zone,
    request text,
    CONSTRAINT jobs_check CHECK (((lease IS NOT NULL) = (state = 'running'::text))),
    CONSTRAINT jobs_check1 CHECK (((finished_at IS NULL) = (state = ANY (ARRAY['queued'::text, 'running'::text])))),
    CONSTRAINT jobs_state_check CHECK ((state = ANY (ARRAY['queued'::text, 'running'::text, 'done'::text, 'failed'::text, 'cancelled'::text])))
);
CREATE TABLE growler.memberships (
    member_id uuid NOT NULL,
    role_id uuid NOT NULL
);
CREATE TABLE growler.migrations (
    version integer NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE growler.namespaces (
    id uuid NOT NULL,
    warehouse_id uuid NOT NULL,
    path text NOT NULL COLLATE pg_catalog."C",
    parent text COLLATE pg_catalog."C",
    properties text NOT NULL,
    location_key text NOT NULL COLLATE pg_catalog."C",
    version bigint DEFAULT 1 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE growler.plans (
    id uuid NOT NULL,
    relation_id uuid NOT NULL,
    request text,
    snapshot_id bigint NOT NULL,
    schema_id integer NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE growler.warehouses (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    location text NOT NULL,
    location_key text NOT NULL COLLATE pg_catalog."C",
    settings text NOT NULL,
    revision uuid DEFAULT gen_random_uuid() NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
COPY growler.access (is_only_row, revision) FROM stdin;
t	f8426210-0ee1-4765-95ff-2399234c7e39
\.
COPY growler.claims (location_key, relation_id, staged_uuid) FROM stdin;
s3://lake/saved/sales/format-1-5dbc34fd269b3f58ba2ad395d43647b5/	01a2cb0d-922a-735e-a684-ec80c88240b6	\N
s3://lake/saved/sales/format-2-645afdaec28454328f5e61af0f36309e/	01a2cb0d-9254-711b-9d5c-d54d7db6707d	\N
s3://lake/saved/sales/format-3-d1d1e24dc8938bb74725c9ed8fe3451e/	01a2cb0d-9259-75c3-a1ff-d874e2906f1c	\N
s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-eb1d96a865de1607545678d5637dad3d/	01a2cb0d-9280-7428-85f3-ebda3651372a	\N
s3://lake/saved/sales/dropped-f529d499903bcccd8035761981068772/	01a2cb0d-929a-7ffd-a84f-0d86c323a95a	\N
s3://lake/saved/sales/recent-a798aa85c1f86a2b5d6844b7b7d65a58/	01a2cb0d-92bb-7aba-bdfc-9f32d8d94a9e	\N
s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	\N
s3://lake/saved/managed/lender-48fc79b4ce2137edfa36717f0e84a76d/	01a2cb0d-92e9-7683-8430-36c0ed910f3f	\N
s3://lake/saved/managed/borrower-1deb0e0408c02195c3aaf71d92d2bf6c/	01a2cb0d-92ee-73dc-9fd3-ff77ee85d08c	\N
s3://lake/saved/managed/loaded-e24c87d7c73521c28bdcd5da88777cbb/	01a2cb0d-93fb-735c-a8a0-01947caef799	\N
\.
COPY growler.confirmed_database (is_only_row, identity) FROM stdin;
t	7725370528746713769/16712/16415
\.
COPY growler.doomed_files (location_key, expires_at) FROM stdin;
\.
COPY growler.feed (is_only_row, head, pruned_through, numbered_below) FROM stdin;
t	0	0	0
\.
COPY growler.functions (warehouse_id, namespace, name, metadata) FROM stdin;
01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	increment	{"function-uuid":"97be2911-93a6-49a7-b112-8ce1f0ba2264","format-version":1,"definitions":[{"definition-id":"int","function-type":"udf","parameters":[{"name":"x","type":"int"}],"return-type":"int","current-version-id":1,"versions":[{"version-id":1,"timestamp-ms":1798702994135,"representations":[{"type":"sql","dialect":"trino","sql":"x + 1"}]}]}],"definition-log":[{"timestamp-ms":1798702994135,"definition-versions":[{"definition-id":"int","version-id":1}]}]}
\.
COPY growler.grantees (id, name, kind, secret_hash, created_at) FROM stdin;
8f8a8714-b30a-4e32-b06f-9ed269f30a4a	catalog-admin	role	\N	2026-12-31 07:43:13.470198+00
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	admin	principal	pbkdf2-sha256-100000$5c98163ad4db8b3891f9fd1c100b5182$9f4e1948cfb08f9c6c7d924a2a03ce867df40d9e9ce31871e844517b12efa2d2	2026-12-31 07:43:13.597524+00
01a2cb0d-9458-7a1d-82d2-173a643d4350	writers	role	\N	2026-12-31 07:43:14.520375+00
01a2cb0d-946b-74b8-b6ab-69b1784a7633	etl	principal	pbkdf2-sha256-100000$5cdf94b3c804898f80ae89edabe95b98$931dd682698462228b686247a7c28f0a41afae29eb54e96ccf21c777649ba5e6	2026-12-31 07:43:14.595149+00
01a2cb0d-94dc-713b-a02d-433acf6cc4c5	analyst	principal	pbkdf2-sha256-100000$6404620ee42e6b121376317fc16dd772$dffce70dd0efa29c0ebfb44034effa3206f6bc941099ebafdff08f6b3e29f541	2026-12-31 07:43:14.691003+00
\.
COPY growler.grants (grantee_id, warehouse_id, namespace, relation_id, privilege) FROM stdin;
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	\N	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	salesregión eu	\N	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	01a2cb0d-922a-735e-a684-ec80c88240b6	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	01a2cb0d-9254-711b-9d5c-d54d7db6707d	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	01a2cb0d-9259-75c3-a1ff-d874e2906f1c	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	01a2cb0d-9280-7428-85f3-ebda3651372a	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	\N	01a2cb0d-929a-7ffd-a84f-0d86c323a95a	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	01a2cb0d-92bb-7aba-bdfc-9f32d8d94a9e	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	\N	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	01a2cb0d-92ee-73dc-9fd3-ff77ee85d08c	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	\N	01a2cb0d-92e9-7683-8430-36c0ed910f3f	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	01a2cb0d-93fb-735c-a8a0-01947caef799	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	\N	01a2cb0d-942b-79b4-8d86-87617c08f24f	manage
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managedidle	\N	manage
01a2cb0d-9458-7a1d-82d2-173a643d4350	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	\N	write
01a2cb0d-94dc-713b-a02d-433acf6cc4c5	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	01a2cb0d-9280-7428-85f3-ebda3651372a	read
\.
COPY growler.history (operation_id, ordinal, at, xid, principal, action, warehouse_id, namespace, name, relation_id, old_location, new_location, detail, "position") FROM stdin;
01a2cb0d-90bd-7f2e-a0ab-67b4690b2583	0	2026-12-31 07:43:13.598139+00	727	growler	create-principal	\N	\N	admin	\N	\N	\N	\N	\N
01a2cb0d-90bd-7f2e-a0ab-67b4690b2583	1	2026-12-31 07:43:13.602902+00	727	growler	assign-role	\N	\N	catalog-admin	\N	\N	\N	{"member": "admin"}	\N
01a2cb0d-90cd-75be-9958-56796db2c962	0	2026-12-31 07:43:13.614926+00	728	growler	create-warehouse	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	\N	default	\N	\N	s3://lake/saved	\N	\N
01a2cb0d-9217-75eb-963d-f03fbc66762f	0	2026-12-31 07:43:13.943697+00	729	admin	create-namespace	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	\N	\N	\N	\N	\N	\N
01a2cb0d-9226-7385-9a92-bf4b85fda325	0	2026-12-31 07:43:13.959032+00	730	admin	create-namespace	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	salesregión eu	\N	\N	\N	\N	\N	\N
01a2cb0d-9233-77dd-a558-9d9750463dc6	0	2026-12-31 07:43:13.972002+00	731	admin	create-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	format-1	01a2cb0d-922a-735e-a684-ec80c88240b6	\N	s3://lake/saved/sales/format-1-5dbc34fd269b3f58ba2ad395d43647b5/metadata/00000-1adf0d6f-5b8d-433c-9f54-8b59237dcca7.metadata.json	\N	\N
01a2cb0d-9255-7881-b4d1-4d1b85dfea54	0	2026-12-31 07:43:14.005551+00	732	admin	create-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	format-2	01a2cb0d-9254-711b-9d5c-d54d7db6707d	\N	s3://lake/saved/sales/format-2-645afdaec28454328f5e61af0f36309e/metadata/00000-e03ce6a6-f0e9-4bef-8d93-b8b29050535a.metadata.json	\N	\N
01a2cb0d-925a-75ef-a79a-a3cb5ab0619e	0	2026-12-31 07:43:14.010892+00	733	admin	create-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	format-3	01a2cb0d-9259-75c3-a1ff-d874e2906f1c	\N	s3://lake/saved/sales/format-3-d1d1e24dc8938bb74725c9ed8fe3451e/metadata/00000-9d25bbae-21da-4a45-aa2c-5e44e3cb90b9.metadata.json	\N	\N
01a2cb0d-9277-7cc1-95c8-8f9aa5fc09bd	0	2026-12-31 07:43:14.039981+00	734	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	format-1	01a2cb0d-922a-735e-a684-ec80c88240b6	s3://lake/saved/sales/format-1-5dbc34fd269b3f58ba2ad395d43647b5/metadata/00000-1adf0d6f-5b8d-433c-9f54-8b59237dcca7.metadata.json	s3://lake/saved/sales/format-1-5dbc34fd269b3f58ba2ad395d43647b5/metadata/00001-491ea47f-829f-490f-9be5-2520762f29ad.metadata.json	\N	\N
01a2cb0d-9277-7cc1-95c8-8f9aa5fc09bd	1	2026-12-31 07:43:14.040356+00	734	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	format-2	01a2cb0d-9254-711b-9d5c-d54d7db6707d	s3://lake/saved/sales/format-2-645afdaec28454328f5e61af0f36309e/metadata/00000-e03ce6a6-f0e9-4bef-8d93-b8b29050535a.metadata.json	s3://lake/saved/sales/format-2-645afdaec28454328f5e61af0f36309e/metadata/00001-342f2aa8-200f-4403-8fdb-94511388fe3f.metadata.json	\N	\N
01a2cb0d-9277-7cc1-95c8-8f9aa5fc09bd	2	2026-12-31 07:43:14.040411+00	734	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	format-3	01a2cb0d-9259-75c3-a1ff-d874e2906f1c	s3://lake/saved/sales/format-3-d1d1e24dc8938bb74725c9ed8fe3451e/metadata/00000-9d25bbae-21da-4a45-aa2c-5e44e3cb90b9.metadata.json	s3://lake/saved/sales/format-3-d1d1e24dc8938bb74725c9ed8fe3451e/metadata/00001-5048ba6c-8bdd-4c81-b12f-4c81b7ad914a.metadata.json	\N	\N
01a2cb0d-9282-72c0-ae21-979eaa3f9b08	0	2026-12-31 07:43:14.051065+00	735	admin	create-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	salesregión eu	draft	01a2cb0d-9280-7428-85f3-ebda3651372a	\N	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-eb1d96a865de1607545678d5637dad3d/metadata/00000-276f968a-318c-4ea4-bf04-4439df0128c8.metadata.json	\N	\N
01a2cb0d-928b-7e82-9c53-6849bfbe6d2a	0	2026-12-31 07:43:14.059415+00	736	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	salesregión eu	draft	01a2cb0d-9280-7428-85f3-ebda3651372a	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-eb1d96a865de1607545678d5637dad3d/metadata/00000-276f968a-318c-4ea4-bf04-4439df0128c8.metadata.json	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-eb1d96a865de1607545678d5637dad3d/metadata/00001-bdcdf662-4ec1-49c3-b76f-203dd9c1b0ff.metadata.json	\N	\N
01a2cb0d-929d-7927-874e-82cdce35739a	0	2026-12-31 07:43:14.077203+00	737	admin	create-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	dropped	01a2cb0d-929a-7ffd-a84f-0d86c323a95a	\N	s3://lake/saved/sales/dropped-f529d499903bcccd8035761981068772/metadata/00000-8e7c1474-ab33-4aa5-b1fd-5f4641ff41be.metadata.json	\N	\N
01a2cb0d-92a2-79a9-bd2b-30fc60865eaa	0	2026-12-31 07:43:14.082872+00	738	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	dropped	01a2cb0d-929a-7ffd-a84f-0d86c323a95a	s3://lake/saved/sales/dropped-f529d499903bcccd8035761981068772/metadata/00000-8e7c1474-ab33-4aa5-b1fd-5f4641ff41be.metadata.json	s3://lake/saved/sales/dropped-f529d499903bcccd8035761981068772/metadata/00001-fad25a32-82f0-456a-b51e-a8f70a7a834e.metadata.json	\N	\N
01a2cb0d-92a4-79e4-8ed8-bc5c023d0995	0	2026-12-31 07:43:14.084787+00	739	admin	rename-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	salesregión eu	draft	01a2cb0d-9280-7428-85f3-ebda3651372a	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-eb1d96a865de1607545678d5637dad3d/metadata/00001-bdcdf662-4ec1-49c3-b76f-203dd9c1b0ff.metadata.json	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-eb1d96a865de1607545678d5637dad3d/metadata/00001-bdcdf662-4ec1-49c3-b76f-203dd9c1b0ff.metadata.json	{"new-name": "orders", "new-namespace": "sales"}	\N
01a2cb0d-92aa-78e7-8c0b-c72340c37acf	0	2026-12-31 07:43:14.094875+00	740	admin	drop-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	dropped	01a2cb0d-929a-7ffd-a84f-0d86c323a95a	s3://lake/saved/sales/dropped-f529d499903bcccd8035761981068772/metadata/00001-fad25a32-82f0-456a-b51e-a8f70a7a834e.metadata.json	\N	\N	\N
01a2cb0d-92bf-7d89-a59b-928e3b320f42	0	2026-12-31 07:43:14.111786+00	741	admin	create-view	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	recent	01a2cb0d-92bb-7aba-bdfc-9f32d8d94a9e	\N	s3://lake/saved/sales/recent-a798aa85c1f86a2b5d6844b7b7d65a58/metadata/00000-2115def1-b2c2-4052-a31d-00708d03881c.gz.metadata.json	\N	\N
01a2cb0d-92d3-7fdc-a3a4-703ae4851302	0	2026-12-31 07:43:14.132019+00	742	admin	commit-view	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	recent	01a2cb0d-92bb-7aba-bdfc-9f32d8d94a9e	s3://lake/saved/sales/recent-a798aa85c1f86a2b5d6844b7b7d65a58/metadata/00000-2115def1-b2c2-4052-a31d-00708d03881c.gz.metadata.json	s3://lake/saved/sales/recent-a798aa85c1f86a2b5d6844b7b7d65a58/metadata/00001-40355b4c-943a-4e81-8813-4fca00408f0f.gz.metadata.json	\N	\N
01a2cb0d-92d8-75ed-ad65-bedc005cd49e	0	2026-12-31 07:43:14.136827+00	743	admin	put-function	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	increment	\N	\N	\N	\N	\N
01a2cb0d-92de-758a-8358-dc61a056a30f	0	2026-12-31 07:43:14.142333+00	744	admin	create-namespace	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	\N	\N	\N	\N	\N	\N
01a2cb0d-92e4-78e8-9a55-ab6306b07c04	0	2026-12-31 07:43:14.148384+00	745	admin	create-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	\N	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00000-90fd7027-e928-45f0-ac22-0489add93f27.metadata.json	\N	\N
01a2cb0d-92eb-7370-a98b-12d25f814fdd	0	2026-12-31 07:43:14.155312+00	746	admin	create-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	lender	01a2cb0d-92e9-7683-8430-36c0ed910f3f	\N	s3://lake/saved/managed/lender-48fc79b4ce2137edfa36717f0e84a76d/metadata/00000-d5c78266-cfba-4577-93d8-650453d78c84.metadata.json	\N	\N
01a2cb0d-92f6-7a6d-9a17-69b93630aee9	0	2026-12-31 07:43:14.167033+00	747	admin	create-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	borrower	01a2cb0d-92ee-73dc-9fd3-ff77ee85d08c	\N	s3://lake/saved/managed/borrower-1deb0e0408c02195c3aaf71d92d2bf6c/metadata/00000-34b989f1-3d64-471a-adad-d0e444b7ab1f.metadata.json	\N	\N
01a2cb0d-92fd-7350-91d0-277ccc7509b2	0	2026-12-31 07:43:14.173795+00	748	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00000-90fd7027-e928-45f0-ac22-0489add93f27.metadata.json	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00001-f86c0d7a-830f-4017-a2d4-8b5a6f6e65ad.metadata.json	\N	\N
01a2cb0d-9302-71f9-b882-7d39e0672eca	0	2026-12-31 07:43:14.178285+00	749	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00001-f86c0d7a-830f-4017-a2d4-8b5a6f6e65ad.metadata.json	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00002-cd08a425-421c-43c8-98ee-a68823dd34fe.metadata.json	\N	\N
01a2cb0d-9307-736b-b315-73ba05e4a22c	0	2026-12-31 07:43:14.183523+00	750	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00002-cd08a425-421c-43c8-98ee-a68823dd34fe.metadata.json	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00003-309895b4-9c5b-4629-9f74-96de8bbb9b15.metadata.json	\N	\N
01a2cb0d-9309-7280-89c1-053f8da03d2c	0	2026-12-31 07:43:14.185437+00	751	admin	request-expire	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	\N	\N	{"job-id": "01a2cb0d-9308-72f7-94df-eabefa44d1ea"}	\N
01a2cb0d-936d-7fa9-9cb9-768756acf869	0	2026-12-31 07:43:14.286292+00	755	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00003-309895b4-9c5b-4629-9f74-96de8bbb9b15.metadata.json	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00004-36bf5439-52a3-4648-afbe-2d10eef3d6d1.metadata.json	\N	\N
01a2cb0d-9388-7f30-98ef-1f5fa7e98142	0	2026-12-31 07:43:14.313136+00	759	admin	finish-expire	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	\N	\N	{"job-id": "01a2cb0d-9308-72f7-94df-eabefa44d1ea"}	\N
01a2cb0d-938f-71c3-85d4-e5c91a4ab5a9	0	2026-12-31 07:43:14.319763+00	760	admin	request-clean	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	\N	\N	{"job-id": "01a2cb0d-938f-7a07-80b2-c05d236a27b0"}	\N
01a2cb0d-93a6-77ce-9119-91b82ea8df7f	0	2026-12-31 07:43:14.342124+00	764	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00004-36bf5439-52a3-4648-afbe-2d10eef3d6d1.metadata.json	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00005-8ec544bb-c48b-484f-b9a6-80f346d28fec.metadata.json	\N	\N
01a2cb0d-93a7-70ab-8536-a513e470a33b	0	2026-12-31 07:43:14.34426+00	765	admin	set-policy	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	\N	\N	{"protected": true, "expire-every-ms": 0}	\N
01a2cb0d-93b5-79c2-856f-98920ecac575	0	2026-12-31 07:43:14.357979+00	766	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	lender	01a2cb0d-92e9-7683-8430-36c0ed910f3f	s3://lake/saved/managed/lender-48fc79b4ce2137edfa36717f0e84a76d/metadata/00000-d5c78266-cfba-4577-93d8-650453d78c84.metadata.json	s3://lake/saved/managed/lender-48fc79b4ce2137edfa36717f0e84a76d/metadata/00001-a9df66c5-09cb-4f19-9a01-a7a31a9057a7.metadata.json	\N	\N
01a2cb0d-93c7-7b37-bd53-99f33ed66342	0	2026-12-31 07:43:14.375469+00	767	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	borrower	01a2cb0d-92ee-73dc-9fd3-ff77ee85d08c	s3://lake/saved/managed/borrower-1deb0e0408c02195c3aaf71d92d2bf6c/metadata/00000-34b989f1-3d64-471a-adad-d0e444b7ab1f.metadata.json	s3://lake/saved/managed/borrower-1deb0e0408c02195c3aaf71d92d2bf6c/metadata/00001-bf3a2567-31d4-4d84-a4dd-3a62173790b1.metadata.json	\N	\N
01a2cb0d-93c9-7ae7-a0eb-83c36235e80b	0	2026-12-31 07:43:14.377256+00	768	admin	drop-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	lender	01a2cb0d-92e9-7683-8430-36c0ed910f3f	s3://lake/saved/managed/lender-48fc79b4ce2137edfa36717f0e84a76d/metadata/00001-a9df66c5-09cb-4f19-9a01-a7a31a9057a7.metadata.json	\N	{"purge-requested": true}	\N
01a2cb0d-9400-7aa9-b996-2f8409b9af8d	0	2026-12-31 07:43:14.433077+00	769	admin	create-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	loaded	01a2cb0d-93fb-735c-a8a0-01947caef799	\N	s3://lake/saved/managed/loaded-e24c87d7c73521c28bdcd5da88777cbb/metadata/00000-a4f908a3-c914-4d4d-8431-e6ba649f0588.metadata.json	\N	\N
01a2cb0d-9404-781f-8f07-618d8cc8d57a	0	2026-12-31 07:43:14.436559+00	770	admin	request-load	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	loaded	01a2cb0d-93fb-735c-a8a0-01947caef799	\N	\N	{"job-id": "01a2cb0d-9403-7220-b825-252972831411"}	\N
01a2cb0d-9415-7540-a67e-f121069a0afc	0	2026-12-31 07:43:14.453786+00	774	admin	commit-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	loaded	01a2cb0d-93fb-735c-a8a0-01947caef799	s3://lake/saved/managed/loaded-e24c87d7c73521c28bdcd5da88777cbb/metadata/00000-a4f908a3-c914-4d4d-8431-e6ba649f0588.metadata.json	s3://lake/saved/managed/loaded-e24c87d7c73521c28bdcd5da88777cbb/metadata/00001-78adff85-178d-4d9b-aa91-4ca886f5ddb8.metadata.json	\N	\N
01a2cb0d-9415-7540-a67e-f121069a0afc	1	2026-12-31 07:43:14.453979+00	774	admin	finish-load	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	loaded	01a2cb0d-93fb-735c-a8a0-01947caef799	\N	\N	{"job-id": "01a2cb0d-9403-7220-b825-252972831411"}	\N
01a2cb0d-941f-798f-8967-66cb9ed393c2	0	2026-12-31 07:43:14.465335+00	775	admin	request-load	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	loaded	01a2cb0d-93fb-735c-a8a0-01947caef799	\N	\N	{"job-id": "01a2cb0d-941c-7452-8920-eb79f4bdf91a"}	\N
01a2cb0d-942c-7fd5-a66b-8277bcfbff87	0	2026-12-31 07:43:14.47677+00	779	admin	create-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	unregistered	01a2cb0d-942b-79b4-8d86-87617c08f24f	\N	s3://lake/saved/managed/unregistered-3da38e23d6ad9295e864e04368b8d85e/metadata/00000-cb9f9431-a45a-4522-971d-50a401c18e21.metadata.json	\N	\N
01a2cb0d-9430-7f8a-9775-2f18a11c7b4e	0	2026-12-31 07:43:14.482341+00	780	admin	unregister-table	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	unregistered	01a2cb0d-942b-79b4-8d86-87617c08f24f	s3://lake/saved/managed/unregistered-3da38e23d6ad9295e864e04368b8d85e/metadata/00000-cb9f9431-a45a-4522-971d-50a401c18e21.metadata.json	\N	\N	\N
01a2cb0d-9443-7227-9d95-4b529336b19e	0	2026-12-31 07:43:14.499215+00	781	admin	create-namespace	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managedidle	\N	\N	\N	\N	\N	\N
01a2cb0d-9447-720b-be1a-49dddcf2fc4f	0	2026-12-31 07:43:14.503785+00	782	admin	set-policy	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managedidle	\N	\N	\N	\N	{"clean-every-ms": 604800000}	\N
01a2cb0d-9450-7d3b-be09-6b2eb65116bc	0	2026-12-31 07:43:14.512189+00	784	admin	create-warehouse	01a2cb0d-9449-7bb9-8def-094b5158dea0	\N	second	\N	\N	s3://lake/second	\N	\N
01a2cb0d-9458-7db2-af6e-6239af09cb6e	0	2026-12-31 07:43:14.520402+00	785	admin	create-role	\N	\N	writers	\N	\N	\N	\N	\N
01a2cb0d-9460-7ea2-acee-d50a21f2efe1	0	2026-12-31 07:43:14.529209+00	786	admin	grant	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	\N	\N	\N	\N	{"grantee": "writers", "privilege": "write"}	\N
01a2cb0d-94a2-793d-a365-f33db4563f42	0	2026-12-31 07:43:14.595181+00	787	admin	create-principal	\N	\N	etl	\N	\N	\N	\N	\N
01a2cb0d-94a2-793d-a365-f33db4563f42	1	2026-12-31 07:43:14.595429+00	787	admin	assign-role	\N	\N	writers	\N	\N	\N	{"member": "etl"}	\N
01a2cb0d-9502-72f9-b607-28a7ad8147c4	0	2026-12-31 07:43:14.691065+00	788	admin	create-principal	\N	\N	analyst	\N	\N	\N	\N	\N
01a2cb0d-9505-7be3-b777-863ea86b4077	0	2026-12-31 07:43:14.693978+00	789	admin	grant	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	orders	01a2cb0d-9280-7428-85f3-ebda3651372a	\N	\N	{"grantee": "analyst", "privilege": "read"}	\N
\.
COPY growler.idempotency (principal, key, fingerprint, outcome, error_kind, content, expires_at) FROM stdin;
\.
COPY growler.jobs (id, kind, state, warehouse_id, relation_id, namespace, name, principal, is_scheduled, is_dry_run, created_at, due_at, lease, attempts, progress, remainder, expired_ids, error, finished_at, request) FROM stdin;
01a2cb0d-9308-72f7-94df-eabefa44d1ea	expire	done	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	managed	events	admin	f	f	2026-12-31 07:43:14.185409+00	2026-12-31 07:43:14.313103+00	\N	1	{"refs": 0, "bytes": 4465, "files": 7, "phase": null, "skipped": 0, "snapshots": 2, "manifests-read": 13}	\N	{4611686018427387915,4611686018427387917}	\N	2026-12-31 07:43:14.313103+00	\N
01a2cb0d-938f-7a07-80b2-c05d236a27b0	clean	done	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	managed	events	admin	f	t	2026-12-31 07:43:14.319737+00	2026-12-31 07:43:14.331299+00	\N	1	{"bytes": 4119, "files": 3, "paths": ["s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00000-90fd7027-e928-45f0-ac22-0489add93f27.metadata.json", "s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00001-f86c0d7a-830f-4017-a2d4-8b5a6f6e65ad.metadata.json", "s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00002-cd08a425-421c-43c8-98ee-a68823dd34fe.metadata.json"], "phase": null, "skipped": 0, "manifests-read": 3}	\N	\N	\N	2026-12-31 07:43:14.331299+00	\N
01a2cb0d-93c9-7c4c-8572-6903a52e9e47	purge	queued	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	01a2cb0d-92e9-7683-8430-36c0ed910f3f	managed	lender	admin	f	f	2026-12-31 07:43:14.377229+00	2036-12-28 07:43:14.377229+00	\N	0	{}	\N	\N	\N	\N	\N
01a2cb0d-9403-7220-b825-252972831411	load	done	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	01a2cb0d-93fb-735c-a8a0-01947caef799	managed	loaded	admin	f	f	2026-12-31 07:43:14.436522+00	2026-12-31 07:43:14.453754+00	\N	1	{"rows": 2, "bytes": 493, "files": 1, "phase": null, "snapshot-id": 592477482384060455, "total-bytes": 493, "total-files": 1}	\N	\N	\N	2026-12-31 07:43:14.453754+00	\N
01a2cb0d-941c-7452-8920-eb79f4bdf91a	load	failed	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	01a2cb0d-93fb-735c-a8a0-01947caef799	managed	loaded	admin	f	f	2026-12-31 07:43:14.465252+00	2026-12-31 07:43:14.470921+00	\N	1	{"rows": 0, "bytes": 0, "files": 0, "phase": null, "total-bytes": 15, "total-files": 1}	\N	\N	Cannot load s3://lake/saved/landing/b.parquet: it is not a Parquet file, or is cut off	2026-12-31 07:43:14.470921+00	\N
\.
COPY growler.memberships (member_id, role_id) FROM stdin;
01a2cb0d-90bd-7f89-90a7-4745a53fdfae	8f8a8714-b30a-4e32-b06f-9ed269f30a4a
01a2cb0d-946b-74b8-b6ab-69b1784a7633	01a2cb0d-9458-7a1d-82d2-173a643d4350
\.
COPY growler.migrations (version, name, applied_at) FROM stdin;
1	001_catalog.sql	2026-12-31 07:43:13.470198+00
2	002_access.sql	2026-12-31 07:43:13.470198+00
3	003_claims.sql	2026-12-31 07:43:13.470198+00
4	004_upkeep.sql	2026-12-31 07:43:13.470198+00
5	005_loads.sql	2026-12-31 07:43:13.470198+00
6	006_feed.sql	2026-12-31 07:43:13.470198+00
\.
COPY growler.namespaces (id, warehouse_id, path, parent, properties, location_key, version, created_at) FROM stdin;
01a2cb0d-9217-7ef8-bed7-a5a2302179de	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	\N	{"owner":"finance"}	s3://lake/saved/sales/	1	2026-12-31 07:43:13.943667+00
01a2cb0d-9226-74a1-b7aa-fc8276f167f5	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	salesregión eu	sales	{}	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/	1	2026-12-31 07:43:13.959005+00
01a2cb0d-92de-760a-aa5c-354f443adad4	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	\N	{}	s3://lake/saved/managed/	1	2026-12-31 07:43:14.142309+00
01a2cb0d-9443-7bab-895d-d0dec6969316	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managedidle	managed	{}	s3://lake/saved/managed/idle/	1	2026-12-31 07:43:14.49919+00
\.
COPY growler.plans (id, relation_id, request, snapshot_id, schema_id, expires_at) FROM stdin;
\.
COPY growler.policies (id, warehouse_id, namespace, relation_id, setting, value, due_at, reached_namespace, reached_name) FROM stdin;
8caf09b6-a04c-4bc2-8bcf-5b4843cdcc15	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	\N	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	protect	1	\N	\N	\N
7bbc3ddc-ccc1-4706-b420-0e2ff84dd78a	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	\N	01a2cb0d-92e3-7e89-890a-2c5a981f6a92	expire	0	\N	\N	\N
08b16ba9-b3c2-4ba3-a90d-1912bdb5ee35	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managedidle	\N	clean	604800000	2027-01-07 07:43:14.506982+00	\N	\N
\.
COPY growler.relations (id, warehouse_id, namespace, name, kind, metadata_location, version, wanted_until, created_at, dropped_at, dropped_from, purge_requested, released_at, kept_until, purge_begun) FROM stdin;
01a2cb0d-922a-735e-a684-ec80c88240b6	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	format-1	table	s3://lake/saved/sales/format-1-5dbc34fd269b3f58ba2ad395d43647b5/metadata/00001-491ea47f-829f-490f-9be5-2520762f29ad.metadata.json	2	\N	2026-12-31 07:43:13.971956+00	\N	\N	f	\N	\N	f
01a2cb0d-9254-711b-9d5c-d54d7db6707d	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	format-2	table	s3://lake/saved/sales/format-2-645afdaec28454328f5e61af0f36309e/metadata/00001-342f2aa8-200f-4403-8fdb-94511388fe3f.metadata.json	2	\N	2026-12-31 07:43:14.005511+00	\N	\N	f	\N	\N	f
01a2cb0d-9259-75c3-a1ff-d874e2906f1c	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	format-3	table	s3://lake/saved/sales/format-3-d1d1e24dc8938bb74725c9ed8fe3451e/metadata/00001-5048ba6c-8bdd-4c81-b12f-4c81b7ad914a.metadata.json	2	\N	2026-12-31 07:43:14.010856+00	\N	\N	f	\N	\N	f
01a2cb0d-92ee-73dc-9fd3-ff77ee85d08c	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	borrower	table	s3://lake/saved/managed/borrower-1deb0e0408c02195c3aaf71d92d2bf6c/metadata/00001-bf3a2567-31d4-4d84-a4dd-3a62173790b1.metadata.json	2	\N	2026-12-31 07:43:14.166936+00	\N	\N	f	\N	\N	f
01a2cb0d-92e9-7683-8430-36c0ed910f3f	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	\N	lender	table	s3://lake/saved/managed/lender-48fc79b4ce2137edfa36717f0e84a76d/metadata/00001-a9df66c5-09cb-4f19-9a01-a7a31a9057a7.metadata.json	3	\N	2026-12-31 07:43:14.155274+00	2026-12-31 07:43:14.377229+00	managed	t	\N	2036-12-28 07:43:14.377229+00	f
01a2cb0d-9280-7428-85f3-ebda3651372a	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	orders	table	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-eb1d96a865de1607545678d5637dad3d/metadata/00001-bdcdf662-4ec1-49c3-b76f-203dd9c1b0ff.metadata.json	3	\N	2026-12-31 07:43:14.050999+00	\N	\N	f	\N	\N	f
01a2cb0d-929a-7ffd-a84f-0d86c323a95a	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	\N	dropped	table	s3://lake/saved/sales/dropped-f529d499903bcccd8035761981068772/metadata/00001-fad25a32-82f0-456a-b51e-a8f70a7a834e.metadata.json	3	\N	2026-12-31 07:43:14.07716+00	2026-12-31 07:43:14.094803+00	sales	f	\N	2036-12-28 07:43:14.094803+00	f
01a2cb0d-92bb-7aba-bdfc-9f32d8d94a9e	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	sales	recent	view	s3://lake/saved/sales/recent-a798aa85c1f86a2b5d6844b7b7d65a58/metadata/00001-40355b4c-943a-4e81-8813-4fca00408f0f.gz.metadata.json	2	\N	2026-12-31 07:43:14.111737+00	\N	\N	f	\N	\N	f
01a2cb0d-93fb-735c-a8a0-01947caef799	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	loaded	table	s3://lake/saved/managed/loaded-e24c87d7c73521c28bdcd5da88777cbb/metadata/00001-78adff85-178d-4d9b-aa91-4ca886f5ddb8.metadata.json	2	\N	2026-12-31 07:43:14.432999+00	\N	\N	f	\N	\N	f
01a2cb0d-92e3-7e89-890a-2c5a981f6a92	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	managed	events	table	s3://lake/saved/managed/events-136a9c2e9952692065baf6032cc44926/metadata/00005-8ec544bb-c48b-484f-b9a6-80f346d28fec.metadata.json	6	\N	2026-12-31 07:43:14.148348+00	\N	\N	f	\N	\N	f
01a2cb0d-942b-79b4-8d86-87617c08f24f	01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	\N	unregistered	table	s3://lake/saved/managed/unregistered-3da38e23d6ad9295e864e04368b8d85e/metadata/00000-cb9f9431-a45a-4522-971d-50a401c18e21.metadata.json	2	\N	2026-12-31 07:43:14.476738+00	2026-12-31 07:43:14.48231+00	managed	f	2026-12-31 07:43:14.48231+00	2036-12-28 07:43:14.48231+00	f
\.
COPY growler.staged_creates (table_uuid, warehouse_id, namespace, name, principal, expires_at) FROM stdin;
\.
COPY growler.warehouses (id, name, location, location_key, settings, revision, created_at) FROM stdin;
01a2cb0d-90c5-7dcd-8b6a-cdce2927809d	default	s3://lake/saved	s3://lake/saved/	{"storage":{"s3.region":"us-east-1","s3.sts-enabled":"false","s3.access-key-id":"saved-key-id"},"secrets":{"s3.secret-access-key":"test:Vezg7xh3fxHPg57Wkao6zQ/TwrPf6GMpxGe9eSbyKG1Z275SOKgvF30NX08=","s3.session-token":"test:xNsNJ9mGW2Lfpdlx9axFov3MBjzXvFH3Hhe1Ef//hemrkJIFrTNHjqWUAF6h5uw="},"table-defaults":{},"allowed-locations":[],"storage-access":"auto"}	50f240dc-d2e3-4a99-8d6e-952276b64f92	2026-12-31 07:43:13.614855+00
01a2cb0d-9449-7bb9-8def-094b5158dea0	second	s3://lake/second	s3://lake/second/	{"storage":{"s3.region":"us-east-1","s3.sts-enabled":"false","s3.access-key-id":"saved-key-id"},"secrets":{"s3.secret-access-key":"test:FvQH46Xm5YhVjfKTFspznxOs/UwuHrEdQpq6uAYg6Q/kMS564MdUoDk+uMU=","s3.session-token":"test:hr5gwsxw0iLNZcSQW5NTgriQyF6RADmqSNUM1t3IxUsYVhPDZaTXt4Z/FjwmLXU="},"table-defaults":{"a":"b"},"allowed-locations":[],"storage-access":"auto"}	caf1455a-d917-422c-9645-6ffbc3f03a70	2026-12-31 07:43:14.512141+00
\.
ALTER TABLE ONLY growler.access
    ADD CONSTRAINT access_pkey PRIMARY KEY (is_only_row);
ALTER TABLE ONLY growler.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (location_key);
ALTER TABLE ONLY growler.confirmed_database
    ADD CONSTRAINT confirmed_database_pkey PRIMARY KEY (is_only_row);
ALTER TABLE ONLY growler.doomed_files
    ADD CONSTRAINT doomed_files_pkey PRIMARY KEY (location_key);
ALTER TABLE ONLY growler.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (is_only_row);
ALTER TABLE ONLY growler.functions
    ADD CONSTRAINT functions_pkey PRIMARY KEY (warehouse_id, namespace, name);
ALTER TABLE ONLY growler.grantees
    ADD CONSTRAINT grantees_name_key UNIQUE (name);
ALTER TABLE ONLY growler.grantees
    ADD CONSTRAINT grantees_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (operation_id, ordinal);
ALTER TABLE ONLY growler.idempotency
    ADD CONSTRAINT idempotency_key_taken PRIMARY KEY (principal, key);
ALTER TABLE ONLY growler.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.memberships
    ADD CONSTRAINT memberships_pkey PRIMARY KEY (member_id, role_id);
ALTER TABLE ONLY growler.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY growler.namespaces
    ADD CONSTRAINT namespaces_id_key UNIQUE (id);
ALTER TABLE ONLY growler.namespaces
    ADD CONSTRAINT namespaces_pkey PRIMARY KEY (warehouse_id, path);
ALTER TABLE ONLY growler.plans
    ADD CONSTRAINT plans_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.relations
    ADD CONSTRAINT relations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.relations
    ADD CONSTRAINT relations_warehouse_id_namespace_name_key UNIQUE (warehouse_id, namespace, name);
ALTER TABLE ONLY growler.staged_creates
    ADD CONSTRAINT staged_creates_pkey PRIMARY KEY (table_uuid);
ALTER TABLE ONLY growler.warehouses
    ADD CONSTRAINT warehouses_location_key_key UNIQUE (location_key);
ALTER TABLE ONLY growler.warehouses
    ADD CONSTRAINT warehouses_name_key UNIQUE (name);
ALTER TABLE ONLY growler.warehouses
    ADD CONSTRAINT warehouses_pkey PRIMARY KEY (id);
CREATE INDEX claims_by_relation ON growler.claims USING btree (relation_id) WHERE (relation_id IS NOT NULL);
CREATE INDEX claims_by_staged_create ON growler.claims USING btree (staged_uuid) WHERE (staged_uuid IS NOT NULL);
CREATE INDEX doomed_files_by_expiry ON growler.doomed_files USING btree (expires_at);
CREATE INDEX grants_by_grantee ON growler.grants USING btree (grantee_id, warehouse_id, namespace, relation_id);
CREATE INDEX grants_by_place ON growler.grants USING btree (warehouse_id, namespace, relation_id);
CREATE UNIQUE INDEX grants_on_relations ON growler.grants USING btree (relation_id, grantee_id, privilege) WHERE (relation_id IS NOT NULL);
CREATE UNIQUE INDEX grants_that_are_inherited ON growler.grants USING btree (grantee_id, warehouse_id, COALESCE(namespace, ''::text), privilege) WHERE (relation_id IS NULL);
CREATE INDEX history_by_age ON growler.history USING btree (at);
CREATE UNIQUE INDEX history_by_position ON growler.history USING btree ("position") WHERE ("position" IS NOT NULL);
CREATE INDEX history_by_principal ON growler.history USING btree (principal, at);
CREATE INDEX history_by_warehouse ON growler.history USING btree (warehouse_id, at);
CREATE INDEX history_to_number ON growler.history USING btree (xid, ordinal) WHERE (("position" IS NULL) AND (action <> 'aborted'::text));
CREATE INDEX idempotency_by_expiry ON growler.idempotency USING btree (expires_at);
CREATE INDEX jobs_by_age ON growler.jobs USING btree (warehouse_id, created_at, id);
CREATE INDEX jobs_by_end ON growler.jobs USING btree (finished_at) WHERE (finished_at IS NOT NULL);
CREATE INDEX jobs_by_relation ON growler.jobs USING btree (relation_id);
CREATE INDEX jobs_in_line ON growler.jobs USING btree (is_scheduled, due_at) WHERE (finished_at IS NULL);
CREATE INDEX memberships_by_role ON growler.memberships USING btree (role_id);
CREATE INDEX namespaces_at_top ON growler.namespaces USING btree (warehouse_id, path) WHERE (parent IS NULL);
CREATE INDEX namespaces_by_location ON growler.namespaces USING btree (location_key);
CREATE INDEX namespaces_by_parent ON growler.namespaces USING btree (warehouse_id, parent, path) WHERE (parent IS NOT NULL);
CREATE UNIQUE INDEX one_job_at_a_time ON growler.jobs USING btree (relation_id) WHERE (state = 'running'::text);
CREATE INDEX plans_by_expiry ON growler.plans USING btree (expires_at);
CREATE INDEX policies_by_due_time ON growler.policies USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX policies_by_namespace ON growler.policies USING btree (warehouse_id, namespace);
CREATE UNIQUE INDEX policies_of_relations ON growler.policies USING btree (relation_id, setting) WHERE (relation_id IS NOT NULL);
CREATE UNIQUE INDEX policies_that_are_inherited ON growler.policies USING btree (warehouse_id, COALESCE(namespace, ''::text), setting) WHERE (relation_id IS NULL);
CREATE INDEX relations_by_drop ON growler.relations USING btree (warehouse_id, dropped_at, id) WHERE ((dropped_at IS NOT NULL) AND (released_at IS NULL));
CREATE INDEX relations_by_grace ON growler.relations USING btree (kept_until) WHERE ((kept_until IS NOT NULL) AND (released_at IS NULL) AND (NOT purge_requested));
CREATE INDEX relations_by_release ON growler.relations USING btree (released_at) WHERE (released_at IS NOT NULL);
CREATE INDEX staged_creates_by_expiry ON growler.staged_creates USING btree (expires_at);
CREATE INDEX staged_creates_by_name ON growler.staged_creates USING btree (principal, warehouse_id, namespace, name);
CREATE INDEX views_by_name ON growler.relations USING btree (warehouse_id, namespace, name) WHERE (kind = 'view'::text);
CREATE TRIGGER cancel_purge AFTER UPDATE OF purge_requested ON growler.relations FOR EACH ROW WHEN ((old.purge_requested AND (NOT new.purge_requested))) EXECUTE FUNCTION growler.cancel_purge();
CREATE TRIGGER close_catalog AFTER INSERT ON growler.grantees FOR EACH ROW WHEN ((new.kind <> 'role'::text)) EXECUTE FUNCTION growler.close_catalog();
CREATE TRIGGER keep_an_administrator AFTER DELETE ON growler.memberships FOR EACH ROW EXECUTE FUNCTION growler.keep_an_administrator();
CREATE TRIGGER keep_claims_apart BEFORE INSERT OR UPDATE OF location_key ON growler.claims FOR EACH ROW EXECUTE FUNCTION growler.keep_claims_apart();
CREATE TRIGGER keep_roots_unclaimed AFTER INSERT OR UPDATE OF location_key ON growler.warehouses FOR EACH ROW EXECUTE FUNCTION growler.keep_roots_unclaimed();
CREATE TRIGGER move_grants AFTER UPDATE OF namespace ON growler.relations FOR EACH ROW WHEN ((old.namespace IS DISTINCT FROM new.namespace)) EXECUTE FUNCTION growler.move_grants();
CREATE TRIGGER revise_access AFTER DELETE OR UPDATE ON growler.grantees FOR EACH ROW EXECUTE FUNCTION growler.revise_access();
CREATE TRIGGER revise_access AFTER INSERT OR DELETE ON growler.memberships FOR EACH ROW EXECUTE FUNCTION growler.revise_access();
CREATE TRIGGER revise_access_for_grant AFTER INSERT ON growler.grants FOR EACH ROW WHEN ((new.relation_id IS NULL)) EXECUTE FUNCTION growler.revise_access();
CREATE TRIGGER revise_access_for_revoke AFTER DELETE ON growler.grants FOR EACH ROW WHEN ((old.relation_id IS NULL)) EXECUTE FUNCTION growler.revise_access();
CREATE TRIGGER revise_access_for_role AFTER INSERT ON growler.grantees FOR EACH ROW WHEN ((new.kind = 'role'::text)) EXECUTE FUNCTION growler.revise_access();
ALTER TABLE ONLY growler.claims
    ADD CONSTRAINT claims_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.claims
    ADD CONSTRAINT claims_staged_uuid_fkey FOREIGN KEY (staged_uuid) REFERENCES growler.staged_creates(table_uuid) ON DELETE CASCADE;
ALTER TABLE ONLY growler.functions
    ADD CONSTRAINT functions_warehouse_id_namespace_fkey FOREIGN KEY (warehouse_id, namespace) REFERENCES growler.namespaces(warehouse_id, path);
ALTER TABLE ONLY growler.grants
    ADD CONSTRAINT grants_grantee_id_fkey FOREIGN KEY (grantee_id) REFERENCES growler.grantees(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.grants
    ADD CONSTRAINT grants_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.grants
    ADD CONSTRAINT grants_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.grants
    ADD CONSTRAINT grants_warehouse_id_namespace_fkey FOREIGN KEY (warehouse_id, namespace) REFERENCES growler.namespaces(warehouse_id, path) ON DELETE CASCADE;
ALTER TABLE ONLY growler.jobs
    ADD CONSTRAINT jobs_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.memberships
    ADD CONSTRAINT memberships_member_id_fkey FOREIGN KEY (member_id) REFERENCES growler.grantees(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.memberships
    ADD CONSTRAINT memberships_role_id_fkey FOREIGN KEY (role_id) REFERENCES growler.grantees(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.namespaces
    ADD CONSTRAINT namespaces_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id);
ALTER TABLE ONLY growler.namespaces
    ADD CONSTRAINT namespaces_warehouse_id_parent_fkey FOREIGN KEY (warehouse_id, parent) REFERENCES growler.namespaces(warehouse_id, path);
ALTER TABLE ONLY growler.policies
    ADD CONSTRAINT policies_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.policies
    ADD CONSTRAINT policies_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.policies
    ADD CONSTRAINT policies_warehouse_id_namespace_fkey FOREIGN KEY (warehouse_id, namespace) REFERENCES growler.namespaces(warehouse_id, path) ON DELETE CASCADE;
ALTER TABLE ONLY growler.relations
    ADD CONSTRAINT relations_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id);
ALTER TABLE ONLY growler.relations
    ADD CONSTRAINT relations_warehouse_id_namespace_fkey FOREIGN KEY (warehouse_id, namespace) REFERENCES growler.namespaces(warehouse_id, path);
ALTER TABLE ONLY growler.staged_creates
    ADD CONSTRAINT staged_creates_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id) ON DELETE CASCADE;
