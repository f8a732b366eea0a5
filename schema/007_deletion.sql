-- What keeps a file from being deleted, and a commit from naming one that was.
--
-- Files are recorded as digests: 64 bits of a SHA-256, which catalog/digest.h makes.

-- Borrowed files: those that a table names outside its own claims.

-- A table has been read as of the feed's position `read_through`, and last changed at or before `changed_at`.
CREATE TABLE table_readings (
    relation_id   uuid PRIMARY KEY REFERENCES relations ON DELETE CASCADE,
    changed_at    bigint NOT NULL,
    read_through  bigint NOT NULL DEFAULT -1,
    read_location text,
    retry_at      timestamptz, -- set if a manifest was missing or damaged, since it may be put back
    reader_job    uuid,        -- the job that is reading it, for as long as it holds this lease
    reader_lease  uuid
);
CREATE INDEX tables_to_read ON table_readings (read_through) WHERE changed_at > read_through;
CREATE INDEX tables_to_read_again ON table_readings (retry_at) WHERE retry_at IS NOT NULL;

-- The manifests, snapshots and statistics files that need not be read again.
CREATE TABLE read_manifests (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    relation_id uuid NOT NULL REFERENCES table_readings ON DELETE CASCADE,
    digest      bigint NOT NULL,
    is_root     boolean NOT NULL, -- named by the table's metadata itself
    is_opaque   boolean NOT NULL, -- it could not be read, so nobody knows what it names
    UNIQUE (relation_id, digest)
);
CREATE INDEX opaque_manifests ON read_manifests (relation_id) WHERE is_opaque;

-- Each borrowed file, and each folder around one.
CREATE TABLE borrowed_files (
    digest      bigint NOT NULL,
    manifest_id bigint NOT NULL REFERENCES read_manifests ON DELETE CASCADE,
    PRIMARY KEY (digest, manifest_id)
);
CREATE INDEX borrowed_files_by_manifest ON borrowed_files (manifest_id);

-- How much of the feed table_readings reflects.
CREATE TABLE reading_cursor (
    is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
    position    bigint NOT NULL DEFAULT -1
);
INSERT INTO reading_cursor DEFAULT VALUES;

-- Marks up to `most` tables that have changed since the last call. Returns the position that is then covered, or NULL
-- if there are more. Commits pay nothing for it, since it follows the history that they write anyway.
CREATE FUNCTION note_changed_tables(most integer) RETURNS bigint LANGUAGE plpgsql AS $$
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

-- Whether a table is living or can come back.
CREATE FUNCTION needs_its_files(relation relations) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT relation.released_at IS NULL AND NOT relation.purge_begun
$$;

-- Changes that the catalog does not know.

-- An epoch is a stretch in which the database was neither restarted nor restored, and so lost no commit. Each file
-- that a daemon writes has the epoch in its name; see catalog/epoch.h.
CREATE TABLE epochs (
    id         bigint PRIMARY KEY DEFAULT 1 + floor(random() * 4294967295),
    identity   text NOT NULL UNIQUE,
    seen_until timestamptz NOT NULL DEFAULT now()
);
CREATE FUNCTION epoch_identity() RETURNS text LANGUAGE sql STABLE AS $$
    SELECT database_identity() || '/' || extract(epoch FROM pg_postmaster_start_time())
$$;

-- The last-updated-ms of the file that was last registered. Whatever is older was before the catalog's time.
ALTER TABLE relations ADD COLUMN registered_version_ms bigint;

-- The metadata files in a table's folders that a job has read or traced, and found to be no unknown change.
CREATE TABLE known_metadata_files (
    relation_id uuid PRIMARY KEY REFERENCES relations ON DELETE CASCADE,
    digests     bigint[] NOT NULL
);

-- Files that cleaning has deleted, or is about to. Until `cleaned_until`, commits to the table are checked against them.

ALTER TABLE relations ADD COLUMN cleaned_until timestamptz;

CREATE TABLE cleaned_files (
    digest     bigint PRIMARY KEY,
    table_uuid text, -- Iceberg's, which a table keeps when it is registered again
    job_id     uuid NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX cleaned_files_by_table ON cleaned_files (table_uuid, expires_at);
CREATE INDEX cleaned_files_by_expiry ON cleaned_files (expires_at);
