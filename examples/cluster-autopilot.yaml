# Google runs the nodes. The additive DNS domain is set at creation or never: changing it replaces the cluster.
kind: Cluster
project: acme-data
location: europe-west1
name: reports
spec:
  autopilot: { enabled: true }
  releaseChannel: { channel: STABLE }
  networkConfig:
    dnsConfig:
      additiveVpcScopeDnsDomain: reports.gke.example.com
  maintenancePolicy:
    window:
      dailyMaintenanceWindow: { startTime: '02:00' }
