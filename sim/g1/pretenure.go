package g1

import (
	"fmt"
	"regexp"

	spec "github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/sim"
)

// pretenurer is G1 with a [PretenuringPolicy], which no JVM's has.
type pretenurer struct {
	*collector
	verdicts map[sim.Site]verdict
	chosen   bool // some site has been
}

// verdict is a policy's answer for one site, and the number of the pause until which it holds.
type verdict struct {
	old   bool
	until int
}

// AllocateAt implements [sim.SiteAllocator]. What finds no room in the old generation goes to eden.
func (p *pretenurer) AllocateAt(site sim.Site, thread heap.Thread, cohort heap.Cohort) error {
	old, err := p.Pretenures(site)
	if err != nil {
		return err
	}
	for old && cohort.Count > 0 && cohort.Size > 0 && cohort.Size <= p.regions.Size()/2 {
		placed := p.heap.Pretenure(p.tenurer.PromotionRegion(), thread, cohort)
		cohort.Count -= placed
		old = cohort.Count > 0 && p.openOldRegion()
	}
	return p.heap.AllocateCohorts(thread, []heap.Cohort{cohort})
}

// openOldRegion leaves the reserve to the survivors of the next pause.
func (p *pretenurer) openOldRegion() bool {
	if p.free()+p.uncommitted() <= p.young.reserve {
		return false
	}
	id, ok := p.regions.Take(region.Request{Role: region.Role{Kind: region.Old}, Node: numa.Any, Grow: true})
	if ok {
		p.tenurer.ContinueIn(id)
		p.ihop.pretenured += p.regions.Size()
	}
	return ok
}

// Pretenures asks the policy once between two pauses, and records an answer that has changed.
func (p *pretenurer) Pretenures(site sim.Site) (old bool, err error) {
	last, asked := p.verdicts[site]
	if asked && last.until == p.pauses {
		return last.old, nil
	}
	if err := p.consultFirst(); err != nil {
		return false, err
	}
	d := p.config.PretenuringPolicy.Pretenure(PretenuringView{HeapView: p.heapView(), Site: site})
	p.verdicts[site], p.chosen = verdict{d.Old, p.pauses}, p.chosen || d.Old
	if d.Old == last.old {
		return d.Old, nil
	}
	choice, remark := sim.Quantity{Name: decidedPretenured, Value: 1}, fmt.Sprintf("%s now goes to old regions", site)
	if !d.Old {
		choice.Name, remark = decidedUnpretenured, fmt.Sprintf("%s now goes to eden", site)
	}
	return d.Old, p.record(pretenuringKey, choice, d.Why, remark)
}

// Warnings says so if the policy has had no effect.
func (p *pretenurer) Warnings() []string {
	warnings := p.collector.Warnings()
	switch {
	case len(p.verdicts) == 0:
		return append(warnings, "g1.pretenuring_policy had no effect: the workload names no allocation sites; "+
			"a new recording from regionsim record does")
	case !p.chosen:
		return append(warnings, "g1.pretenuring_policy had no effect: it chose none of the workload's sites, "+
			"which regionsim profile lists")
	}
	return warnings
}

// sitesConfig has the settings of the built-in policy, which pretenures the sites that a profile has shown.
type sitesConfig struct {
	Match string `yaml:"match"`
}

type matchingSites struct{ pattern *regexp.Regexp }

func (m matchingSites) Pretenure(view PretenuringView) PretenuringDecision {
	old := m.pattern.String() != "" && m.pattern.MatchString(string(view.Site))
	return PretenuringDecision{Old: old, Why: Why{Reason: "it matches g1.sites.match"}}
}

func sitesPolicy() spec.Policy {
	policy := spec.DefinePolicy("sites", func() sitesConfig { return sitesConfig{} },
		func(_ sim.Config, config sitesConfig) (PretenuringPolicy, error) {
			pattern, err := regexp.Compile(config.Match)
			if err != nil {
				return nil, &sim.SettingError{Key: "g1.sites.match", Problem: err.Error()}
			}
			return matchingSites{pattern}, nil
		})
	policy.Settings = []spec.Setting{{
		Key: "match",
		Help: "A regular expression. The pretenuring policy `sites` allocates in old regions at every site " +
			"whose name has a match.",
	}}
	return policy
}
