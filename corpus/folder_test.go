package corpus_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/prepcheck/prepcheck/corpus"
)

func listed(t *testing.T) string {
	t.Helper()
	entries, err := corpus.Find(".")
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, entry := range entries {
		switch {
		case entry.Unreadable != nil:
			lines = append(lines, "unreadable "+entry.Path)
		case entry.Unpaired:
			lines = append(lines, "half "+entry.Path)
		default:
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s>%s", entry.Path, entry.AfterPath), ">"))
		}
	}
	return strings.Join(lines, ", ")
}

func TestPairsAreFoundHoweverTheyAreNamed(t *testing.T) {
	for files, want := range map[string]string{
		"x.before.json x.after.mir":              "x.before.json>x.after.mir",
		"x_before.json x_After.json":             "x_before.json>x_After.json",
		"x.before.v2.json x.after.v2.json":       "x.before.v2.json>x.after.v2.json",
		"x.json.before x.json.after":             "x.json.before>x.json.after",
		".before.json .after.json":               ".before.json>.after.json",
		"before/a/x.json after/a/x.json":         "before/a/x.json>after/a/x.json",
		"before/x.json after/y.json":             "half after/y.json, half before/x.json",
		"after/x.json sum_after.mir":             "after/x.json, sum_after.mir",
		"x.after.json y.json.before":             "half x.after.json, half y.json.before",
		"x.mir .y.mir ._x.before.json .z/z.json": "x.mir",
	} {
		t.Chdir(t.TempDir())
		for _, file := range strings.Fields(files) {
			_ = os.MkdirAll(filepath.Dir(file), 0o777)
			_ = os.WriteFile(file, nil, 0o666)
		}
		got := listed(t)
		if got != want {
			t.Errorf("%s: %s, want %s", files, got, want)
		}
	}
}

func TestWhatCannotBeReadIsListed(t *testing.T) {
	t.Chdir(t.TempDir())
	_ = os.Symlink("gone", "cases")
	_ = syscall.Mkfifo("pipe.json", 0o666)
	got := listed(t)
	if got != "unreadable cases, unreadable pipe.json" {
		t.Error(got)
	}
}
