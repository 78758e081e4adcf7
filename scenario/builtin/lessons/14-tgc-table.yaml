version: 1
description: OpenJ9's table of ages, with each row tied to the regions that it counts.
lesson:
  course: A second course
  title: Reading the TGC table
  question: Which row of the TGC table counts the regions that a pause collects?
  story: >-
    OpenJ9 can print this table at every partial collection, with a column for each age. Each row
    counts regions, or what is in them.
  look_for: >-
    the regions that light up as you point at a row, or go through the rows with ↓ and ↑.
  guesses: [RegCnt, RgCtB, RcRgB]
  correct: 3
  answer: >-
    In a row's name, B is before the pause and A after; Rg is all regions, Rc those
    collected, and Lf array leaves.
  change: {key: balanced.dynamic_selection, value: false}
  compares: [floating_garbage_peak_bytes, gc_cpu_ms]
  opens_on: {kind: partial, with: rate-of-return, after: 12m}
  panel: tgc
collector: balanced
workers: 1
heap: {size: 6m, region_size: 64k}
balanced:
  eden_size: 1m
  max_age: 6
  budget: {regions: 4}
  core_sample_budget: {regions: 1}
  remembered_set: {limit: 256}
workload:
  phases:
    - allocate: 20m
      populations:
        - {name: request, share: 66, size: 128, lifetime: 16k}
        - {name: session, share: 20, size: 256, lifetime: {uniform: {min: 2m, max: 4m}}, popular: {targets: 1}}
        - {name: buffer, share: 14, size: 128k, lifetime: 3m}
