package jfr

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/units"
)

// otherOptions are those that -XX:FlightRecorderOptions takes and that have no bearing on its memory.
var otherOptions = []Option{
	"dumppath", "maxchunksize", "old-object-queue-size", "preserve-repository", "repository",
	"retransform", "sampleprotection", "samplethreads", "stackdepth",
}

var (
	flagPrefix = regexp.MustCompile(`(?i)^\s*-XX:FlightRecorderOptions[=:]`)
	// Commas separate settings, except within quotes.
	settingPattern = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^,])+`)
)

// Parse reads the value of -XX:FlightRecorderOptions, such as "memorysize=20m,stackdepth=128", with or
// without the flag's name in front. It passes over the options that do not concern memory. Like
// the JVM, it refuses an unknown option and one that is given twice.
func Parse(text string) (Options, error) {
	var options Options
	var seen []Option
	for _, setting := range settingPattern.FindAllString(flagPrefix.ReplaceAllString(text, ""), -1) {
		if strings.TrimSpace(setting) == "" {
			continue
		}
		name, value, _ := strings.Cut(setting, "=")
		option := Option(strings.ToLower(strings.TrimSpace(name)))
		if slices.Contains(seen, option) {
			return Options{}, fmt.Errorf("%s is given twice; keep one", option)
		}
		seen = append(seen, option)
		if err := options.set(option, strings.Trim(strings.TrimSpace(value), `"'`)); err != nil {
			return Options{}, err
		}
	}
	return options, nil
}

func (o *Options) set(option Option, value string) (err error) {
	switch option {
	case MemorySize:
		o.MemorySize, err = parseSize(value)
	case GlobalBufferSize:
		o.GlobalBufferSize, err = parseSize(value)
	case BufferCount:
		o.BufferCount, err = parseCount(value)
	case ThreadBufferSize:
		o.ThreadBufferSize, err = parseSize(value)
	default:
		if !slices.Contains(otherOptions, option) {
			return fmt.Errorf("unknown option %.40q; the memory options are %s, %s, %s and %s",
				option, MemorySize, GlobalBufferSize, BufferCount, ThreadBufferSize)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", option, err)
	}
	return nil
}

func parseSize(text string) (*units.Bytes, error) {
	size, err := units.ParseBytes(text)
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a size; write a whole number of bytes, or one with k, m or g", text)
	}
	// A JVM would not complain, but read 1.5m and 1t as one byte.
	if strings.Contains(text, ".") || size >= units.TiB && strings.ContainsAny(text, "tT") {
		return nil,
			fmt.Errorf("a JVM reads only whole numbers with k, m or g; write %s for %q", jvmSpelling(size), text)
	}
	return &size, nil
}

func jvmSpelling(size units.Bytes) string {
	if size != 0 && size%units.GiB == 0 {
		return fmt.Sprintf("%dg", size/units.GiB)
	}
	return size.String()
}

func parseCount(text string) (*int64, error) {
	count, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("%.40q is not a count; write a whole number such as %d", text, defaultBufferCount)
	}
	return &count, nil
}
