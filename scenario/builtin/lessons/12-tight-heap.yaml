version: 1
description: Copying needs twice the room, so it suffers first when the heap tightens.
lesson:
  title: Copying against mark-sweep
  question: Which collector suffers first as the heap tightens?
  story: >-
    Both collectors trace everything alive in every pause, so their cost depends on how much a
    pause wins back. Semispace keeps half of the heap empty to copy into. Mark-sweep moves
    nothing, and can fill it all.
  look_for: >-
    the empty half, and how little each pause frees. Then move Heap: at 32 MiB both are
    cheap, and at 6 MiB only mark-sweep survives.
  change: {key: collector, value: mark-sweep}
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
