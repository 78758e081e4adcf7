package logfile

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/dev/corpus"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
)

const (
	jdk8  = "../testdata/jdk8.log"
	stamp = "2024-01-01T00:00:00.000000000Z"
)

type wrapping func(line string) string

func before(prefix string) wrapping { return func(line string) string { return prefix + line } }

func quoted(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func docker(text string) string {
	return `{"log":` + quoted(text) + `,"stream":"stdout","time":"` + stamp + `"}`
}

func syslog(prefix string) wrapping {
	return func(line string) string { return prefix + strings.ReplaceAll(line, "  ", "#011") }
}

var wrappings = map[string]wrapping{
	"docker's file": func(line string) string { return docker(line + "\n") },
	"docker, partial": func(line string) string {
		return docker("\n") + "\n" + docker(line[:len(line)/2]) + "\n" + docker(line[len(line)/2:]+"\r\n")
	},
	"docker logs -t":     before(stamp + " "),
	"compose":            before("shop-app-1  | "),
	"compose in colour":  before("\x1b[36mapp_1  |\x1b[0m "),
	"compose with times": before("\x1b[36mapp-1  | \x1b[0m" + stamp + " "),
	"compose, a sidecar": before("db-1   | checkpoint done, 0.5 secs\napp-1  | "),
	"CRI":                before(stamp + " stdout F "),
	"CRI, partial": func(line string) string {
		return stamp + " stdout P " + line[:len(line)/2] + "\n" + stamp + " stderr F hello\n" + stamp + " stdout F " +
			line[len(line)/2:]
	},
	"kubectl":          before("[pod/shop-5d9/app] 2024-01-01T01:00:00.123456789+01:00 "),
	"journalctl":       before("Jan 01 00:00:00 Host java[812]: "),
	"short-iso":        before("2024-01-01T00:00:00+0000 web-1 start.sh[812]: "),
	"short-full":       before("Mon 2024-01-01 00:00:00 UTC web-1 java[812]: "),
	"short-monotonic":  before("[   12.345678] web-1 java[812]: "),
	"no host":          before("Jan 01 00:00:00.123456 java[812]: "),
	"journalctl, JSON": func(line string) string { return `{"_PID":"812","MESSAGE":` + quoted(line) + `}` },
	"journalctl, bytes": func(line string) string {
		return `{"MESSAGE":` + strings.ReplaceAll(fmt.Sprintf("%d", []byte("\x1b[0m"+line)), " ", ",") + `}`
	},
	"json-pretty": func(line string) string {
		return "{\n\t\"MESSAGE\" : " + quoted(line) + ",\n\t\"_PID\" : \"812\"\n}"
	},
	"export":           before("\n_PID=812\nMESSAGE="),
	"rsyslog":          before("2024-01-01T00:00:00.123456+00:00 web-1 app: "),
	"RFC 5424":         before(`<30>1 2024-01-01T00:00:00.003Z web-1 java 812 - [meta a="b\]"] `),
	"Tanuki":           before("INFO   | jvm 1    | 2024/01/01 00:00:00 | "),
	"Tanuki in docker": func(line string) string { return docker("jvm 1    | " + line + "\n") },
}

func wrapped(text string, wrap wrapping) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(wrap(strings.TrimRight(line, "\r\n")) + "\n")
	}
	return out.String()
}

// opening keeps a long log's test quick.
func opening(text string) string {
	lines := slices.Collect(strings.Lines(text))
	return strings.Join(lines[:min(len(lines), 600)], "")
}

func TestAWrappedLogReadsAsTheCleanOne(t *testing.T) {
	for _, path := range []string{jdk8, sample, "../testdata/decorators/none.log.gz",
		"../testdata/generations/serial-jdk17.log.gz", h2Real} {
		text := opening(textOf(t, path))
		clean := mustParse(t, text)
		for name, wrap := range wrappings {
			log := mustParse(t, wrapped(text, wrap))
			assert.Equal(t, clean.Runs, log.Runs, "%s, %s", path, name)
			assert.Equal(t, clean.Summary(), log.Summary(), "%s, %s", path, name)
			assert.Len(t, log.Warnings, len(clean.Warnings), "%s, %s", path, name)
		}
	}
}

func TestSyslogsTabs(t *testing.T) {
	text := textOf(t, jdk8)
	assert.Equal(t, mustParse(t, text).Summary(),
		mustParse(t, wrapped(text, syslog("<30>Jan  1 00:00:00 web-1 java: "))).Summary())
}

func TestTheWrappedCases(t *testing.T) {
	cases := corpus.Path(t, "cases", "logs")
	plain := summaryOf(t, filepath.Join(cases, "jdk8-plain.log"))
	assert.Equal(t, "19 MiB", plain.Survived.Rounded())
	for _, name := range []string{"jdk8-prefixed.log", "jdk8-docker.log", "jdk8-colour.log"} {
		assert.Equal(t, plain, summaryOf(t, filepath.Join(cases, name)), name)
	}
	assert.EqualValues(t, 8, summaryOf(t, filepath.Join(cases, "unified-docker.log")).Total)
}

func TestWrappedFilesOfARotationAreSorted(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/rotated/*")
	var files []*textio.Reader
	for _, path := range slices.Backward(paths) {
		file, err := textio.NewReader(path, strings.NewReader(wrapped(textOf(t, path), wrappings["docker's file"])))
		require.NoError(t, err)
		files = append(files, file)
	}
	log, err := Read(files...)
	require.NoError(t, err)
	assert.Len(t, log.Runs, 1)
}

func TestTwoJVMsAreNotMergedInSilence(t *testing.T) {
	for _, path := range []string{jdk8, sample, h2Real} {
		text := opening(textOf(t, path))
		for _, prefix := range []string{"app-%d  | ", "[pod/shop-%d/app] ", "Jan 01 00:00:00 web java[%d]: "} {
			first, second := before(fmt.Sprintf(prefix, 1)), before(fmt.Sprintf(prefix, 2))
			_, err := parse(wrapped(text, func(line string) string { return first(line) + "\n" + second(line) }))
			require.ErrorContains(t, err, "are interleaved", prefix)

			log := mustParse(t, wrapped(text, first)+wrapped(text, second))
			assert.Len(t, log.Runs, 2)
			assert.Contains(t, log.Warnings[0], "2 containers or processes")
		}
	}
	var unnamed strings.Builder
	for _, id := range []int{50, 7, 51, 8, 52} {
		fmt.Fprintf(&unnamed, "GC(%d) Pause Young (Normal) 9M->8M(16M) 1.5ms\n", id)
	}
	assert.Contains(t, mustParse(t, unnamed.String()).Warnings[0], "several JVMs may be mixed")
}

func TestAnUnknownPrefixKeepsTheAges(t *testing.T) {
	text := textOf(t, jdk8)
	assert.Equal(t, mustParse(t, text).Summary(), mustParse(t, wrapped(text, before("shop-5d9 app "))).Summary())
}

func TestDetailsThatCannotBeReadAreAbsent(t *testing.T) {
	text := textOf(t, jdk8)
	log := mustParse(t, strings.ReplaceAll(text, "->", "-&gt;"))
	assert.Contains(t, strings.Join(log.Warnings, ""), "the heap's sizes but could not be read")
	var out strings.Builder
	require.NoError(t, log.Summary().WriteJSON(&out))
	require.NoError(t, log.Summary().WriteText(&out))
	assert.NotRegexp(t, `_bytes|bytes_|_rate|\b0 B`, strings.Replace(out.String(), "heap_limit_bytes", "", 1))

	for _, path := range []string{jdk8, sample} {
		log = mustParse(t, strings.ReplaceAll(textOf(t, path), " bytes, ", "_ bytes; "))
		assert.Contains(t, strings.Join(log.Warnings, ""), "like an age table", path)
		assert.NotEqual(t, gclog.FromAges, log.Runs[0].Pauses[0].Basis, path)
	}

	_, err := parse(wrapped(textOf(t, sample), func(line string) string { return `{"body":` + quoted(line) + `}` }))
	assert.ErrorContains(t, err, "wrapped in JSON")
}
