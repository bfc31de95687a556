# VMs run from 07:30 to 19:00 Berlin time on weekdays. The stop is daily, to catch those started by hand.
# Attach VMs from the policy's page, or list them under `attachments` as zones/ZONE/instances/NAME.
kind: ResourcePolicy
project: acme-staging
location: europe-west1
name: berlin-office-hours
spec:
  instanceSchedulePolicy:
    timeZone: Europe/Berlin
    vmStartSchedule: { schedule: 30 7 * * MON-FRI }
    vmStopSchedule: { schedule: 0 19 * * * }
