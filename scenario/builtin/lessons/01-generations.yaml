version: 1
description: Most objects die young, so collecting only the young is cheap.
lesson:
  title: Why generations work
  question: Why is it so cheap to collect only the young?
  story: >-
    A server loads its data once, then makes short-lived objects for each request. A copying
    collector pays for what is alive and nothing for what is dead. By the time eden is full,
    almost all of it is dead.
  look_for: >-
    eden, striped with dead objects. One pause frees all of it, copies next to nothing, and
    never touches the old regions.
  change: {key: workload.phases.serve.populations.request.lifetime, value: 3m}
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
