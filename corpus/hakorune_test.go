package corpus_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck/corpus"
)

// hakorune runs the executable that HAKORUNE names, and returns its answer in the form of an .out file.
func hakorune(t *testing.T, args ...string) string {
	t.Helper()
	executable := os.Getenv("HAKORUNE")
	if executable == "" {
		t.Skip("HAKORUNE names no executable")
	}
	command := exec.CommandContext(t.Context(), executable, args...)
	command.Env = append(os.Environ(), "NYASH_SKIP_TOML_ENV=1", "NYASH_DISABLE_PLUGINS=1")
	output, err := command.Output()
	var exited *exec.ExitError
	if err != nil && !errors.As(err, &exited) {
		t.Fatal(err)
	}
	return fmt.Sprintf("%sexit=%d\n", output, command.ProcessState.ExitCode())
}

func TestHakoruneGivesTheAnswersOfTheSources(t *testing.T) {
	sources, _ := filepath.Glob("semantics/*.hako")
	if len(sources) == 0 {
		t.Fatal("no sources")
	}
	for _, source := range sources {
		want := corpus.Named(strings.TrimSuffix(source, ".hako")).Answer
		got := hakorune(t, "--backend", "vm", source)
		if got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestHakoruneReadsWhatWeWrite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "program.json")
	for _, program := range corpus.Programs() {
		if !strings.HasPrefix(program.Name, "readers/") && program.Name != "semantics/static_table" {
			continue
		}
		err := os.WriteFile(path, program.Module().JSON(), 0o666)
		if err != nil {
			t.Fatal(err)
		}
		got := hakorune(t, "--mir-json-file", path)
		if got != program.Answer {
			t.Errorf("%s: got %q, want %q", program.Name, got, program.Answer)
		}
	}
}
