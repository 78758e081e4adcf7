version: 1
description: Large arrays fragment G1 into out-of-memory. Balanced's arraylets do not.
lesson:
  course: A second course
  title: Humongous objects and arraylets
  question: How can a mostly empty heap be out of memory?
  story: >-
    This program keeps small buffers and drops the larger ones between them. Then it asks G1, on JDK
    17, for an array as large as 24 regions.
  look_for: >-
    the longest run of free regions after the last pause, reading the map like text.
  guesses: [G1 keeps the rest in reserve, The free regions are scattered, The garbage has not been found]
  correct: 2
  answer: >-
    G1 gives a large array a run of adjacent regions, and on JDK 17 never moves one. Three quarters
    of the regions are free, but never 24 in a row. Balanced splits an array into leaves that may
    lie anywhere.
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
