version: 1
description: Copying needs twice the room, so it suffers first when the heap tightens.
lesson:
  course: A second course
  title: Copying against mark-sweep
  question: Which collector suffers first as the heap tightens?
  story: >-
    Semispace copies what is alive, and mark-sweep leaves it in place. Both trace all of it in every
    pause, so their cost depends on how much a pause wins back.
  look_for: >-
    the empty half, and how little each pause frees.
  guesses: [Semispace, Mark-sweep, Both alike]
  correct: 1
  answer: >-
    Semispace keeps half of the heap empty to copy into, so each pause wins back little and the next
    comes soon. Mark-sweep can fill it all.
  then: move Heap. At 32 MiB both are cheap, and at 6 MiB only mark-sweep survives.
  change: {key: collector, value: mark-sweep}
  compares: [pause_count, gc_cpu_ms]
  opens_on: {kind: full, after: 4200k} # the first pause ends the loading
collector: semispace
workers: 1
heap: {size: 8m, region_size: 64k}
workload:
  phases:
    - name: load
      allocate: 3328k
      populations:
        - {name: data, size: 512, lifetime: immortal}
    - name: serve
      allocate: 20m
      populations:
        - {name: request, size: 128, lifetime: 32k}
