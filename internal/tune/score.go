package tune

import "cmp"

// score is how well some settings do in one trial, or in the worst of several. Less is better, and
// an earlier field outweighs all later ones.
type score struct {
	// failed is set if the settings are refused, or the heap runs out.
	failed bool
	// trouble counts the pauses that came of a heap with no room left.
	trouble int
	// miss is the furthest that a goal is missed, as a share of its limit.
	miss float64
	// cost is what is minimised.
	cost float64
}

func (s score) compare(other score) int {
	switch {
	case s.failed && other.failed:
		return 0
	case s.failed:
		return 1
	case other.failed:
		return -1
	}
	return cmp.Or(cmp.Compare(s.trouble, other.trouble), cmp.Compare(s.miss, other.miss), cmp.Compare(s.cost, other.cost))
}

// worst is never better than either score, so the trials so far bound the score of them all.
func (s score) worst(other score) score {
	return score{s.failed || other.failed, max(s.trouble, other.trouble), max(s.miss, other.miss), max(s.cost, other.cost)}
}

// safe reports whether every goal is met, clear of trouble.
func (s score) safe() bool { return !s.failed && s.trouble == 0 && s.miss == 0 }

// rivals reports whether a score meets the goals as well as the best one, for all that the model can
// tell. Goals that the best one meets must be met.
func (s score) rivals(best score) bool {
	if s.failed || s.trouble > best.trouble {
		return false
	}
	return s.miss == 0 || best.miss > 0 && 1+s.miss <= (1+best.miss)*(1+leastGain)
}
