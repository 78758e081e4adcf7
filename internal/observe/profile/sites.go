package profile

import (
	"cmp"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// DefaultLastingAge is about the age at which a young generation of 32 MiB promotes what survives.
const DefaultLastingAge = 64 * units.MiB

// Site is what one place in the code allocated.
type Site struct {
	Name    sim.Site    `json:"site"`
	Objects int64       `json:"objects"`
	Bytes   units.Bytes `json:"bytes"`
	// Lasting is the bytes that outlived the profile's LastingAge, or the program.
	Lasting units.Bytes `json:"lasting_bytes"`
}

// siteTable adds up the sites.
type siteTable struct {
	lastingAge units.Bytes
	byName     map[sim.Site]*Site
}

// AllocateAt implements [sim.SiteAllocator].
func (t *tracer) AllocateAt(name sim.Site, thread heap.Thread, c heap.Cohort) error {
	if err := t.AllocateCohorts(thread, []heap.Cohort{c}); err != nil {
		return err
	}
	site := t.sites.byName[name]
	if site == nil {
		site = &Site{Name: name}
		t.sites.byName[name] = site
	}
	bytes := c.Size * units.Bytes(c.Count)
	site.Objects, site.Bytes = site.Objects+c.Count, site.Bytes+bytes
	if c.Death-t.clock() > t.sites.lastingAge {
		site.Lasting += bytes
	}
	return nil
}

// ranked returns the sites with the most lasting bytes first.
func (s siteTable) ranked() []Site {
	sites := make([]Site, 0, len(s.byName))
	for _, site := range s.byName {
		sites = append(sites, *site)
	}
	slices.SortFunc(sites, func(a, b Site) int {
		return cmp.Or(cmp.Compare(b.Lasting, a.Lasting), cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name))
	})
	return sites
}
