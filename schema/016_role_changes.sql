-- One new revision serves a whole transaction. Each update of the row would have to pass the versions that the
-- earlier ones have left, so a transaction with many changes of roles would take quadratic time.

CREATE FUNCTION revise_access_once(closes_catalog boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('growler.has_revised_access', true) IS DISTINCT FROM 'true' THEN
        UPDATE access SET revision = gen_random_uuid() WHERE is_only_row AND (closes_catalog OR revision IS NOT NULL);
        PERFORM set_config('growler.has_revised_access', FOUND::text, true);
    END IF;
END $$;

CREATE OR REPLACE FUNCTION revise_access() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM revise_access_once(closes_catalog => false);
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION close_catalog() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM revise_access_once(closes_catalog => true);
    RETURN NULL;
END $$;
