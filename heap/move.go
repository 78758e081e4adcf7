package heap

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// Move is the bytes that went from one region to another in a pause. From equals To for objects
// that stayed in their region.
type Move struct {
	From, To region.ID
	Bytes    units.Bytes
}
