version: 1
description: ZGC hardly pauses, and pays for that in processor time, memory and stalls.
lesson:
  course: A second course
  title: ZGC's short pauses
  question: ZGC pauses for less than 0.1 ms. Can the program ever wait longer?
  story: >-
    ZGC marks and moves objects on threads of its own, while the program runs and allocates. This
    program keeps about 11 MiB alive in a heap of 32, and allocates 1 GiB a second.
  look_for: the free regions. This cycle has marked, but freed nothing yet.
  guesses: ["No", Only if it asks to, If the heap fills]
  correct: 3
  answer: >-
    The program then waits for memory: an allocation stall. So ZGC needs spare memory. It
    also works more than G1, as it marks before it moves, and checks each pointer that is read.
  then: move Heap. At 64 MiB the stalls are gone.
  change: {key: collector, value: g1}
  controls: [collector, heap.size]
  compares: [pause_max_ms, gc_cpu_ms, mean_footprint_bytes, allocation_stalls]
  opens_on: {kind: mark-end, after: 64m, reveals: running}
  panel: timeline
collector: zgc
jdk: 25
workers: 1
machine: {processors: 2}
heap: {size: 32m, region_size: 256k}
# The lesson is a race, so it states the speeds. Both collectors pay the same for an object.
cost:
  allocation_rate: 1g
  mark_rate: 64g
  mark_object_ns: 100
  copy_rate: 2g
  object_ns: 70
  region_ms: 0.002
  touch_rate: 0
  jitter_percent: 0
  mark_roots_ms: 2
  weak_roots_ms: 8
  load_barrier_percent: 4
workload:
  phases:
    - name: load
      allocate: 6m
      populations:
        - {name: data, size: 64, lifetime: immortal}
    - name: serve
      allocate: 160m
      populations:
        - {name: request, share: 85, size: 1k, lifetime: 256k}
        - {name: session, share: 15, size: 48, lifetime: 32m}
