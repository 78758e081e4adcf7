version: 1
description: A small server whose sessions die in middle age, with a cache and large buffers.

collector: balanced
heap: {size: 24m, region_size: 64k}
balanced:
  eden_size: 5m
  max_age: 12
tgc: {every: 6}

workload:
  phases:
    - name: serve
      allocate: 240m
      populations:
        - {name: requests, share: 85, size: {lognormal: {median: 64, sigma: 0.6}}, lifetime: {exponential: {mean: 64k}}}
        - {name: sessions, share: 12, size: 256, lifetime: {weibull: {scale: 24m, shape: 3}}}
        - {name: buffers, share: 2, size: 200k, lifetime: {exponential: {mean: 16m}}}
        - {name: audit, share: 1, size: 48, lifetime: immortal, popular: {targets: 1}}
