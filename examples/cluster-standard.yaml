# A private regional cluster with its pools. Editing the list changes pools, and never replaces the cluster.
kind: Cluster
project: acme-staging
location: us-central1
name: checkout
timeouts: { create: 45m }
spec:
  releaseChannel: { channel: REGULAR }
  locations: [us-central1-a, us-central1-b]
  network: default
  resourceLabels: { team: checkout }
  ipAllocationPolicy:
    clusterIpv4CidrBlock: /17
  networkConfig:
    datapathProvider: ADVANCED_DATAPATH
    defaultEnablePrivateNodes: true
  controlPlaneEndpointsConfig:
    ipEndpointsConfig:
      authorizedNetworksConfig:
        enabled: true
        gcpPublicCidrsAccessEnabled: false
        cidrBlocks:
          - { displayName: office, cidrBlock: 203.0.113.0/24 }
  workloadIdentityConfig:
    workloadPool: acme-staging.svc.id.goog
  maintenancePolicy:
    window:
      recurringWindow:
        recurrence: FREQ=WEEKLY;BYDAY=SA,SU
        window: { startTime: '2027-01-02T02:00:00Z', endTime: '2027-01-02T10:00:00Z' }
  nodePools:
    - name: web
      nodeCount: 1
      config:
        machineType: e2-standard-4
        oauthScopes: [cloud-platform]
    - namePrefix: batch-
      initialNodeCount: 0
      autoscaling: { enabled: true, totalMaxNodeCount: 6 }
      config:
        machineType: e2-standard-8
        spot: true
        taints:
          - { key: batch, value: 'true', effect: NO_SCHEDULE }
