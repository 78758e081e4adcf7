package synthetic_test

import (
	"context"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload"
	"github.com/regionsim/regionsim/workload/internal/rig"
	"github.com/regionsim/regionsim/workload/synthetic"
)

type (
	population   = synthetic.Population
	phase        = synthetic.Phase
	distribution = synthetic.Distribution
)

const k, m = units.KiB, units.MiB

var (
	bytes    = synthetic.Constant
	immortal = distribution{Immortal: true}
	garbage  = population{Size: bytes(64), Lifetime: bytes(0)}
	small    = rig.Balanced(m, 8*k)
)

func lasting(length units.Bytes, populations ...population) phase {
	return phase{Allocate: length, Populations: populations}
}

func build(t testing.TB, phases ...phase) workload.Workload {
	t.Helper()
	w, err := synthetic.New(synthetic.Description{Threads: 3, Phases: phases})
	require.NoError(t, err)
	return w
}

func TestWhatIsAliveAtTheEnd(t *testing.T) {
	counted := func(count int64, p population) phase {
		p.Count, p.Size = &count, bytes(32)
		return phase{Populations: []population{p}}
	}
	jobs := population{Name: "jobs", Size: bytes(32), Queue: &synthetic.Queue{Length: 100}}
	churn := lasting(2*m, garbage)
	for name, c := range map[string]struct {
		phases  []phase
		objects int64
		bytes   units.Bytes
	}{
		"constant lifetime": {[]phase{lasting(2*m, population{Size: bytes(64), Lifetime: bytes(6400)})}, 100, 6400},
		"end of phase": {
			[]phase{lasting(256*k, population{Size: bytes(64), Lifetime: distribution{Phase: true}})}, 0, 0,
		},
		"before a moment": {
			[]phase{counted(1000, population{Lifetime: distribution{Until: new(3 * m)}}), churn}, 1000, 32000,
		},
		"after a moment": {
			[]phase{churn, counted(1000, population{Lifetime: distribution{Until: new(3 * m)}}), churn}, 0, 0,
		},
		"count": {[]phase{counted(1000, population{Lifetime: immortal}), churn}, 1000, 32000},
		"lists": {
			[]phase{counted(3, population{Lifetime: immortal, List: &synthetic.List{Length: 500}}), churn}, 1500, 48000,
		},
		"lists die whole": {
			[]phase{counted(9, population{Lifetime: bytes(16001), List: &synthetic.List{Length: 500}})}, 1000, 32000,
		},
		"an unfinished list": {
			[]phase{lasting(32*k, population{Size: bytes(32), Lifetime: bytes(m), List: &synthetic.List{Length: 5000}}),
				churn}, 0, 0,
		},
		"trees": {
			[]phase{counted(2, population{Lifetime: immortal, Tree: &synthetic.Tree{Depth: 4, Fanout: 3}}), churn},
			80, 2560,
		},
		"lone roots": {
			[]phase{counted(5, population{Lifetime: immortal, Tree: &synthetic.Tree{Depth: 1}})}, 5, 160,
		},
		"a large array": {
			[]phase{counted(1, population{Lifetime: immortal, Array: &synthetic.Array{Length: 5000}}), churn},
			5001, 160000 + 20016,
		},
		"a queue":               {[]phase{lasting(2*m, jobs)}, 101, 3224},
		"a queue is carried on": {[]phase{lasting(k, jobs), churn, lasting(m, jobs)}, 101, 3224},
		"a queue is dropped": {
			[]phase{counted(500, population{Lifetime: bytes(m), Queue: &synthetic.Queue{Length: 1, Unlink: true}}),
				churn}, 0, 0,
		},
		"a cache": {
			[]phase{lasting(2*m, population{Size: bytes(32), Cache: &synthetic.Cache{Entries: 300}})}, 301, 9600 + 1216,
		},
		"a cache is renewed": {
			[]phase{counted(25, population{Lifetime: bytes(320), Cache: &synthetic.Cache{Entries: 20}})}, 6, 160 + 96,
		},
		"popular objects": {
			[]phase{counted(50000, population{Lifetime: bytes(3200), Popular: &synthetic.Popular{Targets: 2}})},
			102, 3264,
		},
		"nested repeats": {[]phase{{Repeat: new(3), Phases: []phase{
			{Repeat: new(2), Allocate: 6400, Populations: []population{{Size: bytes(64), Lifetime: immortal}}},
			{Repeat: new(0), Allocate: 6400, Populations: []population{{Size: bytes(64), Lifetime: immortal}}},
		}}}, 600, 38400},
	} {
		t.Run(name, func(t *testing.T) {
			rig.Both(t, m, 8*k, func(t *testing.T, r rig.Rig) {
				w := build(t, c.phases...)
				summary := r.Run(t, w)
				assert.Equal(t, c.objects, summary.FinalObjects)
				assert.Equal(t, c.bytes, summary.FinalBytes)
				assert.Equal(t, 1.0, w.Progress())
			})
		})
	}
}

func TestSharesAreOfBytes(t *testing.T) {
	kept := func(share float64, size units.Bytes) population {
		return population{Share: &share, Size: bytes(size), Lifetime: immortal}
	}
	for _, size := range []units.Bytes{24, 20 * k} {
		for _, repeat := range []int{1, 4096} { // a phase may be shorter than a turn
			p := lasting(8*m/units.Bytes(repeat), garbage, kept(1.0/15, size), kept(0, 16))
			p.Repeat = &repeat
			summary := rig.G1(4*m, 8*k).Unverified().Run(t, build(t, p))
			assert.InDelta(t, 1.0/16, float64(summary.FinalBytes)/float64(summary.BytesAllocated), 0.005,
				"size %d, repeat %d", size, repeat)
		}
	}
}

// mixed has random sizes and lifetimes, with and without pointers.
func mixed(length units.Bytes) phase {
	size := distribution{LogNormal: &synthetic.LogNormal{Median: 48, Sigma: 0.5}}
	lifetime := distribution{Weibull: &synthetic.Weibull{Scale: 16 * k, Shape: 0.6}}
	return lasting(length,
		population{Share: new(10.0), Size: size, Lifetime: lifetime},
		population{Size: size, Lifetime: lifetime, Tree: &synthetic.Tree{Depth: 4}},
		population{Size: size, Lifetime: lifetime, List: &synthetic.List{Length: 9}},
		population{Size: size, Lifetime: lifetime, Popular: &synthetic.Popular{}},
		population{Size: size, Queue: &synthetic.Queue{Length: 50, Unlink: true}},
		population{Size: size, Cache: &synthetic.Cache{Entries: 200}})
}

func TestOperationsDependOnTheSeedAlone(t *testing.T) {
	figures := func(r rig.Rig) [4]int64 {
		s := r.Run(t, build(t, mixed(3*m)))
		return [4]int64{s.Allocations, int64(s.BytesAllocated), s.FinalObjects, int64(s.FinalBytes)}
	}
	want, reseeded := figures(small), small
	reseeded.Seed++
	require.Equal(t, want, figures(rig.G1(512*k, 2*k)))
	require.NotEqual(t, want, figures(reseeded))
}

func TestQueueShowsNepotismUnlessUnlinked(t *testing.T) {
	markCons := func(unlink bool) float64 {
		jobs := population{Name: "jobs", Size: bytes(64), Queue: &synthetic.Queue{Length: 20, Unlink: unlink}}
		tenure := lasting(4*k, jobs)
		tenure.Collect = "global"
		return rig.G1(2*m, 8*k).Unverified().Run(t, build(t, tenure, lasting(4*m, jobs))).MarkCons
	}
	require.Greater(t, markCons(false), 10*markCons(true))
}

func TestThreads(t *testing.T) {
	threadsByNode := func(p population) []int {
		r := rig.G1(4*m, 8*k)
		r.NUMA.Nodes = 4
		s, end := r.New(t), lasting(256*k, p)
		end.Collect = "young"
		var threads []int
		s.Observe(func(p *sim.Pause) error { threads = p.NUMA.Threads; return nil }, 0)
		_, err := s.Run(t.Context(), build(t, end))
		require.NoError(t, err)
		return threads
	}
	pinned := garbage
	pinned.Thread = new(heap.Thread(3))
	require.Equal(t, []int{1, 1, 1, 0}, threadsByNode(garbage))
	require.Equal(t, []int{0, 0, 0, 1}, threadsByNode(pinned))
}

func TestNoGoAllocationPerObject(t *testing.T) {
	s, w := rig.G1(32*m, m).Unverified().New(t), build(t, mixed(64*m))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	summary, err := s.Run(t.Context(), w)
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	require.Less(t, int64(after.Mallocs-before.Mallocs), summary.Allocations/100)
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, endless := range []phase{
		lasting(units.TiB, garbage), mixed(units.TiB), {Repeat: new(int(1e9)), Collect: "young"},
	} {
		require.ErrorIs(t, build(t, endless).Run(ctx, small.New(t)), context.Canceled)
	}
}

func TestRefusalsNameTheKey(t *testing.T) {
	with := func(change func(*population)) phase {
		p := garbage
		change(&p)
		return lasting(m, p)
	}
	living := func(d distribution) phase { return with(func(p *population) { p.Lifetime = d }) }
	cache := func(entries int) population {
		return population{Name: "c", Size: bytes(16), Cache: &synthetic.Cache{Entries: entries}}
	}
	for want, p := range map[string]phase{
		"phases.0: the phase does nothing":      {},
		"phases.0: needs a length":              lasting(0, garbage),
		"phases.0.allocate: no population has":  lasting(m),
		"phases.0.allocate: must be at least 0": lasting(-1, garbage),
		"phases.0: allocates more than": {
			Repeat: new(int(1e9)), Allocate: units.TiB, Populations: []population{garbage},
		},
		"phases.0: a phase that groups":            {Allocate: m, Phases: []phase{lasting(m, garbage)}},
		"phases.0.phases.0.threads: 70000 is past": {Phases: []phase{{Threads: 70000}}},
		`phases.0.collect: "old" is not`:           {Collect: "old"},
		"0.share: NaN is not":                      with(func(p *population) { p.Share = new(math.NaN()) }),
		"0.count: 1000000000000000000 is past":     with(func(p *population) { p.Count = new(int64(1e18)) }),
		"0: has both share and count": with(func(p *population) {
			p.Share, p.Count = new(1.0), new(int64(1))
		}),
		"0.size: a size must be": with(func(p *population) { p.Size = bytes(0) }),
		"0.size: immortal":       with(func(p *population) { p.Size = immortal }),
		"0: has both list and queue": with(func(p *population) {
			p.List, p.Queue = &synthetic.List{}, &synthetic.Queue{}
		}),
		"0.list.length: must be at least 1": with(func(p *population) { p.List = &synthetic.List{} }),
		"0.array.length: 4000000000 is past": with(func(p *population) {
			p.Array = &synthetic.Array{Length: 4e9}
		}),
		"0.tree: the tree has more nodes": with(func(p *population) {
			p.Tree = &synthetic.Tree{Depth: 40}
		}),
		`1.cache: "c" names a structure`:          lasting(m, cache(1), cache(2)),
		"0.lifetime: needs a value":               living(distribution{}),
		"0.lifetime: has both immortal and phase": living(distribution{Immortal: true, Phase: true}),
		"0.lifetime.uniform.max: the range": living(distribution{
			Uniform: &synthetic.Uniform{Min: 2, Max: 1},
		}),
		"0.lifetime.weibull.shape: needs a value": living(distribution{Weibull: &synthetic.Weibull{Scale: 1}}),
		"0.lifetime.lognormal.sigma: +Inf is not": living(distribution{
			LogNormal: &synthetic.LogNormal{Median: 1, Sigma: math.Inf(1)},
		}),
		"0.lifetime.mixture.0.weight: needs": living(distribution{
			Mixture: []synthetic.Component{{Distribution: immortal}},
		}),
		"0.lifetime.survival.0.alive: 20 is not": living(distribution{
			Survival: []synthetic.SurvivalPoint{{Age: 1, Alive: 20}},
		}),
		"0.lifetime.survival.1.age: 1 comes after": living(distribution{
			Survival: []synthetic.SurvivalPoint{{Age: 2}, {Age: 1}},
		}),
		"0.lifetime: to end with the phase, it needs": lasting(0, population{
			Count: new(int64(1)), Size: bytes(16), Lifetime: distribution{Phase: true},
		}),
	} {
		_, err := synthetic.New(synthetic.Description{Phases: []phase{p}})
		assert.ErrorContains(t, err, want)
		assert.ErrorAs(t, err, new(*sim.SettingError))
	}
}

func TestShortForms(t *testing.T) {
	for text, want := range map[string]distribution{
		"48": bytes(48), "2 MB": bytes(2 * m), "0": bytes(0), "Immortal": immortal, "phase": {Phase: true},
	} {
		var got distribution
		require.NoError(t, got.UnmarshalText([]byte(text)))
		require.Equal(t, want, got)
	}
	require.ErrorContains(t, new(distribution).UnmarshalText([]byte("forever")), "immortal")
}

// Whatever parameters pass the checks must run without a fault.
func FuzzDistributions(f *testing.F) {
	f.Add(int64(48), 0.5, 1.0, int64(4096))
	f.Add(int64(1), 1e-300, 1e30, int64(1))
	f.Fuzz(func(t *testing.T, scale int64, shape, weight float64, turn int64) {
		size := units.Bytes(scale)
		random := distribution{Mixture: []synthetic.Component{
			{Weight: weight, Distribution: distribution{LogNormal: &synthetic.LogNormal{Median: size, Sigma: shape}}},
			{Weight: shape, Distribution: distribution{Weibull: &synthetic.Weibull{Scale: size, Shape: weight}}},
			{Weight: 1, Distribution: distribution{Pareto: &synthetic.Pareto{Scale: size, Shape: shape}}},
		}}
		w, err := synthetic.New(synthetic.Description{Turn: units.Bytes(turn), Phases: []phase{lasting(16*k,
			population{Share: &weight, Size: random, Lifetime: random},
			population{Share: &shape, Size: bytes(32), Lifetime: random, Queue: &synthetic.Queue{Length: 3}})}})
		if err != nil {
			require.ErrorAs(t, err, new(*sim.SettingError))
			return
		}
		_, err = small.Try(t, w)
		require.NoError(t, err)
	})
}

func BenchmarkObjects(b *testing.B) {
	lifetime := distribution{Mixture: []synthetic.Component{
		{Weight: 95, Distribution: distribution{Weibull: &synthetic.Weibull{Scale: 64 * k, Shape: 0.7}}},
		{Weight: 5, Distribution: distribution{Weibull: &synthetic.Weibull{Scale: 64 * m, Shape: 1}}},
	}}
	plain := lasting(units.GiB, population{
		Size: distribution{LogNormal: &synthetic.LogNormal{Median: 48, Sigma: 0.5}}, Lifetime: lifetime,
	})
	for name, p := range map[string]phase{"plain": plain, "pointers": mixed(256 * m)} {
		b.Run(name, func(b *testing.B) {
			var objects int64
			for b.Loop() {
				objects += rig.G1(256*m, 0).Unverified().Run(b, build(b, p)).Allocations
			}
			b.ReportMetric(float64(objects)/1e6/b.Elapsed().Seconds(), "Mobjects/s")
		})
	}
}
