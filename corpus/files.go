package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText reads a file as UTF-8, or as its byte order mark says.
func ReadText(path string) ([]byte, error) {
	contents, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	contents, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), contents)
	return contents, err
}

// ReadJSON reads one of prepcheck's own JSON files.
func ReadJSON[T any](path string, into *T) error {
	contents, err := ReadText(path)
	if err != nil {
		return err
	}
	err = json.Unmarshal(contents, into)
	var syntax *json.SyntaxError
	if errors.As(err, &syntax) {
		line := 1 + bytes.Count(contents[:max(syntax.Offset-1, 0)], []byte("\n"))
		return fmt.Errorf("%s: line %d: %w", path, line, err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// WriteFile replaces a file whole, or not at all. A symbolic link stays, and the file that it leads to is
// replaced. A device, a pipe or an open stream, such as /dev/stdout, is just written to.
func WriteFile(path string, contents []byte, mode os.FileMode) error {
	err := writeFile(path, contents, mode)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func writeFile(path string, contents []byte, mode os.FileMode) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, contents, mode)
	}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		open, streamErr := stream.Stat()
		if err == nil && streamErr == nil && os.SameFile(info, open) {
			_, err = stream.Write(contents)
			return err
		}
	}
	path, err = followLinks(path)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, contents, mode)
}

// followLinks is filepath.EvalSymlinks for a file that need not be there yet.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil // it is no link
		}
		dir, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return "", err
		}
		path = target
		if !filepath.IsAbs(target) {
			path = filepath.Join(dir, target)
		}
	}
	return "", errors.New("too many symbolic links")
}
