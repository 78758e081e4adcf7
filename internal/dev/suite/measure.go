package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/gclog"
	"github.com/regionsim/regionsim/internal/jvm/gclog/logfile"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

var collectors = []string{"G1", "Serial", "Parallel"}

// setting is one way to run a program.
type setting struct {
	collector, sizing, flags, logTags string
}

// settings returns three sizings for each collector: a small fixed young generation with room to spare and
// no page faults, a heap that forces collections of old objects, and a roomy heap that the JVM divides.
func (p program) settings() []setting {
	const (
		shared = "-XX:ActiveProcessorCount=2 -XX:MetaspaceSize=256m"
		tags   = "gc*,gc+age=trace,gc+plab=debug"
	)
	var all []setting
	for _, collector := range collectors {
		name, flags := strings.ToLower(collector), "-XX:+Use"+collector+"GC "+shared
		fixed := " -Xms512m -Xmx512m -Xmn32m -XX:+AlwaysPreTouch"
		if collector == "Parallel" {
			fixed += " -XX:-UseAdaptiveSizePolicy"
		}
		all = append(all,
			// Logging phases lengthens a pause, so only one run counts cards.
			setting{name, "fixed", flags + fixed, tags + ",gc+phases=debug"},
			setting{name, "tight", flags + " -Xms" + p.tightHeap + " -Xmx" + p.tightHeap, tags},
			setting{name, "roomy", flags + " -Xms384m -Xmx384m", tags})
	}
	return all
}

const header = "program\tcollector\tsizing\tyoung\tmixed\tfull\tcycles\tyoung_ms\tmixed_ms\tfull_ms\tpause_ms\t" +
	"marking_ms\tmutator_ms\tallocated_bytes\tsurvivor_bytes\tpromoted_bytes\tcards\tflags"

// measure writes a row for each run of each program. It needs an idle machine.
func measure(w io.Writer, programs []program, repeats int) error {
	fmt.Fprintln(w, header)
	for _, p := range programs {
		for _, s := range p.settings() {
			paths, err := p.logs(s, repeats)
			if err != nil {
				return err
			}
			for _, path := range paths {
				figures, err := figuresOf(path)
				if err != nil {
					return err
				}
				flags := strings.Join(steadyFlags, " ") + " " + s.flags
				fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", p.name, s.collector, s.sizing, figures, flags)
			}
		}
	}
	return nil
}

// logs returns the logs that there are of a setting, once it has made at least so many.
func (p program) logs(s setting, least int) ([]string, error) {
	var paths []string
	for {
		path := filepath.Join(p.dir, fmt.Sprintf("%s-%s-%d.log", s.collector, s.sizing, len(paths)))
		if _, err := os.Stat(path); err != nil {
			if len(paths) >= least {
				return paths, nil
			}
			if err := p.log(s, path); err != nil {
				return nil, err
			}
		}
		paths = append(paths, path)
	}
}

// log runs the program. A run that is cut short leaves no log.
func (p program) log(s setting, path string) error {
	flags := append(strings.Fields(s.flags), "-Xlog:"+s.logTags+":file=running.log::filecount=0")
	if err := execute(p.dir, p.commandLine(flags...)...); err != nil {
		return err
	}
	return os.Rename(filepath.Join(p.dir, "running.log"), path)
}

var (
	scannedCards = regexp.MustCompile(`Scanned Cards: .* Sum: (\d+)`)
	markingTime  = regexp.MustCompile(`Concurrent Mark From Roots ([\d.]+)ms`)
)

// figuresOf returns the cells from young to cards.
func figuresOf(path string) (string, error) {
	log, err := logfile.Open(path)
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	t := totalsOf(log.Longest())
	return fmt.Sprintf("%d\t%d\t%d\t%d\t%.1f\t%.1f\t%.1f\t%.1f\t%s\t%.0f\t%d\t%d\t%d\t%s",
		t.count[sim.Young], t.count[sim.Mixed], t.count[sim.Full], t.count[sim.Remark],
		t.time[sim.Young], t.time[sim.Mixed], t.time[sim.Full], t.paused, sumOf(markingTime, text), t.mutator,
		t.allocated, t.survived, t.promoted, sumOf(scannedCards, text)), nil
}

// totals are those of a log up to its last pause. Only young pauses count as promoting.
type totals struct {
	count                         map[sim.PauseKind]int
	time                          map[sim.PauseKind]units.Millis
	paused, mutator               units.Millis
	allocated, survived, promoted units.Bytes
}

func totalsOf(run gclog.Run) totals {
	t := totals{count: map[sim.PauseKind]int{}, time: map[sim.PauseKind]units.Millis{}}
	for i := range run.Pauses {
		p := &run.Pauses[i]
		t.count[p.Kind]++
		t.time[p.Kind] += p.Duration
		t.mutator = p.Start - t.paused
		t.paused += p.Duration
		t.allocated += p.Allocated
		t.survived += p.Survived
		if p.Kind == sim.Young {
			t.promoted += p.Promoted
		}
	}
	return t
}

// sumOf adds up the numbers that a pattern captures. It returns an empty cell if the log has none.
func sumOf(pattern *regexp.Regexp, text []byte) string {
	matches := pattern.FindAllSubmatch(text, -1)
	if len(matches) == 0 {
		return ""
	}
	var sum float64
	for _, match := range matches {
		n, _ := strconv.ParseFloat(string(match[1]), 64) // The pattern admits only numbers.
		sum += n
	}
	return fmt.Sprintf("%.0f", sum)
}
