# One more pool for a cluster that exists. Its other pools are left alone.
kind: NodePool
project: acme-prod
location: us-central1
cluster: storefront
name: search
spec:
  # Per zone. With autoscaling on it is only the size to start with, and the autoscaler's work is never undone.
  initialNodeCount: 1
  locations: [us-central1-a, us-central1-b]
  autoscaling: { enabled: true, minNodeCount: 1, maxNodeCount: 4 }
  upgradeSettings: { maxSurge: 2, maxUnavailable: 0 }
  config:
    machineType: n2-highmem-4
    diskType: pd-ssd
    diskSizeGb: 200
    oauthScopes: [cloud-platform]
    labels: { workload: search }
    taints:
      - { key: workload, value: search, effect: NO_SCHEDULE }
    linuxNodeConfig:
      sysctls: { vm.max_map_count: '262144' }
