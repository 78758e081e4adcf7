version: 1
description: Nearly every key of a synthetic workload.
fitted: {logs: [gc.log], min_age: 0, max_age: 8m}
jvm_flags: -Xgcpolicy:balanced -Xmx4m -Xms2m -Xgcthreads3
heap: {region_size: 8k}
workload:
  threads: 2
  turn: 4k
  repeat: 2
  phases:
    - name: load
      allocate: 512k
      threads: 1
      collect: global
      populations:
        - {name: index, share: 1, size: {uniform: {min: 32, max: 96}}, lifetime: immortal, tree: {depth: 3, fanout: 2}}
        - {name: scratch, share: 3, size: {lognormal: {median: 64, sigma: 0.5}, min: 16, max: 1k}, lifetime: phase}
        - {name: table, count: 2, thread: 0, size: 32, lifetime: immortal, array: {length: 16}}
    - name: serve
      repeat: 2
      phases:
        - name: burst
          allocate: 2m
          populations:
            - {share: 60, size: {exponential: {mean: 128}}, lifetime: {weibull: {scale: 32k, shape: 1.5}}, list: {length: 4}}
            - {share: 10, size: 64, lifetime: {pareto: {scale: 8k, shape: 2}}, popular: {targets: 4}}
            - {share: 10, size: 64, queue: {length: 50, unlink: true}}
            - {share: 10, size: 64, cache: {entries: 100}}
            - share: 10
              size: 48
              lifetime:
                mixture:
                  - {weight: 3, constant: 4k}
                  - {weight: 1, survival: [{age: 16k, alive: 0.5}, {age: 1m, alive: 0}]}
