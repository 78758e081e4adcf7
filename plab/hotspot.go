package plab

import "github.com/regionsim/regionsim/units"

// Machine is what HotSpot's sizing rules depend on besides their flags.
type Machine struct {
	// JDK picks the refill rule: 25 looks at the space left, earlier ones at the object.
	// From 21 on, buffers double after many refills.
	JDK                            int
	Workers                        int
	RegionSize                     units.Bytes
	ObjectAlignment, MinObjectSize units.Bytes
}

// Reserve returns the end of each buffer that objects may not use (PLAB::AlignmentReserve): room
// for a filler, unless every possible gap is large enough for one.
func (m Machine) Reserve() units.Bytes {
	if m.MinObjectSize <= m.ObjectAlignment {
		return 0
	}
	return m.MinObjectSize
}

// Sizer chooses the size of G1's buffers for one destination, from pause to pause.
type Sizer struct {
	config   Config
	machine  Machine
	first    units.Words // the flag
	min, max units.Words
	net      units.Words // for all workers together
	average  float32
	samples  int
}

// NewSizer returns a sizer that starts from the given YoungSize or OldSize.
func NewSizer(config Config, machine Machine, first units.Words) *Sizer {
	machine.Workers, machine.ObjectAlignment = max(1, machine.Workers), max(units.Word, machine.ObjectAlignment)
	// No JVM has regions small enough for the minimum to need shrinking.
	least := min(config.MinSize, machine.RegionSize/8).AlignUp(machine.ObjectAlignment) + machine.Reserve()
	return &Sizer{
		config: config, machine: machine, first: first,
		min: least.Words(), max: (machine.RegionSize / 2).Words(),
		net: first * units.Words(machine.Workers),
	}
}

// SetWorkers says how many workers share the buffers from the next pause on.
func (s *Sizer) SetWorkers(workers int) { s.machine.Workers = max(1, workers) }

// Size returns each worker's first buffer in the next pause.
func (s *Sizer) Size() units.Bytes {
	size := s.first
	if s.config.Resize {
		size = max(s.min, s.net/units.Words(s.machine.Workers))
	}
	return min(size, s.max).Bytes().AlignUp(s.machine.ObjectAlignment)
}

// Record learns from a pause (ResizePLAB), and returns its account with the three sizes filled in.
// Direct allocations teach it nothing, which is how a buffer gets stuck at its minimum.
func (s *Sizer) Record(stats Stats) Stats {
	stats.Size = s.Size()
	if !s.config.Resize {
		return stats
	}
	used := max(0, stats.Used-stats.RegionEndWaste).Words()
	calculated := units.Words(float64(used*units.Words(s.config.TargetWastePercent)) / s.lastBufferWaste())

	// HotSpot's AdaptiveWeightedAverage rounds to float32 at every step.
	s.samples++
	weight := float32(max(s.config.WeightPercent, 100/s.samples))
	s.average = float32(float32((100-weight)*s.average)/100) + float32(float32(weight*float32(calculated))/100)
	s.net = max(s.min, units.Words(s.average))
	stats.Calculated, stats.Actual = calculated.Bytes(), s.net.Bytes()
	return stats
}

// lastBufferWaste is the percentage of a worker's last buffer that sizing expects to be left. Before
// JDK 25 it is taken to be the part that is filled.
func (s *Sizer) lastBufferWaste() float64 {
	if s.machine.JDK >= 25 {
		return 100 - s.config.LastOccupancyPercent
	}
	return s.config.LastOccupancyPercent
}

// Rule returns the refill rule for the next pause.
func (s *Sizer) Rule() Rule {
	if s.machine.JDK >= 21 {
		return s.boostingRule()
	}
	size, reserve := s.Size(), s.machine.Reserve()
	return func(miss Miss) units.Bytes {
		if need := miss.Size + reserve; need <= size && s.mayWaste(need, size) {
			return size
		}
		return 0
	}
}

func (s *Sizer) mayWaste(waste, size units.Bytes) bool {
	return waste*100 < size*units.Bytes(s.config.BufferWastePercent)
}

// boostingRule doubles a worker's buffer when it has needed more refills than sizing allowed for.
func (s *Sizer) boostingRule() Rule {
	type worker struct {
		size      units.Bytes
		untilNext int
	}
	tolerated := int(1.5 * max(1, s.lastBufferWaste()/float64(s.config.TargetWastePercent)))
	workers := make([]worker, s.machine.Workers)
	for i := range workers {
		workers[i] = worker{s.Size(), tolerated + 1}
	}
	return func(miss Miss) units.Bytes {
		if uint(miss.Worker) >= uint(len(workers)) {
			return 0
		}
		w := &workers[miss.Worker]
		next := worker{w.size, w.untilNext - 1}
		if s.config.Resize && w.untilNext == 0 {
			next = worker{min(2*w.size, s.max.Bytes()), tolerated}
		}
		need := miss.Size + s.machine.Reserve()
		waste := need
		if s.machine.JDK >= 25 {
			waste = miss.Left
		}
		if need > next.size || !s.mayWaste(waste, w.size) {
			return 0
		}
		*w = next
		return w.size
	}
}
