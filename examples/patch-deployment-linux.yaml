# Weekly updates of the web servers, one at a time, each drained first and checked afterwards.
kind: PatchDeployment
project: acme-prod
name: web-weekly
spec:
  instanceFilter:
    groupLabels:
      - labels: { os: linux, role: web }
  recurringSchedule:
    frequency: WEEKLY
    weekly: { dayOfWeek: SATURDAY }
    timeOfDay: { hours: 5, minutes: 30 }
    timeZone: { id: Europe/Berlin }
  rollout:
    mode: ZONE_BY_ZONE
    disruptionBudget: { fixed: 1 }
  duration: 7200s
  patchConfig:
    rebootConfig: ALWAYS
    skipUnpatchableVms: true
    apt: { type: DIST, excludes: [nginx] }
    preStep:
      linuxExecStepConfig: { localPath: /opt/acme/drain.sh, allowedSuccessCodes: [0, 3] }
    postStep:
      linuxExecStepConfig: { localPath: /opt/acme/health-check.sh }
