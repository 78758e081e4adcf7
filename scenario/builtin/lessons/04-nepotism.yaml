version: 1
description: One dead node in an old region keeps a whole linked queue alive.
lesson:
  course: A second course
  title: Nepotism
  question: Why does the collector copy objects that are dead?
  story: >-
    Jobs pass through a short linked queue, and one that leaves still points to the next. All is
    well until System.gc() makes the queue old.
  look_for: >-
    the long chain of jobs in eden, and where it starts.
  guesses: [Roots hold them, A dead old job holds them, Regions move whole]
  correct: 2
  answer: >-
    A young pause must take every old object to be alive. The last job that turned old is long dead,
    but its remembered pointer saves the next job, which saves the next, and so on through all of
    eden.
  then: turn Objects off, and see survivor regions striped from the start.
  change: {key: workload.phases.serve.populations.job.queue.unlink, value: true, label: Unlink a job that leaves}
  compares: [copied_bytes, gc_cpu_ms]
  opens_on: {kind: young, with: dead-copied, after: 16m, phase: chosen}
  panel: objects
collector: g1
workers: 1
heap: {size: 16m, region_size: 128k}
g1: {young_size: 3m, survivor_ratio: 4, max_tenuring_threshold: 1}
workload:
  phases:
    - name: serve
      repeat: 3
      allocate: 15m
      collect: global
      populations:
        - {name: request, share: 80, size: 128, lifetime: 32k}
        - {name: job, share: 20, size: 128, queue: {length: 200, unlink: false}}
