# Made by `regionsim fit` from a real Parallel log. Ask "what if" with
#   regionsim run FILE --jvm-flags -Xmn64m
#
# The real heap could change size. The simulated one cannot, and has the most that was committed.
#
# The young size is fixed at its mean, 101 MiB, because letting Parallel choose it gave the wrong
# number of pauses.
version: 1
collector: parallel
jdk: 17
jvm_flags: -XX:+UseParallelGC -Xmx272m -Xms272m -Xmn101m -XX:SurvivorRatio=1 -XX:ParallelGCThreads=2 -XX:-UseAdaptiveSizePolicy

# The ages, in bytes allocated, at which the log saw objects survive, and the questions that the
# scenario cannot answer. A run far from those ages warns, and so does one that asks such a question.
fitted:
  logs: ["fitheap-a.log"]
  min_age: 42m
  max_age: 42m
  unanswered:
    - about: "the number of pauses, their times and what they copy"
      because: "it has 44 young pauses, and its own log 36"

# From the log's own times. Rates are bytes a second, for one worker where they mark or copy.
cost:
  allocation_rate: 3373m
  mark_rate: 1671m
  copy_rate: 471m
  pause_ms: 0
  region_ms: 0
  marking_cpus: 1
  jitter_percent: 15.7
  object_ns: 0
  card_ns: 0

# Shares are percent of the bytes, and lifetimes are bytes allocated. Sizes are stand-ins, since a
# log does not count objects.
workload:
  phases:
    - name: phase-1
      allocate: 64m
      populations:
        - {name: transient, share: 87.3, size: 1k, lifetime: {weibull: {scale: 16, shape: 0.3}}}
        - {name: resident, share: 12.7, size: 1k, lifetime: immortal}
    - name: phase-2
      allocate: 128m
      populations:
        - {name: transient, share: 93.43, size: 1k, lifetime: {weibull: {scale: 16, shape: 0.3}}}
        - {name: resident, share: 6.568, size: 1k, lifetime: immortal}
    - name: phase-3
      allocate: 250m
      populations:
        - {name: transient, share: 95.45, size: 1k, lifetime: {weibull: {scale: 16, shape: 0.3}}}
        - {name: resident, share: 4.549, size: 1k, lifetime: immortal}
    - name: phase-4
      allocate: 87m
      populations:
        - {name: transient, share: 94.39, size: 1k, lifetime: {weibull: {scale: 16, shape: 0.3}}}
        - {name: resident, share: 5.607, size: 1k, lifetime: immortal}
    - name: phase-5
      allocate: 203m
      populations:
        - {name: transient, share: 93.43, size: 1k, lifetime: {weibull: {scale: 16, shape: 0.3}}}
        - {name: resident, share: 4.916, size: 1k, lifetime: immortal}
        - {name: resident-until-1153280k, share: 1.65, size: 1k, lifetime: {until: 1153280k}}
    - name: phase-6
      allocate: 807424k
      populations:
        - {name: temporary, share: 0.007591, size: 1k, lifetime: 0}
        - {name: transient, share: 96.82, size: 1k, lifetime: {weibull: {scale: 16, shape: 0.3}}}
        - {name: tenured, share: 3.17, size: 1k, lifetime: {exponential: {mean: 138m}}}
