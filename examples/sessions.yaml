version: 1
description: A small server whose sessions die in middle age. A run takes a few milliseconds.

# Eden is a quarter of the heap: 128 regions, enough for a selector's budget to matter.
heap: {size: 4m, region_size: 8k}

workload:
  phases:
    - name: serve
      allocate: 32m
      populations:
        - {name: requests, share: 80, size: 256, lifetime: {exponential: {mean: 16k}}}
        - {name: sessions, share: 20, size: 1k, lifetime: {weibull: {scale: 6m, shape: 3}}}
