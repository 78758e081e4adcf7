package logfile

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/regionsim/regionsim/internal/base/textio"
)

// The files of a rotation often come packed. They must be put in order, so an archive is read whole.
const (
	maxArchive = 1 << 30
	maxMembers = 1000
)

// packers are the formats that cannot be read, by their first bytes.
var packers = map[string]string{
	"\xfd7zXZ\x00": "xz", "BZh91AY&SY": "bzip2", "7z\xbc\xaf\x27\x1c": "7-Zip", "Rar!\x1a\x07": "RAR",
}

// unpack returns the files in a zip or tar archive, or nil if the file is none.
func unpack(file *textio.Reader) ([]*textio.Reader, error) {
	const tarMagicAt = 257
	head, _ := file.Binary().Peek(2 * tarMagicAt) // reading reports the error
	for magic, packer := range packers {
		if bytes.HasPrefix(head, []byte(magic)) {
			return nil, textio.Errorf(file.Name(), 0, "this file is packed with %s; unpack it first", packer)
		}
	}
	kind, list := "zip", zipMembers
	if len(head) > tarMagicAt && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")) && head[tarMagicAt-1] == 0 {
		kind, list = "tar", tarMembers
	} else if !bytes.HasPrefix(head, []byte("PK\x03\x04")) {
		return nil, nil
	}
	a := archive{name: file.Name()}
	whole, err := io.ReadAll(io.LimitReader(file.Binary(), maxArchive))
	if len(whole) == maxArchive {
		err = errors.New("it is larger than the limit of 1 GiB")
	}
	if err == nil {
		err = list(whole, a.add)
	}
	if err == nil && len(a.members) == 0 {
		err = errors.New("it has no files")
	}
	if err != nil {
		closeAll(a.members)
		return nil, textio.Errorf(file.Name(), 0, "this %s archive cannot be read (%w); unpack it first", kind, err)
	}
	return a.members, nil
}

type archive struct {
	name    string
	members []*textio.Reader
}

func (a *archive) add(name string, content io.Reader) error {
	if strings.HasPrefix(path.Base(name), "._") { // the attributes that macOS packs beside a file
		return nil
	}
	if len(a.members) == maxMembers {
		return errors.New("it has more than the limit of 1,000 files")
	}
	member, err := textio.NewReader(a.name+"/"+name, content)
	if err == nil {
		a.members = append(a.members, member)
	}
	return err
}

func zipMembers(whole []byte, add func(string, io.Reader) error) error {
	const encrypted = 1 // a bit of a member's flags
	packed, err := zip.NewReader(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		return err
	}
	for _, member := range packed.File {
		if member.Flags&encrypted != 0 {
			return errors.New("it has a password")
		}
		if !member.Mode().IsRegular() {
			continue
		}
		content, err := member.Open() // it holds nothing but memory
		if err == nil {
			err = add(member.Name, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func tarMembers(whole []byte, add func(string, io.Reader) error) error {
	source := bytes.NewReader(whole)
	packed := tar.NewReader(source)
	for {
		member, err := packed.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && member.Typeflag == tar.TypeReg {
			err = add(member.Name, io.NewSectionReader(source, int64(len(whole)-source.Len()), member.Size))
		}
		if err != nil {
			return err
		}
	}
}

func closeAll(files []*textio.Reader) {
	for _, file := range files {
		file.Close()
	}
}
