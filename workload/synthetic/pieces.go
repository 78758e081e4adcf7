package synthetic

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/units"
)

// Some lifetimes are not lengths, and lie beyond any clock. One that ends at a moment of the
// workload is untilStart plus that moment.
const (
	forever    units.Bytes = 1 << 61
	untilStart             = forever + 1
	untilPhase units.Bytes = 1 << 62
)

const maxPieces = 4096

// piece is a share of a distribution that has a smooth quantile function. A mixture or a survival
// curve has several.
type piece struct {
	share    float64
	quantile func(p float64) units.Bytes
}

func fixed(share float64, value units.Bytes) piece {
	return piece{share, func(float64) units.Bytes { return value }}
}

// smooth rounds at once, so that the last bits of a float function do not reach the heap.
func smooth(share float64, quantile func(p float64) float64) piece {
	return piece{share, func(p float64) units.Bytes {
		return units.Bytes(math.Round(min(quantile(p), float64(forever))))
	}}
}

// kind returns the key of the one field that is set, or "" if none is.
func (d Distribution) kind(at setting.Key) (string, error) {
	return at.OneOf("distribution", map[string]bool{
		"constant": d.Constant != nil, "uniform": d.Uniform != nil, "exponential": d.Exponential != nil,
		"lognormal": d.LogNormal != nil, "weibull": d.Weibull != nil, "pareto": d.Pareto != nil,
		"mixture": len(d.Mixture) > 0, "survival": len(d.Survival) > 0, "immortal": d.Immortal, "phase": d.Phase,
		"until": d.Until != nil,
	})
}

// pieces checks a distribution and takes it apart. Its shares add up to 1.
func (d Distribution) pieces(at setting.Key, depth int) ([]piece, error) {
	kind, err := d.kind(at)
	var pieces []piece
	switch {
	case err != nil:
	case kind == "":
		err = at.Errorf("needs a value: a size such as 64 or 2m, or a distribution such as {exponential: {mean: 1m}}")
	case d.Min < 0 || d.Max < 0 || d.Max > 0 && d.Max < d.Min:
		err = at.In("max").Errorf("the range from %s to %s is empty", d.Min, d.Max)
	case kind == "mixture":
		pieces, err = mixturePieces(d.Mixture, at.In(kind), depth)
	case kind == "survival":
		pieces, err = survivalPieces(d.Survival, at.In(kind))
	default:
		pieces = make([]piece, 1)
		pieces[0], err = d.onePiece(at.In(kind))
	}
	if err != nil {
		return nil, err
	}
	if d.Min > 0 || d.Max > 0 {
		for i := range pieces {
			pieces[i] = d.clamp(pieces[i])
		}
	}
	return pieces, nil
}

func (d Distribution) clamp(p piece) piece {
	return piece{p.share, func(at float64) units.Bytes {
		value := max(p.quantile(at), min(d.Min, forever))
		if d.Max > 0 && value <= forever {
			return min(value, d.Max, forever)
		}
		return value
	}}
}

func (d Distribution) onePiece(at setting.Key) (piece, error) {
	switch {
	case d.Immortal:
		return fixed(1, forever), nil
	case d.Phase:
		return fixed(1, untilPhase), nil
	case d.Constant != nil && *d.Constant < 0, d.Until != nil && *d.Until < 0:
		return piece{}, at.Errorf("cannot be negative")
	case d.Until != nil:
		return fixed(1, untilStart+min(*d.Until, maxLength)), nil
	case d.Constant != nil:
		return fixed(1, min(*d.Constant, forever)), nil
	case d.Uniform != nil && (d.Uniform.Min < 0 || d.Uniform.Max < d.Uniform.Min):
		return piece{}, at.In("max").Errorf("the range from %s to %s is empty", d.Uniform.Min, d.Uniform.Max)
	case d.Uniform != nil:
		return smooth(1, distuv.Uniform{Min: float64(d.Uniform.Min), Max: float64(d.Uniform.Max)}.Quantile), nil
	case d.Exponential != nil:
		law := distuv.Exponential{Rate: 1 / float64(d.Exponential.Mean)}
		return smooth(1, law.Quantile), at.In("mean").Positive(float64(d.Exponential.Mean))
	case d.LogNormal != nil:
		law := distuv.LogNormal{Mu: math.Log(float64(d.LogNormal.Median)), Sigma: d.LogNormal.Sigma}
		err := cmp.Or(at.In("median").Positive(float64(d.LogNormal.Median)), at.In("sigma").Positive(law.Sigma))
		return smooth(1, law.Quantile), err
	case d.Weibull != nil:
		law := distuv.Weibull{K: d.Weibull.Shape, Lambda: float64(d.Weibull.Scale)}
		return smooth(1, law.Quantile), cmp.Or(at.In("scale").Positive(law.Lambda), at.In("shape").Positive(law.K))
	}
	law := distuv.Pareto{Xm: float64(d.Pareto.Scale), Alpha: d.Pareto.Shape}
	return smooth(1, law.Quantile), cmp.Or(at.In("scale").Positive(law.Xm), at.In("shape").Positive(law.Alpha))
}

func mixturePieces(mixture []Component, at setting.Key, depth int) ([]piece, error) {
	if depth == maxDepth {
		return nil, at.Errorf("mixtures nest deeper than the limit of %d", maxDepth)
	}
	var pieces []piece
	total := 0.0
	for i, component := range mixture {
		parts, err := component.Distribution.pieces(at.Item(i), depth+1)
		if err = cmp.Or(at.Item(i).In("weight").Weight(component.Weight), err); err != nil {
			return nil, err
		}
		for _, part := range parts {
			pieces = append(pieces, piece{part.share * component.Weight, part.quantile})
		}
		if len(pieces) > maxPieces {
			return nil, at.Errorf("has more than the limit of %d parts", maxPieces)
		}
		total += component.Weight
	}
	if total == 0 {
		return nil, at.Item(0).In("weight").Errorf("needs a value above zero in some part, " +
			"as in {weight: 9, exponential: {mean: 1m}}")
	}
	for i := range pieces {
		pieces[i].share /= total
	}
	return pieces, nil
}

func survivalPieces(curve []SurvivalPoint, at setting.Key) ([]piece, error) {
	if len(curve) >= maxPieces {
		return nil, at.Errorf("has more than the limit of %d points", maxPieces-1)
	}
	var pieces []piece
	last := SurvivalPoint{Alive: 1}
	for i, point := range curve {
		if point.Age < last.Age {
			return nil, at.Item(i).In("age").Errorf("%s comes after %s; list the points by age", point.Age, last.Age)
		}
		if !(point.Alive >= 0 && point.Alive <= last.Alive) {
			return nil, at.Item(i).In("alive").Errorf("%v is not from 0 to %v; it is a share, and cannot rise with age",
				point.Alive, last.Alive)
		}
		between := distuv.Uniform{Min: float64(last.Age), Max: float64(point.Age)}
		pieces = append(pieces, smooth(last.Alive-point.Alive, between.Quantile))
		last = point
	}
	return append(pieces, fixed(last.Alive, forever)), nil
}
