# Two snapshots a week of one disk, kept for 30 days. Days and hours are in UTC.
kind: ResourcePolicy
project: acme-data
location: us-central1
name: export-backups
spec:
  description: Backups of the finance exports
  snapshotSchedulePolicy:
    schedule:
      weeklySchedule:
        dayOfWeeks:
          - { day: MONDAY, startTime: '02:00' }
          - { day: THURSDAY, startTime: '02:00' }
    retentionPolicy: { maxRetentionDays: 30, onSourceDiskDelete: APPLY_RETENTION_POLICY }
    snapshotProperties:
      labels: { team: finance }
      storageLocations: [us]
  attachments:
    - zones/us-central1-b/disks/exports
