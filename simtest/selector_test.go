package simtest_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/simtest"
)

func TestAScoreOfNaNIsAFailure(t *testing.T) {
	report, _ := checkSelector(t, func(view collectionset.View) (choices []collectionset.Choice) {
		for _, c := range view.Candidates {
			choices = append(choices, c.Choose("undefined", math.NaN()))
		}
		return choices
	})
	assert.Contains(t, report, "the collection-set invariant is broken")
	assert.Contains(t, report, `for the reason "undefined" with a score of NaN`)
}

func TestASelectorThatAssumesTheDefaultMaximumAgeIsAFailure(t *testing.T) {
	report, _ := checkSelector(t, func(view collectionset.View) []collectionset.Choice {
		var byAge [25]int
		for _, c := range view.Candidates {
			byAge[c.Age]++
		}
		return nil
	})
	assert.Contains(t, report, "index out of range [25] with length 25")
}

// forecaster chooses by lot, and holds what the view foretold against what the next view says happened.
type forecaster struct {
	foretold map[region.ID]collectionset.Survivors
	// compared counts the regions that it checked, and held those in which dead objects survived.
	compared, held *int
}

func (f *forecaster) Select(view collectionset.View) []collectionset.Choice {
	// Defragmentation adds to the set after the selector has seen it, and so changes what survives.
	defragmented := func(r collectionset.Result) bool { return r.Reason == collectionset.ReasonDefragmentation }
	for _, r := range view.Last {
		if r.Reason != collectionset.ReasonRandom || slices.ContainsFunc(view.Last, defragmented) {
			continue
		}
		*f.compared++
		if s := f.foretold[r.Region]; s.ObjectBytes+s.LeafBytes != r.After {
			panic(fmt.Sprintf("the view foretold %+v, and then told of %+v", s, r))
		}
	}
	choices := collectionset.Random{}.Select(view)
	var chosen []region.ID
	for _, choice := range choices {
		chosen = append(chosen, choice.Region)
	}
	f.foretold = view.TrueSurvivors(chosen)
	for id, s := range f.foretold {
		if s.ObjectBytes > view.TrueLive(id) {
			*f.held++
		}
	}
	return choices
}

func TestTrueSurvivorsAreWhatThePauseKeeps(t *testing.T) {
	var compared, held int
	simtest.Check(t, simtest.Options{
		Selector: func() collectionset.Selector { return &forecaster{compared: &compared, held: &held} },
		Set:      map[string]string{"balanced.budget.regions": "3"}, Cases: 10,
	})
	assert.Greater(t, compared, 50)
	assert.Greater(t, held, 5)
}
