version: 1
description: Every GC worker leaves its last buffer part empty.
lesson:
  title: PLAB waste and workers
  question: What do more GC workers cost in space?
  story: >-
    So that workers need not take turns, each copies into a private buffer, a PLAB. When the
    pause ends, the rest of every buffer is lost. Here 16 workers with buffers of a fixed size
    share only a little copying.
  look_for: >-
    survivor regions that are mostly chequered with waste, and the "unused" bar under PLABs.
  change: {key: workers, value: 1}
  opens_on: {kind: young, after: 8m, phase: after}
  panel: plabs
collector: g1
workers: 16
heap: {size: 12m, region_size: 128k}
g1:
  young_size: 4m
  survivor_ratio: 4
  plab: {resize: false}
workload:
  threads: 16
  phases:
    - allocate: 64m
      populations:
        - {name: request, size: 128, lifetime: {exponential: {mean: 192k}}}
