-- What a caller may see of listings and of the history, at a cost that does not grow with its grants and roles.
--
-- The daemon holds a caller's inherited grants in memory. So a query only says where a row inherits from, and the
-- daemon decides.

DROP FUNCTION change_shows_to;

-- The innermost namespace around `place` that already existed at that time, or '' for the warehouse. What was dropped
-- then inherits from there, and not from later namesakes. A parent is always older than its children.
CREATE FUNCTION surviving_namespace(warehouse uuid, place text, as_of timestamptz) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    WHILE place <> '' LOOP
        IF EXISTS (SELECT FROM namespaces WHERE warehouse_id = warehouse AND path = place AND created_at <= as_of) THEN
            RETURN place;
        END IF;
        place := regexp_replace(place, '\x1f?[^\x1f]*$', '');
    END LOOP;
    RETURN '';
END $$;

-- The other table that a job's error names, if any. The error shows only to callers who may see that table.
ALTER TABLE jobs ADD COLUMN error_relation_id uuid;

-- A page may end at a row that the caller was not shown, so its token is encrypted. Every daemon must be able to read
-- it, with or without --secret-key. The key guards nothing that a reader of this database could not see anyway.
CREATE TABLE cursor_keyring (
    is_only_row boolean PRIMARY KEY DEFAULT true CHECK (is_only_row),
    keyring     text NOT NULL -- as base/keyring.h spells one
);
INSERT INTO cursor_keyring (keyring)
VALUES ('1:' || encode(sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())), 'base64'));

-- A grant on a relation repeats that relation's kind and name, so that a grantee's relations can be read in the order
-- of a listing, however many others the namespace has.
ALTER TABLE grants ADD COLUMN relation_kind text, ADD COLUMN relation_name text COLLATE "C";
UPDATE grants SET (relation_kind, relation_name) = (SELECT kind, name FROM relations WHERE id = relation_id)
WHERE relation_id IS NOT NULL;
CREATE INDEX grants_in_listing_order ON grants (grantee_id, warehouse_id, namespace, relation_kind, relation_name)
    WHERE relation_kind IS NOT NULL;

CREATE FUNCTION name_grant() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- The lock holds off a rename, which would not yet see this grant.
    SELECT kind, name INTO NEW.relation_kind, NEW.relation_name FROM relations WHERE id = NEW.relation_id FOR KEY SHARE;
    RETURN NEW;
END $$;
CREATE TRIGGER name_grant BEFORE INSERT ON grants
    FOR EACH ROW WHEN (NEW.relation_id IS NOT NULL) EXECUTE FUNCTION name_grant();

CREATE FUNCTION rename_grants() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE grants SET relation_name = NEW.name WHERE relation_id = NEW.id;
    RETURN NULL;
END $$;
CREATE TRIGGER rename_grants AFTER UPDATE OF name ON relations
    FOR EACH ROW WHEN (OLD.name <> NEW.name) EXECUTE FUNCTION rename_grants();
