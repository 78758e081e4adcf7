version: 1
description: A copying collector pays for what is alive, and nothing for the garbage.
lesson:
  course: A first class
  title: Copying
  question: With four times the garbage, how much more does this collector copy?
  story: >-
    This collector leaves no holes. It keeps half of the heap empty, copies what is alive there, side by
    side, and frees the old half all at once. Each object that moves leaves a forwarding address.
  look_for: the two pointers to “book”. Step forward, and see how the second finds its new place.
  guesses: [Four times as much, About twice as much, No more at all]
  correct: 3
  answer: >-
    It copies the four live objects and never visits the others, so garbage costs it nothing. Copying is
    cheap when most objects are dead. Its price is the half of the heap that stands empty.
  change: {key: workload.script.2.allocate.count, value: 12, label: Garbage objects}
  controls: [workload.script.2.allocate.count]
  compares: [bytes_allocated, copied_bytes]
  opens_on: {kind: full, reveals: chosen}
  panel: objects
collector: semispace
workers: 1
heap: {size: 4k, region_size: 1k}
workload:
  script:
    - allocate: {name: user, size: 128, slots: 2}
    - allocate: {name: cart, size: 128, slots: 2, unrooted: true}
    - allocate: {name: temp, count: 3, size: 128, unrooted: true}
    - allocate: {name: pen, size: 128, unrooted: true}
    - allocate: {name: book, size: 128, unrooted: true}
    - store: {holder: user, slot: 0, value: cart}
    - store: {holder: user, slot: 1, value: book}
    - store: {holder: cart, slot: 0, value: pen}
    - store: {holder: cart, slot: 1, value: book}
    - collect: global
