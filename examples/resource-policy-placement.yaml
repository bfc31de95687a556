# Spread: one failure of power or network takes at most a part of the VMs.
kind: ResourcePolicy
project: acme-staging
location: us-central1
name: spread-frontends
spec:
  groupPlacementPolicy: { availabilityDomainCount: 4 }
---
# Compact: VMs in adjacent racks. maxDistance is sent through the beta API.
kind: ResourcePolicy
project: acme-data
location: us-central1
name: compact-solvers
spec:
  groupPlacementPolicy: { collocation: COLLOCATED, maxDistance: 2 }
