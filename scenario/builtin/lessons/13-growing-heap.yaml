version: 1
description: G1 grows a small heap when pauses take too much of the time.
lesson:
  course: A second course
  title: Why a heap grows
  question: Why does a heap grow while much of it is free?
  story: >-
    This program keeps under 1 MiB alive. Its heap starts at 4 MiB, and G1 may grow it to 32.
  look_for: >-
    a pause after which there are more regions. Under Occupancy the dashed line steps up while the
    live data stays flat.
  guesses: [The program leaks, Pauses come too often, The free space is in holes]
  correct: 2
  answer: >-
    A small heap fills soon, so pauses come often. When they take more than their share of the time,
    G1 spends memory to make them rarer.
  change: {key: heap.initial_size, value: 0}
  compares: [peak_committed_bytes, pause_count]
  opens_on: {kind: young, with: heap-growth, phase: after}
  panel: occupancy
collector: g1
workers: 1
heap: {size: 32m, initial_size: 4m, region_size: 256k}
workload:
  phases:
    - allocate: 128m
      populations:
        - {name: request, share: 97, size: 512, lifetime: 16k}
        - {name: session, share: 3, size: 512, lifetime: 2m}
