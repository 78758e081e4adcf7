version: 1
description: A small server whose sessions die in middle age, beside an index that never dies.

collector: balanced
# Eden is a quarter of the heap, 96 regions: enough for the selector and core sampling to have a budget.
heap: {size: 24m, region_size: 64k}
balanced:
  max_age: 12 # one column of the table for each age
tgc: {every: 5, last: true} # --tgc-every 1 prints them all

# A share is of the phase's bytes. A lifetime is the bytes allocated before an object dies.
workload:
  phases:
    - name: load
      allocate: 2m
      populations:
        - {name: index, share: 3, size: 96, lifetime: immortal}
        - {name: tables, share: 1, size: 130k, lifetime: immortal} # too large for a region: arraylets
    - name: serve
      allocate: 240m
      populations:
        - name: requests
          share: 86
          size: {lognormal: {median: 64, sigma: 0.6}}
          lifetime: {exponential: {mean: 64k}}
        - name: sessions
          share: 12
          size: 256
          lifetime: {weibull: {scale: 24m, shape: 3}}
        - name: buffers
          share: 2
          size: 200k
          lifetime: {exponential: {mean: 16m}}
