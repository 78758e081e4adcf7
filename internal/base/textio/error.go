package textio

import (
	"errors"
	"fmt"
)

// ErrCutOff is wrapped by the error for a compressed stream that ends early. Every whole line
// before the cut has been delivered by then.
var ErrCutOff = errors.New("the compressed data is cut off")

// Error is bad input, with the place where it was found. It prints as "file:line: cause; fix".
type Error struct {
	// File is a path, or the name of whatever else the input came from.
	File string
	// Line counts from 1. Zero means the input as a whole.
	Line int
	Err  error
}

// Errorf returns an [*Error] whose cause is formatted as by [fmt.Errorf].
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Err: fmt.Errorf(format, args...)}
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Err.Error()
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }
