package record

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Command is a user's java command, adjusted for recording.
type Command struct {
	// Java is the launcher's path.
	Java string
	// Dropped holds the options left out: a choice of collector, and GC logging, which would show
	// only checkpoints and could overwrite a real log.
	Dropped []string
	// Collector is the flag of the collector that will run. It is Serial, whose full collections
	// are the cheapest, unless an option file or the environment picks another.
	Collector string

	args []string
}

// Serial is the collector that records best.
const Serial = "-XX:+UseSerialGC"

var (
	collectorFlag = regexp.MustCompile(`-XX:[+-]Use(Serial|Parallel|ParallelOld|ConcMarkSweep|G1|Z|Shenandoah|Epsilon)GC\b`)
	gcLogFlag     = regexp.MustCompile(`^(-Xlog:([^:]*[,+])?gc\b|-Xloggc:|-verbose:gc$|-XX:\+PrintGC(Details)?$)`)

	// The launcher's options whose value is the next argument.
	takesValue = []string{
		"-cp", "-classpath", "--class-path", "-p", "--module-path", "--upgrade-module-path", "--add-modules",
		"--limit-modules", "--add-exports", "--add-opens", "--add-reads", "--patch-module",
		"--enable-native-access", "--source",
	}
)

// ParseCommand reads a command line that starts with a java launcher.
func ParseCommand(line []string) (Command, error) {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(line[0])), ".exe")
	if name != "java" && name != "javaw" {
		return Command{}, fmt.Errorf("the command starts with %q, but only java itself can be recorded; "+
			"give the java command that it runs, as in: -- java -jar app.jar", line[0])
	}
	java, err := exec.LookPath(line[0])
	if err != nil {
		return Command{}, fmt.Errorf("cannot run %s; install a JDK (17 or later) or give the full path of its java", line[0])
	}
	command := adjust(line[1:])
	command.Java = java
	return command, nil
}

func adjust(args []string) Command {
	var c Command
	elsewhere := []string{os.Getenv("JAVA_TOOL_OPTIONS"), os.Getenv("JDK_JAVA_OPTIONS"), os.Getenv("_JAVA_OPTIONS")}
	end := endOfOptions(args)
	for _, arg := range args[:end] {
		if collectorFlag.FindString(arg) == arg && arg != "" || gcLogFlag.MatchString(arg) {
			c.Dropped = append(c.Dropped, arg)
			continue
		}
		c.args = append(c.args, arg)
		elsewhere = append(elsewhere, optionFile(arg))
	}
	c.args = append(c.args, args[end:]...)
	if c.Collector = chosenCollector(elsewhere); c.Collector == "" {
		c.Collector = Serial
		c.args = slices.Insert(c.args, 0, Serial)
	}
	c.Dropped = slices.DeleteFunc(c.Dropped, func(flag string) bool { return flag == c.Collector })
	return c
}

// endOfOptions returns the index of the main class, jar or module. What follows is the program's.
func endOfOptions(args []string) int {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case slices.Contains(takesValue, arg):
			i++
		case strings.HasPrefix(arg, "--module="), !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "@"):
			return i
		}
	}
	return len(args)
}

var comment = regexp.MustCompile(`(?m)(^|\s)#.*`)

// optionFile returns the options in the file that arg names, if it names one. The JVM reports a
// file that cannot be read.
func optionFile(arg string) string {
	for _, prefix := range []string{"@", "-XX:VMOptionsFile="} {
		if path, ok := strings.CutPrefix(arg, prefix); ok {
			text, _ := os.ReadFile(path)
			return comment.ReplaceAllString(string(text), "")
		}
	}
	return ""
}

func chosenCollector(options []string) string {
	for _, flag := range collectorFlag.FindAllString(strings.Join(options, " "), -1) {
		if strings.HasPrefix(flag, "-XX:+") {
			return flag
		}
	}
	return ""
}
