package web

import (
	"errors"
	"fmt"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/textio"
)

var (
	// commandAdvice is a clause that tells the user of a terminal which flag or key to give.
	commandAdvice = lazy.Regexp(`(; |, or )([^;,]* )?(--[a-z]|[a-z_]+\.[a-z_]+=)[^;]*`)
	// plainWord is a first word that is neither a key nor the name of a file.
	plainWord = lazy.Regexp(`^[a-z'-]+[ ,]`)
)

// sentence makes a sentence of a message that was written for a terminal.
func sentence(message string) string {
	message = strings.ReplaceAll(message, "`", "")
	if plainWord().MatchString(message) {
		message = prose.Capital(message)
	}
	if strings.HasSuffix(message, ".") || strings.HasSuffix(message, "?") {
		return message
	}
	return message + "."
}

// NoticesOf words warnings for the page, whose reader has no command line.
func NoticesOf(warnings []string) []string {
	notices := []string{}
	for _, warning := range warnings {
		notices = append(notices, sentence(commandAdvice().ReplaceAllString(warning, "")))
	}
	return notices
}

// mistakeIn words an error for the reader of the named file, who needs no name but the line. That is 0
// for an error in the whole file or in another.
func mistakeIn(file string, err error) (problem string, line int) {
	fault, ok := errors.AsType[*textio.Error](err)
	switch {
	case !ok || fault.File != file:
		return sentence(err.Error()), 0
	case fault.Line == 0:
		return sentence(fault.Err.Error()), 0
	}
	return sentence(fmt.Sprintf("Line %d: %v", fault.Line, fault.Err)), fault.Line
}
