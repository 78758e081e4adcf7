version: 1
description: "The H2 database, recorded on a real JVM: 1.5 GiB allocated, 30 MiB live at the peak."

# The sizes are left to the collector, or to --jvm-flags. Balanced cuts the default heap of 256m into
# 512 regions of 512k, 128 of them eden, which gives its selector a budget of 8 or more.
collector: balanced

workload:
  trace: builtin:h2 # or the path of a recording of your own, relative to this file
