package survivor

import (
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/units"
)

// MaxAge is the oldest that an object gets: its age has four bits (markWord::max_age).
const MaxAge region.Age = 15

// AgeTable is the bytes that one pause copied to survivor space, by their new age.
type AgeTable [MaxAge + 1]units.Bytes

// Threshold returns the next pause's tenuring threshold: the first age at which the survivors,
// youngest first, add up to more than the desired size, and at most limit. A limit above [MaxAge]
// never tenures by age unless the sum says so.
func (t *AgeTable) Threshold(desired units.Bytes, limit region.Age) region.Age {
	var total units.Bytes
	age := region.Age(1)
	for ; age <= MaxAge; age++ {
		if total += t[age]; total > desired {
			break
		}
	}
	return min(age, limit)
}
