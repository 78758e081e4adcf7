package g1

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

func sharedConfig(jdk int) sim.Config {
	shared := sim.DefaultConfig()
	shared.JDK, shared.Heap.RegionSize = jdk, units.MiB
	return shared
}

func TestAPredictorDistrustsItsFirstSamplesAndThenSettles(t *testing.T) {
	p := predictor{weight: analyticsWeight, sigma: 0.5}
	for _, want := range []float64{20, 17.5, 15, 12.5, 10} {
		p.add(10)
		require.InDelta(t, want, p.predict(), 1e-9)
	}
	p.add(20)
	require.InDelta(t, 13+0.5*4.5826, p.predict(), 1e-3)
	for range 60 {
		p.add(20)
	}
	require.InDelta(t, 20, p.predict(), 0.01)
}

func TestYoungSizing(t *testing.T) {
	// A region of eden costs 2 ms, and a tenth of it survives.
	predict := func(eden int) (units.Millis, float64) { return units.Millis(2 * eden), float64(eden) / 10 }
	for name, c := range map[string]struct {
		jdk     int
		adjust  func(*Config)
		outlook youngOutlook
		target  int
		limit   YoungLimit
	}{
		"pause target":            {17, func(*Config) {}, youngOutlook{free: 250, survivors: 4}, 104, LimitPauseTarget},
		"upper bound":             {17, func(c *Config) { c.PauseTarget = 1000 }, youngOutlook{free: 250, survivors: 4}, 153, LimitMaximum},
		"room for survivors":      {17, func(*Config) {}, youngOutlook{free: 86, survivors: 4}, 53, LimitFreeSpace},
		"mixed pause next":        {17, func(*Config) {}, youngOutlook{free: 250, mixedNext: true}, 12, LimitMixed},
		"JDK 25 tests all free":   {25, func(*Config) {}, youngOutlook{free: 86, survivors: 4}, 74, LimitFreeSpace},
		"JDK 25 before mixed":     {25, func(*Config) {}, youngOutlook{free: 250, mixedNext: true, oldTime: 120}, 40, LimitPauseTarget},
		"new ratio":               {17, func(c *Config) { c.NewRatio = 3 }, youngOutlook{free: 250}, 64, LimitFixed},
		"fixed beats the reserve": {17, fixedYoung, youngOutlook{free: 30, survivors: 2}, 32, LimitFixed},
		"but not on JDK 25":       {25, fixedYoung, youngOutlook{free: 30, survivors: 2}, 19, LimitFreeSpace},
	} {
		config := DefaultConfig()
		c.adjust(&config)
		sizer := newYoungSizer(config, sharedConfig(c.jdk))
		c.outlook.predict, c.outlook.committed = predict, 256
		sizer.resize(c.outlook)
		require.Equal(t, c.target, sizer.target, name)
		require.Equal(t, c.limit, sizer.limit, name)
	}
}

func fixedYoung(c *Config) { c.MinYoungSize, c.MaxYoungSize = 32*units.MiB, 32*units.MiB }

func TestTheIHOPAdaptsAfterThreeCycles(t *testing.T) {
	i := newIHOP(DefaultConfig(), sharedConfig(17))
	i.young = 32 * units.MiB
	for cycle := range 5 {
		require.Equal(t, cycle < 3, i.threshold(256*units.MiB) == 256*units.MiB*45/100)
		i.recordAllocation(10*units.MiB, 100)
		i.markingTime.add(400)
	}
	require.InDelta(t, float64(256*units.MiB*85/100-40*units.MiB-32*units.MiB), float64(i.threshold(256*units.MiB)), 1)
}
