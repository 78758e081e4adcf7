version: 1
description: One thread fills its NUMA node, and then gets memory from the other.
lesson:
  title: NUMA placement
  question: What happens when a thread's own memory node is full?
  story: >-
    The machine has two memory nodes, and a thread is fastest on its own. One thread on node 0
    loads a growing table. The collector gives it local regions while there are any, and then
    borrows from node 1.
  look_for: >-
    regions of node 1 coming into use, and the share of regions placed locally starting to fall.
  change: {key: heap.size, value: 24m}
  opens_on: {kind: partial, with: remote-region, phase: after}
  panel: locality
collector: balanced
workers: 2
numa: {nodes: 2}
heap: {size: 12m, region_size: 64k}
balanced: {eden_size: 1536k, max_age: 24}
workload:
  threads: 1
  phases:
    - allocate: 36m
      populations:
        - {name: request, share: 78, size: 128, lifetime: 16k}
        - {name: row, share: 22, size: 256, lifetime: immortal}
