# For a managed instance group of linked accelerators. The group names the policy in its own settings.
kind: ResourcePolicy
project: acme-data
location: us-central1
name: training-slice
spec:
  workloadPolicy: { type: HIGH_THROUGHPUT, acceleratorTopology: 1x72 }
