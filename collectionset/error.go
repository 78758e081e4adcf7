package collectionset

import (
	"fmt"

	"github.com/regionsim/regionsim/region"
)

// ChoiceError reports that a selector returned a region that it may not choose. The pause stops
// before it moves anything.
type ChoiceError struct {
	Region region.ID
	// Rule says why the region is no candidate.
	Rule string
}

func (e *ChoiceError) Error() string {
	return fmt.Sprintf("the selector chose region %d, but %s", e.Region, e.Rule)
}
