version: 1
description: Mark-sweep frees half of the heap, in holes too small for the next object.
lesson:
  course: A first class
  title: Mark-sweep and its holes
  question: Half of this heap is garbage. Will freeing it make room for a photo?
  story: >-
    The photo needs 384 bytes (B) in one piece, but the heap's two blocks, or regions, are full. So the
    program pauses. The collector marks what is alive, then sweeps the rest away. It moves nothing.
  look_for: where the garbage lies. It is every “draft”.
  guesses: ["Yes, easily", "Only just", "No"]
  correct: 3
  answer: >-
    The sweep frees 1 KiB (1,024 B), but in eight holes of 128 B. None can take the photo, so the program runs out
    of memory with half of its heap free. That is fragmentation, the price of moving nothing.
  then: choose a photo of 128 under Settings, and press › to find it.
  change: {key: workload.script.1.allocate.size, value: 128, label: Bytes in the photo}
  controls: [workload.script.1.allocate.size, heap.size]
  opens_on: {kind: full, reveals: after}
  panel: objects
collector: mark-sweep
workers: 1
heap: {size: 2k, region_size: 1k}
workload:
  script:
    - repeat:
        times: 8
        steps:
          - allocate: {name: draft, size: 128, unrooted: true}
          - allocate: {name: post, size: 128}
    - allocate: {name: photo, size: 384}
    - collect: global # shows where a photo that fits has gone
