import type { Rule } from './governance'

/** Starting points for the editor. Each evaluates on every kind. */
export const READY_MADE_RULES: Rule[] = [
  {
    name: 'Review what destroys or restarts',
    effect: 'approve',
    when: 'change.disruption in ["destroys", "restarts-nodes"]',
    message: 'A second person checks anything that destroys a resource or restarts nodes.',
  },
  {
    name: 'Protect labelled resources',
    effect: 'deny',
    when: `change.disruption == "destroys" &&
[change.live, has(change.live.config) ? change.live.config : {}].exists(part,
  ["resourceLabels", "nodeAffinityLabels"].exists(labels,
    labels in part && "protected" in part[labels]))`,
    message: 'It has the label "protected". Remove the label in a plan of its own first.',
  },
  {
    name: 'Cap sizes',
    effect: 'deny',
    when: `change.action != "delete" &&
([change.spec] + (has(change.spec.nodePools) && change.action != "update"
  ? change.spec.nodePools : [])
).exists(spec,
  [spec,
   has(spec.autoscalingPolicy) ? spec.autoscalingPolicy : {},
   has(spec.autoscaling) ? spec.autoscaling : {}
  ].exists(part,
    ["size", "nodeCount", "initialNodeCount",
     "maxNodes", "maxNodeCount", "totalMaxNodeCount"
    ].exists(count, count in part && part[count] > 20)))`,
    message: 'A node group or a pool may have at most 20 nodes.',
  },
  {
    name: 'Allowed regions',
    effect: 'deny',
    when: `change.action == "create" && change.location != "" &&
!["us-central1", "europe-west1"].exists(region,
  change.location == region || change.location.startsWith(region + "-"))`,
    message: 'New resources belong in us-central1 or europe-west1.',
  },
]
