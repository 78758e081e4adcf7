package tune

import (
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/experiment"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

// knob is the values that the search may give one setting.
type knob []option

// usualFlags are those, besides the young size, that people tune. A collector gets the ones that set a
// key of its own. Each value costs the search a few runs in every heap that it tries.
var usualFlags = []struct{ prefix, values string }{
	{"-XX:MaxTenuringThreshold=", "1 2 4 15"},
	{"-XX:SurvivorRatio=", "2 4 8 16"},
	{"-XX:InitiatingHeapOccupancyPercent=", "25 45 60 75"},
	{"-XX:MaxGCPauseMillis=", "5 10 20 35 50 100 200"},
	{"-Xgc:tarokRegionMaxAge=", "4 8 14 24"},
	{"-Xgc:targetPausetime=", "10 25 50 100 200"},
}

// youngFlags all size the young generation, so a user who gives one has fixed that.
const youngFlags = "-Xmn8m -XX:NewSize=8m -XX:MaxNewSize=8m -XX:NewRatio=2 -XX:G1NewSizePercent=5 -XX:G1MaxNewSizePercent=60"

// pinnedFlags turn off what a JVM does and the model does not. Advice has the ones that apply.
var pinnedFlags = []string{"-XX:-UseAdaptiveSizePolicy"}

const (
	// heapSteps and youngSteps are the sizes tried between one power of two and the next.
	heapSteps, youngSteps = 16, 8
	// youngRange is the largest heap over the smallest young size that is tried, unless the smallest heap needs less.
	youngRange = 256
	// maxValues bounds the values of one --vary, each of which is checked before the search.
	maxValues = 1000
)

// ladder returns round sizes from low to high, which are multiples of grain.
func ladder(low, high, grain units.Bytes, steps int) []units.Bytes {
	var sizes []units.Bytes
	for size, step := grain, grain; size <= high; size += step {
		if size >= low {
			sizes = append(sizes, size)
		}
		if size >= 2*step*units.Bytes(steps) {
			step *= 2
		}
	}
	return sizes
}

// usualKnobs returns the settings that matter most for the collector, less those that are fixed.
func (f *frame) usualKnobs(heaps []units.Bytes, region, grain units.Bytes) []knob {
	largest := slices.Max(heaps)
	if !f.jvm.exists() {
		return f.controlKnobs(heap.Config{Size: largest, RegionSize: region})
	}
	var all []knob
	if !slices.ContainsFunc(strings.Fields(youngFlags), f.fixesFlag) {
		var sizes []string
		least := max(4*grain, min(largest/youngRange, heaps[0]/2))
		for _, size := range ladder(least, largest, grain, youngSteps) {
			if f.given.Fitted.Reaches(size) {
				sizes = append(sizes, size.String())
			}
		}
		all = append(all, f.flagKnob(youngFlag, sizes))
	}
	for _, usual := range usualFlags {
		all = append(all, f.flagKnob(usual.prefix, strings.Fields(usual.values)))
	}
	return slices.DeleteFunc(all, func(k knob) bool { return len(k) == 0 })
}

func (f *frame) fixesFlag(flag string) bool { return slices.ContainsFunc(f.jvm.keysOf(flag), f.fixes) }

// unanswered reports whether a fitted scenario's verdict rules out another value for the key.
func (f *frame) unanswered(key string) bool {
	return f.given.Fitted != nil && slices.ContainsFunc(f.given.Fitted.Unanswered, func(q scenario.Question) bool {
		return slices.ContainsFunc(q.Unless, func(setting string) bool { return strings.HasPrefix(setting, key+"=") })
	})
}

// flagKnob is empty if the collector has no such flag, the user has fixed it, or the scenario cannot
// answer for it. It leaves out a value that changes nothing.
func (f *frame) flagKnob(prefix string, values []string) knob {
	if len(values) == 0 {
		return nil
	}
	keys := f.jvm.keysOf(prefix + values[0])
	if len(keys) == 0 || slices.ContainsFunc(keys, f.fixes) || slices.ContainsFunc(keys, f.unanswered) {
		return nil
	}
	var k knob
	present, _ := f.given.Get(keys[0])
	for _, value := range values {
		if value != present || len(keys) > 1 {
			k = append(k, option{flags: prefix + value, keys: keys})
		}
	}
	return k
}

// controlKnobs is for a collector that no JVM has. The settings that it puts on the page are those that matter.
func (f *frame) controlKnobs(geometry heap.Config) []knob {
	var all []knob
	for _, setting := range f.given.Settings() {
		if f.given.CollectorOf(setting.Key) == "" || !f.given.Uses(setting.Key) || f.fixes(setting.Key) {
			continue
		}
		var k knob
		for _, value := range setting.Control.Values.For(geometry) {
			k = append(k, f.jvm.keyOption(setting.Key, value))
		}
		if len(k) > 0 {
			all = append(all, k)
		}
	}
	return all
}

// variedKnobs returns a knob for each --vary but the heap's.
func (f *frame) variedKnobs(axes []experiment.Axis) ([]knob, error) {
	var all []knob
	for i, axis := range axes {
		if err := f.checkAxis(axis, slices.Concat(axes[:i], axes[i+1:])); err != nil {
			return nil, err
		}
		var k knob
		for _, value := range axis.Values {
			s := f.given
			if err := s.SetFrom("--vary", axis.Key, value); err != nil {
				return nil, err
			}
			if err := checkRange(s, axis.Key); err != nil {
				return nil, err
			}
			o := f.jvm.keyOption(axis.Key, value)
			switch {
			case slices.ContainsFunc(o.keys, f.fixes):
				return nil, badInput("--vary %s: another flag fixes that setting; keep one of the two", axis.Key)
			case axis.Key == jvmFlagsKey && (s.Collector != f.given.Collector || slices.ContainsFunc(o.keys, isHeapKey)):
				return nil, badInput("--vary %s: %.80q sets the collector or the heap; use --collector, or --vary %s", axis.Key, value, experiment.HeapKey)
			}
			k = append(k, o)
		}
		if axis.Key != experiment.HeapKey {
			all = append(all, k)
		}
	}
	return all, nil
}

func (f *frame) checkAxis(axis experiment.Axis, others []experiment.Axis) error {
	mayChoosePolicy := slices.ContainsFunc(others, func(a experiment.Axis) bool { return f.given.Choices(a.Key) != nil })
	owner := f.given.CollectorOf(axis.Key)
	switch {
	case slices.ContainsFunc(others, func(a experiment.Axis) bool { return a.Key == axis.Key }):
		return badInput("--vary %s is given twice; list all its values in one", axis.Key)
	case len(axis.Values) > maxValues:
		return badInput("--vary %s has %d values, and the limit is %d; take a larger step", axis.Key, len(axis.Values), maxValues)
	case axis.Key == collectorKey:
		return badInput("--vary %s: tune takes one collector at a time; name it with --collector", axis.Key)
	case axis.Key == experiment.SeedKey, axis.Key == initialHeapKey:
		return badInput("--vary %s: tune does not choose that; give it one value with --set", axis.Key)
	case slices.ContainsFunc(axis.Values, experiment.IsMultiple) && axis.Key == experiment.HeapKey:
		return badInput("--vary %s: give tune sizes such as 64m, not multiples of the minimum heap", axis.Key)
	case owner != "" && owner != f.given.Collector:
		return badInput("--vary %s has no effect under %s; add --collector %s", axis.Key, f.given.Collector, owner)
	case !f.given.Uses(axis.Key) && !mayChoosePolicy:
		return badInput("--vary %s has no effect: it is a setting of a policy that the run does not choose", axis.Key)
	}
	return nil
}

// checkRange refuses a value that is wrong in any heap. One that only other settings rule out is left
// for the search to pass over.
func checkRange(s scenario.Scenario, key string) error {
	text, _ := s.Get(key)
	value, err := strconv.ParseFloat(text, 64)
	outside := slices.ContainsFunc(s.Settings(), func(setting collector.Setting) bool {
		return setting.Key == key && err == nil && !setting.Range.Contains(value)
	})
	if choices := s.Choices(key); outside || choices != nil && !slices.Contains(choices, text) {
		return s.Validate()
	}
	return nil
}
