package jvmflags

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/units"
)

// ruleBook has every named flag: those of no one collector, and those that definitions describe.
type ruleBook struct {
	// hotSpot has those that follow -XX:, openJ9 those that follow -Xgc:, and plain those such as -Xshare.
	hotSpot, openJ9, plain map[string]rule
	// hotSpotNames and openJ9Names are what a slip of the finger may stand for.
	hotSpotNames, openJ9Names []string
}

func newRuleBook(collectors []collector.Definition) ruleBook {
	book := ruleBook{hotSpot: maps.Clone(hotSpotRules), openJ9: maps.Clone(openJ9Rules), plain: maps.Clone(plainRules)}
	for name := range realCollectors {
		book.hotSpot[name] = pickCollector(name)
	}
	users := map[string][]described{}
	for _, d := range collectors {
		if name, ok := strings.CutPrefix(d.JVM.Flag, "-XX:+"); ok {
			book.hotSpot[name] = pickCollector(name)
		}
		for _, flag := range flagsOf(d) {
			users[flag.Name] = append(users[flag.Name], flag)
		}
	}
	for _, flag := range slices.Sorted(maps.Keys(users)) {
		if name, ok := strings.CutPrefix(flag, "-Xgc:"); ok {
			book.openJ9[name] = shared(users[flag], book.openJ9[name])
		} else if name, ok := strings.CutPrefix(flag, "-XX:"); ok {
			name = strings.TrimPrefix(name, "+")
			book.hotSpot[name] = shared(users[flag], book.hotSpot[name])
		} else if !sizeOption.MatchString(flag) {
			book.plain[flag] = shared(users[flag], book.plain[flag])
		}
	}
	book.hotSpotNames = slices.Concat(slices.Sorted(maps.Keys(book.hotSpot)), unmodelledFlags)
	book.openJ9Names = slices.Sorted(maps.Keys(book.openJ9))
	return book
}

// described is a flag of one collector's setting.
type described struct {
	collector.Flag
	key    string
	limits collector.Range
}

func flagsOf(d collector.Definition) []described {
	settings := slices.Clone(d.Settings)
	for _, slot := range d.Slots {
		settings = append(settings, slot.Setting)
	}
	var flags []described
	for _, s := range settings {
		for _, flag := range s.Flags {
			flags = append(flags, described{flag, d.Name + "." + s.Key, s.Range})
		}
	}
	return flags
}

// shared is the rule of a flag that sets a key of each collector that has it, so that it does not
// matter which of them is picked, or when. A value that only some of them allow is left for the one
// in use to refuse. General is the flag's rule for the other collectors, if it has one.
func shared(flags []described, general rule) rule {
	return rule{toggle: flags[0].isSwitch(), apply: func(t *translator, text string) error {
		if !slices.ContainsFunc(flags, func(f described) bool { return f.check(text) == nil }) {
			return flags[0].check(text)
		}
		for _, flag := range flags {
			r := rule{apply: flag.apply}
			if flag.JDKs != nil {
				r = onlyIn(r, flag.JDKs...)
			}
			if err := r.apply(t, text); err != nil {
				return err
			}
		}
		return t.applyGeneral(general, text)
	}}
}

// applyGeneral gives a described flag its general meaning too. If that is "not modelled", the
// warning about settings for another collector says so already.
func (t *translator) applyGeneral(general rule, text string) error {
	if general.apply == nil {
		return nil
	}
	listed := len(t.unmodelled)
	err := general.apply(t, text)
	for i := range t.Settings {
		if t.Settings[i].Flag == t.flag {
			t.Settings[i].Harmless = len(t.unmodelled) == listed
		}
	}
	t.unmodelled = t.unmodelled[:listed]
	return err
}

func (f described) isSwitch() bool { return strings.HasPrefix(f.Name, "-XX:+") }

// read returns the key's value for what was written after the flag, or "" if that is not modelled.
func (f described) read(text string) (string, error) {
	if value, special := f.Words[strings.ToLower(text)]; special {
		return value, nil
	}
	if f.Value != "" || f.isSwitch() {
		return cmp.Or(f.Value, text), nil
	}
	if f.Fraction {
		if _, err := strconv.ParseFloat(text, 64); err != nil {
			return "", fmt.Errorf("this needs a number, not %.40q", text)
		}
		return text, nil
	}
	whole, err := integer(text)
	text = strconv.FormatInt(whole, 10)
	if value, special := f.Words[text]; special && err == nil {
		return value, nil
	}
	return text, err
}

// check refuses a value that the JVM would.
func (f described) check(text string) error {
	value, err := f.read(text)
	_, special := f.Words[strings.ToLower(text)]
	if err != nil || special || value == "" || f.Value != "" || f.isSwitch() {
		return err
	}
	number, _ := strconv.ParseFloat(value, 64)
	if f.Fraction {
		if !f.limits.Contains(number) && number != math.Ceil(f.limits.Max) {
			return fmt.Errorf("this is outside the allowed range, %v to %v", f.limits.Min, math.Ceil(f.limits.Max))
		}
		return nil
	}
	low, high := max(f.Least, int64(math.Ceil(f.limits.Min))), int64(f.limits.Max)
	switch {
	case f.limits == collector.Range{}:
		high = int64(units.TiB)
	case high >= setting.MaxMillis: // only a guard against overflow, which is the collector's to apply
		high = max(high, unbounded)
	}
	return checkRange(int64(number), low, high)
}

func (f described) apply(t *translator, text string) error {
	value, err := f.read(text)
	switch {
	case err != nil || f.Value != "" && f.isSwitch() && text == "false":
	case value == "":
		t.unset(f.key)
		t.skipAs(t.flag)
	default:
		t.set(f.key, value)
	}
	return err
}

// describedYoung applies the bounds of the young generation, 0 for one that was not given, to every
// collector that names -Xmn, -Xmns or -Xmnx.
func (t *translator) describedYoung(low, high units.Bytes) {
	for _, d := range t.scenario.Collectors {
		t.young(keyOf(d, "-Xmn"), keyOf(d, "-Xmns"), keyOf(d, "-Xmnx"), low, high)
	}
}

// keyOf returns the key that a flag sets for a collector, or "".
func keyOf(d collector.Definition, name string) string {
	for _, flag := range flagsOf(d) {
		if flag.Name == name {
			return flag.key
		}
	}
	return ""
}

// young takes "" for a key that the collector lacks.
func (t *translator) young(fixedKey, lowKey, highKey string, low, high units.Bytes) {
	set := func(key string, size units.Bytes) {
		if key != "" && size != 0 {
			t.set(key, size.String())
		}
	}
	if fixedKey != "" && (low == high || lowKey+highKey == "") {
		set(fixedKey, max(low, high))
		return
	}
	// One new bound loosens a size that was fixed, which stays as the other bound.
	if fixed := t.scenario.size(fixedKey); fixed != 0 {
		t.set(fixedKey, "0")
		low, high = cmp.Or(low, min(fixed, high)), cmp.Or(high, max(fixed, low))
	}
	set(lowKey, low)
	set(highKey, high)
}
