version: 1
description: A popular object overflows a remembered set, and its region cannot be collected.
lesson:
  course: A second course
  title: The popular object
  question: Why is a region that is nearly all garbage never collected?
  story: >-
    To move a region's objects, the collector must know who points to them. It keeps a list for each
    region, the remembered set. Here every order points to one shared catalogue.
  look_for: >-
    the region with a folded top right corner. It grows old, full of garbage, while every other
    region is collected.
  guesses: [It is too young, Its list grew too long, Its last object is too large]
  correct: 2
  answer: >-
    The list for the catalogue's region outgrows its limit, and is dropped. The collector then
    cannot find the pointers to update, so it cannot move the catalogue, and the garbage beside it
    stays.
  change: {key: balanced.remembered_set.limit, value: 4096}
  compares: [overflowed_sets, floating_garbage_peak_bytes]
  opens_on: {kind: partial, after: 12m, phase: chosen}
collector: balanced
workers: 1
heap: {size: 4m, region_size: 64k}
balanced:
  eden_size: 1m
  max_age: 20
  core_sample_budget: {regions: 1}
  remembered_set: {limit: 256}
workload:
  phases:
    - allocate: 16m
      populations:
        - {name: request, share: 80, size: 128, lifetime: 16k}
        - {name: order, share: 20, size: 256, lifetime: 1m, popular: {targets: 1}}
