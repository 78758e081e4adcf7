version: 1
description: Breaks the observers invariant.
collector: balanced
heap: {size: 48k, region_size: 1k}
numa: {nodes: 2}
verify: true
workload:
  script:
    - allocate: {name: o2, size: 2, slots: 1, thread: 2}
    - allocate: {name: o3, size: 8, thread: 1, unrooted: true}
    - store: {holder: o2, value: o3}
    - collect: global
