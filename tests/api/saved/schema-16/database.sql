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
CREATE FUNCTION growler.absorb_part() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE jobs SET error = coalesce(error, CASE WHEN NEW.state = 'failed' THEN NEW.error END),
                    progress = add_progress(progress, CASE WHEN NEW.state = 'done' THEN NEW.progress ELSE '{}' END
                                                      || jsonb_build_object(NEW.state || '-groups', 1))
    WHERE id = NEW.parent_id AND finished_at IS NULL;
    DELETE FROM jobs WHERE id = NEW.id;
    -- The job's other parts go to the end of the line, so that a large table does not hold up the others.
    UPDATE jobs SET due_at = now() WHERE id = ANY (array(
        SELECT id FROM jobs WHERE parent_id = NEW.parent_id AND state = 'queued' AND due_at < now()
        FOR NO KEY UPDATE SKIP LOCKED));
    RETURN NULL;
END $$;
CREATE FUNCTION growler.add_progress(total jsonb, more jsonb) RETURNS jsonb
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT total || coalesce(jsonb_object_agg(key, CASE jsonb_typeof(value)
        WHEN 'number' THEN to_jsonb(value::numeric + coalesce((total -> key)::numeric, 0))
        ELSE (SELECT coalesce(jsonb_agg(item), '[]')
              FROM (SELECT DISTINCT item FROM jsonb_array_elements(coalesce(total -> key, '[]') || value) AS item
                    ORDER BY item LIMIT 100) AS items) END), '{}')
    FROM jsonb_each(more) WHERE jsonb_typeof(value) IN ('number', 'array') AND key <> 'snapshot-id'
$$;
CREATE FUNCTION growler.adopt_staged_claims(asker growler.claimant) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM FROM staged_creates
    WHERE table_uuid = asker.table_uuid AND warehouse_id = asker.warehouse_id AND principal = asker.principal
      AND namespace = asker.namespace AND expires_at > now() FOR UPDATE;
    IF FOUND THEN
        UPDATE claims SET relation_id = asker.relation_id, staged_uuid = NULL WHERE staged_uuid = asker.table_uuid;
        DELETE FROM staged_creates WHERE table_uuid = asker.table_uuid;
    END IF;
END $$;
CREATE FUNCTION growler.authority_over(holders uuid[], warehouse uuid, path text) RETURNS text
    LANGUAGE sql STABLE
    AS $$
    SELECT CASE WHEN holders IS NULL THEN '' ELSE (
        SELECT min(coalesce(namespace, '')) FROM grants
        WHERE grantee_id = ANY (holders) AND warehouse_id = warehouse AND relation_id IS NULL AND privilege = 'manage'
          AND (namespace IS NULL OR is_within(path, namespace))) END
$$;
CREATE FUNCTION growler.cancel_job(job uuid, canceller text) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    cancelled bigint;
BEGIN
    -- Parts before their job, as absorb_part locks them; and again for those that were added meanwhile.
    DELETE FROM jobs WHERE parent_id = job;
    UPDATE jobs SET state = 'cancelled', lease = NULL, finished_at = now(), request = NULL, remainder = NULL,
                    progress = progress - 'phase', cancelled_by = canceller, error = canceller || ' cancelled it'
    WHERE id = job AND finished_at IS NULL;
    GET DIAGNOSTICS cancelled = ROW_COUNT;
    PERFORM expect_one(cancelled);
    DELETE FROM jobs WHERE parent_id = job;
END $$;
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
    PERFORM revise_access_once(closes_catalog => true);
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
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    cluster_id bigint := 0;
BEGIN
    IF has_function_privilege('pg_catalog.pg_control_system()', 'EXECUTE') THEN
        SELECT system_identifier INTO cluster_id FROM pg_catalog.pg_control_system();
    END IF;
    RETURN cluster_id || '/' || 'jobs'::regclass::oid || '/'
           || (SELECT oid FROM pg_database WHERE datname = current_database());
END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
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
    authority text COLLATE pg_catalog."C",
    CONSTRAINT policies_check CHECK (((namespace IS NULL) OR (relation_id IS NULL))),
    CONSTRAINT policies_setting_check CHECK ((setting = ANY (ARRAY['protect'::text, 'expire'::text, 'clean'::text, 'upkeep'::text, 'lag'::text])))
);
CREATE FUNCTION growler.deciding_policy(wanted text, warehouse uuid, path text, relation uuid) RETURNS growler.policies
    LANGUAGE sql STABLE
    AS $$
    SELECT coalesce((SELECT policy FROM protections(warehouse, path, relation) AS policy
                     WHERE wanted = 'protect' LIMIT 1),
                    governing_policy(wanted, warehouse, path, relation))
$$;
CREATE FUNCTION growler.demand_copy(table_row uuid, reader uuid[], most integer, OUT restriction text, OUT copy_row uuid, OUT job_row uuid, OUT has_failed boolean, OUT job_progress jsonb) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    relation relations;
    copy masked_copies;
BEGIN
    SELECT * INTO relation FROM relations WHERE id = table_row AND dropped_at IS NULL;
    PERFORM expect_one(is_restricted(relation, reader)::integer) WHERE relation.id IS NOT NULL;
    PERFORM expect_one(num_nonnulls(relation.id));
    SELECT * INTO copy FROM masked_copies WHERE table_id = table_row AND rule_ids = rules_over(table_row, reader);
    IF NOT FOUND THEN
        copy := provide_copy(relation, reader, most);
    END IF;
    copy_row := copy.id;
    UPDATE masked_copies SET used_at = now(), read_by = reader WHERE id = copy.id AND NOT is_use_noted(masked_copies);
    -- The job before the copy, so that one which ends between the two is not ordered again.
    SELECT id, state IN ('failed', 'cancelled'), progress INTO job_row, has_failed, job_progress FROM jobs
    WHERE copy_id = copy.id AND (finished_at IS NULL OR state <> 'done' AND finished_at > now() - interval '1 minute'
                                                        AND finished_at > coalesce(copy.shown_at, '-infinity'))
    ORDER BY state = 'running' DESC, finished_at DESC NULLS FIRST LIMIT 1;
    SELECT * INTO copy FROM masked_copies WHERE id = copy.id;
    SELECT * INTO relation FROM relations WHERE id = table_row;
    IF job_row IS NULL AND copy.id IS NOT NULL AND copy.shown_location IS DISTINCT FROM relation.metadata_location THEN
        PERFORM FROM masked_copies WHERE id = copy.id FOR NO KEY UPDATE;
        PERFORM order_copy_job(copy, NULL);
    END IF;
    restriction := restriction_of(relation, reader);
END $$;
CREATE FUNCTION growler.enclosing_keys(key text) RETURNS text[]
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT array(SELECT array_to_string(segments[1:depth], '/') || '/'
                 FROM string_to_array(key, '/') AS segments,
                      generate_series(3, cardinality(segments) - 2) AS depth
                 ORDER BY depth)
$$;
CREATE FUNCTION growler.epoch_identity() RETURNS text
    LANGUAGE sql STABLE
    AS $$
    SELECT database_identity() || '/' || extract(epoch FROM pg_postmaster_start_time())
$$;
CREATE FUNCTION growler.expect_no_release_since(key text, asked_at timestamp with time zone) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM lock_location(key);
    PERFORM expect_one(0) FROM overlapping_former_claims(key) WHERE ended_at >= asked_at AND ended_at <> now();
END $$;
CREATE FUNCTION growler.expect_one(row_count bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF row_count <> 1 THEN
        RAISE 'the row has changed since it was read' USING ERRCODE = 'GR001';
    END IF;
END $$;
CREATE FUNCTION growler.first_write_of_stage(key text, staged_at timestamp with time zone) RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $$
    SELECT max(least(staged_at, last_write_of(former))) FROM overlapping_former_claims(key) AS former
    WHERE relation_id IS NOT NULL AND ended_at <= staged_at
$$;
CREATE FUNCTION growler.follow_table(table_row uuid) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    copy masked_copies;
BEGIN
    FOR copy IN UPDATE masked_copies SET behind_since = coalesce(behind_since, now())
                WHERE table_id = table_row AND rule_ids IS NOT NULL RETURNING * LOOP
        PERFORM order_copy_job(copy, NULL);
    END LOOP;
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
    registered_version_ms bigint,
    cleaned_until timestamp with time zone,
    has_rules boolean DEFAULT false NOT NULL,
    CONSTRAINT relations_check CHECK (((kind = 'copy'::text) OR ((namespace IS NULL) = (dropped_at IS NOT NULL)))),
    CONSTRAINT relations_check1 CHECK (((released_at IS NULL) OR (dropped_at IS NOT NULL))),
    CONSTRAINT relations_kind_check CHECK ((kind = ANY (ARRAY['table'::text, 'view'::text, 'copy'::text])))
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
    expires_at timestamp with time zone NOT NULL,
    began_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION growler.gives_way(staged growler.staged_creates, asker growler.claimant) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT staged.expires_at <= now()
        OR (staged.principal = asker.principal AND staged.warehouse_id = asker.warehouse_id
            AND (staged.table_uuid IS NOT DISTINCT FROM asker.table_uuid
                 OR (staged.namespace, staged.name) = (asker.namespace, asker.name)))
$$;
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
CREATE FUNCTION growler.granted_on(relation growler.relations, holders uuid[]) RETURNS text[]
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
CREATE FUNCTION growler.holders_of(grantee uuid) RETURNS uuid[]
    LANGUAGE sql STABLE
    AS $$
    SELECT CASE WHEN (SELECT id FROM grantees WHERE name = 'catalog-admin') <> ALL (holders) THEN holders END
    FROM (SELECT grantee || array(SELECT role_id FROM role_holders WHERE member_id = grantee) AS holders) AS found
$$;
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
CREATE FUNCTION growler.is_as_strong(authority text, other text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT other IS NULL OR coalesce(authority = '' OR is_within(other, authority), false)
$$;
CREATE FUNCTION growler.is_claimed(key text) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT EXISTS (SELECT FROM claims WHERE location_key = ANY (enclosing_keys(key) || key))
$$;
CREATE FUNCTION growler.is_kept_up(relation growler.relations) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT relation.kind = 'table' AND relation.dropped_at IS NULL AND coalesce(
        (governing_policy('upkeep', relation.warehouse_id, relation.namespace, relation.id)).value, 0) > 0
$$;
CREATE FUNCTION growler.is_restricted(relation growler.relations, holders uuid[]) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN relation.has_rules AND rules_over(relation.id, holders) <> '{}' AND holders IS NOT NULL
       AND 'manage' <> ALL (granted_on(relation, holders));
END $$;
CREATE TABLE growler.masked_copies (
    id uuid NOT NULL,
    table_id uuid NOT NULL,
    rule_ids uuid[],
    read_by uuid[],
    location text NOT NULL,
    salt uuid DEFAULT gen_random_uuid() NOT NULL,
    shown_version bigint,
    shown_location text,
    shown_at timestamp with time zone,
    behind_since timestamp with time zone,
    needs_sweep boolean DEFAULT false NOT NULL,
    used_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION growler.is_use_noted(copy growler.masked_copies) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT copy.read_by IS NOT NULL AND copy.used_at > now() - interval '10 minutes'
$$;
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
CREATE FUNCTION growler.keep_filtered_grantee() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    filtered relations;
BEGIN
    SELECT * INTO filtered FROM relations
    WHERE id = ANY (array(SELECT relation_id FROM rules WHERE is_filter AND OLD.id = ANY (grantees)))
      AND dropped_at IS NULL LIMIT 1;
    IF FOUND THEN
        RAISE 'A filter of %.% holds for %; remove that first, with `growler filter remove`',
            replace(filtered.namespace, chr(31), '.'), filtered.name, OLD.name USING ERRCODE = 'GR003';
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION growler.keep_namespaces_unclaimed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM lock_location(NEW.location_key);
    IF is_claimed(NEW.location_key) THEN
        PERFORM expect_one(0);
    END IF;
    RETURN NULL;
END $$;
CREATE FUNCTION growler.keep_protection(warehouse uuid, source text, destination text, relation uuid, holders uuid[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM require_right_to_lift(policy, holders, 'Cannot move it to that namespace')
    FROM protections(warehouse, source, relation) AS policy
    WHERE NOT EXISTS (SELECT FROM protections(warehouse, destination, relation) AS there
                      WHERE is_as_strong(there.authority, policy.authority));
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
CREATE TABLE growler.former_claims (
    location_key text NOT NULL COLLATE pg_catalog."C",
    began_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone NOT NULL,
    warehouse_id uuid NOT NULL,
    namespace text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    dropped_at timestamp with time zone NOT NULL,
    relation_id uuid,
    kind text,
    managers uuid[] NOT NULL
);
CREATE FUNCTION growler.last_write_of(former growler.former_claims) RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $$
    SELECT former.ended_at + interval '15 minutes'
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
CREATE FUNCTION growler.look_again() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO upkeep_states AS state (relation_id, due_at)
    SELECT id, now() + interval '1 hour' FROM relations WHERE id = NEW.relation_id
    ON CONFLICT (relation_id) DO UPDATE SET due_at = least(state.due_at, excluded.due_at);
    RETURN NULL;
END $$;
CREATE FUNCTION growler.manages(holders uuid[], warehouse uuid, path text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN holders IS NULL
        OR EXISTS (SELECT FROM grants WHERE grantee_id = ANY (holders) AND warehouse_id = warehouse
                                        AND relation_id IS NULL AND privilege = 'manage'
                                        AND (namespace IS NULL OR is_within(path, namespace)));
END $$;
CREATE FUNCTION growler.move_grants() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE grants SET namespace = NEW.namespace WHERE relation_id = NEW.id;
    RETURN NULL;
END $$;
CREATE FUNCTION growler.name_grant() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- The lock holds off a rename, which would not yet see this grant.
    SELECT kind, name INTO NEW.relation_kind, NEW.relation_name FROM relations WHERE id = NEW.relation_id FOR KEY SHARE;
    RETURN NEW;
END $$;
CREATE FUNCTION growler.namespace_since(warehouse uuid, place text) RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $$
    SELECT coalesce((SELECT created_at FROM namespaces WHERE warehouse_id = warehouse AND path = place), '-infinity')
$$;
CREATE FUNCTION growler.needs_its_files(relation growler.relations) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT relation.released_at IS NULL AND NOT relation.purge_begun
$$;
CREATE FUNCTION growler.note_changed_tables(most integer) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    reached bigint;
    newest bigint;
    changed uuid[];
BEGIN
    SELECT position INTO reached FROM reading_cursor FOR UPDATE;
    -- One statement, so that the history cannot be pruned between the question and the answer.
    SELECT head, CASE
        WHEN reached >= pruned_through AND head - reached < most THEN array(
            SELECT DISTINCT relation_id FROM history
            WHERE position > reached AND position <= head AND new_location IS NOT NULL)
        ELSE array(
            SELECT id FROM relations WHERE kind = 'table' AND released_at IS NULL AND NOT EXISTS (
                SELECT FROM table_readings
                WHERE relation_id = id AND (read_location = metadata_location OR changed_at > reached) OFFSET 0)
            LIMIT most)
        END
    INTO newest, changed FROM feed;
    INSERT INTO table_readings (relation_id, changed_at)
    SELECT id, newest FROM relations WHERE id = ANY (changed) AND kind = 'table' AND released_at IS NULL
    ON CONFLICT (relation_id) DO UPDATE SET changed_at = newest;
    IF cardinality(changed) = most THEN
        RETURN NULL;
    END IF;
    UPDATE table_readings SET read_through = -1, retry_at = NULL WHERE retry_at <= now();
    UPDATE reading_cursor SET position = newest WHERE position <> newest;
    RETURN newest;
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
CREATE FUNCTION growler.order_copy_job(copy growler.masked_copies, asker text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF EXISTS (SELECT FROM jobs WHERE copy_id = copy.id AND state = 'queued' AND due_at <= now()) THEN
        RETURN;
    END IF;
    -- One that waits to be tried again serves as well.
    UPDATE jobs SET due_at = CASE WHEN asker IS NULL AND copy.rule_ids IS NOT NULL THEN due_at ELSE now() END
    WHERE copy_id = copy.id AND state = 'queued';
    IF FOUND THEN
        RETURN;
    END IF;
    DELETE FROM jobs WHERE id = ANY (array(
        SELECT id FROM jobs WHERE copy_id = copy.id AND is_scheduled AND state = 'done' FOR UPDATE SKIP LOCKED));
    INSERT INTO jobs (kind, warehouse_id, relation_id, namespace, name, principal, is_scheduled, request, copy_id)
    SELECT 'mask', own.warehouse_id, copy.table_id, coalesce(source.namespace, source.dropped_from, ''),
           coalesce(source.name, ''), coalesce(asker, 'growler'), asker IS NULL, copy.id, copy.id
    FROM relations AS own LEFT JOIN relations AS source ON source.id = copy.table_id WHERE own.id = copy.id;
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
CREATE FUNCTION growler.overlapping_former_claims(key text) RETURNS SETOF growler.former_claims
    LANGUAGE sql STABLE
    AS $$
    SELECT * FROM former_claims WHERE location_key = ANY (enclosing_keys(key))
    UNION ALL
    SELECT * FROM former_claims WHERE location_key >= key AND location_key < key_after(key)
$$;
CREATE FUNCTION growler.privileges_on(relation growler.relations, holders uuid[]) RETURNS text[]
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    held text[] := CASE WHEN relation.kind = 'copy' THEN '{}' ELSE granted_on(relation, holders) END;
BEGIN
    RETURN CASE WHEN held <> '{}' AND is_restricted(relation, holders) THEN '{list}' ELSE held END;
END $$;
CREATE FUNCTION growler.privileges_on_former(former growler.former_claims, holders uuid[]) RETURNS text[]
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    owner relations;
    held text[];
BEGIN
    owner.warehouse_id := former.warehouse_id;
    owner.dropped_from := former.namespace;
    owner.dropped_at := former.dropped_at;
    held := granted_on(owner, holders) || CASE WHEN former.managers && holders THEN '{manage}'::text[] END;
    RETURN CASE WHEN 'manage' = ANY (held) OR rules_over(former.relation_id, holders) = '{}' THEN held ELSE '{}' END;
END $$;
CREATE FUNCTION growler.protections(warehouse uuid, path text, relation uuid) RETURNS SETOF growler.policies
    LANGUAGE plpgsql STABLE
    AS $$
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
CREATE FUNCTION growler.provide_copy(relation growler.relations, reader uuid[], most integer) RETURNS growler.masked_copies
    LANGUAGE plpgsql
    AS $_$
DECLARE
    wanted uuid[] := rules_over(relation.id, reader);
    new_id uuid := gen_random_uuid();
    folder text := 'growler.masked/' || new_id;
    root warehouses;
    copy masked_copies;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtextextended('copies of ' || relation.id, 0));
    SELECT * INTO copy FROM masked_copies WHERE table_id = relation.id AND rule_ids = wanted;
    IF FOUND THEN
        RETURN copy;
    END IF;
    IF (SELECT count(rule_ids) FROM masked_copies WHERE table_id = relation.id) >= most THEN
        SELECT * INTO copy FROM masked_copies
        WHERE table_id = relation.id AND rule_ids IS NOT NULL AND used_at < now() - interval '70 minutes'
        ORDER BY used_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED;
        IF NOT FOUND THEN
            RETURN NULL;
        END IF;
        PERFORM retire_copies(ARRAY[copy.id]);
    END IF;
    SELECT * INTO root FROM warehouses WHERE id = relation.warehouse_id;
    INSERT INTO relations (id, warehouse_id, name, kind, metadata_location) VALUES (new_id, root.id, '', 'copy', '');
    INSERT INTO claims (location_key, relation_id) VALUES (root.location_key || folder || '/', new_id);
    INSERT INTO masked_copies (id, table_id, rule_ids, location)
    VALUES (new_id, relation.id, wanted, regexp_replace(root.location, '/$', '') || '/' || folder)
    RETURNING * INTO copy;
    RETURN copy;
END $_$;
CREATE FUNCTION growler.queue_upkeep(relation_id uuid, kinds text[], principal text, next_look timestamp with time zone, rest_ends timestamp with time zone) RETURNS void
    LANGUAGE plpgsql
    AS $$
#variable_conflict use_variable
DECLARE
    relation relations;
    wanted text;
    queued text[] := '{}';
    stopped_at timestamptz;
BEGIN
    SELECT * INTO relation FROM relations AS r WHERE r.id = relation_id AND is_kept_up(r);
    IF NOT FOUND THEN
        RETURN;
    END IF;
    FOREACH wanted IN ARRAY kinds LOOP
        -- That job may have planned before the latest write.
        IF EXISTS (SELECT FROM jobs AS j WHERE j.relation_id = relation.id AND j.kind = wanted
                                           AND NOT j.is_dry_run AND j.finished_at IS NULL) THEN
            next_look := least(next_look, now() + interval '5 minutes');
            CONTINUE;
        END IF;
        SELECT CASE WHEN j.state = 'failed' OR j.cancelled_by IS NOT NULL THEN j.finished_at END INTO stopped_at
        FROM jobs AS j WHERE j.relation_id = relation.id AND j.kind = wanted AND NOT j.is_dry_run
        ORDER BY j.finished_at DESC LIMIT 1;
        IF stopped_at > now() - interval '1 hour' THEN
            next_look := least(next_look, stopped_at + interval '1 hour');
        ELSE
            queued := queued || wanted;
        END IF;
    END LOOP;
    INSERT INTO upkeep_states AS s (relation_id, due_at, rests_until, cleaned_at, trimmed_version)
    VALUES (relation.id, next_look, rest_ends, CASE WHEN 'clean' = ANY (queued) THEN now() END,
            CASE WHEN 'trim' = ANY (queued) THEN relation.version ELSE 0 END)
    ON CONFLICT ON CONSTRAINT upkeep_states_pkey DO UPDATE
    SET due_at = least(s.due_at, excluded.due_at), rests_until = excluded.rests_until,
        cleaned_at = coalesce(excluded.cleaned_at, s.cleaned_at),
        trimmed_version = greatest(excluded.trimmed_version, s.trimmed_version);
    INSERT INTO jobs (kind, warehouse_id, relation_id, namespace, name, principal, is_scheduled)
    SELECT each_kind, relation.warehouse_id, relation.id, relation.namespace, relation.name, principal, true
    FROM unnest(queued) AS each_kind;
END $$;
CREATE FUNCTION growler.readers_of(relation growler.relations) RETURNS TABLE(name text, is_role boolean, holders uuid[], may_write boolean)
    LANGUAGE sql STABLE
    AS $$
    SELECT name, kind = 'role', holders, 'write' = ANY (held)
    FROM grantees, holders_of(id) AS holders, granted_on(relation, holders) AS held
    WHERE held && '{read,write}' AND 'manage' <> ALL (held)
$$;
CREATE FUNCTION growler.record_former_claim(former growler.former_claims) RETURNS void
    LANGUAGE sql
    AS $$
    INSERT INTO former_claims SELECT (former).*
    ON CONFLICT (location_key, began_at) DO UPDATE
    SET (ended_at, warehouse_id, namespace, name, dropped_at, relation_id, kind, managers)
        = (excluded.ended_at, excluded.warehouse_id, excluded.namespace, excluded.name, excluded.dropped_at,
           excluded.relation_id, excluded.kind, excluded.managers)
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
    IF EXISTS (SELECT FROM protections(warehouse, path, relation)) THEN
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
CREATE FUNCTION growler.refuse_to_forget_copies(warehouse uuid) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF EXISTS (SELECT FROM jobs WHERE warehouse_id = warehouse AND copy_id IS NOT NULL AND finished_at IS NULL) THEN
        RAISE 'Masked copies in the warehouse are still being removed; see `growler jobs`' USING ERRCODE = 'GR003';
    END IF;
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
CREATE FUNCTION growler.relations_within(warehouse uuid, place text) RETURNS SETOF uuid
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN QUERY
    SELECT id FROM relations WHERE warehouse_id = warehouse AND is_within(namespace, place)
    UNION
    SELECT id FROM drops WHERE warehouse_id = warehouse AND is_within(namespace, place)
                           AND at >= (SELECT namespace_since(warehouse, place));
END $$;
CREATE FUNCTION growler.remember_released_claim() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM record_former_claim((OLD.location_key, '-infinity'::timestamptz, now(), warehouse_id, dropped_from, name,
                                 dropped_at, id, kind,
                                 array(SELECT grantee_id FROM grants
                                       WHERE relation_id = OLD.relation_id AND privilege = 'manage')))
    FROM relations WHERE id = OLD.relation_id AND dropped_at IS NOT NULL;
    RETURN NULL;
END $$;
CREATE FUNCTION growler.remember_staged_claims() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    ended_at timestamptz := least(OLD.expires_at, now());
BEGIN
    PERFORM record_former_claim((location_key, OLD.began_at, ended_at, OLD.warehouse_id, OLD.namespace, OLD.name,
                                 ended_at, NULL, NULL, array(SELECT id FROM grantees WHERE name = OLD.principal)))
    FROM claims WHERE staged_uuid = OLD.table_uuid AND EXISTS (SELECT FROM warehouses WHERE id = OLD.warehouse_id);
    RETURN OLD;
END $$;
CREATE FUNCTION growler.rename_grants() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE grants SET relation_name = NEW.name WHERE relation_id = NEW.id;
    RETURN NULL;
END $$;
CREATE FUNCTION growler.require_right_to_lift(protection growler.policies, holders uuid[], deed text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF protection.authority IS NOT NULL AND NOT manages(holders, protection.warehouse_id, protection.authority) THEN
        RAISE '%: it is protected from drops, and only whoever manages the % may lift that', deed,
            coalesce('namespace ' || replace(nullif(protection.authority, ''), chr(31), '.'), 'warehouse')
            USING ERRCODE = 'GR004';
    END IF;
END $$;
CREATE FUNCTION growler.reserve_folder_of_copies() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM refuse_location(NEW.location_key, 'that folder is for masked copies');
END $$;
CREATE FUNCTION growler.restriction_of(relation growler.relations, holders uuid[]) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
DECLARE
    copy masked_copies;
    is_fresh boolean;
BEGIN
    IF NOT is_restricted(relation, holders) THEN
        RETURN NULL;
    END IF;
    SELECT * INTO copy FROM masked_copies WHERE table_id = relation.id AND rule_ids = rules_over(relation.id, holders);
    IF copy.shown_location IS NULL THEN
        RETURN '';
    END IF;
    is_fresh := copy.shown_location = relation.metadata_location;
    IF NOT is_fresh THEN
        SELECT value > 0 AND copy.behind_since + value * interval '1 ms' > statement_timestamp() INTO is_fresh
        FROM governing_policy('lag', relation.warehouse_id, relation.namespace, relation.id);
    END IF;
    RETURN (SELECT concat_ws(' ', id, version, copy.shown_version, is_fresh IS TRUE,
                             is_use_noted(copy), metadata_location)
            FROM relations WHERE id = copy.id);
END $$;
CREATE FUNCTION growler.retire_copies(ids uuid[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    copy masked_copies;
BEGIN
    FOR copy IN UPDATE masked_copies SET rule_ids = NULL WHERE id = ANY (ids) RETURNING * LOOP
        PERFORM order_copy_job(copy, NULL);
    END LOOP;
END $$;
CREATE FUNCTION growler.retire_unused_copies(lifetime interval) RETURNS void
    LANGUAGE sql
    AS $$
    SELECT retire_copies(array(
        SELECT id FROM masked_copies AS copy WHERE CASE
            WHEN rule_ids IS NOT NULL THEN used_at < now() - lifetime
            ELSE NOT EXISTS (SELECT FROM jobs WHERE copy_id = copy.id
                                                AND coalesce(finished_at > now() - interval '1 hour', true)) END
        LIMIT 1000 FOR NO KEY UPDATE SKIP LOCKED))
$$;
CREATE FUNCTION growler.revise_access() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM revise_access_once(closes_catalog => false);
    RETURN NULL;
END $$;
CREATE FUNCTION growler.revise_access_once(closes_catalog boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF current_setting('growler.has_revised_access', true) IS DISTINCT FROM 'true' THEN
        UPDATE access SET revision = gen_random_uuid() WHERE is_only_row AND (closes_catalog OR revision IS NOT NULL);
        PERFORM set_config('growler.has_revised_access', FOUND::text, true);
    END IF;
END $$;
CREATE FUNCTION growler.revoke_on_dropped(relation uuid, holder uuid, revoked text) RETURNS void
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION growler.rights_to_files(key text, asker growler.claimant) RETURNS TABLE(prefix text, written_by timestamp with time zone, written_from timestamp with time zone)
    LANGUAGE plpgsql STABLE
    AS $$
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
CREATE FUNCTION growler.rules_over(relation uuid, holders uuid[]) RETURNS uuid[]
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN array(SELECT id FROM rules WHERE relation_id = relation AND (grantees && holders) = is_filter ORDER BY id);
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
CREATE FUNCTION growler.schedule_upkeep(step integer, principal text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    reached bigint;
    newest bigint;
    lags boolean;
    due uuid[];
BEGIN
    IF NOT EXISTS (SELECT FROM policies WHERE due_at IS NOT NULL AND setting = 'upkeep') THEN
        RETURN false;
    END IF;
    SELECT position INTO reached FROM upkeep_cursor FOR UPDATE SKIP LOCKED;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    SELECT numbered.newest, numbered.lags INTO newest, lags FROM number_history(step, false) AS numbered;
    IF reached < (SELECT pruned_through FROM feed) THEN
        UPDATE policies SET due_at = now() WHERE due_at > now() AND setting = 'upkeep';
        reached := newest;
    END IF;
    lags := lags OR newest > reached + step;
    newest := least(newest, reached + step);
    INSERT INTO upkeep_states AS state (relation_id, due_at)
    SELECT id, now() FROM relations
    WHERE id = ANY (array(SELECT relation_id FROM history WHERE position > reached AND position <= newest))
      AND is_kept_up(relations)
    ON CONFLICT (relation_id) DO UPDATE SET due_at = least(state.due_at, greatest(state.rests_until, now()));
    UPDATE upkeep_cursor SET position = newest WHERE position <> newest;
    due := array(SELECT relation_id FROM upkeep_states WHERE due_at <= now() LIMIT step FOR UPDATE SKIP LOCKED);
    UPDATE upkeep_states SET due_at = NULL WHERE relation_id = ANY (due);
    INSERT INTO jobs (kind, warehouse_id, relation_id, namespace, name, principal, is_scheduled)
    SELECT 'upkeep', warehouse_id, id, namespace, name, principal, true FROM relations
    WHERE id = ANY (due) AND is_kept_up(relations) AND NOT EXISTS (
        SELECT FROM jobs WHERE relation_id = relations.id AND kind = 'upkeep' AND state = 'queued' OFFSET 0);
    RETURN lags OR cardinality(due) > 0;
END $$;
CREATE FUNCTION growler.set_protection(warehouse uuid, path text, relation uuid, wanted bigint, holders uuid[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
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
CREATE FUNCTION growler.settle_copies(table_row uuid, example uuid[], most integer, asker text) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    relation relations;
    readers text[];
    reader text;
    copy masked_copies;
BEGIN
    SELECT * INTO relation FROM relations WHERE id = table_row;
    readers := array(SELECT DISTINCT ON (over) holders::text FROM readers_of(relation), rules_over(table_row, holders) AS over
                     WHERE NOT is_role AND over <> '{}');
    IF readers = '{}' AND example IS NOT NULL AND rules_over(table_row, example) <> '{}' THEN
        readers := ARRAY[example::text];
    END IF;
    PERFORM pg_advisory_xact_lock(hashtextextended('copies of ' || table_row, 0));
    PERFORM retire_copies(array(
        SELECT id FROM masked_copies WHERE table_id = table_row AND rule_ids <> rules_over(table_row, read_by)
           AND rule_ids NOT IN (SELECT rules_over(table_row, each_one::uuid[]) FROM unnest(readers) AS each_one)));
    FOREACH reader IN ARRAY readers LOOP
        copy := provide_copy(relation, reader::uuid[], most);
        IF copy.id IS NOT NULL AND copy.shown_location IS DISTINCT FROM relation.metadata_location THEN
            PERFORM order_copy_job(copy, asker);
        END IF;
    END LOOP;
END $$;
CREATE FUNCTION growler.surviving_namespace(warehouse uuid, place text, as_of timestamp with time zone) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $_$
BEGIN
    WHILE place <> '' LOOP
        IF EXISTS (SELECT FROM namespaces WHERE warehouse_id = warehouse AND path = place AND created_at <= as_of) THEN
            RETURN place;
        END IF;
        place := regexp_replace(place, '\x1f?[^\x1f]*$', '');
    END LOOP;
    RETURN '';
END $_$;
CREATE FUNCTION growler.swap_copy(copy_row uuid, old_version bigint, new_location text, table_version bigint, table_location text, read_at timestamp with time zone, leaves_files boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    copy masked_copies;
BEGIN
    -- A commit to the table holds this lock to its end, so the next statements see that commit, or it sees them.
    SELECT * INTO copy FROM masked_copies WHERE id = copy_row FOR NO KEY UPDATE;
    UPDATE relations SET metadata_location = new_location, version = version + 1
    WHERE id = copy_row AND version = old_version;
    PERFORM expect_one(FOUND::integer);
    UPDATE masked_copies SET shown_version = table_version, shown_location = table_location, shown_at = now(),
        needs_sweep = leaves_files,
        behind_since = (SELECT read_at FROM relations WHERE id = table_id AND metadata_location <> table_location)
    WHERE id = copy_row RETURNING * INTO copy;
    DELETE FROM copied_files WHERE copy_id = copy_row AND manifest IS NOT NULL;
    IF copy.behind_since IS NOT NULL THEN
        PERFORM order_copy_job(copy, NULL);
    END IF;
END $$;
CREATE TABLE growler.webhooks (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    url text NOT NULL,
    secret text NOT NULL,
    actions text[] NOT NULL,
    kind text,
    warehouse text COLLATE pg_catalog."C",
    warehouse_id uuid,
    namespace text,
    object_name text,
    relation_ids uuid[] NOT NULL,
    "position" bigint NOT NULL,
    lease uuid,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    last_error text,
    delivered_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE FUNCTION growler.webhook_relations(hook growler.webhooks, stop bigint) RETURNS uuid[]
    LANGUAGE sql STABLE
    AS $$
    SELECT ids[greatest(cardinality(ids) - 99, 1):] FROM (SELECT hook.relation_ids || array(
        SELECT relation_id FROM history
        WHERE hook.object_name IS NOT NULL AND position > hook.position AND position <= stop
          AND action SIMILAR TO '(create|register)-(table|view)' AND (namespace, name) = (hook.namespace, hook.object_name)
          AND warehouse_id = (SELECT id FROM warehouses WHERE name = hook.warehouse)
        ORDER BY position) AS ids OFFSET 0) AS followed
$$;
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
CREATE FUNCTION growler.webhook_wants(hook growler.webhooks, relation_ids uuid[], change growler.history) RETURNS boolean
    LANGUAGE sql STABLE
    AS $$
    SELECT (hook.actions = '{}' OR change.action = ANY (hook.actions))
       AND (hook.kind IS NULL
            OR change.warehouse_id IN (hook.warehouse_id, (SELECT id FROM warehouses WHERE name = hook.warehouse))
               AND CASE hook.kind
                   WHEN 'warehouse' THEN true
                   WHEN 'namespace' THEN is_within(change.namespace, hook.namespace)
                                      OR is_within(change.detail->>'new-namespace', hook.namespace)
                   ELSE change.relation_id = ANY (relation_ids)
                     OR change.relation_id IS NOT NULL AND (hook.namespace, hook.object_name) IN (
                            (change.namespace, change.name), (change.detail->>'new-namespace', change.detail->>'new-name'))
                   END)
$$;
CREATE TABLE growler.access (
    is_only_row boolean DEFAULT true NOT NULL,
    revision uuid,
    CONSTRAINT access_is_only_row_check CHECK (is_only_row)
);
CREATE TABLE growler.borrowed_files (
    digest bigint NOT NULL,
    manifest_id bigint NOT NULL
);
CREATE TABLE growler.cleaned_files (
    digest bigint NOT NULL,
    table_uuid text,
    job_id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE growler.confirmed_database (
    is_only_row boolean DEFAULT true NOT NULL,
    identity text DEFAULT growler.database_identity() NOT NULL,
    CONSTRAINT confirmed_database_is_only_row_check CHECK (is_only_row)
);
CREATE TABLE growler.copied_files (
    copy_id uuid NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    layout text NOT NULL,
    manifest text
);
CREATE TABLE growler.cursor_keyring (
    is_only_row boolean DEFAULT true NOT NULL,
    keyring text NOT NULL,
    CONSTRAINT cursor_keyring_is_only_row_check CHECK (is_only_row)
);
CREATE TABLE growler.doomed_files (
    location_key text NOT NULL COLLATE pg_catalog."C",
    expires_at timestamp with time zone DEFAULT (now() + '1 day'::interval) NOT NULL
);
CREATE VIEW growler.drops AS
 SELECT relations.id,
    relations.warehouse_id,
    relations.dropped_from AS namespace,
    relations.name,
    relations.dropped_at AS at
   FROM growler.relations
  WHERE (relations.dropped_at IS NOT NULL)
UNION ALL
 SELECT history.relation_id AS id,
    history.warehouse_id,
    (history.namespace COLLATE "C") AS namespace,
    (history.name COLLATE "C") AS name,
    history.at
   FROM growler.history
  WHERE ((history.old_location IS NOT NULL) AND (history.new_location IS NULL) AND (NOT (EXISTS ( SELECT
           FROM growler.relations
          WHERE (relations.id = history.relation_id)
         OFFSET 0))));
CREATE TABLE growler.epochs (
    id bigint DEFAULT ((1)::double precision + floor((random() * ('4294967295'::bigint)::double precision))) NOT NULL,
    identity text NOT NULL,
    seen_until timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE growler.expired_lineages (
    relation_id uuid NOT NULL,
    snapshot_ids bigint[] NOT NULL,
    parent_ids bigint[] NOT NULL,
    load_ids bigint[] NOT NULL,
    effects smallint[] NOT NULL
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
    relation_kind text,
    relation_name text COLLATE pg_catalog."C",
    is_creators boolean DEFAULT false NOT NULL,
    CONSTRAINT grants_privilege_check CHECK ((privilege = ANY (ARRAY['list'::text, 'read'::text, 'write'::text, 'create'::text, 'manage'::text])))
);
CREATE TABLE growler.group_mappings (
    issuer text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    role_id uuid NOT NULL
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
CREATE TABLE growler.job_paths (
    job_id uuid NOT NULL,
    "position" bigint NOT NULL,
    path text NOT NULL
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
    error_relation_id uuid,
    parent_id uuid,
    cancelled_by text,
    copy_id uuid,
    CONSTRAINT jobs_check CHECK (((lease IS NOT NULL) = (state = 'running'::text))),
    CONSTRAINT jobs_check1 CHECK (((finished_at IS NULL) = (state = ANY (ARRAY['queued'::text, 'running'::text])))),
    CONSTRAINT jobs_state_check CHECK ((state = ANY (ARRAY['queued'::text, 'running'::text, 'done'::text, 'failed'::text, 'cancelled'::text])))
);
CREATE TABLE growler.known_metadata_files (
    relation_id uuid NOT NULL,
    digests bigint[] NOT NULL
);
CREATE VIEW growler.lasting_grants AS
 SELECT grants.relation_id,
    grants.grantee_id,
    grants.privilege
   FROM growler.grants
UNION
 SELECT former_claims.relation_id,
    grantee_id.grantee_id,
    'manage'::text AS privilege
   FROM growler.former_claims,
    LATERAL unnest(former_claims.managers) grantee_id(grantee_id);
CREATE TABLE growler.load_schedules (
    id uuid NOT NULL,
    relation_id uuid NOT NULL,
    principal text NOT NULL,
    principal_id uuid,
    request text NOT NULL,
    every_ms bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    job_id uuid
);
CREATE TABLE growler.loaded_files (
    relation_id uuid NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    version text NOT NULL,
    snapshot_id bigint NOT NULL,
    copy_path text,
    deleted_by bigint[]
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
CREATE TABLE growler.read_counts (
    relation_id uuid NOT NULL,
    hour timestamp with time zone NOT NULL,
    principal text NOT NULL COLLATE pg_catalog."C",
    ordinal bigint NOT NULL,
    warehouse_id uuid NOT NULL,
    namespace text NOT NULL,
    name text NOT NULL,
    loads bigint NOT NULL,
    plans bigint NOT NULL,
    previews bigint NOT NULL,
    credentials bigint NOT NULL,
    signatures bigint NOT NULL
)
WITH (fillfactor='80');
ALTER TABLE growler.read_counts ALTER COLUMN ordinal ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME growler.read_counts_ordinal_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE growler.read_manifests (
    id bigint NOT NULL,
    relation_id uuid NOT NULL,
    digest bigint NOT NULL,
    is_root boolean NOT NULL,
    is_opaque boolean NOT NULL
);
ALTER TABLE growler.read_manifests ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME growler.read_manifests_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE growler.reading_cursor (
    is_only_row boolean DEFAULT true NOT NULL,
    "position" bigint DEFAULT '-1'::integer NOT NULL,
    CONSTRAINT reading_cursor_is_only_row_check CHECK (is_only_row)
);
CREATE TABLE growler.sign_ins (
    principal_id uuid NOT NULL,
    issuer text NOT NULL COLLATE pg_catalog."C",
    display_name text,
    roles text[] NOT NULL,
    groups text[] NOT NULL
);
CREATE VIEW growler.role_holders AS
 SELECT memberships.member_id,
    memberships.role_id,
    (NULL::text COLLATE "C") AS group_name,
    false AS is_from_token
   FROM growler.memberships
UNION ALL
 SELECT sign_ins.principal_id AS member_id,
    grantees.id AS role_id,
    NULL::text AS group_name,
    true AS is_from_token
   FROM (growler.sign_ins
     JOIN growler.grantees ON (((grantees.name = ANY (sign_ins.roles)) AND (grantees.kind = 'role'::text))))
UNION ALL
 SELECT sign_ins.principal_id AS member_id,
    group_mappings.role_id,
    group_mappings.name AS group_name,
    true AS is_from_token
   FROM (growler.sign_ins
     JOIN growler.group_mappings USING (issuer))
  WHERE (group_mappings.name = ANY (sign_ins.groups));
CREATE TABLE growler.rules (
    id uuid NOT NULL,
    warehouse_id uuid NOT NULL,
    relation_id uuid NOT NULL,
    is_filter boolean NOT NULL,
    definition text NOT NULL,
    grantees uuid[] NOT NULL
);
CREATE TABLE growler.scheduled_files (
    schedule_id uuid NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    stamp text NOT NULL,
    is_loaded boolean NOT NULL,
    error text,
    noted_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE growler.search_entries (
    relation_id uuid NOT NULL,
    warehouse_id uuid NOT NULL,
    kind text NOT NULL,
    namespace text COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    folded_namespace text NOT NULL COLLATE pg_catalog."C",
    folded_name text NOT NULL COLLATE pg_catalog."C",
    folded_columns text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    columns text[],
    due_at timestamp with time zone
);
CREATE TABLE growler.table_health (
    relation_id uuid NOT NULL,
    version bigint NOT NULL,
    metadata_location text NOT NULL,
    measured_at timestamp with time zone DEFAULT now() NOT NULL,
    valid_until timestamp with time zone,
    report text NOT NULL,
    burden bigint NOT NULL
);
CREATE TABLE growler.table_readings (
    relation_id uuid NOT NULL,
    changed_at bigint NOT NULL,
    read_through bigint DEFAULT '-1'::integer NOT NULL,
    read_location text,
    retry_at timestamp with time zone,
    reader_job uuid,
    reader_lease uuid
);
CREATE TABLE growler.upkeep_cursor (
    is_only_row boolean DEFAULT true NOT NULL,
    "position" bigint NOT NULL,
    CONSTRAINT upkeep_cursor_is_only_row_check CHECK (is_only_row)
);
CREATE TABLE growler.upkeep_states (
    relation_id uuid NOT NULL,
    due_at timestamp with time zone,
    rests_until timestamp with time zone,
    cleaned_at timestamp with time zone,
    trimmed_version bigint DEFAULT 0 NOT NULL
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
t	2b24ba4e-96c8-4d5c-9f36-877c8dc92338
\.
COPY growler.borrowed_files (digest, manifest_id) FROM stdin;
\.
COPY growler.claims (location_key, relation_id, staged_uuid) FROM stdin;
s3://lake/saved/sales/format-1-5af4ff692554cd565e8ad3405e626126/	01a2d003-1bf7-79fb-b9b4-038053077bf4	\N
s3://lake/saved/sales/format-2-8bf8a14718c82b7910e989f5f2271a0f/	01a2d003-1c07-74ba-8646-2fd90de76be8	\N
s3://lake/saved/sales/format-3-7b5127591e695416f2c3583c7f9223a9/	01a2d003-1c0b-7bf1-b768-807503e1fe9f	\N
s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-d71a8ec1956a30d2eb09fa0fa07d97ed/	01a2d003-1c20-7f44-b7c8-30c42bafd54d	\N
s3://lake/saved/sales/dropped-0fbcec626e65149a92a6251028784a02/	01a2d003-1c2e-7e79-8c01-efd09f989a07	\N
s3://lake/saved/sales/recent-64d123d83854f33ad4c5e71164007123/	01a2d003-1c3d-7e86-8553-27911dcf38ca	\N
s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/	01a2d003-1c57-7749-af41-30226e667e58	\N
s3://lake/saved/managed/lender-6c953baaa5059ad568021b2cd83c52fb/	01a2d003-1c5b-71d7-ad8c-31b0c32351e9	\N
s3://lake/saved/managed/borrower-e6bd46e57d078e924476bcd7142391bd/	01a2d003-1c5f-7c94-b1eb-143aa68fd52c	\N
s3://lake/saved/managed/loaded-abfc77bcff4e505381460b2ec6d3f632/	01a2d003-1ce6-71be-b68d-fc44d0fae4ba	\N
s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N
s3://lake/saved/growler.masked/5e8070ab-bb41-4dc4-a9b8-7f1c4a8f3e0a/	5e8070ab-bb41-4dc4-a9b8-7f1c4a8f3e0a	\N
\.
COPY growler.cleaned_files (digest, table_uuid, job_id, expires_at) FROM stdin;
\.
COPY growler.confirmed_database (is_only_row, identity) FROM stdin;
t	7725727872296924406/16712/16415
\.
COPY growler.copied_files (copy_id, source, layout, manifest) FROM stdin;
\.
COPY growler.cursor_keyring (is_only_row, keyring) FROM stdin;
t	1:wmqyLY3UAZ5hAJPVGfiYLzwWa+yfuPMp8VmwJ7a+Hew=
\.
COPY growler.doomed_files (location_key, expires_at) FROM stdin;
\.
COPY growler.epochs (id, identity, seen_until) FROM stdin;
1565355484	7725727872296924406/16712/16415/1798786193.687272	2027-01-01 06:49:53.889893+00
\.
COPY growler.expired_lineages (relation_id, snapshot_ids, parent_ids, load_ids, effects) FROM stdin;
\.
COPY growler.feed (is_only_row, head, pruned_through, numbered_below) FROM stdin;
t	73	0	871
\.
COPY growler.former_claims (location_key, began_at, ended_at, warehouse_id, namespace, name, dropped_at, relation_id, kind, managers) FROM stdin;
s3://lake/saved/managed/unregistered-efb89e0d38e4dc9a3462b2f96eeed34a/	-infinity	2027-01-01 06:49:54.69344+00	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	unregistered	2027-01-01 06:49:54.69344+00	01a2d003-1d01-74cd-83f8-0af1a93750e7	table	{01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2}
\.
COPY growler.functions (warehouse_id, namespace, name, metadata) FROM stdin;
01a2d003-1a89-7874-8498-1ee62143f8b1	sales	increment	{"function-uuid":"fbb8b9b4-aa2e-4d66-b31c-c71572363a9e","format-version":1,"definitions":[{"definition-id":"int","function-type":"udf","parameters":[{"name":"x","type":"int"}],"return-type":"int","current-version-id":1,"versions":[{"version-id":1,"timestamp-ms":1798786194509,"representations":[{"type":"sql","dialect":"trino","sql":"x + 1"}]}]}],"definition-log":[{"timestamp-ms":1798786194509,"definition-versions":[{"definition-id":"int","version-id":1}]}]}
\.
COPY growler.grantees (id, name, kind, secret_hash, created_at) FROM stdin;
3a6d3aba-e1ad-4afd-b4ee-94b40131b049	catalog-admin	role	\N	2027-01-01 06:49:53.787341+00
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	admin	principal	pbkdf2-sha256-100000$a9850aa39c28b432b4d37ffe95d3cdad$df3a870fd2db00fdcf11dc18e53f4fe17a4a369995ca05d935e818a2d2c2b115	2027-01-01 06:49:54.054305+00
01a2d003-1e11-70f0-bfc1-9aa6cb782037	restricted	principal	pbkdf2-sha256-100000$f8c71b487fe494e80de2807d859ddd00$a7fd43ea3d8ec9898d7c8ef4df6180e005bdb735d0a6efb4fb71d8462345fb6e$7fbf818755f793aaa016cfa20b5f258a509850e5aa5be46b311f0c20725fd138	2027-01-01 06:49:55.118303+00
01a2d003-1ece-77fc-9398-6529c6baca96	rc20ce0075915	role	\N	2027-01-01 06:49:55.150726+00
01a2d003-1f81-71df-8dea-43a75e0da951	writers	role	\N	2027-01-01 06:49:55.329929+00
01a2d003-1f85-7432-acf7-a6e00de7a984	etl	principal	pbkdf2-sha256-100000$ed12f6707b533a65abcc720efb589121$9fad2fb7a60f87901af84f4bcae8879831870d57354a7c475d2fe2da5ec0ee04$339c858cc59f848ebcfb931374727f74079a56279a9c0b5bf6af408e4079716b	2027-01-01 06:49:55.490158+00
01a2d003-2024-7cf0-95fc-6a5ec979e54d	analyst	principal	pbkdf2-sha256-100000$bf84343a4cb38ca3b60bdb3aff044898$8e169ff3f6fc2b78f875f716d2010addcdc68d242b513135e257a2d41a57a960$ec876b7fd63d4be44eefee6d63ae376322d59fe579fbbcefa8be5007d825fd92	2027-01-01 06:49:55.66028+00
\.
COPY growler.grants (grantee_id, warehouse_id, namespace, relation_id, privilege, relation_kind, relation_name, is_creators) FROM stdin;
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	\N	manage	\N	\N	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	salesregión eu	\N	manage	\N	\N	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	01a2d003-1bf7-79fb-b9b4-038053077bf4	manage	table	format-1	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	01a2d003-1c07-74ba-8646-2fd90de76be8	manage	table	format-2	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	01a2d003-1c0b-7bf1-b768-807503e1fe9f	manage	table	format-3	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	01a2d003-1c20-7f44-b7c8-30c42bafd54d	manage	table	orders	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	\N	01a2d003-1c2e-7e79-8c01-efd09f989a07	manage	table	dropped	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	01a2d003-1c3d-7e86-8553-27911dcf38ca	manage	view	recent	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	\N	manage	\N	\N	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	01a2d003-1c57-7749-af41-30226e667e58	manage	table	events	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	01a2d003-1c5f-7c94-b1eb-143aa68fd52c	manage	table	borrower	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	\N	01a2d003-1c5b-71d7-ad8c-31b0c32351e9	manage	table	lender	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	01a2d003-1ce6-71be-b68d-fc44d0fae4ba	manage	table	loaded	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	\N	01a2d003-1d01-74cd-83f8-0af1a93750e7	manage	table	unregistered	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	managedidle	\N	manage	\N	\N	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	\N	manage	\N	\N	t
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	01a2d003-1d13-7dba-b1ce-4abbfc42c108	manage	table	people	t
01a2d003-1e11-70f0-bfc1-9aa6cb782037	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	01a2d003-1d13-7dba-b1ce-4abbfc42c108	read	table	people	f
01a2d003-1f81-71df-8dea-43a75e0da951	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	\N	write	\N	\N	f
01a2d003-2024-7cf0-95fc-6a5ec979e54d	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	01a2d003-1c20-7f44-b7c8-30c42bafd54d	read	table	orders	f
\.
COPY growler.group_mappings (issuer, name, role_id) FROM stdin;
\.
COPY growler.history (operation_id, ordinal, at, xid, principal, action, warehouse_id, namespace, name, relation_id, old_location, new_location, detail, "position") FROM stdin;
01a2d003-1a85-7f34-b915-ee495f2db017	0	2027-01-01 06:49:54.054926+00	728	growler	create-principal	\N	\N	admin	\N	\N	\N	\N	1
01a2d003-1a85-7f34-b915-ee495f2db017	1	2027-01-01 06:49:54.055751+00	728	growler	assign-role	\N	\N	catalog-admin	\N	\N	\N	{"member": "admin"}	2
01a2d003-1be8-766e-b606-3f82cbf59351	0	2027-01-01 06:49:54.408597+00	730	admin	create-namespace	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	\N	\N	\N	\N	\N	4
01a2d003-1a90-7f7f-958d-d938fe872ac9	0	2027-01-01 06:49:54.064815+00	729	growler	create-warehouse	01a2d003-1a89-7874-8498-1ee62143f8b1	\N	default	\N	\N	s3://lake/saved	\N	3
01a2d003-1bf3-7979-8bb9-1c810e33b39c	0	2027-01-01 06:49:54.419603+00	731	admin	create-namespace	01a2d003-1a89-7874-8498-1ee62143f8b1	salesregión eu	\N	\N	\N	\N	\N	5
01a2d003-1bf9-7917-a1dc-871beac9cd24	0	2027-01-01 06:49:54.42649+00	732	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	format-1	01a2d003-1bf7-79fb-b9b4-038053077bf4	\N	s3://lake/saved/sales/format-1-5af4ff692554cd565e8ad3405e626126/metadata/00000-01a2d003-1bf8-7535-8269-e8bc0e4a1628.metadata.json	\N	6
01a2d003-1c08-7c39-8be4-2a5ac5a0285b	0	2027-01-01 06:49:54.440755+00	733	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	format-2	01a2d003-1c07-74ba-8646-2fd90de76be8	\N	s3://lake/saved/sales/format-2-8bf8a14718c82b7910e989f5f2271a0f/metadata/00000-01a2d003-1c07-7bba-b28d-ab5050aa0634.metadata.json	\N	7
01a2d003-1c0c-74e1-bb70-04abb6d8152f	0	2027-01-01 06:49:54.444285+00	734	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	format-3	01a2d003-1c0b-7bf1-b768-807503e1fe9f	\N	s3://lake/saved/sales/format-3-7b5127591e695416f2c3583c7f9223a9/metadata/00000-01a2d003-1c0b-7b74-8f4b-2dbc5eac9343.metadata.json	\N	8
01a2d003-1c1b-7cbd-b668-9f4f2f8d6d00	0	2027-01-01 06:49:54.459737+00	735	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	format-1	01a2d003-1bf7-79fb-b9b4-038053077bf4	s3://lake/saved/sales/format-1-5af4ff692554cd565e8ad3405e626126/metadata/00000-01a2d003-1bf8-7535-8269-e8bc0e4a1628.metadata.json	s3://lake/saved/sales/format-1-5af4ff692554cd565e8ad3405e626126/metadata/00001-01a2d003-1c19-73d6-9018-67e30e4a1628.metadata.json	{"branch": "main", "operation": "append", "snapshot-id": 2305843009213693953}	9
01a2d003-1c1b-7cbd-b668-9f4f2f8d6d00	1	2027-01-01 06:49:54.460126+00	735	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	format-2	01a2d003-1c07-74ba-8646-2fd90de76be8	s3://lake/saved/sales/format-2-8bf8a14718c82b7910e989f5f2271a0f/metadata/00000-01a2d003-1c07-7bba-b28d-ab5050aa0634.metadata.json	s3://lake/saved/sales/format-2-8bf8a14718c82b7910e989f5f2271a0f/metadata/00001-01a2d003-1c19-7078-ac68-2ce450aa0634.metadata.json	{"branch": "main", "operation": "append", "snapshot-id": 2305843009213693954}	10
01a2d003-1c1b-7cbd-b668-9f4f2f8d6d00	2	2027-01-01 06:49:54.460225+00	735	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	format-3	01a2d003-1c0b-7bf1-b768-807503e1fe9f	s3://lake/saved/sales/format-3-7b5127591e695416f2c3583c7f9223a9/metadata/00000-01a2d003-1c0b-7b74-8f4b-2dbc5eac9343.metadata.json	s3://lake/saved/sales/format-3-7b5127591e695416f2c3583c7f9223a9/metadata/00001-01a2d003-1c1a-7c0d-9ae4-73055eac9343.metadata.json	{"branch": "main", "operation": "append", "snapshot-id": 2305843009213693955}	11
01a2d003-1c21-7f18-bae0-83bc8fdae5b6	0	2027-01-01 06:49:54.465517+00	736	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	salesregión eu	draft	01a2d003-1c20-7f44-b7c8-30c42bafd54d	\N	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-d71a8ec1956a30d2eb09fa0fa07d97ed/metadata/00000-01a2d003-1c20-72e6-a7c8-0a9176e2b891.metadata.json	\N	12
01a2d003-1c25-7bc9-8747-72467ed72b8d	0	2027-01-01 06:49:54.469658+00	737	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	salesregión eu	draft	01a2d003-1c20-7f44-b7c8-30c42bafd54d	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-d71a8ec1956a30d2eb09fa0fa07d97ed/metadata/00000-01a2d003-1c20-72e6-a7c8-0a9176e2b891.metadata.json	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-d71a8ec1956a30d2eb09fa0fa07d97ed/metadata/00001-01a2d003-1c24-7a15-8dee-8c2876e2b891.metadata.json	{"branch": "main", "operation": "append", "snapshot-id": 2305843009213693956}	13
01a2d003-1c2f-7a23-a2ad-d7adaed9fe8c	0	2027-01-01 06:49:54.480131+00	738	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	dropped	01a2d003-1c2e-7e79-8c01-efd09f989a07	\N	s3://lake/saved/sales/dropped-0fbcec626e65149a92a6251028784a02/metadata/00000-01a2d003-1c2f-7787-a5db-6c62c2d5f7db.metadata.json	\N	14
01a2d003-1c34-7572-ba92-897f707e9e13	0	2027-01-01 06:49:54.484125+00	739	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	dropped	01a2d003-1c2e-7e79-8c01-efd09f989a07	s3://lake/saved/sales/dropped-0fbcec626e65149a92a6251028784a02/metadata/00000-01a2d003-1c2f-7787-a5db-6c62c2d5f7db.metadata.json	s3://lake/saved/sales/dropped-0fbcec626e65149a92a6251028784a02/metadata/00001-01a2d003-1c33-763c-bb95-05bdc2d5f7db.metadata.json	{"branch": "main", "operation": "append", "snapshot-id": 2305843009213693957}	15
01a2d003-1c35-71ad-bd8b-2528008d3443	0	2027-01-01 06:49:54.485847+00	740	admin	rename-table	01a2d003-1a89-7874-8498-1ee62143f8b1	salesregión eu	draft	01a2d003-1c20-7f44-b7c8-30c42bafd54d	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-d71a8ec1956a30d2eb09fa0fa07d97ed/metadata/00001-01a2d003-1c24-7a15-8dee-8c2876e2b891.metadata.json	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-d71a8ec1956a30d2eb09fa0fa07d97ed/metadata/00001-01a2d003-1c24-7a15-8dee-8c2876e2b891.metadata.json	{"new-name": "orders", "new-namespace": "sales"}	16
01a2d003-1c3b-7398-88e1-ba0170ce83bc	0	2027-01-01 06:49:54.491834+00	741	admin	drop-table	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	dropped	01a2d003-1c2e-7e79-8c01-efd09f989a07	s3://lake/saved/sales/dropped-0fbcec626e65149a92a6251028784a02/metadata/00001-01a2d003-1c33-763c-bb95-05bdc2d5f7db.metadata.json	\N	\N	17
01a2d003-1c3e-7ab5-bf7a-a7061132e271	0	2027-01-01 06:49:54.495091+00	742	admin	create-view	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	recent	01a2d003-1c3d-7e86-8553-27911dcf38ca	\N	s3://lake/saved/sales/recent-64d123d83854f33ad4c5e71164007123/metadata/00000-01a2d003-1c3e-77d8-bb72-e10440825516.gz.metadata.json	\N	18
01a2d003-1c49-7882-965b-964aafe291ed	0	2027-01-01 06:49:54.506177+00	743	admin	commit-view	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	recent	01a2d003-1c3d-7e86-8553-27911dcf38ca	s3://lake/saved/sales/recent-64d123d83854f33ad4c5e71164007123/metadata/00000-01a2d003-1c3e-77d8-bb72-e10440825516.gz.metadata.json	s3://lake/saved/sales/recent-64d123d83854f33ad4c5e71164007123/metadata/00001-01a2d003-1c48-7c1d-872d-99a940825516.gz.metadata.json	{"version-id": 2}	19
01a2d003-1c4e-7cab-8348-9dd9f1cf932e	0	2027-01-01 06:49:54.51048+00	744	admin	put-function	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	increment	\N	\N	\N	\N	20
01a2d003-1c54-73ed-8b5c-4bef7f1f4926	0	2027-01-01 06:49:54.516981+00	745	admin	create-namespace	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	\N	\N	\N	\N	\N	21
01a2d003-1c58-7810-bd99-4ce3283a376e	0	2027-01-01 06:49:54.520336+00	746	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	01a2d003-1c57-7749-af41-30226e667e58	\N	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00000-01a2d003-1c57-7c78-9bbc-5610332b1384.metadata.json	\N	22
01a2d003-1c5c-7022-b51c-c1364c897950	0	2027-01-01 06:49:54.524496+00	747	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	lender	01a2d003-1c5b-71d7-ad8c-31b0c32351e9	\N	s3://lake/saved/managed/lender-6c953baaa5059ad568021b2cd83c52fb/metadata/00000-01a2d003-1c5b-7776-a3d3-fa0f9e6e3c35.metadata.json	\N	23
01a2d003-1c6d-7d5f-be9c-61f29b9e1f23	0	2027-01-01 06:49:54.541519+00	752	admin	request-expire	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	01a2d003-1c57-7749-af41-30226e667e58	\N	\N	{"job-id": "01a2d003-1c6c-735e-886c-64dbc732ea0b"}	28
01a2d003-1cb9-7005-9191-f21600e8a4ab	0	2027-01-01 06:49:54.617386+00	784	admin	request-clean	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	01a2d003-1c57-7749-af41-30226e667e58	\N	\N	{"job-id": "01a2d003-1cb9-7b60-b741-c71579842e6e"}	31
01a2d003-1ccf-736c-a46a-9e9382258ab2	0	2027-01-01 06:49:54.639983+00	792	admin	set-policy	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	01a2d003-1c57-7749-af41-30226e667e58	\N	\N	{"protected": true, "expire-every-ms": 0}	33
01a2d003-1c60-7fb8-9e26-28ecd9fda053	0	2027-01-01 06:49:54.528457+00	748	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	borrower	01a2d003-1c5f-7c94-b1eb-143aa68fd52c	\N	s3://lake/saved/managed/borrower-e6bd46e57d078e924476bcd7142391bd/metadata/00000-01a2d003-1c5f-7645-b491-9a77fbc2b8f0.metadata.json	\N	24
01a2d003-1c65-7571-a600-cb3ff392ff92	0	2027-01-01 06:49:54.533538+00	749	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	01a2d003-1c57-7749-af41-30226e667e58	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00000-01a2d003-1c57-7c78-9bbc-5610332b1384.metadata.json	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00001-01a2d003-1c64-79c2-b20a-a9c3332b1384.metadata.json	{"branch": "main", "operation": "overwrite", "snapshot-id": 4611686018427387915}	25
01a2d003-1c68-798f-89a2-34f5526c3f4a	0	2027-01-01 06:49:54.536422+00	750	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	01a2d003-1c57-7749-af41-30226e667e58	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00001-01a2d003-1c64-79c2-b20a-a9c3332b1384.metadata.json	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00002-01a2d003-1c67-7346-ac8b-9ca1332b1384.metadata.json	{"branch": "main", "operation": "overwrite", "snapshot-id": 4611686018427387917}	26
01a2d003-1c6b-7aa5-9b6e-39cd9f653000	0	2027-01-01 06:49:54.539454+00	751	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	01a2d003-1c57-7749-af41-30226e667e58	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00002-01a2d003-1c67-7346-ac8b-9ca1332b1384.metadata.json	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00003-01a2d003-1c6a-7682-b4aa-5acd332b1384.metadata.json	{"branch": "main", "operation": "overwrite", "snapshot-id": 4611686018427387919}	27
01a2d003-1ca7-7a2a-b9c9-e2637f1604c4	0	2027-01-01 06:49:54.600506+00	775	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	01a2d003-1c57-7749-af41-30226e667e58	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00003-01a2d003-1c6a-7682-b4aa-5acd332b1384.metadata.json	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00004-01a2d003-1ca7-75d6-8c06-c0b2332b1384.metadata.json	{"removed-snapshots": 2}	29
01a2d003-1cb3-70ce-8bee-50255be30dfa	0	2027-01-01 06:49:54.611567+00	783	admin	finish-expire	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	01a2d003-1c57-7749-af41-30226e667e58	\N	\N	{"job-id": "01a2d003-1c6c-735e-886c-64dbc732ea0b"}	30
01a2d003-1cf3-73af-a50d-1cb263149b06	0	2027-01-01 06:49:54.67574+00	801	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	loaded	01a2d003-1ce6-71be-b68d-fc44d0fae4ba	s3://lake/saved/managed/loaded-abfc77bcff4e505381460b2ec6d3f632/metadata/00000-01a2d003-1ce7-71f1-b03c-5c268db78966.metadata.json	s3://lake/saved/managed/loaded-abfc77bcff4e505381460b2ec6d3f632/metadata/00001-01a2d003-1cf2-785f-b9a9-c86f8db78966.metadata.json	{"branch": "main", "operation": "append", "added-rows": 2, "added-files": 1, "snapshot-id": 7841392050278502291}	39
01a2d003-1cf3-73af-a50d-1cb263149b06	1	2027-01-01 06:49:54.676188+00	801	admin	finish-load	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	loaded	01a2d003-1ce6-71be-b68d-fc44d0fae4ba	\N	\N	{"job-id": "01a2d003-1cea-70e0-be1d-b5c06dfd44c0"}	40
01a2d003-1f38-73d1-bcf4-67f7406b6d56	0	2027-01-01 06:49:55.256818+00	847	admin	finish-mask	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"job-id": "fbef0096-0f2b-4c44-b8cb-c648548bd9f9"}	64
01a2d003-1ce7-70a6-9e63-9dcb94bd6a53	0	2027-01-01 06:49:54.663945+00	796	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	loaded	01a2d003-1ce6-71be-b68d-fc44d0fae4ba	\N	s3://lake/saved/managed/loaded-abfc77bcff4e505381460b2ec6d3f632/metadata/00000-01a2d003-1ce7-71f1-b03c-5c268db78966.metadata.json	\N	37
01a2d003-1cce-70af-9c0d-1b62f7935ccb	0	2027-01-01 06:49:54.63824+00	791	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	01a2d003-1c57-7749-af41-30226e667e58	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00004-01a2d003-1ca7-75d6-8c06-c0b2332b1384.metadata.json	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00005-01a2d003-1ccd-78c5-82b8-67dc332b1384.metadata.json	{"branch": "main", "operation": "overwrite", "snapshot-id": 4611686018427387921}	32
01a2d003-1cd7-74f5-bbf5-3dcf24ce1eb3	0	2027-01-01 06:49:54.647569+00	793	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	lender	01a2d003-1c5b-71d7-ad8c-31b0c32351e9	s3://lake/saved/managed/lender-6c953baaa5059ad568021b2cd83c52fb/metadata/00000-01a2d003-1c5b-7776-a3d3-fa0f9e6e3c35.metadata.json	s3://lake/saved/managed/lender-6c953baaa5059ad568021b2cd83c52fb/metadata/00001-01a2d003-1cd6-7bd4-89dd-01b49e6e3c35.metadata.json	{"branch": "main", "operation": "append", "snapshot-id": 4611686018427387923}	34
01a2d003-1cda-73b0-9326-04f47965045d	0	2027-01-01 06:49:54.650492+00	794	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	borrower	01a2d003-1c5f-7c94-b1eb-143aa68fd52c	s3://lake/saved/managed/borrower-e6bd46e57d078e924476bcd7142391bd/metadata/00000-01a2d003-1c5f-7645-b491-9a77fbc2b8f0.metadata.json	s3://lake/saved/managed/borrower-e6bd46e57d078e924476bcd7142391bd/metadata/00001-01a2d003-1cd9-7ccc-b53c-1702fbc2b8f0.metadata.json	{"branch": "main", "operation": "append", "snapshot-id": 4611686018427387925}	35
01a2d003-1cdb-7054-81a4-33aa9e7fb7ee	0	2027-01-01 06:49:54.651518+00	795	admin	drop-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	lender	01a2d003-1c5b-71d7-ad8c-31b0c32351e9	s3://lake/saved/managed/lender-6c953baaa5059ad568021b2cd83c52fb/metadata/00001-01a2d003-1cd6-7bd4-89dd-01b49e6e3c35.metadata.json	\N	{"purge-requested": true}	36
01a2d003-1cea-7a03-8956-571ea7fc3b6f	0	2027-01-01 06:49:54.666958+00	797	admin	request-load	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	loaded	01a2d003-1ce6-71be-b68d-fc44d0fae4ba	\N	\N	{"job-id": "01a2d003-1cea-70e0-be1d-b5c06dfd44c0"}	38
01a2d003-1cf8-7e7a-99b0-34efdeb5410f	0	2027-01-01 06:49:54.680597+00	802	admin	request-load	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	loaded	01a2d003-1ce6-71be-b68d-fc44d0fae4ba	\N	\N	{"job-id": "01a2d003-1cf8-74a8-a4b1-a0fb0c8236d2"}	41
01a2d003-1d02-7fac-9162-81ab55c24d23	0	2027-01-01 06:49:54.691045+00	806	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	unregistered	01a2d003-1d01-74cd-83f8-0af1a93750e7	\N	s3://lake/saved/managed/unregistered-efb89e0d38e4dc9a3462b2f96eeed34a/metadata/00000-01a2d003-1d02-762d-9d84-6de1f47a3d3b.metadata.json	\N	42
01a2d003-1d05-7853-ae3a-02af2a125001	0	2027-01-01 06:49:54.693459+00	807	admin	unregister-table	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	unregistered	01a2d003-1d01-74cd-83f8-0af1a93750e7	s3://lake/saved/managed/unregistered-efb89e0d38e4dc9a3462b2f96eeed34a/metadata/00000-01a2d003-1d02-762d-9d84-6de1f47a3d3b.metadata.json	\N	\N	43
01a2d003-1d0b-7a6d-bf19-85fae4baa98b	0	2027-01-01 06:49:54.699808+00	808	admin	create-namespace	01a2d003-1a89-7874-8498-1ee62143f8b1	managedidle	\N	\N	\N	\N	\N	44
01a2d003-1d0d-7e3b-890b-37463e472ed0	0	2027-01-01 06:49:54.701845+00	809	admin	set-policy	01a2d003-1a89-7874-8498-1ee62143f8b1	managedidle	\N	\N	\N	\N	{"clean-every-ms": 604800000}	45
01a2d003-1d11-7afb-9cd3-894120a07dcb	0	2027-01-01 06:49:54.705111+00	811	admin	create-namespace	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	\N	\N	\N	\N	\N	46
01a2d003-1d14-7949-a753-ad9393d4f282	0	2027-01-01 06:49:54.708149+00	812	admin	create-table	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00000-01a2d003-1d13-7179-bc38-3e8da10facd4.metadata.json	\N	47
01a2d003-1d16-77d2-8950-c3ed136b4192	0	2027-01-01 06:49:54.710825+00	813	admin	request-load	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"job-id": "01a2d003-1d16-7bbf-90e5-4010c895777c"}	48
01a2d003-1d5b-711b-8993-2f8c1d5441b0	0	2027-01-01 06:49:54.780526+00	817	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00000-01a2d003-1d13-7179-bc38-3e8da10facd4.metadata.json	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00001-01a2d003-1d5a-76a5-b25e-0092a10facd4.metadata.json	{"branch": "main", "operation": "append", "added-rows": 1, "added-files": 1, "snapshot-id": 6099793402711215215}	49
01a2d003-1d5b-711b-8993-2f8c1d5441b0	1	2027-01-01 06:49:54.781353+00	817	admin	finish-load	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"job-id": "01a2d003-1d16-7bbf-90e5-4010c895777c"}	50
01a2d003-1d65-71c2-b3fa-af3744b6ad16	0	2027-01-01 06:49:54.789742+00	818	admin	request-load	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"job-id": "01a2d003-1d65-7027-a4f8-f928d87db254"}	51
01a2d003-1da8-7711-80a6-59853d551a86	0	2027-01-01 06:49:54.856209+00	822	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00001-01a2d003-1d5a-76a5-b25e-0092a10facd4.metadata.json	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00002-01a2d003-1da7-7401-a76a-1da1a10facd4.metadata.json	{"branch": "audit", "operation": "append", "added-rows": 1, "added-files": 1, "snapshot-id": 6481700434192279335}	52
01a2d003-1da8-7711-80a6-59853d551a86	1	2027-01-01 06:49:54.856436+00	822	admin	finish-load	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"job-id": "01a2d003-1d65-7027-a4f8-f928d87db254"}	53
01a2d003-1db4-7efc-886d-4f93dd3172f8	0	2027-01-01 06:49:54.86905+00	823	admin	request-load	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"job-id": "01a2d003-1db4-7af8-8431-dd12fd54d7b2"}	54
01a2d003-1dfa-7dfa-bbad-4bbec9f1dce0	0	2027-01-01 06:49:54.938621+00	827	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00002-01a2d003-1da7-7401-a76a-1da1a10facd4.metadata.json	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00003-01a2d003-1df9-777d-9d1b-7e4fa10facd4.metadata.json	{"branch": "main", "operation": "append", "added-rows": 1, "added-files": 1, "snapshot-id": 5040932774714741313}	55
01a2d003-1dfa-7dfa-bbad-4bbec9f1dce0	1	2027-01-01 06:49:54.938877+00	827	admin	finish-load	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"job-id": "01a2d003-1db4-7af8-8431-dd12fd54d7b2"}	56
01a2d003-1e0d-7696-bf02-5786046ad16e	0	2027-01-01 06:49:54.957536+00	828	admin	commit-table	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00003-01a2d003-1df9-777d-9d1b-7e4fa10facd4.metadata.json	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00004-01a2d003-1e0b-7c9a-9267-4211a10facd4.metadata.json	{"branch": "main", "operation": "append", "added-rows": 1, "added-files": 1, "snapshot-id": 3153327728353799697}	57
01a2d003-1eae-7d3d-8e21-7122a7a1c643	0	2027-01-01 06:49:55.118333+00	829	admin	create-principal	\N	\N	restricted	\N	\N	\N	\N	58
01a2d003-1eb4-768c-a5d6-9f118a233a62	0	2027-01-01 06:49:55.125416+00	830	admin	grant	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"grantee": "restricted", "privilege": "read"}	59
01a2d003-1eb9-7c43-863d-f901f4df8b8e	0	2027-01-01 06:49:55.134661+00	831	admin	set-filter	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"for": ["restricted"], "expression": {"term": "id", "type": "lt", "value": 5}}	60
01a2d003-1ece-7587-aad1-5186c315e8a8	0	2027-01-01 06:49:55.150781+00	834	admin	create-role	\N	\N	rc20ce0075915	\N	\N	\N	\N	61
01a2d003-1ed4-7611-a0a8-744a50af709d	0	2027-01-01 06:49:55.159066+00	835	admin	set-mask	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"mask": "mask-alphanum", "column": "name", "except": ["rc20ce0075915"]}	62
01a2d003-1f33-7885-bca5-37195e1da500	0	2027-01-01 06:49:55.251976+00	844	admin	finish-mask	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"job-id": "16ae3b97-0009-424d-8692-50265b2fbd9b"}	63
01a2d003-1f5e-7bf6-aefd-7a518b1ad812	0	2027-01-01 06:49:55.294559+00	854	admin	schedule-load	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	01a2d003-1d13-7dba-b1ce-4abbfc42c108	\N	\N	{"schedule-id": "01a2d003-1f5d-7417-8a5d-3af445b38375"}	65
01a2d003-1f72-726f-b7c7-20790081ad47	0	2027-01-01 06:49:55.314468+00	861	admin	create-webhook	\N	\N	saved	\N	\N	\N	\N	66
01a2d003-1f7b-774f-afeb-5c246a6d9637	0	2027-01-01 06:49:55.32373+00	862	admin	create-warehouse	01a2d003-1f78-7b1a-9141-cd9c6d0b306e	\N	second	\N	\N	s3://lake/second	\N	67
01a2d003-1f81-7de0-a35e-7ba4dfe36a33	0	2027-01-01 06:49:55.329951+00	863	admin	create-role	\N	\N	writers	\N	\N	\N	\N	68
01a2d003-1f83-7a2a-8a4a-a0e9fe0c634b	0	2027-01-01 06:49:55.331921+00	864	admin	grant	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	\N	\N	\N	\N	{"grantee": "writers", "privilege": "write"}	69
01a2d003-2021-7b9f-b8f5-9275767998fb	0	2027-01-01 06:49:55.49019+00	865	admin	create-principal	\N	\N	etl	\N	\N	\N	\N	70
01a2d003-2021-7b9f-b8f5-9275767998fb	1	2027-01-01 06:49:55.490458+00	865	admin	assign-role	\N	\N	writers	\N	\N	\N	{"member": "etl"}	71
01a2d003-20cc-7834-ab86-db36a4118c02	0	2027-01-01 06:49:55.660319+00	869	admin	create-principal	\N	\N	analyst	\N	\N	\N	\N	72
01a2d003-20ce-78a9-a060-45a91247e3ae	0	2027-01-01 06:49:55.662327+00	870	admin	grant	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	orders	01a2d003-1c20-7f44-b7c8-30c42bafd54d	\N	\N	{"grantee": "analyst", "privilege": "read"}	73
\.
COPY growler.idempotency (principal, key, fingerprint, outcome, error_kind, content, expires_at) FROM stdin;
\.
COPY growler.job_paths (job_id, "position", path) FROM stdin;
01a2d003-1cb9-7b60-b741-c71579842e6e	0	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00000-01a2d003-1c57-7c78-9bbc-5610332b1384.metadata.json
01a2d003-1cb9-7b60-b741-c71579842e6e	1	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00001-01a2d003-1c64-79c2-b20a-a9c3332b1384.metadata.json
01a2d003-1cb9-7b60-b741-c71579842e6e	2	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00002-01a2d003-1c67-7346-ac8b-9ca1332b1384.metadata.json
\.
COPY growler.jobs (id, kind, state, warehouse_id, relation_id, namespace, name, principal, is_scheduled, is_dry_run, created_at, due_at, lease, attempts, progress, remainder, expired_ids, error, finished_at, request, error_relation_id, parent_id, cancelled_by, copy_id) FROM stdin;
01a2d003-1cea-70e0-be1d-b5c06dfd44c0	load	done	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1ce6-71be-b68d-fc44d0fae4ba	managed	loaded	admin	f	f	2027-01-01 06:49:54.66693+00	2027-01-01 06:49:54.675709+00	\N	1	{"rows": 2, "bytes": 493, "files": 1, "phase": null, "skipped": 0, "snapshot-id": 7841392050278502291, "total-bytes": 493, "total-files": 1}	\N	\N	\N	2027-01-01 06:49:54.675709+00	\N	\N	\N	\N	\N
01a2d003-1c6c-735e-886c-64dbc732ea0b	expire	done	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1c57-7749-af41-30226e667e58	managed	events	admin	f	f	2027-01-01 06:49:54.541497+00	2027-01-01 06:49:54.611545+00	\N	1	{"refs": 0, "bytes": 6698, "files": 7, "phase": null, "skipped": 0, "snapshots": 2, "manifests-read": 13}	\N	{4611686018427387915,4611686018427387917}	\N	2027-01-01 06:49:54.611545+00	\N	\N	\N	\N	\N
01a2d003-1cb9-7b60-b741-c71579842e6e	clean	done	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1c57-7749-af41-30226e667e58	managed	events	admin	f	t	2027-01-01 06:49:54.617362+00	2027-01-01 06:49:54.634233+00	\N	1	{"bytes": 4119, "files": 3, "paths": ["s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00000-01a2d003-1c57-7c78-9bbc-5610332b1384.metadata.json", "s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00001-01a2d003-1c64-79c2-b20a-a9c3332b1384.metadata.json", "s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00002-01a2d003-1c67-7346-ac8b-9ca1332b1384.metadata.json"], "phase": null, "skipped": 0, "manifests-read": 3}	\N	\N	\N	2027-01-01 06:49:54.634233+00	\N	\N	\N	\N	\N
01a2d003-1cdb-768b-9260-a49ded2308ad	purge	queued	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1c5b-71d7-ad8c-31b0c32351e9	managed	lender	admin	f	f	2027-01-01 06:49:54.651497+00	2036-12-29 06:49:54.651497+00	\N	0	{}	\N	\N	\N	\N	\N	\N	\N	\N	\N
01a2d003-1cf8-74a8-a4b1-a0fb0c8236d2	load	failed	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1ce6-71be-b68d-fc44d0fae4ba	managed	loaded	admin	f	f	2027-01-01 06:49:54.680569+00	2027-01-01 06:49:54.685587+00	\N	1	{"rows": 0, "bytes": 0, "files": 0, "phase": null, "skipped": 0, "total-bytes": 15, "total-files": 1}	\N	\N	Cannot load s3://lake/saved/landing/b.parquet: it is not a Parquet file, or is cut off	2027-01-01 06:49:54.685587+00	\N	\N	\N	\N	\N
01a2d003-1d16-7bbf-90e5-4010c895777c	load	done	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1d13-7dba-b1ce-4abbfc42c108	hr	people	admin	f	f	2027-01-01 06:49:54.710798+00	2027-01-01 06:49:54.780472+00	\N	1	{"rows": 1, "bytes": 14, "files": 1, "phase": null, "skipped": 0, "snapshot-id": 6099793402711215215, "total-bytes": 14, "total-files": 1}	\N	\N	\N	2027-01-01 06:49:54.780472+00	\N	\N	\N	\N	\N
01a2d003-1d65-7027-a4f8-f928d87db254	load	done	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1d13-7dba-b1ce-4abbfc42c108	hr	people	admin	f	f	2027-01-01 06:49:54.789712+00	2027-01-01 06:49:54.856167+00	\N	1	{"rows": 1, "bytes": 14, "files": 1, "phase": null, "skipped": 0, "snapshot-id": 6481700434192279335, "total-bytes": 14, "total-files": 1}	\N	\N	\N	2027-01-01 06:49:54.856167+00	\N	\N	\N	\N	\N
01a2d003-1db4-7af8-8431-dd12fd54d7b2	load	done	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1d13-7dba-b1ce-4abbfc42c108	hr	people	admin	f	f	2027-01-01 06:49:54.869014+00	2027-01-01 06:49:54.938579+00	\N	1	{"rows": 1, "bytes": 14, "files": 1, "phase": null, "skipped": 0, "snapshot-id": 5040932774714741313, "total-bytes": 14, "total-files": 1}	\N	\N	\N	2027-01-01 06:49:54.938579+00	\N	\N	\N	\N	\N
16ae3b97-0009-424d-8692-50265b2fbd9b	mask	done	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1d13-7dba-b1ce-4abbfc42c108	hr	people	admin	f	f	2027-01-01 06:49:55.134627+00	2027-01-01 06:49:55.251946+00	\N	1	{"rows": 3, "bytes": 1023, "files": 3, "phase": null, "snapshots": 2, "total-bytes": 1023, "total-files": 3}	\N	\N	\N	2027-01-01 06:49:55.251946+00	\N	\N	\N	\N	e39c0b3c-8361-4160-b135-9d349e08e16e
fbef0096-0f2b-4c44-b8cb-c648548bd9f9	mask	done	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1d13-7dba-b1ce-4abbfc42c108	hr	people	admin	f	f	2027-01-01 06:49:55.15903+00	2027-01-01 06:49:55.256791+00	\N	1	{"rows": 3, "bytes": 1023, "files": 3, "phase": null, "snapshots": 2, "total-bytes": 1023, "total-files": 3}	\N	\N	\N	2027-01-01 06:49:55.256791+00	\N	\N	\N	\N	5e8070ab-bb41-4dc4-a9b8-7f1c4a8f3e0a
e085e2f4-2046-4038-854b-86147d2ddfe9	mask	done	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1d13-7dba-b1ce-4abbfc42c108	hr	people	growler	t	f	2027-01-01 06:49:55.15903+00	2027-01-01 06:49:55.263898+00	\N	1	{"rows": 0, "bytes": 0, "files": 0, "phase": null, "snapshots": 0, "total-bytes": 0, "total-files": 0}	\N	\N	\N	2027-01-01 06:49:55.263898+00	\N	\N	\N	\N	e39c0b3c-8361-4160-b135-9d349e08e16e
34a10fe9-9f58-41c2-9037-8eb54f18ba85	load	done	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1d13-7dba-b1ce-4abbfc42c108	hr	people	admin	t	f	2027-01-01 06:49:55.296158+00	2027-01-01 06:49:55.304944+00	\N	1	{"rows": 0, "bytes": 0, "files": 0, "phase": null, "skipped": 3, "total-bytes": 0, "total-files": 0}	\N	\N	\N	2027-01-01 06:49:55.304944+00	\N	\N	\N	\N	\N
\.
COPY growler.known_metadata_files (relation_id, digests) FROM stdin;
\.
COPY growler.load_schedules (id, relation_id, principal, principal_id, request, every_ms, created_at, due_at, job_id) FROM stdin;
01a2d003-1f5d-7417-8a5d-3af445b38375	01a2d003-1d13-7dba-b1ce-4abbfc42c108	admin	01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	{"sources":["s3://lake/saved/landing/people/"],"every-ms":86400000}	86400000	2027-01-01 06:49:55.29453+00	2027-01-02 06:49:55.296158+00	34a10fe9-9f58-41c2-9037-8eb54f18ba85
\.
COPY growler.loaded_files (relation_id, source, version, snapshot_id, copy_path, deleted_by) FROM stdin;
01a2d003-1ce6-71be-b68d-fc44d0fae4ba	6f8847128393ec5d02dcbe8b5ec17a4dbf701a7e83691726ecef52ed200804ce	d6367c9925844d56001db2017a0397142b4b339fdce34909b7467eea051ddb28	7841392050278502291	s3://lake/saved/managed/loaded-abfc77bcff4e505381460b2ec6d3f632/data/01a2d003-1cef-76b2-965f-28a7bbb8c742.parquet	\N
01a2d003-1d13-7dba-b1ce-4abbfc42c108	02d72ee35b2f526baffe7c8ac023a097998fc97e70a7968dd3c61bcdcb0cfd38	f239e4e4c391f2f43e3f4930e4d0055032ca8c2fe046b2b445feb2aa97574fe6	6099793402711215215	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/data/01a2d003-1d52-76f4-baf7-a191a7d7272f-00000.parquet	\N
01a2d003-1d13-7dba-b1ce-4abbfc42c108	d3a727671fae5058d0b1df86986a3e8dbc53af20db6f1ae22992eef4ecd95979	67b8452526df014df9247d2e3ce4bfb76c917109a5354edb87e117f57afed68b	6481700434192279335	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/data/01a2d003-1d9e-754c-9516-b26b2956132a-00000.parquet	\N
01a2d003-1d13-7dba-b1ce-4abbfc42c108	0389b212aa074befc19aa114e53391357ff0b726445759957b40f414a2303a28	f033c43996bb8dd4832e9d5a5555a2064a6d7da56999352364d9d7f84b4d9366	5040932774714741313	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/data/01a2d003-1df0-7e7c-818f-083787d6bd15-00000.parquet	\N
\.
COPY growler.masked_copies (id, table_id, rule_ids, read_by, location, salt, shown_version, shown_location, shown_at, behind_since, needs_sweep, used_at) FROM stdin;
5e8070ab-bb41-4dc4-a9b8-7f1c4a8f3e0a	01a2d003-1d13-7dba-b1ce-4abbfc42c108	{01a2d003-1eba-7ee6-9a34-453547ef4a24,01a2d003-1ed5-7641-accb-ff9d940186d3}	{01a2d003-1e11-70f0-bfc1-9aa6cb782037}	s3://lake/saved/growler.masked/5e8070ab-bb41-4dc4-a9b8-7f1c4a8f3e0a	6cedf96a-1535-4d00-9bd1-6033f2ed4a97	7	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00004-01a2d003-1e0b-7c9a-9267-4211a10facd4.metadata.json	2027-01-01 06:49:55.255787+00	\N	f	2027-01-01 06:49:55.745666+00
\.
COPY growler.memberships (member_id, role_id) FROM stdin;
01a2d003-1a85-7bbb-b4d2-c7bdcfa54bc2	3a6d3aba-e1ad-4afd-b4ee-94b40131b049
01a2d003-1f85-7432-acf7-a6e00de7a984	01a2d003-1f81-71df-8dea-43a75e0da951
\.
COPY growler.migrations (version, name, applied_at) FROM stdin;
1	001_catalog.sql	2027-01-01 06:49:53.787341+00
2	002_access.sql	2027-01-01 06:49:53.787341+00
3	003_claims.sql	2027-01-01 06:49:53.787341+00
4	004_upkeep.sql	2027-01-01 06:49:53.787341+00
5	005_loads.sql	2027-01-01 06:49:53.787341+00
6	006_feed.sql	2027-01-01 06:49:53.787341+00
7	007_deletion.sql	2027-01-01 06:49:53.787341+00
8	008_former_claims.sql	2027-01-01 06:49:53.787341+00
9	009_loaded_files.sql	2027-01-01 06:49:53.787341+00
10	010_visibility.sql	2027-01-01 06:49:53.787341+00
11	011_load_schedules.sql	2027-01-01 06:49:53.787341+00
12	012_compaction.sql	2027-01-01 06:49:53.787341+00
13	013_masks.sql	2027-01-01 06:49:53.787341+00
14	014_audits.sql	2027-01-01 06:49:53.787341+00
15	015_webhooks.sql	2027-01-01 06:49:53.787341+00
16	016_role_changes.sql	2027-01-01 06:49:53.787341+00
\.
COPY growler.namespaces (id, warehouse_id, path, parent, properties, location_key, version, created_at) FROM stdin;
01a2d003-1be7-733b-aea0-6ee5b1b20d26	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	\N	{"owner":"finance"}	s3://lake/saved/sales/	1	2027-01-01 06:49:54.408538+00
01a2d003-1bf3-7488-933c-f13b8f777e59	01a2d003-1a89-7874-8498-1ee62143f8b1	salesregión eu	sales	{}	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/	1	2027-01-01 06:49:54.419584+00
01a2d003-1c54-7d34-96c2-7e03040e62fd	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	\N	{}	s3://lake/saved/managed/	1	2027-01-01 06:49:54.516957+00
01a2d003-1d0b-7ba8-9d00-265f6a55d950	01a2d003-1a89-7874-8498-1ee62143f8b1	managedidle	managed	{}	s3://lake/saved/managed/idle/	1	2027-01-01 06:49:54.699787+00
01a2d003-1d10-7d88-b41a-5c346e9cd765	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	\N	{}	s3://lake/saved/hr/	1	2027-01-01 06:49:54.705089+00
\.
COPY growler.plans (id, relation_id, request, snapshot_id, schema_id, expires_at) FROM stdin;
\.
COPY growler.policies (id, warehouse_id, namespace, relation_id, setting, value, due_at, reached_namespace, reached_name, authority) FROM stdin;
c282da27-4967-4046-9237-09b99eb320eb	01a2d003-1a89-7874-8498-1ee62143f8b1	\N	01a2d003-1c57-7749-af41-30226e667e58	protect	1	\N	\N	\N	
dd3a85f9-6a3c-486f-b432-4796f4a50f04	01a2d003-1a89-7874-8498-1ee62143f8b1	\N	01a2d003-1c57-7749-af41-30226e667e58	expire	0	\N	\N	\N	\N
03e613f6-e1db-4fd5-afb4-e3be0d917ab5	01a2d003-1a89-7874-8498-1ee62143f8b1	managedidle	\N	clean	604800000	2027-01-08 06:49:54.703176+00	\N	\N	\N
\.
COPY growler.read_counts (relation_id, hour, principal, ordinal, warehouse_id, namespace, name, loads, plans, previews, credentials, signatures) FROM stdin;
\.
COPY growler.read_manifests (id, relation_id, digest, is_root, is_opaque) FROM stdin;
\.
COPY growler.reading_cursor (is_only_row, "position") FROM stdin;
t	31
\.
COPY growler.relations (id, warehouse_id, namespace, name, kind, metadata_location, version, wanted_until, created_at, dropped_at, dropped_from, purge_requested, released_at, kept_until, purge_begun, registered_version_ms, cleaned_until, has_rules) FROM stdin;
01a2d003-1bf7-79fb-b9b4-038053077bf4	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	format-1	table	s3://lake/saved/sales/format-1-5af4ff692554cd565e8ad3405e626126/metadata/00001-01a2d003-1c19-73d6-9018-67e30e4a1628.metadata.json	2	\N	2027-01-01 06:49:54.426463+00	\N	\N	f	\N	\N	f	\N	\N	f
01a2d003-1c07-74ba-8646-2fd90de76be8	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	format-2	table	s3://lake/saved/sales/format-2-8bf8a14718c82b7910e989f5f2271a0f/metadata/00001-01a2d003-1c19-7078-ac68-2ce450aa0634.metadata.json	2	\N	2027-01-01 06:49:54.440728+00	\N	\N	f	\N	\N	f	\N	\N	f
01a2d003-1c0b-7bf1-b768-807503e1fe9f	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	format-3	table	s3://lake/saved/sales/format-3-7b5127591e695416f2c3583c7f9223a9/metadata/00001-01a2d003-1c1a-7c0d-9ae4-73055eac9343.metadata.json	2	\N	2027-01-01 06:49:54.444261+00	\N	\N	f	\N	\N	f	\N	\N	f
01a2d003-1c5f-7c94-b1eb-143aa68fd52c	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	borrower	table	s3://lake/saved/managed/borrower-e6bd46e57d078e924476bcd7142391bd/metadata/00001-01a2d003-1cd9-7ccc-b53c-1702fbc2b8f0.metadata.json	2	\N	2027-01-01 06:49:54.528432+00	\N	\N	f	\N	\N	f	\N	\N	f
01a2d003-1c5b-71d7-ad8c-31b0c32351e9	01a2d003-1a89-7874-8498-1ee62143f8b1	\N	lender	table	s3://lake/saved/managed/lender-6c953baaa5059ad568021b2cd83c52fb/metadata/00001-01a2d003-1cd6-7bd4-89dd-01b49e6e3c35.metadata.json	3	\N	2027-01-01 06:49:54.524472+00	2027-01-01 06:49:54.651497+00	managed	t	\N	2036-12-29 06:49:54.651497+00	f	\N	\N	f
01a2d003-1c20-7f44-b7c8-30c42bafd54d	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	orders	table	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-d71a8ec1956a30d2eb09fa0fa07d97ed/metadata/00001-01a2d003-1c24-7a15-8dee-8c2876e2b891.metadata.json	3	\N	2027-01-01 06:49:54.465493+00	\N	\N	f	\N	\N	f	\N	\N	f
01a2d003-1c2e-7e79-8c01-efd09f989a07	01a2d003-1a89-7874-8498-1ee62143f8b1	\N	dropped	table	s3://lake/saved/sales/dropped-0fbcec626e65149a92a6251028784a02/metadata/00001-01a2d003-1c33-763c-bb95-05bdc2d5f7db.metadata.json	3	\N	2027-01-01 06:49:54.480103+00	2027-01-01 06:49:54.491809+00	sales	f	\N	2036-12-29 06:49:54.491809+00	f	\N	\N	f
01a2d003-1c3d-7e86-8553-27911dcf38ca	01a2d003-1a89-7874-8498-1ee62143f8b1	sales	recent	view	s3://lake/saved/sales/recent-64d123d83854f33ad4c5e71164007123/metadata/00001-01a2d003-1c48-7c1d-872d-99a940825516.gz.metadata.json	2	\N	2027-01-01 06:49:54.495067+00	\N	\N	f	\N	\N	f	\N	\N	f
01a2d003-1ce6-71be-b68d-fc44d0fae4ba	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	loaded	table	s3://lake/saved/managed/loaded-abfc77bcff4e505381460b2ec6d3f632/metadata/00001-01a2d003-1cf2-785f-b9a9-c86f8db78966.metadata.json	2	\N	2027-01-01 06:49:54.663917+00	\N	\N	f	\N	\N	f	\N	\N	f
01a2d003-1c57-7749-af41-30226e667e58	01a2d003-1a89-7874-8498-1ee62143f8b1	managed	events	table	s3://lake/saved/managed/events-69ed1764144765ba4c4303187ff17722/metadata/00005-01a2d003-1ccd-78c5-82b8-67dc332b1384.metadata.json	6	\N	2027-01-01 06:49:54.520312+00	\N	\N	f	\N	\N	f	\N	\N	f
01a2d003-1d01-74cd-83f8-0af1a93750e7	01a2d003-1a89-7874-8498-1ee62143f8b1	\N	unregistered	table	s3://lake/saved/managed/unregistered-efb89e0d38e4dc9a3462b2f96eeed34a/metadata/00000-01a2d003-1d02-762d-9d84-6de1f47a3d3b.metadata.json	2	\N	2027-01-01 06:49:54.691019+00	2027-01-01 06:49:54.69344+00	managed	f	2027-01-01 06:49:54.69344+00	2036-12-29 06:49:54.69344+00	f	\N	\N	f
01a2d003-1d13-7dba-b1ce-4abbfc42c108	01a2d003-1a89-7874-8498-1ee62143f8b1	hr	people	table	s3://lake/saved/hr/people-eb68cca4e90b4f423431f6ec2e3654bb/metadata/00004-01a2d003-1e0b-7c9a-9267-4211a10facd4.metadata.json	7	\N	2027-01-01 06:49:54.708126+00	\N	\N	f	\N	\N	f	\N	\N	t
5e8070ab-bb41-4dc4-a9b8-7f1c4a8f3e0a	01a2d003-1a89-7874-8498-1ee62143f8b1	\N		copy	s3://lake/saved/growler.masked/5e8070ab-bb41-4dc4-a9b8-7f1c4a8f3e0a/metadata/00002-4eb793b5-8aee-4393-a584-e73623844180.metadata.json	2	\N	2027-01-01 06:49:55.15903+00	\N	\N	f	\N	\N	f	\N	\N	f
\.
COPY growler.rules (id, warehouse_id, relation_id, is_filter, definition, grantees) FROM stdin;
01a2d003-1eba-7ee6-9a34-453547ef4a24	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1d13-7dba-b1ce-4abbfc42c108	t	{"filter":{"type":"lt","term":{"type":"reference","id":1},"value":5},"columns":[{"id":1,"name":"id"}]}	{01a2d003-1e11-70f0-bfc1-9aa6cb782037}
01a2d003-1ed5-7641-accb-ff9d940186d3	01a2d003-1a89-7874-8498-1ee62143f8b1	01a2d003-1d13-7dba-b1ce-4abbfc42c108	f	{"mask":"mask-alphanum","columns":[{"id":2,"name":"name"}]}	{01a2d003-1ece-77fc-9398-6529c6baca96}
\.
COPY growler.scheduled_files (schedule_id, source, stamp, is_loaded, error, noted_at) FROM stdin;
01a2d003-1f5d-7417-8a5d-3af445b38375	02d72ee35b2f526baffe7c8ac023a097998fc97e70a7968dd3c61bcdcb0cfd38	14 1767225600000	t	\N	2027-01-01 06:49:55.304393+00
01a2d003-1f5d-7417-8a5d-3af445b38375	d3a727671fae5058d0b1df86986a3e8dbc53af20db6f1ae22992eef4ecd95979	14 1767225600000	t	\N	2027-01-01 06:49:55.304393+00
01a2d003-1f5d-7417-8a5d-3af445b38375	0389b212aa074befc19aa114e53391357ff0b726445759957b40f414a2303a28	14 1767225600000	t	\N	2027-01-01 06:49:55.304393+00
\.
COPY growler.search_entries (relation_id, warehouse_id, kind, namespace, name, folded_namespace, folded_name, folded_columns, columns, due_at) FROM stdin;
01a2d003-1bf7-79fb-b9b4-038053077bf4	01a2d003-1a89-7874-8498-1ee62143f8b1	table	sales	format-1	sales	format 1	\nid\nname\n	{id,name}	\N
01a2d003-1c07-74ba-8646-2fd90de76be8	01a2d003-1a89-7874-8498-1ee62143f8b1	table	sales	format-2	sales	format 2	\nid\nname\n	{id,name}	\N
01a2d003-1c0b-7bf1-b768-807503e1fe9f	01a2d003-1a89-7874-8498-1ee62143f8b1	table	sales	format-3	sales	format 3	\nid\nname\n	{id,name}	\N
01a2d003-1c20-7f44-b7c8-30c42bafd54d	01a2d003-1a89-7874-8498-1ee62143f8b1	table	sales	orders	sales	orders	\nid\nname\n	{id,name}	\N
01a2d003-1c2e-7e79-8c01-efd09f989a07	01a2d003-1a89-7874-8498-1ee62143f8b1	table	\N	dropped	sales	dropped	\nid\nname\n	{id,name}	\N
01a2d003-1c3d-7e86-8553-27911dcf38ca	01a2d003-1a89-7874-8498-1ee62143f8b1	view	sales	recent	sales	recent	\nid\nname\n	{id,name}	\N
01a2d003-1c57-7749-af41-30226e667e58	01a2d003-1a89-7874-8498-1ee62143f8b1	table	managed	events	managed	events	\nid\nname\n	{id,name}	\N
01a2d003-1c5f-7c94-b1eb-143aa68fd52c	01a2d003-1a89-7874-8498-1ee62143f8b1	table	managed	borrower	managed	borrower	\nid\nname\n	{id,name}	\N
01a2d003-1c5b-71d7-ad8c-31b0c32351e9	01a2d003-1a89-7874-8498-1ee62143f8b1	table	\N	lender	managed	lender	\nid\nname\n	{id,name}	\N
01a2d003-1ce6-71be-b68d-fc44d0fae4ba	01a2d003-1a89-7874-8498-1ee62143f8b1	table	managed	loaded	managed	loaded	\nid\n	{id}	\N
01a2d003-1d01-74cd-83f8-0af1a93750e7	01a2d003-1a89-7874-8498-1ee62143f8b1	table	\N	unregistered	managed	unregistered	\nid\nname\n	{id,name}	\N
01a2d003-1d13-7dba-b1ce-4abbfc42c108	01a2d003-1a89-7874-8498-1ee62143f8b1	table	hr	people	hr	people	\nid\nname\n	{id,name}	\N
\.
COPY growler.sign_ins (principal_id, issuer, display_name, roles, groups) FROM stdin;
\.
COPY growler.staged_creates (table_uuid, warehouse_id, namespace, name, principal, expires_at, began_at) FROM stdin;
\.
COPY growler.table_health (relation_id, version, metadata_location, measured_at, valid_until, report, burden) FROM stdin;
\.
COPY growler.table_readings (relation_id, changed_at, read_through, read_location, retry_at, reader_job, reader_lease) FROM stdin;
01a2d003-1bf7-79fb-b9b4-038053077bf4	28	28	s3://lake/saved/sales/format-1-5af4ff692554cd565e8ad3405e626126/metadata/00001-01a2d003-1c19-73d6-9018-67e30e4a1628.metadata.json	2027-01-01 07:49:54.584359+00	\N	2020b6b2-1bb9-47f1-bc1e-4236d20ef947
01a2d003-1c07-74ba-8646-2fd90de76be8	28	28	s3://lake/saved/sales/format-2-8bf8a14718c82b7910e989f5f2271a0f/metadata/00001-01a2d003-1c19-7078-ac68-2ce450aa0634.metadata.json	2027-01-01 07:49:54.585602+00	\N	2020b6b2-1bb9-47f1-bc1e-4236d20ef947
01a2d003-1c0b-7bf1-b768-807503e1fe9f	28	28	s3://lake/saved/sales/format-3-7b5127591e695416f2c3583c7f9223a9/metadata/00001-01a2d003-1c1a-7c0d-9ae4-73055eac9343.metadata.json	2027-01-01 07:49:54.587621+00	\N	2020b6b2-1bb9-47f1-bc1e-4236d20ef947
01a2d003-1c20-7f44-b7c8-30c42bafd54d	28	28	s3://lake/saved/sales/regi__n_eu.e2cb72d7648848e7/draft-d71a8ec1956a30d2eb09fa0fa07d97ed/metadata/00001-01a2d003-1c24-7a15-8dee-8c2876e2b891.metadata.json	2027-01-01 07:49:54.589986+00	\N	2020b6b2-1bb9-47f1-bc1e-4236d20ef947
01a2d003-1c2e-7e79-8c01-efd09f989a07	28	28	s3://lake/saved/sales/dropped-0fbcec626e65149a92a6251028784a02/metadata/00001-01a2d003-1c33-763c-bb95-05bdc2d5f7db.metadata.json	2027-01-01 07:49:54.591721+00	\N	2020b6b2-1bb9-47f1-bc1e-4236d20ef947
01a2d003-1c5b-71d7-ad8c-31b0c32351e9	28	28	s3://lake/saved/managed/lender-6c953baaa5059ad568021b2cd83c52fb/metadata/00000-01a2d003-1c5b-7776-a3d3-fa0f9e6e3c35.metadata.json	\N	\N	2020b6b2-1bb9-47f1-bc1e-4236d20ef947
01a2d003-1c5f-7c94-b1eb-143aa68fd52c	28	28	s3://lake/saved/managed/borrower-e6bd46e57d078e924476bcd7142391bd/metadata/00000-01a2d003-1c5f-7645-b491-9a77fbc2b8f0.metadata.json	\N	\N	2020b6b2-1bb9-47f1-bc1e-4236d20ef947
01a2d003-1c57-7749-af41-30226e667e58	29	-1	\N	\N	\N	\N
\.
COPY growler.upkeep_cursor (is_only_row, "position") FROM stdin;
t	0
\.
COPY growler.upkeep_states (relation_id, due_at, rests_until, cleaned_at, trimmed_version) FROM stdin;
\.
COPY growler.warehouses (id, name, location, location_key, settings, revision, created_at) FROM stdin;
01a2d003-1a89-7874-8498-1ee62143f8b1	default	s3://lake/saved	s3://lake/saved/	{"storage":{"s3.region":"us-east-1","s3.sts-enabled":"false","s3.access-key-id":"saved-key-id"},"secrets":{"s3.secret-access-key":"test:ZfiJCGuKvWKEChFqXpl7xc51cpvv1lMAYmbYE7hXvOqMdCq2oUz+O6HF1po=","s3.session-token":"test:llRaQmutOYVDIi05sjZrnD5QDuLIVoPw4FiyBY+BS5qMHIB6GJCxJ3QfmPB0X0Q="},"table-defaults":{},"allowed-locations":[],"storage-access":"auto","import-locations":[]}	412f34ad-c831-4e6d-bd11-241f91160158	2027-01-01 06:49:54.064785+00
01a2d003-1f78-7b1a-9141-cd9c6d0b306e	second	s3://lake/second	s3://lake/second/	{"storage":{"s3.region":"us-east-1","s3.sts-enabled":"false","s3.access-key-id":"saved-key-id"},"secrets":{"s3.secret-access-key":"test:fQpRVMbhNcCNiCwJ/uDAjH6I7l+7Y64sQhP9QKJLReJOaHGeSX6Ytns8M1c=","s3.session-token":"test:c/+lWUsobbuIw5r1GBz9qN7ywKhG51xWXhAcKLgTJOsvlA7jBqKU1TFq117t3kc="},"table-defaults":{"a":"b"},"allowed-locations":[],"storage-access":"auto"}	06344f3b-a3e7-4507-bd33-f3b08a6d9704	2027-01-01 06:49:55.323702+00
\.
COPY growler.webhooks (id, name, url, secret, actions, kind, warehouse, warehouse_id, namespace, object_name, relation_ids, "position", lease, due_at, failures, last_error, delivered_at, created_at) FROM stdin;
01a2d003-1f72-7b8a-8907-4e7da6ab9799	saved	http://127.0.0.1:58257	test:JNKd9729ZXUPA2CcsKlai9H96kboubKSNMRmdQs3/EnM2YdUAbV3eEr8ssKe25WBVgAoHhS6fxWjESmsg+Maf+MmGA7RnRuc3ydrOK6A	{delete-warehouse}	\N	\N	\N	\N	\N	{}	73	\N	2027-01-01 06:49:55.718951+00	0	\N	\N	2027-01-01 06:49:55.314448+00
\.
SELECT pg_catalog.setval('growler.read_counts_ordinal_seq', 1, false);
SELECT pg_catalog.setval('growler.read_manifests_id_seq', 1, false);
ALTER TABLE ONLY growler.access
    ADD CONSTRAINT access_pkey PRIMARY KEY (is_only_row);
ALTER TABLE ONLY growler.borrowed_files
    ADD CONSTRAINT borrowed_files_pkey PRIMARY KEY (digest, manifest_id);
ALTER TABLE ONLY growler.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (location_key);
ALTER TABLE ONLY growler.cleaned_files
    ADD CONSTRAINT cleaned_files_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY growler.confirmed_database
    ADD CONSTRAINT confirmed_database_pkey PRIMARY KEY (is_only_row);
ALTER TABLE ONLY growler.copied_files
    ADD CONSTRAINT copied_files_pkey PRIMARY KEY (copy_id, source);
ALTER TABLE ONLY growler.cursor_keyring
    ADD CONSTRAINT cursor_keyring_pkey PRIMARY KEY (is_only_row);
ALTER TABLE ONLY growler.doomed_files
    ADD CONSTRAINT doomed_files_pkey PRIMARY KEY (location_key);
ALTER TABLE ONLY growler.epochs
    ADD CONSTRAINT epochs_identity_key UNIQUE (identity);
ALTER TABLE ONLY growler.epochs
    ADD CONSTRAINT epochs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.expired_lineages
    ADD CONSTRAINT expired_lineages_pkey PRIMARY KEY (relation_id);
ALTER TABLE ONLY growler.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (is_only_row);
ALTER TABLE ONLY growler.former_claims
    ADD CONSTRAINT former_claims_pkey PRIMARY KEY (location_key, began_at);
ALTER TABLE ONLY growler.functions
    ADD CONSTRAINT functions_pkey PRIMARY KEY (warehouse_id, namespace, name);
ALTER TABLE ONLY growler.grantees
    ADD CONSTRAINT grantees_name_key UNIQUE (name);
ALTER TABLE ONLY growler.grantees
    ADD CONSTRAINT grantees_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.group_mappings
    ADD CONSTRAINT group_mappings_pkey PRIMARY KEY (issuer, name, role_id);
ALTER TABLE ONLY growler.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (operation_id, ordinal);
ALTER TABLE ONLY growler.idempotency
    ADD CONSTRAINT idempotency_key_taken PRIMARY KEY (principal, key);
ALTER TABLE ONLY growler.job_paths
    ADD CONSTRAINT job_paths_pkey PRIMARY KEY (job_id, "position");
ALTER TABLE ONLY growler.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.known_metadata_files
    ADD CONSTRAINT known_metadata_files_pkey PRIMARY KEY (relation_id);
ALTER TABLE ONLY growler.load_schedules
    ADD CONSTRAINT load_schedules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.masked_copies
    ADD CONSTRAINT masked_copies_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.masked_copies
    ADD CONSTRAINT masked_copies_table_id_rule_ids_key UNIQUE (table_id, rule_ids);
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
ALTER TABLE ONLY growler.read_counts
    ADD CONSTRAINT read_counts_pkey PRIMARY KEY (relation_id, hour, principal);
ALTER TABLE ONLY growler.read_manifests
    ADD CONSTRAINT read_manifests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.read_manifests
    ADD CONSTRAINT read_manifests_relation_id_digest_key UNIQUE (relation_id, digest);
ALTER TABLE ONLY growler.reading_cursor
    ADD CONSTRAINT reading_cursor_pkey PRIMARY KEY (is_only_row);
ALTER TABLE ONLY growler.relations
    ADD CONSTRAINT relations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.relations
    ADD CONSTRAINT relations_warehouse_id_namespace_name_key UNIQUE (warehouse_id, namespace, name);
ALTER TABLE ONLY growler.rules
    ADD CONSTRAINT rules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.scheduled_files
    ADD CONSTRAINT scheduled_files_pkey PRIMARY KEY (schedule_id, source);
ALTER TABLE ONLY growler.search_entries
    ADD CONSTRAINT search_entries_pkey PRIMARY KEY (relation_id);
ALTER TABLE ONLY growler.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (principal_id);
ALTER TABLE ONLY growler.staged_creates
    ADD CONSTRAINT staged_creates_pkey PRIMARY KEY (table_uuid);
ALTER TABLE ONLY growler.table_health
    ADD CONSTRAINT table_health_pkey PRIMARY KEY (relation_id);
ALTER TABLE ONLY growler.table_readings
    ADD CONSTRAINT table_readings_pkey PRIMARY KEY (relation_id);
ALTER TABLE ONLY growler.upkeep_cursor
    ADD CONSTRAINT upkeep_cursor_pkey PRIMARY KEY (is_only_row);
ALTER TABLE ONLY growler.upkeep_states
    ADD CONSTRAINT upkeep_states_pkey PRIMARY KEY (relation_id);
ALTER TABLE ONLY growler.warehouses
    ADD CONSTRAINT warehouses_location_key_key UNIQUE (location_key);
ALTER TABLE ONLY growler.warehouses
    ADD CONSTRAINT warehouses_name_key UNIQUE (name);
ALTER TABLE ONLY growler.warehouses
    ADD CONSTRAINT warehouses_pkey PRIMARY KEY (id);
ALTER TABLE ONLY growler.webhooks
    ADD CONSTRAINT webhooks_name_key UNIQUE (name);
ALTER TABLE ONLY growler.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);
CREATE INDEX borrowed_files_by_manifest ON growler.borrowed_files USING btree (manifest_id);
CREATE INDEX claims_by_relation ON growler.claims USING btree (relation_id) WHERE (relation_id IS NOT NULL);
CREATE INDEX claims_by_staged_create ON growler.claims USING btree (staged_uuid) WHERE (staged_uuid IS NOT NULL);
CREATE INDEX cleaned_files_by_expiry ON growler.cleaned_files USING btree (expires_at);
CREATE INDEX cleaned_files_by_table ON growler.cleaned_files USING btree (table_uuid, expires_at);
CREATE INDEX doomed_files_by_expiry ON growler.doomed_files USING btree (expires_at);
CREATE INDEX former_claims_by_name ON growler.former_claims USING btree (warehouse_id, namespace, name);
CREATE INDEX former_claims_by_relation ON growler.former_claims USING btree (relation_id);
CREATE INDEX grants_by_grantee ON growler.grants USING btree (grantee_id, warehouse_id, namespace, relation_id);
CREATE INDEX grants_by_place ON growler.grants USING btree (warehouse_id, namespace, relation_id);
CREATE INDEX grants_in_listing_order ON growler.grants USING btree (grantee_id, warehouse_id, namespace, relation_kind, relation_name) WHERE (relation_kind IS NOT NULL);
CREATE UNIQUE INDEX grants_on_relations ON growler.grants USING btree (relation_id, grantee_id, privilege) WHERE (relation_id IS NOT NULL);
CREATE UNIQUE INDEX grants_that_are_inherited ON growler.grants USING btree (grantee_id, warehouse_id, COALESCE(namespace, ''::text), privilege) WHERE (relation_id IS NULL);
CREATE INDEX group_mappings_by_role ON growler.group_mappings USING btree (role_id);
CREATE INDEX history_by_age ON growler.history USING btree (at);
CREATE UNIQUE INDEX history_by_position ON growler.history USING btree ("position") WHERE ("position" IS NOT NULL);
CREATE INDEX history_by_principal ON growler.history USING btree (principal, at);
CREATE INDEX history_by_relation ON growler.history USING btree (relation_id, at) WHERE (relation_id IS NOT NULL);
CREATE INDEX history_by_warehouse ON growler.history USING btree (warehouse_id, at);
CREATE INDEX history_of_drops ON growler.history USING btree (warehouse_id, namespace COLLATE "C", name) WHERE ((old_location IS NOT NULL) AND (new_location IS NULL));
CREATE INDEX history_of_namespaces ON growler.history USING btree (warehouse_id, namespace COLLATE "C") WHERE (relation_id IS NULL);
CREATE INDEX history_to_number ON growler.history USING btree (xid, ordinal) WHERE (("position" IS NULL) AND (action <> 'aborted'::text));
CREATE INDEX idempotency_by_expiry ON growler.idempotency USING btree (expires_at);
CREATE INDEX jobs_by_age ON growler.jobs USING btree (warehouse_id, created_at, id);
CREATE INDEX jobs_by_copy ON growler.jobs USING btree (copy_id, created_at) WHERE (copy_id IS NOT NULL);
CREATE INDEX jobs_by_end ON growler.jobs USING btree (finished_at) WHERE (finished_at IS NOT NULL);
CREATE INDEX jobs_by_parent ON growler.jobs USING btree (parent_id) WHERE (parent_id IS NOT NULL);
CREATE INDEX jobs_by_relation ON growler.jobs USING btree (relation_id, created_at);
CREATE INDEX jobs_in_line ON growler.jobs USING btree (is_scheduled, due_at) WHERE (finished_at IS NULL);
CREATE INDEX load_schedules_by_relation ON growler.load_schedules USING btree (relation_id);
CREATE INDEX load_schedules_in_line ON growler.load_schedules USING btree (due_at);
CREATE INDEX loaded_files_by_source ON growler.loaded_files USING btree (relation_id, source);
CREATE INDEX memberships_by_role ON growler.memberships USING btree (role_id);
CREATE INDEX namespaces_at_top ON growler.namespaces USING btree (warehouse_id, path) WHERE (parent IS NULL);
CREATE INDEX namespaces_by_location ON growler.namespaces USING btree (location_key);
CREATE INDEX namespaces_by_parent ON growler.namespaces USING btree (warehouse_id, parent, path) WHERE (parent IS NOT NULL);
CREATE UNIQUE INDEX one_job_at_a_time ON growler.jobs USING btree (relation_id, ((kind = 'compact'::text)), COALESCE(copy_id, relation_id)) WHERE ((state = 'running'::text) AND (parent_id IS NULL));
CREATE INDEX opaque_manifests ON growler.read_manifests USING btree (relation_id) WHERE is_opaque;
CREATE INDEX plans_by_expiry ON growler.plans USING btree (expires_at);
CREATE INDEX policies_by_due_time ON growler.policies USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX policies_by_namespace ON growler.policies USING btree (warehouse_id, namespace);
CREATE UNIQUE INDEX policies_of_relations ON growler.policies USING btree (relation_id, setting) WHERE (relation_id IS NOT NULL);
CREATE UNIQUE INDEX policies_that_are_inherited ON growler.policies USING btree (warehouse_id, COALESCE(namespace, ''::text), setting) WHERE (relation_id IS NULL);
CREATE INDEX read_counts_by_age ON growler.read_counts USING btree (hour);
CREATE INDEX read_counts_by_principal ON growler.read_counts USING btree (principal, hour);
CREATE INDEX relations_by_drop ON growler.relations USING btree (warehouse_id, dropped_at, id) WHERE ((dropped_at IS NOT NULL) AND (released_at IS NULL));
CREATE INDEX relations_by_grace ON growler.relations USING btree (kept_until) WHERE ((kept_until IS NOT NULL) AND (released_at IS NULL) AND (NOT purge_requested));
CREATE INDEX relations_by_last_name ON growler.relations USING btree (warehouse_id, dropped_from, name) WHERE (dropped_at IS NOT NULL);
CREATE INDEX relations_by_release ON growler.relations USING btree (released_at) WHERE (released_at IS NOT NULL);
CREATE INDEX rules_by_relation ON growler.rules USING btree (relation_id, id);
CREATE INDEX search_entries_to_read ON growler.search_entries USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX staged_creates_by_expiry ON growler.staged_creates USING btree (expires_at);
CREATE INDEX staged_creates_by_name ON growler.staged_creates USING btree (principal, warehouse_id, namespace, name);
CREATE INDEX tables_to_read ON growler.table_readings USING btree (read_through) WHERE (changed_at > read_through);
CREATE INDEX tables_to_read_again ON growler.table_readings USING btree (retry_at) WHERE (retry_at IS NOT NULL);
CREATE INDEX upkeep_states_in_line ON growler.upkeep_states USING btree (due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX views_by_name ON growler.relations USING btree (warehouse_id, namespace, name) WHERE (kind = 'view'::text);
CREATE TRIGGER absorb_part AFTER UPDATE OF finished_at ON growler.jobs FOR EACH ROW WHEN (((new.parent_id IS NOT NULL) AND (new.finished_at IS NOT NULL))) EXECUTE FUNCTION growler.absorb_part();
CREATE TRIGGER cancel_purge AFTER UPDATE OF purge_requested ON growler.relations FOR EACH ROW WHEN ((old.purge_requested AND (NOT new.purge_requested))) EXECUTE FUNCTION growler.cancel_purge();
CREATE TRIGGER close_catalog AFTER INSERT ON growler.grantees FOR EACH ROW WHEN ((new.kind <> 'role'::text)) EXECUTE FUNCTION growler.close_catalog();
CREATE TRIGGER keep_an_administrator AFTER DELETE ON growler.memberships FOR EACH ROW EXECUTE FUNCTION growler.keep_an_administrator();
CREATE TRIGGER keep_claims_apart BEFORE INSERT OR UPDATE OF location_key ON growler.claims FOR EACH ROW EXECUTE FUNCTION growler.keep_claims_apart();
CREATE TRIGGER keep_filtered_grantee AFTER DELETE ON growler.grantees FOR EACH ROW WHEN ((old.kind <> 'principal'::text)) EXECUTE FUNCTION growler.keep_filtered_grantee();
CREATE TRIGGER keep_moved_namespaces_unclaimed AFTER UPDATE OF location_key ON growler.namespaces FOR EACH ROW WHEN ((old.location_key <> new.location_key)) EXECUTE FUNCTION growler.keep_namespaces_unclaimed();
CREATE TRIGGER keep_new_namespaces_unclaimed AFTER INSERT ON growler.namespaces FOR EACH ROW EXECUTE FUNCTION growler.keep_namespaces_unclaimed();
CREATE TRIGGER keep_roots_unclaimed AFTER INSERT OR UPDATE OF location_key ON growler.warehouses FOR EACH ROW EXECUTE FUNCTION growler.keep_roots_unclaimed();
CREATE TRIGGER look_again AFTER UPDATE OF finished_at ON growler.jobs FOR EACH ROW WHEN (((new.kind = 'upkeep'::text) AND ((new.state = 'failed'::text) OR (new.cancelled_by IS NOT NULL)))) EXECUTE FUNCTION growler.look_again();
CREATE TRIGGER move_grants AFTER UPDATE OF namespace ON growler.relations FOR EACH ROW WHEN ((old.namespace IS DISTINCT FROM new.namespace)) EXECUTE FUNCTION growler.move_grants();
CREATE TRIGGER name_grant BEFORE INSERT ON growler.grants FOR EACH ROW WHEN ((new.relation_id IS NOT NULL)) EXECUTE FUNCTION growler.name_grant();
CREATE TRIGGER remember_released_claim AFTER DELETE ON growler.claims FOR EACH ROW WHEN ((old.relation_id IS NOT NULL)) EXECUTE FUNCTION growler.remember_released_claim();
CREATE TRIGGER remember_staged_claims BEFORE DELETE ON growler.staged_creates FOR EACH ROW EXECUTE FUNCTION growler.remember_staged_claims();
CREATE TRIGGER rename_grants AFTER UPDATE OF name ON growler.relations FOR EACH ROW WHEN ((old.name <> new.name)) EXECUTE FUNCTION growler.rename_grants();
CREATE TRIGGER reserve_folder_of_copies BEFORE INSERT ON growler.claims FOR EACH ROW WHEN ((new.location_key ~~ '%/growler.masked/'::text)) EXECUTE FUNCTION growler.reserve_folder_of_copies();
CREATE TRIGGER revise_access AFTER DELETE OR UPDATE ON growler.grantees FOR EACH ROW EXECUTE FUNCTION growler.revise_access();
CREATE TRIGGER revise_access AFTER INSERT OR DELETE ON growler.group_mappings FOR EACH ROW EXECUTE FUNCTION growler.revise_access();
CREATE TRIGGER revise_access AFTER INSERT OR DELETE ON growler.memberships FOR EACH ROW EXECUTE FUNCTION growler.revise_access();
CREATE TRIGGER revise_access_for_grant AFTER INSERT ON growler.grants FOR EACH ROW WHEN ((new.relation_id IS NULL)) EXECUTE FUNCTION growler.revise_access();
CREATE TRIGGER revise_access_for_revoke AFTER DELETE ON growler.grants FOR EACH ROW WHEN ((old.relation_id IS NULL)) EXECUTE FUNCTION growler.revise_access();
CREATE TRIGGER revise_access_for_role AFTER INSERT ON growler.grantees FOR EACH ROW WHEN ((new.kind = 'role'::text)) EXECUTE FUNCTION growler.revise_access();
ALTER TABLE ONLY growler.borrowed_files
    ADD CONSTRAINT borrowed_files_manifest_id_fkey FOREIGN KEY (manifest_id) REFERENCES growler.read_manifests(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.claims
    ADD CONSTRAINT claims_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.claims
    ADD CONSTRAINT claims_staged_uuid_fkey FOREIGN KEY (staged_uuid) REFERENCES growler.staged_creates(table_uuid) ON DELETE CASCADE;
ALTER TABLE ONLY growler.copied_files
    ADD CONSTRAINT copied_files_copy_id_fkey FOREIGN KEY (copy_id) REFERENCES growler.masked_copies(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.expired_lineages
    ADD CONSTRAINT expired_lineages_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.former_claims
    ADD CONSTRAINT former_claims_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id) ON DELETE CASCADE;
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
ALTER TABLE ONLY growler.group_mappings
    ADD CONSTRAINT group_mappings_role_id_fkey FOREIGN KEY (role_id) REFERENCES growler.grantees(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.job_paths
    ADD CONSTRAINT job_paths_job_id_fkey FOREIGN KEY (job_id) REFERENCES growler.jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.jobs
    ADD CONSTRAINT jobs_parent_id_fkey FOREIGN KEY (parent_id) REFERENCES growler.jobs(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.jobs
    ADD CONSTRAINT jobs_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.known_metadata_files
    ADD CONSTRAINT known_metadata_files_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.load_schedules
    ADD CONSTRAINT load_schedules_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.loaded_files
    ADD CONSTRAINT loaded_files_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.masked_copies
    ADD CONSTRAINT masked_copies_id_fkey FOREIGN KEY (id) REFERENCES growler.relations(id) ON DELETE CASCADE;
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
ALTER TABLE ONLY growler.read_manifests
    ADD CONSTRAINT read_manifests_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.table_readings(relation_id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.relations
    ADD CONSTRAINT relations_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id);
ALTER TABLE ONLY growler.relations
    ADD CONSTRAINT relations_warehouse_id_namespace_fkey FOREIGN KEY (warehouse_id, namespace) REFERENCES growler.namespaces(warehouse_id, path);
ALTER TABLE ONLY growler.rules
    ADD CONSTRAINT rules_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.scheduled_files
    ADD CONSTRAINT scheduled_files_schedule_id_fkey FOREIGN KEY (schedule_id) REFERENCES growler.load_schedules(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.search_entries
    ADD CONSTRAINT search_entries_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.sign_ins
    ADD CONSTRAINT sign_ins_principal_id_fkey FOREIGN KEY (principal_id) REFERENCES growler.grantees(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.staged_creates
    ADD CONSTRAINT staged_creates_warehouse_id_fkey FOREIGN KEY (warehouse_id) REFERENCES growler.warehouses(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.table_health
    ADD CONSTRAINT table_health_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.table_readings
    ADD CONSTRAINT table_readings_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
ALTER TABLE ONLY growler.upkeep_states
    ADD CONSTRAINT upkeep_states_relation_id_fkey FOREIGN KEY (relation_id) REFERENCES growler.relations(id) ON DELETE CASCADE;
