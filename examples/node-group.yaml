# Sole-tenant hosts for licensed databases. The template is created first, whatever the order here.
kind: NodeTemplate
project: acme-prod
location: us-central1
name: licensed-n2
spec:
  nodeType: n2-node-80-640
  nodeAffinityLabels:
    workload: licensed-db
  serverBinding:
    type: RESTART_NODE_ON_MINIMAL_SERVERS
---
kind: NodeGroup
project: acme-prod
location: us-central1-a
name: licensed-hosts
spec:
  description: Hosts for databases that are licensed per core
  nodeTemplate: licensed-n2
  autoscalingPolicy:
    mode: ONLY_SCALE_OUT
    minNodes: 1
    maxNodes: 4
  maintenancePolicy: RESTART_IN_PLACE
  maintenanceWindow:
    startTime: '08:00'
