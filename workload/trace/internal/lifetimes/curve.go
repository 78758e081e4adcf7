package lifetimes

import (
	"math"
	"math/bits"

	"github.com/regionsim/regionsim/units"
)

// Ages are counted in bins of half an octave. The first takes all below 2^firstOctave bytes, about
// what one sample stands for, under which the clock is too coarse to tell ages apart.
const (
	firstOctave = 13
	lastOctave  = 44
	ageBins     = 1 + 2*(lastOctave-firstOctave)
)

func binOf(age units.Bytes) int {
	octave := bits.Len64(uint64(age)) - 1
	if octave < firstOctave {
		return 0
	}
	return min(1+2*(octave-firstOctave)+int(age>>(octave-1)&1), ageBins-1)
}

// knots are the ages at which a curve has its points: 0, and then the middle of each bin.
var knots = func() (ages [1 + ageBins]float64) {
	ages[1] = 1 << (firstOctave - 1)
	for bin := 1; bin < ageBins; bin++ {
		ages[1+bin] = math.Ldexp(1.25+0.5*float64((bin-1)%2), firstOctave+(bin-1)/2)
	}
	return ages
}()

// census counts the samples that a checkpoint met at each age, and those of them that were alive.
type census struct{ met, alive [ageBins]int32 }

func (c *census) add(age units.Bytes, alive bool) {
	bin := binOf(age)
	c.met[bin]++
	if alive {
		c.alive[bin]++
	}
}

func (c *census) merge(other *census) {
	for bin := range c.met {
		c.met[bin] += other.met[bin]
		c.alive[bin] += other.alive[bin]
	}
}

// curve is the share of samples that outlive each of the knots. It is straight in between.
type curve [1 + ageBins]float64

// priorWeight is how many samples a guess counts for in each bin. More would blur the difference
// between rare sites, and less would trust a few chance sightings.
const priorWeight = 1

// estimate returns the falling curve that best fits the census, with a guess where that is thin. It
// pools adjacent bins for as long as the later one is the higher, which gives the most likely curve.
func (c *census) estimate(guess *curve) (fitted curve) {
	type pool struct {
		met, alive float64
		bins       int
	}
	pools := make([]pool, 0, ageBins)
	for bin := range c.met {
		p := pool{met: float64(c.met[bin]), alive: float64(c.alive[bin]), bins: 1}
		if guess != nil {
			p.met, p.alive = p.met+priorWeight, p.alive+float64(priorWeight*guess[1+bin])
		}
		for ; len(pools) > 0; pools = pools[:len(pools)-1] {
			last := pools[len(pools)-1]
			if last.met > 0 && p.met > 0 && last.alive/last.met >= p.alive/p.met {
				break
			}
			p = pool{last.met + p.met, last.alive + p.alive, last.bins + p.bins}
		}
		pools = append(pools, p)
	}
	fitted[0] = 1
	knot := 1
	for _, p := range pools {
		for range p.bins {
			fitted[knot] = p.alive / max(p.met, 1)
			knot++
		}
	}
	return fitted
}

// levelledAt returns a curve that falls as this one does, but to another level at the given age.
func (c *curve) levelledAt(age units.Bytes, level float64) (scaled curve) {
	own := c.at(age)
	for knot, share := range c {
		if share > own {
			scaled[knot] = level + (1-level)*(share-own)/(1-own)
		} else {
			scaled[knot] = level
		}
	}
	return scaled
}

// knotBelow returns the last knot that is not above an age.
func knotBelow(age units.Bytes) int {
	knot := binOf(age)
	if float64(age) >= knots[knot+1] {
		knot++
	}
	return min(knot, ageBins-1)
}

func (c *curve) at(age units.Bytes) float64 {
	k := knotBelow(age)
	return c[k] + float64((c[k+1]-c[k])*min(1, (float64(age)-knots[k])/(knots[k+1]-knots[k])))
}

// quantile returns the age by which a share of the deaths between two ages have happened.
func (c *curve) quantile(from, to units.Bytes, share float64) units.Bytes {
	const flat = 1e-9
	high, low := c.at(from), c.at(to)
	if high-low < flat {
		return from + units.Bytes(share*float64(to-from))
	}
	level, k := high-float64(share*(high-low)), knotBelow(from)
	for k < ageBins-1 && c[k+1] >= level {
		k++
	}
	age := knots[k] + float64((knots[k+1]-knots[k])*min(1, (c[k]-level)/max(flat, c[k]-c[k+1])))
	return min(max(units.Bytes(age), from), to)
}
