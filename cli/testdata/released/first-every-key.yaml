version: 1
collector: balanced
seed: 1
jdk: 17
workers: 2
heap:
  size: 256m
  region_size: 0
  object_alignment: 8
  survivor_alignment: 0
  min_object_size: 16
numa: {nodes: 1, page_size: 4k}
cost:
  allocation_rate: 256m
  mark_rate: 512m
  copy_rate: 1g
  pause_ms: 0.5
  region_ms: 0.01
  object_ns: 60
  card_ns: 100
verify: false
balanced:
  eden_size: 0
  adaptive_eden: false
  min_eden_size: 0
  max_eden_size: 0
  pause_target_ms: 200
  min_gc_percent: 2
  max_gc_percent: 5
  max_age: 24
  nursery_max_age: 1
  dynamic_selection: true
  budget: {percent: 7, regions: 0}
  core_sample_budget: {percent: 3, regions: 0}
  fragmentation_target_percent: 5
  defragment_threshold_percent: 0
  copy_forward: true
  min_plab_size: 0
  max_plab_size: 0
  global_mark:
    ratio_partial: 1
    ratio_mark: 1
    intermission: -1
    increment_ms: 0
    headroom_percent: 2
    headroom: 0
    enabled: true
    concurrent: true
  remembered_set: {size: 0, limit: 0, stable_regions: true}
  selector: rate-of-return
g1:
  young_size: 0
  min_young_size: 0
  max_young_size: 0
  new_ratio: 0
  min_young_percent: 5
  max_young_percent: 60
  reserve_percent: 10
  pause_target_ms: 200
  pause_interval_ms: 0
  confidence_percent: 50
  preventive_gc: true
  survivor_ratio: 8
  target_survivor_percent: 50
  max_tenuring_threshold: 15
  ihop_percent: 45
  adaptive_ihop: true
  ihop_samples: 3
  mixed_live_percent: 85
  heap_waste_percent: 5
  mixed_count_target: 8
  mixed_max_percent: 10
  retain_live_percent: 85
  dead_percent: 5
  eager_reclaim: true
  eager_reclaim_limit: 0
  plab:
    young_size: 4096
    old_size: 1024
    min_size: 2k
    resize: true
    buffer_waste_percent: 10
    target_waste_percent: 10
    last_occupancy_percent: 50
    weight_percent: 75
final_gc: false
census: false
warmup: 0
tgc: {every: 0, last: false}
workload:
  script:
    - allocate: {name: a, count: 100, size: 48}
    - root: a
    - collect: young
