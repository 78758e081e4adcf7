package outfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxLinks is Linux's limit on the symbolic links in one path. It ends a loop of them.
const maxLinks = 40

// resolve follows symbolic links to the file that path names, even if that file is yet to be made.
func resolve(path string) string {
	for range maxLinks {
		// Split does not clean the path, which would take "link/.." for ".".
		folder, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(folder + "."); err == nil {
			path = filepath.Join(resolved, name)
		}
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			link = filepath.Dir(path) + string(filepath.Separator) + link
		}
		path = link
	}
	return path
}

// SamePlace reports whether writing outputs at both paths would leave only the second.
func SamePlace(a, b string) bool {
	if info, err := os.Stat(a); err == nil {
		return info.Mode().IsRegular() && sameFile(a, b)
	}
	a, b = resolve(a), resolve(b)
	return filepath.Base(a) == filepath.Base(b) && sameFile(filepath.Dir(a), filepath.Dir(b))
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// redirectedStream names the standard stream that the shell has tied to a file, if there is one.
func redirectedStream(path string, file fs.FileInfo) string {
	is := func(stream *os.File) bool {
		info, err := stream.Stat()
		return err == nil && os.SameFile(file, info)
	}
	switch {
	case is(os.Stdin):
		return "standard input"
	case strings.HasPrefix(path, "/dev/"): // /dev/stdout asks for that very file
		return ""
	case is(os.Stdout):
		return "standard output"
	case is(os.Stderr):
		return "standard error"
	}
	return ""
}

// Beside returns an unused name next to path, with the label before the extensions: app.csv.gz
// gives app.LABEL.csv.gz, then app.LABEL-2.csv.gz.
func Beside(path, label string) string {
	extension := filepath.Ext(path)
	if lower := strings.ToLower(extension); lower == ".gz" || lower == ".zst" {
		extension = filepath.Ext(strings.TrimSuffix(path, extension)) + extension
	}
	stem := strings.TrimSuffix(path, extension) + "." + label
	name := stem + extension
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
}
