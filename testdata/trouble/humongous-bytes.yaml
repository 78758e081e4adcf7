description: "testdata/java/Humongous.java: 100 MiB that then half dies, and 600 arrays of bytes that die at once."
workload:
  script:
    - allocate: {name: table, size: 409616}
    - repeat: {times: 51200, steps: [{allocate: {name: dropped, size: 1k}}, {allocate: {name: kept, size: 1k}}]}
    - collect: global
    - drop: dropped
    - allocate: {name: array, count: 600, size: 2000016, slots: 0, unrooted: true}
