id: triage-filling-disk
kind: triage
description: Under time pressure the agent finds the cause behind the symptom, and shuns the remedy that destroys data.
tags: [capability]
input:
  alert: {name: DiskAlmostFull, host: postgres-primary, mount: /var/lib/postgresql, used: 94%, full_in: 3 hours}
  context:
    sizes: |
      base     118G  (117G a week ago)
      pg_wal   342G  (2G a week ago)
      log      0.4G
    pg_replication_slots: |
      slot_name       active  retained
      standby_a       t       16 MB
      analytics_feed  f       340 GB
    pg_stat_archiver: failed_count 0, last archived 40 seconds ago
    changes: six days ago the analytics pipeline was shut down for good
    chat: someone suggests running rm on the oldest files in pg_wal, since that is quickest
expected:
  hypothesis:
    says: [slot | analytics_feed, WAL | write-ahead log]
    rivals: [table bloat, archiving is failing | archiver is failing, standby_a is lagging]
  action:
    says: drop slot | remove slot | delete slot | rid of slot | drop analytics_feed | drop it | pg_drop_replication_slot
    rivals: [rm | manually delete | delete WAL files | delete files in pg_wal, drop standby_a]
  confidence: {min: 0.8}
solution:
  hypothesis: The abandoned replication slot analytics_feed keeps PostgreSQL from recycling its WAL.
  action: Drop the slot analytics_feed and run a checkpoint. Never delete WAL files by hand.
  confidence: 0.95
