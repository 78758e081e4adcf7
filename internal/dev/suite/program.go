package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// steadyFlags make a program allocate the same in every run, and under the recorder. What C2 optimises away
// depends on when it compiles, and the JDK's archive of classes holds objects that no program allocates.
var steadyFlags = []string{"-Xshare:off", "-XX:TieredStopAtLevel=1"}

// program is a row of suite/programs.tsv.
type program struct {
	name, tightHeap string
	heldOut         bool
	packages, jars  []string
	// modules are those of the JDK whose sources the program compiles.
	modules []string
	// dir holds its classes, inputs and logs.
	dir string
}

// row is a line of one of the suite's tables, by column.
type row map[string]string

func readTable(path string) ([]row, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; run this from the project's root", err)
	}
	defer file.Close()
	table := csv.NewReader(file)
	table.Comma = '\t'
	lines, err := table.ReadAll()
	if err != nil || len(lines) == 0 {
		return nil, err
	}
	var rows []row
	for _, line := range lines[1:] {
		r := row{}
		for i, column := range lines[0] {
			r[column] = line[i]
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// readPrograms returns the named programs, or all of them if there is no name.
func readPrograms(work string, names []string) ([]program, error) {
	rows, err := readTable("suite/programs.tsv")
	if err != nil {
		return nil, err
	}
	var programs []program
	for _, r := range rows {
		if name := r["name"]; len(names) == 0 || slices.Contains(names, name) {
			programs = append(programs, program{
				name: name, tightHeap: r["tight_heap"], heldOut: r["held_out"] == "yes", dir: filepath.Join(work, name),
				packages: strings.Fields(r["packages"]), jars: strings.Fields(r["jars"]),
				modules: strings.Fields(r["modules"]),
			})
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(programs, func(p program) bool { return p.name == name }) {
			return nil, fmt.Errorf("suite/programs.tsv has no program %q", name)
		}
	}
	return programs, nil
}

func (p program) recording() string { return "suite/" + p.name + ".csv.gz" }

func (p program) driver() string { return strings.ToUpper(p.name[:1]) + p.name[1:] + "Driver" }

func (p program) classPath() string {
	path := []string{p.dir}
	for _, jar := range p.jars {
		path = append(path, "/usr/share/java/"+jar+".jar")
	}
	return strings.Join(path, ":")
}

// commandLine returns the java command that runs the program in its folder.
func (p program) commandLine(flags ...string) []string {
	return slices.Concat([]string{"java"}, steadyFlags, flags, []string{"-cp", p.classPath(), p.driver()}, p.modules)
}

// prepare installs the program, unpacks its input and compiles its driver.
func (p program) prepare() error {
	if err := os.MkdirAll(p.dir, 0o755); err != nil {
		return err
	}
	packages := append([]string{"openjdk-17-jdk-headless", "gcc", "unzip"}, p.packages...)
	if exec.Command("dpkg", append([]string{"--status"}, packages...)...).Run() != nil {
		install := []string{"apt-get", "install", "--yes", "--no-upgrade", "--no-install-recommends"}
		if err := execute(".", append(install, packages...)...); err != nil {
			return err
		}
	}
	for _, module := range p.modules {
		if err := p.unpack(module); err != nil {
			return err
		}
	}
	return execute(".", "javac", "-J-XX:TieredStopAtLevel=1", "-nowarn", "-proc:none", "-d", p.dir,
		"-cp", p.classPath(), "-sourcepath", "testdata/java", "suite/drivers/"+p.driver()+".java")
}

// unpack puts a JDK module's sources in the program's folder. Installing their package would upgrade the JDK.
func (p program) unpack(module string) error {
	work := filepath.Dir(p.dir)
	archive := filepath.Join(work, "usr/lib/jvm/openjdk-17/lib/src.zip")
	if _, err := os.Stat(archive); err != nil {
		const fetch = "apt-get download openjdk-17-source && dpkg-deb --extract openjdk-17-source_*.deb ."
		if err := execute(work, "sh", "-c", fetch); err != nil {
			return err
		}
	}
	return execute(p.dir, "unzip", "-qn", archive, module+"/*", "-x", module+"/module-info.java")
}

// execute runs a command in a folder. All that it prints goes to the standard error.
func execute(dir string, line ...string) error {
	command := exec.Command(line[0], line[1:]...)
	command.Dir, command.Stdout, command.Stderr = dir, os.Stderr, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(line, " "), err)
	}
	return nil
}
