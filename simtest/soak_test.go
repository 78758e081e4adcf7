package simtest

import (
	"errors"
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/scenario"
)

var (
	soakPauses = flag.Int("soak", 0, "run this many random `pauses` under each collector")
	soakSeed   = flag.Int("soak.seed", 1, "the `seed` of the soak's first case")
)

func TestSoak(t *testing.T) {
	if *soakPauses == 0 {
		t.Skip("it takes minutes; ask for it with -soak 1000000")
	}
	for _, name := range scenario.Default().Choices(collectorKey) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reached := Coverage{}
			for seed := *soakSeed; reached["pause"] < *soakPauses; seed++ {
				reached.add(soakCase(t, scenario.Collector(name), seed))
			}
			t.Log(reached)
		})
	}
}

// soakCase makes every tenth program long, for the state that only builds up over many cycles.
// Only every seventh gets twin runs, whose pauses are not verified and would take most of the time.
func soakCase(t *testing.T, collector scenario.Collector, seed int) Coverage {
	settings, bursts := Settings(collector).Example(seed), typicalBursts
	if seed%10 == 0 {
		bursts *= 10
	}
	coverage, err := runCase(settings, programs(settings, bursts).Example(-seed), seed%7 == 0)
	if failure, ok := errors.AsType[*Failure](err); ok {
		err = Options{}.report(failure, t.Name())
	}
	require.NoError(t, err, "-soak.seed %d", seed)
	return coverage
}
