version: 1
description: Aligning small survivors to cache lines more than doubles their size.
lesson:
  title: What survivor alignment costs
  question: What does it cost to give each survivor its own cache line?
  story: >-
    Threads slow each other down when their objects share a cache line, so JDK 11 could start
    each survivor on a new one. These objects have 24 bytes, and a line has 64.
  look_for: >-
    survivor regions that are more than half padding, and so many of them that survivor space
    overflows into old regions.
  change: {key: heap.survivor_alignment, value: 0}
  opens_on: {kind: young, with: survivor-overflow, phase: after}
collector: g1
jdk: 11
workers: 1
heap: {size: 6m, region_size: 64k, survivor_alignment: 64}
g1: {young_size: 2m, survivor_ratio: 4}
workload:
  phases:
    - allocate: 32m
      populations:
        - {name: request, share: 78, size: 128, lifetime: 16k}
        - {name: counter, share: 22, size: 24, lifetime: 1m}
