version: 1
description: A pause takes the few older regions that return the most space for their copying.
lesson:
  course: A first class
  title: Regions and the rate of return
  question: A pause has time for only a few older regions. Which should it take?
  story: >-
    A real heap is too large to collect at once, so it is cut into regions. Each square is one, and its number
    is its age, in pauses. Solid is alive, and striped is garbage. The youngest are always collected.
  look_for: the ages at which regions turn striped.
  guesses: [Those of age 2, Age 3, "Age 4, the oldest"]
  correct: 2
  answer: >-
    Garbage is free to collect, so the best regions have the most. The collector cannot see stripes: it measures each
    age's rate of return. In this TGC table, row ROR has it in thousandths, and RcRgB the regions taken. Age 3 wins.
  change: {key: balanced.dynamic_selection, value: false, label: Choosing by rate of return}
  controls: [balanced.dynamic_selection]
  compares: [concurrent_cycles, gc_cpu_ms]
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
