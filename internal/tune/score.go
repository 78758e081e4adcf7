package tune

import "cmp"

// score is how well some settings do in one trial, or in the worst of several. Less is better, and
// an earlier field outweighs all later ones.
type score struct {
	// failed is set if the settings are refused, or the heap runs out.
	failed bool
	// trouble counts the pauses and the stalls that came of a heap with no room left.
	trouble int
	// brief is set if the run ends after too few pauses to show that a goal on time holds.
	brief bool
	// miss is the furthest that a goal is missed, as a share of its limit.
	miss float64
	// cost is what is minimised.
	cost float64
}

func (s score) compare(other score) int {
	if s.failed || other.failed {
		return falseFirst(s.failed, other.failed)
	}
	return cmp.Or(
		cmp.Compare(s.trouble, other.trouble), falseFirst(s.brief, other.brief),
		cmp.Compare(s.miss, other.miss), cmp.Compare(s.cost, other.cost))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// worst is never better than either score, so the trials so far bound the score of them all.
func (s score) worst(other score) score {
	return score{
		failed: s.failed || other.failed, trouble: max(s.trouble, other.trouble), brief: s.brief || other.brief,
		miss: max(s.miss, other.miss), cost: max(s.cost, other.cost),
	}
}

// safe reports whether every goal is met, clear of trouble.
func (s score) safe() bool { return !s.failed && s.trouble == 0 && !s.brief && s.miss == 0 }

// rivals reports whether a score meets the goals as well as the best one, for all that the model can
// tell. Goals that the best one meets must be met.
func (s score) rivals(best score) bool {
	if s.failed || s.trouble > best.trouble || s.brief && !best.brief {
		return false
	}
	return s.miss == 0 || best.miss > 0 && 1+s.miss <= (1+best.miss)*(1+leastGain)
}

// costsLike reports whether the best score gains too little on this one to be worth a flag. Where even
// the best misses a goal, the cost does not count.
func (s score) costsLike(best score) bool { return best.miss > 0 || s.cost <= best.cost*(1+leastGain) }
