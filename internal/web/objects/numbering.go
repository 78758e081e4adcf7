package objects

import "github.com/regionsim/regionsim/heap"

// numbering gives a number to each single object that the program did not name, which it keeps from act to
// act. Only an operation moves an object, so its address after one finds it in the next.
type numbering struct {
	last int64
	at   map[heap.Address]int64
}

func (n *numbering) number(b *builder) {
	after := map[heap.Address]int64{}
	for i := range b.Boxes {
		box := &b.Boxes[i]
		if box.Name != "" || box.Count != 1 {
			continue
		}
		if box.Nth = n.at[b.addressOf(box.At)]; box.Nth == 0 {
			n.last++
			box.Nth = n.last
		}
		if !box.Reclaimed {
			after[b.addressOf(box.finalPlace())] = box.Nth
		}
	}
	n.at = after
}

// forget is for when objects have moved unseen.
func (n *numbering) forget() { n.at = nil }
