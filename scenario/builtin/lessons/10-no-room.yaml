version: 1
description: A burst of live data leaves a pause with no room to copy into.
lesson:
  course: A second course
  title: Running out of room to copy
  question: What if the survivors have nowhere to go?
  story: >-
    Copying needs free regions. Usually a few are enough, because most of eden is dead. But now
    and then this program builds a report, and most of eden is alive when the pause comes.
  look_for: >-
    the pauses marked with a triangle, and what becomes of eden when the free regions run out.
  guesses: [Memory runs out, They stay where they are, They are dropped]
  correct: 2
  answer: >-
    Their eden regions turn old, with survivors, garbage and all. The pause frees
    little, so a full collection tends to follow.
  change: {key: heap.size, value: 24m}
  compares: [evacuation_failures, pause_max_ms]
  opens_on: {kind: young, with: no-room, phase: after}
collector: g1
workers: 1
heap: {size: 12m, region_size: 128k}
g1: {young_size: 6m, max_tenuring_threshold: 0, preventive_gc: false}
workload:
  phases:
    - name: load
      allocate: 3m
      populations:
        - {name: data, size: 160, lifetime: immortal}
    - repeat: 2
      phases:
        - name: serve
          allocate: 20m
          populations:
            - {name: request, size: 128, lifetime: 32k}
        - name: report
          allocate: 9m
          populations:
            - {name: row, share: 70, size: 160, lifetime: phase}
            - {name: request, share: 30, size: 128, lifetime: 32k}
