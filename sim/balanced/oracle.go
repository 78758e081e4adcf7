package balanced

import "github.com/regionsim/regionsim/collectionset"

// oracleWays are what the oracle rehearses. Choosing nothing is one of them, so it never costs more than
// that. A further way could only lower its cost, and would take the time of one more run.
var oracleWays = []collectionset.Selector{
	collectionset.Oracle{ByRegion: true},
	collectionset.SelectorFunc(abstain),
	collectionset.Oracle{Markup: 1, ByRegion: true},
	collectionset.Oracle{Markup: 1, Within: 4},
}

func abstain(view collectionset.View) []collectionset.Choice {
	view.Because("in its rehearsals of this run, choosing nothing cost the least")
	return nil
}

// oracle is the selector of that name, and a [spec.Hindsight].
type oracle struct{ way int }

func (o *oracle) Ways() int    { return len(oracleWays) }
func (o *oracle) Take(way int) { o.way = way }

func (o *oracle) Select(view collectionset.View) []collectionset.Choice {
	return oracleWays[o.way].Select(view)
}
