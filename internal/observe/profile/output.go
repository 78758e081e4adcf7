package profile

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/units"
)

const (
	textWidth = 100
	barWidth  = 30
	// textSamples is the most rows of live sizes in the text.
	textSamples = 16
	// textSites is the most rows of sites in the text.
	textSites = 12
)

// WriteJSON writes the profile as one indented object.
func (p Profile) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(p)
}

// WriteCSV writes a row for each value: its series, the clock, age or size that it belongs to, and itself.
func (p Profile) WriteCSV(w io.Writer) error {
	rows := [][]string{{"series", "at_bytes", "value"}}
	add := func(series string, at units.Bytes, value float64) {
		rows = append(rows, []string{series, strconv.FormatInt(int64(at), 10), strconv.FormatFloat(value, 'f', -1, 64)})
	}
	for _, s := range p.Live {
		add("live_bytes", s.Clock, float64(s.Live))
		add("peak_live_bytes", s.Clock, float64(s.Peak))
	}
	for _, s := range p.Survival {
		add("survival_bytes_share", s.Age, s.Bytes)
		add("survival_objects_share", s.Age, s.Objects)
	}
	for _, s := range p.Sizes {
		add("size_objects", s.MaxSize, float64(s.Objects))
		add("size_bytes", s.MaxSize, float64(s.Bytes))
	}
	for _, s := range p.Sites {
		add("site_bytes "+string(s.Name), 0, float64(s.Bytes))
		add("site_bytes "+string(s.Name), p.LastingAge, float64(s.Lasting))
	}
	if p.Nepotism != nil {
		for _, held := range p.Nepotism.HeldBy {
			add("held_dead_bytes "+string(held.Site), 0, float64(held.Bytes))
		}
	}
	for _, a := range p.pointerAges() {
		add("pointer_holders", a.MaxAge, float64(a.Holders))
		add("pointer_targets", a.MaxAge, float64(a.Targets))
		add("pointer_distances", a.MaxAge, float64(a.Distances))
	}
	slices.SortStableFunc(rows[1:], func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	return csv.NewWriter(w).WriteAll(rows)
}

func (p Profile) pointerAges() []PointerAge {
	if p.Pointers == nil {
		return nil
	}
	return p.Pointers.Ages
}

// WriteText writes the totals, a table for each subject, and the notes.
func (p Profile) WriteText(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintf(&text, "Allocated  %s in %s\n", p.BytesAllocated.Rounded(), prose.Count(p.Allocations, "object"))
	fmt.Fprintf(&text, "Peak live  %s, after %s of allocation\n", p.PeakLive.Rounded(), p.PeakClock.Rounded())
	fmt.Fprintf(&text, "At the end %s in %s\n", p.FinalLive.Rounded(), prose.Count(p.FinalLiveObjects, "object"))
	if p.Allocations > 0 {
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		sections := []func(io.Writer){
			p.writeLive, p.writeSurvival, p.writeSizes, p.writeSites, p.writeNepotism, p.writePointers,
		}
		for _, write := range sections {
			write(table)
		}
		table.Flush()
	}
	for _, note := range p.Notes {
		text.WriteString("\n" + prose.Wrap("", note, textWidth))
	}
	var trimmed strings.Builder
	for line := range strings.Lines(text.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	_, err := io.WriteString(w, trimmed.String())
	return err
}

func bar(share float64) string { return strings.Repeat("#", int(share*barWidth+0.5)) }

func (p Profile) writeLive(w io.Writer) {
	fmt.Fprint(w, "\nLive size\n  allocated\tlive\tmost since the row above\n")
	samples := p.Live[1:]
	for stretch := range slices.Chunk(samples, (len(samples)+textSamples-1)/textSamples) {
		last, peak := stretch[len(stretch)-1], units.Bytes(0)
		for _, s := range stretch {
			peak = max(peak, s.Peak)
		}
		share := float64(peak) / float64(max(1, p.PeakLive))
		fmt.Fprintf(w, "  %s\t%s\t%-9s %s\n", last.Clock.Rounded(), last.Live.Rounded(), peak.Rounded(), bar(share))
	}
}

// SurvivalFromFirstChange leaves out the first ages, as far as the shares stay within 0.5% of their first values.
func (p Profile) SurvivalFromFirstChange() []Survival {
	curve := p.Survival
	for len(curve) > 1 && p.Survival[0].Bytes-curve[1].Bytes < 0.005 && p.Survival[0].Objects-curve[1].Objects < 0.005 {
		curve = curve[1:]
	}
	return curve
}

func (p Profile) writeSurvival(w io.Writer) {
	fmt.Fprint(w, "\nSurvival\n  beyond the age of\tobjects\tbytes\n")
	for _, s := range p.SurvivalFromFirstChange() {
		remark := ""
		if s.Age < p.CheckpointGap {
			remark = " (estimated)"
		}
		fmt.Fprintf(w, "  %s%s\t%s\t%-6s %s\n",
			s.Age.Rounded(), remark, prose.Percent(s.Objects), prose.Percent(s.Bytes), bar(s.Bytes))
	}
}

func (p Profile) writeSizes(w io.Writer) {
	fmt.Fprint(w, "\nSizes\n  up to\tobjects\tbytes\n")
	for _, s := range p.Sizes {
		objects, bytes := float64(s.Objects)/float64(p.Allocations), float64(s.Bytes)/float64(p.BytesAllocated)
		fmt.Fprintf(w, "  %s\t%s\t%-6s %s\n",
			s.MaxSize.Rounded(), prose.Percent(objects), prose.Percent(bytes), bar(bytes))
	}
}

func (p Profile) writeSites(w io.Writer) {
	if len(p.Sites) == 0 {
		return
	}
	var lasting units.Bytes
	for _, s := range p.Sites {
		lasting += s.Lasting
	}
	fmt.Fprintf(w, "\nSites whose objects outlive %s of allocation, and so get promoted\n", p.LastingAge.Rounded())
	fmt.Fprint(w, "  lasting\tof all lasting\tof its own\tsite\n")
	for _, s := range p.Sites[:min(textSites, len(p.Sites))] {
		if s.Lasting > 0 {
			fmt.Fprintf(w, "  %s\t%s\t%s\t%s\n", s.Lasting.Rounded(),
				prose.Percent(float64(s.Lasting)/float64(lasting)),
				prose.Percent(float64(s.Lasting)/float64(s.Bytes)), s.Name)
		}
	}
}

func (p Profile) writePointers(w io.Writer) {
	if p.Nepotism != nil {
		return
	}
	if p.Pointers == nil {
		fmt.Fprint(w, "\nThe workload stores no pointers.\n")
		return
	}
	share := func(stores int64) string { return prose.Percent(float64(stores) / float64(p.Pointers.Stores)) }
	fmt.Fprintf(w, "\nPointers: %s, %s to a younger object and %s to an older one\n",
		prose.Count(p.Pointers.Stores, "store"), share(p.Pointers.ToYounger), share(p.Pointers.ToOlder))
	fmt.Fprint(w, "  age up to\tholders\ttargets\tdifference of the two\n")
	for _, a := range p.Pointers.Ages {
		fmt.Fprintf(w, "  %s\t%s\t%s\t%s\n", a.MaxAge.Rounded(), share(a.Holders), share(a.Targets), share(a.Distances))
	}
}
