# In order. A migration's version is its place in this list, and a released one is never edited.
migration_files = files(
  '001_catalog.sql',
  '002_access.sql',
  '003_claims.sql',
  '004_upkeep.sql',
  '005_loads.sql',
  '006_feed.sql',
  '007_deletion.sql',
  '008_former_claims.sql',
  '009_loaded_files.sql',
  '010_visibility.sql',
  '011_load_schedules.sql',
  '012_compaction.sql',
  '013_masks.sql',
  '014_audits.sql',
  '015_webhooks.sql',
  '016_role_changes.sql',
)
