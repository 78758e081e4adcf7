version: 1
description: OpenJ9's table of ages, with each row tied to the regions that it counts.
lesson:
  title: Reading the TGC table
  question: What does each row of the TGC table count?
  story: >-
    OpenJ9 can print this table at every partial collection, with a column for each age. In a
    row's name, B is before and A after; Rg is all regions, Rc those collected, and Lf array leaves.
  look_for: >-
    the regions that light up as you point at a row, or go through the rows with ↓ and ↑.
  change: {key: balanced.dynamic_selection, value: false}
  opens_on: {kind: partial, with: rate-of-return, after: 12m}
  panel: tgc
collector: balanced
workers: 1
heap: {size: 6m, region_size: 64k}
balanced:
  eden_size: 1m
  max_age: 6
  budget: {regions: 4}
  core_sample_budget: {regions: 1}
  remembered_set: {limit: 256}
workload:
  phases:
    - allocate: 20m
      populations:
        - {name: request, share: 66, size: 128, lifetime: 16k}
        - {name: session, share: 20, size: 256, lifetime: {uniform: {min: 2m, max: 4m}}, popular: {targets: 1}}
        - {name: buffer, share: 14, size: 128k, lifetime: 3m}
