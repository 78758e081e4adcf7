version: 1
description: A young collection skips the old objects, so the write barrier must remember their pointers.
lesson:
  course: A first class
  title: Generations and the write barrier
  question: This pause searches only eden. What becomes of “order”?
  story: >-
    Most objects die young. So new ones start in a space called eden, and most pauses collect only the young
    objects and skip the old. But here the only pointer to the new “order” is in an old object.
  look_for: the one arrow from old to eden.
  guesses: [Freed by mistake, It is saved, All eden is saved]
  correct: 2
  answer: >-
    Whenever the program stores a pointer, a small check, the write barrier, remembers it if it leads
    from old to young. The pause starts from those pointers too, so it need not search the old.
  then: press › to see it copied out. A global collection, on side B, searches everything.
  change: {key: workload.script.13.collect, value: global, label: Collection}
  controls: [workload.script.13.collect]
  compares: [mark_cons]
  opens_on: {kind: young, after: 1k, reveals: chosen}
  panel: objects
collector: serial
workers: 1
heap: {size: 12k, region_size: 1k}
warmup: 768 # the totals leave out the pause that makes the shop old
workload:
  script:
    - allocate: {name: shop, size: 128, slots: 2}
    - allocate: {name: inbox, size: 128, slots: 1, unrooted: true}
    - allocate: {name: item, count: 3, size: 128, slots: 1, unrooted: true}
    - store: {holder: shop, slot: 0, value: inbox}
    - store: {holder: shop, slot: 1, value: item.0}
    - store: {holder: item.0, value: item.1}
    - store: {holder: item.1, value: item.2}
    - collect: global # what survives this is old
    - allocate: {name: tmp, count: 3, size: 128, unrooted: true}
    - allocate: {name: order, size: 128, slots: 1, unrooted: true}
    - allocate: {name: bill, size: 128, unrooted: true}
    - store: {holder: order, value: bill}
    - store: {holder: inbox, value: order}
    - collect: young
