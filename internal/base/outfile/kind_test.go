package outfile

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFileIsReplacedOnlyByItsOwnKind(t *testing.T) {
	kinds := map[string]Kind{
		"page": Page, "picture": Picture, "pauses": Pauses, "sweep": Sweep, "fitted": Fitted,
		"counterexample": Counterexample, "recording": Recording, "partial": PartialRecording, "zero": {},
	}
	const log = "[0.004s][info][gc] Using G1\n"
	const rows = "birth,death,size,count\n0,,56,179.072\n"
	for content, replacedBy := range map[string][]string{
		"<!doctype html>\n<html>\n<title>regionsim</title>":              {"page"},
		"<?xml version=\"1.0\"?>\n<!-- Made -->\n<svg\n\txmlns=\"svg\">": {"picture"},
		"\x89PNG\r\n\x1a\n": {"picture"},
		"%PDF-1.4\n":        {"picture"},
		`{"id":7,"kind":"young","cause":"explicit"}`:                         {"pauses"},
		"workers,seed,outcome,run,runs,version,experiment\n":                 {"sweep"},
		"\ufeff,,\r\n\"Seed\",\"Outcome\",\"run\",\"runs\"\r\n":              {"sweep"},
		"version: 1\nfitted:\n  logs: [gc.log]\n":                            {"fitted"},
		"version: 1\ndescription: Breaks the model invariant.\n":             {"counterexample"},
		"# regionsim-recording: 2\n" + rows:                                  {"recording"},
		"# regionsim-recording: 3\n# jdk: 17\n# partial: it failed\n" + rows: {"recording", "partial"},
		rows: {"recording"},

		"[0.004s][info][gc] Using G1\n":                         nil,
		"\x00\x00\x00[9.1s][info][gc] GC(7) Pause Young\n":      nil,
		"0.2: [GC (Allocation Failure) 33K->5K(99K), 0.1 secs]": nil,
		"<?xml version=\"1.0\" ?>\n<verbosegc>":                 nil,
		`{"log":"[0.004s][info][gc] Using G1\n"}`:               nil,
		"a T1 O1 S40 N2\n":                                      nil,
		"version: 1\ncollector: g1\n":                           nil,
		"<!doctype html>\n<title>My course</title>":             nil,

		// The program's own lines, before a log on standard output.
		"fitted: 12 trees\n" + log:             nil,
		"trial, seed, outcome\n" + log:         nil,
		"<svg width=\"3\">\n" + log:            nil,
		`{"id":1,"kind":"order"}` + "\n" + log: nil,
		"description: Breaks the ice\n" + log:  nil,

		"BZh91AY&SY":   nil,
		"\x1f\x8b\x08": nil,
	} {
		for _, name := range []string{"out", "out.gz", "out.zst"} {
			path := filepath.Join(t.TempDir(), name)
			require.NoError(t, os.WriteFile(path, Pack(path, []byte(content)), 0o600))
			for kindName, kind := range kinds {
				err := Check(path, kind)
				assert.Equal(t, slices.Contains(replacedBy, kindName), err == nil,
					"%s over %q in %s: %v", kindName, content, name, err)
			}
		}
	}
}

func TestAnEmptyFileIsReplacedByAnyKind(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	for _, content := range []string{"", "\r\n"} {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		assert.NoError(t, Check(path, Kind{}))
	}
}
