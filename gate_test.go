package prepcheck_test

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prepcheck/prepcheck"
	"github.com/prepcheck/prepcheck/bench"
	"github.com/prepcheck/prepcheck/check"
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/fuzz"
	"github.com/prepcheck/prepcheck/internal/campaign/pipeline"
	"github.com/prepcheck/prepcheck/internal/subject/mutants"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/report"
)

func with(t *testing.T, bugs ...string) mutants.Mutant {
	t.Helper()
	chosen, err := mutants.Named(bugs...)
	if err != nil {
		t.Fatal(err)
	}
	return mutants.Combine(chosen...)
}

func verify(t *testing.T, gate prepcheck.Gate, want report.Verdict) *report.Report {
	t.Helper()
	gate.Programs, gate.NoBenchmarks, gate.Engine, gate.Checks = 600, true, fuzz.Interp, gate.Checks|check.Equiv
	r, err := gate.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	} else if r.Verdict != want {
		t.Fatalf("want %s, got %s", want, r.Text(false))
	}
	return r
}

func TestWaiversHideNoOtherBug(t *testing.T) {
	r := verify(t, prepcheck.Gate{Optimizer: with(t, "unguarded")}, report.Fail)
	ordinary, edges := r.Stages[1], r.Stages[2]
	if ordinary.Verdict != report.Pass || edges.Verdict != report.Fail {
		t.Errorf("%+v", r.Stages)
	}
	verify(t, prepcheck.Gate{Optimizer: with(t, "unguarded"), Checks: check.Hot, Waive: interp.AllDifferences}, report.Pass)
	verify(t, prepcheck.Gate{Optimizer: with(t, "phi-any-input", "unguarded"), Waive: interp.AllDifferences}, report.Fail)
}

// onlyFrom fails unless each finding is one that the optimizer has by itself.
func onlyFrom(t *testing.T, optimizer check.Optimizer, findings []*corpus.Finding) {
	t.Helper()
	checker := check.Checker{Subject: pipeline.SubjectOf(optimizer), Checks: check.Equiv}
	for _, f := range findings {
		r, _ := checker.One(t.Context(), f.Before)
		if r.Worst() == nil {
			t.Errorf("reported an old bug: %s", report.FindingText(f))
		}
	}
}

func TestKnownFindingsHideNoNewBug(t *testing.T) {
	known := t.TempDir()
	verify(t, prepcheck.Gate{Optimizer: with(t, "add-commutes"), Out: known}, report.Fail)
	verify(t, prepcheck.Gate{Optimizer: with(t, "add-commutes"), Known: known}, report.Pass)
	r := verify(t, prepcheck.Gate{Optimizer: with(t, "add-commutes", "fold-wide-shift"), Known: known}, report.Fail)
	onlyFrom(t, with(t, "fold-wide-shift"), r.Findings)
	if r := verify(t, prepcheck.Gate{Known: known}, report.Pass); !r.Known[0].Gone || !strings.Contains(r.NextStep(), "gone") {
		t.Errorf("%+v", r.Known)
	}
}

func TestAKnownBugExcusesOnlyItsOwnKind(t *testing.T) {
	swaps := func(operators ...mir.Operator) prepcheck.Func {
		return func(m *mir.Module) (err error) {
			for _, operator := range operators {
				err = swapOperands(operator)(m)
			}
			return err
		}
	}
	known := t.TempDir()
	verify(t, prepcheck.Gate{Optimizer: swaps(mir.Add), Out: known}, report.Fail)
	r := verify(t, prepcheck.Gate{Optimizer: swaps(mir.Add), Known: known}, report.Pass)
	if r.Excused == 0 {
		t.Error("the report does not say that anything was excused")
	}
	onlyFrom(t, swaps(mir.Shl), verify(t, prepcheck.Gate{Optimizer: swaps(mir.Add, mir.Shl), Known: known}, report.Fail).Findings)
}

func TestAKnownBugExcusesNoOtherInItsProgram(t *testing.T) {
	mine, known := t.TempDir(), t.TempDir()
	const program = `func main() {
b0:
  %1 = const "a"
  %2 = const "b"
  %3 = %1 + %2
  call print(%3)
  %4 = const 424242
  call print(%4)
  ret %3
}`
	err := os.WriteFile(filepath.Join(mine, "p.mir"), []byte(program), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	old := swapOperands(mir.Add)
	worse := prepcheck.Func(func(m *mir.Module) error {
		for _, in := range m.Functions[0].Instrs() {
			if in.Const == mir.Int(424242) {
				in.Const = mir.Int(7)
			}
		}
		return old(m)
	})
	verify(t, prepcheck.Gate{Optimizer: old, Dirs: []string{mine}, Out: known}, report.Fail)
	verify(t, prepcheck.Gate{Optimizer: old, Dirs: []string{mine}, Known: known}, report.Pass)
	r := verify(t, prepcheck.Gate{Optimizer: worse, Dirs: []string{mine}, Known: known}, report.Fail)
	if len(r.Findings) != 1 || !strings.Contains(r.Findings[0].Before.Text(), "424242") {
		t.Error(r.Text(false))
	}
}

func TestAMalformedModuleIsAFinding(t *testing.T) {
	for name, spoil := range map[string]func(*mir.Function){
		"parameter": func(f *mir.Function) { f.Params = append(f.Params, 9999) },
		"block":     func(f *mir.Function) { f.Blocks = append(f.Blocks, nil) },
		"nil":       func(f *mir.Function) { f.Blocks[0].Instrs[0] = nil },
		"operands":  func(f *mir.Function) { f.Blocks[0].Instrs[0].Op = mir.OpSelect },
		"label":     func(f *mir.Function) { f.Blocks[0].Terminator().Labels[0] = 9999 },
	} {
		checker := check.Checker{Checks: check.Equiv, Subject: pipeline.SubjectOf(prepcheck.Func(func(m *mir.Module) error {
			entry, err := m.Entry("")
			spoil(entry)
			return err
		}))}
		r, err := checker.One(t.Context(), corpus.Named("programs/sieve").Module())
		if err != nil || r.Find(check.Crash) == nil || !strings.Contains(r.Find(check.Crash).Message, "malformed") {
			t.Errorf("%s: %v, %+v", name, err, r.Findings)
		}
	}
}

func TestAnOptimizerThatAlwaysCrashesNeverPasses(t *testing.T) {
	crashes, known := prepcheck.Func(func(*mir.Module) error { return os.ErrInvalid }), t.TempDir()
	verify(t, prepcheck.Gate{Optimizer: crashes, Out: known}, report.Fail)
	verify(t, prepcheck.Gate{Optimizer: crashes, Known: known}, report.Inconclusive)
	verify(t, prepcheck.Gate{Optimizer: crashes, Base: crashes}, report.Inconclusive)
}

func TestBaseLeavesOnlyWhatGotWorse(t *testing.T) {
	old := with(t, "add-commutes")
	verify(t, prepcheck.Gate{Optimizer: old, Base: old}, report.Pass)
	r := verify(t, prepcheck.Gate{Optimizer: with(t, "add-commutes", "divide-by-shift"), Base: old}, report.Fail)
	onlyFrom(t, with(t, "divide-by-shift"), r.Findings)
}

// The files in testdata/format1 were written by the first release, and must open in every later one.
func TestFormat1StillOpens(t *testing.T) {
	entries, err := corpus.Find("testdata/format1/findings")
	if err != nil {
		t.Fatal(err)
	}
	f, err := entries[0].Finding(mir.DefaultMaxFileSize)
	if err != nil || f.Kind != check.Mismatch || f.After == nil || f.Original == nil || f.Expected == f.Actual {
		t.Errorf("%+v, %v", f, err)
	}
	b, err := bench.LoadBaseline("testdata/format1/baseline.json")
	if err != nil || b.Rows[0].Name != "linidx" {
		t.Errorf("%+v, %v", b, err)
	}
}

func TestImportsKeepToTheLayout(t *testing.T) {
	const module = "github.com/prepcheck/prepcheck"
	layers := []string{
		"internal/base/cfg", "internal/base/child", "internal/base/relay", "internal/base/memory", "internal/base/floattext",
		"mir", "outcome", "hako", "corpus", "interp",
		"internal/program/pick", "internal/program/tree", "internal/program/constructs", "internal/program/profile",
		"gen", "gen/hakogen",
		"internal/analysis/ssa", "internal/analysis/typeflow",
		"internal/rewrite/change", "internal/rewrite/edit", "internal/rewrite/setting",
		"aotprep",
		"native/internal/lir", "native/internal/rt", "native/internal/speculate", "native", "native/wasm", "native/cc", "native/planted",
		"internal/subject/command", "internal/subject/compiler", "internal/subject/pass", "internal/subject/mutants", "internal/subject/standin",
		"internal/evidence/prove/term", "internal/evidence/prove/facts", "internal/evidence/prove/smt", "internal/evidence/prove",
		"internal/evidence/changes", "internal/evidence/trial",
		"check", "internal/explain", "report", "bench", "shrink",
		"internal/campaign/search/tree", "internal/campaign/search/source", "internal/campaign/search", "internal/campaign/pipeline",
		"fuzz", ".", "cmd/prepcheck",
	}
	banned := map[string][]string{"aotprep": {"interp"}, "native": {"interp"}, "report": {"native/wasm"}, "check": {"aotprep", "internal/analysis/ssa", "internal/analysis/typeflow"}}
	err := filepath.WalkDir(".", func(dir string, _ os.DirEntry, _ error) error {
		pkg, err := build.ImportDir(dir, 0)
		if err != nil {
			return nil // no Go package here
		}
		top, _, _ := strings.Cut(dir, "/")
		for _, path := range pkg.Imports {
			imported, ours := strings.CutPrefix(path+"/.", module+"/")
			isProverOnOptimizer := strings.HasPrefix(dir, "internal/evidence/prove") && regexp.MustCompile(`/(aotprep|native|ssa|typeflow)\b`).MatchString(path)
			imported = filepath.Clean(imported)
			if strings.Contains(path, "rapid") || isProverOnOptimizer ||
				ours && (slices.Index(layers, imported) >= slices.Index(layers, dir) || slices.Contains(banned[top], imported)) {
				t.Errorf("%s imports %s", dir, path)
			}
		}
		if pkg.Doc == "" {
			t.Errorf("%s has no doc comment", dir)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestKnownFindingsOfFormat1ExcuseTheirOwnPrograms(t *testing.T) {
	const known = "testdata/format1/findings"
	entries, _ := corpus.Find(known)
	checker := check.Checker{Checks: check.Equiv}
	loaded, err := pipeline.LoadKnown(t.Context(), known, checker)
	stored, loadErr := entries[0].Finding(mir.DefaultMaxFileSize)
	if err != nil || loadErr != nil {
		t.Fatal(err, loadErr)
	}
	r, _ := checker.Of(t.Context(), check.Case{Before: stored.Before, After: stored.After})
	signature := r.Signature(r.Worst())
	if !loaded.Excuses(signature) || !loaded.Listed()[0].Outdated {
		t.Errorf("%+v", loaded.Listed())
	}
	signature.Program = "another"
	if loaded.Excuses(signature) {
		t.Error("it excuses another program")
	}
}
