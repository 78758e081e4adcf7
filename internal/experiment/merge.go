package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// Merge joins the shards of one experiment into the table of an unsharded sweep. Its error names
// every shard that is repeated, unfinished or missing. It joins no rows of different models.
func Merge(parts []*Table) (*Table, error) {
	whole, err := emptyLike(parts)
	if err != nil {
		return nil, err
	}
	count := shardCount(parts)
	var problems []string
	holder := map[int]*Table{}
	for _, part := range parts {
		reported := false
		for _, run := range part.finished() {
			if other := holder[run]; other != nil && !reported {
				problems = append(problems, fmt.Sprintf("%s is repeated: both %s and %s hold it",
					nameShards([]int{run}, count), other.name, part.name))
				reported = true
			}
			holder[run], whole.lines[run] = part, whole.line(run, part.record(run))
		}
	}
	problems = append(problems, gaps(whole, parts, count)...)
	if len(problems) > 0 {
		return nil, badInput("cannot merge: %s", strings.Join(abridge(problems), "; "))
	}
	if err := checkLabels(whole, holder); err != nil {
		return nil, err
	}
	return whole, nil
}

const labelFix = "repeat its sweep command, which restores the values without running anything"

// checkLabels refuses rows that no longer say what was varied. No two runs have the same values and
// seed, so two that do have lost a column.
func checkLabels(whole *Table, holder map[int]*Table) error {
	first := map[string]int{}
	for _, run := range whole.finished() {
		labels := whole.record(run).labels
		if at := slices.Index(labels, ""); at >= 0 {
			return textio.Errorf(holder[run].name, 0, "run %d has no value for %.80s; %s", run, whole.header[at], labelFix)
		}
		line := encodeLine(labels)
		if twin, seen := first[line]; seen {
			return textio.Errorf(holder[run].name, 0,
				"runs %d and %d have the same values and seed, so a varied column was deleted or changed; %s", twin, run, labelFix)
		}
		first[line] = run
	}
	return nil
}

// emptyLike returns a table with no rows for the experiment that all the parts share.
func emptyLike(parts []*Table) (*Table, error) {
	index := slices.IndexFunc(parts, func(t *Table) bool { return t.Len() > 0 })
	if index < 0 {
		return nil, badInput("cannot merge: the files hold no finished run")
	}
	first := parts[index]
	whole := *first
	whole.lines = map[int]string{}
	for _, part := range parts {
		if err := checkShard(part, first); err != nil {
			return nil, err
		}
		if part.Len() > 0 {
			whole.widen(part)
		}
	}
	return &whole, nil
}

// checkShard refuses a file that does not belong with the first one that has rows.
func checkShard(part, first *Table) error {
	switch {
	case part.header == nil:
		return textio.Errorf(part.name, 0, "the file is empty; run its shard again")
	case part == first:
		return nil
	case part.Len() > 0 && (len(part.models) > 1 || !slices.Equal(part.models, first.models)):
		return textio.Errorf(part.name, 0, "its rows were made by %s, and those of %s by %s; rows of two models "+
			"cannot be compared, so repeat the sweep command of each older shard", part.madeBy(), first.name, first.madeBy())
	case !part.sameExperiment(first):
		return textio.Errorf(part.name, 0, "it holds another experiment than %s%s; "+
			"every shard needs the same source, settings, --vary and --seeds", first.name, part.difference(first.statement()))
	case !slices.Equal(part.keys(), first.keys()):
		return textio.Errorf(part.name, 0, "its varied columns are %.80q, but another shard has %.80q; "+
			"for the file that was changed, %s", part.keys(), first.keys(), labelFix)
	}
	return nil
}

func (t *Table) sameExperiment(other *Table) bool {
	if t.Len() == 0 {
		return slices.Equal(t.keys(), other.keys())
	}
	return t.fingerprint == other.fingerprint && t.flagsChecksum == other.flagsChecksum && t.runs == other.runs
}

// shardCount infers the N of --shard I/N from the distance between a file's runs. It returns 0
// when no file has two runs, or the files disagree.
func shardCount(parts []*Table) int {
	count := 0
	for _, part := range parts {
		runs := part.finished()
		if part.partial || len(runs) < 2 {
			continue
		}
		if count != 0 && count != runs[1]-runs[0] {
			return 0
		}
		count = runs[1] - runs[0]
	}
	return count
}

// gaps describes the runs that the whole lacks.
func gaps(whole *Table, parts []*Table, count int) []string {
	missing := whole.missing(Whole.runs(whole.runs))
	var problems []string
	for _, part := range parts {
		runs := part.finished()
		lacking := len(missing)
		if count > 0 && len(runs) > 0 {
			own := shardOf(runs[0], count)
			missing = slices.DeleteFunc(missing, func(run int) bool { return shardOf(run, count) == own })
		}
		if len(missing) < lacking || part.partial && lacking > 0 {
			problems = append(problems, part.name+" is partial, so runs are missing: repeat its sweep command to finish it")
		}
	}
	if len(missing) > 0 {
		shards := nameShards(missing, count)
		problems = append(problems, fmt.Sprintf("missing: %s (%d of the %d runs)", shards, len(missing), whole.runs))
	}
	return problems
}

// nameShards names the shards that hold some runs: by number if their count is known.
func nameShards(runs []int, count int) string {
	var names []string
	seen := map[string]bool{}
	for _, run := range runs {
		name := fmt.Sprintf("the shard with run %d", run)
		if count > 0 {
			name = "shard " + shardOf(run, count).String()
		}
		if !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	return strings.Join(abridge(names), ", ")
}

// abridge keeps a message short however many shards there are.
func abridge(items []string) []string {
	const most = 20
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}
