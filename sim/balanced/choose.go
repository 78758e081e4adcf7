package balanced

import (
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/collectionset"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
)

// clauseSeparator joins a selector's reasons into that of one decision.
const clauseSeparator = "; "

// choose returns the nursery, and what the selector adds to it.
func (c *collector) choose(p *sim.Pause) ([]collectionset.Choice, error) {
	report := p.Balanced
	var set []collectionset.Choice
	candidates, leaves := c.candidates[:0], c.leafBytes(c.leafOwners())
	for id, role := range c.regions.InUse() {
		switch {
		case !role.Kind.HoldsObjects() || role.Age == c.config.MaxAge:
		case c.heap.Tracking(id) != heap.Complete:
			report.Uncollectable++
		case role.Age <= c.config.NurseryMaxAge:
			set = append(set, collectionset.Choice{Region: id, Reason: collectionset.ReasonNursery})
		default:
			candidates = append(candidates, collectionset.Candidate{
				Region: id, Context: role.Context, Age: role.Age,
				ObjectBytes: c.used(id), ProjectedLive: c.notes[id].projected,
				SurvivalRate: c.histories[c.group(role)].SurvivalRate,
				LeafBytes:    leaves[id], Untraced: c.notes[id].untraced,
			})
		}
	}
	c.candidates, report.Candidates = candidates, len(candidates)
	if !c.config.DynamicSelection {
		return set, nil
	}
	report.Budget, report.CoreSampleBudget = c.config.Budget.For(len(set)), c.config.CoreSampleBudget.For(len(set))
	var clauses []string
	view := c.view(set, p)
	view.Because = func(clause string) { clauses = append(clauses, clause) }
	chosen := c.config.Selector.Select(view)
	if len(clauses) > 0 {
		reason := strings.Join(clauses, clauseSeparator)
		p.Decide(sim.Decision{Choice: regionCount(decidedSelection, len(chosen)), Reason: reason})
	}
	return append(set, chosen...), c.checkChoices(chosen)
}

// checkChoices holds a selector to the rules, whatever it did to its view.
func (c *collector) checkChoices(chosen []collectionset.Choice) error {
	seen := make(map[region.ID]bool, len(chosen))
	for _, choice := range chosen {
		rule := c.ruleAgainst(choice.Region)
		switch {
		case rule != "":
		case seen[choice.Region]:
			rule = "it had chosen it already, and a region may be chosen only once"
		case choice.Reason == "":
			rule = "it gave no reason, and every choice needs one"
		default:
			seen[choice.Region] = true
			continue
		}
		return &collectionset.ChoiceError{Region: choice.Region, Rule: rule}
	}
	return nil
}

// ruleAgainst says why a region is no candidate, or returns "".
func (c *collector) ruleAgainst(id region.ID) string {
	if id < 0 || int(id) >= c.regions.Len() {
		return fmt.Sprintf("the heap has only regions 0 to %d", c.regions.Len()-1)
	}
	switch role := c.regions.Role(id); {
	case !role.Kind.HoldsObjects():
		return fmt.Sprintf("it is a %v region, and only regions that hold objects can be collected", role.Kind)
	case c.heap.Tracking(id) != heap.Complete:
		return fmt.Sprintf("its remembered set is %v, and only a region with a complete one can be collected",
			c.heap.Tracking(id))
	case role.Age <= c.config.NurseryMaxAge:
		return fmt.Sprintf("at age %d it is in the nursery, which is in the collection set already", role.Age)
	case role.Age == c.config.MaxAge:
		return fmt.Sprintf("it is at the maximum age of %d, where only defragmentation may collect it", role.Age)
	}
	return ""
}
