# Made by `regionsim fit` from a real Parallel log. Ask "what if" with
#   regionsim run FILE --jvm-flags -Xmn64m
version: 1
collector: parallel
jdk: 17
jvm_flags: -XX:+UseParallelGC -Xmx32m -Xms32m -Xmn10m -XX:SurvivorRatio=8 -XX:ParallelGCThreads=2 -XX:-UseAdaptiveSizePolicy

# The ages, in bytes allocated, at which the log saw objects survive, and the questions that the
# scenario cannot answer. A run far from those ages warns, and so does one that asks such a question.
fitted:
  logs: ["parallel-jdk17.log.gz"]
  min_age: 14488k
  max_age: 14488k
  unanswered:
    - about: "pause times"
      because: "its total is +53.8% from that of its own log"
    - about: "other tenuring settings"
      because: "the log has no age tables, so survival by age is a guess"
      unless: ["parallel.survivor_ratio=8", "parallel.initial_survivor_ratio=0", "parallel.max_tenuring_threshold=15"]
    - about: "another collector"
      because: "its lifetimes and costs were fitted through this one's rules"
      unless: ["collector=parallel"]
    - about: "region size, alignment, PLABs or remembered sets"
      because: "its sizes are stand-ins, and it has no pointers"
      unless: ["heap.region_size=0", "heap.object_alignment=8", "heap.survivor_alignment=0"]

# From the log's own times. Rates are bytes a second, for one worker where they mark or copy.
cost:
  allocation_rate: 946m
  mark_rate: 633m
  copy_rate: 308m
  pause_ms: 2.419
  region_ms: 0
  marking_cpus: 1
  jitter_percent: 48.2
  object_ns: 0
  card_ns: 0

# Shares are percent of the bytes, and lifetimes are bytes allocated. Sizes are stand-ins, since a
# log does not count objects.
workload:
  phases:
    - name: phase-1
      allocate: 51328k
      collect: global
      populations:
        - {name: temporary, share: 0.05627, size: 128, lifetime: 0}
        - {name: transient, share: 95.42, size: 128, lifetime: {weibull: {scale: 44k, shape: 0.3}}}
        - {name: tenured, share: 0.4577, size: 128, lifetime: {exponential: {mean: 27m}}}
        - {name: resident-until-155776k, share: 4.065, size: 128, lifetime: {until: 155776k}}
    - name: phase-2
      allocate: 24m
      populations:
        - {name: transient, share: 94.8, size: 128, lifetime: {weibull: {scale: 44k, shape: 0.3}}}
        - {name: resident-until-155776k, share: 5.2, size: 128, lifetime: {until: 155776k}}
    - name: phase-3
      allocate: 32m
      populations:
        - {name: temporary, share: 0.0866, size: 128, lifetime: 0}
        - {name: transient, share: 50.35, size: 128, lifetime: {weibull: {scale: 1710k, shape: 0.3}}}
        - {name: tenured, share: 42.74, size: 128, lifetime: {exponential: {mean: 27m}}}
        - {name: resident-until-155776k, share: 6.826, size: 128, lifetime: {until: 155776k}}
    - name: phase-4
      allocate: 92m
      populations:
        - {name: temporary, share: 0.0866, size: 128, lifetime: 0}
        - {name: transient, share: 50.35, size: 128, lifetime: {weibull: {scale: 1710k, shape: 0.3}}}
        - {name: tenured, share: 49.57, size: 128, lifetime: {exponential: {mean: 27m}}}
