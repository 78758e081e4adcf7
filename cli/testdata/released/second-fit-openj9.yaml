# Made by `regionsim fit` from a real Balanced log. Ask "what if" with
#   regionsim run FILE --jvm-flags -Xmn64m
version: 1
collector: balanced
jvm_flags: -Xgcpolicy:balanced -Xmx128m -Xms128m -Xmn32m -Xgcthreads2 -XXgc:regionSizeWithOverride=128k -XXgc:disableVirtualLargeObjectHeap

# The ages, in bytes allocated, at which the log saw objects survive, and the questions that the
# scenario cannot answer. A run far from those ages warns, and so does one that asks such a question.
fitted:
  logs: ["projected.xml.gz"]
  min_age: 32m
  max_age: 65m
  unanswered:
    - about: "other tenuring settings"
      because: "the log has no age tables, so survival by age is a guess"
      unless: ["balanced.nursery_max_age=1"]
    - about: "another collector"
      because: "its lifetimes and costs were fitted through this one's rules"
      unless: ["collector=balanced"]
    - about: "region size, alignment, PLABs or remembered sets"
      because: "its sizes are stand-ins, and it has no pointers"
      unless: ["heap.region_size=128k", "heap.object_alignment=8", "heap.survivor_alignment=0", "balanced.remembered_set.size=0", "balanced.remembered_set.limit=0", "balanced.remembered_set.stable_regions=true"]

# From the log's own times. Rates are bytes a second, for one worker where they mark or copy.
cost:
  allocation_rate: 253m
  mark_rate: 357m
  copy_rate: 213m
  pause_ms: 6.414
  region_ms: 0
  marking_cpus: 1
  jitter_percent: 28.9
  object_ns: 0
  card_ns: 0

# Shares are percent of the bytes, and lifetimes are bytes allocated. Sizes are stand-ins, since a
# log does not count objects.
workload:
  phases:
    - name: phase-1
      allocate: 96m
      populations:
        - {name: temporary, share: 0.00001147, size: 1k, lifetime: 0}
        - {name: transient, share: 70.13, size: 1k, lifetime: {weibull: {scale: 16, shape: 0.3}}}
        - {name: tenured, share: 21.92, size: 1k, lifetime: {exponential: {mean: 63m}}}
        - {name: resident, share: 6.125, size: 1k, lifetime: immortal}
        - {name: humongous, share: 1.5, size: 256k, lifetime: 0}
        - {name: humongous-resident, share: 0.3237, size: 256k, lifetime: immortal}
    - name: phase-2
      allocate: 64m
      populations:
        - {name: transient, share: 80.45, size: 1k, lifetime: {weibull: {scale: 16, shape: 0.3}}}
        - {name: resident, share: 18.54, size: 1k, lifetime: immortal}
        - {name: humongous, share: 0.006857, size: 256k, lifetime: 0}
        - {name: humongous-resident, share: 1.002, size: 256k, lifetime: immortal}
    - name: phase-3
      allocate: 320m
      populations:
        - {name: transient, share: 93.65, size: 1k, lifetime: {weibull: {scale: 16, shape: 0.3}}}
        - {name: tenured, share: 2.6, size: 1k, lifetime: {exponential: {mean: 63m}}}
        - {name: resident, share: 0.9848, size: 1k, lifetime: immortal}
        - {name: resident-until-800m, share: 1.752, size: 1k, lifetime: {until: 800m}}
        - {name: humongous, share: 0.5864, size: 256k, lifetime: 0}
        - {name: humongous-resident, share: 0.4228, size: 256k, lifetime: immortal}
    - name: phase-4
      allocate: 96m
      populations:
        - {name: temporary, share: 0.0001403, size: 1k, lifetime: 0}
        - {name: transient, share: 66.74, size: 1k, lifetime: {weibull: {scale: 16, shape: 0.3}}}
        - {name: tenured, share: 15.61, size: 1k, lifetime: {exponential: {mean: 63m}}}
        - {name: resident-until-800m, share: 5.143, size: 1k, lifetime: {until: 800m}}
        - {name: humongous, share: 10.13, size: 256k, lifetime: 0}
        - {name: humongous-resident, share: 1.114, size: 256k, lifetime: immortal}
        - {name: humongous-resident-until-984m, share: 1.258, size: 256k, lifetime: {until: 984m}}
    - name: phase-5
      allocate: 160m
      populations:
        - {name: temporary, share: 93.16, size: 1k, lifetime: 0}
        - {name: transient, share: 3.762, size: 1k, lifetime: {weibull: {scale: 301m, shape: 2.44}}}
        - {name: resident-until-800m, share: 2.059, size: 1k, lifetime: {until: 800m}}
        - {name: humongous, share: 1.016, size: 256k, lifetime: 0}
    - name: phase-6
      allocate: 128m
      populations:
        - {name: temporary, share: 68.33, size: 1k, lifetime: 0}
        - {name: transient, share: 14.83, size: 1k, lifetime: {weibull: {scale: 342m, shape: 1.87}}}
        - {name: tenured, share: 12.64, size: 1k, lifetime: {exponential: {mean: 63m}}}
        - {name: humongous, share: 4.202, size: 256k, lifetime: 0}
    - name: phase-7
      allocate: 240m
      populations:
        - {name: temporary, share: 91.49, size: 1k, lifetime: 0}
        - {name: transient, share: 2.492, size: 1k, lifetime: {weibull: {scale: 205m, shape: 3.23}}}
        - {name: resident, share: 6.019, size: 1k, lifetime: immortal}
