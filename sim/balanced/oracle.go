package balanced

import "github.com/regionsim/regionsim/collectionset"

// oracle is the selector of that name, and a [spec.Hindsight]. It rehearses its ways and takes the cheapest.
type oracle struct {
	ways []collectionset.Selector
	way  int
}

// newOracle has choosing nothing and payback among its ways, so it never costs more than either. A further
// way could only lower its cost, and would take the time of one more run.
func newOracle() collectionset.Selector {
	return &oracle{ways: []collectionset.Selector{
		collectionset.Oracle{},
		collectionset.SelectorFunc(abstain),
		collectionset.Oracle{Markup: 1},
		&collectionset.Payback{},
	}}
}

func abstain(view collectionset.View) []collectionset.Choice {
	view.Because("in its rehearsals of this run, choosing nothing cost the least")
	return nil
}

func (o *oracle) Ways() int    { return len(o.ways) }
func (o *oracle) Take(way int) { o.way = way }

func (o *oracle) Select(view collectionset.View) []collectionset.Choice {
	return o.ways[o.way].Select(view)
}
