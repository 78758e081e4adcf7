# Made by `regionsim fit` from a real G1 log. Ask "what if" with
#   regionsim run FILE --jvm-flags -Xmn64m
version: 1
collector: g1
jdk: 17
jvm_flags: -XX:+UseG1GC -Xmx88m -Xms88m -Xmn16m -XX:G1HeapRegionSize=1m -XX:ParallelGCThreads=2

# The ages, in bytes allocated, at which the log saw objects survive, and the questions that the
# scenario cannot answer. A run far from those ages warns, and so does one that asks such a question.
fitted:
  logs: ["tight.log.gz"]
  min_age: 14492k
  max_age: 71m
  unanswered:
    - about: "a smaller heap, and when it runs out"
      because: "its live set is not within 20% of the log's: it holds up to 51.3 MiB, and the log shows 69 MiB"
      heap_below: 88m
    - about: "another collector"
      because: "its lifetimes and costs were fitted through this one's rules"
      unless: ["collector=g1"]
    - about: "region size, alignment, PLABs or remembered sets"
      because: "its sizes are stand-ins, and it has no pointers"
      unless: ["heap.region_size=1m", "heap.object_alignment=8", "heap.survivor_alignment=0", "g1.plab.young_size=4096", "g1.plab.old_size=1024", "g1.plab.min_size=2k", "g1.plab.resize=true", "g1.plab.buffer_waste_percent=10", "g1.plab.target_waste_percent=10", "g1.plab.last_occupancy_percent=50", "g1.plab.weight_percent=75"]

# From the log's own times. Rates are bytes a second, for one worker where they mark or copy.
cost:
  allocation_rate: 201m
  mark_rate: 446m
  copy_rate: 297m
  pause_ms: 1.407
  region_ms: 0.01
  marking_cpus: 1.78
  jitter_percent: 34.8
  object_ns: 0
  card_ns: 0

# Shares are percent of the bytes, and lifetimes are bytes allocated. Sizes are stand-ins, since a
# log does not count objects.
workload:
  phases:
    - name: phase-1
      allocate: 85m
      populations:
        - {name: transient, share: 73.21, size: 1k, lifetime: {weibull: {scale: 33k, shape: 0.296}}}
        - {name: resident, share: 26.79, size: 1k, lifetime: immortal}
    - name: phase-2
      allocate: 59m
      populations:
        - {name: transient, share: 80.15, size: 1k, lifetime: {weibull: {scale: 5213, shape: 0.294}}}
        - {name: resident, share: 15.14, size: 1k, lifetime: immortal}
        - {name: resident-until-687616k, share: 2.123, size: 1k, lifetime: {until: 687616k}}
        - {name: humongous, share: 0.8926, size: 1m, lifetime: 0}
        - {name: humongous-resident, share: 1.695, size: 1m, lifetime: immortal}
    - name: phase-3
      allocate: 72m
      populations:
        - {name: temporary, share: 0.2074, size: 1k, lifetime: 0}
        - {name: transient, share: 90.26, size: 1k, lifetime: {weibull: {scale: 5213, shape: 0.294}}}
        - {name: resident-until-418304k, share: 3.129, size: 1k, lifetime: {until: 418304k}}
        - {name: resident-until-687616k, share: 3.817, size: 1k, lifetime: {until: 687616k}}
        - {name: humongous, share: 2.588, size: 1m, lifetime: 0}
    - name: phase-4
      allocate: 385m
      populations:
        - {name: temporary, share: 0.4356, size: 1k, lifetime: 0}
        - {name: transient, share: 90.26, size: 1k, lifetime: {weibull: {scale: 5213, shape: 0.294}}}
        - {name: tenured, share: 6.718, size: 1k, lifetime: {exponential: {mean: 48m}}}
        - {name: humongous, share: 1.808, size: 1m, lifetime: 0}
        - {name: humongous-resident, share: 0.7792, size: 1m, lifetime: immortal}
    - name: phase-5
      allocate: 141m
      populations:
        - {name: temporary, share: 0.4356, size: 1k, lifetime: 0}
        - {name: transient, share: 90.26, size: 1k, lifetime: {weibull: {scale: 5213, shape: 0.294}}}
        - {name: tenured, share: 6.718, size: 1k, lifetime: {exponential: {mean: 48m}}}
        - {name: humongous, share: 2.588, size: 1m, lifetime: 0}
    - name: phase-6
      allocate: 56m
      populations:
        - {name: temporary, share: 0.5144, size: 1k, lifetime: 0}
        - {name: transient, share: 70.23, size: 1k, lifetime: {weibull: {scale: 39k, shape: 0.296}}}
        - {name: tenured, share: 20.24, size: 1k, lifetime: {exponential: {mean: 48m}}}
        - {name: resident, share: 9.016, size: 1k, lifetime: immortal}
    - name: phase-7
      allocate: 29m
      populations:
        - {name: transient, share: 81.97, size: 1k, lifetime: {weibull: {scale: 12971, shape: 0.298}}}
        - {name: resident, share: 16.85, size: 1k, lifetime: immortal}
        - {name: humongous, share: 1.176, size: 1m, lifetime: 0}
    - name: phase-8
      allocate: 56m
      populations:
        - {name: temporary, share: 0.1871, size: 1k, lifetime: 0}
        - {name: transient, share: 85.88, size: 1k, lifetime: {weibull: {scale: 12971, shape: 0.298}}}
        - {name: tenured, share: 12.75, size: 1k, lifetime: {exponential: {mean: 48m}}}
        - {name: humongous, share: 1.176, size: 1m, lifetime: 0}
    - name: phase-9
      allocate: 235m
      populations:
        - {name: temporary, share: 0.2893, size: 1k, lifetime: 0}
        - {name: transient, share: 97.33, size: 1k, lifetime: {weibull: {scale: 2506, shape: 0.295}}}
        - {name: tenured, share: 0.697, size: 1k, lifetime: {exponential: {mean: 48m}}}
        - {name: resident, share: 1.687, size: 1k, lifetime: immortal}
