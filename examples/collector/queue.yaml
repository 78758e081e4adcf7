description: A linked queue of 4 MiB, whose nodes die in the order of their birth.
heap: {size: 12m, region_size: 64k}
warmup: 24m
workload:
  phases:
    - allocate: 160m
      populations:
        - {size: 256, queue: {length: 16384, unlink: true}}
