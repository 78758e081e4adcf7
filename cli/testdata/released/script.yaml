# Format version 1. This file must always open and mean the same: never edit it.
version: 1
description: Every kind of value that version 1 has.
collector: g1
seed: 7
jdk: 25
jvm_flags: -XX:+UseG1GC -Xmx2g -Xmn8m -XX:ParallelGCThreads=1
heap: {size: 64 MiB, region_size: 1m}
numa: {nodes: 2}
cost: {allocation_rate: 1.5g, pause_ms: 0.25}
balanced:
  selector: oldest-first
  budget: {percent: 12.5}
g1:
  max_tenuring_threshold: 1
  plab: {young_size: 2048, resize: false}
verify: true
final_gc: true
warmup: 1048576
tgc: {tables: none}
workload:
  script:
    - allocate: {name: table, size: 48, slots: 8}
    - allocate: {name: chunks, count: 1000, size: 120}
    - store: {holder: table, slot: 0, value: chunks.0}
    - collect: young
    - drop: chunks
