package report

import (
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/region/numa"
	"github.com/regionsim/regionsim/sim"
)

func placementLine(stats *sim.NUMAStats) string {
	return "Placement match ratio: " + matchRatios(stats.Placement)
}

func localityLine(stats *sim.NUMAStats) string {
	return "Worker task locality match ratio: " + matchRatios(stats.WorkerLocality)
}

func matchRatios(m numa.Matrix) string {
	spell := func(r numa.HitRate) string { return fmt.Sprintf("%.0f%% %d/%d", r.Percent(), r.Hits, r.Requests) }
	return spell(m.Total()) + perNode(m.Nodes(), func(node numa.Node) string { return spell(m.Row(node)) })
}

// perNode returns " (0: ..., 1: ...)".
func perNode(nodes int, spell func(numa.Node) string) string {
	parts := make([]string, nodes)
	for node := range numa.Node(nodes) {
		parts[node] = fmt.Sprintf("%d: %s", node, spell(node))
	}
	return " (" + strings.Join(parts, ", ") + ")"
}

func matrixLines(m numa.Matrix) []string {
	heading := "Allocated NUMA ids    "
	for node := range m.Nodes() {
		heading += fmt.Sprintf("%8d", node)
	}
	lines := []string{heading + "   Total"}
	title := "Requested NUMA id "
	for _, requested := range matrixRows(m) {
		line := fmt.Sprintf("%18s%3d ", title, requested)
		if requested == numa.Any {
			line = fmt.Sprintf("%18sAny ", title)
		}
		for obtained := range numa.Node(m.Nodes()) {
			line += fmt.Sprintf("%8d", m.Count(requested, obtained))
		}
		lines, title = append(lines, fmt.Sprintf("%s%8d", line, m.Row(requested).Requests)), ""
	}
	return lines
}

// matrixRows returns the requested nodes in HotSpot's order, with "any" last.
func matrixRows(m numa.Matrix) []numa.Node {
	var rows []numa.Node
	for node := range numa.Node(m.Nodes()) {
		rows = append(rows, node)
	}
	return append(rows, numa.Any)
}
