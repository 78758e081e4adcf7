# Made by `regionsim fit` from a real G1 log. Ask "what if" with
#   regionsim run FILE --jvm-flags -Xmn64m
#
# The log does not show old objects dying, so the live set is a guess. Do not trust the scenario in
# a smaller heap.
version: 1
collector: g1
jdk: 17
jvm_flags: -XX:+UseG1GC -Xmx1g -Xmn32m -XX:G1HeapRegionSize=1m -XX:ParallelGCThreads=2

# The ages, in bytes allocated, at which the log saw objects survive. A run far from them warns.
fitted:
  logs: ["g1.log.gz"]
  min_age: 30m
  max_age: 149m

# From the log's own times. Rates are bytes a second, for one worker where they mark or copy.
cost:
  allocation_rate: 144m
  mark_rate: 512m
  copy_rate: 894m
  pause_ms: 11.73
  region_ms: 0
  object_ns: 0
  card_ns: 0

# Shares are percent of the bytes, and lifetimes are bytes allocated. Sizes are stand-ins, since a
# log does not count objects.
workload:
  phases:
    - name: phase-1
      allocate: 88m
      populations:
        - {name: temporary, share: 0.1622, size: 1k, lifetime: 0}
        - {name: transient, share: 74.01, size: 1k, lifetime: {weibull: {scale: 54k, shape: 0.299}}}
        - {name: resident, share: 25.83, size: 1k, lifetime: immortal}
    - name: phase-2
      allocate: 410m
      populations:
        - {name: temporary, share: 0.03509, size: 1k, lifetime: 0}
        - {name: transient, share: 93.13, size: 1k, lifetime: {weibull: {scale: 5541, shape: 0.299}}}
        - {name: resident, share: 5.132, size: 1k, lifetime: immortal}
        - {name: humongous, share: 1.707, size: 1m, lifetime: {exponential: {mean: 151m}}}
    - name: phase-3
      allocate: 94m
      populations:
        - {name: transient, share: 68.72, size: 1k, lifetime: {weibull: {scale: 2424, shape: 0.3}}}
        - {name: resident, share: 20.64, size: 1k, lifetime: immortal}
        - {name: humongous, share: 10.64, size: 1m, lifetime: {exponential: {mean: 47m}}}
    - name: phase-4
      allocate: 149m
      populations:
        - {name: temporary, share: 0.006475, size: 1k, lifetime: 0}
        - {name: transient, share: 96.35, size: 1k, lifetime: {weibull: {scale: 2785, shape: 0.3}}}
        - {name: resident, share: 3.644, size: 1k, lifetime: immortal}
    - name: phase-5
      allocate: 141m
      populations:
        - {name: transient, share: 79.36, size: 1k, lifetime: {weibull: {scale: 513k, shape: 0.378}}}
        - {name: resident, share: 19.93, size: 1k, lifetime: immortal}
        - {name: humongous, share: 0.7092, size: 1m, lifetime: {exponential: {mean: 705m}}}
    - name: phase-6
      allocate: 250m
      populations:
        - {name: temporary, share: 0.006301, size: 1k, lifetime: 0}
        - {name: transient, share: 97.55, size: 1k, lifetime: {weibull: {scale: 1954, shape: 0.3}}}
        - {name: resident, share: 2.448, size: 1k, lifetime: immortal}
