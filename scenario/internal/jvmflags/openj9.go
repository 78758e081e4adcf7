package jvmflags

import (
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/base/suggest"
	"github.com/regionsim/regionsim/units"
)

// openJ9MinRegion is the smallest region that OpenJ9 takes without an override, from release 0.60.
const openJ9MinRegion = units.MiB

// openJ9Rules has the options of -Xgc: and -XXgc: that do more than set one described key. Like OpenJ9,
// we match their names in any letter case.
var openJ9Rules = map[string]rule{
	"regionSize":               ranged(int64(512*units.KiB), int64(units.TiB), guardedRegionSize),
	"regionSizeWithOverride":   ranged(int64(units.KiB), int64(units.TiB), balancedRegionSize),
	"fvtest_tarokSimulateNUMA": ranged(0, unbounded, simulateNUMA),

	"tarokNurseryMaxAge": number("balanced.nursery_max_age", 0, unbounded),
	"tarokDynamicCollectionSetSelectionPercentageBudget": percentageBudget("balanced.budget"),
	"tarokCoreSamplingPercentageBudget":                  percentageBudget("balanced.core_sample_budget"),
	"tarokPGCtoGMP":                                      {apply: markRatio},
	"tarokKickoffHeadroomRegionRate":                     ranged(0, 100, headroomRate),

	"tarokAllocationAgeDisabled": unless(""),
	"tarokAllocationAgeEnabled":  unless(),
	"tarokAllocationAgeUnit":     unless(),
	"tarokEnableCardScrubbing":   unless(),
	"tarokDisableCardScrubbing":  unless(),
}

// plainRules has the options of the form -Xname, which belong to no one collector.
var plainRules = map[string]rule{
	"-Xcompressedrefs":    fixed(referencesKey, "true"),
	"-Xnocompressedrefs":  fixed(referencesKey, "false"),
	"-Xdisableexplicitgc": fixed(explicitGCKey, "true"),
	"-Xenableexplicitgc":  fixed(explicitGCKey, "false"),
	// Only G1 gives regions to the archive, but the flag is as right under any other collector.
	"-Xshare": unless("on", "off", "auto"),
}

var (
	policies = []string{"balanced", "gencon", "optthruput", "optavgpause", "metronome", "nogc"}
	// printedTables are the -Xtgc tables that a run can print.
	printedTables = strings.Fields("dynamicCollectionSet projectedStats rememberedSetCardList allocationContext numa")
	// namesOpenJ9 matches options that HotSpot would refuse.
	namesOpenJ9 = regexp.MustCompile(`^-X(X?gc|tgc|mn[sx]|m(in|ax)[te]|mo[sxi]?\d|numa|softmx|shareclasses|scmx|dump|` +
		`verbosegclog|quickstart|tune|jit|aot|(no)?compressedrefs|(dis|en)ableex(plicit|cessive)gc)`)
	// unmodelledOption matches OpenJ9's other flags for its collectors.
	unmodelledOption = regexp.MustCompile(`^-X(m(in|ax)e[\d.]|mo[sxi]?\d|softmx|softrefthreshold|gc(max|work)|` +
		`(no)?loa|concurrent|conmeter|(no)?compact|incgc)`)
)

// openJ9 handles a flag of OpenJ9's, and reports whether word is one.
func (t *translator) openJ9(word string) (bool, error) {
	head, list, _ := strings.Cut(word, ":")
	threads, isThreads := strings.CutPrefix(word, "-Xgcthreads")
	resize := resizeOption.FindStringSubmatch(word)
	switch {
	case resize != nil:
		return true, t.resizeBound(resize[1], resize[2])
	case head == "-Xgcpolicy": // read before the others
	case head == "-Xgc" || head == "-XXgc":
		return true, t.eachOption(head, list, t.gcOption)
	case head == "-Xtgc":
		return true, t.eachOption(head, list, t.table)
	case isThreads:
		return true, number(workersKey, 1, unbounded).apply(t, threads)
	case word == "-Xnuma:none":
		useNUMA(t, false)
	case unmodelledOption.MatchString(word):
		t.skipAs(word)
	default:
		return false, nil
	}
	return true, nil
}

// findOpenJ9 looks for the options that show a line to be OpenJ9's, since they decide what others mean.
func (t *translator) findOpenJ9(options []string) error {
	for _, option := range options {
		t.openJ9Only = t.openJ9Only || !strings.HasPrefix(option, "-XX:") && namesOpenJ9.MatchString(option)
		name, ok := strings.CutPrefix(option, "-Xgcpolicy:")
		if !ok && option != "-Xgcpolicy" {
			continue
		}
		if t.policy, ok = suggest.Choice(name, policies); !ok {
			return fmt.Errorf("%s: no such policy; %s", abbreviate(option), suggest.Fix(name, policies))
		}
	}
	return nil
}

// eachOption treats every item of a comma-separated list as a flag of its own.
func (t *translator) eachOption(head, list string, handle func(option string) error) error {
	for option := range strings.SplitSeq(list, ",") {
		if t.flag = head + ":" + option; option == "" {
			continue
		}
		if err := handle(option); err != nil {
			return err
		}
	}
	return nil
}

func (t *translator) gcOption(option string) error {
	name, value, _ := strings.Cut(option, "=")
	if known, ok := suggest.Choice(name, t.rules.openJ9Names); ok {
		return t.rules.openJ9[known].apply(t, value)
	}
	if meant, slip := t.nearMiss(name, t.rules.openJ9Names); slip {
		return fmt.Errorf("no such option; did you mean %s?", meant)
	}
	t.skipAs(t.flag)
	return nil
}

// table adds one table to those that the line has asked for.
func (t *translator) table(name string) error {
	table, ok := suggest.Choice(name, printedTables)
	if meant, slip := nearMiss(name, printedTables); !ok && slip {
		return fmt.Errorf("no such table; did you mean %s?", meant)
	} else if !ok {
		t.skipAs(t.flag)
		return nil
	}
	if !slices.Contains(t.tables, table) {
		t.tables = append(t.tables, table)
	}
	t.set("tgc.tables", strings.Join(t.tables, ","))
	return nil
}

// balancedRegionSize rounds down to a power of two.
func balancedRegionSize(t *translator, value int64) {
	t.set(regionKey, units.Bytes(1<<(bits.Len64(uint64(value))-1)).String())
}

func guardedRegionSize(t *translator, value int64) {
	if units.Bytes(value) < openJ9MinRegion {
		t.refusedByOpenJ9("since release 0.60 a region under 1m needs -XXgc:regionSizeWithOverride")
	}
	balancedRegionSize(t, value)
}

// percentageBudget also clears an absolute budget, which would otherwise win.
func percentageBudget(key string) rule {
	return ranged(0, unbounded, func(t *translator, percent int64) {
		if percent > 100 {
			t.refusedByOpenJ9("a budget may be at most 100 percent")
		}
		t.set(key+".percent", strconv.FormatInt(percent, 10))
		t.unset(key + ".regions")
		if t.scenario.size(key+".regions") != 0 {
			t.set(key+".regions", "0")
		}
	})
}

func headroomRate(t *translator, percent int64) {
	if percent > 50 {
		t.refusedByOpenJ9("the rate may be at most 50 percent")
	}
	t.set("balanced.global_mark.headroom_percent", strconv.FormatInt(percent, 10))
}

// refusedByOpenJ9 warns of the flag in hand.
func (t *translator) refusedByOpenJ9(why string) {
	warning := fmt.Sprintf("a real OpenJ9 refuses %s: %s", abbreviate(t.flag), why)
	if len(t.refused) < maxListed && !slices.Contains(t.refused, warning) {
		t.refused = append(t.refused, warning)
	}
}

func simulateNUMA(t *translator, nodes int64) {
	t.set("numa.nodes", strconv.FormatInt(max(1, nodes), 10))
}

func markRatio(t *translator, text string) error {
	partial, mark, _ := strings.Cut(text, ":")
	if partial != "1" && mark != "1" {
		return errors.New("write n:d with one side 1, as in 1:2")
	}
	if err := number("balanced.global_mark.ratio_partial", 1, unbounded).apply(t, partial); err != nil {
		return err
	}
	return number("balanced.global_mark.ratio_mark", 1, unbounded).apply(t, mark)
}

// nurseryAge follows OpenJ9 in taking a nursery as old as the maximum age for a nursery of age 1.
func (t *translator) nurseryAge() {
	maxAge, _ := integer(t.scenario.Get("balanced.max_age"))
	nursery := -1
	for i, setting := range t.Settings {
		switch setting.Key {
		case "balanced.max_age":
			maxAge, _ = integer(setting.Value)
		case "balanced.nursery_max_age":
			nursery = i
		}
	}
	if nursery >= 0 {
		if age, _ := integer(t.Settings[nursery].Value); age >= maxAge {
			t.Settings[nursery].Value = "1"
		}
	}
}
