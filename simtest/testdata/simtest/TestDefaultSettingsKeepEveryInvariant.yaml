version: 1
description: Breaks the observers invariant.
collector: balanced
verify: true
workload:
  script:
    - allocate: {name: o27, size: 454623}
    - allocate: {name: o28, size: 16, slots: 1}
    - allocate: {name: o31, size: 117631, slots: 1, unrooted: true}
    - store: {holder: o28, value: o31}
    - collect: global
