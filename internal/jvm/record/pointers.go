package record

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/record/holders"
)

// sameTime is the agent's SAME_TIME, which is 0 for no pointers.
func (o Options) sameTime() holders.Row {
	if !o.Pointers {
		return 0
	}
	return holders.SameTime(o.interval())
}

// walkOptions are what agent/walk.c needs of the collector: that whatever survives goes to the old
// generation, and that a full collection leaves no gap there.
func (o Options) walkOptions() []string {
	if !o.Pointers {
		return nil
	}
	return []string{"-XX:MaxTenuringThreshold=0", "-XX:MarkSweepDeadRatio=0"}
}

// pointers is a graph whose classes have become sites.
type pointers struct {
	holders.Graph
	siteOf map[holders.Class]int
}

func (j *journalReader) readGraph(length int64) error {
	j.piece.Reset()
	if _, err := io.CopyN(&j.piece, j, (length+wordSize-1)/wordSize*wordSize); err != nil {
		return err
	}
	return j.graph.Read(j.piece.Bytes()[:length])
}

// finishGraph gives the recording its pointers. Those of only a part of the run would pass for all there
// were, so it then gets none.
func (j *journalReader) finishGraph(fates []holders.Fate) {
	r := &j.recording
	graph := j.graph.Finish(fates)
	switch {
	case graph.Stopped != "":
		r.PointersLost = graph.Stopped
	case len(graph.Classes) > 0 && len(r.samples) > 0:
		r.pointers = &pointers{graph, r.sitesOfHolders(graph)}
	}
}

// sitesOfHolders names the holders, which are no samples and so have only a class. Where nearly all the
// samples of that class come from one site, it is theirs too. Otherwise the class is a new site.
func (r *Recording) sitesOfHolders(graph holders.Graph) map[holders.Class]int {
	main, siteOf := r.mainSites(), map[holders.Class]int{}
	for _, h := range graph.Holders {
		if _, known := siteOf[h.Class]; known {
			continue
		}
		name := classOfHolder(graph.Classes[h.Class])
		if _, known := main[name]; !known {
			main[name], r.sites = len(r.sites), append(r.sites, name)
		}
		siteOf[h.Class] = main[name]
	}
	return siteOf
}

// mainPercent of a class's samples must come from a site for it to be named.
const mainPercent = 90

// mainSites returns that site for each class that has one.
func (r *Recording) mainSites() map[string]int {
	bySite, byClass := make([]int, len(r.sites)), map[string]int{}
	for _, s := range r.samples {
		bySite[s.site]++
	}
	classOf := func(site int) string {
		class, _, _ := strings.Cut(r.sites[site], " at ")
		return class
	}
	for site, samples := range bySite {
		byClass[classOf(site)] += samples
	}
	main := map[string]int{}
	for site, samples := range bySite {
		if samples > 0 && 100*samples >= mainPercent*byClass[classOf(site)] {
			main[classOf(site)] = site
		}
	}
	return main
}

// classOfHolder spells a class's name as [siteName] does its signature. A hidden class's has its address after a plus.
func classOfHolder(name string) string {
	name, _, _ = strings.Cut(name, "+0x")
	if !strings.HasPrefix(name, "[") {
		name = "L" + name
	}
	return siteName(name)
}

func (p *pointers) write(out *bufio.Writer) {
	for number, h := range p.Holders {
		fmt.Fprintf(out, "# holder %d: %d %d %d", number, h.Born, h.Last, p.siteOf[h.Class])
		for _, target := range h.Holders {
			fmt.Fprintf(out, " h%d", target)
		}
		writeRows(out, h.Rows)
	}
	for _, card := range p.Cards {
		fmt.Fprintf(out, "# card: %d %d", card.Born, p.CardRate)
		writeRows(out, card.Writes)
	}
}

func writeRows(out *bufio.Writer, rows []holders.Row) {
	for _, row := range rows {
		fmt.Fprintf(out, " %d", row)
	}
	fmt.Fprintln(out)
}
