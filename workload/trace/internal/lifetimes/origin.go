package lifetimes

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// maxSites is far above the lines that allocate in any program.
const maxSites = 1 << 22

// origin is who made a sample, and where. Recordings have it from version 2 on.
type origin struct {
	site   int32
	thread uint16
}

// siteNames collects the lines "# site N: NAME", which may stand anywhere in a file.
type siteNames map[int32]sim.Site

// add takes a comment's key and value, and ignores any that names no site.
func (names siteNames) add(key, value string) {
	digits, isSite := strings.CutPrefix(key, "site ")
	if !isSite {
		return
	}
	if number, err := strconv.ParseInt(digits, 10, 32); err == nil && len(names) < maxSites {
		names[int32(number)] = sim.Site(strings.Map(printable, value))
	}
}

// printable keeps a name from steering the terminal that shows it.
func printable(r rune) rune {
	if unicode.IsPrint(r) {
		return r
	}
	return '_'
}

// of returns the names of the sites of the rows and the holders, by number. One that has lost its line keeps its
// number.
func (names siteNames) of(origins []origin, pointers *pointerLines) (sites []sim.Site, unnamed int) {
	name := func(site int32) {
		if missing := int(site) + 1 - len(sites); missing > 0 {
			sites = append(sites, make([]sim.Site, missing)...)
		}
		if sites[site] != "" {
			return
		}
		if sites[site] = names[site]; sites[site] == "" {
			sites[site] = sim.Site(fmt.Sprint("site ", site))
			unnamed++
		}
	}
	for _, o := range origins {
		name(o.site)
	}
	if pointers != nil {
		for _, h := range pointers.holders {
			name(h.site)
		}
	}
	return sites, unnamed
}

func (r *Recording) siteOf(cohort int) sim.Site {
	if r.sites == nil {
		return ""
	}
	return r.sites[r.origins[cohort].site]
}

func (r *Recording) siteNumber(cohort int) int32 {
	if r.sites == nil {
		return 0
	}
	return r.origins[cohort].site
}

func (r *Recording) threadOf(cohort int) heap.Thread {
	if r.origins == nil {
		return 0
	}
	return heap.Thread(r.origins[cohort].thread)
}

// sameThread counts the cohorts from the given one on that have its thread, up to a limit.
func (r *Recording) sameThread(from, most int) int {
	if r.origins == nil {
		return most
	}
	n := 1
	for n < most && r.origins[from+n].thread == r.origins[from].thread {
		n++
	}
	return n
}

// BusyThreads returns the fewest threads that allocate nine tenths of the bytes, or 0 if they are not known.
func (r *Recording) BusyThreads() int {
	byThread := map[uint16]units.Bytes{}
	for i, o := range r.origins {
		byThread[o.thread] += r.cohorts[i].Size * units.Bytes(r.cohorts[i].Count)
	}
	left := r.length - r.length/10
	for busy, bytes := range slices.Backward(slices.Sorted(maps.Values(byThread))) {
		if left -= bytes; left <= 0 {
			return len(byThread) - busy
		}
	}
	return 0
}
