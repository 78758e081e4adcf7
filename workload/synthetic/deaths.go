package synthetic

import (
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/units"
)

// root is a thread's hold on an object.
type root struct {
	thread heap.Thread
	ref    heap.Ref
}

type death struct {
	at units.Bytes
	root
}

// deaths is a binary heap with the earliest on top. container/heap would allocate for each one.
type deaths []death

func (d deaths) next() units.Bytes {
	if len(d) == 0 {
		return heap.Never
	}
	return d[0].at
}

func (d deaths) due(clock units.Bytes) bool { return d.next() <= clock }

func (d *deaths) push(next death) {
	*d = append(*d, next)
	for h, i := *d, len(*d)-1; i > 0 && h[i].at < h[(i-1)/2].at; i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}

func (d *deaths) pop() death {
	h := *d
	first := h[0]
	h[0], h = h[len(h)-1], h[:len(h)-1]
	for i, child := 0, 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && h[child+1].at < h[child].at {
			child++
		}
		if h[i].at <= h[child].at {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	*d = h
	return first
}
