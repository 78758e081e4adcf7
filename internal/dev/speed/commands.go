//go:build linux

package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/regionsim/regionsim/internal/dev/gentrace"
	"github.com/regionsim/regionsim/units"
)

// The measurements of the whole command, start-up and parsing included.

var collectors = []string{"balanced", "g1"}

var md5sum = job{args: []string{"md5sum", "server.trace"}}

func (b bench) trace() ([]row, error) {
	want, err := b.generate("server.trace", gentrace.Server)
	if err != nil {
		return nil, err
	}
	jobs := []job{md5sum}
	for _, collector := range collectors {
		jobs = append(jobs, b.simulate("server.trace", "--heap", "64m", "--final-gc", "--collector", collector))
	}
	costs, err := b.race(jobs...)
	if err != nil {
		return nil, err
	}
	peer, err := b.peer()
	if err != nil {
		return nil, err
	}
	var rows []row
	for i, collector := range collectors {
		ours := costs[1+i]
		if got, err := ours.summary(); err != nil || got.FinalObjects != want.LiveObjects {
			return nil, cmp.Or(err, fmt.Errorf("%s ended with %d objects, not %d", collector, got.FinalObjects, want.LiveObjects))
		}
		work, ratio := "Server trace, "+collector, ours.seconds/costs[0].seconds
		rows = append(rows, row{
			work, fmt.Sprintf("%.2f times `md5sum` (%v)", ratio, ours), "at most 2 times, in 96 MiB", ratio <= 2 && ours.memory <= 96*units.MiB,
		})
		if peer != nil {
			ratio := peer[0].seconds / ours.seconds
			rows = append(rows, row{work, fmt.Sprintf("%.0f times as fast as TraceFileSim (%v)", ratio, peer[0]), "40 times", ratio >= 40})
		}
	}
	return rows, nil
}

// peer runs TraceFileSim on the server trace, and only once, since it takes about a minute.
func (b bench) peer() ([]cost, error) {
	binary := os.Getenv("REGIONSIM_PEER")
	if binary == "" {
		log.Print("REGIONSIM_PEER is not set, so TraceFileSim is left out")
		return nil, nil
	}
	b.rounds = 1
	return b.race(job{crashes: true, args: []string{
		binary, "server.trace", "-c", "balanced", "-a", "regionBased", "-h", "64M", "-fGC", "enabled", "-d", "./", "-l", "peer",
	}})
}

// plainObjects has 95% of its objects dead by their first pause.
const plainObjects = `workload:
  phases:
    - allocate: 4g
      populations:
        - size: {lognormal: {median: 44, sigma: 0.4}}
          lifetime:
            mixture:
              - {weight: 93, weibull: {scale: 100k, shape: 0.7}}
              - {weight: 7, weibull: {scale: 80m, shape: 1.2}}
`

// equalObjects have one size and die at once or with their phase, so they are simulated in runs.
const equalObjects = `workload:
  repeat: 100
  phases:
    - allocate: 40m
      populations: [{share: 9, size: 48, lifetime: 0}, {share: 1, size: 48, lifetime: phase}]
`

func (b bench) synthetic() ([]row, error) {
	trace := filepath.Join(b.dir, "server.trace")
	if _, err := os.Stat(trace); err != nil {
		if _, err := b.generate("server.trace", gentrace.Server); err != nil {
			return nil, err
		}
	}
	info, err := os.Stat(trace)
	if err = cmp.Or(err, b.file("plain.yaml", plainObjects), b.file("equal.yaml", equalObjects)); err != nil {
		return nil, err
	}
	programs := []struct{ file, title string }{{"plain.yaml", "Objects without pointers"}, {"equal.yaml", "Equal objects that die together"}}
	jobs := []job{md5sum}
	for _, program := range programs {
		for _, collector := range collectors {
			j := b.simulate(program.file, "--collector", collector, "--jvm-flags", "-Xmn64m")
			j.env = []string{"GOMAXPROCS=1"}
			jobs = append(jobs, j)
		}
	}
	costs, err := b.race(jobs...)
	if err != nil {
		return nil, err
	}
	const referenceRate = 560e6 // bytes a second that md5sum reads on the machine of the limit
	scale := referenceRate / (float64(info.Size()) / costs[0].seconds)
	var rows []row
	for i, c := range costs[1:] {
		summary, err := c.summary()
		if err != nil {
			return nil, err
		}
		rate := float64(summary.Allocations) / c.seconds * scale / 1e6
		rows = append(rows, row{
			fmt.Sprintf("%s, one core, %s", programs[i/len(collectors)].title, collectors[i%len(collectors)]),
			fmt.Sprintf("%.0f million a second, scaled to `md5sum` at 560 MB/s", rate), "30 million", rate >= 30,
		})
	}
	return rows, nil
}

const linkedObjects = `heap: {size: 32g}
final_gc: true
workload:
  phases:
    - populations:
        - {count: 1, size: 512, lifetime: immortal, tree: {depth: 25}}
        - {count: 16, size: 512, lifetime: immortal, list: {length: 1027848}}
`

func (b bench) memory() ([]row, error) {
	if err := b.file("linked.yaml", linkedObjects); err != nil {
		return nil, err
	}
	b.rounds = 1 // memory hardly varies
	var rows []row
	for _, collector := range collectors {
		costs, err := b.race(b.simulate("linked.yaml", "--collector", collector))
		if err != nil {
			return nil, err
		}
		summary, err := costs[0].summary()
		if err != nil {
			return nil, err
		}
		each := float64(costs[0].memory) / float64(summary.FinalObjects)
		rows = append(rows, row{
			fmt.Sprintf("%.0f million linked objects in 32 GiB, %s", float64(summary.FinalObjects)/1e6, collector),
			fmt.Sprintf("%.0f bytes each (%v)", each, costs[0]), "at most 64 bytes", each <= 64,
		})
	}
	return rows, nil
}

// length uses a small table and heap, so that even the short trace is soon in a steady state.
func (b bench) length() ([]row, error) {
	for name, ops := range map[string]int{"short.trace": 10_000_000, "long.trace": 100_000_000} {
		if _, err := b.generate(name, gentrace.Options{Ops: ops, Buckets: 128, Seed: 1}); err != nil {
			return nil, err
		}
		defer os.Remove(filepath.Join(b.dir, name))
	}
	var rows []row
	for _, collector := range collectors {
		replay := func(trace string) job {
			return b.simulate(trace, "--heap", "8m", "--region-size", "128k", "--collector", collector)
		}
		costs, err := b.race(replay("short.trace"), replay("long.trace"))
		if err != nil {
			return nil, err
		}
		time, memory := costs[1].seconds/costs[0].seconds, float64(costs[1].memory)/float64(costs[0].memory)
		rows = append(rows, row{
			"Ten times the operations, " + collector, fmt.Sprintf("%.1f times the time, %.2f times the memory", time, memory),
			"at most 12 and 1.2 times", time <= 12 && memory <= 1.2,
		})
	}
	return rows, nil
}
