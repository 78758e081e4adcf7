package memory

import (
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/regionsim/regionsim/units"
)

// arenaStep is twice the 64 MiB in which Go reserves address space, since it aligns by reserving double.
const arenaStep = 128 * units.MiB

func systemLimits() []limit {
	found := []limit{}
	if free := procSizes("/proc/meminfo"); free["MemAvailable"] > 0 {
		size := free["MemAvailable"] + free["SwapFree"] + resident()
		found = append(found, limit{name: "the machine's free memory", size: size, used: resident})
	}
	for _, own := range []struct {
		resource    int
		name, field string
	}{
		{syscall.RLIMIT_AS, "the address-space limit (ulimit -v)", "VmSize"},
		{syscall.RLIMIT_DATA, "the data limit (ulimit -d)", "VmData"},
	} {
		var rlimit syscall.Rlimit
		if syscall.Getrlimit(own.resource, &rlimit) == nil && units.Bytes(rlimit.Cur) > 0 { // no limit comes out as -1
			used := func() units.Bytes { return procSizes("/proc/self/status")[own.field] }
			found = append(found, limit{name: own.name, size: units.Bytes(rlimit.Cur), used: used, step: arenaStep})
		}
	}
	return found
}

// procSizes returns the sizes in a file of lines such as "VmSize: 1024 kB". One that cannot be read has none.
func procSizes(path string) map[string]units.Bytes {
	text, _ := os.ReadFile(path)
	sizes := map[string]units.Bytes{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[2] == "kB" {
			size, _ := strconv.ParseInt(fields[1], 10, 64)
			sizes[strings.TrimSuffix(fields[0], ":")] = units.Bytes(size) * units.KiB
		}
	}
	return sizes
}
