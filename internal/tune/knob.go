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

// youngFlags all size the young generation, so a user who gives one has fixed that.
const youngFlags = "-Xmn8m -XX:NewSize=8m -XX:MaxNewSize=8m -XX:NewRatio=2 " +
	"-XX:G1NewSizePercent=5 -XX:G1MaxNewSizePercent=60"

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

// usualKnobs returns the settings that the collector says are worth a search, with the young size first.
// It leaves out those that the user has fixed, and those that a fitted scenario cannot answer for.
func (f *frame) usualKnobs(heaps []units.Bytes, region, grain units.Bytes) []knob {
	all := []knob{f.youngKnob(heaps, grain)}
	settings := f.ownSettings()
	described := slices.ContainsFunc(settings, func(s collector.Setting) bool { return s.Tune != "" })
	for _, setting := range settings {
		values := setting.Tune
		if !described {
			values = setting.Control.Values
		}
		present, _ := f.given.Get(setting.Key)
		var k knob
		for _, value := range values.For(heap.Config{Size: slices.Max(heaps), RegionSize: region}) {
			if value != present {
				k = append(k, f.jvm.keyOption(setting.Key, value))
			}
		}
		all = append(all, k)
	}
	return slices.DeleteFunc(all, func(k knob) bool {
		return len(k) == 0 || slices.ContainsFunc(k[0].keys, f.fixes) || slices.ContainsFunc(k[0].keys, f.unanswered)
	})
}

// ownSettings returns those of the collector and of the policies that it uses.
func (f *frame) ownSettings() []collector.Setting {
	return slices.DeleteFunc(f.given.Settings(), func(s collector.Setting) bool {
		return f.given.CollectorOf(s.Key) == "" || !f.given.Uses(s.Key)
	})
}

// youngKnob has the sizes for -Xmn. It is empty if the collector has no such flag, or the user has fixed the size.
func (f *frame) youngKnob(heaps []units.Bytes, grain units.Bytes) knob {
	keys := f.jvm.youngKeys()
	if len(keys) == 0 || slices.ContainsFunc(strings.Fields(youngFlags), f.fixesFlag) {
		return nil
	}
	var k knob
	largest := slices.Max(heaps)
	least := max(4*grain, min(largest/youngRange, heaps[0]/2))
	for _, size := range ladder(least, largest, grain, youngSteps) {
		if f.given.Fitted.Reaches(size) {
			k = append(k, option{flags: youngFlag + size.String(), keys: keys})
		}
	}
	return k
}

func (f *frame) fixesFlag(flag string) bool { return slices.ContainsFunc(f.jvm.keysOf(flag), f.fixes) }

// unanswered reports whether a fitted scenario's verdict rules out another value for the key.
func (f *frame) unanswered(key string) bool {
	return f.given.Fitted != nil && slices.ContainsFunc(f.given.Fitted.Unanswered, func(q scenario.Question) bool {
		return slices.ContainsFunc(q.Unless, func(setting string) bool { return strings.HasPrefix(setting, key+"=") })
	})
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
			case axis.Key == jvmFlagsKey &&
				(s.Collector != f.given.Collector || slices.ContainsFunc(o.keys, isHeapKey)):
				return nil, badInput("--vary %s: %.80q sets the collector or the heap; use --vary %s or --vary %s",
					axis.Key, value, collectorKey, experiment.HeapKey)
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
	mayChoosePolicy := slices.ContainsFunc(others, func(a experiment.Axis) bool {
		return f.given.Choices(a.Key) != nil
	})
	owner := f.given.CollectorOf(axis.Key)
	switch {
	case slices.ContainsFunc(others, func(a experiment.Axis) bool { return a.Key == axis.Key }):
		return badInput("--vary %s is given twice; list all its values in one", axis.Key)
	case len(axis.Values) > maxValues:
		return badInput("--vary %s has %d values, and the limit is %d; take a larger step",
			axis.Key, len(axis.Values), maxValues)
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
