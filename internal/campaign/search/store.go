package search

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/prepcheck/prepcheck/corpus"
)

// format is that of the files that searches are kept in.
const format = 1

// largestFile bounds what such a file may unpack to.
const largestFile = 1 << 30

// stored is a file's contents: JSON, packed with gzip.
type stored[T any] struct {
	Format   int `json:"format"`
	Contents T   `json:"contents"`
}

// readFile gives the zero T if there is no such file.
func readFile[T any](path string) (T, error) {
	var file stored[T]
	packed, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return file.Contents, nil
	}
	if err != nil {
		return file.Contents, err
	}
	text, err := unpack(packed)
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err == nil && file.Format != format {
		err = fmt.Errorf("it has format %d, and this prepcheck reads format %d", file.Format, format)
	}
	if err != nil {
		return file.Contents, fmt.Errorf("%s: cannot be read as a stored search (%w); restore it, or delete it to search anew", path, err)
	}
	return file.Contents, nil
}

func unpack(packed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, largestFile))
}

func writeFile[T any](path string, contents T) error {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(writer).Encode(stored[T]{format, contents}), writer.Close(), os.MkdirAll(filepath.Dir(path), 0o777))
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return corpus.WriteFile(path, packed.Bytes(), 0o666)
}
