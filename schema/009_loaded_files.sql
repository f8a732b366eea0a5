-- The files that loads have added, so that a later load can skip them.

-- Written with a load's commit. Whether a branch still holds the file follows from its ancestry.
CREATE TABLE loaded_files (
    relation_id uuid NOT NULL REFERENCES relations ON DELETE CASCADE,
    source      text COLLATE "C" NOT NULL, -- a digest of its location, which may be too long for an index
    version     text NOT NULL,             -- a digest too
    snapshot_id bigint NOT NULL,
    copy_path   text,                      -- NULL if it has no rows
    deleted_by  bigint[]                   -- snapshots that deleted the copy whole; written before they expire
);
CREATE INDEX loaded_files_by_source ON loaded_files (relation_id, source);

-- The ancestry that the metadata of a table with loaded files has lost to expiry. The arrays have an item for each
-- step; see server/catalog/commit/lineage.h. Written with each commit that removes snapshots.
CREATE TABLE expired_lineages (
    relation_id  uuid PRIMARY KEY REFERENCES relations ON DELETE CASCADE,
    snapshot_ids bigint[] NOT NULL,
    parent_ids   bigint[] NOT NULL,
    load_ids     bigint[] NOT NULL,
    effects      smallint[] NOT NULL
);
