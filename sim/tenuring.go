package sim

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Tenuring is how a pause divided its young survivors between survivor space and the old
// generation, under any collector that counts its objects' ages.
type Tenuring struct {
	// Threshold is the age at which the pause promoted, and MaxThreshold the most that it may be.
	Threshold, MaxThreshold region.Age
	// SurvivorSpace is the most that the pause could fill, and DesiredSize the part of it that the
	// threshold aims to fill.
	SurvivorSpace, DesiredSize units.Bytes
	// AgeTable is the bytes copied to survivor space, indexed by their new age.
	AgeTable []units.Bytes
	// Overflow is the bytes promoted early because survivor space was full.
	Overflow units.Bytes
}
