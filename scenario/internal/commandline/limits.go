package commandline

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/units"
)

// dockerLimit takes an option of docker or podman that limits the container. Before are the words up to it.
func (p *process) dockerLimit(before []string, option *variable) error {
	start := before[:min(len(before), 8)] // enough for sudo and its options
	onlyOptions := len(start) == 0 || strings.HasPrefix(start[0], "-")
	if !onlyOptions && !slices.Contains(start, "docker") && !slices.Contains(start, "podman") {
		return nil
	}
	switch option.name {
	case "-m", "--memory":
		option.used = true
		return p.limitMemory(option.value, option.line)
	case "--cpus":
		return p.limitProcessors(option.value, 1, option.line)
	}
	return nil
}

// limitMemory takes a size as docker and systemd write it, in powers of 1024.
func (p *process) limitMemory(text string, line int) error {
	size, err := units.ParseBytes(text)
	if err != nil {
		return refuse(line, "the limit on memory, %s, is not a size", p.unknowns.spell(text))
	}
	p.limits.Memory, p.limits.Container = size, size > 0
	return nil
}

// limitQuantity takes a size as Kubernetes writes it: 2Gi is a power of 1024, and 2G one of 1000.
func (p *process) limitQuantity(text string, line int) error {
	if strings.HasSuffix(text, "i") {
		return p.limitMemory(text+"B", line)
	}
	digits := strings.TrimRight(text, "kMGT")
	number, err := strconv.ParseFloat(digits, 64)
	if unit := text[len(digits):]; err == nil && len(unit) == 1 {
		scale := math.Pow(1000, float64(1+strings.Index("kMGT", unit)))
		text = strconv.FormatFloat(number*scale, 'f', 0, 64)
	}
	return p.limitMemory(text, line)
}

// limitProcessors takes a quota, of which perProcessor is one processor. A JVM rounds it up.
func (p *process) limitProcessors(text string, perProcessor float64, line int) error {
	quota, err := strconv.ParseFloat(text, 64)
	if inRange := quota >= 0 && quota < math.MaxInt32; err != nil || !inRange {
		return refuse(line, "the limit on processors, %s, is not a number", p.unknowns.spell(text))
	}
	p.limits.Processors = int(math.Ceil(quota / perProcessor))
	return nil
}
