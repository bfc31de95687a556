# Windows security updates three days after Patch Tuesday, half of a zone's VMs at a time.
kind: PatchDeployment
project: acme-prod
name: windows-patch-tuesday
spec:
  description: Monthly Windows security updates
  instanceFilter:
    groupLabels:
      - labels: { os: windows }
  recurringSchedule:
    frequency: MONTHLY
    monthly:
      weekDayOfMonth: { weekOrdinal: 2, dayOfWeek: TUESDAY, dayOffset: 3 }
    timeOfDay: { hours: 4, minutes: 0 }
    timeZone: { id: America/Chicago }
  rollout:
    mode: ZONE_BY_ZONE
    disruptionBudget: { percent: 50 }
  duration: 10800s
  patchConfig:
    skipUnpatchableVms: true
    windowsUpdate:
      classifications: [CRITICAL, SECURITY, UPDATE_ROLLUP]
