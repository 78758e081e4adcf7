package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// Merge joins the shards of one experiment into the table of an unsharded sweep. Its error names
// every shard that is repeated, unfinished or missing.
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
					nameShards([]int{run}, count), other.Name, part.Name))
				reported = true
			}
			holder[run], whole.lines[run] = part, part.lines[run]
		}
	}
	problems = append(problems, gaps(whole, parts, count)...)
	if len(problems) > 0 {
		return nil, badInput("cannot merge: %s", strings.Join(abridge(problems), "; "))
	}
	return whole, nil
}

// emptyLike returns a table with no rows for the experiment that all the parts share.
func emptyLike(parts []*Table) (*Table, error) {
	index := slices.IndexFunc(parts, func(t *Table) bool { return t.Len() > 0 })
	if index < 0 {
		return nil, badInput("cannot merge: the files hold no finished run")
	}
	first := parts[index]
	for _, part := range parts {
		if part.Header == nil {
			return nil, textio.Errorf(part.Name, 0, "the file is empty; run its shard again")
		}
		if !part.sameExperiment(first) {
			return nil, textio.Errorf(part.Name, 0,
				"it holds another experiment than %s; every shard needs the same source, settings, --vary and --seeds", first.Name)
		}
	}
	return &Table{Header: first.Header, Experiment: first.Experiment, Runs: first.Runs, lines: map[int]string{}}, nil
}

func (t *Table) sameExperiment(other *Table) bool {
	return slices.Equal(t.Header, other.Header) && (t.Len() == 0 || t.Experiment == other.Experiment && t.Runs == other.Runs)
}

// shardCount infers the N of --shard I/N from the distance between a file's runs. It returns 0
// when no file has two runs, or the files disagree.
func shardCount(parts []*Table) int {
	count := 0
	for _, part := range parts {
		runs := part.finished()
		if part.Partial || len(runs) < 2 {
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
	missing := whole.missing(Whole.Runs(whole.Runs))
	var problems []string
	for _, part := range parts {
		runs := part.finished()
		lacking := len(missing)
		if count > 0 && len(runs) > 0 {
			own := shardOf(runs[0], count)
			missing = slices.DeleteFunc(missing, func(run int) bool { return shardOf(run, count) == own })
		}
		if len(missing) < lacking || part.Partial && lacking > 0 {
			problems = append(problems, part.Name+" is partial, so runs are missing: repeat its sweep command to finish it")
		}
	}
	if len(missing) > 0 {
		problems = append(problems, fmt.Sprintf("missing: %s (%d of the %d runs)", nameShards(missing, count), len(missing), whole.Runs))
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
