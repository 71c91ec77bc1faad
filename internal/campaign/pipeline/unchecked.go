package pipeline

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/hako"
	"github.com/prepcheck/prepcheck/internal/subject/compiler"
)

// uncheckedFile lists, among the known findings, the sources for which prepcheck has no reference to hold a compiler against.
// Each line has a digest of a file's text, and its name.
const uncheckedFile = "unchecked.txt"

// uncheckedDigest returns "" unless a user's source is one of those. That never depends on what the compiler does.
func uncheckedDigest(checker *check.Checker, checked *Checked) string {
	if checker.Subject.Traits().Compiler == nil || !hako.IsSource(checked.Path) {
		return ""
	}
	var refused *hako.Error
	isRefused := errors.As(checked.Err, &refused)
	if !isRefused && (checked.Err != nil || !checked.Results[0].LacksReference()) {
		return ""
	}
	text, err := compiler.ReadText(checked.Path)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%.10x", sha256.Sum256([]byte(text)))
}

// readUnchecked returns the names by their digests.
func readUnchecked(dir string) (map[string]string, error) {
	text, err := corpus.ReadText(filepath.Join(dir, uncheckedFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names := map[string]string{}
	for line := range strings.Lines(string(text)) {
		digest, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if digest != "" {
			names[digest] = name
		}
	}
	return names, nil
}

func acceptUnchecked(more map[string]string, dir string) error {
	if len(more) == 0 {
		return nil
	}
	names, err := readUnchecked(dir)
	if err != nil {
		return err
	}
	maps.Copy(names, more)
	var text []byte
	for _, digest := range slices.Sorted(maps.Keys(names)) {
		text = fmt.Appendf(text, "%s %s\n", digest, strings.ReplaceAll(names[digest], "\n", " "))
	}
	err = os.MkdirAll(dir, 0o777)
	if err != nil {
		return err
	}
	return corpus.WriteFile(filepath.Join(dir, uncheckedFile), text, 0o666)
}
