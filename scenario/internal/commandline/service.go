package commandline

import (
	"cmp"
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/launcher"
)

// readUnit reads a service of systemd. Its variables hold wherever they stand.
func (p *process) readUnit(text string) error {
	var start string
	var startLine int
	var fromFile *condition
	for line, setting := range logicalLines(text, `\`, "#;") {
		key, value, _ := strings.Cut(setting, "=")
		var err error
		switch value = strings.TrimSpace(value); strings.TrimSpace(key) {
		case "Environment":
			err = p.unitVariables(value, line)
		case "EnvironmentFile": // which wins over Environment
			fromFile = fromElsewhere(Abbreviate(strings.TrimPrefix(value, "-")), line)
		case "ExecStart":
			if start != "" && value != "" {
				return refuse(line, "this is a second command, after that of line %d", startLine)
			}
			start, startLine = strings.TrimLeft(value, "-+!:"), line
		case "MemoryMax", "MemoryLimit":
			if value != "infinity" {
				err = p.limitMemory(value, line)
			}
		case "CPUQuota":
			err = p.limitProcessors(cmp.Or(strings.TrimSuffix(value, "%"), "0"), 100, line)
		}
		if err != nil {
			return err
		}
	}
	if fromFile != nil {
		if err := p.include(*fromFile); err != nil {
			return err
		}
	}
	return p.unitCommand(start, startLine)
}

func (p *process) unitVariables(text string, line int) error {
	pairs, err := launcher.SplitOptions(text)
	if err != nil {
		return refuse(line, "%v", err)
	}
	if len(pairs) == 0 {
		clear(p.variables)
	}
	for _, pair := range pairs {
		if name, value, ok := strings.Cut(pair, "="); ok && !strings.HasPrefix(name, "-") {
			p.export(name, value, line)
		}
	}
	return nil
}

var (
	// unitWords is a variable that systemd splits into words, and unitValue one that it leaves whole.
	unitWords = lazy.Regexp(`^\$(\w+)$`)
	unitValue = lazy.Regexp(`\$\$|\$\{(\w+)\}`)
)

func (p *process) unitCommand(text string, line int) error {
	written, err := launcher.SplitOptions(text)
	if err != nil {
		return refuse(line, "%v", err)
	}
	var words []string
	for _, word := range written {
		if m := unitWords().FindStringSubmatch(word); m != nil {
			split, err := launcher.SplitOptions(p.valueOf(m[1], word, line))
			if err != nil {
				return refuse(line, "%s: %v", word, err)
			}
			words = append(words, split...)
			continue
		}
		words = append(words, unitValue().ReplaceAllStringFunc(word, func(reference string) string {
			if reference == "$$" {
				return "$"
			}
			return p.valueOf(strings.Trim(reference, "${}"), reference, line)
		}))
	}
	return p.run(words, nil, line)
}

// valueOf returns the value of a variable, or an unknown.
func (p *process) valueOf(name, written string, line int) string {
	value, set := p.use(name)
	switch {
	case p.spend(len(value)) != nil: // which refuses the text in the end
		return ""
	case !set:
		return p.unsetVariable(written, line)
	}
	return value
}

var (
	property = lazy.Regexp(`^([\w.-]+)\s*[=:\s]\s*(.*)$`)
	// propertyEscapes are those that Java writes into a properties file.
	propertyEscapes = strings.NewReplacer(`\:`, ":", `\=`, "=", `\#`, "#", `\\`, `\`)
)

// readProperties reads keys and values, as Gradle, Spark and service wrappers keep them.
func (p *process) readProperties(text string) {
	for line, setting := range logicalLines(text, `\`, "#!") {
		if m := property().FindStringSubmatch(setting); m != nil {
			p.export(m[1], propertyEscapes.Replace(m[2]), line)
		}
	}
}

var (
	batchComment = lazy.Regexp(`(?i)^@?(rem\b|::|echo\b)`)
	batchControl = lazy.Regexp(`(?i)^@?(if|for|goto|call)\b`)
	// batchSet is an assignment in cmd, with or without quotes around it, or in PowerShell.
	batchSet      = lazy.Regexp(`(?i)^@?set\s+(?:"(\w+)=(.*)"|(\w+)=(.*))$|^\$env:(\w+)\s*=\s*["'](.*)["']$`)
	batchVariable = lazy.Regexp(`(?i)%\w+%|%\*|\$env:\w+`)
)

// readBatch reads a batch file or a command of Windows, in which a backslash escapes nothing. Its lines
// must run one after the other.
func (p *process) readBatch(text string) error {
	for line, statement := range logicalLines(text, "^`", "#") {
		if batchComment().MatchString(statement) {
			continue
		}
		if m := batchControl().FindStringSubmatch(statement); m != nil {
			return refuse(line, "the flags may depend on this `%s`, which is not run here", m[1])
		}
		assigned := ""
		if m := batchSet().FindStringSubmatch(statement); m != nil {
			assigned, statement = strings.ToUpper(m[1]+m[3]+m[5]), m[2]+m[4]+m[6]
		}
		statement = batchVariable().ReplaceAllStringFunc(statement, func(written string) string {
			name := strings.Trim(strings.TrimPrefix(strings.ToUpper(written), "$ENV:"), "%")
			if name == assigned && p.variables[name] == nil {
				return ""
			}
			return p.valueOf(name, written, line)
		})
		if assigned != "" {
			p.export(assigned, statement, line)
			continue
		}
		words, err := launcher.SplitOptions(statement)
		if err != nil {
			return refuse(line, "%v", err)
		}
		if len(words) > 0 && strings.HasPrefix(words[0], "-") {
			err = p.runList(words)
		} else {
			err = p.run(words, nil, line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
