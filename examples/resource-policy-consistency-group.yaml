# The disks of a consistency group are replicated and cloned as of one moment. The group has no settings.
kind: ResourcePolicy
project: acme-data
location: us-central1
name: finance-disks
spec:
  diskConsistencyGroupPolicy: {}
  attachments:
    - zones/us-central1-b/disks/exports
