version: 1
description: Breaks the observers invariant.
collector: balanced
workers: 1
heap: {size: 256k, region_size: 4k}
verify: true
balanced: {max_age: 1}
workload:
  script:
    - collect: young
    - cohort: {count: 20, size: 208, lifetime: 253138}
    - collect: young
    - collect: global
