package outfile

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// An output's temporary file and its lock are hidden files in its folder.
const (
	hiddenPrefix    = ".regionsim-"
	temporarySuffix = ".tmp"
	lockSuffix      = ".lock"
)

// abandonedAfter is how long another output's hidden file must have lain untouched to be removed. A
// temporary file exists only while its output is being written out, which takes seconds.
const abandonedAfter = time.Hour

// hiddenStem starts the paths of an output's hidden files. It holds a hash of the output's name,
// which may itself be as long as a name can be.
func hiddenStem(target string) string {
	hash := sha256.Sum256([]byte(filepath.Base(target)))
	return filepath.Join(filepath.Dir(target), fmt.Sprintf("%s%x", hiddenPrefix, hash[:6]))
}

// createTemporary makes the file that will become target, with the permissions that target has.
func createTemporary(target string) (*os.File, error) {
	name := hiddenStem(target) + "-" + rand.Text()[:8] + temporarySuffix
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	if earlier, err := os.Stat(target); err == nil {
		_ = file.Chmod(earlier.Mode().Perm()) // not every file system has modes
	}
	return file, nil
}

// removeLeftovers removes what killed commands left in target's folder: the temporary files of that
// output, and the abandoned hidden files of any other.
func removeLeftovers(target string) {
	folder, stem := filepath.Dir(target), hiddenStem(target)
	names, _ := fs.Glob(os.DirFS(folder), hiddenPrefix+"*") // the pattern is valid
	for _, name := range names {
		path := filepath.Join(folder, name)
		info, err := os.Lstat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		abandoned := time.Since(info.ModTime()) > abandonedAfter
		switch extension := filepath.Ext(name); {
		case extension == temporarySuffix && (abandoned || strings.HasPrefix(path, stem)):
			os.Remove(path)
		case extension == lockSuffix && abandoned && path != stem+lockSuffix:
			removeIfUnlocked(path)
		}
	}
}
