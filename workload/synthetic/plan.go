package synthetic

import (
	"cmp"
	"math"
	"slices"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload"
)

// Limits on a description.
const (
	maxPopulations = 4096
	maxDepth       = 16 // of phases within phases, and mixtures within mixtures
	maxTreeDepth   = 64
	maxRepeat      = 1_000_000_000
	maxCount       = 1_000_000_000_000
	maxLength      = 1 << 56 // bytes in all: 64 PiB
	maxSize        = units.TiB
)

const defaultTurn = 4 * units.KiB

// phase is a [Phase] that has been checked.
type phase struct {
	repeat  int
	threads int
	bytes   units.Bytes
	collect sim.Scope
	// counted are allocated first, and then shared until the phase has its bytes.
	counted, shared []*population
	phases          []phase
	// length is about how many bytes all repetitions allocate.
	length float64
}

// population is a [Population] that has been checked.
type population struct {
	index          int // among all; it picks the population's stream of random numbers
	name           string
	share          float64 // of 1
	count          int64
	thread         heap.Thread // negative for any
	size, lifetime law
	shape          shape // nil for plain objects
}

// New checks a description and returns the workload for one run. Its random numbers come from the
// simulator's seed. The error is a [*sim.SettingError] whose key starts below the workload block.
func New(d Description) (workload.Workload, error) {
	if len(d.Phases) == 0 {
		return nil, setting.Key("phases").Errorf("a synthetic workload needs at least one phase")
	}
	p := &planner{shapes: map[string]shape{}}
	whole, err := p.phase(Phase{Repeat: d.Repeat, Threads: d.Threads, Phases: d.Phases}, "", 1, 0)
	if err = cmp.Or(setting.Key("turn").Within(int64(d.Turn), 0, int64(maxSize)), err); err != nil {
		return nil, err
	}
	return &program{whole: whole, turn: cmp.Or(d.Turn, defaultTurn), populations: p.populations}, nil
}

type planner struct {
	populations int
	shapes      map[string]shape // by population name
}

func (p *planner) phase(d Phase, at setting.Key, threads, depth int) (phase, error) {
	scope, err := setting.Word(at.In("collect"),
		"a collection", d.Collect, sim.CollectYoung, sim.CollectGlobal, sim.CollectConcurrent)
	ph := phase{repeat: setting.Or(d.Repeat, 1), threads: cmp.Or(d.Threads, threads), bytes: d.Allocate, collect: scope}
	err = cmp.Or(err,
		at.In("repeat").Within(int64(ph.repeat), 0, maxRepeat),
		at.In("threads").Within(int64(ph.threads), 1, heap.MaxThreads),
		at.In("allocate").Within(int64(ph.bytes), 0, maxLength))
	switch {
	case err != nil:
	case len(d.Phases) == 0:
		err = p.populate(&ph, d.Populations, at)
	case len(d.Populations) > 0 || d.Allocate > 0:
		err = at.Errorf("a phase that groups other phases cannot allocate; " +
			"move allocate and populations into one of them")
	case depth == maxDepth:
		err = at.Errorf("phases nest deeper than the limit of %d", maxDepth)
	}
	for i := 0; err == nil && i < len(d.Phases); i++ {
		var inner phase
		inner, err = p.phase(d.Phases[i], at.In("phases").Item(i), ph.threads, depth+1)
		ph.phases, ph.length = append(ph.phases, inner), ph.length+inner.length
	}
	if ph.length *= float64(ph.repeat); err == nil && ph.length > maxLength {
		err = cmp.Or(at, "phases").Errorf("allocates more than the limit of %s in all",
			units.Bytes(maxLength).Rounded())
	}
	return ph, err
}

func (p *planner) populate(ph *phase, populations []Population, at setting.Key) error {
	shares := 0.0
	for i, d := range populations {
		pop, err := p.population(d, at.In("populations").Item(i), ph.bytes > 0)
		switch {
		case err != nil:
			return err
		case d.Count != nil:
			ph.counted = append(ph.counted, pop)
			ph.length += float64(pop.count) * pop.size.roughMean() * objectsPerCount(pop.shape)
		case ph.bytes == 0:
			return at.Errorf("needs a length, such as allocate: 256m, unless every population has a count")
		case pop.share > 0:
			ph.shared, shares = append(ph.shared, pop), shares+pop.share
		}
	}
	for _, pop := range ph.shared {
		pop.share /= shares
	}
	ph.length = max(ph.length, float64(ph.bytes))
	switch {
	case ph.bytes > 0 && shares == 0:
		return at.In("allocate").Errorf("no population has a share of these bytes; " +
			"add one without a count, or leave allocate out")
	case len(populations) == 0 && ph.collect == "":
		return at.Errorf("the phase does nothing; give it populations")
	}
	return nil
}

func (p *planner) population(d Population, at setting.Key, phaseHasLength bool) (*population, error) {
	pop := &population{
		index: p.populations, name: d.Name,
		share: setting.Or(d.Share, 1), count: setting.Or(d.Count, 0), thread: setting.Or(d.Thread, -1),
	}
	if p.populations++; p.populations > maxPopulations {
		return nil, at.Errorf("there are more than the limit of %d populations", maxPopulations)
	}
	if d.Share != nil && d.Count != nil {
		return nil, at.Errorf("has both share and count; keep one")
	}
	var shapeErr, sizeErr, lifetimeErr error
	pop.shape, shapeErr = p.shape(d, at)
	pop.size, sizeErr = sizeLaw(d.Size, at.In("size"))
	pop.lifetime, lifetimeErr = lifetimeLaw(d, at.In("lifetime"), phaseHasLength)
	return pop, cmp.Or(shapeErr, sizeErr, lifetimeErr,
		at.In("share").Weight(pop.share), at.In("count").Within(pop.count, 0, maxCount),
		at.In("thread").Index(int(setting.Or(d.Thread, 0)), heap.MaxThreads))
}

func sizeLaw(d Distribution, at setting.Key) (law, error) {
	pieces, err := d.pieces(at, 0)
	if err != nil {
		return law{}, err
	}
	l := newLaw(pieces)
	for i, p := range l.pieces {
		switch median := p.quantile(0.5); {
		case median >= forever:
			return l,
				at.Errorf("immortal, phase, until and a survival curve that stays above zero are lifetimes, not sizes")
		case median == 0 || median > maxSize:
			return l, at.Errorf("a size must be from 1 byte to %s", maxSize.Rounded())
		}
		l.pieces[i] = Distribution{Min: 1, Max: maxSize}.clamp(p)
	}
	return l, nil
}

func lifetimeLaw(d Population, at setting.Key, phaseHasLength bool) (law, error) {
	if kind, err := d.Lifetime.kind(at); err == nil && kind == "" && (d.Queue != nil || d.Cache != nil) {
		d.Lifetime.Immortal = true
	}
	pieces, err := d.Lifetime.pieces(at, 0)
	if !phaseHasLength && slices.ContainsFunc(pieces, func(p piece) bool { return p.quantile(0.5) == untilPhase }) {
		err = at.Errorf("to end with the phase, it needs a phase with a length, such as allocate: 256m")
	}
	return newLaw(pieces), err
}

func (p *planner) shape(d Population, at setting.Key) (shape, error) {
	kind, err := at.OneOf("shape", map[string]bool{
		"list": d.List != nil, "tree": d.Tree != nil, "array": d.Array != nil,
		"queue": d.Queue != nil, "cache": d.Cache != nil, "popular": d.Popular != nil,
	})
	if kind == "" {
		return nil, err
	}
	var s shape
	switch at := at.In(kind); {
	case d.List != nil:
		s, err = *d.List, at.In("length").Within(d.List.Length, 1, heap.MaxObjects)
	case d.Array != nil:
		s, err = *d.Array, at.In("length").Within(int64(d.Array.Length), 1, heap.MaxSlots)
	case d.Tree != nil:
		s, err = checkTree(Tree{d.Tree.Depth, cmp.Or(d.Tree.Fanout, 2)}, at)
	case d.Queue != nil:
		s, err = *d.Queue, at.In("length").Within(d.Queue.Length, 1, heap.MaxObjects)
	case d.Cache != nil:
		s, err = *d.Cache, at.In("entries").Within(int64(d.Cache.Entries), 1, heap.MaxSlots)
	default:
		targets := cmp.Or(d.Popular.Targets, 1)
		s, err = Popular{targets}, at.In("targets").Within(int64(targets), 1, heap.MaxSlots)
	}
	if earlier, ok := p.shapes[d.Name]; ok && err == nil && d.Name != "" && earlier != s {
		err = at.In(kind).Errorf("%.40q names a structure with other settings already; "+
			"make them equal to carry on with it, or use another name", d.Name)
	}
	if outlivesPhase(s) {
		p.shapes[d.Name] = s
	}
	return s, err
}

func checkTree(t Tree, at setting.Key) (Tree, error) {
	err := cmp.Or(at.In("depth").Within(int64(t.Depth), 1, maxTreeDepth),
		at.In("fanout").Within(int64(t.Fanout), 1, heap.MaxSlots))
	if err == nil && objectsPerCount(t) > heap.MaxObjects {
		err = at.Errorf("the tree has more nodes than the limit of %d objects; lower its depth", heap.MaxObjects)
	}
	return t, err
}

// objectsPerCount is the objects that one unit of a population's count stands for.
func objectsPerCount(s shape) float64 {
	switch s := s.(type) {
	case List:
		return float64(s.Length)
	case Array:
		return float64(s.Length)
	case Tree:
		nodes := 0.0
		for level := range s.Depth {
			nodes += math.Pow(float64(s.Fanout), float64(level))
		}
		return nodes
	}
	return 1
}
