version: 1
description: On JDK 17, one quiet pause leaves the old PLAB stuck at its minimum.
lesson:
  course: A second course
  title: The PLAB that stays small
  question: Why does the old PLAB never grow back?
  story: >-
    The first pause promotes nothing, so the old PLAB shrinks to its minimum of 2 KiB. Later pauses
    promote records of 256 bytes, all the time.
  look_for: >-
    the Old table under PLABs: all "direct" and no buffers, pause after pause.
  guesses: [PLABs only ever shrink, The records go past it, The old regions are full]
  correct: 2
  answer: >-
    JDK 17 opens a new buffer only for an object under a tenth of the buffer's size. The records go
    past the buffer, count for nothing in its resizing, and keep it small. JDK 25 changed the rule.
  change: {key: jdk, value: 25}
  compares: [direct_to_old_bytes]
  opens_on: {kind: young, with: promotion, after: 12m, phase: after}
  panel: plabs
collector: g1
jdk: 17
workers: 1
heap: {size: 16m, region_size: 128k}
g1: {young_size: 3m, survivor_ratio: 4, max_tenuring_threshold: 1}
workload:
  phases:
    - allocate: 48m
      populations:
        - {name: request, share: 88, size: 128, lifetime: 32k}
        - {name: record, share: 12, size: 256, lifetime: immortal}
