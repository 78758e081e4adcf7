version: 1
description: Data that dies in middle age, and the selector that learns when.
lesson:
  course: A second course
  title: Region aging and rate of return
  question: Who collects the objects that die in middle age?
  story: >-
    Sessions outlive the nursery and die a few collections later. Balanced ages whole regions, and
    has a small budget for those beyond the nursery.
  look_for: >-
    regions that turn striped at age 4 and are then picked, and the band that forms in the
    chart of rate of return.
  guesses: [Only a global marking, The next nursery, Partial collections]
  correct: 3
  answer: >-
    Balanced samples each age to learn how much of it is garbage, and each pause spends its budget
    on the ages with the best rate of return. Without that, the garbage waits for a global marking.
  change: {key: balanced.dynamic_selection, value: false}
  compares: [floating_garbage_peak_bytes, concurrent_cycles]
  opens_on: {kind: partial, with: rate-of-return, after: 24m, phase: chosen}
  panel: by-age
collector: balanced
workers: 1
heap: {size: 8m, region_size: 64k}
balanced:
  eden_size: 2m
  max_age: 12
  budget: {regions: 8}
  core_sample_budget: {regions: 3}
workload:
  phases:
    - allocate: 64m
      populations:
        - {name: request, share: 85, size: 128, lifetime: 32k}
        - {name: session, share: 15, size: 256, lifetime: {uniform: {min: 7m, max: 8m}}}
