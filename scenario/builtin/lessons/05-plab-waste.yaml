version: 1
description: Every GC worker leaves its last buffer part empty.
lesson:
  course: A second course
  title: PLAB waste and workers
  question: What do more GC workers cost in space?
  story: >-
    So that workers need not take turns, each copies into a private buffer, a PLAB. Here 16 workers
    with buffers of a fixed size share only a little copying.
  look_for: >-
    survivor regions that are mostly chequered with waste, and the "unused" bar under PLABs.
  guesses: [Nothing, The rest of each one's buffer, A second copy of each object]
  correct: 2
  answer: >-
    When the pause ends, the rest of every worker's last buffer is lost. With many workers and
    little to copy, that is more than the survivors themselves take.
  change: {key: workers, value: 1}
  compares: [plab_waste_percent, pause_max_ms]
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
