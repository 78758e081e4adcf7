package fit

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/corpus"
	"github.com/regionsim/regionsim/internal/gclog"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/sim"
)

// These tests print the tables of docs/accuracy.md:
//
//	go test ./internal/fit -run Accuracy -v

var (
	programs   = []string{"h2", "lucene", "javac"}
	fixedYoung = []string{"xmn32", "xmn16", "xmn64", "xmn128", "xmn32-tt2"}
)

// measured is a row of truth.tsv: the median of three runs of a real JVM.
type measured map[string]string

func (m measured) of(column string) float64 {
	value, _ := strconv.ParseFloat(m[column], 64)
	return value
}

func programFile(t *testing.T, elem ...string) string {
	return filepath.Join(corpus.Root(t), "testdata", "programs", filepath.Join(elem...))
}

func truth(t *testing.T, program, config string) measured {
	text, err := os.ReadFile(programFile(t, "truth.tsv"))
	require.NoError(t, err)
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	require.NoError(t, err)
	at := slices.IndexFunc(rows, func(row []string) bool { return row[0] == program && row[1] == config })
	m := measured{}
	for i, name := range rows[0] {
		m[name] = rows[at][i]
	}
	return m
}

func logOf(t *testing.T, program, config string) *gclog.Log {
	log, err := gclog.Open(programFile(t, program, config+".log.gz"))
	require.NoError(t, err)
	return log
}

func fitOf(t *testing.T, log *gclog.Log) (*Fit, scenario.Scenario) {
	fit, err := Scenario(t.Context(), log, func() {})
	require.NoError(t, err)
	s, err := scenario.Read("app.yaml", bytes.NewReader(fit.YAML))
	require.NoError(t, err)
	return fit, s
}

func runWith(t *testing.T, s scenario.Scenario, flags string) (summary sim.Summary, warnings []string) {
	require.NoError(t, s.ApplyJVMFlags(flags))
	run, err := s.NewRun()
	require.NoError(t, err)
	summary, err = run.Execute(t.Context())
	require.NoError(t, err)
	return summary, run.Warnings()
}

func percentOff[T ~int | ~int64 | ~float64](simulated T, measured float64) float64 {
	return 100 * (float64(simulated)/measured - 1)
}

func TestAccuracyOfAFittedScenario(t *testing.T) {
	limits := map[string]struct{ pauses, copied float64 }{"xmn32": {3, 10}, "xmn16": {5, 15}}
	table := "| program | run | pauses | copied | promoted | pause time | warns |\n|---|---|--:|--:|--:|--:|---|\n"
	for _, program := range programs {
		_, s := fitOf(t, logOf(t, program, "xmn32"))
		for _, config := range fixedYoung {
			want := truth(t, program, config)
			got, warnings := runWith(t, s, want["flags"])
			pauses := percentOff(got.Pauses[sim.Young], want.of("young"))
			copied := percentOff(got.SurvivorBytes+got.PromotedBytes, want.of("survivor_bytes")+want.of("promoted_bytes"))
			if limit, ok := limits[config]; ok {
				assert.InDelta(t, 0, pauses, limit.pauses, "pauses of %s %s", program, config)
				assert.InDelta(t, 0, copied, limit.copied, "copied bytes of %s %s", program, config)
			}
			warns := strings.Contains(strings.Join(warnings, ""), "regionsim record")
			assert.Equal(t, config == "xmn128", warns, "%s %s", program, config)
			table += fmt.Sprintf("| %s | %s | %+.1f%% | %+.1f%% | %+.1f%% | %+.0f%% | %s |\n", program, config, pauses, copied,
				percentOff(got.PromotedBytes, want.of("promoted_bytes")), percentOff(got.TotalPause, want.of("pause_ms")),
				map[bool]string{true: "yes", false: "no"}[warns])
		}
	}
	fmt.Println(table)
}

func TestAccuracyOfCalibratedPauseTimes(t *testing.T) {
	others := fixedYoung[1:]
	table := "| program | " + strings.Join(others, " | ") + " |\n|---|" + strings.Repeat("--:|", len(others))
	var errors []float64
	for _, program := range programs {
		source := programFile(t, program, "lifetimes.csv.gz")
		if program == "h2" {
			source = filepath.Join(corpus.Root(t), "scenario", "builtin", "h2.csv.gz")
		}
		s, err := scenario.Load(source)
		require.NoError(t, err)
		calibration, err := Calibrate(logOf(t, program, "xmn32"))
		require.NoError(t, err)
		s.Cost = calibration.Cost
		table += "\n| " + program + " |"
		for _, config := range others {
			want := truth(t, program, config)
			got, _ := runWith(t, s, want["flags"])
			off := percentOff(got.TotalPause, want.of("pause_ms"))
			errors, table = append(errors, math.Abs(off)), table+fmt.Sprintf(" %+.0f%% |", off)
		}
	}
	slices.Sort(errors)
	middle := (errors[len(errors)/2-1] + errors[len(errors)/2]) / 2
	assert.Less(t, middle, 30.0)
	fmt.Printf("%s\n\nMedian error %.0f%%, worst %.0f%%.\n\n", table, middle, errors[len(errors)-1])
}
