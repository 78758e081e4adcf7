version: 1
description: A copying collector pays for what is alive, and nothing for the garbage.
lesson:
  course: A first class
  title: Copying
  question: With four times the garbage, how much more does this collector copy?
  story: >-
    This collector leaves no holes. It keeps half of the heap empty, copies what is alive into that half,
    and frees the other all at once. Each object that moves leaves a forwarding address behind.
  look_for: the garbage, and whether the collector must touch it.
  guesses: [Four times, Twice, No more]
  correct: 3
  answer: >-
    It copies the four live objects and never visits the others, so garbage costs it nothing. Copying is
    cheap when most objects are dead. Its price is the half of the heap that stands empty.
  then: press Before and ›, to see how the second pointer finds “book”.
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
    - allocate: {name: tmp, count: 3, size: 128, unrooted: true}
    - allocate: {name: pen, size: 128, unrooted: true}
    - allocate: {name: book, size: 128, unrooted: true}
    - store: {holder: user, slot: 0, value: cart}
    - store: {holder: user, slot: 1, value: book}
    - store: {holder: cart, slot: 0, value: pen}
    - store: {holder: cart, slot: 1, value: book}
    - collect: global
