version: 1
description: A server made of linked structures, most of which die in middle age.
workload:
  threads: 2
  phases:
    - name: load
      populations:
        - {name: index, count: 1, size: 48, lifetime: immortal, tree: {depth: 16}}
    - name: serve
      allocate: 384m
      populations:
        - {name: requests, share: 82, size: {lognormal: {median: 384, sigma: 0.5}}, lifetime: {exponential: {mean: 64k}}}
        - {name: documents, share: 8, size: 128, lifetime: {weibull: {scale: 80m, shape: 3}}, tree: {depth: 8}}
        - {name: histories, share: 5, size: 128, lifetime: {exponential: {mean: 48m}}, list: {length: 200}}
        - {name: cache, share: 4, size: 256, cache: {entries: 16000}}
        - {name: jobs, share: 1, size: 96, queue: {length: 2000, unlink: true}}
