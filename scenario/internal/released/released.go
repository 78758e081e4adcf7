// Package released spells a scenario as the first release did. Sweep files hold a hash of that text,
// so that text may never change. A new key needs no entry here; a JVM flag that comes to set another old key does.
package released

import (
	"cmp"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/scenario/internal/yamltree"
)

const (
	step         = "allocate cohort store expect root unroot drop collect repeat"
	distribution = "weight constant uniform exponential lognormal weibull pareto mixture survival immortal phase min max"
)

// order has the keys of each group or list, by its last name, in the order in which they were written.
var order = map[string]string{
	"": "version description fitted collector seed jdk workers heap numa cost verify balanced g1 " +
		"final_gc census warmup tgc workload",
	"fitted": "logs min_age max_age",
	"heap":   "size region_size object_alignment survivor_alignment min_object_size",
	"numa":   "nodes page_size",
	"cost":   "allocation_rate mark_rate copy_rate pause_ms region_ms object_ns card_ns",
	"tgc":    "tables every last",

	"balanced": "eden_size adaptive_eden min_eden_size max_eden_size pause_target_ms min_gc_percent max_gc_percent " +
		"max_age nursery_max_age dynamic_selection budget core_sample_budget fragmentation_target_percent " +
		"defragment_threshold_percent copy_forward min_plab_size max_plab_size global_mark remembered_set selector",
	"budget":             "percent regions",
	"core_sample_budget": "percent regions",
	"global_mark":        "ratio_partial ratio_mark intermission increment_ms headroom_percent headroom enabled concurrent",
	"remembered_set":     "size limit stable_regions",

	"g1": "young_size min_young_size max_young_size new_ratio min_young_percent max_young_percent reserve_percent " +
		"pause_target_ms pause_interval_ms confidence_percent preventive_gc survivor_ratio target_survivor_percent " +
		"max_tenuring_threshold ihop_percent adaptive_ihop ihop_samples mixed_live_percent heap_waste_percent " +
		"mixed_count_target mixed_max_percent retain_live_percent dead_percent eager_reclaim eager_reclaim_limit plab",
	"plab": "young_size old_size min_size resize buffer_waste_percent target_waste_percent last_occupancy_percent " +
		"weight_percent",

	"workload": "trace format strict root_sets script threads turn repeat phases",
	"script":   step, "steps": step,
	"allocate": "name count size slots thread unrooted",
	"cohort":   "count size lifetime thread",
	"store":    "holder slot value", "expect": "holder slot value",
	"root": "object thread", "unroot": "object thread",
	"repeat": "times steps",

	"phases":      "name repeat allocate threads populations phases collect",
	"populations": "name share count thread size lifetime list tree array queue cache popular",
	"size":        distribution, "lifetime": distribution, "mixture": distribution,
	"uniform": "min max", "exponential": "mean", "lognormal": "median sigma",
	"weibull": "scale shape", "pareto": "scale shape", "survival": "age alive",
	"list": "length", "tree": "depth fanout", "array": "length",
	"queue": "length unlink", "cache": "entries", "popular": "targets",
}

// rank returns the place of a name in its group, or -1 for one that came later.
func rank(group, name string) int { return slices.Index(strings.Fields(order[group]), name) }

// HasKey reports whether the first release had a dotted key, which is not within a list.
func HasKey(key string) bool {
	group := ""
	for name := range strings.SplitSeq(key, ".") {
		if rank(group, name) < 0 {
			return false
		}
		group = name
	}
	return true
}

// Sets reports whether a JVM flag could set a key in the first release.
func Sets(flag, key string) bool {
	clearsAbsoluteBudget := strings.Contains(strings.ToLower(flag), "percentagebudget") && strings.HasSuffix(key, ".regions")
	return HasKey(key) && !clearsAbsoluteBudget && !strings.Contains(flag, "ActiveProcessorCount")
}

// Assumed returns the defaults that came with a JVM flag that gives a key this value.
func Assumed(key, value string) map[string]string {
	if key == "collector" && value == "balanced" {
		return map[string]string{"balanced.selector": "projected-survival", "balanced.adaptive_eden": "true"}
	}
	return nil
}

// Format writes a scenario's tree, which it changes. It leaves out the keys that counts rejects,
// but for those of the workload, which have no defaults.
func Format(root *yamltree.Node, counts func(key string, isReleased bool) bool) string {
	prune(root, "", counts)
	arrange(root, "")
	return yamltree.Format(root)
}

func prune(group *yamltree.Node, prefix string, counts func(string, bool) bool) {
	group.Entries = slices.DeleteFunc(group.Entries, func(entry yamltree.Entry) bool {
		key := prefix + entry.Key
		switch {
		case key == "workload":
			return false
		case len(entry.Value.Entries) == 0:
			return !counts(key, HasKey(key))
		}
		prune(entry.Value, key+".", counts)
		return len(entry.Value.Entries) == 0
	})
}

// arrange puts the released keys in their order, and later ones after them by name.
func arrange(n *yamltree.Node, group string) {
	slices.SortFunc(n.Entries, func(a, b yamltree.Entry) int {
		return cmp.Or(cmp.Compare(uint(rank(group, a.Key)), uint(rank(group, b.Key))), cmp.Compare(a.Key, b.Key))
	})
	for _, entry := range n.Entries {
		arrange(entry.Value, entry.Key)
	}
	for _, item := range n.Items {
		arrange(item, group)
	}
}
