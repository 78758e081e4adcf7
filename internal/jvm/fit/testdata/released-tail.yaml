# Made by `regionsim fit` from a real G1 log. Ask "what if" with
#   regionsim run FILE --jvm-flags -Xmn64m
version: 1
collector: g1
jdk: 17
jvm_flags: -XX:+UseG1GC -Xmx512m -Xms512m -Xmn64m -XX:G1HeapRegionSize=1m -XX:ParallelGCThreads=4

# The ages, in bytes allocated, at which the log saw objects survive, and the questions that the
# scenario cannot answer. A run far from those ages warns, and so does one that asks such a question.
fitted:
  logs: ["tail.log.gz"]
  min_age: 63m
  max_age: 63m
  unanswered:
    - about: "a smaller heap, and when it runs out"
      because: "the log does not show old objects dying, so the live set is a guess"
      heap_below: 512m
    - about: "how often old objects are collected"
      because: "the log has no such collection"
      unless: ["heap.size=512m"]
    - about: "other tenuring settings"
      because: "the log has no age tables, so survival by age is a guess"
      unless: ["g1.survivor_ratio=8", "g1.target_survivor_percent=50", "g1.max_tenuring_threshold=15"]
    - about: "another collector"
      because: "its lifetimes and costs were fitted through this one's rules"
      unless: ["collector=g1"]
    - about: "region size, alignment, PLABs or remembered sets"
      because: "its sizes are stand-ins, and it has no pointers"
      unless: ["heap.region_size=1m", "heap.object_alignment=8", "heap.survivor_alignment=0", "g1.plab.young_size=4096", "g1.plab.old_size=1024", "g1.plab.min_size=2k", "g1.plab.resize=true", "g1.plab.buffer_waste_percent=10", "g1.plab.target_waste_percent=10", "g1.plab.last_occupancy_percent=50", "g1.plab.weight_percent=75"]

# From the log's own times. Rates are bytes a second, for one worker where they mark or copy.
cost:
  allocation_rate: 31m
  mark_rate: 166m
  copy_rate: 111m
  pause_ms: 0.5
  region_ms: 0
  marking_cpus: 0.5
  jitter_percent: 100
  object_ns: 0
  card_ns: 0

# Shares are percent of the bytes, and lifetimes are bytes allocated. Sizes are stand-ins, since a
# log does not count objects.
workload:
  phases:
    - name: phase-1
      allocate: 3757m
      populations:
        - {name: transient, share: 99.87, size: 2k, lifetime: {weibull: {scale: 112k, shape: 0.3}}}
        - {name: resident, share: 0.134, size: 2k, lifetime: immortal}
