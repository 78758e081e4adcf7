package outfile

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// Pack compresses content if the path ends in .gz or .zst. Pieces that are packed apart and written
// one after another read back as one text.
func Pack(path string, content []byte) []byte {
	var packed bytes.Buffer
	var w io.WriteCloser
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gz":
		w = gzip.NewWriter(&packed)
	case ".zst":
		// Only an invalid option is an error.
		w, _ = zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1), zstd.WithLowerEncoderMem(true))
	default:
		return content
	}
	_, _ = w.Write(content) // a Buffer cannot fail
	_ = w.Close()
	return packed.Bytes()
}
