package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

// control is a slider or menu for one scenario key.
type control struct {
	Key     string   `json:"key"`
	Label   string   `json:"label"`
	Help    string   `json:"help"`
	Menu    bool     `json:"menu"`
	Options []option `json:"options"`
	Value   string   `json:"value"`

	// collector is the one that the key matters to, or empty for both.
	collector scenario.Collector
	values    []string
	spell     func(value string) string
}

// option is a value in the spelling of [scenario.Scenario.Get], and how people read it.
type option struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// standardControls returns the controls of every source. Config is the source's, resolved.
func standardControls(s scenario.Scenario, config sim.Config) []control {
	const balanced, g1 = scenario.Balanced, scenario.G1
	heaps := sharesOfHeap(config, 32, 40, 48, 56, 64, 80, 96, 128, 192, 256)
	edens := append([]string{"0"}, sharesOfHeap(config, 2, 4, 6, 8, 12, 16, 24, 32)...)
	selectors, toggle := strings.Join(s.Selectors(), " "), "true false"
	return []control{
		menu("collector", "Collector", "balanced g1", spellCollector, "OpenJ9's Balanced or HotSpot's G1."),
		slider("heap.size", "Heap", strings.Join(heaps, " "), spellSize("0"), "The size of the whole heap."),

		slider("balanced.eden_size", "Eden", strings.Join(edens, " "), spellSize("a quarter"),
			"How much the program allocates between partial collections.").under(balanced),
		slider("balanced.nursery_max_age", "Nursery age", "1 2 3 4 5", nil,
			"Regions up to this age are collected every time.").under(balanced),
		slider("balanced.max_age", "Maximum age", "2 3 4 6 8 10 12 16 20 24", nil,
			"Regions stop aging here, and selectors stop seeing them.").under(balanced),
		menu("balanced.dynamic_selection", "Dynamic selection", toggle, spellToggle,
			"Whether any region older than the nursery may be picked.").under(balanced),
		menu("balanced.selector", "Selector", selectors, nil, "The policy that picks older regions.").under(balanced),
		slider("balanced.max_plab_size", "Largest PLAB", "0 1k 2k 4k 8k 16k 32k 64k 128k", spellSize("automatic"),
			"The most that a worker takes at once to copy into. It shrinks to fit a small region.").under(balanced),

		slider("g1.young_size", "Eden and survivors", strings.Join(edens, " "), spellSize("adaptive"),
			"The size of the young generation.").under(g1),
		slider("g1.survivor_ratio", "Survivor ratio", "1 2 3 4 6 8 12 16 32", nil,
			"The young generation's size over that of survivor space.").under(g1),
		slider("g1.max_tenuring_threshold", "Tenuring age", "0 1 2 3 4 6 8 10 12 15", nil,
			"The most pauses that an object survives before it is promoted.").under(g1),
		slider("g1.plab.young_size", "Survivor PLAB", "258 512 1024 2048 4096 8192 16384", spellWords,
			"A worker's survivor buffer. While PLABs are resized, it holds for the first pause only.").under(g1),
		menu("g1.plab.resize", "Resize PLABs", toggle, spellToggle, "Whether each pause sizes the next one's buffers.").under(g1),
		menu("jdk", "JDK", "17 25", nil, "Whose rules G1 follows.").under(g1),

		slider("heap.survivor_alignment", "Survivor alignment", "0 16 32 64 128 256", spellSize("none"),
			"Survivors are copied to addresses that are a multiple of this."),
		slider("workers", "GC workers", "1 2 4 8 16 32", nil, "The threads that share a pause's work."),
		slider("numa.nodes", "NUMA nodes", "1 2 3 4 8", nil, "The machine's memory nodes."),
	}
}

// slider makes a control of numbers or sizes, separated by spaces. A nil spell shows them as they are.
func slider(key, label, values string, spell func(string) string, help string) control {
	return control{Key: key, Label: label, Help: help, values: strings.Fields(values), spell: spell}
}

func menu(key, label, values string, spell func(string) string, help string) control {
	c := slider(key, label, values, spell, help)
	c.Menu = true
	return c
}

func (c control) under(collector scenario.Collector) control {
	c.collector = collector
	return c
}

// lessonControl makes a menu for a key that has no standard control. It is named by the end of the
// key: "Jobs queue unlink" for workload.phases.0.populations.jobs.queue.unlink.
func lessonControl(key string) control {
	words := strings.Split(key, ".")
	words = words[max(slices.Index(words, "populations")+1, min(1, len(words)-1)):]
	label := strings.ReplaceAll(strings.Join(words, " "), "_", " ")
	c := menu(key, strings.ToUpper(label[:1])+label[1:], "", spellAny, "The one setting that this lesson changes.")
	if prefix, _, _ := strings.Cut(key, "."); prefix == string(scenario.Balanced) || prefix == string(scenario.G1) {
		c = c.under(scenario.Collector(prefix))
	}
	return c
}

// offering returns c with its options, among them the extra values.
func (c control) offering(extra ...string) control {
	for _, value := range extra {
		if !slices.Contains(c.values, value) {
			c.values = append(c.values, value)
		}
	}
	if !c.Menu {
		slices.SortStableFunc(c.values, func(a, b string) int { return cmp.Compare(magnitude(a), magnitude(b)) })
	}
	for _, value := range c.values {
		label := value
		if c.spell != nil {
			label = c.spell(value)
		}
		c.Options = append(c.Options, option{value, label})
	}
	return c
}

// sharesOfHeap returns sizes of whole regions, at least two, given in 64ths of the heap.
func sharesOfHeap(config sim.Config, shares ...int) []string {
	var sizes []string
	for _, share := range shares {
		regions := max(2, regionsOf(config)*share/64)
		sizes = append(sizes, (units.Bytes(regions) * config.Heap.RegionSize).String())
	}
	return slices.Compact(sizes)
}

// magnitude reads a slider's value, which is a size or a whole number.
func magnitude(value string) units.Bytes {
	size, _ := units.ParseBytes(value)
	return size
}

// spellSize spells sizes, with a word for 0.
func spellSize(zero string) func(string) string {
	return func(value string) string {
		if value == "0" {
			return zero
		}
		return magnitude(value).Rounded()
	}
}

func spellWords(value string) string { return units.Words(magnitude(value)).Bytes().Rounded() }

func spellCollector(value string) string { return strings.ToUpper(value[:1]) + value[1:] }

// spellAny spells a value of a key whose type is not known. Only a size ends in a unit.
func spellAny(value string) string {
	if size, err := units.ParseBytes(value); err == nil && strings.ContainsAny(value, "kmgt") {
		return size.Rounded()
	}
	return spellToggle(value)
}

// spellToggle leaves any value alone but true and false.
func spellToggle(value string) string {
	return cmp.Or(map[string]string{"true": "on", "false": "off"}[value], value)
}
