version: 1
description: Survivor space overflows, and objects that are about to die are promoted.
lesson:
  course: A second course
  title: Premature promotion
  question: How do short-lived objects end up in old regions?
  story: >-
    Each batch of work lives through one pause and is dead by the next. Survivor space is meant to
    hold it until then.
  look_for: >-
    old regions that are solid after one pause and dead by the next. They pile up until a
    marking cycle finds them.
  guesses: [They reach the age limit, They are too large, Survivor space is full]
  correct: 3
  answer: >-
    Survivor space is too small for a batch. What does not fit is promoted, however young it is, and
    then dies where a young pause cannot collect it.
  change: {key: g1.survivor_ratio, value: 2}
  compares: [promoted_early_bytes, gc_cpu_ms]
  opens_on: {kind: young, with: survivor-overflow, after: 8m, phase: after}
collector: g1
workers: 1
heap: {size: 16m, region_size: 128k}
g1: {young_size: 4m, survivor_ratio: 16}
workload:
  phases:
    - allocate: 80m
      populations:
        - {name: request, share: 60, size: 128, lifetime: 32k}
        - {name: batch, share: 40, size: 128, lifetime: 2m}
