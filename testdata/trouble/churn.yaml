description: "testdata/java/Replace.java: one array in twenty replaces one of 60,000 that are kept."
workload:
  phases:
    - allocate: 19378m
      populations:
        - {name: passing, share: 95, size: 1016, lifetime: 1016}
        - {name: kept, share: 5, size: 1016, lifetime: {exponential: {mean: 1163m}}}
