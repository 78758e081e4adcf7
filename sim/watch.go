package sim

import "github.com/regionsim/regionsim/heap"

// Watch has what the collector does to single objects told to the watcher that watch returns. The watcher
// may look at the heap that it is given, but not change it.
func (s *Simulator) Watch(watch func(*heap.Heap) heap.Watcher) { s.vm.heap.Watch(watch(s.vm.heap)) }

// Name says what the program calls an object, for pictures of the heap. It changes no result.
func (s *Simulator) Name(ref heap.Ref, name string) { s.vm.heap.Name(ref, name) }
