version: 1
description: A pause takes the few older regions that return the most space for their copying.
lesson:
  course: A first class
  title: Regions and the rate of return
  question: A pause has time for only a few older regions. Which should it take?
  story: >-
    A real heap is too large to collect at once. Each square is a region, and its number is its age in
    pauses. Solid is alive, and striped is garbage. Eden (E) and age 1 are always copied out and freed.
  look_for: the regions that free the most for the least copying.
  guesses: [Age 2, Age 3, Age 4]
  correct: 2
  answer: >-
    The collector cannot see stripes, so it samples each age for its rate of return: the share that is
    garbage. In its log, the TGC table, ROR is that rate in thousandths, and RcRgB the regions taken.
  then: find age 3's 1000. Age 2 is a sample.
  change: {key: balanced.dynamic_selection, value: false, label: Rate of return}
  controls: [balanced.dynamic_selection]
  compares: [floating_garbage_mean_bytes, concurrent_cycles]
  opens_on: {kind: partial, with: rate-of-return, after: 12m, reveals: chosen}
  panel: tgc
collector: balanced
workers: 1
heap: {size: 3m, region_size: 64k}
balanced:
  eden_size: 512k
  max_age: 4
  budget: {regions: 3}
  core_sample_budget: {regions: 2}
workload:
  phases:
    - name: load
      allocate: 512k
      populations:
        - {name: data, size: 256, lifetime: immortal}
    - name: serve
      allocate: 20m
      populations:
        - {name: request, share: 76, size: 128, lifetime: 8k}
        - {name: session, share: 24, size: 256, lifetime: 1280k}
