version: 1
description: Most objects die young, so collecting only the young is cheap.
lesson:
  course: A second course
  title: Why generations work
  question: Why is it so cheap to collect only the young?
  story: >-
    A server loads its data once, then makes short-lived objects for each request. G1 collects eden
    every time it fills.
  look_for: >-
    how much of eden is striped with dead objects, and what the pause does with the old regions.
  guesses: [Eden is small, Little of eden is alive, The old does the work]
  correct: 2
  answer: >-
    A copying collector pays for what is alive and nothing for what is dead. By the time eden is
    full, almost all of it is dead, so the pause copies next to nothing. If requests live longer,
    the same pause is dear.
  change: {key: workload.phases.serve.populations.request.lifetime, value: 3m}
  compares: [copied_bytes, gc_cpu_ms]
  opens_on: {kind: young, after: 16m} # the first pauses still copy the data that was loaded
collector: g1
workers: 1
heap: {size: 16m, region_size: 128k}
g1: {young_size: 4m, survivor_ratio: 4, max_tenuring_threshold: 2}
workload:
  phases:
    - name: load
      allocate: 512k
      populations:
        - {name: data, size: 128, lifetime: immortal}
    - name: serve
      allocate: 80m
      populations:
        - {name: request, share: 98, size: 128, lifetime: 64k}
        - {name: data, share: 2, size: 128, lifetime: immortal}
