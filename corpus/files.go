package corpus

import (
	"encoding/json"
	"fmt"
	"os"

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
	if err := json.Unmarshal(contents, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// WriteFile replaces a file whole, or not at all. A device or a pipe, such as /dev/stdout, is just written to.
func WriteFile(path string, contents []byte, mode os.FileMode) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, contents, mode)
	}
	if err := renameio.WriteFile(path, contents, mode); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
