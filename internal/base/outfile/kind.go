package outfile

import (
	"bytes"
	"regexp"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/base/textio"
)

// Kind is a sort of output, which is recognised by how its files start. The zero Kind recognises
// nothing, so it replaces only an empty file.
type Kind struct {
	name  string // completes "a file that is not ..."
	start func() *regexp.Regexp
}

// The kinds of output. Each pattern must go on matching what earlier releases wrote. It must also be
// strict, since a GC log on standard output starts with whatever the program printed.
var (
	Page    = Kind{"a page of regionsim's", lazy.Regexp(`(?s)\A<!doctype html>.*<title>regionsim`)}
	Picture = Kind{"a picture", lazy.Regexp(`\A(%PDF-|.PNG\r\n|(<[?!][^>]*>\s*)*<svg\s[^>]*\bxmlns=)`)}
	Pauses  = Kind{"a list of pauses in JSON", lazy.Regexp(`\A\{"id":\d+,"kind":"[^"]*","cause":`)}
	Sweep   = Kind{"a sweep file", lazy.Regexp(`(?i)\A("?#.*\n|[\s,"]*\n)*.*\bseed\W+outcome\b.*\brun\W+runs\b`)}

	// Fitted and Counterexample are scenarios that were generated, unlike those that a user wrote.
	Fitted = Kind{"a scenario that fit made", lazy.Regexp(
		"\\A# Made by `regionsim fit`|" + `(?m)^fitted:[\s{]+(logs|min_age):`)}
	Counterexample = Kind{"a saved failure", lazy.Regexp(`(?m)^description: .?Breaks the \S+ invariant`)}

	Recording = Kind{"a recording", lazy.Regexp(`\A(# regionsim-recording:|birth,death,)`)}
	// PartialRecording says so among its opening comments. Written as this kind, the recording of a
	// program that failed replaces no complete one.
	PartialRecording = Kind{"a partial recording", lazy.Regexp(`\A# regionsim-recording:.*\n(#.*\n)*# partial:`)}

	// Generated replaces any file. It is only for a name that the program chose, in a folder of its own.
	Generated = Kind{"generated", lazy.Regexp(``)}
)

// maxBlank is the length up to which a file of white space counts as empty, as after `echo > FILE`.
const maxBlank = 16

// Matches reports whether the file at path, compressed or not, is of this kind.
func (k Kind) Matches(path string) bool {
	head, err := readHead(path)
	return err == nil && k.matches(head)
}

func (k Kind) matches(head []byte) bool { return k.start != nil && k.start().Match(head) }

// check refuses to replace the existing file at path unless it is empty or of this kind.
func (k Kind) check(path string) error {
	head, err := readHead(path)
	switch {
	case err != nil:
		return occupied(path, "a file that cannot be read")
	case k.matches(head), len(head) <= maxBlank && len(bytes.TrimSpace(head)) == 0:
		return nil
	case k.start == nil:
		return occupied(path, "a file that regionsim did not write")
	}
	return occupied(path, "a file that is not "+k.name)
}

func readHead(path string) ([]byte, error) {
	in, err := textio.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	head, err := in.Peek()
	return bytes.Clone(head), err
}

func occupied(path, what string) error {
	return textio.Errorf(path, 0, "the output would overwrite %s; choose another name, or remove that file first", what)
}
