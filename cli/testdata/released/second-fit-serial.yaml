# Made by `regionsim fit` from a real Serial log. Ask "what if" with
#   regionsim run FILE --jvm-flags -Xmn64m
version: 1
collector: serial
jdk: 25
jvm_flags: -XX:+UseSerialGC -Xmx32m -Xms32m -Xmn10m -XX:SurvivorRatio=8

# The ages, in bytes allocated, at which the log saw objects survive, and the questions that the
# scenario cannot answer. A run far from those ages warns, and so does one that asks such a question.
fitted:
  logs: ["serial-jdk25.log.gz"]
  min_age: 11961k
  max_age: 35m
  unanswered:
    - about: "pause times"
      because: "its total is +100.4% from that of its own log"
    - about: "another collector"
      because: "its lifetimes and costs were fitted through this one's rules"
      unless: ["collector=serial"]
    - about: "region size, alignment, PLABs or remembered sets"
      because: "its sizes are stand-ins, and it has no pointers"
      unless: ["heap.region_size=0", "heap.object_alignment=8", "heap.survivor_alignment=0"]

# From the log's own times. Rates are bytes a second, for one worker where they mark or copy.
cost:
  allocation_rate: 1018m
  mark_rate: 1446m
  copy_rate: 370m
  pause_ms: 0
  region_ms: 0
  marking_cpus: 1
  jitter_percent: 80
  object_ns: 0
  card_ns: 0

# Shares are percent of the bytes, and lifetimes are bytes allocated. Sizes are stand-ins, since a
# log does not count objects.
workload:
  phases:
    - name: phase-1
      allocate: 51840k
      collect: global
      populations:
        - {name: temporary, share: 0.002243, size: 128, lifetime: 0}
        - {name: transient, share: 87.73, size: 128, lifetime: {weibull: {scale: 739, shape: 0.3}}}
        - {name: tenured, share: 8.235, size: 128, lifetime: {exponential: {mean: 16m}}}
        - {name: resident, share: 4.031, size: 128, lifetime: immortal}
    - name: phase-2
      allocate: 24m
      populations:
        - {name: temporary, share: 0.002243, size: 128, lifetime: 0}
        - {name: transient, share: 87.73, size: 128, lifetime: {weibull: {scale: 739, shape: 0.3}}}
        - {name: tenured, share: 6.441, size: 128, lifetime: {exponential: {mean: 16m}}}
        - {name: resident, share: 4.138, size: 128, lifetime: immortal}
        - {name: resident-until-172672k, share: 1.688, size: 128, lifetime: {until: 172672k}}
    - name: phase-3
      allocate: 32m
      populations:
        - {name: transient, share: 7.009, size: 128, lifetime: {weibull: {scale: 145k, shape: 0.3}}}
        - {name: tenured, share: 90.38, size: 128, lifetime: {exponential: {mean: 16m}}}
        - {name: resident-until-172672k, share: 2.608, size: 128, lifetime: {until: 172672k}}
    - name: phase-4
      allocate: 32m
      populations:
        - {name: transient, share: 7.009, size: 128, lifetime: {weibull: {scale: 145k, shape: 0.3}}}
        - {name: tenured, share: 92.99, size: 128, lifetime: {exponential: {mean: 16m}}}
    - name: phase-5
      allocate: 60m
      populations:
        - {name: transient, share: 7.009, size: 128, lifetime: {weibull: {scale: 145k, shape: 0.3}}}
        - {name: tenured, share: 92.99, size: 128, lifetime: {exponential: {mean: 16m}}}
