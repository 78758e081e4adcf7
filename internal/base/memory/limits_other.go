//go:build !linux

package memory

import (
	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/regionsim/regionsim/units"
)

func systemLimits() []limit {
	size, err := memlimit.FromSystem()
	if err != nil {
		return []limit{}
	}
	return []limit{{name: "the machine's memory", size: units.Bytes(size), used: resident}}
}
