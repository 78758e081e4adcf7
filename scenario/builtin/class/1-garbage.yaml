version: 1
description: An object is garbage when no path of pointers leads to it from a root.
lesson:
  course: A first class
  title: What garbage is
  question: Which of these objects are garbage?
  story: >-
    A program keeps its objects in memory called the heap. It holds a few directly, the roots, and
    finds the others by following pointers. What it can never use again is garbage, for a collector to free.
  look_for: paths of arrows that start at the root.
  guesses: [Only note, "Note, order and bill", All but user]
  correct: 2
  answer: >-
    No path leads from the root to them. “order” and “bill” point to each other, but that does not
    save them. A collector never looks for garbage: it finds what is alive, and frees the rest.
  then: press Before, and › again and again, to watch the collector search.
  change: {key: workload.script.8.store.value, value: order, label: First pointer of “cart”}
  controls: [workload.script.8.store.value]
  compares: [final_objects]
  opens_on: {kind: full, reveals: chosen}
  panel: objects
collector: mark-sweep
workers: 1
heap: {size: 2k, region_size: 1k}
workload:
  script:
    - allocate: {name: user, size: 128, slots: 1}
    - allocate: {name: cart, size: 128, slots: 2, unrooted: true}
    - allocate: {name: note, size: 128, unrooted: true}
    - allocate: {name: pen, size: 128, unrooted: true}
    - allocate: {name: book, size: 128, unrooted: true}
    - allocate: {name: order, size: 128, slots: 2, unrooted: true}
    - allocate: {name: bill, size: 128, slots: 1, unrooted: true}
    - store: {holder: user, value: cart}
    - store: {holder: cart, slot: 0, value: pen}
    - store: {holder: cart, slot: 1, value: book}
    - store: {holder: order, slot: 0, value: book}
    - store: {holder: order, slot: 1, value: bill}
    - store: {holder: bill, value: order}
    - collect: global
