version: 1
description: Large arrays fragment G1 into out-of-memory. Balanced's arraylets do not.
lesson:
  title: Humongous objects and arraylets
  question: How can a mostly empty heap be out of memory?
  story: >-
    G1 gives a large array a run of adjacent regions, and on JDK 17 never moves it. This program
    keeps small buffers and drops the ones between them, then asks for one of 24 regions.
    Balanced splits an array into leaves that may lie anywhere.
  look_for: >-
    the last pause. Three quarters of the regions are free, but never 24 in a row, reading like text.
  change: {key: collector, value: balanced}
  opens_on: {with: out-of-memory, phase: after}
collector: g1
workers: 1
heap: {size: 16m, region_size: 128k}
g1: {young_size: 1m}
balanced: {eden_size: 1m, max_age: 8}
workload:
  phases:
    - name: fill
      repeat: 14
      phases:
        - populations:
            - {name: scratch, count: 1, size: 760k, lifetime: 14m}
        - populations:
            - {name: kept, count: 1, size: 250k, lifetime: immortal}
    - name: serve
      allocate: 16m
      populations:
        - {name: request, size: 128, lifetime: 16k}
    - name: export
      allocate: 6m
      populations:
        - {name: image, count: 1, size: 3m, lifetime: immortal}
        - {name: request, size: 128, lifetime: 16k}
