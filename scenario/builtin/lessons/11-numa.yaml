version: 1
description: One thread fills its NUMA node, and then gets memory from the other.
lesson:
  course: A second course
  title: NUMA placement
  question: What happens when a thread's own memory node is full?
  story: >-
    The machine has two memory nodes, and a thread is fastest on its own. One thread on node 0 loads
    a growing table.
  look_for: >-
    which node's regions come into use, and the share of regions placed locally.
  guesses: [It borrows from the other, Memory runs out, The thread moves]
  correct: 1
  answer: >-
    The collector gives the thread local regions while there are any, and then borrows from node 1.
    The program goes on, with more and more of its memory far away.
  change: {key: heap.size, value: 24m}
  compares: [numa_placement_percent]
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
