package parallel

import (
	"fmt"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/sim/internal/generations"
	"github.com/regionsim/regionsim/units"
)

const (
	// firstSupplement is the percentage added to a step of growth at start-up, so that a generation
	// doubles (YoungGenerationSizeSupplement, TenuredGenerationSizeSupplement).
	firstSupplement = 80
	// youngSupplementDecay and oldSupplementDecay are the pauses after which it halves (the same names,
	// ending in Decay).
	youngSupplementDecay, oldSupplementDecay = 8, 2
)

// wish is a size that the goals move in steps.
type wish struct {
	size units.Bytes
	// incrementPercent is a step of growth, and supplementPercent what start-up still adds to it.
	incrementPercent, supplementPercent units.Bytes
}

func newWish(size units.Bytes, incrementPercent int) wish {
	return wish{size: size, incrementPercent: units.Bytes(incrementPercent), supplementPercent: firstSupplement}
}

func (w *wish) decay(pauses, every int) {
	if pauses%every == 0 {
		w.supplementPercent /= 2
	}
}

// pursueGoals moves a wish for the first goal that is not met, and says why. The goals are short
// pauses, then little time in pauses, then a small heap. Own is the pauses of the wish's generation.
func (p *policy) pursueGoals(w *wish, own *timing, c generations.Collection) (reason string) {
	grain, target := p.bounds.Grain, float64(p.config.PauseTarget)
	decrement := w.size / 100 * w.incrementPercent / units.Bytes(p.config.DecrementDivisor)
	allowed := 1 / float64(1+p.config.GCTimeRatio)
	longest := &p.full
	if p.young.length.Padded() > p.full.length.Padded() {
		longest = &p.young
	}
	switch tooLong := target > 0 && longest.length.Padded() > target; {
	case tooLong && own != longest:
		reason = "the pauses of the other generation are too long, which comes first"
	case tooLong && !own.trend.shrinkingHelps():
		reason = "its pauses are too long, but were no shorter when it was smaller"
	case tooLong:
		w.size -= decrement.AlignDown(grain)
		reason = fmt.Sprintf("its pauses take up to %s, and the goal is %s",
			prose.Duration(units.Millis(own.length.Padded())), prose.Duration(p.config.PauseTarget))
	case min(1, p.young.cost.Mean()+p.full.decayedCost(c.End)) > allowed:
		step := (w.size / 100 * (w.incrementPercent + w.supplementPercent)).AlignUp(grain)
		w.size += units.Bytes(float64(step) * (own.cost.Mean() / p.totalCost()))
		reason = fmt.Sprintf("pauses take more than %s of the time, so each generation grows by its share of them",
			prose.Percent(allowed))
	case p.warm():
		w.size -= units.Bytes(float64(decrement) * float64(w.size) / float64(c.Layout.Eden+p.oldRoom.size))
		reason = fmt.Sprintf("pauses take at most %s of the time, so the heap may be smaller", prose.Percent(allowed))
	default:
		reason = fmt.Sprintf("the goals are met, and nothing shrinks before the scavenges number %d", warmUp)
	}
	w.size = max(grain, w.size.AlignUp(grain))
	return reason
}
