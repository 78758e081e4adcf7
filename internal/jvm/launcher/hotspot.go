package launcher

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	optionsFileFlag = "-XX:VMOptionsFile="
	flagsFileFlag   = "-XX:Flags="
)

// jvmOptions adds to the launcher's options those that HotSpot reads itself (Arguments::parse).
func jvmOptions(fromLauncher []Option, host Host) ([]Option, error) {
	first, err := optionsIn(host.Getenv(ToolOptions), ToolOptions)
	if err != nil {
		return nil, err
	}
	last, err := optionsIn(host.Getenv(LastOptions), LastOptions)
	if err != nil {
		return nil, err
	}
	var all []Option
	for _, options := range [][]Option{first, fromLauncher, last} {
		options, err := withOptionsFile(options, host)
		if err != nil {
			return nil, err
		}
		all = append(all, options...)
	}
	return withFlagsFile(all, host)
}

// optionsIn reads a variable or a VMOptionsFile. No launcher sees these, so every word is a JVM's option.
func optionsIn(text, source string) ([]Option, error) {
	words, err := SplitOptions(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	options := make([]Option, len(words))
	for i, word := range words {
		if !strings.HasPrefix(word, "-") || TakesValue(word) || word == "-jar" {
			return nil, fmt.Errorf("%s: %.80q is not an option of the JVM, which will not start", source, word)
		}
		options[i] = Option{Text: word, Source: source}
	}
	return options, nil
}

func isOptionsFile(o Option) bool { return strings.HasPrefix(o.Text, optionsFileFlag) }
func isFlagsFile(o Option) bool   { return strings.HasPrefix(o.Text, flagsFileFlag) }

// withOptionsFile puts the contents of a VMOptionsFile where it is named.
func withOptionsFile(options []Option, host Host) ([]Option, error) {
	at := slices.IndexFunc(options, isOptionsFile)
	if at < 0 {
		return options, nil
	}
	path := strings.TrimPrefix(options[at].Text, optionsFileFlag)
	text, err := host.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", options[at].Text, err)
	}
	inFile, err := optionsIn(string(text), path)
	if err != nil {
		return nil, err
	}
	options = slices.Concat(options[:at], inFile, options[at+1:])
	if slices.ContainsFunc(options, isOptionsFile) {
		return nil, errors.New("a JVM takes one -XX:VMOptionsFile, which may not name another")
	}
	return options, nil
}

// withFlagsFile puts the contents of the last -XX:Flags file before all other options.
func withFlagsFile(options []Option, host Host) ([]Option, error) {
	for _, option := range slices.Backward(options) {
		if !isFlagsFile(option) {
			continue
		}
		path := strings.TrimPrefix(option.Text, flagsFileFlag)
		text, err := host.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", option.Text, err)
		}
		var inFile []Option
		for _, word := range splitFlagsFile(string(text)) {
			inFile = append(inFile, Option{Text: "-XX:" + word, Source: path})
		}
		return append(inFile, slices.DeleteFunc(options, isFlagsFile)...), nil
	}
	return options, nil
}
