package numa

import "slices"

// Matrix counts requests by the node asked for and the node obtained (G1NUMAStats). It has one
// row more than columns, for requests that named [Any]; those never count as hits.
type Matrix struct {
	nodes int
	cells []int64
}

// NewMatrix returns an empty matrix for the given number of nodes.
func NewMatrix(nodes int) Matrix {
	nodes = min(max(1, nodes), MaxNodes)
	return Matrix{nodes: nodes, cells: make([]int64, (nodes+1)*nodes)}
}

// Nodes returns the number of columns.
func (m Matrix) Nodes() int { return m.nodes }

// Add counts one request. A node outside the matrix is ignored.
func (m Matrix) Add(requested, obtained Node) {
	if i, ok := m.index(requested, obtained); ok {
		m.cells[i]++
	}
}

// Count returns one cell.
func (m Matrix) Count(requested, obtained Node) int64 {
	if i, ok := m.index(requested, obtained); ok {
		return m.cells[i]
	}
	return 0
}

// Row returns the hits and requests of one requested node, or of [Any].
func (m Matrix) Row(requested Node) HitRate {
	rate := HitRate{Hits: m.Count(requested, requested)}
	for obtained := range Node(m.nodes) {
		rate.Requests += m.Count(requested, obtained)
	}
	return rate
}

// Total returns the hits and requests of the whole matrix.
func (m Matrix) Total() HitRate {
	var total HitRate
	for requested := Any; requested < Node(m.nodes); requested++ {
		row := m.Row(requested)
		total.Hits += row.Hits
		total.Requests += row.Requests
	}
	return total
}

// Clone returns a copy that later requests do not change.
func (m Matrix) Clone() Matrix { return Matrix{m.nodes, slices.Clone(m.cells)} }

func (m Matrix) index(requested, obtained Node) (int, bool) {
	ok := requested >= Any && int(requested) < m.nodes && obtained >= 0 && int(obtained) < m.nodes
	return int(requested-Any)*m.nodes + int(obtained), ok
}

// HitRate is how many requests got the node they asked for.
type HitRate struct{ Hits, Requests int64 }

// Percent returns the rate from 0 to 100, and 0 when there were no requests.
func (r HitRate) Percent() float64 {
	if r.Requests == 0 {
		return 0
	}
	return float64(r.Hits) / float64(r.Requests) * 100
}
