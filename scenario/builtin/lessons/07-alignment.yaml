version: 1
description: Aligning small survivors to cache lines more than doubles their size.
lesson:
  course: A second course
  title: What survivor alignment costs
  question: What does it cost to give each survivor its own cache line?
  story: >-
    Threads slow each other down when their objects share a cache line, so JDK 11 could start
    each survivor on a new one. These objects have 24 bytes, and a line has 64.
  look_for: >-
    the chequered part of the survivor regions, and what the pause sends to old regions.
  guesses: [A few percent, About a third more, More than double the space]
  correct: 3
  answer: >-
    Each survivor of 24 bytes takes 64, so more than half of survivor space is padding. It
    overflows, and objects that are about to die are promoted.
  change: {key: heap.survivor_alignment, value: 0}
  compares: [alignment_padding_bytes, promoted_bytes]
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
