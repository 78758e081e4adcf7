package profile

import (
	"math/bits"

	"github.com/regionsim/regionsim/units"
)

// stepBits gives each doubling of age 16 steps.
const stepBits = 4

// ageTable counts objects by age, in steps that end on every power of two.
type ageTable [classes << stepBits]amount

// stepOf returns the step that an age falls in, and the least age that does.
func stepOf(age units.Bytes) (step int, least units.Bytes) {
	below := uint64(max(1, age) - 1)
	shift := max(0, bits.Len64(below)-stepBits-1)
	return shift<<stepBits + int(below>>shift), units.Bytes(below>>shift<<shift) + 1
}

// add counts a cohort's objects by their ages at a clock, by which all were born.
func (t *ageTable) add(c cohort, clock units.Bytes) {
	for age, left := clock-c.start-c.Size, c.Count; left > 0; {
		step, least := stepOf(age)
		count := int64(1)
		if left > 1 && age > least {
			count = min(left, int64((age-least)/c.Size)+1)
		}
		t[step].add(c.Size, count)
		age, left = age-c.Size*units.Bytes(count), left-count
	}
}

// survival returns the share that outlives each power of two, up to the greatest age that anything
// reached. It is the life-table estimate: an object that is alive at the end counts as a survivor up
// to its age then, and says nothing of greater ages.
func survival(dead, living *ageTable) []Survival {
	var atRisk amount
	for step := range dead {
		atRisk.objects += dead[step].objects + living[step].objects
		atRisk.bytes += dead[step].bytes + living[step].bytes
	}
	curve := []Survival{}
	now := Survival{Age: 1, Bytes: 1, Objects: 1}
	for step := 0; atRisk.objects > 0; step++ {
		died, left := dead[step], living[step]
		now.Objects *= 1 - float64(died.objects)/(float64(atRisk.objects)-float64(left.objects)/2)
		now.Bytes *= 1 - float64(died.bytes)/(float64(atRisk.bytes)-float64(left.bytes)/2)
		atRisk.objects -= died.objects + left.objects
		atRisk.bytes -= died.bytes + left.bytes
		last, _ := stepOf(now.Age)
		if step == last && atRisk.objects > 0 || now.Objects == 0 {
			curve = append(curve, now)
			now.Age *= 2
		}
	}
	return curve
}
