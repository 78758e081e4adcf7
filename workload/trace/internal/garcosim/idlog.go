package garcosim

import (
	"sort"

	"github.com/regionsim/regionsim/heap"
)

const pageSize = 4096

type binding struct {
	id  id
	ref heap.Ref
}

// idLog is bindings in order of id. It grows by pages, because the garbage from growing one slice
// would double the memory of a replay.
type idLog struct {
	pages  []*[pageSize]binding
	length int
}

func (l *idLog) at(i int) *binding { return &l.pages[i/pageSize][i%pageSize] }

// add appends a binding, whose id must be the largest so far.
func (l *idLog) add(b binding) {
	if l.length == len(l.pages)*pageSize {
		l.pages = append(l.pages, new([pageSize]binding))
	}
	*l.at(l.length) = b
	l.length++
}

// find returns an id's binding, or nil.
func (l *idLog) find(object id) *binding {
	last := l.length - 1
	if last < 0 || object > l.at(last).id {
		return nil
	}
	// The guess is right for the newest id, and where ids are consecutive from the oldest, as they
	// are among the long-lived objects of start-up.
	i := int(min(uint64(object-l.at(0).id), uint64(last)))
	if l.at(i).id != object {
		i = sort.Search(i, func(i int) bool { return l.at(i).id >= object })
	}
	if l.at(i).id != object {
		return nil
	}
	return l.at(i)
}

// sweep drops the bindings of reclaimed objects.
func (l *idLog) sweep(holds func(heap.Ref) bool) {
	length := l.length
	l.length = 0
	for i := range length {
		if b := *l.at(i); holds(b.ref) {
			l.add(b)
		}
	}
}
