version: 1
description: One dead node in an old region keeps a whole linked queue alive.
lesson:
  title: Nepotism
  question: Why does the collector copy objects that are dead?
  story: >-
    Jobs pass through a short linked queue, and one that leaves still points to the next. All is
    well until System.gc() makes the queue old. A young pause must take every old object to be
    alive, so one dead old job saves all that follow it.
  look_for: >-
    survivor and old regions that are striped as soon as they are filled, after the first full
    pause. The collector has copied garbage.
  change: {key: workload.phases.serve.populations.job.queue.unlink, value: true}
  opens_on: {kind: young, with: dead-copied, after: 16m, phase: after}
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
